//! One end of a connection: numbered packets, their acknowledgements, and the parcels in them.

mod reliable;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use self::reliable::{Chunk, Inbound, Outbound};
use crate::error::Malformed;
use crate::wire::{BitReader, BitWriter, PROTOCOL, widen};
use crate::{Delivery, MAX_PACKET};

/// The bits of a packet, less those that end its lists.
pub(crate) const ROOM: usize = MAX_PACKET * 8 - 8;
/// The largest parcels, in bytes.
pub(crate) const MAX_UNRELIABLE: usize = 900;
pub(crate) const MAX_RELIABLE: usize = 256 << 10;
/// The most unreliable parcels that wait, and for how long. The oldest make way.
const MAX_LOOSE: usize = 256;
const STALE: Duration = Duration::from_millis(250);
/// The most packets whose fate is waited for.
const MAX_FLIGHTS: usize = 1024;
/// What is left free after the parcels, for the tick and the report that begin a server's body.
const BODY_HEAD: usize = 80;

/// What has gone through a connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// The smoothed time from a packet to its acknowledgement, less what the other end held it for.
    pub round_trip: Duration,
    /// The recent share of the packets from this end that were lost, from 0 to 1.
    pub loss: f32,
    /// Without what the transport adds.
    pub bytes_sent: u64,
    /// Likewise.
    pub bytes_received: u64,
    /// All of them.
    pub packets_sent: u64,
    /// Without repeats.
    pub packets_received: u64,
}

/// The entities that a packet tells of: those sent in this tick, from one slot to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cargo {
    pub(crate) tick: u64,
    pub(crate) first: u32,
    pub(crate) last: u32,
}

struct Flight {
    sent: Duration,
    cargo: Option<Cargo>,
    has_chunks: bool,
    has_landed: bool,
}

/// The head and the parcels of a packet. Nothing follows from it until it is accepted.
pub(crate) struct Arrival {
    pub(crate) number: u64,
    pub(crate) is_newest: bool,
    /// The newest of ours that has come, the mask of the 64 before it, and how long ago it came.
    ack: Option<(u64, u64, Duration)>,
    chunks: Vec<Chunk>,
    loose: Vec<Vec<u8>>,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct Channel {
    pub(crate) traffic: Traffic,
    /// The last is that of the packet before the next.
    flights: VecDeque<Flight>,
    /// The newest packet received, a bit for each of the 64 before it, and when it came.
    received: Option<(u64, u64, Duration)>,
    has_round_trip: bool,
    has_chunks: bool,
    outbound: Outbound,
    inbound: Inbound,
    /// Each with when it could first have gone.
    loose: VecDeque<(Arc<[u8]>, Option<Duration>)>,
}

impl Channel {
    pub(crate) fn queue(&mut self, parcel: &Arc<[u8]>, delivery: Delivery) {
        if delivery == Delivery::Reliable {
            return self.outbound.push(parcel);
        }
        if self.loose.len() == MAX_LOOSE {
            self.loose.pop_front();
        }
        self.loose.push_back((Arc::clone(parcel), None));
    }

    /// Queues an unreliable parcel in place of all those that wait.
    pub(crate) fn queue_alone(&mut self, parcel: &Arc<[u8]>) {
        self.loose.clear();
        self.queue(parcel, Delivery::Unreliable);
    }

    /// The memory of the reliable parcels that have not been acknowledged.
    pub(crate) fn backlog(&self) -> usize {
        self.outbound.bytes
    }

    fn patience(&self) -> Duration {
        self.traffic.round_trip * 5 / 4 + Duration::from_millis(100)
    }

    pub(crate) fn has_parcels_due(&self, now: Duration) -> bool {
        !self.loose.is_empty() || self.outbound.has_due(now, self.patience())
    }

    /// Begins a packet. Parcels go in while there is `allowance`, in bytes, and `spare` bits are left.
    pub(crate) fn begin(
        &mut self,
        bits: &mut BitWriter,
        now: Duration,
        allowance: &mut f32,
        spare: usize,
    ) {
        bits.clear();
        bits.put(PROTOCOL.into(), 8);
        bits.put(self.traffic.packets_sent & 0xFFFF, 16);
        bits.flag(self.received.is_some());
        if let Some((newest, mask, then)) = self.received {
            bits.put(newest & 0xFFFF, 16);
            bits.number(!mask as u32);
            bits.number((!mask >> 32) as u32);
            bits.number((now - then).as_millis().min(1023) as u32);
        }
        self.loose.retain_mut(|it| now - *it.1.get_or_insert(now) <= STALE);
        let mut admits = |bits: &BitWriter, bytes: usize| {
            let fits =
                *allowance > 0.0 && bits.len() + 8 * (bytes + 5) + spare.max(BODY_HEAD) <= ROOM;
            *allowance -= if fits { bytes as f32 + 5.0 } else { 0.0 };
            fits
        };
        // They take turns at going first, or a stream of one kind would shut out the other.
        let (number, patience) = (self.traffic.packets_sent, self.patience());
        for is_reliable in [number % 2 == 0, number % 2 == 1] {
            if is_reliable {
                self.has_chunks = self.outbound.write(bits, (number, now, patience), &mut admits);
                continue;
            }
            while let Some((parcel, _)) = self.loose.pop_front_if(|it| admits(bits, it.0.len())) {
                bits.put(0b01, 2);
                bits.bytes(&parcel);
            }
        }
        bits.flag(false);
    }

