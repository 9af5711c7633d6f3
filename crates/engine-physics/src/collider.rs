//! The component that gives an entity an outline and a surface.

use std::f32::consts::PI;

use engine_core::{Vec2, math, vec2};
use serde::{Deserialize, Serialize};

use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};
use crate::surface::{Surface, default_layer, default_mask, surface_builders};

/// A circle or a box around the entity's `Position`. Without a [`Body`](crate::Body) it is fixed,
/// or on a child it is part of its parent's body.
///
/// A box with a `Rotation` collides as its axis-aligned bounds. `Scale` has no effect.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// const PLAYERS: u32 = 1 << 1;
///
/// let rubber_ball = Collider::circle(8.0).restitution(0.9).friction(0.8);
/// let ledge = Collider::rect(vec2(64.0, 8.0)).one_way();
/// let coin = Collider::circle(6.0).sensor().mask(PLAYERS);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "each method returns the collider with that change"]
pub struct Collider {
    outline: Outline,
    #[serde(default)]
    pub(crate) offset: Vec2,
    #[serde(default)]
    pub(crate) friction: f32,
    #[serde(default)]
    pub(crate) restitution: f32,
    #[serde(default = "default_layer")]
    pub(crate) layer: u32,
    #[serde(default = "default_mask")]
    pub(crate) mask: u32,
    #[serde(default)]
    pub(crate) sensor: bool,
    #[serde(default)]
    pub(crate) one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Outline {
    Circle { radius: f32 },
    Rect { size: Vec2 },
}

impl Collider {
    /// A circle, with no friction and no bounce.
    pub const fn circle(radius: f32) -> Self {
        Self::new(Outline::Circle { radius })
    }

    /// An axis-aligned box of this full width and height, with no friction and no bounce.
    pub const fn rect(size: Vec2) -> Self {
        Self::new(Outline::Rect { size })
    }

    const fn new(outline: Outline) -> Self {
        let Surface { friction, restitution, layer, mask, sensor, one_way } = Surface::PLAIN;
        Self { outline, offset: Vec2::ZERO, friction, restitution, layer, mask, sensor, one_way }
    }

    /// Moves its centre away from the entity's position. The entity's `Rotation` turns the offset.
    pub const fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    surface_builders!();

    /// Its width and height, before any rotation.
    #[inline]
    pub fn size(&self) -> Vec2 {
        match self.outline {
            Outline::Circle { radius } => Vec2::splat(2.0 * radius),
            Outline::Rect { size } => size,
        }
    }

    /// Its area in square pixels, which is the mass of a body that is given none.
    #[inline]
    pub fn area(&self) -> f32 {
        match self.outline {
            Outline::Circle { radius } => PI * radius * radius,
            Outline::Rect { size } => size.x * size.y,
        }
    }

    /// Its shape on an entity with this position and rotation.
    #[inline]
    pub(crate) fn placed(&self, position: Vec2, rotation: f32) -> RoundBox {
        let (mut half, radius) = match self.outline {
            Outline::Circle { radius } => (Vec2::ZERO, radius),
            Outline::Rect { size } => (size * 0.5, 0.0),
        };
        let mut offset = self.offset;
        if rotation != 0.0 && (radius == 0.0 || offset != Vec2::ZERO) {
            let (sin, cos) = math::sin_cos(rotation);
            offset = vec2(cos, sin).rotate(offset);
            half = half * cos.abs() + vec2(half.y, half.x) * sin.abs();
        }
        let centre = position + offset;
        RoundBox { min: centre - half, max: centre + half, radius }
    }

    #[inline]
    pub(crate) fn is_circle(&self) -> bool {
        matches!(self.outline, Outline::Circle { .. })
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        match self.outline {
            Outline::Circle { radius } => limits::LENGTH.check("the radius", radius)?,
            Outline::Rect { size } => {
                limits::LENGTH.check_pair(["the width", "the height"], size)?
            }
        }
        limits::OFFSET.check_pair(["the offset's x", "the offset's y"], self.offset)?;
        self.surface().check()
    }
}
