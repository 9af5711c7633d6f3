//! The simulation's side: it hands the loop the time that passes, and fills frames.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use engine_core::LoopState;

use super::link::{Filled, Link, Side, Window};
use crate::clock::Instant;
use crate::console;
use crate::run::Run;

pub(crate) struct Ticker {
    run: Run,
    link: Arc<Link>,
    filled: Filled,
    ticks_left: u64,
    /// When the last turn began, and whether the loop was running when it ended.
    last: Option<(Instant, bool)>,
    has_presented: bool,
    has_starved: bool,
    /// The window's counts, as far as they have been acted on.
    suspensions: u64,
    saves: u64,
    is_suspended: bool,
}

impl Ticker {
    pub(crate) fn new(run: Run, link: Arc<Link>, ticks: Option<u64>) -> Self {
        Self {
            run,
            link,
            filled: Filled::default(),
            ticks_left: ticks.unwrap_or(u64::MAX),
            last: None,
            has_presented: false,
            has_starved: false,
            suspensions: 0,
            saves: 0,
            is_suspended: false,
        }
    }

    /// Ticks by the clock until the loop stops or the window closes. After each turn, `serve` takes
    /// the requests that are for the window.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn run(mut self, serve: &mut dyn FnMut(&mut engine_core::GameLoop)) -> Run {
        loop {
            let deadline = self.turn(Instant::now());
            serve(&mut self.run.game_loop);
            if self.is_finished() {
                return self.run;
            }
            self.link.ticker.wait(deadline);
        }
    }

    /// For a host that gives the turns itself.
    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn run_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn into_run(self) -> Run {
        self.run
    }

    /// Whether the loop has stopped, the ticks are used up or the window is closing.
    pub(crate) fn is_finished(&self) -> bool {
        let stopped = self.run.game_loop.state() == LoopState::Stopped;
        stopped || self.ticks_left == 0 || self.link.window().closing
    }

    /// Does what is due at `now`, and says when the next tick is, if the loop is running.
    pub(crate) fn turn(&mut self, now: Instant) -> Option<Instant> {
        self.follow_lifecycle(self.link.window());
        if self.is_suspended {
            return None;
        }
        let elapsed = match self.last {
            Some((then, true)) => (now - then).min(self.until_last_tick()),
            // The present systems' time goes on in a pause. The simulation's must not, even if it
            // has been resumed since.
            Some((then, false)) => {
                self.run.game_loop.idle(now - then);
                Duration::ZERO
            }
            None => Duration::ZERO,
        };
        let advance = self.run.advance(elapsed);
        let running = self.run.game_loop.state() == LoopState::Running;
        self.last = Some((now, running));
        self.ticks_left = self.ticks_left.saturating_sub(advance.ticks.into());
        self.report_starving(advance.starved);

        // A display faster than the ticks gets frames between them. But one that the coming tick
        // would replace before the display's next refresh is not worth filling.
        let window = self.link.window();
        let until_tick = running.then(|| self.run.game_loop.until_next_tick());
        let tick_is_near = self.has_presented && until_tick.is_some_and(|it| it <= window.refresh);
        let is_due = advance.ticks > 0 || (self.link.is_frame_wanted() && !tick_is_near);
        if is_due && !window.is_hidden() {
            self.present(now);
        }
        console::show_faults(&mut self.run.game_loop);
        until_tick.map(|wait| now + wait)
    }

    fn follow_lifecycle(&mut self, window: Window) {
        let is_asked_to_save = mem::replace(&mut self.saves, window.saves) != window.saves;
        if mem::replace(&mut self.suspensions, window.suspensions) != window.suspensions {
            self.run.sound.set_suspended(true);
            self.run.save_now();
            // Time starts afresh, for the present systems too.
            (self.last, self.has_presented, self.is_suspended) = (None, false, true);
            console::show_faults(&mut self.run.game_loop);
            self.link.note_rest(Side::Ticker, window.suspensions);
        } else if is_asked_to_save && !self.is_suspended {
            self.run.save_now();
        }
        if self.is_suspended && !window.suspended {
            self.run.sound.set_suspended(false);
            self.is_suspended = false;
        }
    }

    /// The most time that can pass without more ticks falling due than `--ticks` allows.
    fn until_last_tick(&self) -> Duration {
        let Some(after_next) = self.ticks_left.checked_sub(1) else { return Duration::ZERO };
        let rate = self.run.game_loop.simulation().time().tick_rate();
        // The division rounds down, which would leave the last tick out.
        let next = self.run.game_loop.until_next_tick() + Duration::from_nanos(1);
        next.saturating_add(Duration::from_secs(after_next) / rate)
    }

    fn present(&mut self, now: Instant) {
        let frame_rate = *self.link.frame_rate.lock();
        if let Some(frame_rate) = frame_rate {
            self.run.game_loop.store().insert(frame_rate);
        }
        self.run.game_loop.present(&mut self.filled.frame);
        (self.filled.at, self.has_presented) = (Some(now), true);
        self.link.publish(&mut self.filled);
    }

    fn report_starving(&mut self, starved: Duration) {
        if starved.is_zero() {
            return;
        }
        if self.has_starved {
            tracing::info!("the game fell {starved:.0?} behind, and skipped that time.");
        } else {
            tracing::warn!(
                "the game fell {starved:.0?} behind, and skipped that time. If it keeps \
                 stuttering, build it with --release or lower its tick rate."
            );
        }
        self.has_starved = true;
    }
}
