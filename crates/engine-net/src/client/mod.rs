//! A player's end: it sends inputs, and keeps a world that shows the server's.
//!
//! That world is no deterministic simulation. `Client` writes to its resources between ticks, and
//! two systems act on them.

mod clock;
mod mirror;
mod predict;
mod receive;
mod replica;
mod send;
mod session;
mod timeline;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use engine_core::{GameError, Network, Simulation, TickInput, World};

use self::clock::Lead;
use self::mirror::Mirror;
pub(crate) use self::mirror::show;
use self::predict::Predictor;
pub(crate) use self::predict::predict;
pub(crate) use self::replica::Ids;
use self::send::Sender;
pub use self::session::{Session, Status};
use crate::channel::Channel;
use crate::wire::{Manifest, Secret};
use crate::{Net, Peer, Reason, Transport};

/// How long a connection may take to be made, and how long a server may be silent.
const DIALLING: Duration = Duration::from_secs(10);
const SILENCE: Duration = Duration::from_secs(5);
/// A lost connection is tried again this often, for this long.
const RETRY: Duration = Duration::from_millis(500);
const REJOINING: Duration = Duration::from_secs(60);
/// How often a first join is tried again, if the server was reached and gave no answer.
const SECOND_TRIES: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Until this time, and then it dials.
    Waiting(Duration),
    Dialling,
    Greeting(Peer),
    Playing(Peer),
    Over,
}

/// Makes a game a client, by [`Game::connect`](engine_core::Game::connect). It joins as the game
/// starts, comes back by itself after a lost connection, and leaves when it is dropped. The world's
/// [`Session`] says how it is doing.
pub struct Client {
    transport: Box<dyn Transport>,
    name: String,
    token: String,
    secret: Option<Secret>,
    /// What it goes by until it has been told that.
    claim: Option<Secret>,
    net: Arc<Net>,
    manifest: Manifest,
    stage: Stage,
    channel: Channel,
    sender: Sender,
    lead: Lead,
    now: Duration,
    /// When the server was last heard or dialled, and since when there has been no connection.
    heard: Duration,
    lost: Option<Duration>,
    second_tries: u8,
    /// What it has to tell the world.
    status: Status,
}

impl Client {
    /// One whose player is called "Player".
    pub fn new(transport: impl Transport) -> Self {
        Self {
            transport: Box::new(transport),
            name: "Player".into(),
            token: String::new(),
            secret: None,
            claim: crate::secrets::for_claim(),
            net: Arc::default(),
            manifest: Manifest::default(),
            stage: Stage::Waiting(Duration::ZERO),
            channel: Channel::default(),
            sender: Sender::default(),
            lead: Lead::new(0, 0.0),
            now: Duration::ZERO,
            heard: Duration::ZERO,
            lost: None,
            second_tries: SECOND_TRIES,
            status: Status::Joining,
        }
    }

    /// Sets the name that it asks for: 1 to 32 characters, and no control character.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Sets what it shows to a server that [judges](crate::Server::admit) who joins.
    #[must_use]
    pub fn token(mut self, token: impl Into<String>) -> Self {
        self.token = token.into();
        self
    }

    /// Gives up its place in the match.
    pub fn leave(&mut self) {
        self.say_goodbye();
        self.end(Reason::Left);
    }

    fn peer(&self) -> Option<Peer> {
        match self.stage {
            Stage::Greeting(peer) | Stage::Playing(peer) => Some(peer),
            _ => None,
        }
    }

    fn end(&mut self, reason: Reason) {
        self.peer().into_iter().for_each(|peer| self.transport.close(peer));
        if std::mem::replace(&mut self.stage, Stage::Over) != Stage::Over {
            if reason != Reason::Left {
                tracing::warn!("{}", reason.to_string().escape_debug());
            }
            self.status = Status::Ended(reason);
        }
    }

    fn lose(&mut self, cause: &str) {
        let first = self.lost.is_none();
        if self.secret.is_some() && self.now - *self.lost.get_or_insert(self.now) <= REJOINING {
            self.status = Status::Rejoining;
        } else if self.secret.is_none() && self.peer().is_some() && self.second_tries > 0 {
            // As when the game was held up between dialling and its greeting.
            self.second_tries -= 1;
        } else {
            return self.end(Reason::Unreachable(cause.into()));
        }
        self.peer().into_iter().for_each(|peer| self.transport.close(peer));
        self.stage = Stage::Waiting(if first { self.now } else { self.now + RETRY });
    }

    fn ticks_in(&self, time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(self.manifest.tick_rate)
    }

    fn tell(&self, world: &mut World) {
        let session = world.resource_mut::<Session>();
        session.status.clone_from(&self.status);
        (session.traffic, session.tick) = (self.channel.traffic, self.lead.tick);
        session.slack = self.lead.slack() as f32;
        session.target_slack = self.lead.target(self.channel.traffic.loss) as f32;
    }
}

impl Network for Client {
    fn start(&mut self, simulation: &mut Simulation) -> Result<(), GameError> {
        (self.net, self.manifest) = Net::open(simulation)?;
        self.net.become_client(simulation)?;
        let world = simulation.world_mut();
        replica::drop_doubles(world);
        let mut mirror = Mirror::default();
        mirror.timelines.linear = self.net.linear_kinds();
        world.insert_resource(mirror);
        world.insert_resource(Ids::of_level(world));
        world.insert_resource(Predictor::default());
        world.insert_resource(Session::default());
        Ok(())
    }

    fn advance(&mut self, simulation: &mut Simulation, elapsed: Duration) -> f32 {
        self.transport.advance(elapsed);
        self.now += elapsed;
        self.lead.let_ticks_pass(self.ticks_in(elapsed.min(Duration::from_millis(250))));
        self.receive(simulation.world_mut());
        match self.stage {
            Stage::Dialling if self.now - self.heard > DIALLING => self.lose("it does not answer"),
            Stage::Greeting(_) | Stage::Playing(_) if self.now - self.heard > SILENCE => {
                self.lose("it has fallen silent");
            }
            _ => {}
        }
        if matches!(self.stage, Stage::Waiting(until) if self.now >= until) {
            (self.stage, self.heard) = (Stage::Dialling, self.now);
            self.transport.dial();
        }
        self.tell(simulation.world_mut());
        self.lead.speed as f32
    }

    fn before_tick(&mut self, simulation: &mut Simulation, input: &mut TickInput) {
        if let Stage::Playing(_) = self.stage {
            self.take_input(simulation, input);
        }
        self.tell(simulation.world_mut());
        for message in input.messages() {
            match self.net.forwarded(message, simulation.world()) {
                Some(Ok(it)) => self.channel.queue(&it.parcel, it.delivery),
                Some(Err(error)) => simulation.faults().report(error),
                None => {}
            }
        }
    }

    fn after_tick(&mut self, simulation: &mut Simulation) {
        self.send(simulation);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.leave();
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("status", &self.status).finish_non_exhaustive()
    }
}
