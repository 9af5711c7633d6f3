//! Chunks that come and go around observers.
//!
//! A chunk that leaves is first *parked*: its entities stay in the state, as a record. It is written
//! to the store only after the hold, and dropped only when the store has said that it has it. So a
//! rollback within the hold undoes no write: whatever was written since was parked already.

mod chunks;
mod exchange;
mod marks;
mod plugin;
mod residents;
mod roaming;
mod store;
mod stored;
mod system;

pub use self::chunks::{ChunkFailed, ChunkLoaded, ChunkUnloaded, Chunks};
pub use self::marks::{Observer, Scenery, Streamed};
pub use self::plugin::{Site, Streaming};
pub use self::store::{ChunkRequest, ChunkStore, HostStore};
pub use self::stored::StoredChunk;
