//! The component that gives an entity a solid outline and a surface.

use std::f32::consts::PI;

use engine_core::Vec2;
use serde::{Deserialize, Serialize};

use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};

/// A solid outline, centred on the entity's `Position`. `Rotation` and `Scale` do not affect it.
/// Without a [`Body`](crate::Body) it is fixed.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let rubber_ball = Collider::circle(8.0).restitution(0.9).friction(0.8);
/// let ice = Collider::rect(vec2(320.0, 16.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "each method returns the collider with that change"]
pub struct Collider {
    outline: Outline,
    #[serde(default)]
    pub(crate) friction: f32,
    #[serde(default)]
    pub(crate) restitution: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Outline {
    Circle { radius: f32 },
    Rect { size: Vec2 },
}

impl Collider {
    /// A circle, with no friction and no bounce.
    pub const fn circle(radius: f32) -> Self {
        Self { outline: Outline::Circle { radius }, friction: 0.0, restitution: 0.0 }
    }

    /// An axis-aligned box of this full width and height, with no friction and no bounce.
    pub const fn rect(size: Vec2) -> Self {
        Self { outline: Outline::Rect { size }, friction: 0.0, restitution: 0.0 }
    }

    /// Sets the coefficient of friction. A contact uses the average of its two colliders'.
    pub const fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the share of its speed that an impact gives back, from 0 to 1. A contact uses the
    /// lower of its two colliders', so a ball bounces only off a wall that has restitution too.
    pub const fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// The width and height of its bounds.
    pub fn size(&self) -> Vec2 {
        match self.outline {
            Outline::Circle { radius } => Vec2::splat(2.0 * radius),
            Outline::Rect { size } => size,
        }
    }

    /// Its area in square pixels, which is the mass of a body that is given none.
    pub fn area(&self) -> f32 {
        match self.outline {
            Outline::Circle { radius } => PI * radius * radius,
            Outline::Rect { size } => size.x * size.y,
        }
    }

    #[inline]
    pub(crate) fn placed(&self, centre: Vec2) -> RoundBox {
        match self.outline {
            Outline::Circle { radius } => RoundBox { min: centre, max: centre, radius },
            Outline::Rect { size } => {
                RoundBox { min: centre - size * 0.5, max: centre + size * 0.5, radius: 0.0 }
            }
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        match self.outline {
            Outline::Circle { radius } => limits::LENGTH.check("the radius", radius)?,
            Outline::Rect { size } => {
                limits::LENGTH.check_pair(["the width", "the height"], size)?
            }
        }
        limits::FRICTION.check("the friction", self.friction)?;
        limits::RESTITUTION.check("the restitution", self.restitution)
    }
}
