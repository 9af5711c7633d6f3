//! A network in memory and in virtual time, as bad as it is told to be.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use engine_core::Rng;
use parking_lot::Mutex;

use crate::{Peer, Transport, TransportEvent};

/// The most events that wait for a client, and for the server. The oldest packets make way.
const QUEUES: [usize; 2] = [1024, 1 << 16];

/// What a [`Link`] does to each packet, either way. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Conditions {
    latency: Duration,
    jitter: Duration,
    loss: f32,
    duplication: f32,
    reordering: f32,
    max_packet: Option<usize>,
}

impl Conditions {
    /// Each way takes half of so many milliseconds.
    pub fn round_trip_ms(milliseconds: u64) -> Self {
        Self { latency: Duration::from_millis(milliseconds) / 2, ..Self::default() }
    }

    /// Each packet takes up to so many milliseconds longer.
    pub fn jitter_ms(self, milliseconds: u64) -> Self {
        Self { jitter: Duration::from_millis(milliseconds), ..self }
    }

    /// Sets the chance, from 0 to 1, that a packet is lost.
    pub fn loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }

    /// Sets the chance that it arrives twice.
    pub fn duplication(self, duplication: f32) -> Self {
        Self { duplication, ..self }
    }

    /// Sets the chance that it is held back by 40 to 100 ms, so that later ones overtake it.
    pub fn reordering(self, reordering: f32) -> Self {
        Self { reordering, ..self }
    }

    /// Loses each packet of more than so many bytes.
    pub fn max_packet(self, bytes: usize) -> Self {
        Self { max_packet: Some(bytes), ..self }
    }
}

/// What a [`Link`] has done, in packets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Impairments {
    /// All that it was given.
    pub sent: u64,
    /// By chance.
    pub lost: u64,
    /// Those that were lost for their size.
    pub oversize: u64,
    /// Those that were to arrive twice.
    pub duplicated: u64,
    /// Those that arrived after one that was sent later.
    pub reordered: u64,
    /// Those that were dropped from a full queue.
    pub overflowed: u64,
}

/// A network in memory, with one server and any number of clients. Its time passes only when it is
/// [advanced](Link::advance), and the same seed and packets give the same losses. With the default
/// [`Conditions`] it needs no advancing, and joins threads as well.
#[derive(Clone)]
pub struct Link(Arc<Mutex<Wires>>);

/// By the time of arrival, and then the order of sending.
type Queue = BTreeMap<(Duration, u64), TransportEvent>;

struct Wires {
    conditions: Conditions,
    rng: Rng,
    now: Duration,
    count: u64,
    impairments: Impairments,
    /// The server's is 0.
    queues: BTreeMap<u64, Queue>,
    connections: BTreeMap<Peer, Connection>,
}

struct Connection {
    client: u64,
    is_open: bool,
    /// The latest that has been received, by the client and by the server.
    received: [u64; 2],
}

impl Link {
    /// One with nobody on it.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        let (now, count, impairments, connections) = Default::default();
        let (rng, queues) = (Rng::new(seed), [(0, Queue::new())].into());
        Self(Arc::new(Mutex::new(Wires {
            conditions,
            rng,
            now,
            count,
            impairments,
            queues,
            connections,
        })))
    }

    /// The server's end.
    pub fn server(&self) -> impl Transport + use<> {
        End { link: self.clone(), number: 0, room: String::new() }
    }

    /// A new client's end.
    pub fn client(&self) -> impl Transport + use<> {
        self.client_in("")
    }

    /// Likewise, for a client that asks for a room.
    pub fn client_in(&self, room: &str) -> impl Transport + use<> {
        let mut wires = self.0.lock();
        let number = wires.next();
        wires.queues.insert(number, Queue::new());
        End { link: self.clone(), number, room: room.into() }
    }

    /// Lets its time pass.
    pub fn advance(&self, elapsed: Duration) {
        self.0.lock().now += elapsed;
    }

    /// Changes what it does to packets from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.0.lock().conditions = conditions;
    }

    /// What it has done so far.
    pub fn impairments(&self) -> Impairments {
        self.0.lock().impairments
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.0.lock().conditions).finish()
    }
}

