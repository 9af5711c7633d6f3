//! Keeps a game between runs: saves, replays, stored documents and score tables.

#![forbid(unsafe_code)]

mod coding;
mod error;
mod replay;
mod save;

pub use error::{Error, ErrorKind};
pub use replay::{Ending, Playback, Recorder, Replay};
pub use save::{Migrations, Save};

/// Runs the examples of the manual's page on replays.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/replays.md")]
struct ReplaysManual;
