//! The list of pairs: filled without branches, bounded in a crush, and sorted by counting.

use engine_core::{Vec2, impl_reserve};
use wide::f32x4;

use crate::limits::USUAL_CONTACTS;

/// Each search may find this many pairs for each body in it. Only bodies heaped on one spot get
/// there, and unchecked their pairs would grow as the square of their number.
const PAIRS_PER_BODY: usize = 128;

/// The candidates that are tested between looks at that budget.
const RUN: usize = 32;

/// Bounds as `[min x, min y, -max x, -max y]`, so that one comparison tests for overlap.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds(pub(super) f32x4);

impl Bounds {
    #[inline]
    pub(super) fn new(min: Vec2, max: Vec2) -> Self {
        Self(f32x4::from_array([min.x, min.y, -max.x, -max.y]))
    }

    #[inline]
    pub(super) fn overlaps(self, other: Self) -> bool {
        other.0.simd_le(self.ceiling()).all()
    }

    #[inline]
    pub(super) fn holds(self, other: Self) -> bool {
        self.0.simd_le(other.0).all()
    }

    /// What other bounds have to be at or below, in every lane, to overlap these.
    #[inline]
    pub(super) fn ceiling(self) -> f32x4 {
        let [min_x, min_y, max_x, max_y] = self.0.to_array();
        -f32x4::from_array([max_x, max_y, min_x, min_y])
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member {
    pub(super) bounds: Bounds,
    pub(super) solid: u32,
    /// The row of its cell, and where the cell is in the grid's table.
    pub(super) row: u32,
    pub(super) key: u32,
}

#[derive(Default)]
pub(crate) struct Pairs {
    /// Only the first `len` count. The rest is room to write a pair before knowing if it is one.
    list: Vec<[u32; 2]>,
    len: usize,
    budget: usize,
    overflowed: bool,
    spare: Vec<[u32; 2]>,
    starts: Vec<[u32; 2]>,
}

impl_reserve!(Pairs {
    list * 2 * USUAL_CONTACTS, spare * 2 * USUAL_CONTACTS, starts;
    len, budget, overflowed
});

impl Pairs {
    pub(crate) fn clear(&mut self, bodies: usize) {
        // Bounds overlap more often than shapes do.
        let room = 2 * bodies * USUAL_CONTACTS + RUN;
        if self.list.len() < room {
            self.list.resize(room, [0; 2]);
        }
        (self.len, self.overflowed) = (0, false);
    }

    pub(crate) fn as_slice(&self) -> &[[u32; 2]] {
        &self.list[..self.len]
    }

    pub(crate) fn since(&mut self, start: usize) -> &mut [[u32; 2]] {
        &mut self.list[start..self.len]
    }

    /// Whether so many bounds overlapped that a search was cut short.
    pub(crate) fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Starts a search among this many bodies, and returns where its pairs will begin.
    pub(super) fn begin(&mut self, bodies: usize) -> usize {
        self.budget = self.len + bodies * PAIRS_PER_BODY;
        self.len
    }

    /// Pairs `asker` with the `wanted` candidates that it overlaps. Once the budget is spent, it
    /// tries only the first few.
    #[inline]
    pub(super) fn collect(
        &mut self,
        asker: &Member,
        mut candidates: &[Member],
        wanted: impl Fn(&Member) -> bool,
    ) {
        let ceiling = asker.bounds.ceiling();
        loop {
            if self.list.len() < self.len + RUN {
                self.grow();
            }
            let (run, rest) = candidates.split_at(candidates.len().min(RUN));
            let (room, mut found) = (&mut self.list[self.len..][..RUN], 0);
            for other in run {
                room[found % RUN] = [asker.solid, other.solid];
                found += usize::from(other.bounds.0.simd_le(ceiling).all() & wanted(other));
            }
            self.len += found;
            if rest.is_empty() {
                return;
            }
            if self.len > self.budget {
                self.overflowed = true;
                return;
            }
            candidates = rest;
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, pair: [u32; 2]) {
        if self.list.len() <= self.len {
            self.grow();
        }
        self.list[self.len] = pair;
        self.len += 1;
    }

    /// Becomes the `wanted` ones of `from`.
    #[inline]
    pub(super) fn fill(&mut self, from: &[[u32; 2]], wanted: impl Fn([u32; 2]) -> bool) {
        if self.list.len() < from.len() {
            self.list.resize(from.len(), [0; 2]);
        }
        let (list, mut len) = (&mut self.list[..], 0);
        for &pair in from {
            list[len] = pair;
            len += usize::from(wanted(pair));
        }
        self.len = len;
    }

    /// Adds a few more. Both lists are in the order of `key`.
    pub(super) fn merge(&mut self, more: &[[u32; 2]], key: impl Fn([u32; 2]) -> (u32, u32)) {
        let mut end = self.len;
        self.len += more.len();
        if self.list.len() < self.len {
            self.grow();
        }
        for (before, &pair) in more.iter().enumerate().rev() {
            let place = self.list[..end].partition_point(|&own| key(own) < key(pair));
            self.list.copy_within(place..end, place + before + 1);
            (self.list[place + before], end) = (pair, place);
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.list.resize(2 * (self.len + RUN), [0; 2]);
    }

    /// Sorts by the second body and then, keeping that order, by the first. There may be as many as
    /// `most` bodies in a later step.
    pub(super) fn sort(&mut self, bodies: usize) {
        self.spare.resize(self.list.len(), [0; 2]);
        let (list, spare) = (&mut self.list[..self.len], &mut self.spare[..self.len]);
        self.starts.clear();
        self.starts.resize(bodies, [0; 2]);
        let starts = &mut self.starts[..];
        for &[a, b] in &*list {
            starts[a as usize][0] += 1;
            starts[b as usize][1] += 1;
        }
        let mut total = [0; 2];
        for start in &mut *starts {
            (*start, total) = (total, [total[0] + start[0], total[1] + start[1]]);
        }
        let mut deal = |from: &[[u32; 2]], to: &mut [[u32; 2]], side: usize| {
            for &pair in from {
                let start = &mut starts[pair[side] as usize][side];
                to[*start as usize] = pair;
                *start += 1;
            }
        };
        deal(list, spare, 1);
        deal(spare, list, 0);
    }
}
