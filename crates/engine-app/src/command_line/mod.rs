//! The command line: a game's own arguments, and the flags that every game has.

mod args;
mod files;
mod flags;

pub use args::Args;
pub(crate) use flags::{Flags, help};
