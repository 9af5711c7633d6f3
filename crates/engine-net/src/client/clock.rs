//! A client's two places in the server's time: ahead of it for inputs, and behind it for what is shown.

/// A running mean, and the mean distance from it.
#[derive(Clone, Copy, Default)]
struct Average {
    mean: f64,
    spread: f64,
}

impl Average {
    fn add(&mut self, sample: f64) {
        self.spread += ((sample - self.mean).abs() - self.spread) / 32.0;
        self.mean += (sample - self.mean) / 16.0;
    }
}

/// Steers the tick that is predicted, so that its input reaches the server a little early.
///
/// The server's reports are a round trip old. So each is reduced by what had been gained when its
/// packet left, and steering that is under way is not done twice.
pub(super) struct Lead {
    pub(super) tick: u64,
    pub(super) speed: f64,
    /// The ticks that steering and jumps have gained, now and when each recent packet was sent.
    gained: f64,
    sent: [(u64, f64); 256],
    /// Of the slack that there would be without them.
    slack: Option<Average>,
    strays: u32,
}

impl Lead {
    /// Off by more ticks than this, it jumps.
    const JUMP: f64 = 3.0;

    pub(super) fn new(server_tick: u64, round_trip: f64) -> Self {
        let tick = server_tick + round_trip.ceil() as u64 + 3;
        Self { tick, speed: 1.0, gained: 0.0, sent: [(u64::MAX, 0.0); 256], slack: None, strays: 0 }
    }

    pub(super) fn let_ticks_pass(&mut self, ticks: f64) {
        self.gained += (self.speed - 1.0) * ticks;
    }

    pub(super) fn note_packet(&mut self, number: u64) {
        self.sent[number as usize % 256] = (number, self.gained);
    }

    pub(super) fn report(&mut self, number: u64, slack: f64) {
        let (sent, gained) = self.sent[number as usize % 256];
        let sample = slack - gained;
        match &mut self.slack {
            _ if sent != number => {}
            Some(usual) if (sample - usual.mean).abs() <= Self::JUMP + 4.0 * usual.spread => {
                usual.add(sample);
                self.strays = 0;
            }
            Some(_) if self.strays < 2 => self.strays += 1,
            // One side has stalled, or the path has changed.
            _ => (self.slack, self.strays) = (Some(Average { mean: sample, spread: 0.25 }), 0),
        }
    }

    /// How early inputs arrive, in ticks.
    pub(super) fn slack(&self) -> f64 {
        self.slack.map_or(0.0, |it| it.mean + self.gained)
    }

    /// Each tick of it lets one more lost packet be made up for by the next.
    pub(super) fn target(&self, loss: f32) -> f64 {
        let spread = self.slack.map_or(0.0, |it| it.spread.min(4.0));
        1.0 + 2.0 * spread + (f64::from(loss) * 20.0).min(2.0)
    }

    /// Goes on to the next tick. Says whether it jumped there.
    pub(super) fn step(&mut self, loss: f32) -> bool {
        let error = if self.slack.is_some() { self.target(loss) - self.slack() } else { 0.0 };
        let jump = if error.abs() > Self::JUMP { error.round() } else { 0.0 };
        self.tick = (self.tick + 1).saturating_add_signed(jump as i64).max(1);
        self.gained += jump;
        self.speed = 1.0 + ((error - jump) / 16.0).clamp(-0.05, 0.05);
        jump != 0.0
    }
}

/// Steers the moment that is shown, so that there is nearly always a newer state to blend towards.
#[derive(Clone, Copy, Default)]
pub(super) struct Delay {
    pub(super) shown: f64,
    /// Of how far the newest state is ahead of that.
    ahead: Average,
}

impl Delay {
    /// All are in ticks. `overrun` is how far it may pass the newest state.
    pub(super) fn step(&mut self, newest: f64, most: f64, overrun: f64) {
        let wanted = (1.0 + 3.0 * self.ahead.spread).min(most.max(1.0));
        let ahead = newest - (self.shown + 1.0);
        if ahead > wanted + 6.0 {
            (self.shown, self.ahead.mean) = (newest - wanted, wanted);
        } else if ahead < -overrun {
            self.shown = self.shown.max(newest + overrun);
        } else {
            self.ahead.add(ahead);
            let change = ((self.ahead.mean - wanted) / 16.0).clamp(-0.25, 0.25);
            self.shown += 1.0 + change;
            self.ahead.mean -= change;
        }
    }
}
