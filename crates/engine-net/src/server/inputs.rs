//! One client's inputs, from when they come until their tick.

use crate::error::Malformed;
use crate::wire::{BitReader, Intent, widen};

/// Inputs are kept for so many ticks ahead.
const AHEAD: u64 = 32;
/// One that is up to so many ticks late still has its presses count.
const BEHIND: u64 = 16;
/// The most in one packet.
pub(crate) const MAX_INPUTS: u32 = 8;

/// The inputs of one packet, the newest first.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) newest: u64,
    count: usize,
    intents: [Intent; MAX_INPUTS as usize],
}

impl Batch {
    /// Says whether there were any.
    pub(super) fn read(
        &mut self,
        bits: &mut BitReader,
        tick: u64,
        actions: usize,
    ) -> Result<bool, Malformed> {
        self.count = 0;
        while bits.flag()? {
            Malformed::unless(self.count < MAX_INPUTS as usize, "a packet has too many inputs")?;
            let (before, rest) = self.intents.split_at_mut(self.count);
            match before.last() {
                Some(last) => rest[0].copy_from(last),
                None => {
                    self.newest = widen(bits.get(16)? as u16, tick);
                    rest[0].clear();
                }
            }
            rest[0].read(bits, actions)?;
            self.count += 1;
        }
        Ok(self.count > 0)
    }
}

pub(super) struct Inputs {
    /// Each at its tick's remainder.
    ring: Vec<(u64, Intent)>,
    current: Intent,
    /// Has the edges of those that came late.
    late: Intent,
    /// The ticks in a row that have had none.
    missed: u32,
}

impl Inputs {
    pub(super) fn new() -> Self {
        let (current, late) = Default::default();
        Self { ring: vec![Default::default(); (AHEAD + BEHIND) as usize], current, late, missed: 0 }
    }

    /// `tick` is the last that has run. The newest packet replaces what is there, since a client
    /// that sets its clock back gives its ticks again. Returns how many came too late.
    pub(super) fn add(&mut self, batch: &mut Batch, tick: u64, is_newest: bool) -> u64 {
        let mut late = 0;
        for (when, intent) in (1..=batch.newest).rev().zip(&mut batch.intents[..batch.count]) {
            let entry = &mut self.ring[(when % (AHEAD + BEHIND)) as usize];
            if when > tick + AHEAD || when + BEHIND <= tick {
                continue;
            } else if when > tick && (is_newest || entry.0 != when) {
                entry.1.copy_from(intent);
            } else if entry.0 != when {
                self.late.take_edges(intent);
                late += 1;
            }
            entry.0 = when;
        }
        late
    }

    /// The one input of a tick. Without one the player goes on for `patience` ticks, and then rests.
    pub(super) fn take(&mut self, tick: u64, patience: u32) -> &Intent {
        let (when, intent) = &self.ring[(tick % (AHEAD + BEHIND)) as usize];
        self.missed = if *when == tick { 0 } else { self.missed.saturating_add(1) };
        match self.missed {
            0 => self.current.copy_from(intent),
            missed if missed <= patience => self.current.repeat(),
            _ => self.current.let_go(),
        }
        self.current.take_edges(&mut self.late);
        &self.current
    }
}
