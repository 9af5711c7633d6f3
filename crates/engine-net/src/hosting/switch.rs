//! Shares one transport among the rooms.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::host::Shared;
use super::metrics::Totals;
use super::room::Room;
use crate::mailbox::Mailbox;
use crate::transport::is_room;
use crate::{Peer, Reason, Transport, TransportEvent};

pub(super) const MAIN: &str = "main";
/// How long a client that is turned away has to ask why.
const REFUSING: Duration = Duration::from_secs(2);
const MAX_EVENTS: usize = 16_384;

pub(super) struct Entry {
    pub(super) room: Arc<Room>,
    mailbox: Mailbox,
}

pub(super) struct Switch {
    transport: Box<dyn Transport>,
    pub(super) rooms: BTreeMap<String, Entry>,
    /// Those that have no thread yet.
    pub(super) unstarted: Vec<Arc<Room>>,
    routes: BTreeMap<Peer, Arc<Room>>,
    refused: BTreeMap<Peer, (Vec<u8>, Instant)>,
    pub(super) is_draining: bool,
    /// Of the rooms that have ended.
    pub(super) past: Totals,
    turned_away: u64,
    max_rooms: usize,
}

impl Switch {
    pub(super) fn new(transport: Box<dyn Transport>, max_rooms: usize) -> Self {
        let (rooms, unstarted, routes, refused, is_draining, past, turned_away) =
            Default::default();
        Self {
            transport,
            rooms,
            unstarted,
            routes,
            refused,
            is_draining,
            past,
            turned_away,
            max_rooms,
        }
    }

    /// The connections that reached no room.
    pub(super) fn turned_away(&self) -> u64 {
        self.turned_away + self.transport.refusals()
    }

    /// Sorts what has come into the rooms' mailboxes.
    pub(super) fn pump(&mut self) {
        for _ in 0..MAX_EVENTS {
            let Some(event) = self.transport.receive() else { break };
            let room = match &event {
                TransportEvent::Opened(peer, name) => self.route(*peer, name),
                TransportEvent::Closed(peer, _) => self.routes.remove(peer),
                TransportEvent::Packet(peer, _) => {
                    self.refused
                        .get(peer)
                        .into_iter()
                        .for_each(|it| self.transport.send(*peer, &it.0));
                    self.routes.get(peer).cloned()
                }
            };
            if let Some(mailbox) = room.and_then(|room| self.mailbox(&room)) {
                mailbox.push(event);
            }
        }
    }

    pub(super) fn tend(&mut self, elapsed: Duration) {
        self.transport.advance(elapsed);
        self.pump();
        let over = self.refused.extract_if(.., |_, it| it.1.elapsed() > REFUSING);
        over.for_each(|(peer, _)| self.transport.close(peer));
    }

    fn route(&mut self, peer: Peer, name: &str) -> Option<Arc<Room>> {
        match self.find(if name.is_empty() { MAIN } else { name }) {
            Ok(room) => Some(Arc::clone(self.routes.entry(peer).or_insert(room))),
            Err(reason) => {
                self.refused.insert(peer, (crate::server::refusal(reason), Instant::now()));
                self.turned_away += 1;
                None
            }
        }
    }

    fn find(&mut self, name: &str) -> Result<Arc<Room>, Reason> {
        if let Some(entry) = self.rooms.get(name) {
            // Nobody is reading the mailbox of one that hangs.
            let is_read = entry.mailbox.len() < 4 * MAX_EVENTS;
            return is_read.then(|| Arc::clone(&entry.room)).ok_or(Reason::Full);
        } else if !is_room(name) {
            return Err(Reason::Refused(
                "a room's name has up to 64 letters, digits, - and _.".into(),
            ));
        } else if self.is_draining {
            return Err(Reason::Closed);
        } else if self.rooms.len() >= self.max_rooms {
            // Anyone can start a room, even without a token, so one with no player gives way.
            let rooms = self.rooms.values().map(|it| &it.room);
            let vacant = rooms.filter_map(|room| Some((room.vacant_since()?, room)));
            let oldest = vacant.min_by_key(|it| it.0).ok_or(Reason::Full)?;
            self.remove(&Arc::clone(oldest.1));
        }
        let room = Arc::new(Room::new(name));
        self.rooms
            .insert(name.into(), Entry { room: Arc::clone(&room), mailbox: Mailbox::default() });
        self.unstarted.push(Arc::clone(&room));
        Ok(room)
    }

    /// There is none once the room has been removed.
    pub(super) fn mailbox(&mut self, room: &Arc<Room>) -> Option<&mut Mailbox> {
        self.rooms
            .get_mut(&room.name)
            .filter(|it| Arc::ptr_eq(&it.room, room))
            .map(|it| &mut it.mailbox)
    }

    /// Closes its connections too. Its thread ends when it finds that.
    pub(super) fn remove(&mut self, room: &Arc<Room>) {
        if self.mailbox(room).is_some() {
            self.rooms.remove(&room.name);
            self.past.add(&room.report.lock());
        }
        self.unstarted.retain(|it| !Arc::ptr_eq(it, room));
        let own = self.routes.extract_if(.., |_, it| Arc::ptr_eq(it, room));
        own.for_each(|(peer, _)| self.transport.close(peer));
    }

    /// Gives up the transport, which a room that hangs would otherwise keep open.
    pub(super) fn shut(&mut self) -> Box<dyn Transport> {
        self.rooms.clear();
        std::mem::replace(&mut self.transport, Box::new(Nowhere))
    }
}

pub(super) struct Nowhere;

impl Transport for Nowhere {
    fn receive(&mut self) -> Option<TransportEvent> {
        None
    }

    fn send(&mut self, _: Peer, _: &[u8]) {}

    fn close(&mut self, _: Peer) {}
}

/// A room's part of the transport.
pub(super) struct Extension(pub(super) Arc<Shared>, pub(super) Arc<Room>);

impl Transport for Extension {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.0.switch.lock().mailbox(&self.1)?.pop()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.0.switch.lock().transport.send(to, packet);
    }

    fn close(&mut self, peer: Peer) {
        let mut switch = self.0.switch.lock();
        switch.routes.remove(&peer);
        switch.transport.close(peer);
    }

    fn advance(&mut self, _: Duration) {
        self.0.switch.lock().pump();
    }
}