impl Wires {
    fn next(&mut self) -> u64 {
        self.count += 1;
        self.count
    }

    fn post(&mut self, to: u64, delay: Duration, event: TransportEvent) {
        let key = (self.now + delay, self.next());
        let Some(queue) = self.queues.get_mut(&to) else { return };
        queue.insert(key, event);
        if queue.len() > QUEUES[usize::from(to == 0)] {
            queue.extract_if(.., |_, it| matches!(it, TransportEvent::Packet(..))).next();
            self.impairments.overflowed += 1;
        }
    }

    /// The other end of a connection that is open.
    fn across(&self, from: u64, peer: Peer) -> Option<u64> {
        let connection = self.connections.get(&peer).filter(|it| it.is_open)?;
        Some(if from == 0 { connection.client } else { 0 })
    }

    fn close(&mut self, from: u64, peer: Peer) {
        if let Some(to) = self.across(from, peer) {
            let Conditions { latency, jitter, .. } = self.conditions;
            self.post(
                to,
                latency + jitter,
                TransportEvent::Closed(peer, "the connection was closed".into()),
            );
            self.connections.entry(peer).and_modify(|it| it.is_open = false);
        }
    }
}

struct End {
    link: Link,
    number: u64,
    room: String,
}

impl Transport for End {
    fn receive(&mut self) -> Option<TransportEvent> {
        let wires = &mut *self.link.0.lock();
        let first = wires.queues.get_mut(&self.number)?.first_entry();
        let ((_, order), event) = first.filter(|it| it.key().0 <= wires.now)?.remove_entry();
        match &event {
            TransportEvent::Packet(peer, _)
                if let Some(connection) = wires.connections.get_mut(peer) =>
            {
                let latest = &mut connection.received[usize::from(self.number == 0)];
                wires.impairments.reordered += u64::from(order < *latest);
                *latest = order.max(*latest);
            }
            TransportEvent::Closed(peer, _) => _ = wires.connections.remove(peer),
            _ => {}
        }
        Some(event)
    }

    fn send(&mut self, peer: Peer, packet: &[u8]) {
        let wires = &mut *self.link.0.lock();
        let Some(to) = wires.across(self.number, peer) else { return };
        let Conditions { latency, jitter, loss, duplication, reordering, max_packet } =
            wires.conditions;
        wires.impairments.sent += 1;
        if max_packet.is_some_and(|most| packet.len() > most) {
            return wires.impairments.oversize += 1;
        } else if wires.rng.chance(loss) {
            return wires.impairments.lost += 1;
        }
        let is_doubled = wires.rng.chance(duplication);
        wires.impairments.duplicated += u64::from(is_doubled);
        for _ in 0..=u8::from(is_doubled) {
            let held = if wires.rng.chance(reordering) { wires.rng.range(40..=100) } else { 0 };
            let delay = latency + jitter.mul_f32(wires.rng.unit()) + Duration::from_millis(held);
            wires.post(to, delay, TransportEvent::Packet(peer, packet.into()));
        }
    }

    fn close(&mut self, peer: Peer) {
        self.link.0.lock().close(self.number, peer);
    }

    fn dial(&mut self) {
        let wires = &mut *self.link.0.lock();
        let (peer, latency) = (Peer(wires.next()), wires.conditions.latency);
        wires
            .connections
            .insert(peer, Connection { client: self.number, is_open: true, received: [0; 2] });
        wires.post(0, latency, TransportEvent::Opened(peer, self.room.clone()));
        wires.post(self.number, 2 * latency, TransportEvent::Opened(peer, String::new()));
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let wires = &mut *self.link.0.lock();
        if self.number != 0 {
            wires.queues.remove(&self.number);
        }
        let own =
            wires.connections.iter().filter(|it| self.number == 0 || it.1.client == self.number);
        Vec::from_iter(own.map(|it| *it.0))
            .into_iter()
            .for_each(|peer| wires.close(self.number, peer));
    }
}
