//! Real networks: WebTransport, and WebSocket where that does not get through.

mod address;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;

use std::fmt;

use self::address::Address;
#[cfg(target_family = "wasm")]
use self::browser::Line;
#[cfg(target_family = "wasm")]
pub(crate) use self::browser::random_word;
#[cfg(not(target_family = "wasm"))]
use self::native::Line;
#[cfg(not(target_family = "wasm"))]
pub use self::native::{Listen, Listener};
use crate::{NetError, Peer, Transport, TransportEvent};

/// A client's transport to a `Listener`, natively and in a browser.
///
/// | Address | Uses |
/// |---|---|
/// | `https://HOST:PORT/ROOM` | WebTransport, or WebSocket if that fails or takes 3 seconds |
/// | `wss://HOST:PORT/ROOM` | WebSocket |
///
/// The port and the room may be left out. A development server's address ends in `#` and the hash
/// of its certificate, which is then the only one that is trusted.
///
/// ```no_run
/// # use engine_net::*;
/// let client = Client::new(Dialer::new("https://play.example.com:7777/lobby")?).name("Ada");
/// # Ok::<(), NetError>(())
/// ```
pub struct Dialer {
    address: Address,
    line: Line,
}

impl Dialer {
    /// It connects once its client has started.
    pub fn new(address: &str) -> Result<Self, NetError> {
        Ok(Self { address: Address::parse(address)?, line: Line::default() })
    }

    /// Has an `https` address use WebTransport alone.
    #[must_use]
    pub fn without_fallback(mut self) -> Self {
        self.address.websocket &= !self.address.webtransport;
        self
    }

    /// Trusts the authorities in this PEM text, in place of the public ones.
    #[cfg(not(target_family = "wasm"))]
    pub fn trust_only(mut self, pem: &[u8]) -> Result<Self, NetError> {
        self.line.trust(pem).map(|()| self)
    }
}

impl Transport for Dialer {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.line.receive()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.line.send(to, packet);
    }

    fn close(&mut self, peer: Peer) {
        self.line.close(peer);
    }

    fn dial(&mut self) {
        self.line.dial(&self.address);
    }
}

impl fmt::Debug for Dialer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dialer").field(&self.address.url("https")).finish()
    }
}
