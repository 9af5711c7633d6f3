//! The components of streaming.

use engine_core::{Entity, Position, Position3, Vec3, View};
use serde::{Deserialize, Serialize};

use crate::chunk::Cut;
use crate::{Chunk, ChunkGrid};

/// Has the chunks around its entity loaded. Distances are to the nearest part of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Observer {
    /// A chunk that comes this near is loaded.
    pub load: f32,
    /// It stays until it is further than this from every observer, so that pacing over a border
    /// loads nothing twice. Less than `load` counts as that.
    pub unload: f32,
}

impl Observer {
    /// Chunks are unloaded a quarter further out.
    pub const fn new(load: f32) -> Self {
        Self { load, unload: (load * 1.25).min(f32::MAX) }
    }

    /// Sets [`unload`](Self#structfield.unload).
    pub const fn unload(self, unload: f32) -> Self {
        Self { unload, ..self }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let Self { load, unload } = *self;
        if !(load >= 0.0 && load.is_finite()) {
            Err(format!("the radius to load is {load}. Give a finite one of 0 or more."))
        } else if !unload.is_finite() {
            Err(format!("the radius to unload is {unload}. Give a finite one."))
        } else {
            Ok(())
        }
    }
}

/// Has an entity and its descendants leave with the chunk that it stands in, and come back as they
/// were. It counts only while the entity has no parent, so what is picked up stays with its carrier.
///
/// While it stands where nothing is loaded, it is disabled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Streamed;

/// Has an entity despawned when its chunk leaves, or its parent does, and not stored. It is for what
/// [`Streaming::decorate`](crate::Streaming::decorate) makes again each time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenery;

impl Scenery {
    pub(super) const NAME: &str = "engine.scenery";
}

/// What streaming knows of an entity with either mark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Home {
    /// The loaded chunk that it leaves with.
    pub(super) chunk: Option<Chunk>,
    /// Whether it has been disabled for being off the loaded ground.
    pub(super) is_resting: bool,
}

impl Home {
    pub(super) const NAME: &str = "engine.chunk_home";

    pub(super) fn of(chunk: Option<Chunk>) -> Self {
        Self { chunk, is_resting: false }
    }
}

/// Where an entity is, by the component that the grid goes by.
#[inline]
pub(super) fn place_of(view: View, entity: Entity, grid: ChunkGrid) -> Option<Vec3> {
    match grid.cut {
        Cut::Flat => view.get::<Position>(entity).map(|at| at.extend(0.0)),
        _ => view.get::<Position3>(entity).map(|at| at.0),
    }
}
