//! Why there is no grid, or no way through one.

use std::fmt;

use engine_core::Vec2;

use crate::CostGrid;

/// Why a [`CostGrid`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GridError {
    /// This width or height is 0, or over [`CostGrid::MAX_SIDE`].
    Size(u32, u32),
    /// The size of a cell is not from 0.001 to 10⁶.
    CellSize(f32),
    /// The origin is not finite.
    Origin(Vec2),
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(width, height) => {
                let most = CostGrid::MAX_SIDE;
                write!(f, "a grid cannot be {width}×{height}. Give 1 to {most} cells a side.")
            }
            Self::CellSize(size) => {
                write!(f, "a grid's cells cannot be {size} wide. Give 0.001 to 1000000.")
            }
            Self::Origin(origin) => {
                write!(f, "a grid cannot start at {origin}. Give a finite point.")
            }
        }
    }
}

impl std::error::Error for GridError {}

/// Why there is no [`Path`](crate::Path) or [`FlowField`](crate::FlowField).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PathError {
    /// This start or goal is outside the grid, or is not finite.
    Outside(Vec2),
    /// This start or goal is in a wall.
    InWall(Vec2),
    /// A flow field was given no goal.
    NoGoal,
    /// Walls part the start from the goal.
    Unreachable,
    /// The search gave up at its limit of so many cells.
    TooFar(u32),
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fix = "`CostGrid::nearest_open` gives a point that will do.";
        match self {
            Self::Outside(point) => write!(f, "{point} is outside the grid. {fix}"),
            Self::InWall(point) => write!(f, "{point} is in a wall. {fix}"),
            Self::NoGoal => f.write_str("a flow field has no goal. Give it one or more."),
            Self::Unreachable => {
                f.write_str("there is no path: walls part the start from the goal.")
            }
            Self::TooFar(limit) => {
                write!(f, "no path was found within {limit} cells. Raise the limit, or aim nearer.")
            }
        }
    }
}

impl std::error::Error for PathError {}
