//! The component that gives an entity a shape and a surface.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::form::Form;
use super::limits::{self, Flaw};
use super::rapier::math::Pose;
use super::rapier::parry::shape::Shape;
use super::{Outline, Turn, Vector, dimension, no_turn, pose_in};
use crate::surface::{default_layer, default_mask};

/// A shape around the entity's position, which turns with it. Without a
/// [`RigidBody`](super::public::RigidBody) it is fixed, or on a child it is part of its parent's
/// body. Scale does not affect it.
///
/// A hull or a mesh is built once, and clones share it.
///
#[doc = example!()]
/// const PLAYERS: u32 = 1 << 1;
/// let player = RigidCollider::capsule(0.4, 1.0).layer(PLAYERS).friction(0.0);
/// let feet = RigidCollider::capsule(0.3, 0.0).offset(down).sensor().mask(!PLAYERS);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "each method returns the collider with that change"]
pub struct RigidCollider {
    #[serde(rename = "outline")]
    pub(super) form: Form,
    #[serde(default)]
    offset: Vector,
    #[serde(default = "no_turn")]
    rotation: Turn,
    #[serde(default = "default_density")]
    pub(super) density: f32,
    #[serde(default = "default_friction")]
    pub(super) friction: f32,
    #[serde(default)]
    pub(super) restitution: f32,
    #[serde(default = "default_layer")]
    pub(super) layer: u32,
    #[serde(default = "default_mask")]
    pub(super) mask: u32,
    #[serde(default)]
    pub(super) sensor: bool,
}

fn default_density() -> f32 {
    1.0
}

/// Without friction nothing would roll.
fn default_friction() -> f32 {
    0.5
}

/// All of a collider but its pose, small enough to keep and compare.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Look(u64, [f32; 3], [u32; 2], bool);

impl RigidCollider {
    pub(in super::super) fn new(outline: Outline) -> Self {
        Self {
            form: outline.into(),
            offset: Vector::ZERO,
            rotation: no_turn(),
            density: default_density(),
            friction: default_friction(),
            restitution: 0.0,
            layer: default_layer(),
            mask: default_mask(),
            sensor: false,
        }
    }

    /// A rod along y with round ends. `length` is between the centres of the ends.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Outline::Capsule { radius, length })
    }

    /// The smallest convex shape around up to 4,096 points, which may come in any order.
    pub fn convex(points: impl Into<Arc<[Vector]>>) -> Self {
        Self::new(Outline::Convex { points: points.into() })
    }

    /// Moves it away from the entity's position, in the entity's own frame.
    pub fn offset(self, offset: Vector) -> Self {
        Self { offset, ..self }
    }

    /// Turns it about its own centre, on top of the entity's rotation.
    pub fn rotation(self, rotation: Turn) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the mass of a unit of its area, or in 3D of its volume, which is otherwise 1. A line, a
    /// mesh or a heightfield weighs what its bounds would.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets the coefficient of friction, which is otherwise 0.5. A contact uses the average of its
    /// two sides'.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets how much of an impact's speed comes back, from 0, the default, to 1. A contact uses the
    /// lower of its two sides'.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the layers that it is on, a bit for each. The default is 1.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layers that it meets, which are otherwise all. Two solids collide only if each one's
    /// mask holds the other's layer. A sensor consults its own mask alone.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Makes it stop nothing and weigh nothing, and notice all in its mask that overlaps it.
    pub fn sensor(self) -> Self {
        Self { sensor: true, ..self }
    }

    /// Whether it was made a [sensor](Self::sensor).
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    pub(super) fn local_pose(&self) -> Pose {
        pose_in(self.offset, self.rotation)
    }

    pub(super) fn look(&self) -> Look {
        let material = [self.density, self.friction, self.restitution];
        Look(self.form.print, material, [self.layer, self.mask], self.sensor)
    }

    /// Whether the two would stop each other, or one would sense the other.
    pub(super) fn meets(&self, other: &Self) -> bool {
        let (sees, is_seen) = (self.mask & other.layer != 0, other.mask & self.layer != 0);
        sees && (is_seen || self.sensor) || is_seen && other.sensor
    }

    /// Its shape, if all of it is within the limits.
    pub(super) fn checked(&self) -> Result<&dyn Shape, Flaw<'_>> {
        limits::vector(limits::LOCAL, "the offset", self.offset)?;
        dimension::check_turn(self.rotation)?;
        limits::DENSITY.check("the density", self.density)?;
        limits::FRICTION.check("the friction", self.friction)?;
        limits::RESTITUTION.check("the restitution", self.restitution)?;
        self.form.shape()
    }
}
