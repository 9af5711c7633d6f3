//! The components that say how an entity moves.

use serde::{Deserialize, Serialize};

use super::{Angular, Vector, dimension, limits};
use crate::limits::OutOfRange;

/// Puts an entity with a position under Rapier. To touch others it needs a
/// [`RigidCollider`](super::public::RigidCollider) too, on itself or on its children.
///
/// The game may write its position, rotation, velocity and [`AngularVelocity`] at any time. The
/// velocity is that of its centre of mass.
///
#[doc = example!()]
/// # let mut world = World::new();
/// let barrel = world.spawn((RigidBody::dynamic().mass(40.0).angular_damping(0.5),));
/// world.get_mut::<RigidBody>(barrel).unwrap().apply_impulse_at(down * 80.0, here);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default = "RigidBody::dynamic")]
#[must_use = "each method returns the body with that change"]
pub struct RigidBody {
    pub(super) kind: Kind,
    pub(super) mass: Option<f32>,
    pub(super) damping: f32,
    pub(super) angular_damping: f32,
    pub(super) gravity_scale: f32,
    pub(super) rotates: bool,
    pub(super) ccd: bool,
    pub(super) sleeps: bool,
    /// What the next step will apply.
    pub(super) force: Push,
    pub(super) impulse: Push,
    pub(super) asleep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Fixed,
    Kinematic,
    Dynamic,
}

/// A sum of forces or of impulses.
///
/// One at a point turns the body by `(point - centre) × push`. Only the step knows the centre of
/// mass, so `angular` gets `point × push`, and the step takes off `centre × off_centre`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Push {
    pub(super) linear: Vector,
    angular: Angular,
    off_centre: Vector,
}

impl Push {
    fn add_at(&mut self, push: Vector, point: Vector) {
        self.linear += push;
        self.angular += dimension::cross(point, push);
        self.off_centre += push;
    }

    pub(super) fn about(&self, centre: Vector) -> Angular {
        self.angular - dimension::cross(centre, self.off_centre)
    }

    fn check(&self, what: [&'static str; 2]) -> Result<(), OutOfRange> {
        limits::vector(limits::PUSH, what[0], self.linear)?;
        limits::vector(limits::PUSH, what[0], self.off_centre)?;
        limits::angular(limits::PUSH, what[1], self.angular)
    }
}

impl RigidBody {
    /// A body that gravity, forces, contacts and joints move. It is given a rotation, a velocity and
    /// an [`AngularVelocity`] if it has none.
    pub fn dynamic() -> Self {
        Self {
            kind: Kind::Dynamic,
            mass: None,
            damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            rotates: true,
            ccd: false,
            sleeps: true,
            force: Push::default(),
            impulse: Push::default(),
            asleep: false,
        }
    }

    /// A body that moves by its velocity and [`AngularVelocity`], and that nothing stops.
    pub fn kinematic() -> Self {
        Self { kind: Kind::Kinematic, ..Self::dynamic() }
    }

    /// A body that only the game moves, by writing its position or rotation.
    pub fn fixed() -> Self {
        Self { kind: Kind::Fixed, ..Self::dynamic() }
    }

    /// Sets the mass, which is otherwise that of its solid colliders, or 1 if it has none. They still
    /// decide how it is spread.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Slows a dynamic body: after `t` seconds `exp(-damping × t)` of its speed is left.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Slows its turning likewise.
    pub fn angular_damping(self, angular_damping: f32) -> Self {
        Self { angular_damping, ..self }
    }

    /// Multiplies the gravity that acts on it.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Lets no contact, joint or torque turn it, as suits a figure that has to stay upright.
    pub fn lock_rotation(self) -> Self {
        Self { rotates: false, ..self }
    }

    /// Makes it a bullet, which at any speed hits moving bodies and trips sensors. Two bullets can
    /// still miss each other. Fixed colliders stop a fast body without this.
    pub fn ccd(self) -> Self {
        Self { ccd: true, ..self }
    }

    /// Keeps it awake, and so all the bodies that it touches or is joined to.
    pub fn never_sleeps(self) -> Self {
        Self { sleeps: false, asleep: false, ..self }
    }

    /// Pushes a dynamic body's centre of mass throughout the next step. Forces add up. Call it in
    /// every tick for a steady push.
    pub fn apply_force(&mut self, force: Vector) {
        self.force.linear += force;
    }

    /// Like [`apply_force`](Self::apply_force), at a point in the world, so it turns the body too.
    pub fn apply_force_at(&mut self, force: Vector, point: Vector) {
        self.force.add_at(force, point);
    }

    /// Twists a dynamic body throughout the next step.
    pub fn apply_torque(&mut self, torque: Angular) {
        self.force.angular += torque;
    }

    /// Changes a dynamic body's velocity by `impulse / mass` as the next step begins.
    pub fn apply_impulse(&mut self, impulse: Vector) {
        self.impulse.linear += impulse;
    }

    /// Like [`apply_impulse`](Self::apply_impulse), at a point in the world.
    pub fn apply_impulse_at(&mut self, impulse: Vector, point: Vector) {
        self.impulse.add_at(impulse, point);
    }

    /// Changes a dynamic body's angular momentum as the next step begins.
    pub fn apply_angular_impulse(&mut self, impulse: Angular) {
        self.impulse.angular += impulse;
    }

    /// Wakes it, and in the next step those that sleep with it. That step also wakes one that is
    /// hit, pushed, moved or changed, or that has lost its support.
    pub fn wake(&mut self) {
        self.asleep = false;
    }

    /// Whether it is dynamic and has come to rest, so that steps pass over it.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Whether it was made by [`RigidBody::dynamic`].
    pub fn is_dynamic(&self) -> bool {
        self.kind == Kind::Dynamic
    }

    /// Whether it was made by [`RigidBody::kinematic`].
    pub fn is_kinematic(&self) -> bool {
        self.kind == Kind::Kinematic
    }

    /// A force lasts a tick, stepped or not, so that one that is applied in every tick cannot pile
    /// up. An impulse waits for a step, unless it is so bad that there would never be one.
    pub(super) fn end_tick(&mut self) {
        self.force = Push::default();
        if self.impulse.check([""; 2]).is_err() {
            self.impulse = Push::default();
        }
    }

    /// The body without what changes from tick to tick.
    pub(super) fn settings(&self) -> Self {
        Self { force: Push::default(), impulse: Push::default(), asleep: false, ..*self }
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        self.mass.map_or(Ok(()), |mass| limits::MASS.check("the mass", mass))?;
        limits::DAMPING.check("the damping", self.damping)?;
        limits::DAMPING.check("the angular damping", self.angular_damping)?;
        limits::GRAVITY_SCALE.check("the gravity scale", self.gravity_scale)?;
        self.force.check(["the force", "the torque"])?;
        self.impulse.check(["the impulse", "the angular impulse"])
    }
}

/// How fast a [`RigidBody`] turns, in radians a second: clockwise in 2D, and in 3D about this axis
/// of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AngularVelocity(pub Angular);

impl AngularVelocity {
    pub(super) fn check(self) -> Result<(), OutOfRange> {
        limits::angular(limits::SPEED, "the angular velocity", self.0)
    }
}
