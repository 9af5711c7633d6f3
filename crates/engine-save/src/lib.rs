//! Keeps a game between runs: saves, replays, stored documents and score tables.

#![forbid(unsafe_code)]

mod coding;
mod error;

pub use error::{Error, ErrorKind};
