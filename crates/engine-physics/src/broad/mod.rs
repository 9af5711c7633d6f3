//! The broad phase: every pair of bodies whose bounds overlap, unless both are fixed.
//!
//! Bodies of like size share a grid whose cell fits the largest of them, so one huge wall does not
//! coarsen the grid of the small ones. The pairs come out sorted, so nothing after this depends on
//! how they were found.

mod grid;
mod levels;
mod pairs;

use engine_core::Vec2;
use levels::Levels;
use pairs::Pairs;

/// The bounds of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    pub(crate) body: u32,
}

#[derive(Default)]
pub(crate) struct BroadPhase {
    dynamic: Levels,
    fixed: Levels,
    pairs: Pairs,
}

impl BroadPhase {
    /// Finds the pairs among bodies numbered below `count`. The first of a pair is dynamic, and if
    /// both are it has the lower number.
    pub(crate) fn search(&mut self, dynamic: &[Proxy], fixed: &[Proxy], count: usize) {
        self.dynamic.build(dynamic);
        self.fixed.build(fixed);
        let pairs = &mut self.pairs;
        pairs.clear(count);
        for (level, grid) in self.dynamic.grids().enumerate() {
            grid.pair_within(pairs);
            for coarser in self.dynamic.grids().skip(level + 1) {
                grid.pair_with(&coarser, pairs);
            }
        }
        for pair in pairs.since(0) {
            *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])];
        }
        for grid in self.dynamic.grids() {
            for fixed in self.fixed.grids() {
                grid.pair_with(&fixed, pairs);
            }
        }
        pairs.sort(count);
    }

    /// The pairs, in order.
    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        self.pairs.as_slice()
    }

    /// Whether so many bounds overlapped that the search was cut short.
    pub(crate) fn overflowed(&self) -> bool {
        self.pairs.overflowed()
    }
}
