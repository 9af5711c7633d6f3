//! The range of every input. Sizes are held tighter than in our own solver, since a moment of
//! inertia grows with their fifth power.

use std::fmt;

use super::{Angular, Vector, dimension};
pub(crate) use crate::limits::{
    ACCELERATION, DAMPING, FRICTION, GRAVITY_SCALE, MASS, PUSH, RESTITUTION, SPEED,
};
use crate::limits::{Limit, OutOfRange};

pub(crate) const COORDINATE: Limit = Limit(-1e10, 1e10);
pub(crate) const LENGTH: Limit = Limit(1e-3, 1e6);
/// A length that may be zero.
pub(crate) const DISTANCE: Limit = Limit(0.0, 1e6);
/// A coordinate in a body's own frame.
pub(crate) const LOCAL: Limit = Limit(-1e6, 1e6);
pub(crate) const DENSITY: Limit = Limit(1e-6, 1e6);
pub(crate) const STRENGTH: Limit = Limit(0.0, PUSH.1);

pub(crate) const HULL_POINTS: usize = 1 << 12;
pub(crate) const MESH_POINTS: usize = 1 << 20;
pub(crate) const HEIGHTS: usize = 1 << 22;
/// How far below its body a collider may be in the tree.
pub(crate) const GENERATIONS: usize = 64;

pub(crate) fn each(
    limit: Limit,
    what: &'static str,
    values: impl IntoIterator<Item = f32>,
) -> Result<(), OutOfRange> {
    values.into_iter().try_for_each(|value| limit.check(what, value))
}

pub(super) fn vector(limit: Limit, what: &'static str, value: Vector) -> Result<(), OutOfRange> {
    each(limit, what, value.to_array())
}

pub(super) fn angular(limit: Limit, what: &'static str, value: Angular) -> Result<(), OutOfRange> {
    each(limit, what, dimension::angular_parts(value))
}

/// Why something is refused. It owns no text, so reporting it every tick allocates nothing.
#[derive(Debug)]
pub(super) enum Flaw<'a> {
    Range(OutOfRange),
    Said(&'a str),
    NoPosition,
}

impl From<OutOfRange> for Flaw<'_> {
    fn from(error: OutOfRange) -> Self {
        Self::Range(error)
    }
}

impl fmt::Display for Flaw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(error) => error.fmt(f),
            Self::Said(text) => f.write_str(text),
            Self::NoPosition => write!(f, "it has no `{}`. Give it one.", dimension::POSITION),
        }
    }
}
