//! The plugin.

use engine_core::{Component, Game, Phase, Plugin, Teleported};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::feel::{self, Cue};
use crate::follow::CameraMoved;
use crate::{
    Animation, ClipFinished, ClipLooped, Emitter, Follow, TweenFinished, Tweens, clip, follow,
    tween,
};

/// The plugin that plays every [`Animation`], runs all [`Tweens`] and moves each camera with a
/// [`Follow`], in that order, in `Phase::Late`. It also draws each [`Emitter`], and what is asked
/// for through [`Feel`](crate::Feel).
///
/// What a later system changes takes effect in the next tick.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// let game = Game::new("Lively").plugin(Anim::default());
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Anim {
    max_particles: u32,
}

impl Default for Anim {
    fn default() -> Self {
        Self { max_particles: 100_000 }
    }
}

impl Anim {
    /// The name of the system that plays clips, by which `Systems` can switch it off.
    pub const CLIPS: &str = "engine.clips";
    /// Likewise, of the one that runs tweens.
    pub const TWEENS: &str = "engine.tweens";
    /// Likewise, of the one that moves cameras.
    pub const FOLLOW: &str = "engine.follow";
    /// The largest argument of [`Anim::max_particles`].
    pub const MAX_PARTICLES: u32 = 4_000_000;

    /// The most particles that are alive at once: 100,000 unless this is called. While so many are,
    /// new ones are dropped. The first particle takes the memory for all, 104 bytes each.
    pub const fn max_particles(self, max_particles: u32) -> Self {
        Self { max_particles }
    }
}

impl Plugin for Anim {
    fn build(&self, game: Game) -> Game {
        let (cap, most) = (self.max_particles, Self::MAX_PARTICLES);
        if cap > most {
            return game.refuse(format_args!("`max_particles` is {cap}. Give at most {most}."));
        }
        // `Feel` looks for the plugin among the attachments.
        let game = named::<Cue>(game.attach(self.clone()), "engine.feel");
        let game = game.register::<Emitter>("engine.emitter").validate(Emitter::check);
        let game = named::<Animation>(game, "engine.animation").validate(Animation::check);
        let game = named::<Tweens>(game, "engine.tweens").validate(Tweens::check);
        let game = named::<Follow>(game, "engine.follow").validate(Follow::check);
        let game = named::<ClipFinished>(game, "engine.clip_finished");
        let game = named::<ClipLooped>(game, "engine.clip_looped");
        let game = named::<TweenFinished>(game, "engine.tween_finished");
        named::<CameraMoved>(game, "engine.camera_moved")
            // The mark is gone by the next tick, and a camera must not miss one made after its turn.
            .track::<Teleported>()
            .system_named(Phase::Late, Self::CLIPS, clip::play)
            .system_named(Phase::Late, Self::TWEENS, tween::run)
            .system_named(Phase::Late, Self::FOLLOW, follow::aim)
            .on_start(|_, ctx| ctx.events.reserve::<Cue>(64))
            .present(follow::smooth)
            .present(move |world, present| feel::show(world, present, cap as usize))
    }
}

/// They all lead to events, so none can be a prefab's presentation.
pub(crate) fn named<T: Component + Serialize + DeserializeOwned>(
    game: Game,
    name: &'static str,
) -> Game {
    game.register::<T>(name).simulation_only::<T>()
}
