//! The authority: it turns clients' packets into a tick's input, and the world into packets.

mod door;
mod inputs;
mod interest;
mod limits;
mod line;
mod mail;
mod receive;
mod scene;
mod send;
mod sight;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use engine_core::{GameError, Message, Network, PlayerId, Simulation, TickInput};

pub use self::door::Applicant;
use self::door::{Admit, Seat};
use self::inputs::Batch;
pub(crate) use self::inputs::MAX_INPUTS;
use self::interest::Interest;
pub use self::limits::Limits;
#[cfg(all(feature = "hosting", not(target_family = "wasm")))]
pub(crate) use self::line::refusal;
use self::line::{Desk, Line};
use self::mail::Mail;
use self::scene::Scene;
use self::send::Post;
use crate::plugin::{News, SERVE};
use crate::wire::Manifest;
use crate::{Kick, Net, Peer, Reason, Traffic, Transport};

/// A client that has been silent for this long is sent no states until it is heard again.
const SILENCE: Duration = Duration::from_secs(1);

/// A player, as the [`Server`] sees them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Guest<'a> {
    /// Their id in the game.
    pub id: PlayerId,
    /// It is a stranger's text.
    pub name: &'a str,
    /// That of their connection, if they have one.
    pub traffic: Option<Traffic>,
}

/// What a [`Server`] has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerCounts {
    /// New players.
    pub joins: u64,
    /// Clients that were not let in.
    pub refusals: u64,
    /// Players who were removed for breaking a limit or the protocol.
    pub broken: u64,
    /// Without what the transport adds.
    pub bytes_sent: u64,
    /// Likewise.
    pub bytes_received: u64,
    /// To all clients.
    pub packets_sent: u64,
    /// Those over a client's rate.
    pub packets_dropped: u64,
    /// Inputs that came after their tick.
    pub late_inputs: u64,
    /// How often an entity was encoded. Clients with the same baseline share one encoding.
    pub encodings: u64,
}

/// Makes a game the server of one match, by [`Game::connect`](engine_core::Game::connect).
/// [`GameLoop::network`](engine_core::GameLoop::network) gives it back.
pub struct Server {
    transport: Box<dyn Transport>,
    limits: Limits,
    admit: Admit,
    net: Arc<Net>,
    manifest: Manifest,
    lines: BTreeMap<Peer, Line>,
    seats: BTreeMap<PlayerId, Seat>,
    last_player: PlayerId,
    is_draining: bool,
    now: Duration,
    /// The last tick, and when it ran.
    tick: u64,
    ticked: Duration,
    /// For the next tick: what the server has to say, and then what clients have.
    news: Vec<Message>,
    mail: Mail,
    outgoing: Vec<Post>,
    batch: Batch,
    scene: Scene,
    interest: Interest,
    desk: Desk,
    counts: ServerCounts,
}

impl Server {
    /// It lets in anyone whose program agrees with its own.
    pub fn new(transport: impl Transport) -> Self {
        Self {
            transport: Box::new(transport),
            limits: Limits::default(),
            admit: Box::new(|applicant| Ok(applicant.name.into())),
            net: Arc::default(),
            manifest: Manifest::default(),
            lines: BTreeMap::new(),
            seats: BTreeMap::new(),
            last_player: PlayerId(0),
            is_draining: false,
            now: Duration::ZERO,
            tick: 0,
            ticked: Duration::ZERO,
            news: vec![Message::new(SERVE)],
            mail: Mail::default(),
            outgoing: Vec::new(),
            batch: Batch::default(),
            scene: Scene::default(),
            interest: Interest::default(),
            desk: Desk::default(),
            counts: ServerCounts::default(),
        }
    }

