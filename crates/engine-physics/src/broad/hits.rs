//! Tests a member against four neighbours at once, and turns the hits into pairs later.
//!
//! Most tests fail, and which do cannot be predicted. So neither half has a branch on an outcome.

use std::ops::Range;

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x4};

use super::pairs::{Member, Pairs};

/// The members that are tested together. A grid's list has so many spare ones at its end.
pub(super) const FEW: usize = 4;

/// The members that may ask, for two stretches each, between calls of [`Hits::drain`].
pub(super) const ASKERS: usize = 32;

/// A stretch has up to two tests, and each may be queued again for every one of its hits.
const ROOM: usize = ASKERS * 2 * 2 * FEW;

#[derive(Clone, Copy, Default)]
struct Hit {
    asker: u32,
    /// The place of the first of the four, and a bit for each that overlaps.
    first: u32,
    bits: u32,
}

pub(super) struct Hits<'a> {
    all: &'a [Member],
    queue: &'a mut Queue,
    len: usize,
}

pub(super) struct Queue([Hit; ROOM]);

impl Default for Queue {
    fn default() -> Self {
        Self([Hit::default(); ROOM])
    }
}

impl<'a> Hits<'a> {
    pub(super) fn new(all: &'a [Member], queue: &'a mut Queue) -> Self {
        Self { all, queue, len: 0 }
    }

    /// Tests a stretch that is seldom longer than four. Past eight, it goes straight to `pairs`.
    #[inline(always)]
    pub(super) fn ask(&mut self, asker: &Member, stretch: Range<usize>, pairs: &mut Pairs) {
        let Range { start, end } = stretch;
        if end - start <= FEW {
            return self.test(asker, start, end - start);
        }
        self.test(asker, start, FEW);
        self.test(asker, start + FEW, (end - start - FEW).min(FEW));
        if end - start > 2 * FEW {
            pairs.collect(asker, &self.all[start + 2 * FEW..end], |_| true);
        }
    }

    /// Only the first `count` of the four can hit.
    #[inline(always)]
    fn test(&mut self, asker: &Member, first: usize, count: usize) {
        let (four, ceiling) = (&self.all[first..first + FEW], asker.bounds.ceiling());
        let edges = |n: usize| four[n].bounds.0.simd_le(ceiling);
        // Each edge's answer is narrowed to a byte, which makes a lane of each member's four.
        let two = |n: usize| i16x8::from_i32x8_saturate(cast([edges(n), edges(n + 1)]));
        let lanes: i32x4 = cast(i8x16::from_i16x16_saturate(cast([two(0), two(2)])));
        let bits = lanes.simd_eq(i32x4::splat(-1)).to_bitmask() & !(!0 << count);
        self.push(Hit { asker: asker.solid, first: first as u32, bits });
    }

    #[inline(always)]
    fn push(&mut self, hit: Hit) {
        self.queue.0[self.len % ROOM] = hit;
        self.len += usize::from(hit.bits != 0);
    }

    #[inline(always)]
    pub(super) fn drain(&mut self, pairs: &mut Pairs) {
        let mut next = 0;
        while next < self.len {
            let hit = self.queue.0[next % ROOM];
            let other = &self.all[(hit.first + hit.bits.trailing_zeros()) as usize];
            pairs.push([hit.asker, other.solid]);
            self.push(Hit { bits: hit.bits & (hit.bits - 1), ..hit });
            next += 1;
        }
        self.len = 0;
    }
}
