//! Dijkstra's search from a field's goals, which can stop after any cell and go on later.

use super::queue::Queue;
use super::{Reached, SOURCE, UNREACHED};
use crate::CostGrid;

/// Wiping so many cells counts as searching one.
const WIPED: usize = 64;

/// It follows from its grid, its goals and what it has spent, however that was sliced.
#[derive(Clone, Debug)]
pub(super) struct Flood {
    pub(super) grid: CostGrid,
    pub(super) spent: u32,
    pub(super) is_done: bool,
    pub(super) reached: Reached,
    queue: Queue,
}

impl Flood {
    /// Takes over the memory of an old one.
    pub(super) fn new(grid: &CostGrid, old: Option<&mut Self>) -> Self {
        let memory = old.map(|it| (std::mem::take(&mut it.reached), std::mem::take(&mut it.queue)));
        let (mut reached, queue) = memory.unwrap_or_default();
        reached.totals.clear();
        reached.steps.clear();
        reached.totals.reserve_exact(grid.costs().len());
        reached.steps.reserve_exact(grid.costs().len());
        Self { grid: grid.clone(), spent: 0, is_done: false, reached, queue }
    }

    pub(super) fn advance(&mut self, goals: impl Iterator<Item = usize>, budget: u32) {
        let Self { grid, reached, queue, .. } = self;
        let (places, mut left) = (grid.costs().len(), budget);
        if reached.totals.len() < places {
            let work = left.min((places - reached.totals.len()).div_ceil(WIPED) as u32);
            let wiped = places.min(reached.totals.len() + work as usize * WIPED);
            reached.totals.resize(wiped, UNREACHED);
            reached.steps.resize(wiped, SOURCE);
            left -= work;
            queue.start(0);
            for place in goals.take_while(|_| wiped == places) {
                reached.totals[place] = 0;
                queue.push(0, place, 0);
            }
        }
        while left > 0 {
            let Some(place) = queue.pop(&reached.totals) else {
                self.is_done = true;
                break;
            };
            reached.spread(grid, place, |next, _, total| queue.push(total, next, total));
            left -= 1;
        }
        self.spent += budget - left;
    }
}
