//! What a server allows its clients.

use std::time::Duration;

/// A server's limits. The fixed ones are in `docs/multiplayer.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most players, with those whose place is kept: 64, and at most 2,048.
    pub players: u16,
    /// The bytes a second that one client is sent: 32,000. At 150 ms and 5% loss, QUIC carries
    /// little more. `None` sends every change, in up to 24 packets a tick.
    pub bandwidth: Option<u32>,
    /// How long a client may be silent before its connection is closed: 10 seconds.
    pub timeout: Duration,
    /// How long its player's place is then kept: 60 seconds.
    pub grace: Duration,
    /// The messages a second that a client may send: 200. What an outage has held up may come at once.
    pub messages: u32,
    /// The bytes of reliable messages that may wait for one client: 1 MiB.
    pub backlog: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            players: 64,
            bandwidth: Some(32_000),
            timeout: Duration::from_secs(10),
            grace: Duration::from_secs(60),
            messages: 200,
            backlog: 1 << 20,
        }
    }
}

impl Limits {
    pub(super) fn check(&self, tick_rate: u32) -> Result<(), String> {
        // The head of a packet, with a little to spare.
        let least = 60 * tick_rate;
        if self.bandwidth.is_some_and(|it| it < least) {
            Err(format!("at {tick_rate} ticks a second, give a bandwidth of {least} or more."))
        } else if !(1..=60).contains(&self.timeout.as_secs()) {
            Err(format!("the time-out cannot be {:?}. Give 1 to 60 seconds.", self.timeout))
        } else if !(1..=2048).contains(&self.players) {
            Err(format!("there cannot be {} players. Give 1 to 2,048.", self.players))
        } else {
            Ok(())
        }
    }
}
