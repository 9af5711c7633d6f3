//! The rows that have come for each slot, which are both baselines and what is shown.

use std::collections::{BTreeMap, VecDeque};

use super::replica::Replica;
use crate::error::Malformed;
use crate::wire::BitReader;
use crate::wire::row::{self, Ages, Form, MAX_SPAN, Tag};

/// More than a server sends between a baseline and its last use of it.
const MAX_SAMPLES: usize = 160;
/// The ticks that a packet may be overtaken by, and still find its baselines.
const OVERTAKEN: u64 = 16;
/// The ticks after which no late packet can bring back what is gone.
const FORGOTTEN: u64 = 128;
const MAX_SLOTS: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct Sample {
    pub(super) tick: u64,
    /// Whether it was the same a tick before.
    is_still: bool,
    /// `None` if it is gone.
    pub(super) tag: Option<Tag>,
    pub(super) row: Vec<u32>,
}

/// A sample to show, and for its blended parts two rows and how far to go from one to the other.
pub(super) struct Moment<'a> {
    pub(super) sample: &'a Sample,
    pub(super) blend: Option<(&'a [u32], &'a [u32], f32)>,
}

#[derive(Clone, Default)]
pub(super) struct Samples {
    /// By rising tick, and never empty.
    list: VecDeque<Sample>,
    /// The newest that has been a baseline.
    base: u64,
}

impl Samples {
    pub(super) fn newest(&self) -> Option<&Sample> {
        self.list.back()
    }

    fn row_of(&self, tick: u64) -> Option<&[u32]> {
        self.list.iter().rfind(|it| it.tick == tick).map(|it| &it.row[..])
    }

    /// It goes on past the newest by at most `overrun` ticks.
    pub(super) fn at(&self, shown: f64, overrun: f64) -> Option<Moment<'_>> {
        let place = self.list.iter().rposition(|it| it.tick as f64 <= shown)?;
        let sample = &self.list[place];
        let pair = match self.list.get(place + 1) {
            Some(next) => Some((sample, next)),
            None if sample.is_still => None,
            None => place.checked_sub(1).map(|before| (&self.list[before], sample)),
        };
        let blend = pair.filter(|(from, to)| from.tag == to.tag).map(|(from, to)| {
            // What stood still was not sent meanwhile.
            let start = if from.is_still { to.tick - 1 } else { from.tick };
            let since = (shown.min(to.tick as f64 + overrun) - start as f64).max(0.0);
            (&from.row[..], &to.row[..], (since / (to.tick - start) as f64) as f32)
        });
        Some(Moment { sample, blend })
    }
}

#[derive(Clone, Default)]
pub(super) struct Timeline {
    pub(super) samples: Samples,
    /// The entity that stands for it in the past. One that is predicted is apart from this.
    pub(super) shown: Option<Replica>,
}

#[derive(Clone, Default)]
pub(super) struct Timelines {
    pub(super) by_slot: BTreeMap<u32, Timeline>,
    /// For each kind of part.
    pub(super) linear: Vec<bool>,
    spare: Vec<Vec<u32>>,
    guess: Vec<u32>,
}

impl Timelines {
    /// Reads a packet's records. Says whether it had the baselines for all of them.
    pub(super) fn read(&mut self, bits: &mut BitReader, tick: u64) -> Result<bool, Malformed> {
        let (mut next_slot, mut ages) = (0_u32, Ages::default());
        loop {
            if !bits.flag()? {
                if !bits.flag()? {
                    return Ok(true);
                }
                next_slot =
                    next_slot.checked_add(bits.number()?).ok_or(Malformed("a slot is too high"))?;
                if bits.flag()? {
                    ages = Ages { base: bits.number()?, span: bits.number()? };
                    let is_sound = ages.span <= Ages::ANY_SPAN && u64::from(ages.base) <= tick;
                    Malformed::unless(is_sound, "a baseline is too old")?;
                }
            }
            let (slot, form) = (next_slot, Form::read(bits)?);
            next_slot = slot.saturating_add(1);
            let samples = self.by_slot.get(&slot).map(|it| &it.samples);
            let has_room = samples.is_some() || self.by_slot.len() < MAX_SLOTS;
            Malformed::unless(has_room, "over 65,536 entities are in view")?;
            let is_still = form == Form::Other { is_still: true };
            let mut sample =
                Sample { tick, is_still, tag: None, row: self.spare.pop().unwrap_or_default() };
            sample.row.clear();
            if form != Form::Gone {
                let row_of = |ago| samples?.row_of(tick.checked_sub(ago)?);
                if row::guess(ages, row_of, &self.linear, &mut self.guess).is_none() {
                    return Ok(false);
                }
                row::read(bits, form, &self.guess, &self.linear, &mut sample.row)?;
                sample.tag = Some(Tag::of(&sample.row).ok_or(Malformed("a row has no tag"))?);
            }
            let Samples { list, base } = &mut self.by_slot.entry(slot).or_default().samples;
            if form != Form::Gone && ages.base > 0 {
                *base = (tick - u64::from(ages.base)).max(*base);
            }
            let place = list.iter().rposition(|it| it.tick <= tick);
            if place.is_none_or(|place| list[place].tick < tick) {
                list.insert(place.map_or(0, |it| it + 1), sample);
            }
            if list.len() > MAX_SAMPLES {
                self.spare.extend(list.pop_front().map(|it| it.row));
            }
        }
    }

    /// Drops what will neither be shown nor be a baseline.
    pub(super) fn tidy(&mut self, shown: f64, newest: u64) {
        self.by_slot.retain(|_, Timeline { samples: Samples { list, base }, shown: replica }| {
            while list.get(2).is_some_and(|third| third.tick as f64 <= shown)
                && list[0].tick + u64::from(MAX_SPAN) + OVERTAKEN < *base
            {
                self.spare.extend(list.pop_front().map(|it| it.row));
            }
            replica.is_some()
                || list.back().is_some_and(|it| it.tag.is_some() || it.tick + FORGOTTEN > newest)
        });
        self.spare.truncate(4 * self.by_slot.len());
    }
}
