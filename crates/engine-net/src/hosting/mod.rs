//! Many matches in one process, each on a thread of its own.

#![expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "a host keeps real time")]

#[cfg(feature = "agones")]
mod agones;
mod host;
mod http;
mod metrics;
mod room;
mod switch;
mod tokens;

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use engine_core::{Game, GameLoop};

#[cfg(feature = "agones")]
pub use self::agones::Agones;
pub use self::host::Host;
pub use self::tokens::Tokens;
use crate::{Limits, NetError, Transport};

type Setup = dyn Fn(&str, &mut GameLoop) + Send + Sync;

/// The settings of a process that serves matches.
///
/// A room starts when a client asks for its name, and ends when its last player has left. One that
/// panics takes no other with it, as long as the program is built to unwind.
///
/// ```no_run
/// # use engine_core::*;
/// # use engine_net::*;
/// # fn game() -> Game { Game::new("Arena").plugin(Net::new()) }
/// # let listener = Link::new(Conditions::default(), 0).server();
/// Rooms::new(|_room| game()).metrics(9100).start(listener)?.wait_for_signal()?;
/// # Ok::<(), NetError>(())
/// ```
#[must_use = "it serves once it is started"]
pub struct Rooms {
    game: Box<dyn Fn(&str) -> Game + Send + Sync>,
    setup: Box<Setup>,
    limits: Limits,
    max_rooms: usize,
    tokens: Option<Tokens>,
    metrics: Option<SocketAddr>,
    drain_time: Duration,
    hang_time: Duration,
}

impl Rooms {
    /// `game` is called with each room's name. An address with none means `main`.
    pub fn new(game: impl Fn(&str) -> Game + Send + Sync + 'static) -> Self {
        Self {
            game: Box::new(game),
            setup: Box::new(|_, _| {}),
            limits: Limits::default(),
            max_rooms: 64,
            tokens: None,
            metrics: None,
            drain_time: Duration::from_secs(25),
            hang_time: Duration::from_secs(5),
        }
    }

    /// Has each room's loop set up before its first tick, as with a source of assets.
    pub fn setup(self, setup: impl Fn(&str, &mut GameLoop) + Send + Sync + 'static) -> Self {
        Self { setup: Box::new(setup), ..self }
    }

    /// Changes the limits of each room's server.
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.limits);
        self
    }

    /// Sets the most rooms at once, which is 64.
    pub fn max_rooms(self, max_rooms: usize) -> Self {
        Self { max_rooms, ..self }
    }

    /// Lets in only those who show a token of these, under the name that it gives them.
    pub fn tokens(self, tokens: Tokens) -> Self {
        Self { tokens: Some(tokens), ..self }
    }

    /// Serves `/metrics`, for Prometheus, and `/health` on this port of loopback.
    pub fn metrics(self, port: u16) -> Self {
        self.metrics_at((Ipv4Addr::LOCALHOST, port).into())
    }

    /// Likewise on any address. They ask for no password, and name the players.
    pub fn metrics_at(self, address: SocketAddr) -> Self {
        Self { metrics: Some(address), ..self }
    }

    /// Sets how long matches go on once the host [drains](Host::drain), which is 25 seconds.
    pub fn drain_time(self, drain_time: Duration) -> Self {
        Self { drain_time, ..self }
    }

    /// Sets how long a room may be stuck before the host is unhealthy, which is 5 seconds.
    pub fn hang_time(self, hang_time: Duration) -> Self {
        Self { hang_time, ..self }
    }

    /// Starts to serve, on other threads.
    ///
    /// # Errors
    /// If the game of the room `main` is refused, or the port for metrics is taken.
    pub fn start(self, transport: impl Transport) -> Result<Host, NetError> {
        Host::start(self, Box::new(transport))
    }
}

impl fmt::Debug for Rooms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rooms").field("max_rooms", &self.max_rooms).finish_non_exhaustive()
    }
}
