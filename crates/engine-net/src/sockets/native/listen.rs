//! A server's sockets.

use std::fmt;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tokio::task::AbortHandle;

use super::dial::Outcome;
use super::gate::Gate;
use super::hub::Hub;
use super::{runtime, tls};
use crate::{NetError, Peer, Transport, TransportEvent};

/// The settings of a [`Listener`].
///
/// ```
/// # use engine_net::*;
/// let listener = Listen::development(0).open()?;
/// assert!(listener.address("lobby").starts_with("https://127.0.0.1:"));
/// let server = Server::new(listener);
/// # Ok::<(), NetError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "it listens once it is opened"]
pub struct Listen {
    at: SocketAddr,
    /// The chain, and its key.
    files: Option<[PathBuf; 2]>,
    origins: Option<Vec<String>>,
    most: (usize, usize),
}

impl Listen {
    /// On this port of loopback, or with 0 on any, under a certificate of its own that lasts 13 days.
    /// Of pages, only those from this machine may connect.
    pub fn development(port: u16) -> Self {
        Self {
            at: (Ipv4Addr::LOCALHOST, port).into(),
            files: None,
            origins: None,
            most: (4096, 4096),
        }
    }

    /// On any address, under a certificate that clients trust. The two files are PEM, and are read
    /// once. Any page may connect, unless [origins](Listen::origins) are given.
    pub fn public(at: SocketAddr, chain: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        Self { at, files: Some([chain.into(), key.into()]), origins: None, most: (4096, 64) }
    }

    /// Lets only pages of these origins connect, such as `https://example.com`. A native client has
    /// none, and is not kept out by this.
    pub fn origins(self, origins: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { origins: Some(origins.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the most connections in all, and from one IPv4 address or IPv6 /64. They are 4,096 and,
    /// in public, 64.
    pub fn max_connections(self, total: usize, from_one: usize) -> Self {
        Self { most: (total, from_one), ..self }
    }

    /// Starts to listen: for WebTransport on the UDP port, and for WebSocket on the same TCP port.
    pub fn open(self) -> Result<Listener, NetError> {
        let Self { at, files, origins, most } = self;
        let is_origin = |it: &&String| {
            let is_sound = |(scheme, host): (&str, &str)| {
                let usual_port = if scheme == "https" { ":443" } else { ":80" };
                !host.is_empty() && !host.contains(['/', '*']) && !host.ends_with(usual_port)
            };
            !it.contains(char::is_whitespace) && it.split_once("://").is_some_and(is_sound)
        };
        if let Some(wrong) = origins.iter().flatten().find(|it| !is_origin(it)) {
            return Err(NetError::new(format_args!(
                "{wrong:?} is no origin. Give one such as \"https://example.com\", with no path, space, `*` or default port."
            )));
        }
        let (tls, pin) = match &files {
            Some([chain, key]) => (tls::public_server(chain, key)?, None),
            None => tls::development_server().map(|(tls, pin)| (tls, Some(pin)))?,
        };
        let (hub, is_development, open) =
            (Arc::<Hub>::default(), pin.is_some(), Default::default());
        let gate = Arc::new(Gate { hub: Arc::clone(&hub), is_development, origins, most, open });
        let mut listener = Listener { hub, at, pin, tasks: Vec::new() };
        let _runtime = runtime()?.enter();
        listener
            .start(tls, gate)
            .map_err(|error| NetError::new(format_args!("cannot listen on {at}: {error}")))?;
        Ok(listener)
    }
}

/// A server's transport, which takes WebTransport and WebSocket clients alike. [`Listen`] makes one.
pub struct Listener {
    hub: Arc<Hub>,
    at: SocketAddr,
    pin: Option<String>,
    tasks: Vec<AbortHandle>,
}

impl Listener {
    fn start(&mut self, tls: rustls::ServerConfig, gate: Arc<Gate>) -> Outcome {
        let (_tcp, _udp) = bind(self.at)?;
        self.at = _tcp.local_addr()?;
        #[cfg(feature = "webtransport")]
        {
            let endpoint = super::quic::endpoint(_udp, tls.clone())?;
            self.tasks.push(
                tokio::spawn(super::quic::listen(endpoint, Arc::clone(&gate))).abort_handle(),
            );
        }
        #[cfg(feature = "websocket")]
        {
            _tcp.set_nonblocking(true)?;
            let listen = super::websocket::listen(_tcp.try_into()?, tls, gate);
            self.tasks.push(tokio::spawn(listen).abort_handle());
        }
        Ok(())
    }

    /// Where it listens.
    pub fn local_address(&self) -> SocketAddr {
        self.at
    }

    /// What a [`Dialer`](crate::Dialer) needs to reach a room of a development server. For a public
    /// one, put the name in its certificate in the place of the IP address.
    pub fn address(&self, room: &str) -> String {
        let scheme = if cfg!(feature = "webtransport") { "https" } else { "wss" };
        let pin = self.pin.as_ref().map_or(String::new(), |pin| format!("#{pin}"));
        format!("{scheme}://{}/{room}{pin}", self.at)
    }
}

/// The same port of both kinds. The one that the system picks for the first may be taken for the second.
fn bind(at: SocketAddr) -> io::Result<(TcpListener, UdpSocket)> {
    let mut tries = if at.port() == 0 { 16 } else { 1 };
    loop {
        let tcp = TcpListener::bind(at)?;
        tries -= 1;
        match UdpSocket::bind(tcp.local_addr()?) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && tries > 0 => {}
            udp => return Ok((tcp, udp?)),
        }
    }
}

impl Transport for Listener {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.hub.receive()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.hub.send(to, packet);
    }

    fn close(&mut self, peer: Peer) {
        self.hub.close(peer);
    }

    fn refusals(&self) -> u64 {
        self.hub.refusals.load(Relaxed)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.tasks.iter().for_each(AbortHandle::abort);
        self.hub.shut();
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Listener").field(&self.at).finish()
    }
}
