//! One match, run by the clock.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use engine_core::{GameError, GameLoop, LoopState, PlayerId};
use parking_lot::Mutex;

use super::Rooms;
use super::host::Shared;
use super::switch::Extension;
use crate::{Server, ServerCounts, Traffic, Transport};

/// The longest sleep between two looks at the mailbox. Clients steer by when their inputs are seen.
const POLL: Duration = Duration::from_millis(5);
/// How often the players' figures are copied.
const REPORT: Duration = Duration::from_millis(250);
/// The ticks whose times are kept.
const RECENT: usize = 1024;

/// What other threads can see of a room.
#[derive(Clone)]
pub(super) struct Report {
    /// When its thread last came round.
    pub(super) alive: Instant,
    /// When it last had a player, or began.
    pub(super) occupied: Instant,
    pub(super) tick_times: VecDeque<Duration>,
    pub(super) ticks: u64,
    pub(super) tick_time: Duration,
    /// How often time was dropped, and how much.
    pub(super) starved: (u64, Duration),
    pub(super) counts: ServerCounts,
    pub(super) guests: Vec<(PlayerId, String, Option<Traffic>)>,
}

pub(super) struct Room {
    pub(super) name: String,
    pub(super) report: Mutex<Report>,
}

impl Room {
    pub(super) fn new(name: &str) -> Self {
        let (tick_times, ticks, tick_time, starved, counts, guests) = Default::default();
        let now = Instant::now();
        let report = Report {
            alive: now,
            occupied: now,
            tick_times,
            ticks,
            tick_time,
            starved,
            counts,
            guests,
        };
        Self { name: name.into(), report: Mutex::new(report) }
    }

    /// One that hangs does not count, or its thread would be forgotten.
    pub(super) fn vacant_since(&self) -> Option<Instant> {
        let report = self.report.lock();
        let is_alive = report.alive.elapsed() < Duration::from_secs(1);
        (is_alive && report.guests.is_empty()).then_some(report.occupied)
    }

    /// The whole life of its thread.
    pub(super) fn run(self: &Arc<Self>, shared: &Arc<Shared>) {
        tracing::info!("room {} has started.", self.name);
        match panic::catch_unwind(AssertUnwindSafe(|| self.play(shared))) {
            Ok(Ok(())) => tracing::info!("room {} has ended.", self.name),
            Ok(Err(error)) => tracing::error!("room {} cannot start: {error}", self.name),
            Err(_) => {
                tracing::error!("room {} has panicked. The others go on.", self.name);
                shared.panics.fetch_add(1, Relaxed);
            }
        }
        shared.switch.lock().remove(self);
    }

    fn play(self: &Arc<Self>, shared: &Arc<Shared>) -> Result<(), GameError> {
        let transport = Extension(Arc::clone(shared), Arc::clone(self));
        let mut game_loop = shared.rooms.game_loop(&self.name, transport)?;
        (shared.rooms.setup)(&self.name, &mut game_loop);
        let (mut last, mut reported, mut is_over) = (Instant::now(), Instant::now(), false);
        // Since the last tick. Most packets are read between two.
        let mut took = Duration::ZERO;
        loop {
            let now = Instant::now();
            let advance = game_loop.advance(now - std::mem::replace(&mut last, now));
            took += now.elapsed();
            for fault in game_loop.take_faults() {
                tracing::error!(
                    "in room {}, at tick {}: {:?}",
                    self.name,
                    fault.tick(),
                    fault.to_string()
                );
            }
            // The players can be told that the game has stopped only while it ticks.
            if game_loop.state() == LoopState::Stopped {
                is_over = true;
                game_loop.start();
            }
            let Some(server) = game_loop.network::<Server>() else { return Ok(()) };

            let mut report = self.report.lock();
            report.note(now, took, advance, server);
            if advance.ticks > 0 {
                took = Duration::ZERO;
            }
            if now - reported > REPORT || report.guests.len() != server.guests().len() {
                report.guests =
                    server.guests().map(|it| (it.id, it.name.into(), it.traffic)).collect();
                reported = now;
            }
            drop(report);
            shared.has_had_players.fetch_or(server.guests().len() > 0, Relaxed);

            let mut switch = shared.switch.lock();
            if switch.mailbox(self).is_none_or(|mailbox| mailbox.len() == 0 && server.is_idle()) {
                // Under the same lock, so that nobody is routed here meanwhile.
                switch.remove(self);
                return Ok(());
            }
            let is_draining = switch.is_draining;
            drop(switch);
            if is_over || shared.is_closing.load(Relaxed) {
                server.close();
            } else if is_draining {
                server.drain();
            }
            thread::sleep(game_loop.until_next_tick().saturating_sub(now.elapsed()).min(POLL));
        }
    }
}

impl Report {
    fn note(
        &mut self,
        now: Instant,
        took: Duration,
        advance: engine_core::Advance,
        server: &Server,
    ) {
        (self.alive, self.counts) = (now, server.counts());
        if server.guests().len() > 0 {
            self.occupied = now;
        }
        if !advance.starved.is_zero() {
            self.starved = (self.starved.0 + 1, self.starved.1 + advance.starved);
        }
        if advance.ticks > 0 {
            (self.ticks, self.tick_time) =
                (self.ticks + u64::from(advance.ticks), self.tick_time + took);
            self.tick_times.truncate(RECENT - 1);
            self.tick_times.push_front(took / advance.ticks);
        }
    }
}

impl Rooms {
    pub(super) fn game_loop(
        &self,
        room: &str,
        transport: impl Transport,
    ) -> Result<GameLoop, GameError> {
        let mut server = Server::new(transport).limits(|limits| *limits = self.limits);
        if let Some(tokens) = self.tokens.clone() {
            let room = room.to_owned();
            server = server.admit(move |applicant| tokens.redeem(applicant.token, &room));
        }
        let mut game_loop = GameLoop::new((self.game)(room).headless(true).connect(server))?;
        game_loop.start();
        Ok(game_loop)
    }
}
