//! The two clocks, both made of ticks.

mod timer;

use serde::{Deserialize, Serialize};
pub use timer::{Timer, TimerError};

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
    /// let mut simulation = Simulation::new(Game::new("Hit").on_start(|_, ctx| ctx.time.freeze_ticks(4)))?;
    /// simulation.run(10);
    /// assert_eq!(simulation.time().game_ticks(), 6.0);
    /// # Ok::<(), GameError>(())
    /// ```
    pub fn freeze_ticks(&mut self, ticks: u32) {
        self.held = self.held.max(ticks);
    }
}
