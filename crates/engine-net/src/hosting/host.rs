//! Rooms that are being served.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::room::Room;
use super::switch::{MAIN, Nowhere, Switch};
use super::{Rooms, http, metrics};
use crate::{NetError, Transport};

pub(super) const NAP: Duration = Duration::from_millis(10);
/// How long rooms have to say goodbye.
const CLOSING: Duration = Duration::from_secs(3);

pub(super) struct Shared {
    pub(super) rooms: Rooms,
    pub(super) switch: Mutex<Switch>,
    pub(super) is_closing: AtomicBool,
    pub(super) has_had_players: AtomicBool,
    pub(super) panics: AtomicU64,
}

impl Shared {
    pub(super) fn all_rooms(&self) -> Vec<Arc<Room>> {
        self.switch.lock().rooms.values().map(|entry| Arc::clone(&entry.room)).collect()
    }

    pub(super) fn hung_room(&self) -> Option<Arc<Room>> {
        self.all_rooms()
            .into_iter()
            .find(|it| it.report.lock().alive.elapsed() > self.rooms.hang_time)
    }

    fn supervise(self: Arc<Self>, metrics: Option<TcpListener>) {
        let (mut last, mut draining, mut closing) = (Instant::now(), None, None);
        let mut threads: Vec<thread::JoinHandle<()>> = Vec::new();
        loop {
            let (now, mut switch) = (Instant::now(), self.switch.lock());
            switch.tend(now - mem::replace(&mut last, now));
            // A room that has given way keeps its thread until it notices.
            threads.retain(|it| !it.is_finished());
            while threads.len() < self.rooms.max_rooms.saturating_mul(2)
                && let Some(room) = switch.unstarted.pop()
            {
                let (shared, own) = (Arc::clone(&self), Arc::clone(&room));
                let thread = thread::Builder::new().name(format!("room {}", room.name));
                match thread.spawn(move || own.run(&shared)) {
                    Ok(thread) => threads.push(thread),
                    Err(error) => {
                        tracing::error!("room {} cannot start: {error}", room.name);
                        switch.remove(&room);
                    }
                }
            }
            if switch.is_draining && now - *draining.get_or_insert(now) >= self.rooms.drain_time {
                self.is_closing.store(true, Relaxed);
            }
            let is_late =
                self.is_closing.load(Relaxed) && now - *closing.get_or_insert(now) > CLOSING;
            if is_late || (switch.is_draining && switch.rooms.is_empty()) {
                let transport = switch.shut();
                drop(switch);
                return drop(transport);
            }
            drop(switch);
            metrics.iter().for_each(|listener| http::answer_all(listener, &self));
            thread::sleep(NAP);
        }
    }
}

/// [`Rooms`] that are being served. Dropping it closes them.
pub struct Host {
    pub(super) shared: Arc<Shared>,
    supervisor: Option<JoinHandle<()>>,
    metrics: Option<SocketAddr>,
}

impl Host {
    pub(super) fn start(rooms: Rooms, transport: Box<dyn Transport>) -> Result<Self, NetError> {
        rooms.game_loop(MAIN, Nowhere)?;
        let listen = |at: SocketAddr| {
            let listen = || {
                let listener = TcpListener::bind(at)?;
                listener.set_nonblocking(true).and(listener.local_addr()).map(|at| (listener, at))
            };
            listen().map_err(|error| {
                NetError::new(format_args!("cannot serve metrics on {at}: {error}"))
            })
        };
        let (listener, metrics) = rooms.metrics.map(listen).transpose()?.unzip();
        let switch = Mutex::new(Switch::new(transport, rooms.max_rooms));
        let (is_closing, has_had_players, panics) = Default::default();
        let shared = Arc::new(Shared { rooms, switch, is_closing, has_had_players, panics });
        let (thread, own) = (thread::Builder::new().name("rooms".into()), Arc::clone(&shared));
        let supervisor = thread.spawn(move || own.supervise(listener)).map_err(NetError::new)?;
        Ok(Self { shared, supervisor: Some(supervisor), metrics })
    }

    /// Where `/metrics` and `/health` are served, if they are.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics
    }

    /// What `/metrics` gives.
    pub fn metrics(&self) -> String {
        metrics::text(&self.shared)
    }

    /// Whether it is running, and no room is [stuck](Rooms::hang_time).
    pub fn is_healthy(&self) -> bool {
        !self.has_ended() && self.shared.hung_room().is_none()
    }

    /// Lets no new player in. It ends when the matches have, or closes them after the
    /// [drain time](Rooms::drain_time).
    pub fn drain(&self) {
        self.shared.switch.lock().is_draining = true;
    }

    /// Sends every player away now, and then ends.
    pub fn close(&self) {
        self.drain();
        self.shared.is_closing.store(true, Relaxed);
    }

    /// Whether it has drained, or closed.
    pub fn has_ended(&self) -> bool {
        self.supervisor.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Returns when it has ended. SIGTERM or Ctrl+C drains it, and a second one closes it.
    pub fn wait_for_signal(self) -> Result<(), NetError> {
        self.wait(&mut |_| {})
    }

    /// Likewise, with something to do every few milliseconds.
    pub(super) fn wait(&self, meanwhile: &mut dyn FnMut(&Self)) -> Result<(), NetError> {
        let signal = Arc::new(AtomicBool::new(false));
        for number in [SIGTERM, SIGINT] {
            signal_hook::flag::register(number, Arc::clone(&signal))
                .map_err(|error| NetError::new(format_args!("cannot wait for signals: {error}")))?;
        }
        let mut signals = 0;
        while !self.has_ended() {
            if signal.swap(false, Relaxed) {
                signals += 1;
                tracing::info!(
                    "the server is {}.",
                    if signals == 1 { "draining" } else { "closing" }
                );
                if signals == 1 { self.drain() } else { self.close() }
            }
            meanwhile(self);
            thread::sleep(NAP);
        }
        Ok(())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.close();
        self.supervisor.take().map(JoinHandle::join);
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("metrics", &self.metrics).finish_non_exhaustive()
    }
}
