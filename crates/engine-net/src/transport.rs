//! What carries packets.

use std::time::Duration;

/// The most bytes in a packet. Any path that QUIC works on carries a datagram of this size.
pub const MAX_PACKET: usize = 1024;

/// One connection of a [`Transport`], which never uses the number again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer(pub u64);

/// What has happened to a [`Transport`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransportEvent {
    /// A connection was made. A server is told the room that the client asked for, which is the
    /// path of its address without the first slash.
    Opened(Peer, String),
    /// A packet has come.
    Packet(Peer, Vec<u8>),
    /// A connection has ended, or could not be made, for this reason.
    Closed(Peer, String),
}

/// Carries packets between a server and its clients. No method may wait.
///
/// Packets may be lost, repeated or reordered, but must arrive whole, unchanged and unread by
/// others. A transport bounds its queues by dropping packets.
pub trait Transport: Send + 'static {
    /// The next thing that has happened.
    fn receive(&mut self) -> Option<TransportEvent>;

    /// Sends at most [`MAX_PACKET`] bytes.
    fn send(&mut self, to: Peer, packet: &[u8]);

    /// Ends a connection, after what has been sent if that is possible. No event has to follow.
    fn close(&mut self, peer: Peer);

    /// Has a client's transport begin a new connection. It answers with `Opened` or `Closed`.
    fn dial(&mut self) {}

    /// Tells a transport with no clock of its own that time has passed.
    fn advance(&mut self, _elapsed: Duration) {}

    /// How many connections it has turned away itself, for a server's metrics.
    fn refusals(&self) -> u64 {
        0
    }
}

impl Transport for Box<dyn Transport> {
    fn receive(&mut self) -> Option<TransportEvent> {
        (**self).receive()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        (**self).send(to, packet);
    }

    fn close(&mut self, peer: Peer) {
        (**self).close(peer);
    }

    fn dial(&mut self) {
        (**self).dial();
    }

    fn advance(&mut self, elapsed: Duration) {
        (**self).advance(elapsed);
    }

    fn refusals(&self) -> u64 {
        (**self).refusals()
    }
}

/// Whether a room may have this name, which then needs escaping nowhere.
#[cfg(any(
    feature = "websocket",
    feature = "webtransport",
    all(feature = "hosting", not(target_family = "wasm"))
))]
pub(crate) fn is_room(name: &str) -> bool {
    name.len() <= 64 && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
}
