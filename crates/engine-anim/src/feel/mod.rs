//! What a system calls to make a hit felt, and the event that carries it to presentation.

mod kicks;
mod show;
mod span;

use engine_core::{Color, Ctx, SceneVisit, Vec2};
pub use kicks::Comfort;
use serde::{Deserialize, Serialize};
pub(crate) use show::show;
pub(crate) use span::{Moment, Span};

use crate::particles::within;
use crate::{Anim, Particles, ticks};

/// Bursts, shakes, flashes and hit-stops, as methods of `Ctx`.
///
/// Only a hit-stop changes how the game goes. The rest are events, which presentation acts on. A
/// number that is negative, not finite or over a million is reported as a fault, and nothing is done.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// const SPARKS: Particles = Particles::circles().speed(100.0..400.0).streak(0.04).additive().real();
///
/// fn strike(_: &mut World, ctx: &mut Ctx) {
///     for at in ctx.input.taps() {
///         ctx.hit_stop(0.05);
///         ctx.burst(&SPARKS, at);
///         ctx.shake(6.0, 0.25);
///         ctx.flash(Color::WHITE.opacity(0.2), 0.1);
///     }
/// }
///
/// let game = Game::new("Strike").plugin(Anim::default()).system(Phase::Update, strike);
/// let mut test = Harness::new(game);
/// test.click(vec2(50.0, 50.0)).run(10);
/// assert_eq!(test.simulation().time().game_ticks(), 7.0);
/// ```
pub trait Feel: sealed::Sealed {
    /// Throws as many particles as their [count](Particles::count) from one place. Those of a
    /// scene's system or hook rest, hide and leave with that scene, as its entities do.
    fn burst(&mut self, particles: &Particles, at: Vec2);

    /// Ends every particle, of any scene. Bursts that are asked for afterwards appear.
    fn clear_particles(&mut self);

    /// Shakes the picture of the world by up to so many logical pixels, less and less over these
    /// seconds of real time. Of the shakes that overlap, the one that is now strongest shows.
    fn shake(&mut self, pixels: f32, seconds: f32);

    /// Covers the world with a colour, as thickly as its alpha says, which fades over these seconds
    /// of real time. Of the flashes that overlap, the one that is now strongest shows.
    fn flash(&mut self, color: Color, seconds: f32);

    /// Stops game time from the next tick, for the whole ticks of real time that are nearest to
    /// `seconds`, and at least one unless that is 0. Of two that overlap, the later end counts.
    ///
    /// It leaves the scale of game time alone, so a pause or slow motion can begin or end meanwhile.
    fn hit_stop(&mut self, seconds: f32);
}

mod sealed {
    /// Keeps [`Feel`](super::Feel) free to gain methods.
    pub trait Sealed {}

    impl Sealed for engine_core::Ctx<'_> {}
}

impl Feel for Ctx<'_> {
    fn burst(&mut self, particles: &Particles, at: Vec2) {
        ask(self, "burst", Effect::Burst { particles: *particles, at });
    }

    fn clear_particles(&mut self) {
        ask(self, "clear_particles", Effect::Clear);
    }

    fn shake(&mut self, pixels: f32, seconds: f32) {
        ask(self, "shake", Effect::Shake { pixels, seconds });
    }

    fn flash(&mut self, color: Color, seconds: f32) {
        ask(self, "flash", Effect::Flash { color, seconds });
    }

    fn hit_stop(&mut self, seconds: f32) {
        match within("the time", seconds, 0.0) {
            Ok(()) => {
                let ticks = ticks::whole(seconds.into(), self.time.tick_rate()) as u32;
                self.time.freeze_ticks(ticks.max((seconds > 0.0).into()));
            }
            Err(why) => self.faults.report(format_args!("`hit_stop` did nothing: {why}")),
        }
    }
}

fn ask(ctx: &mut Ctx, method: &str, effect: Effect) {
    let checked = match ctx.attached::<Anim>() {
        Some(_) => effect.check(),
        None => Err("the game has no `Anim`. Add it with `Game::plugin`.".into()),
    };
    match checked {
        Ok(()) => ctx.events.send(Cue { effect, when: Moment::of(ctx.time), scene: ctx.visit() }),
        Err(why) => ctx.faults.report(format_args!("`{method}` did nothing: {why}")),
    }
}

/// One event for all of them, so that presentation has them in order. A frame may span many ticks,
/// so each says which it is from.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Cue {
    effect: Effect,
    when: Moment,
    /// The events in a save are not shown, so they need none.
    #[serde(skip)]
    scene: Option<SceneVisit>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Effect {
    Burst { particles: Particles, at: Vec2 },
    Clear,
    Shake { pixels: f32, seconds: f32 },
    Flash { color: Color, seconds: f32 },
}

impl Effect {
    fn check(&self) -> Result<(), String> {
        match *self {
            Self::Burst { at, .. } if !at.is_finite() => {
                Err(format!("the place is {at}, and must be finite."))
            }
            Self::Burst { ref particles, .. } => particles.check(),
            Self::Clear => Ok(()),
            Self::Shake { pixels, seconds } => {
                within("the strength", pixels, 0.0)?;
                within("the time", seconds, 0.0)
            }
            Self::Flash { seconds, .. } => within("the time", seconds, 0.0),
        }
    }
}
