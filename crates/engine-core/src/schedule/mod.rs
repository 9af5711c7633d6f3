//! A game's code, and all that a system is handed besides the world.

mod commands;
mod ctx;
mod events;
mod faults;
mod game;
mod outbox;
mod systems;

pub use commands::Commands;
pub use ctx::Ctx;
pub(crate) use events::Unsent;
pub use events::{EventLog, Events};
pub use faults::{Fault, Faults};
pub(crate) use game::{Code, PresentSystem};
pub use game::{Game, GameError, Plugin};
pub use outbox::Outbox;
pub(crate) use systems::System;
pub use systems::{Phase, Systems};
