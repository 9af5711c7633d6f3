//! The two clocks, both made of ticks, and timers that count either.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::hash::StateHasher;

/// One tick, in the fixed point that clocks count in.
const TICK: u64 = 1 << 16;

/// The simulation's clocks. Game time can be slowed or frozen; real time counts every tick alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Time {
    rate: u32,
    tick: u64,
    game: u64,
    /// The game time that the current tick covers, and that the next will.
    step: u64,
    next_step: u64,
    /// The coming ticks that cover no game time, whatever the scale.
    #[serde(default, skip_serializing_if = "is_zero")]
    held: u32,
}

fn is_zero(ticks: &u32) -> bool {
    *ticks == 0
}

impl Time {
    /// The largest argument of [`Time::set_scale`].
    pub const MAX_SCALE: f32 = 100.0;

    pub(crate) fn new(rate: u32) -> Self {
        Self { rate, tick: 0, game: 0, step: TICK, next_step: TICK, held: 0 }
    }

    /// Clocks from outside, at the game's own tick rate, unless they could overflow.
    pub(crate) fn at_rate(self, rate: u32) -> Option<Self> {
        let longest = Self::MAX_SCALE as u64 * TICK;
        let sane = self.tick < 1 << 40 && self.game <= self.tick * longest;
        (sane && self.step.max(self.next_step) <= longest).then_some(Self { rate, ..self })
    }

    pub(crate) fn begin_tick(&mut self) {
        self.tick += 1;
        self.step = if self.held > 0 { 0 } else { self.next_step };
        self.held = self.held.saturating_sub(1);
        self.game += self.step;
    }

    /// A hold counts only while there is one.
    pub(crate) fn hash(&self) -> u64 {
        let Self { rate, tick, game, step, next_step, held } = *self;
        let mut hasher = StateHasher::default();
        hasher.add(&(rate, tick, game, step, next_step));
        if held > 0 {
            hasher.add(&held);
        }
        hasher.finish()
    }

    fn to_seconds(self, fixed: u64) -> f32 {
        (fixed as f64 / (f64::from(self.rate) * TICK as f64)) as f32
    }

    /// The number of the tick now running or last run. The first is 1; start systems see 0.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> u32 {
        self.rate
    }

    /// The seconds of game time that this tick covers: 0 in a freeze.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.to_seconds(self.step)
    }

    /// The seconds of real time that every tick covers.
    pub fn real_dt(&self) -> f32 {
        self.to_seconds(TICK)
    }

    /// Game time at the end of this tick. Being an `f32`, it is good to a millisecond for four
    /// hours; a [`Timer`] stays exact.
    pub fn seconds(&self) -> f32 {
        self.to_seconds(self.game)
    }

    /// The same in whole milliseconds, which stay exact.
    pub fn milliseconds(&self) -> u64 {
        (u128::from(self.game) * 1000 / u128::from(u64::from(self.rate.max(1)) * TICK)) as u64
    }

    /// The same in ticks, with the fractions that slow motion leaves. It stays exact too.
    pub fn game_ticks(&self) -> f64 {
        self.game as f64 / TICK as f64
    }

    /// Real time at the end of this tick.
    pub fn real_seconds(&self) -> f32 {
        self.to_seconds(self.tick * TICK)
    }

    /// The scale that was last set.
    pub fn scale(&self) -> f32 {
        self.next_step as f32 / TICK as f32
    }

    /// Sets the speed of game time from the next tick on: 1 is normal, and 0 freezes it.
    ///
    /// # Panics
    /// Unless the scale is from 0 to [`Time::MAX_SCALE`].
    #[track_caller]
    pub fn set_scale(&mut self, scale: f32) {
        assert!(
            (0.0..=Self::MAX_SCALE).contains(&scale),
            "game time cannot run at a scale of {scale}. Give 0 (frozen) to {}.",
            Self::MAX_SCALE
        );
        self.next_step = (scale * TICK as f32).round() as u64;
    }

    /// Stops game time for the next `ticks` ticks, or for what is left of an earlier hold if that
    /// is longer. The scale stays as it is, can be set meanwhile, and applies again afterwards.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut simulation = Simulation::new(Game::new("Hit").on_start(|_, ctx| ctx.time.hold(4)))?;
    /// simulation.run(10);
    /// assert_eq!(simulation.time().game_ticks(), 6.0);
    /// # Ok::<(), GameError>(())
    /// ```
    pub fn hold(&mut self, ticks: u32) {
        self.held = self.held.max(ticks);
    }
}

