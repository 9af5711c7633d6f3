//! The component that says how an entity moves.

use serde::{Deserialize, Serialize};

use crate::limits::{self, OutOfRange};

/// Puts an entity with a `Position` under physics. To touch others it needs a
/// [`Collider`](crate::Collider) too.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// # let mut world = World::new();
/// let anvil = (Body::dynamic().mass(5000.0), Collider::rect(vec2(24.0, 16.0)));
/// world.spawn((Position(vec2(100.0, 0.0)), Velocity(vec2(40.0, 0.0)), anvil.0, anvil.1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "each method returns the body with that change"]
pub struct Body {
    #[serde(default)]
    kind: Kind,
    pub(crate) mass: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Kind {
    Fixed,
    #[default]
    Dynamic,
}

impl Body {
    /// A body that gravity and contacts move. It is given a `Velocity` if it has none.
    pub const fn dynamic() -> Self {
        Self { kind: Kind::Dynamic, mass: None }
    }

    /// A body that only the game moves, by writing its `Position`. Its `Velocity` is ignored.
    pub const fn fixed() -> Self {
        Self { kind: Kind::Fixed, mass: None }
    }

    /// Sets the mass, which is otherwise the collider's area in square pixels.
    pub const fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Whether it was made by [`Body::dynamic`].
    pub const fn is_dynamic(&self) -> bool {
        matches!(self.kind, Kind::Dynamic)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        self.mass.map_or(Ok(()), |mass| limits::MASS.check("the mass", mass))
    }
}
