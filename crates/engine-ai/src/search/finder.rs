//! A*.

use std::ops::Range;

use engine_core::{IVec2, Vec2};

use super::queue::Queue;
use super::{DIAGONAL, Path, Reached, SOURCE, STEPS, STRAIGHT, UNREACHED, as_length, beside};
use crate::{CostGrid, PathError};

/// Finds the cheapest [`Path`] for one agent. It is only working memory, which no result depends on,
/// so keep one as scratch.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// # let mut world = World::new();
/// # world.insert_resource(CostGrid::new(10, 10, 16.0)?);
/// let (grid, mut finder) = (world.resource::<CostGrid>(), world.lend_scratch::<PathFinder>());
/// let path = finder.find(grid, vec2(5.0, 5.0), vec2(150.0, 70.0))?.smoothed(grid, 4.0);
/// assert_eq!(path.points(), [vec2(5.0, 5.0), vec2(150.0, 70.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PathFinder {
    reached: Reached,
    queue: Queue,
    /// The places that the last search may have written to.
    touched: Range<usize>,
}

impl PathFinder {
    /// To learn that there is none, it searches all that can be reached from the start.
    pub fn find(&mut self, grid: &CostGrid, from: Vec2, to: Vec2) -> Result<Path, PathError> {
        self.find_within(grid, from, to, u32::MAX)
    }

    /// Likewise, but gives up after searching so many cells.
    pub fn find_within(
        &mut self,
        grid: &CostGrid,
        from: Vec2,
        to: Vec2,
        limit: u32,
    ) -> Result<Path, PathError> {
        let (start, goal) = (grid.open_place(from)?, grid.open_place(to)?);
        let Self { reached, queue, touched } = self;
        reached.totals[touched.clone()].fill(UNREACHED);
        reached.totals.resize(reached.totals.len().max(grid.costs().len()), UNREACHED);
        reached.steps.resize(reached.totals.len(), SOURCE);

        // What the rest would cost over the cheapest ground, with no wall in the way.
        let (goal_cell, least) = (grid.cell_of(goal), 2 * grid.cheapest().unwrap_or(1));
        let guess = |cell: IVec2| {
            let apart = (cell - goal_cell).abs().as_uvec2();
            least * (STRAIGHT * apart.max_element() + (DIAGONAL - STRAIGHT) * apart.min_element())
        };
        (reached.totals[start], reached.steps[start]) = (0, SOURCE);
        queue.start(guess(grid.cell_of(start)));
        queue.push(guess(grid.cell_of(start)), start, 0);
        let (mut low, mut high, mut left) = (start, start, limit);
        let outcome = loop {
            let Some(place) = queue.pop(&reached.totals) else { break Err(PathError::Unreachable) };
            if place == goal {
                break Ok(());
            } else if left == 0 {
                break Err(PathError::TooFar(limit));
            }
            (low, high, left) = (low.min(place), high.max(place), left - 1);
            let cell = grid.cell_of(place);
            reached.spread(grid, place, |next, step, total| {
                queue.push(total.wrapping_add(guess(cell + STEPS[step])), next, total);
            });
        };
        *touched = low - grid.stride() - 1..high + grid.stride() + 2;
        outcome.map(|()| self.walk_back(grid, goal, [from, to]))
    }

    /// Keeps the middles of the first and last cells, and of those where it turns.
    fn walk_back(&self, grid: &CostGrid, goal: usize, [from, to]: [Vec2; 2]) -> Path {
        let (mut points, mut place, mut last) = (vec![to], goal, None);
        loop {
            let step = self.reached.back(place);
            points.extend((step != last).then(|| grid.center_of(grid.cell_of(place))));
            let Some(step) = step else { break };
            (place, last) = (beside(place, step, grid.stride()), Some(step));
        }
        points.push(from);
        points.reverse();
        points.dedup();
        Path { points, cost: as_length(self.reached.totals[goal], grid) }
    }
}
