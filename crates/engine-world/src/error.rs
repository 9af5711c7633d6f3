//! What is wrong with a grid of chunks, or with a zone.

use std::fmt;

use engine_core::Vec2;

use crate::ChunkGrid;

/// Why chunks could not be laid out or listed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChunkError {
    /// This size of a chunk is not from 0.001 to 10⁹.
    Size(f32),
    /// This radius is negative or NaN, or reaches too many chunks.
    Radius(f32),
    /// A point is not finite.
    NotFinite,
}

impl fmt::Display for ChunkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(size) => {
                write!(f, "a chunk cannot have a size of {size}. Give 0.001 to 1e9.")
            }
            Self::Radius(radius) => write!(
                f,
                "the chunks within {radius} cannot be listed. Give a radius of 0 or more that spans \
                 at most {} of them.",
                ChunkGrid::MAX_LISTED
            ),
            Self::NotFinite => f.write_str("no chunk is near a point that is not finite."),
        }
    }
}

impl std::error::Error for ChunkError {}

/// Why a [`Zone`](crate::Zone) could not be planned. Phases count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ZoneError {
    /// The first ring is not finite, or its radius is not from 0 to 10⁹.
    Start,
    /// A number of a phase is not from 0 to 10⁹.
    Number {
        /// Which phase.
        phase: usize,
        /// Which of its fields.
        field: &'static str,
        /// What that is.
        value: f32,
    },
    /// A phase's ring is larger than the one before it.
    Grows {
        /// Which phase.
        phase: usize,
        /// The radius before it, and its own.
        radii: [f32; 2],
    },
    /// The centre that was chosen for a phase puts its ring outside the one before it.
    Outside {
        /// Which phase.
        phase: usize,
        /// That centre.
        center: Vec2,
    },
}

impl fmt::Display for ZoneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str(
                "a zone needs a finite centre to start from, and a radius from 0 to 1e9.",
            ),
            Self::Number { phase, field, value } => {
                write!(f, "phase {phase} of a zone has a {field} of {value}. Give 0 to 1e9.")
            }
            Self::Grows { phase, radii: [from, to] } => write!(
                f,
                "phase {phase} of a zone grows from a radius of {from} to {to}. Give each phase at \
                 most the radius before it."
            ),
            Self::Outside { phase, center } => write!(
                f,
                "phase {phase} of a zone is centred on {center}, which puts it outside the ring before \
                 it. Choose a point in the ring that is offered."
            ),
        }
    }
}

impl std::error::Error for ZoneError {}
