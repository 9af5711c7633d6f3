//! The component that ties two bodies together.

use std::f32::consts::TAU;

use engine_core::Entity;
use serde::{Deserialize, Serialize};

use super::limits::{self, Flaw};
use super::rapier::dynamics::{GenericJoint, JointAxesMask, JointAxis, RopeJoint, SpringJoint};
use super::rapier::math::Pose;
use super::{Turn, Vector, dimension, no_turn, vector_in};
use crate::limits::Limit;

/// Ties two entities that each have a [`RigidBody`](super::public::RigidBody). It can be on any
/// entity: on one of the two, or on a child of theirs, it is despawned with them.
///
/// It rests while it or either body is disabled. The two do not collide with each other, unless it
/// is [`colliding`](Self::colliding).
///
#[doc = example!()]
/// # let mut world = World::new();
/// # let [shaft, lift] = [(); 2].map(|()| world.spawn(()));
/// let rail = Joint::prismatic(shaft, lift, -down).limits(0.0, 30.0);
/// world.insert(lift, rail.motor(2.0, 5000.0));
/// // Later, to call it back:
/// world.insert(lift, rail.servo(0.0, 1.0, 5000.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use = "each method returns the joint with that change"]
pub struct Joint {
    kind: Kind,
    first: Entity,
    second: Entity,
    #[serde(default)]
    first_anchor: Vector,
    #[serde(default)]
    second_anchor: Vector,
    #[serde(default = "default_axis")]
    axis: Vector,
    #[serde(default = "no_turn")]
    rotation: Turn,
    limits: Option<[f32; 2]>,
    drive: Option<Drive>,
    #[serde(default)]
    colliding: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Fixed,
    Revolute,
    Prismatic,
    Spherical,
    Rope { length: f32 },
    Spring { length: f32, stiffness: f32, damping: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Drive {
    Motor { speed: f32, max_force: f32 },
    Servo { target: f32, frequency: f32, max_force: f32 },
}

fn default_axis() -> Vector {
    Vector::X
}

/// How fast a motor closes the gap to its speed, per second. It is so fast that only the motor's
/// force limits it.
const MOTOR_GAIN: f32 = 1e6;

impl Joint {
    pub(in super::super) fn new(first: Entity, second: Entity, kind: Kind, axis: Vector) -> Self {
        Self {
            kind,
            first,
            second,
            first_anchor: Vector::ZERO,
            second_anchor: Vector::ZERO,
            axis,
            rotation: no_turn(),
            limits: None,
            drive: None,
            colliding: false,
        }
    }

    /// A weld: the anchors stay together, and the bodies turn as one.
    pub fn fixed(first: Entity, second: Entity) -> Self {
        Self::new(first, second, Kind::Fixed, default_axis())
    }

    /// A rail: the bodies turn as one, and the second anchor slides along `axis`, which is in the
    /// frame of `first`. Its limits and motors are distances from the first anchor.
    pub fn prismatic(first: Entity, second: Entity, axis: Vector) -> Self {
        Self::new(first, second, Kind::Prismatic, axis)
    }

    /// Keeps the anchors at most this far apart.
    pub fn rope(first: Entity, second: Entity, length: f32) -> Self {
        Self::new(first, second, Kind::Rope { length }, default_axis())
    }

    /// Draws the anchors to `length` apart, with a force of `stiffness` for each unit that they are
    /// off, less `damping` for each unit a second.
    pub fn spring(
        first: Entity,
        second: Entity,
        length: f32,
        stiffness: f32,
        damping: f32,
    ) -> Self {
        Self::new(first, second, Kind::Spring { length, stiffness, damping }, default_axis())
    }

    /// Sets where it holds each body, in that body's own frame. Otherwise that is their positions.
    pub fn anchors(self, first_anchor: Vector, second_anchor: Vector) -> Self {
        Self { first_anchor, second_anchor, ..self }
    }

    /// Sets how the second body is turned against the first when the joint is at its zero. Otherwise
    /// they are turned alike.
    pub fn rotation(self, rotation: Turn) -> Self {
        Self { rotation, ..self }
    }

    /// Keeps a revolute, prismatic or spherical joint between two angles or distances.
    pub fn limits(self, min: f32, max: f32) -> Self {
        Self { limits: Some([min, max]), ..self }
    }

    /// Drives a revolute or prismatic joint at a speed, with at most this force or torque. At a speed
    /// of 0 it is friction. It replaces a servo.
    pub fn motor(self, speed: f32, max_force: f32) -> Self {
        Self { drive: Some(Drive::Motor { speed, max_force }), ..self }
    }

    /// Drives a revolute or prismatic joint to an angle or a distance, as a critically damped spring
    /// of `frequency` hertz would, with at most this force or torque. It replaces a motor.
    pub fn servo(self, target: f32, frequency: f32, max_force: f32) -> Self {
        Self { drive: Some(Drive::Servo { target, frequency, max_force }), ..self }
    }

    /// Lets the two bodies collide with each other.
    pub fn colliding(self) -> Self {
        Self { colliding: true, ..self }
    }

    /// The first body and the second.
    pub fn bodies(&self) -> [Entity; 2] {
        [self.first, self.second]
    }

    /// The axes that its limits and its drive act on.
    fn free_axes(&self) -> &'static [JointAxis] {
        match self.kind {
            Kind::Revolute => &[JointAxis::AngX],
            Kind::Prismatic => &[JointAxis::LinX],
            Kind::Spherical => dimension::SPHERICAL_AXES,
            Kind::Fixed | Kind::Rope { .. } | Kind::Spring { .. } => &[],
        }
    }

    pub(super) fn check(&self) -> Result<(), Flaw<'static>> {
        limits::vector(limits::LOCAL, "the first anchor", self.first_anchor)?;
        limits::vector(limits::LOCAL, "the second anchor", self.second_anchor)?;
        limits::LENGTH.check("the length of the axis", self.axis.length())?;
        dimension::check_turn(self.rotation)?;
        match self.kind {
            Kind::Rope { length } => limits::LENGTH.check("the length", length)?,
            Kind::Spring { length, stiffness, damping } => {
                limits::DISTANCE.check("the length", length)?;
                Limit(1e-9, limits::STRENGTH.1).check("the stiffness", stiffness)?;
                limits::STRENGTH.check("the damping", damping)?;
            }
            Kind::Spherical if self.free_axes().is_empty() => {
                return Err(Flaw::Said("there is no spherical joint in 2D. Use a revolute one."));
            }
            _ => {}
        }
        if let Some([min, max]) = self.limits {
            if self.free_axes().is_empty() {
                return Err(Flaw::Said(
                    "a fixed, rope or spring joint has no limits. Remove them.",
                ));
            }
            limits::LOCAL.check("the lower limit", min)?;
            let widest = if self.kind == Kind::Prismatic { limits::LOCAL.1 } else { min + TAU };
            Limit(min, widest).check("the upper limit", max)?;
        }
        let Some(drive) = self.drive else { return Ok(()) };
        if self.free_axes().len() != 1 {
            return Err(Flaw::Said(
                "only a revolute or prismatic joint is driven. Remove the drive.",
            ));
        }
        let max_force = match drive {
            Drive::Motor { speed, max_force } => {
                limits::SPEED.check("the motor's speed", speed)?;
                max_force
            }
            Drive::Servo { target, frequency, max_force } => {
                limits::LOCAL.check("the servo's target", target)?;
                Limit(1e-3, 1e3).check("the servo's frequency", frequency)?;
                max_force
            }
        };
        Ok(limits::STRENGTH.check("the most force", max_force)?)
    }

