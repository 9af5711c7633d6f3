//! An entity as a row of words, and one row as its difference from another.
//!
//! A row is parts in the order of their kinds. Each is a head, with its kind in the high half and
//! its length in the low, and then its words. The first part, of kind 0, is the [`Tag`].

use engine_core::{Entity, PlayerId};

use super::{BitReader, BitWriter};
use crate::error::Malformed;
use crate::plugin::Launched;

/// With these, any difference between two rows fits in a packet.
pub(crate) const MAX_WORDS: usize = 180;
/// A slope is taken from a row that is at most so many ticks older than the baseline.
pub(crate) const MAX_SPAN: u32 = 8;

#[inline]
pub(crate) fn parts(mut row: &[u32]) -> impl Iterator<Item = (usize, &[u32])> {
    std::iter::from_fn(move || {
        let head = *row.split_off_first()?;
        Some(((head >> 16) as usize, row.split_off(..(head & 0xFFFF) as usize)?))
    })
}

pub(crate) fn part(row: &[u32], kind: usize) -> Option<&[u32]> {
    parts(row).find(|it| it.0 == kind).map(|it| it.1)
}

#[inline]
pub(crate) fn head(kind: usize, length: usize) -> u32 {
    (kind << 16 | length.min(0xFFFF)) as u32
}

#[inline]
fn has_same_parts(one: &[u32], other: &[u32]) -> bool {
    let mut at = 0;
    while one.get(at).is_some_and(|head| other.get(at) == Some(head)) {
        at += 1 + (one[at] & 0xFFFF) as usize;
    }
    at == one.len() && at == other.len()
}

/// What the engine itself says of an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tag {
    pub(crate) generation: u32,
    pub(crate) owner: Option<PlayerId>,
    pub(crate) is_avatar: bool,
    /// Goes up with each teleport.
    pub(crate) jumps: u32,
    /// Only its owner is told.
    pub(crate) launched: Option<Launched>,
}

impl Tag {
    #[inline]
    pub(crate) fn write(&self, row: &mut Vec<u32>) {
        let owner =
            self.owner.map_or(0, |it| (u32::from(it.0) + 1) << 1) | u32::from(self.is_avatar);
        let length = if self.launched.is_some() { 6 } else { 3 };
        row.extend([head(0, length), self.generation, owner, self.jumps]);
        row.extend(self.launched.iter().flat_map(|it| [it.tick, it.source, it.ordinal]));
    }

    pub(crate) fn of(row: &[u32]) -> Option<Self> {
        let (0, &[generation, owner, jumps, ref rest @ ..]) = parts(row).next()? else {
            return None;
        };
        Some(Self {
            generation,
            owner: (owner >> 1).checked_sub(1).map(|it| PlayerId(it as u16)),
            is_avatar: owner & 1 == 1,
            jumps,
            launched: rest.first_chunk().map(|&[tick, source, ordinal]| Launched {
                tick,
                source,
                ordinal,
            }),
        })
    }

    /// The server's id for it. Slot 0 is the resources', so an entity's is its index and 1.
    pub(crate) fn entity(&self, slot: u32) -> Option<Entity> {
        Entity::from_bits(u64::from(self.generation) << 32 | u64::from(slot.checked_sub(1)?))
    }
}

/// Which rows a new one is told against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ages {
    /// How many ticks ago the baseline was sent, or 0 for none.
    pub(crate) base: u32,
    /// How many ticks before that an older row was, or 0 for none, or [`Ages::ANY_SPAN`].
    pub(crate) span: u32,
}

impl Ages {
    /// The client has all that a slope can be taken from, so the oldest that is of use is meant.
    pub(crate) const ANY_SPAN: u32 = MAX_SPAN + 1;
}

/// What both sides expect: the baseline, with the `linear` kinds moved on as from an older row to it.
/// `row_of` gives the row of so many ticks ago. There is no guess if it lacks one that is needed.
#[inline]
pub(crate) fn guess<'a>(
    ages: Ages,
    row_of: impl Fn(u64) -> Option<&'a [u32]>,
    linear: &[bool],
    out: &mut Vec<u32>,
) -> Option<()> {
    out.clear();
    if ages.base == 0 {
        return Some(());
    }
    let base = row_of(ages.base.into())?;
    out.extend_from_slice(base);
    let spans =
        if ages.span == Ages::ANY_SPAN { 1..=MAX_SPAN } else { ages.span.max(1)..=ages.span };
    for span in spans.rev() {
        let older = row_of(u64::from(ages.base) + u64::from(span))?;
        // By its tag, it is the same entity and has not jumped.
        if base.first_chunk::<4>() == older.first_chunk() && has_same_parts(base, older) {
            move_on(out, older, (i64::from(ages.base.min(255)) << 16) / i64::from(span), linear);
            break;
        }
    }
    Some(())
}

