//! Keeps a game between runs: saves, replays, stored documents and score tables.

#![forbid(unsafe_code)]

mod coding;
mod error;
mod replay;
mod save;
mod scores;
mod service;
mod store;

pub use error::{Error, ErrorKind};
pub use replay::{Ending, Playback, Recorder, Replay};
pub use save::{Migrations, Save};
pub use scores::{Score, ScoreTable, Standings};
pub use service::{Autosave, Document, Slot, Storage};
pub use store::{DocumentStore, Found, SetAside};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/storage.md")]
struct StorageManual;

/// Runs the examples of the manual's page on replays.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/replays.md")]
struct ReplaysManual;
