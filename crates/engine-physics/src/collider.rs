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

/// Not an enum, whose spare bytes the compiler would multiply ahead of the branch: as denormal
/// numbers those cost more than all the rest of loading a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
struct Outline {
    /// Zero for a circle.
    size: Vec2,
    /// Zero for a box.
    radius: f32,
    is_circle: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outline")]
enum Stored {
    Circle { radius: f32 },
    Rect { size: Vec2 },
}

impl From<Stored> for Outline {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Circle { radius } => Collider::circle(radius).outline,
            Stored::Rect { size } => Collider::rect(size).outline,
        }
    }
}

impl From<Outline> for Stored {
    fn from(Outline { size, radius, is_circle }: Outline) -> Self {
        if is_circle { Self::Circle { radius } } else { Self::Rect { size } }
    }
}

impl Collider {
    /// A circle, with no friction and no bounce.
    pub const fn circle(radius: f32) -> Self {
        Self::new(Outline { size: Vec2::ZERO, radius, is_circle: true })
    }

    /// An axis-aligned box of this full width and height, with no friction and no bounce.
    pub const fn rect(size: Vec2) -> Self {
        Self::new(Outline { size, radius: 0.0, is_circle: false })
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
        self.outline.size + 2.0 * self.outline.radius
    }

    /// Its area in square pixels, which is the mass of a body that is given none.
    #[inline]
    pub fn area(&self) -> f32 {
        let Outline { size, radius, .. } = self.outline;
        PI * radius * radius + size.x * size.y
    }

    /// The box of this size, or the largest circle in it.
    pub(crate) fn resized(self, size: Vec2) -> Self {
        let new = if self.is_circle() {
            Self::circle(size.min_element() * 0.5)
        } else {
            Self::rect(size)
        };
        Self { outline: new.outline, ..self }
    }

    /// Its shape on an entity with this position and rotation.
    #[inline]
    pub(crate) fn placed(&self, position: Vec2, rotation: f32) -> RoundBox {
        let (mut half, radius) = (self.outline.size * 0.5, self.outline.radius);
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
        self.outline.is_circle
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        match self.outline.into() {
            Stored::Circle { radius } => limits::LENGTH.check("the radius", radius)?,
            Stored::Rect { size } => {
                limits::LENGTH.check_pair(["the width", "the height"], size)?
            }
        }
        limits::OFFSET.check_pair(["the offset's x", "the offset's y"], self.offset)?;
        self.surface().check()
    }
}
