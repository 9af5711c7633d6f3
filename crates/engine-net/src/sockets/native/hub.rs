//! Where the connections' tasks and the game's thread meet.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::broadcast::{Receiver, Sender, channel};

use crate::mailbox::Mailbox;
use crate::{Peer, TransportEvent};

/// The most packets that wait to go out on one connection, which is more than a tick sends. The oldest
/// make way.
const MAX_UNSENT: usize = 32;
/// A connection that brings more in a second is closed. No server sends as many.
const MAX_RATE: u32 = 8000;
/// While so many events wait, nobody is taking them, and no connection is accepted.
const MAX_EVENTS: usize = 1 << 18;
/// How long what was sent last has to leave, before a connection is closed.
pub(super) const LINGER: Duration = Duration::from_millis(100);

#[derive(Default)]
struct State {
    mailbox: Mailbox,
    senders: BTreeMap<Peer, Sender<Vec<u8>>>,
    peers: u64,
    /// The plugs that are still out.
    tasks: usize,
    is_shut: bool,
}

#[derive(Default)]
pub(super) struct Hub {
    state: Mutex<State>,
    task_ended: Condvar,
    pub(super) refusals: AtomicU64,
}

impl Hub {
    pub(super) fn receive(&self) -> Option<TransportEvent> {
        self.state.lock().mailbox.pop()
    }

    pub(super) fn send(&self, to: Peer, packet: &[u8]) {
        self.state.lock().senders.get(&to).into_iter().for_each(|it| _ = it.send(packet.into()));
    }

    pub(super) fn close(&self, peer: Peer) {
        self.state.lock().senders.remove(&peer);
    }

    /// Closes all, and waits a moment for their last packets, since the program may be ending.
    pub(super) fn shut(&self) {
        let mut state = self.state.lock();
        (state.is_shut, state.senders) = (true, BTreeMap::new());
        self.task_ended.wait_while_for(&mut state, |state| state.tasks > 0, 3 * LINGER);
    }

    /// Tells of a connection that could not be made.
    pub(super) fn fail(&self, cause: String) {
        let mut state = self.state.lock();
        state.peers += 1;
        let peer = Peer(state.peers);
        state.mailbox.push(TransportEvent::Closed(peer, cause));
    }

    /// Tells of a new connection, and gives its task's end and the packets for it to send.
    pub(super) fn open(self: &Arc<Self>, room: &str) -> (Plug, Unsent) {
        let (mut state, (sender, receiver)) = (self.state.lock(), channel(MAX_UNSENT));
        (state.peers, state.tasks) = (state.peers + 1, state.tasks + 1);
        let peer = Peer(state.peers);
        if !state.is_shut && state.mailbox.len() < MAX_EVENTS {
            state.senders.insert(peer, sender);
            state.mailbox.push(TransportEvent::Opened(peer, room.into()));
        }
        let cause = "the connection was closed".into();
        (Plug { hub: Arc::clone(self), peer, second: (Instant::now(), 0), cause }, Unsent(receiver))
    }
}

pub(super) struct Unsent(Receiver<Vec<u8>>);

impl Unsent {
    /// There are no more once the connection is to be closed.
    pub(super) async fn next(&mut self) -> Option<Vec<u8>> {
        loop {
            match self.0.recv().await {
                Err(RecvError::Lagged(_)) => {}
                packet => return packet.ok(),
            }
        }
    }
}

/// Dropping it tells the game that the connection has ended.
pub(super) struct Plug {
    hub: Arc<Hub>,
    peer: Peer,
    /// When the present second began, and what has come in it.
    second: (Instant, u32),
    pub(super) cause: String,
}

impl Plug {
    /// Counts anything that has come, and passes on a packet. Says whether to go on.
    pub(super) fn deliver(&mut self, packet: Option<&[u8]>) -> bool {
        if self.second.0.elapsed() > Duration::from_secs(1) {
            self.second = (Instant::now(), 0);
        }
        self.second.1 += 1;
        if let Some(packet) = packet {
            self.hub.state.lock().mailbox.push(TransportEvent::Packet(self.peer, packet.into()));
        }
        self.second.1 <= MAX_RATE
    }
}

impl Drop for Plug {
    fn drop(&mut self) {
        let mut state = self.hub.state.lock();
        if state.senders.remove(&self.peer).is_some() {
            state.mailbox.push(TransportEvent::Closed(self.peer, std::mem::take(&mut self.cause)));
        }
        state.tasks -= 1;
        self.hub.task_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_that_has_fallen_behind_goes_on_with_the_newest_packets() {
        let hub = Arc::new(Hub::default());
        let (plug, mut unsent) = hub.open("");
        (0..100).for_each(|number| hub.send(plug.peer, &[number]));
        hub.close(plug.peer);
        let runtime = super::super::runtime().unwrap();
        let sent = std::iter::from_fn(|| runtime.block_on(unsent.next())).flatten();
        assert_eq!(Vec::from_iter(sent), Vec::from_iter(68..100));
    }
}
