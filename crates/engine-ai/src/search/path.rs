//! A way through a grid, and its smoothing.

use engine_core::Vec2;
use serde::{Deserialize, Serialize};

use crate::CostGrid;

/// After so many points in a row that cannot be cut to, later ones are not tried.
const PATIENCE: usize = 3;

/// What a [`PathFinder`](crate::PathFinder) has found. Give it to a [`FollowPath`](crate::FollowPath).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    pub(super) points: Vec<Vec2>,
    pub(super) cost: f32,
}

impl Path {
    /// The start, each corner, and the goal. The lines between them meet no wall.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// What the search found it to cost, as [`FlowField::cost`](crate::FlowField::cost) counts.
    /// Smoothing does not change this.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// Drops each corner that a straight line can skip at no more cost, so it still goes round mud.
    /// Such a line has `clearance` to each side of it, of which half a cell is the most.
    #[must_use]
    pub fn smoothed(mut self, grid: &CostGrid, clearance: f32) -> Self {
        let clearance = if clearance > 0.0 { clearance.min(0.499 * grid.cell_size()) } else { 0.0 };
        let is_wide = |from: Vec2, to: Vec2| {
            let side = (to - from).normalize_or_zero().perp() * clearance;
            clearance == 0.0
                || [side, -side].into_iter().all(|it| grid.is_clear(from + it, to + it))
        };
        let points = &mut self.points;
        let (mut anchor, mut kept) = (0, 1);
        while anchor + 1 < points.len() {
            let (from, mut best, mut the_long_way) = (points[anchor], anchor + 1, 0.0);
            for next in anchor + 1..points.len() {
                if next > best + PATIENCE {
                    break;
                }
                let to = points[next];
                the_long_way += grid.line_cost(points[next - 1], to).unwrap_or(f32::INFINITY);
                let is_no_dearer = |cost: f32| cost <= the_long_way * 1.0001;
                if grid.line_cost(from, to).is_some_and(is_no_dearer) && is_wide(from, to) {
                    best = next;
                }
            }
            points[kept] = points[best];
            (anchor, kept) = (best, kept + 1);
        }
        points.truncate(kept);
        self
    }
}

impl From<Path> for Vec<Vec2> {
    fn from(path: Path) -> Self {
        path.points
    }
}
