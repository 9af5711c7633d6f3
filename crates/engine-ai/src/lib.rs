//! Things that find their own way, the same on every platform and after any rollback.
//!
//! | To | Add the [`Ai`] plugin, and use |
//! |---|---|
//! | turn and move | [`Steering`], or [`turn_toward`] alone |
//! | go to or from something | [`Seek`], [`Arrive`], [`Pursue`], [`Flee`], [`Evade`] |
//! | roam, flock, or go round things | [`Wander`], [`Flock`], [`Avoid`], [`Urge`] |
//! | lead one agent through a [`CostGrid`] | [`PathFinder`], [`FollowPath`] |
//! | lead a crowd through one | [`FlowField`], [`FollowFlow`] |
//! | see, hear and remember | [`Senses`], [`Awareness`], [`Noticeable`], [`Disturbance`] |
//! | find what is near | [`Neighbors`] |
//!
//! ```
//! use engine_ai::*;
//! use engine_core::*;
//!
//! fn launch(world: &mut World, _: &mut Ctx) {
//!     let ship = world.spawn((Position(vec2(0.0, 500.0)),));
//!     world.spawn((Position(Vec2::ZERO), Rotation(0.0), Steering::new(200.0, 1.0).toward(ship)));
//! }
//!
//! let mut simulation = Simulation::new(Game::new("Missile").plugin(Ai::default()).on_start(launch))?;
//! simulation.run(30);
//! let heading = simulation.world().read::<&Rotation>().first().unwrap().0;
//! assert!((heading - 0.5).abs() < 1e-5);
//! # Ok::<(), GameError>(())
//! ```

#![warn(missing_debug_implementations)]

mod check;
mod error;
mod grid;
mod neighbors;
mod plugin;
mod search;
mod senses;
mod steering;
mod turn;
mod walls;

pub use error::{GridError, PathError};
pub use grid::CostGrid;
pub use neighbors::Neighbors;
pub use plugin::Ai;
pub use search::{FlowField, Path, PathFinder};
pub use senses::{
    Awareness, Disturbance, Forgotten, Heard, Lost, Memory, Noticeable, Senses, Spotted,
};
pub use steering::{
    Arrive, Avoid, Evade, Flee, Flock, FollowFlow, FollowPath, Goal, Obstacle, Pursue, Seek,
    Steering, Urge, Wander,
};
pub use turn::turn_toward;

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/steering.md")]
#[doc = include_str!("../../../docs/paths.md")]
#[doc = include_str!("../../../docs/senses.md")]
struct Manual;
