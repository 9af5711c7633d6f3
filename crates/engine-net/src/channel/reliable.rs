//! Parcels that arrive once and in order. They are cut into chunks, each sent until it is acknowledged.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::error::Malformed;
use crate::wire::{BitReader, BitWriter, widen};

const CHUNK: usize = 320;
/// The most chunks from the oldest that is unacknowledged to the newest that is sent.
const WINDOW: usize = 256;

struct Waiting {
    parcel: Arc<[u8]>,
    range: Range<usize>,
    /// The last packet that it went in, and when.
    sent: Option<(u64, Duration)>,
    has_landed: bool,
}

impl Waiting {
    fn is_due(&self, now: Duration, patience: Duration) -> bool {
        !self.has_landed && self.sent.is_none_or(|(_, then)| now - then >= patience)
    }

    fn memory(&self) -> usize {
        self.range.len() + 64
    }
}

#[derive(Default)]
pub(super) struct Outbound {
    chunks: VecDeque<Waiting>,
    /// The number of the first of them.
    first: u64,
    pub(super) bytes: usize,
}

impl Outbound {
    pub(super) fn push(&mut self, parcel: &Arc<[u8]>) {
        for start in (0..parcel.len()).step_by(CHUNK) {
            let range = start..parcel.len().min(start + CHUNK);
            let chunk =
                Waiting { parcel: Arc::clone(parcel), range, sent: None, has_landed: false };
            self.bytes += chunk.memory();
            self.chunks.push_back(chunk);
        }
    }

    pub(super) fn has_due(&self, now: Duration, patience: Duration) -> bool {
        self.chunks.iter().take(WINDOW).any(|chunk| chunk.is_due(now, patience))
    }

    /// Says whether it wrote any.
    pub(super) fn write(
        &mut self,
        bits: &mut BitWriter,
        (packet, now, patience): (u64, Duration, Duration),
        admits: &mut dyn FnMut(&BitWriter, usize) -> bool,
    ) -> bool {
        let before = bits.len();
        let window = (self.first..).zip(&mut self.chunks).take(WINDOW);
        for (number, chunk) in window.filter(|it| it.1.is_due(now, patience)) {
            if !admits(bits, chunk.range.len()) {
                break;
            }
            bits.put(0b11, 2);
            bits.put(number & 0xFFFF, 16);
            bits.flag(chunk.range.end == chunk.parcel.len());
            bits.bytes(&chunk.parcel[chunk.range.clone()]);
            chunk.sent = Some((packet, now));
        }
        bits.len() > before
    }

    pub(super) fn land(&mut self, packet: u64) {
        for chunk in self.chunks.iter_mut().take(WINDOW) {
            chunk.has_landed |= chunk.sent.is_some_and(|it| it.0 == packet);
        }
        while let Some(chunk) = self.chunks.pop_front_if(|it| it.has_landed) {
            (self.first, self.bytes) = (self.first + 1, self.bytes - chunk.memory());
        }
    }
}

pub(super) struct Chunk {
    number: u64,
    is_last: bool,
    bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Inbound {
    next: u64,
    early: BTreeMap<u64, Chunk>,
    /// The parcel so far.
    parcel: Vec<u8>,
}

impl Inbound {
    pub(super) fn read(&self, bits: &mut BitReader) -> Result<Chunk, Malformed> {
        let number = widen(bits.get(16)? as u16, self.next);
        let (is_last, bytes) = (bits.flag()?, bits.bytes()?);
        let fits = number < self.next + WINDOW as u64 && bytes.len() <= CHUNK;
        Malformed::unless(fits, "a part of a message is too large, or too early")?;
        Ok(Chunk { number, is_last, bytes })
    }

    pub(super) fn accept(
        &mut self,
        chunks: Vec<Chunk>,
        max_bytes: usize,
        parcels: &mut Vec<Vec<u8>>,
    ) -> Result<(), Malformed> {
        let fresh = chunks.into_iter().filter(|chunk| chunk.number >= self.next);
        self.early.extend(fresh.map(|chunk| (chunk.number, chunk)));
        while let Some(Chunk { is_last, bytes, .. }) = self.early.remove(&self.next) {
            Malformed::unless(
                self.parcel.len() + bytes.len() <= max_bytes,
                "a message is too large",
            )?;
            self.parcel.extend(bytes);
            parcels.extend(is_last.then(|| std::mem::take(&mut self.parcel)));
            self.next += 1;
        }
        Ok(())
    }
}
