//! A game's code, and all that a system is handed besides the world.

mod code;
mod commands;
mod counters;
mod ctx;
mod error;
mod events;
mod faults;
mod game;
mod identity;
mod inbox;
mod outbox;
mod scenes;
mod systems;
mod tools;

pub(crate) use code::Code;
pub use commands::Commands;
pub use counters::Counters;
pub use ctx::Ctx;
pub use error::GameError;
pub(crate) use events::Unsent;
pub use events::{EventLog, Events};
pub use faults::{Fault, Faults};
pub use game::{Game, Plugin};
pub use identity::Identity;
pub(crate) use inbox::Inbox;
pub use outbox::Outbox;
pub use scenes::{Scene, Scenes};
pub(crate) use scenes::{SceneCode, Transition};
pub(crate) use systems::System;
pub use systems::{Phase, Systems};
pub use tools::DebugView;
pub(crate) use tools::PresentSystem;
