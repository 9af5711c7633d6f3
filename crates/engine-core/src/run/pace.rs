//! Turns elapsed time into whole ticks, in integers, so that it never drifts.

use std::time::Duration;

/// Time is counted in nanoseconds times the tick rate and the speed, which makes every tick exactly this long.
const TICK: u128 = 1_000_000_000 * FULL_SPEED;
/// A speed of 1, in the fixed point that it is kept in.
const FULL_SPEED: u128 = 1 << 20;

/// What one call of [`GameLoop::advance`](crate::GameLoop::advance) did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// The ticks that ran.
    pub ticks: u32,
    /// How far time now is from the last tick to the next, from 0 to 1. It is 1 unless running.
    pub alpha: f32,
    /// The time that was dropped because the gap was too long to catch up.
    pub starved: Duration,
}

pub(super) struct Pace {
    rate: u32,
    speed: u128,
    owed: u128,
    pub(super) max_gap: Duration,
}

impl Pace {
    pub(super) fn new(rate: u32) -> Self {
        Self { rate, speed: FULL_SPEED, owed: 0, max_gap: Duration::from_millis(250) }
    }

    pub(super) fn restart(&mut self, rate: u32) {
        (self.rate, self.speed, self.owed) = (rate, FULL_SPEED, 0);
    }

    pub(super) fn set_speed(&mut self, speed: f32) {
        let speed = (speed * FULL_SPEED as f32) as u128;
        self.speed = speed.clamp(FULL_SPEED / 2, FULL_SPEED * 2);
    }

    /// The ticks that are now due, and the time that is dropped.
    pub(super) fn add(&mut self, elapsed: Duration) -> (u32, Duration) {
        let added = (elapsed.as_nanos() * u128::from(self.rate)).saturating_mul(self.speed);
        // At a slow tick rate, the ordinary wait for a tick is no gap.
        if elapsed > self.max_gap && added > 2 * TICK {
            self.owed = 0;
            return (1, elapsed - self.duration(TICK));
        }
        let owed = self.owed.saturating_add(added);
        self.owed = owed % TICK;
        (u32::try_from(owed / TICK).unwrap_or(u32::MAX), Duration::ZERO)
    }

    pub(super) fn alpha(&self) -> f32 {
        (self.owed as f64 / TICK as f64) as f32
    }

    pub(super) fn until_next_tick(&self) -> Duration {
        self.duration(TICK - self.owed)
    }

    fn duration(&self, span: u128) -> Duration {
        Duration::from_nanos(span.div_ceil(u128::from(self.rate) * self.speed) as u64)
    }
}
