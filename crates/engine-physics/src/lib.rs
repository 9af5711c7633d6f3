//! Circles and axis-aligned boxes that fall, bounce and stack, with the same bits on every
//! platform; [`Terrain`] for them to land on, a [`Space`] to cast rays in, and a [`Character`] that
//! walks. Bodies that rotate, joints and 3D bodies are behind the features `rapier2d` and `rapier3d`.
//!
//! Add the [`Physics`] plugin. Then a [`Body`] and a [`Collider`] beside a `Position` are all that
//! an entity needs, and removing them or despawning it is all the clean-up.
//!
//! ```
//! use engine_core::*;
//! use engine_physics::*;
//!
//! let mut simulation = Simulation::new(Game::new("Drop").plugin(Physics::default()))?;
//! let world = simulation.world_mut();
//! let floor = Collider::rect(vec2(400.0, 20.0));
//! let floor = world.spawn((Position(vec2(0.0, 110.0)), Body::fixed(), floor));
//! let ball = world.spawn((Position(Vec2::ZERO), Body::dynamic(), Collider::circle(8.0)));
//!
//! simulation.run(60);
//! let world = simulation.world();
//! assert_eq!(world.get::<Position>(ball).unwrap().y.round(), 92.0);
//! assert!(world.resource::<Contacts>().between(ball, floor).is_some());
//! # Ok::<(), GameError>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

#[macro_use]
mod in_place;

mod bodies;
mod body;
mod broad;
mod character;
mod collider;
mod contacts;
mod convex;
mod debug;
mod geometry;
mod guard;
mod limits;
mod maps;
mod narrow;
mod plugin;
#[cfg(feature = "rapier2d")]
#[path = "rapier/two/mod.rs"]
pub mod rapier2d;
#[cfg(feature = "rapier3d")]
#[path = "rapier/three/mod.rs"]
pub mod rapier3d;
mod sensors;
mod sleep;
mod solver;
mod space;
mod step;
mod surface;
mod terrain;

pub use body::Body;
pub use character::{
    Barrier, Block, Character, Character3, CharacterError, Platformer, TopDown, Touching,
    Touching3, predict_character, step_character,
};
pub use collider::Collider;
pub use contacts::{Contact, ContactBegan, ContactEnded, Contacts};
pub use debug::PhysicsDebug;
pub use plugin::{Gravity, Physics};
pub use space::{Hit, Hits, Probe, ProbeError, Space};
pub use terrain::{Terrain, TerrainError, Tile, TileGrid};

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/characters.md")]
#[doc = include_str!("../../../docs/physics.md")]
#[doc = include_str!("../../../docs/queries.md")]
#[doc = include_str!("../../../docs/terrain.md")]
#[doc = include_str!("../../../docs/tilemaps.md")]
struct Manual;

#[cfg(all(doctest, feature = "rapier2d", feature = "rapier3d"))]
#[doc = include_str!("../../../docs/rapier.md")]
struct RapierManual;
