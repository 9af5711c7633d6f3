//! The component that says how an entity moves.

use engine_core::Vec2;
use serde::{Deserialize, Serialize};

use crate::limits::{self, OutOfRange};

/// Puts an entity with a `Position` under physics. To touch others it needs a
/// [`Collider`](crate::Collider) too, on itself or on its children.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// # let mut world = World::new();
/// let balloon = Body::dynamic().mass(2.0).gravity_scale(-0.2).damping(1.5);
/// let balloon = world.spawn((Position(vec2(100.0, 300.0)), balloon, Collider::circle(12.0)));
///
/// world.get_mut::<Body>(balloon).unwrap().apply_impulse(vec2(80.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default = "Body::dynamic")]
#[must_use = "each method returns the body with that change"]
pub struct Body {
    kind: Kind,
    pub(crate) mass: Option<f32>,
    pub(crate) damping: f32,
    pub(crate) gravity_scale: f32,
    pub(crate) sleeps: bool,
    /// What the next step will apply.
    pub(crate) force: Vec2,
    pub(crate) impulse: Vec2,
    /// The seconds for which it has hardly moved.
    pub(crate) idle: f32,
    pub(crate) asleep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Fixed,
    Kinematic,
    Dynamic,
}

impl Body {
    /// A body that gravity, forces and contacts move. It is given a `Velocity` if it has none.
    pub const fn dynamic() -> Self {
        Self {
            kind: Kind::Dynamic,
            mass: None,
            damping: 0.0,
            gravity_scale: 1.0,
            sleeps: true,
            force: Vec2::ZERO,
            impulse: Vec2::ZERO,
            idle: 0.0,
            asleep: false,
        }
    }

    /// A body that moves by its `Velocity`, and that nothing stops: a lift, a door or a paddle. It
    /// pushes dynamic bodies, and carries them by friction.
    pub const fn kinematic() -> Self {
        Self { kind: Kind::Kinematic, ..Self::dynamic() }
    }

    /// A body that only the game moves, by writing its `Position`. Its `Velocity` is ignored.
    pub const fn fixed() -> Self {
        Self { kind: Kind::Fixed, ..Self::dynamic() }
    }

    /// Sets the mass, which is otherwise the area of its solid colliders in square pixels, or 1 if
    /// it has none.
    pub const fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Slows a dynamic body, as air or water would: after `t` seconds `exp(-damping × t)` of its
    /// speed is left.
    pub const fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Multiplies the gravity that acts on it: 0 for a bullet, less than that for a balloon.
    pub const fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Keeps it awake, and so all the bodies that it touches.
    pub const fn never_sleeps(self) -> Self {
        Self { sleeps: false, asleep: false, ..self }
    }

    /// Pushes a dynamic body throughout the next step, with an acceleration of `force / mass`.
    /// Forces add up. Call it in every tick for a steady push.
    pub fn apply_force(&mut self, force: Vec2) {
        if self.is_dynamic() && force != Vec2::ZERO {
            self.force += force;
            self.wake();
        }
    }

    /// Changes a dynamic body's velocity by `impulse / mass` as the next step begins.
    pub fn apply_impulse(&mut self, impulse: Vec2) {
        if self.is_dynamic() && impulse != Vec2::ZERO {
            self.impulse += impulse;
            self.wake();
        }
    }

    /// Wakes it, and in the next step those that sleep with it. Being hit, pushed, moved or changed
    /// does that too, as does losing its support.
    pub const fn wake(&mut self) {
        (self.asleep, self.idle) = (false, 0.0);
    }

    /// Whether it has come to rest, and steps pass over it.
    pub const fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// Whether it was made by [`Body::dynamic`].
    pub const fn is_dynamic(&self) -> bool {
        matches!(self.kind, Kind::Dynamic)
    }

    /// Whether it was made by [`Body::kinematic`].
    pub const fn is_kinematic(&self) -> bool {
        matches!(self.kind, Kind::Kinematic)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        self.mass.map_or(Ok(()), |mass| limits::MASS.check("the mass", mass))?;
        limits::DAMPING.check("the damping", self.damping)?;
        limits::GRAVITY_SCALE.check("the gravity scale", self.gravity_scale)
    }

    /// Apart from the rest, because a game has no way to take a push back.
    pub(crate) fn check_push(&self) -> Result<(), OutOfRange> {
        limits::PUSH.check_pair(["the force's x", "the force's y"], self.force)?;
        limits::PUSH.check_pair(["the impulse's x", "the impulse's y"], self.impulse)
    }
}
