//! Where an entity is and how it moves. In 2D that is in pixels and seconds, with y down.

use serde::{Deserialize, Serialize};

use crate::{Entity, Vec2, World};

/// The centre of an entity, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Vec2);

/// Pixels a second. The physics plugin moves bodies by it; on other entities it is the game's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

/// How an entity is turned when drawn: radians, clockwise on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rotation(pub f32);

/// How an entity is stretched when drawn. A negative factor mirrors it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale(pub Vec2);

impl Scale {
    /// The same factor on both axes.
    pub const fn uniform(factor: f32) -> Self {
        Self(Vec2::splat(factor))
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self(Vec2::ONE)
    }
}

/// A child's pose as its parent sees it. At the end of each tick the child's [`Position`],
/// [`Rotation`] and [`Scale`] are set from this, so change this to move it. A child without one
/// goes its own way.
///
/// Scales multiply axis by axis: a turned child of a stretched parent is not skewed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Offset {
    /// From the parent's position, before the parent's scale and rotation.
    pub position: Vec2,
    /// Added to the parent's.
    pub rotation: f32,
    /// Multiplies the parent's.
    pub scale: Vec2,
}

impl Offset {
    /// At this distance from the parent, neither turned nor stretched.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE }
    }

    /// Sets [`rotation`](Self#structfield.rotation).
    pub const fn rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`scale`](Self#structfield.scale).
    pub const fn scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }
}

impl Default for Offset {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

macro_rules! wraps {
    ($($Outer:ty: $Inner:ty),*) => {$(
        impl std::ops::Deref for $Outer {
            type Target = $Inner;

            #[inline]
            fn deref(&self) -> &$Inner {
                &self.0
            }
        }

        impl std::ops::DerefMut for $Outer {
            #[inline]
            fn deref_mut(&mut self) -> &mut $Inner {
                &mut self.0
            }
        }
    )*};
}

pub(super) use wraps;

wraps!(Position: Vec2, Velocity: Vec2, Rotation: f32, Scale: Vec2);

/// Draws an entity over the world, ignoring the camera: its position is from the screen's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OnScreen;

/// Marks an entity that jumped in this tick, so that it is not drawn sliding there.
/// The next tick removes the mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teleported;

impl World {
    /// Sets an entity's position and marks it [`Teleported`]. Returns whether it was alive.
    ///
    /// # Panics
    /// If the position is not finite.
    #[track_caller]
    pub fn teleport(&mut self, entity: Entity, to: Vec2) -> bool {
        self.insert_all(entity, (Position(to), Teleported))
    }
}
