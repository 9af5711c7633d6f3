//! A tween as a plain value.

use engine_core::Lerp;
use engine_core::Time;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::Ease;
use crate::ticks::{self, TICK, amount};

/// A value on its way from one to another. Like a `Timer`, it lives in a component or resource,
/// and a system ticks it. In [`Tweens`](crate::Tweens), the plugin does.
///
/// Its time and its delay are rounded to whole ticks, and its time is at least one.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Volume(Tween<f32>);
///
/// let game = Game::new("Fade")
///     .resource(Volume(Tween::new(1.0, 0.0, 2.0).ease(Ease::QuadIn)))
///     .system(Phase::Update, |world, ctx| _ = world.resource_mut::<Volume>().0.tick(ctx.time));
/// let mut simulation = Simulation::new(game)?;
/// simulation.run(60);
/// assert_eq!(simulation.world().resource::<Volume>().0.value(), 0.75);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Tween<T> {
    /// Where it starts.
    pub from: T,
    /// Where it goes.
    pub to: T,
    #[serde(deserialize_with = "read_seconds")]
    seconds: f32,
    #[serde(default)]
    ease: Ease,
    #[serde(default, deserialize_with = "read_seconds")]
    delay: f32,
    #[serde(default = "once", deserialize_with = "read_repeat")]
    repeat: u32,
    #[serde(default)]
    looping: bool,
    #[serde(default)]
    yoyo: bool,
    #[serde(default)]
    real: bool,
    /// In fixed point, with the delay.
    #[serde(default)]
    elapsed: u64,
    /// The ticks a second, once it has been ticked.
    #[serde(default)]
    rate: u32,
}

const fn once() -> u32 {
    1
}

const NEVER: &str = "a tween cannot play 0 times. Give it a repeat of 1 or more.";

fn read_repeat<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Some(u32::deserialize(deserializer)?).filter(|&it| it > 0).ok_or(de::Error::custom(NEVER))
}

fn read_seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    let seconds = f32::deserialize(deserializer)?;
    amount("a tween's time", seconds).map(|()| seconds).map_err(de::Error::custom)
}

#[track_caller]
fn checked(what: &str, seconds: f32) -> f32 {
    match amount(what, seconds) {
        Ok(()) => seconds,
        Err(error) => panic!("{error}"),
    }
}

impl<T: Lerp> Tween<T> {
    /// Goes once, at one speed, in `seconds` of game time.
    ///
    /// # Panics
    /// If `seconds` is negative or not finite.
    #[track_caller]
    pub fn new(from: T, to: T, seconds: f32) -> Self {
        Self {
            from,
            to,
            seconds: checked("a tween's time", seconds),
            ease: Ease::Linear,
            delay: 0.0,
            repeat: once(),
            looping: false,
            yoyo: false,
            real: false,
            elapsed: 0,
            rate: 0,
        }
    }

    /// Sets how it speeds up and slows down.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Waits at `from` before the first play.
    ///
    /// # Panics
    /// If `seconds` is negative or not finite.
    #[track_caller]
    pub fn delay(self, seconds: f32) -> Self {
        Self { delay: checked("a tween's delay", seconds), ..self }
    }

    /// Plays so many times in all.
    ///
    /// # Panics
    /// If that is 0.
    #[track_caller]
    pub fn repeat(self, times: u32) -> Self {
        assert!(times > 0, "{NEVER}");
        Self { repeat: times, looping: false, ..self }
    }

    /// Plays again and again, and never finishes.
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }

    /// Has each play come back the way it went, which takes as long again.
    pub fn yoyo(self) -> Self {
        Self { yoyo: true, ..self }
    }

    /// Counts real time, which runs on through slow motion and freezes.
    pub fn real(self) -> Self {
        Self { real: true, ..self }
    }

    /// Counts the current tick, and returns whether the tween finished in it. Call it once a tick.
    pub fn tick(&mut self, time: &Time) -> bool {
        if self.is_finished() {
            return false;
        }
        self.rate = time.tick_rate();
        self.elapsed = self.elapsed.saturating_add(ticks::step(time, self.real));
        self.is_finished()
    }

    /// Where it is. At either end that is exactly `from` or `to`.
    pub fn value(&self) -> T {
        let (leg, legs_done, into) = self.place();
        let is_returning = self.yoyo && legs_done % 2 == 1;
        let along = if is_returning { leg - into } else { into };
        match self.ease.at((along as f64 / leg as f64) as f32) {
            0.0 => self.from.clone(),
            1.0 => self.to.clone(),
            amount => T::between(&self.from, &self.to, amount),
        }
    }

    /// Whether it has played to its end.
    pub fn is_finished(&self) -> bool {
        let (leg, legs_done, into) = self.place();
        legs_done + 1 == self.legs() && into == leg
    }

    /// Starts again, with the delay.
    pub fn restart(&mut self) {
        self.elapsed = 0;
    }

    /// How often it has jumped from `to` back to `from`.
    pub(super) fn jumps(&self) -> u64 {
        if self.yoyo { 0 } else { self.place().1 }
    }

    /// A leg is one way.
    fn legs(&self) -> u64 {
        if self.looping { u64::MAX } else { u64::from(self.repeat) << u8::from(self.yoyo) }
    }

    /// The length of a leg, the legs before this one, and the time in this one. The instant between
    /// two legs belongs to the first, so that each reaches its end.
    fn place(&self) -> (u64, u64, u64) {
        let leg = ticks::whole(self.seconds.into(), self.rate).max(1) * TICK;
        let played = self.elapsed.saturating_sub(ticks::whole(self.delay.into(), self.rate) * TICK);
        let legs_done = (played.saturating_sub(1) / leg).min(self.legs() - 1);
        (leg, legs_done, (played - legs_done * leg).min(leg))
    }
}
