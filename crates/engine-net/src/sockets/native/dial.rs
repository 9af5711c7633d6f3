//! A native client's connection.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustls::RootCertStore;
use tokio::task::AbortHandle;
use tokio::time::timeout;

use super::hub::Hub;
use super::{runtime, tls};
use crate::sockets::address::Address;
use crate::{NetError, Peer, TransportEvent};

pub(super) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Less than a client waits, so that it hears the cause.
const PATIENCE: Duration = Duration::from_secs(9);

#[derive(Default)]
pub(in crate::sockets) struct Line {
    hub: Arc<Hub>,
    roots: Option<RootCertStore>,
    attempt: Option<AbortHandle>,
    /// Whether the first connection needed WebSocket. If so, later ones do not wait for WebTransport.
    has_fallen_back: Arc<OnceLock<bool>>,
}

impl Line {
    pub(in crate::sockets) fn trust(&mut self, pem: &[u8]) -> Result<(), NetError> {
        tls::authorities(pem).map(|roots| self.roots = Some(roots))
    }

    pub(in crate::sockets) fn dial(&mut self, address: &Address) {
        self.attempt.take().into_iter().for_each(|attempt| attempt.abort());
        let (hub, address, roots) = (Arc::clone(&self.hub), address.clone(), self.roots.clone());
        let has_fallen_back = Arc::clone(&self.has_fallen_back);
        let attempt = async move {
            match timeout(PATIENCE, connect(&address, roots, &hub, &has_fallen_back)).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) => hub.fail(error.to_string()),
                Err(_) => hub.fail("it does not answer".into()),
            }
        };
        match runtime() {
            Ok(runtime) => self.attempt = Some(runtime.spawn(attempt).abort_handle()),
            Err(error) => self.hub.fail(error.to_string()),
        }
    }

    pub(in crate::sockets) fn receive(&mut self) -> Option<TransportEvent> {
        self.hub.receive()
    }

    pub(in crate::sockets) fn send(&mut self, to: Peer, packet: &[u8]) {
        self.hub.send(to, packet);
    }

    pub(in crate::sockets) fn close(&mut self, peer: Peer) {
        self.hub.close(peer);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.attempt.take().into_iter().for_each(|attempt| attempt.abort());
        self.hub.shut();
    }
}

async fn connect(
    address: &Address,
    roots: Option<RootCertStore>,
    hub: &Arc<Hub>,
    has_fallen_back: &OnceLock<bool>,
) -> Outcome {
    let (tls, hub) = (tls::client(address.pin, roots)?, Arc::clone(hub));
    let mut places: Vec<SocketAddr> =
        tokio::net::lookup_host((&*address.host, address.port)).await?.collect();
    // QUIC tries only the first, and more networks carry IPv4.
    places.sort_by_key(SocketAddr::is_ipv6);
    #[cfg(feature = "webtransport")]
    if let Some(&to) =
        places.first().filter(|_| address.webtransport && has_fallen_back.get() != Some(&true))
    {
        let patience = if address.websocket { Duration::from_secs(3) } else { PATIENCE };
        let cause = match timeout(patience, super::quic::connect(address, to, tls.clone())).await {
            Ok(Ok(session)) => {
                _ = has_fallen_back.set(false);
                tokio::spawn(async move { super::quic::carry(session, &hub, "").await });
                return Ok(());
            }
            Ok(Err(error)) => error,
            Err(_) => "it does not answer".into(),
        };
        if !address.websocket {
            return Err(cause);
        }
        tracing::info!("WebTransport has failed, so WebSocket is tried: {:?}", cause.to_string());
    }
    #[cfg(feature = "websocket")]
    if address.websocket {
        let socket = super::websocket::connect(address, &places, tls).await?;
        _ = has_fallen_back.set(true);
        tokio::spawn(async move { super::websocket::carry(socket, &hub, "").await });
        return Ok(());
    }
    Err("its name has no address".into())
}
