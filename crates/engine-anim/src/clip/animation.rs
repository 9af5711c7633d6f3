//! The component: which clip plays, how, and how far it has come.

use engine_core::{AssetId, Name};
use serde::{Deserialize, Serialize};

use super::timeline::Place;
use crate::ticks::amount;

/// Plays a clip of an [`Atlas`](engine_core::Atlas) on the entity's `Sprite`. It sets the sprite's
/// image and frame, and leaves its tint, flips, size and z alone. An entity with no sprite is given
/// one, unless its prefab has a presentation section.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn spawn_hero(world: &mut World, ctx: &mut Ctx) {
///     let atlas = ctx.assets.id("hero.json");
///     world.spawn((Position::default(), Animation::new(atlas, "idle")));
/// }
///
/// fn choose_clips(world: &mut World, _: &mut Ctx) {
///     for (animation, velocity) in world.query::<(&mut Animation, &Velocity)>() {
///         animation.play(if velocity.x == 0.0 { "idle" } else { "run" });
///     }
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Animation {
    /// Change it for another skin, and the clip goes on from where it is.
    pub atlas: AssetId,
    #[serde(default)]
    pub(super) clip: Name,
    /// 1 is as the artist timed it, and 0 holds the frame.
    #[serde(default = "usual_speed")]
    pub speed: f32,
    /// Whether it goes round for ever. `None` leaves that to the clip, which does unless it has a
    /// repeat count.
    #[serde(default)]
    pub looping: Option<bool>,
    /// Whether it counts real time, which runs on through slow motion and freezes.
    #[serde(default)]
    pub real: bool,
    /// Whether it plays once, and its entity is despawned in the tick after it has ended.
    #[serde(default)]
    pub then_despawn: bool,
    #[serde(default)]
    pub(super) stopped: bool,
    #[serde(default)]
    pub(super) done: bool,
    #[serde(default)]
    frame: u32,
    #[serde(default)]
    elapsed: u64,
    #[serde(default)]
    round: u32,
    #[serde(default)]
    pub(super) shown: Option<u32>,
    /// Where the clip was last found among the atlas's. It is checked before each use.
    #[serde(skip)]
    pub(super) hint: u32,
}

const fn usual_speed() -> f32 {
    1.0
}

impl Animation {
    /// Plays the clip of this name. The name of a frame is a clip that stands still.
    pub fn new(atlas: AssetId, clip: impl Into<Name>) -> Self {
        Self {
            atlas,
            clip: clip.into(),
            speed: usual_speed(),
            looping: None,
            real: false,
            then_despawn: false,
            stopped: false,
            done: false,
            frame: 0,
            elapsed: 0,
            round: 0,
            shown: None,
            hint: 0,
        }
    }

    /// Plays an atlas's default clip, whose name is empty: its first, or all of its frames if it
    /// has none.
    pub fn of(atlas: AssetId) -> Self {
        Self::new(atlas, "")
    }

    /// Sets [`speed`](Self#structfield.speed).
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Ends on the last frame. A clip with a repeat count plays that often first, and a ping-pong
    /// without one goes there and back.
    pub fn once(self) -> Self {
        Self { looping: Some(false), ..self }
    }

    /// Goes round for ever, even if the clip has a repeat count.
    pub fn looping(self) -> Self {
        Self { looping: Some(true), ..self }
    }

    /// Sets [`real`](Self#structfield.real).
    pub fn real(self) -> Self {
        Self { real: true, ..self }
    }

    /// Sets [`then_despawn`](Self#structfield.then_despawn).
    pub fn then_despawn(self) -> Self {
        Self { then_despawn: true, ..self }
    }

    /// Changes to another clip, as [`Animation::new`] would start it, but on the same clock.
    ///
    /// For the clip that it has, this only undoes [`stop`](Self::stop), so call it every tick.
    pub fn play(&mut self, clip: impl Into<Name>) -> &mut Self {
        let clip = clip.into();
        if clip != self.clip {
            *self = Self { real: self.real, shown: self.shown, ..Self::new(self.atlas, clip) };
        }
        self.stopped = false;
        self
    }

    /// Like [`play`](Self::play), but [`once`](Self::once). It then stays on its last frame, until
    /// another is played or it is [restarted](Self::restart).
    pub fn play_once(&mut self, clip: impl Into<Name>) -> &mut Self {
        self.play(clip).looping = Some(false);
        self
    }

    /// Holds the frame that it shows. Playing the same clip goes on from there.
    pub fn stop(&mut self) {
        self.stopped = true;
    }

    /// Plays its clip from the start.
    pub fn restart(&mut self) {
        self.set_frame(0);
        (self.round, self.stopped) = (0, false);
    }

    /// Goes to the start of a [frame](Self::frame), or of the last if there are fewer.
    pub fn set_frame(&mut self, frame: u32) {
        (self.frame, self.elapsed, self.done) = (frame, 0, false);
    }

    /// The name of the clip.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Which frame of the clip it is on, from 0 in the order of playing.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// The index in the atlas of the frame that it last showed, as a `Slice` takes it.
    pub fn atlas_frame(&self) -> Option<u32> {
        self.shown
    }

    /// Whether it is neither stopped nor done.
    pub fn is_playing(&self) -> bool {
        !(self.stopped || self.done)
    }

    /// Whether it has played to its end.
    pub fn is_finished(&self) -> bool {
        self.done
    }

    #[inline]
    pub(super) fn place(&self) -> Place {
        Place { round: self.round, frame: self.frame, elapsed: self.elapsed }
    }

    #[inline]
    pub(super) fn set_place(&mut self, place: Place) {
        Place { round: self.round, frame: self.frame, elapsed: self.elapsed } = place;
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), String> {
        amount("the speed", self.speed)
    }
}
