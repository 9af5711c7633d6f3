//! What the seam needs to know of three dimensions. `two/dimension.rs` has the same names.

pub(super) use ::rapier3d as rapier;
use engine_core::{Entity, Quat, Scale3, Vec3, View, vec3};
pub(super) use engine_core::{
    Offset3 as Offset, Position3 as Position, Rotation3 as Rotation, Velocity3 as Velocity,
};
use rapier::dynamics::JointAxis;
use rapier::math::Pose;

use super::Joint;
use super::seam::{Kind, pose_in};
pub(super) use super::seam::{vector_in as angular_in, vector_out as angular_out};
use crate::limits::{Limit, OutOfRange};

pub(super) type Vector = Vec3;
/// An orientation.
pub(super) type Turn = Quat;
/// An angular velocity or a torque.
pub(super) type Angular = Vector;

pub(super) const NO_TURN: Turn = Quat::IDENTITY;
pub(super) const GRAVITY: Vector = vec3(0.0, -9.81, 0.0);
pub(super) const LENGTH_UNIT: f32 = 1.0;
pub(super) const POSITION: &str = "Position3";
pub(super) const ROTATION: &str = "Rotation3";
pub(super) const SPHERICAL_AXES: &[JointAxis] =
    &[JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];

pub(super) fn turn_in(turn: Turn) -> rapier::math::Rotation {
    rapier::math::Rotation::from_array(turn.normalize().to_array())
}

pub(super) fn turn_out(turn: rapier::math::Rotation) -> Turn {
    Quat::from_array(turn.to_array())
}

/// Loose enough for a quaternion that was typed with one digit.
pub(super) fn check_turn(turn: Turn) -> Result<(), OutOfRange> {
    Limit(0.9, 1.1).check("the length of the rotation's quaternion", turn.length())
}

pub(super) fn angular_parts(angular: Angular) -> [f32; 3] {
    angular.to_array()
}

pub(super) fn clamp_angular(angular: Angular, most: f32) -> Angular {
    angular.clamp(Vector::splat(-most), Vector::splat(most))
}

pub(super) fn cross(lever: Vector, push: Vector) -> Angular {
    lever.cross(push)
}

/// What the view hides of the components that `follows` reads.
pub(super) fn hidden_link(view: View) -> Option<&'static str> {
    view.hides::<Offset>().then_some("Offset3").or(view.hides::<Scale3>().then_some("Scale3"))
}

/// The parent that carries an entity, and the entity's pose as that parent sees it. A child with no
/// place of its own is where its parent is.
pub(super) fn follows(view: View, child: Entity) -> Option<(Entity, Pose)> {
    let parent = view.parent(child)?;
    let Some(offset) = view.get::<Offset>(child) else {
        return (!view.has::<Position>(child)).then_some((parent, Pose::IDENTITY));
    };
    let scale = view.get::<Scale3>(parent).map_or(Vector::ONE, |scale| scale.0);
    let placed = offset.placed_by(Offset::default().scale(scale));
    Some((parent, pose_in(placed.position, placed.rotation)))
}

impl Joint {
    /// A hinge: the anchors stay together, and the bodies turn about `axis`, which is in the frame
    /// of `first`. Its limits and motors are in radians, of `second` against `first`.
    pub fn revolute(first: Entity, second: Entity, axis: Vector) -> Self {
        Self::new(first, second, Kind::Revolute, axis)
    }

    /// A ball and socket: the anchors stay together, and the bodies turn any way. Its limits apply
    /// to the turn about each axis of `first`.
    pub fn spherical(first: Entity, second: Entity) -> Self {
        Self::new(first, second, Kind::Spherical, Vector::X)
    }
}
