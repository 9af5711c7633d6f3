//! Why a character was not moved.

use std::fmt;

use crate::limits::OutOfRange;

/// A step was refused, and has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterError(pub(super) Cause);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    Value(OutOfRange),
    /// One of a slice, by its kind and its index.
    Solid(&'static str, usize, OutOfRange),
    Entity(&'static str),
}

impl From<OutOfRange> for CharacterError {
    fn from(error: OutOfRange) -> Self {
        Self(Cause::Value(error))
    }
}

impl fmt::Display for CharacterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the character cannot move: ")?;
        match &self.0 {
            Cause::Value(error) => error.fmt(f),
            Cause::Solid(kind, index, error) => write!(f, "in {kind} {index}, {error}"),
            Cause::Entity(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for CharacterError {}
