//! Sprites that play the clips of an atlas, values that ease from one to another, cameras that
//! follow, particles, screen shake and hit-stop. All of it counts ticks, and what the simulation
//! holds of it is the same on every platform and survives a save.
//!
//! Add the [`Anim`] plugin. Then give an entity an [`Animation`], [`Tweens`], a [`Follow`] or an
//! [`Emitter`], or call the methods of [`Feel`]. The feature `3d` adds the plugin `Anim3`, for
//! models that play their clips and cameras that orbit.
//!
//! ```
//! use engine_anim::*;
//! use engine_core::*;
//!
//! fn spawn_hero(world: &mut World, ctx: &mut Ctx) {
//!     let atlas = ctx.assets.id("hero");
//!     let grow = Tweens::default().scale(Tween::new(Vec2::ZERO, Vec2::ONE, 0.3).ease(Ease::BackOut));
//!     let hero = (Position(vec2(40.0, 90.0)), Animation::new(atlas, "run"), grow);
//!     let hero = world.spawn(hero);
//!     world.spawn((Position::default(), Camera::default(), Follow::new(hero).smoothing(0.1)));
//! }
//!
//! let atlas = Atlas::grid("hero.png", GridSheet::new(uvec2(16, 16), 8)).with_clip(Clip::new("run", 4..8));
//! let game = Game::new("Run").plugin(Anim::default()).asset("hero", atlas).on_start(spawn_hero);
//! let mut simulation = Simulation::new(game)?;
//! simulation.run(7);
//! let sprite = simulation.world().read::<&Sprite>().first().unwrap();
//! assert_eq!(sprite.frame, Some(Region::new(80, 0, 16, 16)));
//! # Ok::<(), GameError>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

mod clip;
mod feel;
mod follow;
mod particles;
mod plugin;
#[cfg(feature = "3d")]
mod three;
mod ticks;
mod tween;

pub use clip::{Animation, ClipFinished, ClipLooped};
pub use feel::{Comfort, Feel};
pub use follow::Follow;
pub use particles::{Emitter, Particles};
pub use plugin::Anim;
#[cfg(feature = "3d")]
pub use three::{Anim3, Animation3, Orbit};
pub use tween::{Ease, Tween, TweenFinished, Tweened, Tweens};

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/animation.md")]
#[doc = include_str!("../../../docs/cameras.md")]
#[doc = include_str!("../../../docs/feel.md")]
struct Manual;
