//! The component: which clip a model plays, and which ones it is fading from.

use std::mem;

use engine_core::{AssetId, Name, Posture};
use serde::{Deserialize, Serialize};

use crate::ticks::amount;

/// One clip under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Playing {
    pub(super) clip: Name,
    pub(super) speed: f32,
    pub(super) once: bool,
    pub(super) weight: f32,
    /// Ticks, in fixed point.
    pub(super) elapsed: u64,
    pub(super) round: u32,
    pub(super) done: bool,
}

/// Plays the clips of a glTF file on the entity's `Model`, by keeping its [`Posture`]. An entity with
/// no model is given one, unless its prefab has a presentation section.
///
/// A change of clip is a cross-fade, which may itself be cut short by the next.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn spawn_fox(world: &mut World, ctx: &mut Ctx) {
///     let fox = ctx.assets.id("fox.glb");
///     world.spawn((Position3::default(), Animation3::new(fox, "Survey")));
/// }
///
/// fn choose_clips(world: &mut World, _: &mut Ctx) {
///     for (animation, velocity) in world.query::<(&mut Animation3, &Velocity3)>() {
///         animation.play(if velocity.length() < 0.1 { "Survey" } else { "Run" });
///     }
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Animation3 {
    /// The file whose clips it plays, and which it has the `Model` show.
    pub model: AssetId,
    #[serde(default)]
    pub(super) clip: Name,
    /// 1 is as the artist timed it, and 0 holds the pose.
    #[serde(default = "one")]
    pub speed: f32,
    /// The seconds that a change of clip takes: 0.2 by default. With 0 it is a cut.
    #[serde(default = "usual_fade")]
    pub fade: f32,
    /// Whether it ends on the clip's last pose, and does not go round.
    #[serde(default)]
    pub once: bool,
    /// Whether it counts real time, which runs on through slow motion and freezes.
    #[serde(default)]
    pub real: bool,
    #[serde(default)]
    pub(super) elapsed: u64,
    #[serde(default)]
    pub(super) round: u32,
    #[serde(default)]
    pub(super) done: bool,
    /// The clips that came before. This one has the weight that they leave of 1.
    #[serde(default)]
    pub(super) fading: [Option<Playing>; Posture::MAX_CLIPS - 1],
}

const fn one() -> f32 {
    1.0
}

const fn usual_fade() -> f32 {
    0.2
}

impl Animation3 {
    /// Plays the clip of this name, round and round. One that has no name in its file has its number.
    pub fn new(model: AssetId, clip: impl Into<Name>) -> Self {
        Self {
            model,
            clip: clip.into(),
            speed: one(),
            fade: usual_fade(),
            once: false,
            real: false,
            elapsed: 0,
            round: 0,
            done: false,
            fading: Default::default(),
        }
    }

    /// Plays a model's [default clip](engine_core::ModelAsset::find_clip), if it has any.
    pub fn of(model: AssetId) -> Self {
        Self::new(model, "")
    }

    /// Sets [`speed`](Self#structfield.speed).
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`fade`](Self#structfield.fade).
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// Sets [`once`](Self#structfield.once).
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Sets [`real`](Self#structfield.real).
    pub fn real(self) -> Self {
        Self { real: true, ..self }
    }

    /// Fades to another clip, at its own speed and round and round. A looping clip that has yet to
    /// fade out goes on from where it is, and any other starts at its start.
    ///
    /// For the clip that it has this only undoes [`once`](Self::once), so call it every tick.
    pub fn play(&mut self, clip: impl Into<Name>) -> &mut Self {
        self.change_to(clip.into());
        (self.once, self.done) = (false, false);
        self
    }

    fn change_to(&mut self, clip: Name) {
        if clip == self.clip {
            return;
        }
        let old = self.current();
        let earlier = self.fading.iter_mut().find_map(|it| it.take_if(|it| it.clip == clip));
        let Playing { elapsed, round, .. } = earlier.filter(|it| !it.once).unwrap_or_default();
        (self.clip, self.elapsed, self.round) = (clip, elapsed, round);
        (self.speed, self.once, self.done) = (one(), false, false);

        let weight = |it: &Option<Playing>| it.as_ref().map_or(-1.0, |it| it.weight);
        let faintest = self.fading.iter_mut().min_by(|a, b| weight(a).total_cmp(&weight(b)));
        if let Some(place) = faintest.filter(|_| old.weight > 0.0) {
            // With no room, the faintest gives its weight to the one that replaces it.
            let more = mem::take(place).map_or(0.0, |it| it.weight);
            *place = Some(Playing { weight: old.weight + more, ..old });
        }
    }

    /// Like [`play`](Self::play), but [`once`](Self::once). It then holds its last pose, until
    /// another is played or it is [restarted](Self::restart).
    pub fn play_once(&mut self, clip: impl Into<Name>) -> &mut Self {
        self.change_to(clip.into());
        self.once = true;
        self
    }

    /// Cuts to the start of its clip.
    pub fn restart(&mut self) {
        (self.elapsed, self.round, self.done) = (0, 0, false);
    }

    /// The name of the clip that it plays, or is fading to.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// How much that clip counts: 1 when the fade is over.
    pub fn weight(&self) -> f32 {
        let left = 1.0 - self.fading.iter().flatten().map(|it| it.weight).sum::<f32>();
        if left > 1e-6 { left } else { 0.0 }
    }

    /// Whether it has played to its end.
    pub fn is_finished(&self) -> bool {
        self.done
    }

    pub(super) fn current(&self) -> Playing {
        let Self { speed, once, elapsed, round, done, .. } = *self;
        Playing {
            clip: self.clip.clone(),
            speed,
            once,
            weight: self.weight(),
            elapsed,
            round,
            done,
        }
    }

    /// Takes a share of the whole weight from the earlier clips, from each by what it has.
    pub(super) fn fade_by(&mut self, share: f32) {
        let theirs = 1.0 - self.weight();
        let kept = if theirs - share > 1e-4 { (theirs - share) / theirs } else { 0.0 };
        for earlier in &mut self.fading {
            earlier.iter_mut().for_each(|it| it.weight *= kept);
            earlier.take_if(|it| it.weight <= 0.0);
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        for earlier in self.fading.iter().flatten() {
            amount("a weight", earlier.weight)?;
        }
        amount("the speed", self.speed).and(amount("the fade", self.fade))
    }
}
