//! Time as this crate counts it: in fixed point, like core's clocks.

use engine_core::Time;

/// One tick.
pub(crate) const TICK: u64 = 1 << 16;

/// The longest that anything lasts, in ticks: over two years at 60 a second.
const LONGEST: u64 = u32::MAX as u64;

/// What the current tick covers of real time, or else of game time.
pub(crate) fn step(time: &Time, real: bool) -> u64 {
    // Game time's step is below 2²³, so `dt` has the bits to give it back exactly.
    let game = || f64::from(time.dt()) * f64::from(time.tick_rate()) * TICK as f64;
    if real { TICK } else { nearest(game()) }
}

/// The nearest number of whole ticks. A half goes up, even if an `f32` fell just short of it.
pub(crate) fn whole(seconds: f64, rate: u32) -> u64 {
    nearest(seconds * f64::from(rate) * (1.0 + f64::from(f32::EPSILON))).min(LONGEST)
}

/// The cast saturates, and takes NaN for 0.
#[inline]
pub(crate) fn nearest(number: f64) -> u64 {
    (number + 0.5) as u64
}

/// Refuses a speed, a time or a length that is negative or not finite.
#[inline]
pub(crate) fn amount(what: &str, value: f32) -> Result<(), String> {
    if (0.0..=f32::MAX).contains(&value) {
        return Ok(());
    }
    Err(format!("{what} is {value}, and must be finite and not negative."))
}
