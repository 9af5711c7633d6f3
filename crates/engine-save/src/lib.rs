//! Keeps a game between runs: saves, replays, stored documents and score tables.
//!
//! ```
//! use engine_core::*;
//! use engine_save::*;
//!
//! let mut simulation = Simulation::new(Game::new("Pause"))?;
//! simulation.run(60);
//! let file = Save::of(&simulation)?.to_bytes()?;
//!
//! let mut later = Simulation::new(Game::new("Pause"))?;
//! Save::from_bytes(&file)?.load_into(&mut later, &Load::strict())?;
//! assert_eq!(later.time().tick(), 60);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | turn a world or a subtree into bytes, and back | [`Save`] |
//! | load the saves of earlier versions | [`Migrations`] |
//! | save from inside a game, or autosave | [`Storage`], [`Slot`], [`Autosave`] |
//! | keep settings or scores | [`Document`], [`ScoreTable`], [`DocumentStore`] |
//! | record a run and play it again | [`Recorder`], [`Replay`] |
//!
//! The feature `json` adds the readable form of a save. The feature `browser` adds
//! `DocumentStore::in_browser` to a build for WebAssembly.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations)]

#[cfg(any(test, all(feature = "browser", target_family = "wasm")))]
mod browser;
mod coding;
mod error;
mod replay;
mod save;
mod scores;
mod service;
mod store;

pub use error::{Error, ErrorKind};
pub use replay::{Bookmark, Ending, Playback, Recorder, Replay};
pub use save::{Migrations, Save};
pub use scores::{Score, ScoreTable, Standings};
pub use service::{Autosave, Document, Keep, KeepBindings, Slot, Storage};
pub use store::{DocumentStore, Found, SetAside};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/storage.md")]
struct StorageManual;

/// Runs the examples of the manual's page on replays.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/replays.md")]
struct ReplaysManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/saves.md")]
struct SavesManual;
