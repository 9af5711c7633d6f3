//! Multiplayer. One game definition runs as an authoritative [`Server`], as a predicting [`Client`],
//! or alone. The protocol has no socket and no clock: a [`Transport`] carries its packets, and the
//! game's loop hands it the time.
//!
//! | To | Start at |
//! |---|---|
//! | make a game networked | [`Net`], [`Sent`], [`Replicated`], [`Avatar`], [`Step`] |
//! | know who plays | [`Joined`], [`Left`], [`Players`], [`Session`] |
//! | send messages | [`Net::to_server`], [`Net::to_clients`], [`Net::forward`] |
//! | test it, or play against bots | `Match` and `Link`, with the feature `local` |
//! | join over a network | `Dialer`, with the features `webtransport` and `websocket` |
//! | host it | `Listener`, and `Rooms` with the feature `hosting` |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(target_family = "wasm"), forbid(unsafe_code))]
#![warn(missing_debug_implementations)]

mod bucket;
mod channel;
mod client;
mod error;
#[cfg(all(feature = "hosting", not(target_family = "wasm")))]
mod hosting;
#[cfg(feature = "local")]
mod local;
#[cfg(all(
    any(feature = "hosting", feature = "websocket", feature = "webtransport"),
    not(target_family = "wasm")
))]
mod mailbox;
mod plugin;
mod secrets;
mod server;
#[cfg(any(feature = "websocket", feature = "webtransport"))]
mod sockets;
mod transport;
mod wire;

pub use channel::Traffic;
pub use client::{Client, Session, Status};
pub use error::{NetError, Reason};
#[cfg(all(feature = "agones", not(target_family = "wasm")))]
pub use hosting::Agones;
#[cfg(all(feature = "hosting", not(target_family = "wasm")))]
pub use hosting::{Host, Rooms, Tokens};
#[cfg(feature = "local")]
pub use local::{Conditions, Impairments, Link, Match};
pub use plugin::{
    Avatar, Delivery, Joined, Kick, Left, Net, Owner, Player, Players, Received, Replicated,
    Rewound, Role, Sent, Step, To,
};
pub use server::{Applicant, Guest, Limits, Server, ServerCounts};
#[cfg(any(feature = "websocket", feature = "webtransport"))]
pub use sockets::Dialer;
#[cfg(all(any(feature = "websocket", feature = "webtransport"), not(target_family = "wasm")))]
pub use sockets::{Listen, Listener};
pub use transport::{MAX_PACKET, Peer, Transport, TransportEvent};

/// Runs the examples of the manual.
#[cfg(all(doctest, feature = "local"))]
#[doc = include_str!("../../../docs/multiplayer.md")]
struct Manual;

#[cfg(all(doctest, feature = "hosting", feature = "webtransport"))]
#[doc = include_str!("../../../docs/hosting.md")]
struct HostingManual;
