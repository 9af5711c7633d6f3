//! Worlds too large to load, and arenas that close in. All of it is the same on every platform and
//! after a rollback.
//!
//! ```
//! use engine_core::*;
//! use engine_world::*;
//!
//! fn plant(world: &mut World, _: &mut Ctx, site: &mut Site) {
//!     world.spawn((Position(site.random_point()), Shape::circle(8.0), Streamed));
//! }
//!
//! let game = Game::new("Forest")
//!     .plugin(Streaming::flat(256.0).generate(plant))
//!     .on_start(|world, _| _ = world.spawn((Position(Vec2::ZERO), Observer::new(100.0))));
//! // The four chunks that meet at the origin.
//! assert_eq!(Harness::new(game).run(1).world().read::<&Shape>().count(), 4);
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | load a world around its players | [`Streaming`], [`Observer`], [`Streamed`], [`Scenery`], [`Chunks`] |
//! | keep it out of memory | [`ChunkStore`], [`HostStore`] |
//! | go between points and chunks | [`ChunkGrid`], [`Chunk`] |
//! | shape terrain | [`Noise`] |
//! | drive players together | [`Zone`] |

#![warn(missing_debug_implementations)]

mod chunk;
mod error;
mod noise;
mod stream;
mod zone;

pub use chunk::{Chunk, ChunkGrid, Point};
pub use error::{ChunkError, ZoneError};
pub use noise::Noise;
pub use stream::{
    ChunkFailed, ChunkLoaded, ChunkRequest, ChunkStore, ChunkUnloaded, Chunks, HostStore, Observer,
    Scenery, Site, StoredChunk, Streamed, Streaming,
};
pub use zone::{Ring, Zone, ZonePhase, ZoneStage, ZoneState};

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/streaming.md")]
#[doc = include_str!("../../../docs/zone.md")]
struct Manual;
