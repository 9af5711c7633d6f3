//! A browser's own WebTransport and WebSocket, through `line.js`. web-sys binds the first only under
//! a compiler flag, which every game would have to set.

use wasm_bindgen::prelude::wasm_bindgen;

use super::address::{Address, is_loopback};
use crate::{Peer, TransportEvent};

#[wasm_bindgen(module = "/src/sockets/browser/line.js")]
extern "C" {
    fn dial(webtransport: Option<String>, pin: Option<Vec<u8>>, websocket: Option<String>) -> u32;
    #[wasm_bindgen(js_name = isOpen)]
    fn is_open(line: u32) -> bool;
    fn receive(line: u32) -> Option<Vec<u8>>;
    fn failure(line: u32) -> Option<String>;
    fn send(line: u32, packet: &[u8]);
    fn close(line: u32);
    #[wasm_bindgen(js_name = randomWord)]
    pub(crate) fn random_word() -> u32;
}

/// The script's number for the connection, and whether its opening has been told.
#[derive(Default)]
pub(super) struct Line(Option<(u32, bool)>);

impl Line {
    pub(super) fn dial(&mut self, address: &Address) {
        self.hang_up();
        // A browser pins no certificate for a WebSocket, and on loopback it needs none.
        let is_plain = address.pin.is_some() && is_loopback(&address.host);
        let websocket = address.websocket.then(|| address.url(if is_plain { "ws" } else { "wss" }));
        let webtransport = address.webtransport.then(|| address.url("https"));
        self.0 = Some((dial(webtransport, address.pin.map(Vec::from), websocket), false));
    }

    pub(super) fn receive(&mut self) -> Option<TransportEvent> {
        let (line, is_told) = self.0.as_mut()?;
        let peer = Peer((*line).into());
        if !*is_told && is_open(*line) {
            *is_told = true;
            return Some(TransportEvent::Opened(peer, String::new()));
        } else if let Some(packet) = receive(*line) {
            return Some(TransportEvent::Packet(peer, packet));
        }
        let cause = failure(*line)?;
        self.hang_up();
        Some(TransportEvent::Closed(peer, cause))
    }

    pub(super) fn send(&mut self, to: Peer, packet: &[u8]) {
        send(to.0 as u32, packet);
    }

    pub(super) fn close(&mut self, peer: Peer) {
        if self.0.is_some_and(|it| u64::from(it.0) == peer.0) {
            self.hang_up();
        }
    }

    fn hang_up(&mut self) {
        self.0.take().into_iter().for_each(|(line, _)| close(line));
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.hang_up();
    }
}
