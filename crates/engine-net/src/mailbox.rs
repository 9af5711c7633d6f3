//! Events that wait for another thread. No connection can crowd out another's.

use std::collections::{BTreeMap, VecDeque};

use crate::{MAX_PACKET, Peer, TransportEvent};

/// The most packets of one connection that wait. More are dropped.
const MAX_WAITING: u32 = 512;

#[derive(Default)]
pub(crate) struct Mailbox {
    events: VecDeque<TransportEvent>,
    waiting: BTreeMap<Peer, u32>,
}

impl Mailbox {
    pub(crate) fn push(&mut self, event: TransportEvent) {
        if let TransportEvent::Packet(peer, packet) = &event {
            let waiting = self.waiting.entry(*peer).or_default();
            if *waiting == MAX_WAITING || packet.len() > MAX_PACKET {
                return;
            }
            *waiting += 1;
        }
        self.events.push_back(event);
    }

    pub(crate) fn pop(&mut self) -> Option<TransportEvent> {
        let event = self.events.pop_front()?;
        if let TransportEvent::Packet(peer, _) = &event {
            self.waiting.entry(*peer).and_modify(|waiting| *waiting -= 1);
        }
        if self.events.is_empty() {
            self.waiting.clear();
        }
        Some(event)
    }

    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_from_one_connection_drops_only_its_own_packets() {
        let mut mailbox = Mailbox::default();
        (0..10_000).for_each(|_| mailbox.push(TransportEvent::Packet(Peer(1), vec![1])));
        mailbox.push(TransportEvent::Packet(Peer(2), vec![2; MAX_PACKET + 1]));
        mailbox.push(TransportEvent::Packet(Peer(2), vec![2]));
        let events = Vec::from_iter(std::iter::from_fn(|| mailbox.pop()));
        assert_eq!((events.len(), &events[512]), (513, &TransportEvent::Packet(Peer(2), vec![2])));
    }
}
