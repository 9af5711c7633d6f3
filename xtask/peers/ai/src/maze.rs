//! The grid: a quarter walls, and the rest of costs from 1 to 8, at random.
//!
//! The peer gets cells as numbers in a padded array, and their steps with no allocation or test of bounds.

use engine_ai::{CostGrid, FlowField};
use engine_core::{Rng, Vec2, ivec2};

pub(crate) struct Maze {
    pub(crate) grid: CostGrid,
    pub(crate) middle: u32,
    costs: Vec<u8>,
    stride: u32,
}

/// One of our costs, in the peer's whole numbers.
pub(crate) fn whole(cost: f32) -> f64 {
    (f64::from(cost) * 10.0).round()
}

impl Maze {
    pub(crate) fn new(side: u32) -> Self {
        let (mut rng, stride) = (Rng::new(1), side + 2);
        let mut costs = vec![0; (stride * stride) as usize];
        let grid = CostGrid::from_fn(side, side, 1.0, |cell| {
            let is_near_middle = (cell - side as i32 / 2).abs().max_element() < 3;
            let cost = if rng.chance(0.25) && !is_near_middle { 0 } else { rng.range(1..=8) };
            costs[((cell.y as u32 + 1) * stride + cell.x as u32 + 1) as usize] = cost;
            cost
        });
        Self {
            grid: grid.expect("it is not too large"),
            middle: (side / 2 + 1) * (stride + 1),
            costs,
            stride,
        }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = u32> {
        0..self.costs.len() as u32
    }

    pub(crate) fn center(&self, cell: u32) -> Vec2 {
        self.grid.center_of(ivec2((cell % self.stride) as i32, (cell / self.stride) as i32) - 1)
    }

    /// Between cells that are joined, and are over 400 cells apart.
    pub(crate) fn long_trips(&self, count: usize) -> Vec<(u32, u32)> {
        let field = FlowField::new(&self.grid, [self.center(self.middle)]).expect("it is open");
        let joined =
            Vec::from_iter(self.cells().filter(|&it| field.cost(self.center(it)).is_some()));
        let mut rng = Rng::new(2);
        let trips = std::iter::from_fn(|| Some((*rng.pick(&joined)?, *rng.pick(&joined)?)));
        trips
            .filter(|it| self.center(it.0).distance(self.center(it.1)) > 400.0)
            .take(count)
            .collect()
    }

    #[inline]
    pub(crate) fn steps(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> {
        let cost =
            move |offset: i32| u32::from(self.costs[cell.wrapping_add_signed(offset) as usize]);
        let down = self.stride as i32;
        let all = [
            (1, 0),
            (0, down),
            (-1, 0),
            (0, -down),
            (1, down),
            (-1, down),
            (-1, -down),
            (1, -down),
        ];
        let open = all
            .into_iter()
            .filter(move |&(x, y)| (cost(x + y) != 0) & (cost(x) != 0) & (cost(y) != 0));
        open.map(move |(x, y)| {
            let length = if x != 0 && y != 0 { 7 } else { 5 };
            (cell.wrapping_add_signed(x + y), length * (cost(0) + cost(x + y)))
        })
    }

    /// The same as ours.
    #[inline]
    pub(crate) fn guess(&self, from: u32, to: u32) -> u32 {
        let across = (from % self.stride).abs_diff(to % self.stride);
        let down = (from / self.stride).abs_diff(to / self.stride);
        10 * across.max(down) + 4 * across.min(down)
    }
}
