//! The broad phase: the pairs of solids whose bounds overlap.
//!
//! Solids of like size share a grid whose cell fits the largest of them, so one huge wall does not
//! coarsen the grid of the small ones. The pairs come out sorted, so nothing after this depends on
//! how they were found.

mod grid;
mod levels;
mod pairs;

use engine_core::Vec2;
pub(crate) use levels::Levels;
pub(crate) use pairs::Pairs;

use crate::bodies::{Bodies, Stills};

/// The bounds of a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    pub(crate) solid: u32,
    /// Its layers if its mask has none of them, or else zero. Those of one clan ignore each other,
    /// as the bullets of a volley do, and are never paired.
    pub(crate) clan: u32,
}

#[derive(Default)]
pub(crate) struct BroadPhase {
    pub(crate) dynamic: Levels,
    pub(crate) movers: Levels,
    pub(crate) fixed: Stills,
    pub(crate) sleeping: Stills,
    pub(crate) pairs: Pairs,
}

impl BroadPhase {
    pub(crate) fn file(&mut self, bodies: &Bodies) {
        self.dynamic.build(&bodies.dynamic_proxies);
        self.movers.build(&bodies.mover_proxies);
    }

    /// Finds the pairs that may collide, in the order of their entities. The first of a pair is
    /// dynamic, and if both are it is the earlier.
    pub(crate) fn search(&mut self, bodies: &mut Bodies) {
        let pairs = &mut self.pairs;
        pairs.clear(bodies.active);
        pairs.within(&self.dynamic);
        pairs.between(&self.dynamic, &self.movers);
        self.fixed.lend(pairs.between(&self.dynamic, &self.fixed.grid), bodies);
        pairs.sort(bodies.solids.len(), bodies.active + self.fixed.list.len());

        // Fixed solids are numbered last, whatever their entities.
        let mut rest = pairs.since(0);
        while let Some(lent) = rest.iter().position(|pair| pair[1] as usize >= bodies.active) {
            let same = |pair: &&[u32; 2]| pair[0] == rest[lent][0];
            let start = lent - rest[..lent].iter().rev().take_while(same).count();
            let end = lent + rest[lent..].iter().take_while(same).count();
            rest[start..end].sort_unstable_by_key(|pair| bodies.entities[pair[1] as usize].index());
            rest = &mut rest[end..];
        }
    }
}

impl Pairs {
    /// Adds the pairs among one set of solids, with the lower number first.
    pub(crate) fn within(&mut self, solids: &Levels) -> &mut [[u32; 2]] {
        let start = self.as_slice().len();
        for (level, grid) in solids.grids().enumerate() {
            grid.pair_within(self);
            solids.grids().skip(level + 1).for_each(|coarser| grid.pair_with(&coarser, self));
        }
        for pair in self.since(start) {
            *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])];
        }
        self.since(start)
    }

    /// Adds the pairs of one solid from each set, and returns them.
    pub(crate) fn between(&mut self, first: &Levels, second: &Levels) -> &mut [[u32; 2]] {
        let start = self.as_slice().len();
        for grid in first.grids() {
            second.grids().for_each(|other| grid.pair_with(&other, self));
        }
        self.since(start)
    }
}
