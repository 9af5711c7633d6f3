//! How a game's systems reach the store: requests leave through the outbox, and answers come back
//! as messages. So a replay holds the answers, and needs no store.

mod autosave;
mod bindings;
mod claims;
pub(crate) mod clerk;
mod handles;
mod keep;
pub(crate) mod messages;
pub(crate) mod queue;
mod recall;
mod salvage;
mod storage;
pub(crate) mod worker;

pub use autosave::Autosave;
pub use bindings::KeepBindings;
pub use handles::{Document, Slot};
pub use keep::Keep;
pub(crate) use messages::{Task, Topic, answer, ask};
pub use storage::Storage;
