//! Whole matches, through the public API.

#![cfg(feature = "local")]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "sockets keep real time")]

#[cfg(feature = "agones")]
mod agones;
mod bandwidth;
mod clock;
mod convergence;
mod formats;
mod game;
mod hostile;
#[cfg(feature = "hosting")]
mod hosting;
mod interest;
mod joining;
mod messages;
mod prediction;
#[cfg(any(feature = "hosting", all(feature = "webtransport", feature = "websocket")))]
mod real_time;
#[cfg(all(feature = "webtransport", feature = "websocket"))]
mod relay;
mod replication;
mod rewind;
#[cfg(all(feature = "webtransport", feature = "websocket"))]
mod sockets;
mod tap;