/// `factor` is in 65,536ths.
#[inline]
fn move_on(row: &mut [u32], older: &[u32], factor: i64, linear: &[bool]) {
    let mut at = 0;
    for (kind, old) in parts(older) {
        let words = &mut row[at + 1..][..old.len()];
        at += 1 + old.len();
        for (word, &old) in words.iter_mut().zip(old).filter(|_| linear[kind]) {
            let change = i64::from(word.wrapping_sub(old) as i32);
            *word = word.wrapping_add(((change * factor + 0x8000) >> 16) as u32);
        }
    }
}

/// What a record says, before its row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// It has changed in this tick, and only its linear parts differ from the guess.
    Moving,
    Other {
        is_still: bool,
    },
    Gone,
}

impl Form {
    #[inline]
    pub(crate) fn write(self, bits: &mut BitWriter) {
        match self {
            Self::Moving => bits.put(1, 1),
            Self::Gone => bits.put(0b10, 2),
            Self::Other { is_still } => bits.put(u64::from(is_still) << 2, 3),
        }
    }

    pub(crate) fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        Ok(match () {
            () if bits.flag()? => Self::Moving,
            () if bits.flag()? => Self::Gone,
            () => Self::Other { is_still: bits.flag()? },
        })
    }
}

/// With its form.
pub(crate) fn write(
    row: &[u32],
    is_still: bool,
    guess: &[u32],
    linear: &[bool],
    bits: &mut BitWriter,
) {
    let (is_alike, pairs) = (has_same_parts(row, guess), || parts(row).zip(parts(guess)));
    let is_same = |new: &[u32], old: &[u32]| new.iter().zip(old).all(|(new, old)| new == old);
    if is_alike && !is_still && pairs().all(|(new, old)| linear[new.0] || is_same(new.1, old.1)) {
        Form::Moving.write(bits);
        return pairs()
            .filter(|it| linear[it.0.0])
            .for_each(|(new, old)| write_words(new.1, old.1, bits));
    }
    Form::Other { is_still }.write(bits);
    if bits.flag(is_alike) {
        return pairs().for_each(|(new, old)| write_words(new.1, old.1, bits));
    }
    let mut next = 0;
    for (kind, words) in parts(row) {
        bits.number((kind + 1 - next) as u32);
        bits.number(words.len() as u32);
        write_words(words, part(guess, kind).unwrap_or_default(), bits);
        next = kind + 1;
    }
    bits.number(0);
}

#[inline]
fn write_words(words: &[u32], guessed: &[u32], bits: &mut BitWriter) {
    let change = |at: usize| words[at].wrapping_sub(guessed.get(at).copied().unwrap_or(0));
    if bits.flag((0..words.len()).any(|at| change(at) != 0)) {
        (0..words.len()).for_each(|at| bits.signed(change(at)));
    }
}

/// What follows the form. `linear` has an entry for each kind that there is.
pub(crate) fn read(
    bits: &mut BitReader,
    form: Form,
    guess: &[u32],
    linear: &[bool],
    row: &mut Vec<u32>,
) -> Result<(), Malformed> {
    row.clear();
    if form == Form::Moving || bits.flag()? {
        return parts(guess).try_for_each(|(kind, old)| {
            let differs = (form != Form::Moving || linear[kind]) && bits.flag()?;
            read_part(bits, (kind, old.len(), differs), old, row)
        });
    }
    let mut next = 0_usize;
    while let Some(gap) = bits.number()?.checked_sub(1) {
        let (kind, length) = (next.saturating_add(gap as usize), bits.number()? as usize);
        Malformed::unless(kind < linear.len(), "a row has an unknown component")?;
        Malformed::unless(length < MAX_WORDS.saturating_sub(row.len()), "a row is too long")?;
        let differs = bits.flag()?;
        read_part(bits, (kind, length, differs), part(guess, kind).unwrap_or_default(), row)?;
        next = kind + 1;
    }
    Ok(())
}

fn read_part(
    bits: &mut BitReader,
    (kind, length, differs): (usize, usize, bool),
    guessed: &[u32],
    row: &mut Vec<u32>,
) -> Result<(), Malformed> {
    row.push(head(kind, length));
    for at in 0..length {
        let change = if differs { bits.signed()? } else { 0 };
        row.push(guessed.get(at).copied().unwrap_or(0).wrapping_add(change));
    }
    Ok(())
}
