//! Running a game: tick by tick, or against time that a host hands in.

mod game_loop;
mod handle;
mod harness;
mod network;
mod pace;
mod presenter;
mod probe;
mod route;
mod service;
mod simulation;
mod state;
mod suspend;
mod tape;
mod turns;

pub use game_loop::{GameLoop, Subscription};
pub use handle::{LoopHandle, LoopState, LoopStatus};
pub use harness::{DeterminismError, Harness};
pub(crate) use network::Connection;
pub use network::Network;
pub use pace::Advance;
pub use probe::Lap;
pub(crate) use route::Interceptor;
pub use route::{Intercept, Relay};
pub use service::Service;
pub use simulation::Simulation;
pub use state::Snapshot;
pub(crate) use state::State;
pub use suspend::Leave;
pub use tape::{Cue, Tape};
