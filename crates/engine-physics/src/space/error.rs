//! Why a query was refused.

use std::fmt;

use engine_core::Vec2;

use crate::limits::OutOfRange;

/// A query that has no answer, such as a ray with no direction. Its message says what to change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProbeError(Cause);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    Direction(Vec2),
    Value(OutOfRange),
    /// The name of a component.
    Hidden(&'static str),
}

impl From<Cause> for ProbeError {
    fn from(cause: Cause) -> Self {
        Self(cause)
    }
}

impl fmt::Display for ProbeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cause::Direction(Vec2 { x, y }) => write!(
                f,
                "a cast was refused: its direction is ({x:?}, {y:?}), which points nowhere. Give it \
                 one that is finite and not zero, or a target with `to`."
            ),
            Cause::Value(error) => write!(f, "a query was refused: {error}"),
            Cause::Hidden(name) => write!(
                f,
                "a `Space` reads `{name}`, which this view hides because its query writes it. Call \
                 `Space::of(world)` before the query."
            ),
        }
    }
}

impl std::error::Error for ProbeError {}
