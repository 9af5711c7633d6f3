//! Drives a loop from any thread.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::route::{Stamped, Waiting};
use crate::input::Controls;
use crate::{
    Game, GameError, InputError, InputEvent, InputQueue, Message, Monitor, Outbox, PlayerId,
    Rebind, SavedBindings, ScreenView, ScreenViews, Simulation, Vec2,
};

/// Whether a loop ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoopState {
    /// Not started yet, or stopped.
    #[default]
    Stopped,
    /// Ticking as time passes.
    Running,
    /// Waiting to be resumed. Input is kept for then.
    Paused,
}

/// Where a loop is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopStatus {
    /// Whether it ticks.
    pub state: LoopState,
    /// The last tick that has finished.
    pub tick: u64,
}

/// The lock on this is never held while a game's code runs.
#[derive(Default)]
pub(super) struct Mailbox {
    pub(super) status: LoopStatus,
    pub(super) steps: u32,
    pub(super) next_game: Option<Game>,
    pub(super) queue: InputQueue,
    pub(super) waiting: Waiting,
    pub(super) controls: Controls,
    pub(super) monitor: Monitor,
    pub(super) views: Option<ScreenViews>,
    pub(super) refusal: Option<InputError>,
    waker: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Mailbox {
    fn receive(&mut self, mut stamped: Stamped) {
        if stamped.event.is_sane() {
            let Some(event) = self.controls.watch(stamped.event, &mut self.queue) else { return };
            stamped.event = event;
            if self.waiting.is_used {
                return self.waiting.push(stamped);
            }
        }
        note(self, |queue| queue.push_at(stamped.player, stamped.event, stamped.time));
    }
}

/// Controls a [`GameLoop`](crate::GameLoop) and feeds it input, from any thread. No call waits
/// for a tick: each takes effect between two of them.
#[derive(Clone)]
pub struct LoopHandle(Arc<Mutex<Mailbox>>);

impl LoopHandle {
    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock()
    }

    fn control<R>(&self, change: impl FnOnce(&mut Mailbox) -> R) -> R {
        let mut mailbox = self.lock();
        let (result, waker) = (change(&mut mailbox), mailbox.waker.clone());
        drop(mailbox);
        if let Some(wake) = waker {
            wake();
        }
        result
    }

    fn switch(&self, from: LoopState, to: LoopState) {
        self.control(|mailbox| {
            if mailbox.status.state == from {
                mailbox.status.state = to;
            }
        });
    }

    /// Runs a stopped loop, on from the state that it has.
    pub fn start(&self) {
        self.switch(LoopState::Stopped, LoopState::Running);
    }

    /// Stops the loop, and drops the messages, presses, taps and steps that were waiting.
    pub fn stop(&self) {
        self.control(|mailbox| {
            (mailbox.status.state, mailbox.steps) = (LoopState::Stopped, 0);
            mailbox.queue.forget_changes();
            mailbox.waiting.forget_presses();
        });
    }

    /// Pauses a running loop. This is for tools and suspension: a pause menu sets
    /// [`Time::set_scale`](crate::Time::set_scale) to 0 instead, so that it still gets input.
    pub fn pause(&self) {
        self.switch(LoopState::Running, LoopState::Paused);
    }

    /// Runs a paused loop. The time that it was handed while paused is not caught up.
    pub fn resume(&self) {
        self.switch(LoopState::Paused, LoopState::Running);
    }

    /// Has the loop run exactly one tick more, and pauses it if it was running.
    pub fn step(&self) {
        self.pause();
        self.control(|mailbox| mailbox.steps = mailbox.steps.saturating_add(1));
    }

    /// Replaces the world and the systems together. See [`GameLoop::swap`](crate::GameLoop::swap).
    pub fn swap(&self, game: Game) -> Result<(), GameError> {
        let mut game = super::game_loop::drawn(game);
        game.prepare()?;
        drop(self.control(|mailbox| mailbox.next_game.replace(game)));
        Ok(())
    }

    /// Sends a message to the next tick.
    pub fn dispatch(&self, message: Message) -> Result<(), InputError> {
        self.lock().queue.dispatch(message)
    }

    /// Sets the size of the screen, in logical pixels. An empty one, such as a minimised window's,
    /// leaves the size as it was.
    pub fn set_screen_size(&self, size: Vec2) {
        if size.x != 0.0 && size.y != 0.0 {
            self.control(|mailbox| note(mailbox, |queue| queue.set_screen_size(size)));
        }
    }

    /// Tells the present systems of the display. A scale outside 0.01 to 100, or an inset that is
    /// negative or not finite, becomes a fault of the loop and changes nothing.
    pub fn set_monitor(&self, monitor: Monitor) {
        let mut mailbox = self.lock();
        if monitor.is_sane() {
            mailbox.monitor = monitor;
        } else {
            mailbox.refusal = Some(InputError::Monitor(monitor));
        }
    }

    /// Says what the player is looking at, so that pointers land on what they seem to. Until it is
    /// called, the world's cameras place them.
    pub fn set_views(&self, views: impl Into<ScreenViews>) {
        self.lock().views = Some(views.into()).filter(|it| it.iter().all(ScreenView::is_usable));
    }

    /// Queues an event from the first player. One that is refused becomes a fault of the loop.
    pub fn input(&self, event: InputEvent) {
        let mailbox = &mut *self.lock();
        mailbox.receive(Stamped { player: PlayerId::default(), event, time: mailbox.queue.now() });
    }

    /// Queues an event from any player, with its time since the start of the game.
    pub fn input_at(&self, player: PlayerId, event: InputEvent, time: Duration) {
        self.lock().receive(Stamped { player, event, time });
    }

    /// Changes the bindings. A request that is refused becomes a fault of the loop.
    pub fn rebind(&self, rebind: Rebind) {
        let Mailbox { controls, queue, refusal, .. } = &mut *self.lock();
        if let Err(mistake) = controls.rebind(rebind, queue) {
            *refusal = Some(InputError::Binding(mistake));
        }
    }

    /// All of the player's changes to the bindings, if there has been one since this was last
    /// called: the time to store them.
    pub fn take_rebound(&self) -> Option<SavedBindings> {
        self.lock().controls.take_unsaved()
    }

    pub(super) fn use_bindings_of(&self, simulation: &Simulation) {
        let Mailbox { controls, queue, .. } = &mut *self.lock();
        controls.declare(&simulation.code.bindings, queue);
    }

    /// Takes an outbox's requests to rebind. Those of a recorded tick were for another player.
    pub(super) fn heed(&self, outbox: &mut Outbox, is_live: bool) {
        outbox.tray().drain(..).filter(|_| is_live).for_each(|rebind| self.rebind(rebind));
    }

    /// Where the loop is.
    pub fn status(&self) -> LoopStatus {
        self.lock().status
    }

    /// Has `wake` called after each start, stop, pause, resume, step, swap and change of screen
    /// size, so that a host can sleep between ticks and still answer at once.
    pub fn set_waker(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.lock().waker = Some(Arc::new(wake));
    }
}

pub(super) fn note(
    mailbox: &mut Mailbox,
    push: impl FnOnce(&mut InputQueue) -> Result<(), InputError>,
) {
    if let Err(refusal) = push(&mut mailbox.queue) {
        mailbox.refusal = Some(refusal);
    }
}

impl fmt::Debug for LoopHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LoopHandle").field(&self.status()).finish()
    }
}
