//! A server and its clients, run together.

use std::time::Duration;

use engine_core::{Game, GameError, GameLoop, World};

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
/// let mut test = Match::new(game(), Conditions::round_trip_ms(150).loss(0.05), 7)?;
/// test.join(game(), "Ada")?;
/// test.run(120);
/// let seen = test.world_of(0).read::<&Position>().first();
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
    allows_faults: bool,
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
        Ok(Self { link, server, clients: Vec::new(), allows_faults: false })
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
    ///
    /// # Panics
    /// If the server or a client has a fault, unless [`Match::allow_faults`] expects some.
    #[track_caller]
    pub fn run(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            (1..=4).rev().for_each(|parts| self.advance(self.server.until_next_tick() / parts));
        }
        let clients = self.clients.iter_mut().enumerate().map(|(place, it)| (Some(place), it));
        let all = [(None, &mut self.server)].into_iter().chain(clients);
        for (place, game_loop) in all.filter(|_| !self.allows_faults) {
            if let Some(fault) = game_loop.take_faults().first() {
                let who = place.map_or("the server".into(), |place| format!("client {place}"));
                let hint = "If the test expects this, call `Match::allow_faults`.";
                panic!("fault on {who} at tick {}: {fault}\n{hint}", fault.tick());
            }
        }
        self
    }

    /// Runs until the condition holds, which it may already, and returns the ticks that it took.
    ///
    /// # Panics
    /// If it does not hold within `most` ticks, and as [`Match::run`] does.
    #[track_caller]
    pub fn run_until(&mut self, most: u64, mut condition: impl FnMut(&Self) -> bool) -> u64 {
        let mut ticks = 0;
        while !condition(self) {
            assert!(ticks < most, "the condition did not hold within {most} ticks.");
            self.run(1);
            ticks += 1;
        }
        ticks
    }

    /// Leaves faults for the test to take from the loops.
    pub fn allow_faults(&mut self) -> &mut Self {
        self.allows_faults = true;
        self
    }

    /// The server's world.
    pub fn world(&self) -> &World {
        self.server.simulation().world()
    }

    /// The world that the client at this place in `clients` sees.
    #[track_caller]
    pub fn world_of(&self, client: usize) -> &World {
        self.clients[client].simulation().world()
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