    /// Ends the packet that was begun.
    pub(crate) fn end(
        &mut self,
        bits: &BitWriter,
        now: Duration,
        cargo: Option<Cargo>,
        packet: &mut Vec<u8>,
    ) {
        bits.copy_to(packet);
        debug_assert!(packet.len() <= MAX_PACKET);
        self.traffic.packets_sent += 1;
        self.traffic.bytes_sent += packet.len() as u64;
        if self.flights.len() == MAX_FLIGHTS {
            self.flights.pop_front();
        }
        let has_chunks = self.has_chunks;
        self.flights.push_back(Flight { sent: now, cargo, has_chunks, has_landed: false });
    }

    /// Reads up to a packet's body. There is no arrival for a repeat, or for one that is too late.
    pub(crate) fn open(&self, bits: &mut BitReader) -> Result<Option<Arrival>, Malformed> {
        let bytes = bits.left() / 8;
        Malformed::unless(bytes <= MAX_PACKET, "a packet is too large")?;
        Malformed::unless(bits.get(8)? == u32::from(PROTOCOL), "a packet is of another protocol")?;
        let (newest, mask, _) = self.received.unwrap_or_default();
        let number = widen(bits.get(16)? as u16, newest);
        let is_newest = self.received.is_none() || number > newest;
        if !is_newest && !matches!(newest - number, age @ 1..=64 if mask >> (age - 1) & 1 == 0) {
            return Ok(None);
        }
        let (chunks, loose) = (Vec::new(), Vec::new());
        let mut arrival = Arrival { number, is_newest, ack: None, chunks, loose, bytes };
        if bits.flag()? {
            let acked = widen(bits.get(16)? as u16, self.traffic.packets_sent);
            Malformed::unless(
                acked < self.traffic.packets_sent,
                "an unsent packet is acknowledged",
            )?;
            let mask = !(u64::from(bits.number()?) | u64::from(bits.number()?) << 32);
            arrival.ack = Some((acked, mask, Duration::from_millis(bits.number()?.into())));
        }
        while bits.flag()? {
            match bits.flag()? {
                true => arrival.chunks.push(self.inbound.read(bits)?),
                false => arrival.loose.push(bits.bytes()?),
            }
        }
        Ok(Some(arrival))
    }

    /// Takes a packet whose body was sound. `landed` is told of ours that it acknowledges, and
    /// `parcels` gets those that are now whole, of at most `max_bytes` each.
    pub(crate) fn accept(
        &mut self,
        arrival: Arrival,
        now: Duration,
        max_bytes: usize,
        landed: &mut dyn FnMut(Cargo),
        parcels: &mut Vec<Vec<u8>>,
    ) -> Result<(), Malformed> {
        let Arrival { number, ack, chunks, mut loose, bytes, .. } = arrival;
        self.received = Some(match self.received {
            None => (number, 0, now),
            Some((newest, mask, then)) if number < newest => {
                (newest, mask | 1 << (newest - number - 1), then)
            }
            Some((newest, mask, _)) => {
                let shifted = (u128::from(mask) << 1 | 1) << (number - newest - 1).min(64);
                (number, shifted as u64, now)
            }
        });
        self.traffic.packets_received += 1;
        self.traffic.bytes_received += bytes as u64;
        ack.into_iter().for_each(|ack| self.land(ack, now, landed));
        self.inbound.accept(chunks, max_bytes, parcels)?;
        parcels.append(&mut loose);
        Ok(())
    }

    fn land(
        &mut self,
        (newest, mask, held): (u64, u64, Duration),
        now: Duration,
        landed: &mut dyn FnMut(Cargo),
    ) {
        let mut first = self.traffic.packets_sent - self.flights.len() as u64;
        for (number, flight) in (first..=newest).zip(&mut self.flights) {
            let age = newest - number;
            if flight.has_landed || !(age == 0 || (age <= 64 && mask >> (age - 1) & 1 == 1)) {
                continue;
            }
            flight.has_landed = true;
            flight.cargo.into_iter().for_each(&mut *landed);
            if flight.has_chunks {
                self.outbound.land(number);
            }
            if age == 0 {
                let (old, new) =
                    (self.traffic.round_trip, (now - flight.sent).saturating_sub(held));
                // One that waited in a hidden tab says nothing of the path.
                let new_at_most = new.min(old * 2 + Duration::from_millis(100));
                self.traffic.round_trip =
                    if self.has_round_trip { (old * 7 + new_at_most) / 8 } else { new };
                self.has_round_trip = true;
            }
        }
        while let Some(flight) =
            self.flights.pop_front_if(|it| it.has_landed || first + 64 < newest)
        {
            self.traffic.loss += (f32::from(!flight.has_landed) - self.traffic.loss) / 128.0;
            first += 1;
        }
    }
}
