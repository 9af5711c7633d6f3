//! Which chunks are where, and the news of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::StoredChunk;
use crate::{Chunk, ChunkGrid, Point};

/// The resource that [`Streaming`](crate::Streaming) keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunks {
    /// It is saved, so an old world keeps its size of chunk if the game's changes.
    pub(super) grid: ChunkGrid,
    /// Those that count towards the cap.
    pub(super) slots: ByChunk<Slot>,
    /// Those that have left the world, and that no store is known to have.
    pub(super) parked: ByChunk<Parked>,
    pub(super) is_settled: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Slot {
    pub(super) state: State,
    /// Of what it waits for: the store's answer, or a second try at entering or leaving.
    pub(super) retry: Retry,
    /// Worked out anew in each tick.
    #[serde(skip)]
    pub(super) need: Need,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum State {
    Asked,
    /// It waits for its turn to enter. With nothing stored, it is new.
    Ready(Option<StoredChunk>),
    Loaded {
        /// Whether it has to be stored even if it is empty, lest what was taken from it come back.
        has_past: bool,
        /// See [`Parked::is_doubtful`].
        is_doubtful: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Parked {
    pub(super) contents: StoredChunk,
    pub(super) write: Retry,
    /// Whether an earlier write of the chunk may yet be answered, and be taken for this one. If so
    /// it is read back instead.
    pub(super) is_doubtful: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Retry {
    /// The tick of the next try.
    pub(super) due: u64,
    pub(super) tries: u8,
}

impl Retry {
    /// Each wait is twice the last, from 2 seconds to 32, so that a slow store is not swamped.
    pub(super) fn tried(&mut self, time: &engine_core::Time) {
        self.due = time.tick() + (u64::from(time.tick_rate()) << (self.tries.min(4) + 1));
        self.tries = self.tries.saturating_add(1);
    }
}

/// How much a chunk is wanted. The least is wanted most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// With the bits of a distance, which sort as it does.
    Near(u32),
    /// It is between an observer's two radii.
    Lingering(u32),
    #[default]
    Far,
}

impl Slot {
    pub(super) fn is_loaded(&self) -> bool {
        matches!(self.state, State::Loaded { .. })
    }
}

impl Chunks {
    pub(super) fn new(grid: ChunkGrid) -> Self {
        let (slots, parked) = (ByChunk(BTreeMap::new()), ByChunk(BTreeMap::new()));
        Self { grid, slots, parked, is_settled: false }
    }

    /// How the world is cut.
    pub fn grid(&self) -> ChunkGrid {
        self.grid
    }

    /// Whether a chunk's entities are in the world.
    pub fn is_loaded(&self, chunk: Chunk) -> bool {
        self.slots.0.get(&chunk).is_some_and(Slot::is_loaded)
    }

    /// Likewise for the chunk of a point. Keep a player from walking where this does not hold.
    pub fn is_loaded_at(&self, point: impl Point) -> bool {
        self.is_loaded(self.grid.chunk_at(point))
    }

    /// Those that are loaded, in order.
    pub fn loaded(&self) -> impl Iterator<Item = Chunk> {
        self.slots.0.iter().filter(|it| it.1.is_loaded()).map(|it| *it.0)
    }

    /// Whether all that is wanted is loaded, as far as the cap allows: the time to end a loading screen.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// How many have left the world and are still kept in the state.
    pub fn parked(&self) -> usize {
        self.parked.0.len()
    }
}

/// It is saved as a list of pairs, since a format's keys may have to be text.
#[derive(Clone, Debug)]
pub(super) struct ByChunk<T>(pub(super) BTreeMap<Chunk, T>);

impl<T: Serialize> Serialize for ByChunk<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByChunk<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Vec::<(Chunk, T)>::deserialize(deserializer)?.into_iter().collect()))
    }
}

/// An event: a chunk's entities have entered the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChunkLoaded(pub Chunk);

/// An event: a chunk's entities have left the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChunkUnloaded(pub Chunk);

/// An event: a chunk could not be read, written, loaded or unloaded. A fault says why. Nothing is
/// lost, and it is tried again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChunkFailed(pub Chunk);
