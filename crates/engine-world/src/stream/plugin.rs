//! The plugin, and its settings.

use std::fmt;
use std::sync::Arc;

use engine_core::{Ctx, Game, Phase, Plugin, Record, Rect, Rng, Vec2, Vec3, World, vec2};

use super::marks::Home;
use super::{
    ChunkFailed, ChunkLoaded, ChunkStore, ChunkUnloaded, Chunks, Observer, Scenery, Streamed,
    system,
};
use crate::{Chunk, ChunkError, ChunkGrid};

pub(super) type Maker = Arc<dyn Fn(&mut World, &mut Ctx, &mut Site) + Send + Sync>;
type Migration = Arc<dyn Fn(&mut Record, u32) + Send + Sync>;

/// A chunk that is being made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// Which.
    pub chunk: Chunk,
    /// What it covers. See [`ChunkGrid::rect`].
    pub rect: Rect,
    /// Its corner with the least coordinates.
    pub corner: Vec3,
    /// Random numbers that depend on the game's seed and on the chunk alone. `ctx.rng`'s depend on
    /// the order of visits too, though its forks do not.
    pub rng: Rng,
}

impl Site {
    /// One in [`rect`](Self::rect), and not on the borders that belong to the next chunks.
    pub fn random_point(&mut self) -> Vec2 {
        let Rect { min, max } = self.rect;
        let point = min + vec2(self.rng.unit(), self.rng.unit()) * (max - min);
        Vec2::select(point.cmplt(max), point, min)
    }
}

/// The plugin that loads the chunks around each [`Observer`], and unloads the rest. It runs in
/// `Phase::Input`, after the systems added before it, and keeps the resource [`Chunks`].
#[derive(Clone)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Streaming {
    grid: Result<ChunkGrid, ChunkError>,
    pub(super) budget: u32,
    pub(super) max_chunks: u32,
    pub(super) hold: f32,
    pub(super) margin: f32,
    pub(super) generate: Option<Maker>,
    pub(super) decorate: Option<Maker>,
    pub(super) migrate: Option<Migration>,
    pub(super) store: Option<Arc<dyn ChunkStore>>,
}

impl Streaming {
    /// The name of its system, by which `Systems` can switch it off.
    pub const SYSTEM: &str = "engine.streaming";
    /// The most for [`Streaming::max_chunks`].
    pub const MAX_CHUNKS: u32 = 1 << 16;

    /// For a 2D game, by `Position`. See [`ChunkGrid::flat`].
    pub fn flat(chunk_size: f32) -> Self {
        Self::over(ChunkGrid::flat(chunk_size))
    }

    /// For a 3D game with a ground, by `Position3`.
    pub fn columns(chunk_size: f32) -> Self {
        Self::over(ChunkGrid::columns(chunk_size))
    }

    /// For a 3D game that is endless up and down too.
    pub fn cubes(chunk_size: f32) -> Self {
        Self::over(ChunkGrid::cubes(chunk_size))
    }

    fn over(grid: Result<ChunkGrid, ChunkError>) -> Self {
        let (generate, decorate, migrate, store) = Default::default();
        Self {
            grid,
            budget: 4,
            max_chunks: 1024,
            hold: 120.0,
            margin: 0.0,
            generate,
            decorate,
            migrate,
            store,
        }
    }

    /// Has a chunk filled at the first visit, with [`Streamed`] entities. One that this leaves
    /// without any, and that has none when it leaves, is not stored, and so is generated again.
    pub fn generate(
        self,
        make: impl Fn(&mut World, &mut Ctx, &mut Site) + Send + Sync + 'static,
    ) -> Self {
        Self { generate: Some(Arc::new(make)), ..self }
    }

    /// Has a chunk given its [`Scenery`] at every visit, once its other entities are there.
    pub fn decorate(
        self,
        make: impl Fn(&mut World, &mut Ctx, &mut Site) + Send + Sync + 'static,
    ) -> Self {
        Self { decorate: Some(Arc::new(make)), ..self }
    }

    /// Sets the most chunks that enter the world in a tick, which is 4. As many may leave it, be
    /// asked of the store, and be written to it.
    pub fn budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// Sets the most chunks that are loaded or on their way, which is 1,024. The nearest are kept.
    pub fn max_chunks(self, max_chunks: u32) -> Self {
        Self { max_chunks, ..self }
    }

    /// Has a [`Streamed`] entity disabled while it is within this of a chunk that is not loaded, and
    /// not only while it is in one. With physics, give more than half of the largest body, so that
    /// none runs without the floor that it rests on. It is at most the size of a chunk.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Has chunks that have left kept outside the state. Without a store they all stay in it, and so
    /// in each save.
    pub fn store(self, store: impl ChunkStore) -> Self {
        Self { store: Some(Arc::new(store)), ..self }
    }

    /// Sets how long a chunk that has left stays in the state before it is written, which is 120
    /// seconds of ticks. A snapshot or a save that is no older than this fits the store exactly, so
    /// keep it above the time between saves.
    pub fn hold(self, seconds: f32) -> Self {
        Self { hold: seconds, ..self }
    }

    /// Has a chunk that an older [version](Game::version) of the game stored brought up to date as
    /// it is loaded. `migrate` is given that version.
    pub fn migrate(self, migrate: impl Fn(&mut Record, u32) + Send + Sync + 'static) -> Self {
        Self { migrate: Some(Arc::new(migrate)), ..self }
    }

    fn check(&self) -> Result<ChunkGrid, String> {
        let Self { budget, max_chunks, hold, margin, .. } = *self;
        let grid = self.grid.map_err(|error| error.to_string())?;
        if budget == 0 {
            Err("with a budget of 0 no chunk would load. Give 1 or more.".into())
        } else if !(1..=Self::MAX_CHUNKS).contains(&max_chunks) {
            Err(format!(
                "there cannot be {max_chunks} chunks at most. Give 1 to {}.",
                Self::MAX_CHUNKS
            ))
        } else if !(0.0..=1e9).contains(&hold) {
            Err(format!("chunks cannot be held for {hold} seconds. Give 0 to 1e9."))
        } else if !(0.0..=grid.size()).contains(&margin) {
            Err(format!("the margin cannot be {margin}. Give 0 up to the size of a chunk."))
        } else {
            Ok(grid)
        }
    }
}

impl Plugin for Streaming {
    fn build(&self, game: Game) -> Game {
        let (grid, settings) = match self.check() {
            Ok(grid) => (grid, self.clone()),
            Err(reason) => return game.refuse(format_args!("cannot stream the world: {reason}")),
        };
        game.register::<Chunks>("engine.chunks")
            .register::<Observer>("engine.observer")
            .validate(Observer::check)
            .simulation_only::<Observer>()
            .register::<Streamed>("engine.streamed")
            .simulation_only::<Streamed>()
            .register::<Scenery>(Scenery::NAME)
            .simulation_only::<Scenery>()
            .register::<Home>(Home::NAME)
            .register::<ChunkLoaded>("engine.chunk_loaded")
            .register::<ChunkUnloaded>("engine.chunk_unloaded")
            .register::<ChunkFailed>("engine.chunk_failed")
            .resource(Chunks::new(grid))
            .system_named(Phase::Input, Self::SYSTEM, move |world, ctx| {
                system::stream(&settings, world, ctx)
            })
    }
}

impl fmt::Debug for Streaming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streaming").field("grid", &self.grid).finish_non_exhaustive()
    }
}
