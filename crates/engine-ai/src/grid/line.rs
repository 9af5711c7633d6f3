//! Straight lines through a grid.

use engine_core::{Vec2, ivec2, vec2};

use super::CostGrid;

/// A line that passes a corner within this part of a cell touches the cells on both sides of it.
const CORNER: f64 = 1e-4;

impl CostGrid {
    /// Whether the line between two points meets no wall. None gets between two walls that touch
    /// at a corner.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.trace(from, to).is_ok()
    }

    /// Where the line from one point to another first meets a wall, or leaves the grid.
    pub fn first_wall(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let part = self.trace(from, to).err()?;
        Some(if part == 0.0 { from } else { from + (to - from) * part })
    }

    /// Moves a point, which slides along the walls that it meets. That is all the collision that
    /// a crowd needs. One that starts in a wall moves freely, so that it can get out.
    pub fn slide(&self, mut point: Vec2, motion: Vec2) -> Vec2 {
        if !motion.is_finite() {
            return point;
        } else if !self.is_open(point) {
            return point + motion;
        }
        // Steps shorter than a cell skip none. It cannot go further than the grid is long.
        let steps = (motion.abs().max_element() / self.cell_size * 1.25).min(1e30) + 1.0;
        let steps = if steps < 2.0 { 1.0 } else { steps.floor() };
        let step = motion / steps;
        for _ in 0..(steps as u32).min(4 * self.size.max_element()) {
            for next in [vec2(step.x, 0.0), vec2(0.0, step.y)] {
                point = if self.is_open(point + next) { point + next } else { point };
            }
        }
        point
    }

    /// The length of a line in each cell times that cell's cost, summed.
    pub(crate) fn line_cost(&self, from: Vec2, to: Vec2) -> Option<f32> {
        Some(self.trace(from, to).ok()? * from.distance(to))
    }

    /// The mean cost along a line, or else the part of it that comes before a wall.
    fn trace(&self, from: Vec2, to: Vec2) -> Result<f32, f32> {
        let (start, end, mut cell) = (self.local(from), self.local(to), self.cell_at(from));
        if !end.is_finite() {
            return Err(0.0);
        }
        let start = start.to_array().map(f64::from);
        let way = [f64::from(end.x) - start[0], f64::from(end.y) - start[1]];
        let step = way.map(|it| if it < 0.0 { -1 } else { 1 });
        let tie = CORNER / way[0].abs().max(way[1].abs());
        let (mut done, mut sum) = (0.0, 0.0);
        // It ends, since there is wall all round.
        while let cost @ 1.. = self.cost(cell) {
            let [across, down] = [0, 1].map(|axis| {
                let edge = f64::from(cell[axis] + i32::from(step[axis] > 0));
                if way[axis] == 0.0 { f64::INFINITY } else { (edge - start[axis]) / way[axis] }
            });
            let next = across.min(down).min(1.0);
            (sum, done) = (sum + (next - done) * f64::from(cost), next);
            if next == 1.0 {
                return if self.is_open(to) { Ok(sum as f32) } else { Err(1.0) };
            }
            let [aside, below] = [ivec2(step[0], 0), ivec2(0, step[1])];
            if (across - down).abs() <= tie
                && (self.cost(cell + aside) == Self::WALL || self.cost(cell + below) == Self::WALL)
            {
                break;
            }
            cell += if across <= down { aside } else { below };
        }
        Err(done as f32)
    }
}
