//! The motor that runs and jumps.

use engine_core::{Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::solids::{Vector, level};
use super::state::{State, check_each};
use super::top_down::{approach, within_reach};
use super::walk::check_pace;
use super::{Character, Character3, CharacterError};
use crate::limits::{self, OutOfRange};

/// A sum of time steps may pass a limit by this many seconds through rounding alone.
const GRACE: f32 = 1e-5;

/// A motor that makes a [`Character`] run and jump. It has a gravity of its own, which follows from
/// the height and the time of its jump. The input stays as it was last written.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let nimble = Platformer::default().speed(220.0).jump_height(72.0).coyote_time(0.15);
///
/// fn control(world: &mut World, ctx: &mut Ctx) {
///     for motor in world.query::<&mut Platformer>() {
///         motor.run(ctx.input.axis(Key::Left, Key::Right));
///         motor.jump(ctx.input.held(Key::Space) || ctx.input.pressed(Key::Space));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use = "each setting returns the motor with that change"]
pub struct Platformer {
    speed: f32,
    acceleration: f32,
    air_control: f32,
    jump_height: f32,
    jump_time: f32,
    short_jump: f32,
    fall_speed: f32,
    coyote_time: f32,
    jump_buffer: f32,
    state: Memory,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    /// Along x, and in 3D along z.
    run: Vec2,
    held: bool,
    forced: bool,
    /// The seconds for which a press has waited, and since the ground was left, while each counts.
    since_press: Option<f32>,
    since_ground: Option<f32>,
    /// While to let go would shorten the jump, the upward speed that it last set.
    rising: Option<f32>,
    jumped: bool,
}

impl Default for Platformer {
    /// For tiles of 16 pixels: it runs ten in a second, and jumps three and a half.
    fn default() -> Self {
        Self {
            speed: 160.0,
            acceleration: 1400.0,
            air_control: 0.65,
            jump_height: 56.0,
            jump_time: 0.35,
            short_jump: 0.25,
            fall_speed: 480.0,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            state: Memory::default(),
        }
    }
}

impl Platformer {
    /// The defaults for a [`Character3`]: it runs at 5 m/s, and jumps 1.2 m.
    pub fn in_meters() -> Self {
        Self::default().speed(5.0).acceleration(45.0).jump_height(1.2).fall_speed(40.0)
    }

    /// Sets the top speed of its run.
    pub const fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the speed that it gains or loses in a second on the ground.
    pub const fn acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Sets the share of that acceleration that it has in the air, from 0 to 1.
    pub const fn air_control(self, air_control: f32) -> Self {
        Self { air_control, ..self }
    }

    /// Sets the height of a full jump.
    pub const fn jump_height(self, jump_height: f32) -> Self {
        Self { jump_height, ..self }
    }

    /// Sets the seconds that a full jump takes to reach its top.
    pub const fn jump_time(self, jump_time: f32) -> Self {
        Self { jump_time, ..self }
    }

    /// Sets the share of the rest of its rise that it keeps when the button is let go. With 1,
    /// every jump is a full one.
    pub const fn short_jump(self, short_jump: f32) -> Self {
        Self { short_jump, ..self }
    }

    /// Sets the top speed of its fall.
    pub const fn fall_speed(self, fall_speed: f32) -> Self {
        Self { fall_speed, ..self }
    }

    /// Sets the seconds for which it can still jump after it has run off an edge.
    pub const fn coyote_time(self, coyote_time: f32) -> Self {
        Self { coyote_time, ..self }
    }

    /// Sets the seconds for which a press in the air waits for a landing.
    pub const fn jump_buffer(self, jump_buffer: f32) -> Self {
        Self { jump_buffer, ..self }
    }

    /// Input: how hard to run, from -1 for left to 1 for right. NaN counts as 0.
    pub fn run(&mut self, axis: f32) {
        self.state.run = within_reach(vec2(axis, 0.0));
    }

    /// Input in 3D: the way to run, of a length up to 1. Its y is ignored.
    pub fn run3(&mut self, direction: Vec3) {
        self.state.run = within_reach(vec2(direction.x, direction.z));
    }

    /// Input: whether the jump button is down. Each press jumps once, and to let go cuts it short.
    pub const fn jump(&mut self, held: bool) {
        if held && !self.state.held {
            self.state.since_press = Some(0.0);
        }
        self.state.held = held;
    }

    /// Has it jump in its next step wherever it is: in mid-air, off a wall, or off an enemy.
    pub const fn force_jump(&mut self) {
        self.state.forced = true;
    }

    /// Whether it took off in its last step.
    pub const fn jumped(&self) -> bool {
        self.state.jumped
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
        self.drive_any(&character.state, &mut character.floating, velocity, dt)
    }

    /// The same [`drive`](Self::drive) for a [`Character3`].
    ///
    /// # Errors
    /// If a number is out of range or NaN.
    pub fn drive3(
        &mut self,
        character: &mut Character3,
        velocity: &mut Vec3,
        dt: f32,
    ) -> Result<(), CharacterError> {
        self.drive_any(&character.state, &mut character.floating, velocity, dt)
    }

    fn drive_any<V: Vector, Id: Copy>(
        &mut self,
        character: &State<V, Id>,
        floating: &mut bool,
        velocity: &mut V,
        dt: f32,
    ) -> Result<(), CharacterError> {
        self.check()?;
        check_pace(*velocity, dt)?;
        if dt == 0.0 {
            return Ok(());
        }
        *floating = false;
        // What the game has thrown higher is no longer a jump. A lift adds its speed at take-off.
        let (old, took_off) = (velocity.lift(), self.state.jumped);
        self.state.rising.take_if(|&mut own| old.y > own && !took_off);
        let is_grounded = character.ground.is_some();
        let drops = character.dropping && character.ground.is_some_and(|ground| ground.one_way);
        self.decide(is_grounded, drops, dt);

        let run = self.state.run * self.speed;
        let control = if is_grounded { 1.0 } else { self.air_control };
        let run = approach(level(old), vec3(run.x, 0.0, run.y), self.acceleration * control * dt);
        *velocity = V::lower(run.with_y(self.rise(old.y, dt)).map(|x| limits::SPEED.clamp(x)));
        Ok(())
    }

    /// Runs the two timers, and settles whether it jumps.
    fn decide(&mut self, is_grounded: bool, drops: bool, dt: f32) {
        let state = &mut self.state;
        let older = |age: Option<f32>, limit: f32| {
            age.map(|age| age + dt).filter(|&age| age <= limit + GRACE)
        };
        state.since_ground = older(state.since_ground, self.coyote_time);
        if is_grounded {
            state.since_ground = Some(0.0);
        }
        // Down and jump together is a common way to drop, and is then no jump.
        let may_jump = !drops && state.since_ground.is_some();
        state.jumped = state.forced || (may_jump && state.since_press.is_some());
        if state.jumped {
            state.rising = (state.held || !state.forced).then_some(0.0);
        }
        if state.jumped || drops {
            (state.since_ground, state.since_press, state.forced) = (None, None, false);
        }
        state.since_press = older(state.since_press, self.jump_buffer);
    }

    /// The upward speed for this step, from that of the last.
    ///
    /// Each is the mean over its step, half a step of gravity from the speed at either end. So every
    /// position lies on the true parabola, and a jump is as high at any tick rate.
    fn rise(&mut self, last: f32, dt: f32) -> f32 {
        let take_off = 2.0 * self.jump_height / self.jump_time;
        let half_step = 0.5 * dt * take_off / self.jump_time;
        let (state, mut speed) = (&mut self.state, last - half_step);
        if state.jumped {
            // A press adds nothing to a stronger launch, and so cannot cut that short either.
            state.rising.take_if(|_| speed > take_off);
            speed = speed.max(take_off);
        }
        state.rising.take_if(|_| speed <= 0.0);
        if state.rising.is_some() && !state.held {
            // The height that is left goes with the square of the speed.
            (speed, state.rising) = (speed * self.short_jump.sqrt(), None);
        }
        // Gravity stops at the top speed, but does not brake what the game threw down faster.
        let mean = limits::SPEED.clamp((speed - half_step).max(last.min(-self.fall_speed)));
        state.rising = state.rising.and(Some(mean));
        mean
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        limits::PACE.check("the speed", self.speed)?;
        limits::PACE.check("the acceleration", self.acceleration)?;
        limits::SHARE.check("the air control", self.air_control)?;
        limits::LENGTH.check("the jump height", self.jump_height)?;
        limits::JUMP_TIME.check("the jump time", self.jump_time)?;
        limits::SHARE.check("the short jump", self.short_jump)?;
        limits::PACE.check("the fall speed", self.fall_speed)?;
        limits::DURATION.check("the coyote time", self.coyote_time)?;
        limits::DURATION.check("the jump buffer", self.jump_buffer)?;
        check_each(limits::NORMAL, "a part of the input", self.state.run)?;
        limits::SPEED.check("the speed of its jump", self.state.rising.unwrap_or(0.0))?;
        let mut ages = [self.state.since_press, self.state.since_ground].into_iter().flatten();
        ages.try_for_each(|age| limits::DURATION.check("a timer", age))
    }
}
