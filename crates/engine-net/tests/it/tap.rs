//! A transport that lets a test see and change what goes through it.

use engine_net::{Peer, Transport, TransportEvent};

/// `change` gets each packet that is sent, and gives those to send in its place.
pub(crate) struct Tap<T, F>(pub(crate) T, pub(crate) F);

impl<T: Transport, F: FnMut(&[u8]) -> Vec<Vec<u8>> + Send + 'static> Transport for Tap<T, F> {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.0.receive()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.1(packet).iter().for_each(|packet| self.0.send(to, packet));
    }

    fn close(&mut self, peer: Peer) {
        self.0.close(peer);
    }

    fn dial(&mut self) {
        self.0.dial();
    }
}
