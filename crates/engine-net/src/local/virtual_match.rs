//! A server and its clients, run together.

use std::time::Duration;

use engine_core::{Game, GameError, GameLoop};

use super::{Conditions, Link};
use crate::{Client, Peer, Server, Transport, TransportEvent};

/// A whole match in virtual time, for tests and for play against bots.
///
/// ```
/// # use engine_core::*;
/// # use engine_net::*;
/// fn game() -> Game {
///     let launch = |world: &mut World, _: &mut Ctx| {
///         world.spawn((Replicated::near(), Position(vec2(3.0, 4.0))));
///     };
///     Game::new("Beacon").on_start(launch).plugin(Net::new().replicate::<Position>(Sent::exact()))
/// }
///
/// let mut test = Match::new(game(), Conditions::round_trip(150).loss(0.05), 7)?;
/// test.join(game(), "Ada")?;
/// test.run(120);
/// let seen = test.clients[0].simulation().world().read::<&Position>().first();
/// assert_eq!(seen, Some(&Position(vec2(3.0, 4.0))));
/// # Ok::<(), GameError>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Match {
    /// What joins them.
    pub link: Link,
    /// The game that has the [`Server`].
    pub server: GameLoop,
    /// Take one out to have it stall, as a hidden tab does, and drop it to have it leave.
    pub clients: Vec<GameLoop>,
}

impl Match {
    /// Starts a server, on a link with this seed.
    pub fn new(game: Game, conditions: Conditions, seed: u64) -> Result<Self, GameError> {
        Self::with_server(game, Link::new(conditions, seed), |server| server)
    }

    /// Likewise, for a server with settings of its own.
    pub fn with_server(
        game: Game,
        link: Link,
        set: impl FnOnce(Server) -> Server,
    ) -> Result<Self, GameError> {
        let server = started(game.connect(set(Server::new(link.server()))))?;
        Ok(Self { link, server, clients: Vec::new() })
    }

    /// Adds a client. [`GameLoop::enable_bot`] has it play by itself.
    pub fn join(&mut self, game: Game, name: &str) -> Result<&mut GameLoop, GameError> {
        self.join_as(game, Client::new(self.link.client()).name(name))
    }

    /// Likewise, for one with settings of its own.
    pub fn join_as(&mut self, game: Game, client: Client) -> Result<&mut GameLoop, GameError> {
        Ok(self.clients.push_mut(started(game.connect(client))?))
    }

    /// Lets time pass for the link, the server and each client.
    pub fn advance(&mut self, elapsed: Duration) {
        self.link.advance(elapsed);
        self.server.advance(elapsed);
        self.clients.iter_mut().for_each(|client| _ = client.advance(elapsed));
    }

    /// Runs so many of the server's ticks, in four advances each.
    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            (1..=4).rev().for_each(|parts| self.advance(self.server.until_next_tick() / parts));
        }
    }

    /// A transport for one more client, whose own loop then advances the whole match.
    pub fn into_transport(self) -> impl Transport {
        Hosted { end: Box::new(self.link.client()), rest: self }
    }
}

fn started(game: Game) -> Result<GameLoop, GameError> {
    let mut game_loop = GameLoop::new(game.headless(true))?;
    game_loop.wait_for_assets(true);
    game_loop.start();
    Ok(game_loop)
}

struct Hosted {
    end: Box<dyn Transport>,
    rest: Match,
}

impl Transport for Hosted {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.end.receive()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.end.send(to, packet);
    }

    fn close(&mut self, peer: Peer) {
        self.end.close(peer);
    }

    fn dial(&mut self) {
        self.end.dial();
    }

    fn advance(&mut self, elapsed: Duration) {
        self.rest.advance(elapsed);
        for fault in self.rest.server.take_faults() {
            tracing::error!("on the server, {fault}");
        }
    }
}
