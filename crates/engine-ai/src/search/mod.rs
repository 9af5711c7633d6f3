//! What flow fields and A* share: the steps between cells, and what each costs.
//!
//! Costs are whole numbers, so they do not depend on the order of adding. A straight step is 5 times
//! the sum of the two cells' costs, and a diagonal one 7 times.

mod finder;
mod flood;
mod flow;
mod path;
mod queue;
mod stored;

use engine_core::{IVec2, ivec2};

pub use self::finder::PathFinder;
pub use self::flow::FlowField;
pub use self::path::Path;
use crate::CostGrid;

const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
const DEAREST_STEP: u32 = DIAGONAL * 2 * 255;
const UNREACHED: u32 = u32::MAX;

const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
];
/// In the place of a step, for a cell that a search began at.
const SOURCE: u8 = 8;

/// The least cost found so far for each place, and the step by which it was reached.
#[derive(Clone, Debug, Default)]
struct Reached {
    totals: Vec<u32>,
    steps: Vec<u8>,
}

impl Reached {
    /// Tries the eight steps from a place, and tells of each that is the best way to its cell yet.
    ///
    /// Which those are cannot be predicted, so they are found without a branch.
    #[inline]
    fn spread(&mut self, grid: &CostGrid, place: usize, mut found: impl FnMut(usize, usize, u32)) {
        let stride = grid.stride();
        let (costs, totals) =
            (around(grid.costs(), place, stride), around(&self.totals, place, stride));
        if totals[1][1] >= UNREACHED - DEAREST_STEP {
            return;
        }
        let (mut offers, mut better) = ([0; 8], 0_u32);
        for (number, step) in STEPS.into_iter().enumerate() {
            let (x, y) = ((step.x + 1) as usize, (step.y + 1) as usize);
            // A diagonal step needs the cells on both sides of it too.
            let is_open = (costs[y][x] != 0) & (costs[1][x] != 0) & (costs[y][1] != 0);
            let length = if number < 4 { STRAIGHT } else { DIAGONAL };
            offers[number] =
                totals[1][1] + length * (u32::from(costs[1][1]) + u32::from(costs[y][x]));
            better |= u32::from(is_open & (offers[number] < totals[y][x])) << number;
        }
        while better != 0 {
            let number = better.trailing_zeros() as usize & 7;
            let next = beside(place, STEPS[number], stride);
            (self.totals[next], self.steps[next]) = (offers[number], number as u8);
            found(next, number, offers[number]);
            better &= better - 1;
        }
    }

    /// The step from a place back towards where the search began.
    #[inline]
    fn back(&self, place: usize) -> Option<IVec2> {
        STEPS.get(usize::from(self.steps[place])).map(|&step| -step)
    }
}

#[inline]
fn around<T: Copy>(all: &[T], place: usize, stride: usize) -> [[T; 3]; 3] {
    let row = |middle: usize| *all[middle - 1..].first_chunk().expect("there is wall all round");
    [row(place - stride), row(place), row(place + stride)]
}

#[inline]
fn beside(place: usize, step: IVec2, stride: usize) -> usize {
    place.wrapping_add_signed(step.y as isize * stride as isize + step.x as isize)
}

/// A total as a length of ground of cost 1.
fn as_length(total: u32, grid: &CostGrid) -> f32 {
    total as f32 / (2 * STRAIGHT) as f32 * grid.cell_size()
}