    /// Changes its limits.
    #[must_use]
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.limits);
        self
    }

    /// Has each new player judged. `admit` gives their name, or the reason to tell them. It is not
    /// asked when the match is full, nor of a player who comes back.
    #[must_use]
    pub fn admit<F>(mut self, admit: F) -> Self
    where
        F: FnMut(Applicant) -> Result<String, String> + Send + 'static,
    {
        self.admit = Box::new(admit);
        self
    }

    /// The players, by rising id.
    pub fn guests(&self) -> impl ExactSizeIterator<Item = Guest<'_>> {
        self.seats.iter().map(|(&id, seat)| {
            let line = seat.peer.ok().and_then(|peer| self.lines.get(&peer));
            Guest { id, name: &seat.name, traffic: line.map(|line| line.channel.traffic) }
        })
    }

    /// What it has done.
    pub fn counts(&self) -> ServerCounts {
        self.counts
    }

    /// Removes a player, who is told why. A system does so with a [`Kick`].
    pub fn kick(&mut self, player: PlayerId, reason: &str) {
        self.remove(player, Reason::Kicked(reason.chars().take(200).collect()));
    }

    /// Lets no new player in from now on.
    pub fn drain(&mut self) {
        self.is_draining = true;
    }

    /// Drains, and removes every player. Go on advancing until it [is idle](Server::is_idle), so that
    /// they hear of it.
    pub fn close(&mut self) {
        self.drain();
        while let Some(&player) = self.seats.keys().next() {
            self.remove(player, Reason::Closed);
        }
    }

    /// Whether it has neither players nor connections.
    pub fn is_idle(&self) -> bool {
        self.lines.is_empty() && self.seats.is_empty()
    }
}

impl Network for Server {
    fn start(&mut self, simulation: &mut Simulation) -> Result<(), GameError> {
        (self.net, self.manifest) = Net::open(simulation)?;
        (self.scene, self.tick) = (Scene::new(&self.net), simulation.time().tick());
        let refusal = |why| GameError::Refused(format!("the server's limits were refused: {why}"));
        self.limits.check(self.manifest.tick_rate).map_err(refusal)
    }

    fn advance(&mut self, simulation: &mut Simulation, elapsed: Duration) -> f32 {
        self.transport.advance(elapsed);
        self.lines.values_mut().for_each(|line| line.packets.fill(elapsed));
        self.mail.let_time_pass(elapsed);
        // Nobody is timed out for a stall of the server's own.
        self.now += elapsed.min(SILENCE / 2);
        if std::mem::replace(&mut self.tick, simulation.time().tick()) > self.tick {
            // A state has been loaded, and what clients have is of another past.
            Vec::from_iter(self.lines.keys().copied())
                .into_iter()
                .for_each(|peer| self.hang_up(peer));
            self.scene = Scene::new(&self.net);
        }
        self.receive();
        1.0
    }

    fn before_tick(&mut self, simulation: &mut Simulation, input: &mut TickInput) {
        self.time_out();
        let (tick, patience) = (simulation.time().tick() + 1, self.manifest.tick_rate / 5);
        for (&player, seat) in &mut self.seats {
            let intent = seat.inputs.take(tick, patience);
            intent.give(player, simulation.bindings(), &mut seat.input);
            if std::mem::replace(&mut seat.lag, intent.lag()) != seat.lag {
                self.news.push(News::Lag(seat.lag).of(player));
            }
        }
        input.set_others(self.seats.values().map(|seat| &seat.input));
        let messages = self.news.drain(..).chain(self.mail.take());
        input.dispatch_all(messages, |refusal| simulation.faults().report(refusal));
    }

    fn after_tick(&mut self, simulation: &mut Simulation) {
        (self.tick, self.ticked) = (simulation.time().tick(), self.now);
        self.outgoing.clear();
        self.outgoing.extend(simulation.drain_outbox().map(|it| Post::new(it, &self.scene)));
        for Kick(player, reason) in simulation.drain_outbox() {
            self.kick(player, &reason);
        }
        self.survey(simulation);
        self.send(simulation);

        let slow = self.lines.iter().filter(|it| it.1.channel.backlog() > self.limits.backlog);
        for peer in Vec::from_iter(slow.map(|it| *it.0)) {
            // It may come back, and then starts afresh.
            self.hang_up(peer);
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("players", &self.seats.len()).finish_non_exhaustive()
    }
}
