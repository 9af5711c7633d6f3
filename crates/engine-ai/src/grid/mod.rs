//! The ground, as cells that each have a cost.

mod line;
mod stored;

use std::fmt;
use std::sync::Arc;

use engine_core::{IVec2, Rect, UVec2, Vec2, ivec2, uvec2, vec2};

use crate::{GridError, PathError};

/// Square cells, each a [wall](Self::WALL) or with a cost from 1 to 255: crossing one of 3 is as
/// bad as crossing three of 1. All that is outside it counts as wall.
///
/// As a resource it is also what stops sight and what [`Avoid`](crate::Avoid) steers around. A
/// clone shares the cells until either is changed, so a snapshot of one costs nothing.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// let mut grid = CostGrid::new(40, 30, 20.0)?;
/// grid.fill(Rect::centered(vec2(400.0, 300.0), vec2(40.0, 400.0)), CostGrid::WALL);
/// assert!(!grid.is_clear(vec2(100.0, 300.0), vec2(700.0, 300.0)));
/// assert!(grid.is_clear(vec2(100.0, 50.0), vec2(700.0, 50.0)));
/// # Ok::<(), GridError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct CostGrid {
    size: UVec2,
    cell_size: f32,
    origin: Vec2,
    cells: Arc<Cells>,
}

#[derive(Clone, PartialEq, Eq)]
struct Cells {
    /// Row by row, with a wall all round, so that every cell has eight neighbours. An index into
    /// this is a "place".
    costs: Vec<u8>,
    /// How many cells have each cost.
    counts: [u32; 256],
}

impl CostGrid {
    /// The cost of a cell that cannot be entered or seen through.
    pub const WALL: u8 = 0;
    /// The most cells across and down.
    pub const MAX_SIDE: u32 = 4096;

    /// Open ground of cost 1, with its top left corner at the world's origin.
    pub fn new(width: u32, height: u32, cell_size: f32) -> Result<Self, GridError> {
        Self::from_fn(width, height, cell_size, |_| 1)
    }

    /// Asks for each cell's cost, row by row. This is how a tilemap or a physics world becomes one.
    pub fn from_fn(
        width: u32,
        height: u32,
        cell_size: f32,
        mut cost: impl FnMut(IVec2) -> u8,
    ) -> Result<Self, GridError> {
        if width.min(height) == 0 || width.max(height) > Self::MAX_SIDE {
            return Err(GridError::Size(width, height));
        } else if !(1e-3..=1e6).contains(&cell_size) {
            return Err(GridError::CellSize(cell_size));
        }
        let stride = width as usize + 2;
        let (mut costs, mut counts) = (vec![Self::WALL; stride * (height as usize + 2)], [0; 256]);
        for (y, row) in (0..height as i32).zip(costs.chunks_mut(stride).skip(1)) {
            for (x, cell) in (0..width as i32).zip(&mut row[1..]) {
                *cell = cost(ivec2(x, y));
                counts[usize::from(*cell)] += 1;
            }
        }
        let cells = Arc::new(Cells { costs, counts });
        Ok(Self { size: uvec2(width, height), cell_size, origin: Vec2::ZERO, cells })
    }

    /// Puts its top left corner somewhere else.
    pub fn at(self, origin: Vec2) -> Result<Self, GridError> {
        if origin.is_finite() {
            Ok(Self { origin, ..self })
        } else {
            Err(GridError::Origin(origin))
        }
    }

    /// In cells.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The side of a cell.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// What it covers of the world.
    pub fn bounds(&self) -> Rect {
        Rect { min: self.origin, max: self.origin + self.size.as_vec2() * self.cell_size }
    }

