//! Keeps a game between runs: saves, replays, stored documents and score tables.

#![forbid(unsafe_code)]

mod coding;
mod error;
mod save;

pub use error::{Error, ErrorKind};
pub use save::{Migrations, Save};
