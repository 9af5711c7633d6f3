//! The way of device events through a HUD and other interceptors, and on to the input queue.

use std::mem;
use std::time::Duration;

use super::handle::{LoopHandle, Mailbox, note};
use crate::{InputEvent, Message, Outbox, PlayerId, Screen, Simulation, Store, Vec2, World};

pub(crate) type Interceptor = Box<dyn Fn(&World, &mut Intercept<'_>) + Send + Sync>;

/// With this many events waiting, as in a stall, a move replaces the last one of its pointer.
const MERGE_FROM: usize = 128;
/// With this many, the rest are dropped and all that is held is let go.
const MAX_WAITING: usize = 4096;

/// A device's event on its way to the game, as an interceptor sees it.
///
/// ```
/// # use engine_core::*;
/// fn quick_save(_: &World, intercept: &mut Intercept) {
///     if *intercept.event == InputEvent::KeyDown(Key::F5) {
///         intercept.relay.dispatch(Message::new("save"));
///         intercept.consume();
///     }
/// }
///
/// let game = Game::new("Careful").intercept(quick_save);
/// ```
#[non_exhaustive]
pub struct Intercept<'a> {
    /// What happened. Its numbers are finite.
    pub event: &'a InputEvent,
    /// Whose device it was.
    pub player: PlayerId,
    /// When, counted from the start of the game.
    pub time: Duration,
    /// The newest size of the screen.
    pub screen: Screen,
    /// The store of the present systems.
    pub store: &'a mut Store,
    /// Requests to the host.
    pub outbox: &'a mut Outbox,
    /// Speaks to the game.
    pub relay: &'a mut Relay,
    is_consumed: bool,
}

impl Intercept<'_> {
    /// Keeps the event from the later interceptors and from the game.
    ///
    /// A release or a loss of focus goes on regardless, so that nothing stays held. The game
    /// ignores a release whose press it never saw, and finds a consumed stick or trigger at rest.
    pub fn consume(&mut self) {
        self.is_consumed = !is_release(self.event);
    }
}

/// How an interceptor or a present system speaks to the game: as a device or a tool would.
///
/// What it is given passes no interceptor. It joins the next tick's input and is recorded with it,
/// and a replay drops it. A headless run has no presentation, so send only what a player asked for.
#[derive(Debug, Default)]
pub struct Relay {
    events: Vec<(PlayerId, InputEvent)>,
    messages: Vec<Message>,
}

impl Relay {
    /// Sends a message. One that is refused becomes a fault.
    pub fn dispatch(&mut self, message: Message) {
        self.messages.push(message);
    }

    /// Does anything that a player's device can.
    pub fn input(&mut self, player: PlayerId, event: InputEvent) {
        self.events.push((player, event));
    }

    pub(super) fn deliver(&mut self, mailbox: &mut Mailbox, time: Duration) {
        for (player, event) in self.events.drain(..) {
            note(mailbox, |queue| queue.push_at(player, event, time));
        }
        for message in self.messages.drain(..) {
            note(mailbox, |queue| queue.dispatch(message));
        }
    }
}

pub(super) struct Stamped {
    pub(super) player: PlayerId,
    pub(super) event: InputEvent,
    pub(super) time: Duration,
}

/// The events that no interceptor has seen yet.
#[derive(Default)]
pub(super) struct Waiting {
    /// Whether there are interceptors. If not, events go straight to the queue.
    pub(super) is_used: bool,
    events: Vec<Stamped>,
}

impl Waiting {
    pub(super) fn push(&mut self, new: Stamped) {
        if self.events.len() >= MERGE_FROM {
            let mut moves = self.events.iter_mut().rev().take_while(|it| is_move(&it.event));
            if let Some(old) = moves.find(|old| old.player == new.player && new.follows(old)) {
                *old = new;
                return;
            }
        }
        if self.events.len() < MAX_WAITING {
            return self.events.push(new);
        }
        if self.events[MAX_WAITING..].iter().all(|old| old.player != new.player) {
            self.events.push(Stamped { event: InputEvent::FocusLost, ..new });
        }
    }

    pub(super) fn forget_presses(&mut self) {
        self.events.retain(|it| is_release(&it.event));
    }
}

impl Stamped {
    /// Whether both are moves of one thing.
    fn follows(&self, old: &Self) -> bool {
        use InputEvent::{MouseMove, PadAxis, TouchMove};
        match (&old.event, &self.event) {
            (MouseMove(_), MouseMove(_)) => true,
            (TouchMove { id: old, .. }, TouchMove { id, .. }) => old == id,
            (PadAxis(old, _), PadAxis(axis, _)) => old == axis,
            _ => false,
        }
    }
}

fn is_move(event: &InputEvent) -> bool {
    matches!(
        event,
        InputEvent::MouseMove(_) | InputEvent::TouchMove { .. } | InputEvent::PadAxis(..)
    )
}

fn is_release(event: &InputEvent) -> bool {
    use InputEvent::*;
    match event {
        KeyUp(_) | MouseUp(_) | PadUp(_) | TouchEnd { .. } | TouchCancel { .. } => true,
        FocusLost | PadConnected(_) => true,
        PadAxis(_, value) => *value == 0.0,
        Control { value, .. } => *value == Vec2::ZERO,
        Compose { text, .. } => text.is_empty(),
        _ => false,
    }
}

/// The loop's side.
#[derive(Default)]
pub(super) struct Router {
    /// The host's.
    pub(super) interceptors: Vec<Interceptor>,
    pub(super) relay: Relay,
    /// Trades memory with [`Waiting::events`].
    taken: Vec<Stamped>,
}

impl Router {
    /// Shows each waiting event to the interceptors, and queues those that they leave.
    pub(super) fn route(
        &mut self,
        handle: &LoopHandle,
        Simulation { code, state, desk, .. }: &mut Simulation,
        store: &mut Store,
        screen: Screen,
    ) {
        let Self { interceptors, relay, taken } = self;
        {
            let waiting = &mut handle.lock().waiting;
            waiting.is_used = !(interceptors.is_empty() && code.interceptors.is_empty());
            mem::swap(taken, &mut waiting.events);
        }
        desk.outbox.muted = false;
        for Stamped { player, event, time } in taken.drain(..) {
            let mut intercept = Intercept {
                event: &event,
                player,
                time,
                screen,
                store,
                outbox: &mut desk.outbox,
                relay,
                is_consumed: false,
            };
            state.world.for_drawing(|world| {
                for interceptor in code.interceptors.iter().chain(&*interceptors).rev() {
                    if !intercept.is_consumed {
                        interceptor(world, &mut intercept);
                    }
                }
            });
            let is_consumed = intercept.is_consumed;
            let mailbox = &mut *handle.lock();
            relay.deliver(mailbox, time);
            if !is_consumed {
                note(mailbox, |queue| queue.push_at(player, event, time));
            } else if let InputEvent::PadAxis(axis, _) = event {
                note(mailbox, |queue| queue.push_at(player, InputEvent::PadAxis(axis, 0.0), time));
            }
        }
        handle.heed(&mut desk.outbox, true);
    }
}

impl std::fmt::Debug for Intercept<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Intercept").field("event", self.event).finish_non_exhaustive()
    }
}
