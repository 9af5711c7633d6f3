//! The REST API of the sidecar that Agones runs beside a game server.

use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{env, thread};

use parking_lot::Mutex;
use ureq::Agent;

use super::Host;
use super::host::NAP;
use crate::NetError;

const VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
/// The sidecar may start after the server, or start again.
const RETRY: Duration = Duration::from_millis(500);
/// How long one request may take, and how long a shutdown is asked for and waited for.
const REQUEST: Duration = Duration::from_secs(1);
const SHUTDOWN: Duration = Duration::from_secs(4);
/// The most bytes in one update.
const MAX_LINE: u64 = 1 << 20;

/// Runs a [`Host`] as an Agones game server.
///
/// It says that it is ready, and that it is healthy for as long as it is. Once it has been allocated
/// it shuts down after its last room has ended, or if nobody comes. It also drains when Agones moves
/// it to `Shutdown`, and on SIGTERM.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is run"]
pub struct Agones {
    port: u16,
    health_period: Duration,
    first_player_time: Duration,
}

impl Agones {
    /// With the sidecar on the port of `AGONES_SDK_HTTP_PORT`, or `None` if that is not set.
    pub fn from_env() -> Result<Option<Self>, NetError> {
        let Some(text) = env::var_os(VARIABLE) else { return Ok(None) };
        let port = text.to_str().and_then(|it| it.parse().ok()).filter(|&port| port > 0);
        let wrong =
            || NetError::new(format_args!("{VARIABLE} is {text:?}. Make it a port, or unset it."));
        port.map(|port| Some(Self::on_port(port))).ok_or_else(wrong)
    }

    /// With the sidecar on this port of loopback.
    pub fn on_port(port: u16) -> Self {
        Self {
            port,
            health_period: Duration::from_secs(2),
            first_player_time: Duration::from_secs(120),
        }
    }

    /// Sets how often it says that it is healthy, which is every 2 seconds.
    pub fn health_period(self, health_period: Duration) -> Self {
        Self { health_period, ..self }
    }

    /// Sets how long it waits for a player once it has been allocated, which is 2 minutes.
    pub fn first_player_time(self, first_player_time: Duration) -> Self {
        Self { first_player_time, ..self }
    }

    /// Returns when the host has ended, and the sidecar has been told.
    pub fn run(self, host: Host) -> Result<(), NetError> {
        // No proxy of the environment's has any business with loopback.
        let agent = |timeout| {
            Agent::config_builder().proxy(None).max_redirects(0).timeout_global(timeout).build()
        };
        let (poster, watcher) = (Agent::from(agent(Some(REQUEST))), Agent::from(agent(None)));
        let url = |path: &str| format!("http://127.0.0.1:{}/{path}", self.port);
        let post = |path: &str| {
            let sent = poster.post(url(path)).content_type("application/json").send("{}");
            sent.map_err(|error| tracing::warn!("Agones has not taken /{path}: {error}")).is_ok()
        };
        let state = Arc::new(Mutex::new(String::new()));
        let (watched, seen) = (url("watch/gameserver"), Arc::downgrade(&state));
        thread::Builder::new()
            .spawn(move || watch(&watcher, &watched, &seen))
            .map_err(NetError::new)?;

        let (mut is_ready, mut due, mut allocated) = (false, Instant::now(), None);
        host.wait(&mut |host| {
            let (now, state) = (Instant::now(), state.lock().clone());
            if state == "Allocated" {
                allocated.get_or_insert(now);
            }
            let is_spent = |since| {
                host.shared.has_had_players.load(Relaxed) || now - since > self.first_player_time
            };
            // A room with no player does not count, since anyone can keep one open.
            let is_empty = || host.shared.all_rooms().iter().all(|it| it.vacant_since().is_some());
            if state == "Shutdown" || (allocated.is_some_and(is_spent) && is_empty()) {
                host.drain();
            }
            if now >= due {
                // To say it of one that is allocated would offer it for another match.
                is_ready = is_ready || allocated.is_some() || post("ready");
                let is_heard = !host.is_healthy() || post("health");
                due =
                    Instant::now() + if is_ready && is_heard { self.health_period } else { RETRY };
            }
        })?;

        // Until the state has changed, Agones would take the end of the process for a failure.
        let (start, mut is_asked) = (Instant::now(), false);
        while *state.lock() != "Shutdown" && start.elapsed() < SHUTDOWN {
            is_asked = is_asked || post("shutdown");
            thread::sleep(if is_asked { NAP } else { RETRY });
        }
        let is_known = is_asked || *state.lock() == "Shutdown";
        is_known
            .then_some(())
            .ok_or_else(|| NetError::new("the server has ended, but Agones could not be told."))
    }
}

/// Follows the stream of updates, one JSON object to a line, for as long as anybody cares.
fn watch(agent: &Agent, url: &str, state: &Weak<Mutex<String>>) {
    while state.strong_count() > 0 {
        if let Ok(response) = agent.get(url).call() {
            let (mut reader, mut line) =
                (BufReader::new(response.into_body().into_reader()), Vec::new());
            while (&mut reader)
                .take(MAX_LINE)
                .read_until(b'\n', &mut line)
                .is_ok_and(|length| length > 0)
            {
                let Some(state) = state.upgrade() else { return };
                let update: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
                if let Some(new) = update["result"]["status"]["state"].as_str() {
                    *state.lock() = new.into();
                }
                line.clear();
            }
        }
        thread::sleep(RETRY);
    }
}
