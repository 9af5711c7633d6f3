//! Sprites that play the clips of an atlas.

mod animation;
mod library;
mod system;
mod timeline;

use engine_core::{Entity, Name};
use serde::{Deserialize, Serialize};

pub use animation::Animation;
pub(crate) use system::play;

/// The event that a clip has ended. It is sent in the last tick of the last frame, so a clip that
/// is played in answer follows without a gap.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn recover(world: &mut World, ctx: &mut Ctx) {
///     for finished in ctx.events.read::<ClipFinished>().iter().filter(|it| it.clip == "hurt") {
///         if let Some(animation) = world.get_mut::<Animation>(finished.entity) {
///             animation.play("idle");
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipFinished {
    /// What has the [`Animation`].
    pub entity: Entity,
    /// The name that it was played by.
    pub clip: Name,
}

/// The event that a clip has come round to its first frame again.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn count_strides(_: &mut World, ctx: &mut Ctx) {
///     for looped in ctx.events.read::<ClipLooped>() {
///         ctx.count("strides", looped.times.into());
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipLooped {
    /// What has the [`Animation`].
    pub entity: Entity,
    /// The name that it was played by.
    pub clip: Name,
    /// How often in this tick: more than once only at a high speed.
    pub times: u32,
}
