//! What the seam needs to know of two dimensions. `three/dimension.rs` has the same names.

pub(super) use ::rapier2d as rapier;
use engine_core::{Entity, Scale, Vec2, View, math, vec2};
pub(super) use engine_core::{Offset, Position, Rotation, Velocity};
use rapier::dynamics::JointAxis;
use rapier::math::Pose;

use super::Joint;
use super::seam::{Kind, limits, pose_in};
use crate::limits::OutOfRange;

pub(super) type Vector = Vec2;
/// An orientation.
pub(super) type Turn = f32;
/// An angular velocity or a torque.
pub(super) type Angular = f32;

pub(super) const NO_TURN: Turn = 0.0;
pub(super) const GRAVITY: Vector = vec2(0.0, 600.0);
pub(super) const LENGTH_UNIT: f32 = 50.0;
pub(super) const POSITION: &str = "Position";
pub(super) const ROTATION: &str = "Rotation";
pub(super) const SPHERICAL_AXES: &[JointAxis] = &[];

pub(super) fn turn_in(angle: Turn) -> rapier::math::Rotation {
    let (sin, cos) = if angle == 0.0 { (0.0, 1.0) } else { math::sin_cos(angle) };
    rapier::math::Rotation::from_cos_sin_unchecked(cos, sin)
}

pub(super) fn turn_out(turn: rapier::math::Rotation) -> Turn {
    math::atan2(turn.sin(), turn.cos())
}

pub(super) fn check_turn(angle: Turn) -> Result<(), OutOfRange> {
    limits::COORDINATE.check("the rotation", angle)
}

pub(super) fn angular_in(angular: Angular) -> f32 {
    angular
}

pub(super) fn angular_out(angular: f32) -> Angular {
    angular
}

pub(super) fn angular_parts(angular: Angular) -> [f32; 1] {
    [angular]
}

pub(super) fn clamp_angular(angular: Angular, most: f32) -> Angular {
    angular.clamp(-most, most)
}

pub(super) fn cross(lever: Vector, push: Vector) -> Angular {
    lever.perp_dot(push)
}

/// Core has named the 2D pose.
/// What the view hides of the components that `follows` reads.
pub(super) fn hidden_link(view: View) -> Option<&'static str> {
    view.hides::<Offset>().then_some("Offset").or(view.hides::<Scale>().then_some("Scale"))
}

/// The parent that carries an entity, and the entity's pose as that parent sees it.
pub(super) fn follows(view: View, child: Entity) -> Option<(Entity, Pose)> {
    let (offset, parent) = (view.get::<Offset>(child)?, view.parent(child)?);
    let scale = view.get::<Scale>(parent).map_or(Vector::ONE, |scale| scale.0);
    let placed = offset.placed_by(Offset::default().scale(scale));
    Some((parent, pose_in(placed.position, placed.rotation)))
}

impl Joint {
    /// A hinge: the anchors stay together, and the bodies turn about them. Its limits and motors
    /// are in radians, of `second` against `first`.
    pub fn revolute(first: Entity, second: Entity) -> Self {
        Self::new(first, second, Kind::Revolute, Vector::X)
    }
}