    pub(super) fn build(&self) -> GenericJoint {
        let mut joint = match self.kind {
            Kind::Fixed => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
            Kind::Revolute => GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
            Kind::Prismatic => GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES),
            Kind::Spherical => GenericJoint::new(JointAxesMask::LIN_AXES),
            Kind::Rope { length } => RopeJoint::new(length).into(),
            Kind::Spring { length, stiffness, damping } => {
                SpringJoint::new(length, stiffness, damping).into()
            }
        };
        // Rapier's joints act along the x of their frames.
        let frame = GenericJoint::complete_ang_frame(vector_in(self.axis.normalize()));
        let second_frame = dimension::turn_in(self.rotation).inverse() * frame;
        joint.local_frame1 = Pose::from_parts(vector_in(self.first_anchor), frame);
        joint.local_frame2 = Pose::from_parts(vector_in(self.second_anchor), second_frame);
        joint.contacts_enabled = self.colliding;
        for &axis in self.free_axes() {
            if let Some(limits) = self.limits {
                joint.set_limits(axis, limits);
            }
            match self.drive {
                Some(Drive::Motor { speed, max_force }) => {
                    joint.set_motor_velocity(axis, speed, MOTOR_GAIN);
                    joint.set_motor_max_force(axis, max_force);
                }
                Some(Drive::Servo { target, frequency, max_force }) => {
                    let rate = TAU * frequency;
                    joint.set_motor_position(axis, target, rate * rate, 2.0 * rate);
                    joint.set_motor_max_force(axis, max_force);
                }
                None => {}
            }
        }
        joint
    }
}