/// A countdown that lives in a component or resource, and that a system ticks.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Waves(Timer);
///
/// fn send_waves(world: &mut World, ctx: &mut Ctx) {
///     if world.resource_mut::<Waves>().0.tick(ctx.time) {
///         world.spawn((Position(ctx.screen.center()),));
///     }
/// }
///
/// let game = Game::new("Waves").resource(Waves(Timer::every(0.5))).system(Phase::Update, send_waves);
/// let mut simulation = Simulation::new(game)?;
/// simulation.run(120);
/// assert_eq!(simulation.world().len(), 4);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    #[serde(deserialize_with = "read_seconds")]
    seconds: f32,
    #[serde(default)]
    repeats: bool,
    #[serde(default)]
    real: bool,
    /// In fixed point, like `period`, which the first tick sets from the tick rate.
    #[serde(default)]
    elapsed: u64,
    #[serde(default = "unset_period")]
    period: u64,
    #[serde(default)]
    fired: u32,
}

fn read_seconds<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let timer = Timer::try_once(f32::deserialize(deserializer)?);
    timer.map(|timer| timer.seconds).map_err(serde::de::Error::custom)
}

/// Above zero, so that a timer that has yet to be ticked has not finished.
const fn unset_period() -> u64 {
    1
}

/// A timer's period that is not a positive, finite number of seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimerError(f32);

impl fmt::Display for TimerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a timer cannot have a period of {} s. Give it a finite period above zero.",
            self.0
        )
    }
}

impl std::error::Error for TimerError {}

impl Timer {
    /// Fires once, after `seconds` of game time.
    ///
    /// # Panics
    /// Unless `seconds` is positive and finite. [`Timer::try_once`] does not.
    #[track_caller]
    pub fn once(seconds: f32) -> Self {
        match Self::try_once(seconds) {
            Ok(timer) => timer,
            Err(error) => panic!("{error}"),
        }
    }

    /// Fires every `seconds` of game time, without drift.
    ///
    /// # Panics
    /// Unless `seconds` is positive and finite. [`Timer::try_every`] does not.
    #[track_caller]
    pub fn every(seconds: f32) -> Self {
        Self { repeats: true, ..Self::once(seconds) }
    }

    /// Like [`Timer::once`], but it has finished until it is first [restarted](Timer::restart).
    ///
    /// ```
    /// # use engine_core::*;
    /// let (mut reload, time) = (Timer::cooldown(0.05), *Simulation::new(Game::new("Gun"))?.time());
    /// assert!(reload.is_finished() && !reload.tick(&time) && reload.remaining() == 0.0);
    /// reload.restart();
    /// assert!(!reload.is_finished() && reload.remaining() == 0.05);
    /// # Ok::<(), GameError>(())
    /// ```
    #[track_caller]
    pub fn cooldown(seconds: f32) -> Self {
        Self { elapsed: unset_period(), ..Self::once(seconds) }
    }

    /// [`Timer::once`], for a period that comes from outside the program.
    pub fn try_once(seconds: f32) -> Result<Self, TimerError> {
        let period = unset_period();
        let timer = Self { seconds, repeats: false, real: false, elapsed: 0, period, fired: 0 };
        if seconds > 0.0 && seconds.is_finite() { Ok(timer) } else { Err(TimerError(seconds)) }
    }

    /// [`Timer::every`], for a period that comes from outside the program.
    pub fn try_every(seconds: f32) -> Result<Self, TimerError> {
        Ok(Self { repeats: true, ..Self::try_once(seconds)? })
    }

    /// Counts real time, which runs on through slow motion and freezes.
    #[must_use]
    pub fn real(self) -> Self {
        Self { real: true, ..self }
    }

    /// Counts the current tick, and returns whether the timer fired in it. Call it once a tick.
    pub fn tick(&mut self, time: &Time) -> bool {
        self.fired = 0;
        if self.is_finished() {
            return false;
        }
        self.period = period(self.seconds, time.rate);
        self.elapsed = self.elapsed.saturating_add(if self.real { TICK } else { time.step });
        if self.repeats {
            self.fired = (self.elapsed / self.period) as u32;
            self.elapsed %= self.period;
        } else {
            self.fired = self.is_finished().into();
        }
        self.fired > 0
    }

    /// How often it fired when last ticked: more than once if its period is shorter than a tick.
    pub fn times_fired(&self) -> u32 {
        self.fired
    }

    /// Whether a one-shot timer has fired. A repeating one never finishes.
    pub fn is_finished(&self) -> bool {
        !self.repeats && self.elapsed >= self.period
    }

    /// How far it is through its period, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.elapsed as f64 / self.period.max(1) as f64).min(1.0) as f32
    }

    /// The seconds until it next fires.
    pub fn remaining(&self) -> f32 {
        self.seconds * (1.0 - self.progress())
    }

    /// Starts the period again.
    pub fn restart(&mut self) {
        (self.elapsed, self.fired) = (0, 0);
    }
}

/// A period that is whole ticks but for the rounding of an `f32`, such as 0.1 s, is made exact.
fn period(seconds: f32, rate: u32) -> u64 {
    let ticks = f64::from(seconds) * f64::from(rate);
    let whole = ticks.round();
    let ticks =
        if (ticks - whole).abs() <= ticks * f64::from(f32::EPSILON) { whole } else { ticks };
    // Rounded down, so that a firing which falls exactly on a tick is never a tick late.
    ((ticks * TICK as f64) as u64).max(1)
}
