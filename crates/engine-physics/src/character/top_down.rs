//! The motor for a game that is seen from above.

use engine_core::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::solids::Vector;
use super::state::check_each;
use super::walk::check_pace;
use super::{Character, CharacterError};
use crate::limits::{self, OutOfRange};

/// A motor that makes a [`Character`] walk in any direction, with no gravity. The input stays as it
/// was last written.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let on_ice = TopDown::default().speed(200.0).acceleration(150.0);
///
/// fn control(world: &mut World, ctx: &mut Ctx) {
///     let keys = vec2(ctx.input.axis(Key::A, Key::D), ctx.input.axis(Key::W, Key::S));
///     world.query::<&mut TopDown>().for_each(|motor| motor.run(keys));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use = "each setting returns the motor with that change"]
pub struct TopDown {
    speed: f32,
    acceleration: f32,
    run: Vec2,
}

impl Default for TopDown {
    /// It reaches 140 pixels a second in a tenth of a second.
    fn default() -> Self {
        Self { speed: 140.0, acceleration: 1400.0, run: Vec2::ZERO }
    }
}

impl TopDown {
    /// Sets its top speed, which is the same in every direction.
    pub const fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the speed that it gains or loses in a second.
    pub const fn acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Input: the way to go. A length over 1 counts as 1, so a diagonal is no faster. NaN stops it.
    pub fn run(&mut self, direction: Vec2) {
        self.run = within_reach(direction);
    }

    /// Sets the velocity for the character's next [`step`](Character::step) of `dt` seconds. The
    /// plugin calls both.
    ///
    /// # Errors
    /// If a number is out of range or NaN.
    pub fn drive(
        &mut self,
        character: &mut Character,
        velocity: &mut Vec2,
        dt: f32,
    ) -> Result<(), CharacterError> {
        self.check()?;
        check_pace(*velocity, dt)?;
        if dt > 0.0 {
            character.floating = true;
            let new =
                approach(velocity.lift(), self.run.lift() * self.speed, self.acceleration * dt);
            *velocity = Vec2::lower(new.map(|x| limits::SPEED.clamp(x)));
        }
        Ok(())
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        limits::PACE.check("the speed", self.speed)?;
        limits::PACE.check("the acceleration", self.acceleration)?;
        check_each(limits::NORMAL, "a part of the input", self.run)
    }
}

/// Any input as one that a stick could give.
pub(super) fn within_reach(input: Vec2) -> Vec2 {
    if input.is_nan() {
        Vec2::ZERO
    } else {
        input.map(|x| x.clamp(-1e9, 1e9)).clamp_length_max(1.0)
    }
}

/// Changes a velocity by no more than `most`, and arrives exactly.
pub(super) fn approach(velocity: Vec3, target: Vec3, most: f32) -> Vec3 {
    let distance = velocity.distance(target);
    if distance <= most { target } else { velocity + (target - velocity) * (most / distance) }
}
