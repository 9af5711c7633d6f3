//! Prefabs: plans of entities, written in code or read from files.
//!
//! Packs are checked and decoded once, when the game starts, into a [`Library`] that lives with the
//! world's registry. A spawn then only clones what is there.

mod check;
mod decode;
mod describe;
mod error;
mod inherit;
mod layout;
mod library;
mod order;
mod pack;
mod properties;
mod spawn;
mod tree;

pub use error::{PrefabError, PrefabMistake};
pub(crate) use library::Library;
pub use pack::{Prefab, PrefabPack};
pub(crate) use spawn::Aftermath;
pub use spawn::Spawn;
pub use tree::PackNode;

/// The longest name of a prefab or a child, in bytes.
const MAX_NAME: usize = 128;