    /// The cell that a point is in, which may be outside the grid.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        let local = self.local(point);
        ivec2(floor(local.x), floor(local.y))
    }

    /// The middle of a cell.
    #[inline]
    pub fn center_of(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_size
    }

    /// That of a cell.
    #[inline]
    pub fn cost(&self, cell: IVec2) -> u8 {
        self.place(cell).map_or(Self::WALL, |place| self.cells.costs[place])
    }

    /// Whether a point is in the grid, and not in a wall.
    #[inline]
    pub fn is_open(&self, point: Vec2) -> bool {
        self.cost(self.cell_at(point)) != Self::WALL
    }

    /// Sets a cell's cost. Says whether there is such a cell.
    pub fn set(&mut self, cell: IVec2, cost: u8) -> bool {
        let Some(place) = self.place(cell) else { return false };
        if self.cells.costs[place] != cost {
            let Cells { costs, counts } = Arc::make_mut(&mut self.cells);
            counts[usize::from(std::mem::replace(&mut costs[place], cost))] -= 1;
            counts[usize::from(cost)] += 1;
        }
        true
    }

    /// Sets the cost of each cell that a rectangle of the world reaches into. One that it only
    /// touches is left alone.
    pub fn fill(&mut self, area: Rect, cost: u8) {
        if area.min.is_nan() || area.max.is_nan() {
            return;
        }
        let first = self.cell_at(area.min).max(IVec2::ZERO);
        let end = self.local(area.max).ceil().as_ivec2().min(self.size.as_ivec2());
        for y in first.y..end.y {
            (first.x..end.x).for_each(|x| _ = self.set(ivec2(x, y), cost));
        }
    }

    /// The point itself if it is open, or else the middle of the nearest open cell. From outside,
    /// that is measured from the nearest point of the grid. There is none for NaN, or if all is wall.
    pub fn nearest_open(&self, point: Vec2) -> Option<Vec2> {
        if self.is_open(point) {
            return Some(point);
        } else if point.is_nan() || self.cheapest().is_none() {
            return None;
        }
        let from = self.local(point).clamp(Vec2::ZERO, self.size.as_vec2());
        let (middle, mut best) = (from.as_ivec2(), (f32::INFINITY, IVec2::ZERO));
        // No middle of a cell in a ring is nearer than its radius less a half.
        for ring in 0..=self.size.max_element() as i32 {
            if ring as f32 - 0.5 > best.0 {
                break;
            }
            let sides = |it| [ivec2(it, -ring), ivec2(it, ring), ivec2(-ring, it), ivec2(ring, it)];
            for cell in (-ring..=ring).flat_map(sides).map(|offset| middle + offset) {
                if self.cost(cell) != Self::WALL {
                    let distance = from.distance(cell.as_vec2() + 0.5);
                    best = if distance < best.0 { (distance, cell) } else { best };
                }
            }
        }
        Some(self.center_of(best.1))
    }

    /// A point in cells from the corner.
    #[inline]
    pub(crate) fn local(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / vec2(self.cell_size, self.cell_size)
    }

    #[inline]
    pub(crate) fn place(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.as_uvec2().cmplt(self.size).all();
        is_inside.then(|| (cell.y as usize + 1) * self.stride() + cell.x as usize + 1)
    }

    /// That of a start or a goal.
    pub(crate) fn open_place(&self, point: Vec2) -> Result<usize, PathError> {
        let place = self.place(self.cell_at(point)).ok_or(PathError::Outside(point))?;
        if self.costs()[place] == Self::WALL { Err(PathError::InWall(point)) } else { Ok(place) }
    }

    #[inline]
    pub(crate) fn cell_of(&self, place: usize) -> IVec2 {
        let (place, stride) = (place as u32, self.stride() as u32);
        uvec2(place % stride, place / stride).as_ivec2() - 1
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.size.x as usize + 2
    }

    /// By place.
    #[inline]
    pub(crate) fn costs(&self) -> &[u8] {
        &self.cells.costs
    }

    /// The least cost of an open cell.
    pub(crate) fn cheapest(&self) -> Option<u32> {
        (1..256).find(|&cost| self.cells.counts[cost as usize] > 0)
    }
}

impl fmt::Debug for CostGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CostGrid");
        fields.field("size", &self.size).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}

/// `f32::floor` is a call on plain x86-64. This saturates, and has NaN far below zero.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    let value = if value >= -1e9 { value.min(1e9) } else { -1e9 };
    value as i32 - i32::from(value < value as i32 as f32)
}
