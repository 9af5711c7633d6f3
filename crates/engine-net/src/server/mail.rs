//! Players' messages, from their arrival to the tick that takes them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use engine_core::{Message, PlayerId};

use super::Limits;
use crate::bucket::Bucket;
use crate::error::Malformed;

/// The weight of the messages in one tick, which keeps them within what a tick takes. The rest wait.
/// One weighs its words and [`WEIGHT`].
const MAX_WEIGHT: usize = 150_000;
const WEIGHT: usize = 128;
/// The bytes a second that a player may send, and the least that may come at once.
const BYTES: f32 = 65_536.0;
const BURST: f32 = 300_000.0;

/// One player's. It outlasts a connection, so coming back earns no new allowance.
struct Tray {
    /// Each with its weight.
    waiting: VecDeque<(Message, usize)>,
    messages: Bucket,
    bytes: Bucket,
}

#[derive(Default)]
pub(super) struct Mail {
    trays: BTreeMap<PlayerId, Tray>,
    /// Those with something waiting.
    turns: VecDeque<PlayerId>,
}

impl Mail {
    /// Only a player with nothing waiting gains allowance, so one burst is the most that can wait.
    pub(super) fn let_time_pass(&mut self, elapsed: Duration) {
        for tray in self.trays.values_mut().filter(|it| it.waiting.is_empty()) {
            tray.messages.fill(elapsed);
            tray.bytes.fill(elapsed);
        }
    }

    /// `read` is called only for a message that is within the limits.
    pub(super) fn add(
        &mut self,
        player: PlayerId,
        (bytes, words): (usize, usize),
        limits: &Limits,
        read: impl FnOnce() -> Result<Message, Malformed>,
    ) -> Result<(), Malformed> {
        // What was held up by the longest outage that a connection survives comes all at once.
        let (rate, outage) = (limits.messages as f32, limits.timeout.as_secs_f32() + 1.0);
        let tray = self.trays.entry(player).or_insert_with(|| Tray {
            waiting: VecDeque::new(),
            messages: Bucket::full(rate, rate * outage),
            bytes: Bucket::full(BYTES, (BYTES * outage).max(BURST)),
        });
        Malformed::unless(tray.messages.take(1.0), "it sent too many messages")?;
        let size = bytes.max(2 * words) as f32;
        Malformed::unless(tray.bytes.take(size), "it sent too much in messages")?;
        let message = read()?.sent_by(player);
        self.turns.extend(tray.waiting.is_empty().then_some(player));
        tray.waiting.push_back((message, words + WEIGHT));
        Ok(())
    }

    /// So that no system hears from a player who is not there.
    pub(super) fn forget(&mut self, player: PlayerId) {
        self.trays.remove(&player);
        self.turns.retain(|&it| it != player);
    }

    /// One tick's, from each player in turn, so that nobody waits behind another's flood.
    pub(super) fn take(&mut self) -> impl Iterator<Item = Message> {
        let mut room = MAX_WEIGHT;
        std::iter::from_fn(move || {
            let waiting = &mut self.trays.get_mut(self.turns.front()?)?.waiting;
            let (message, weight) = waiting.pop_front_if(|it| it.1 <= room)?;
            room -= weight;
            let player = self.turns.pop_front();
            self.turns.extend(player.filter(|_| !waiting.is_empty()));
            Some(message)
        })
    }
}
