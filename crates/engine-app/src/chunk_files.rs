//! Joins `engine-world`'s streaming to `engine-save`'s documents.

use engine_core::Ctx;
use engine_save::Document;
use engine_world::{Chunk, ChunkStore, StoredChunk};

/// Keeps each chunk of a streamed world as a document: a file in the game's data folder, or an
/// entry of a browser's IndexedDB. Add an `Autosave` for the chunks that are still in the state.
///
/// ```
/// # use engine_core::Game;
/// # use engine_save::{Autosave, Slot};
/// # use engine_world::Streaming;
/// let game = Game::new("Far")
///     .plugin(Streaming::flat(512.0).store(engine_app::ChunkFiles::new("overworld")))
///     .plugin(Autosave::new(Slot::new("overworld")));
/// ```
#[derive(Clone, Debug)]
pub struct ChunkFiles {
    name: String,
}

impl ChunkFiles {
    /// The keys are such as `overworld 3,-4,0`, so give each world a name of its own.
    ///
    /// # Panics
    /// If the name has over 27 bytes, which would leave a key no room for a far chunk.
    #[track_caller]
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        assert!(name.len() <= 27, "a world cannot be named {name:?}. Give it 27 bytes at most.");
        Self { name }
    }

    fn with<R>(&self, chunk: Chunk, work: impl FnOnce(Document<StoredChunk>) -> R) -> R {
        work(Document::new(&format!("{} {chunk}", self.name)))
    }
}

impl ChunkStore for ChunkFiles {
    fn read(&self, ctx: &mut Ctx, chunk: Chunk) {
        self.with(chunk, |file| file.read(ctx));
    }

    fn arrived(&self, ctx: &Ctx, chunk: Chunk) -> Option<Result<Option<StoredChunk>, String>> {
        let answer = self.with(chunk, |file| file.arrived(ctx))?;
        Some(answer.map(|found| found.value).map_err(|error| error.to_string()))
    }

    fn write(&self, ctx: &mut Ctx, chunk: Chunk, contents: &StoredChunk) {
        self.with(chunk, |file| file.write(ctx, contents));
    }

    fn written(&self, ctx: &Ctx, chunk: Chunk) -> Option<Result<(), String>> {
        Some(self.with(chunk, |file| file.written(ctx))?.map_err(|error| error.to_string()))
    }
}
