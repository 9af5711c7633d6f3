//! Animation in a 3D world: models that play their clips, and cameras that orbit.

mod animation;
mod orbit;
mod system;

use engine_core::{Game, Phase, Plugin, Teleported};

pub use animation::Animation3;
pub use orbit::Orbit;

use crate::plugin::named;
use crate::{ClipFinished, ClipLooped};

/// The plugin that plays every [`Animation3`] and then moves each camera with an [`Orbit`], in
/// `Phase::Late`. It needs no [`Anim`](crate::Anim), and gets on with one.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// let game = Game::new("Solid").plugin(Anim3::default());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Anim3 {}

impl Anim3 {
    /// The name of the system that plays clips, by which `Systems` can switch it off.
    pub const CLIPS: &str = "engine.clips3";
    /// Likewise, of the one that moves cameras.
    pub const ORBIT: &str = "engine.orbit";
}

impl Plugin for Anim3 {
    fn build(&self, game: Game) -> Game {
        let game = named::<Animation3>(game, "engine.animation3").validate(Animation3::check);
        let game = named::<Orbit>(game, "engine.orbit").validate(Orbit::check);
        let game = named::<ClipFinished>(game, "engine.clip_finished");
        named::<ClipLooped>(game, "engine.clip_looped")
            // The mark is gone by the next tick, and a camera must not miss one made after its turn.
            .track::<Teleported>()
            .system_named(Phase::Late, Self::CLIPS, system::play)
            .system_named(Phase::Late, Self::ORBIT, orbit::aim)
    }
}
