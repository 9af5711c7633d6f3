//! Countdowns, on either clock.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{TICK, Time};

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
