//! The broad phase: the pairs of solids whose bounds overlap.
//!
//! Solids of like size share a grid whose cell fits the largest of them, so one huge wall does not
//! coarsen the grid of the small ones. The pairs come out sorted, so nothing after this depends on
//! how they were found.

mod grid;
mod hits;
mod levels;
mod memory;
mod pairs;

use engine_core::{Vec2, impl_reserve};
pub(crate) use levels::Levels;
use memory::Memory;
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
    /// Filled only on demand, by [`BroadPhase::file_dynamic`].
    pub(crate) dynamic: Levels,
    is_filed: bool,
    memory: Memory,
    pub(crate) movers: Levels,
    pub(crate) fixed: Stills,
    pub(crate) sleeping: Stills,
    pub(crate) pairs: Pairs,
}

impl_reserve!(BroadPhase { dynamic, memory, movers, fixed, sleeping, pairs; is_filed });

impl BroadPhase {
    /// Starts afresh with bodies that have just been loaded.
    pub(crate) fn begin(&mut self, bodies: &Bodies) {
        self.movers.build(&bodies.mover_proxies);
        self.is_filed = false;
    }

    pub(crate) fn file_dynamic(&mut self, bodies: &Bodies) {
        if !std::mem::replace(&mut self.is_filed, true) {
            self.dynamic.build(&bodies.dynamic_proxies);
        }
    }

    /// Finds the pairs that may collide, in the order of their entities. The first of a pair is
    /// dynamic, and if both are it is the earlier.
    pub(crate) fn search(&mut self, bodies: &mut Bodies) {
        if !self.memory.recall(bodies, (&self.movers, &self.fixed), &mut self.pairs) {
            self.file_dynamic(bodies);
            let pairs = &mut self.pairs;
            pairs.clear(bodies.active);
            pairs.within(&self.dynamic);
            pairs.between(&self.dynamic, &self.movers);
            pairs.with_fixed(&self.dynamic, &self.fixed, bodies);
            pairs.put_in_order(bodies, &self.fixed);
        }
        self.fixed.lend(self.pairs.since(0), bodies);
    }
}

/// The order of a pair's entities, before fixed solids are lent.
fn order([a, b]: [u32; 2], bodies: &Bodies, fixed: &Stills) -> (u32, u32) {
    let entity = match (b as usize).checked_sub(bodies.active) {
        Some(place) => fixed.list[place].entity,
        None => bodies.entities[b as usize],
    };
    (a, entity.index())
}

impl Pairs {
    /// A fixed solid's number is its place plus the number of active ones.
    fn with_fixed(&mut self, solids: &Levels, fixed: &Stills, bodies: &Bodies) {
        self.between(solids, &fixed.grid)
            .iter_mut()
            .for_each(|pair| pair[1] += bodies.active as u32);
    }

    fn put_in_order(&mut self, bodies: &Bodies, fixed: &Stills) {
        self.sort(bodies.active + fixed.list.len());
        // Fixed solids are numbered last, whatever their entities.
        let mut rest = self.since(0);
        while let Some(found) = rest.iter().position(|pair| pair[1] as usize >= bodies.active) {
            let same = |pair: &&[u32; 2]| pair[0] == rest[found][0];
            let start = found - rest[..found].iter().rev().take_while(same).count();
            let end = found + rest[found..].iter().take_while(same).count();
            rest[start..end].sort_unstable_by_key(|&pair| order(pair, bodies, fixed));
            rest = &mut rest[end..];
        }
    }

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
