//! How a client is doing.

use engine_core::PlayerId;

use crate::{Reason, Traffic};

/// Where a client stands with its server.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has yet to be let in.
    #[default]
    Joining,
    /// It is in the match.
    Playing,
    /// Its connection was lost, and it is trying to get the same player back.
    Rejoining,
    /// It will not try again.
    Ended(Reason),
}

/// A resource that only a client has: its status, and the figures for a network graph.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Session {
    /// Where it stands.
    pub status: Status,
    /// Its player, once it has been let in.
    pub player: Option<PlayerId>,
    /// That of its present connection.
    pub traffic: Traffic,
    /// The server's tick that its own entities have been predicted to.
    pub tick: u64,
    /// The server's tick that all others are shown at.
    pub shown_tick: f64,
    /// How many ticks that is behind the newest state. It is below 0 while they are extrapolated.
    pub delay: f32,
    /// How many ticks early its inputs reach the server.
    pub slack: f32,
    /// What it steers that towards, which grows with jitter and loss.
    pub target_slack: f32,
    /// How often a predicted entity has been set back to the server's state, as each is at first.
    pub rewinds: u64,
    /// How often that moved one.
    pub corrections: u64,
}
