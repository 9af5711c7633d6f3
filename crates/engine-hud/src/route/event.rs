//! What a handler hears, and how it answers.

use engine_core::{
    Button, IVec2, InputEvent, Key, Message, Outbox, PlayerId, PointerId, Rect, Relay, Store,
    Value, Vec2, World,
};

use super::Router;
use crate::HudView;
use crate::storage::States;
use crate::tree::Item;

/// What happened to a node. Positions are in HUD units.
///
/// A pointer belongs to the node that it came down on, wherever it goes, until an `Up` or a
/// `Cancel`. One of the two always comes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are told with their variants")]
pub enum EventKind<'a> {
    /// A finger or the left mouse button came down.
    #[non_exhaustive]
    Down { pointer: PointerId, at: Vec2 },
    /// It has moved by `delta`. It came down at `from`.
    #[non_exhaustive]
    Drag { pointer: PointerId, at: Vec2, delta: Vec2, from: Vec2 },
    /// It lifted.
    #[non_exhaustive]
    Up { pointer: PointerId, at: Vec2 },
    /// It was taken away: by the system, by another node, or because this node is gone, disabled
    /// or behind a modal one.
    #[non_exhaustive]
    Cancel { pointer: PointerId },
    /// A pointer came down and lifted on the node, or a key or a pad confirmed it.
    Click,
    /// The wheel turned over it, by so many notches.
    Wheel(Vec2),
    /// A key or a pad's button went down, or another mouse button did over the node.
    Press(Button),
    /// A key whose press the HUD took is repeating.
    Repeat(Key),
    /// A button whose press this node stopped came up, or the node has lost it. It does not bubble.
    Release(Button),
    /// Text was typed, while the host's text entry is on.
    Text(&'a str),
    /// The input method's draft has changed. `cursor` counts bytes.
    #[non_exhaustive]
    Compose { text: &'a str, cursor: usize },
    /// An arrow, WASD, the d-pad or the left stick points this way, y down. It repeats while held,
    /// and moves the focus unless stopped.
    Step(IVec2),
    /// The node has gained the focus. It does not bubble.
    Focus,
    /// The node has lost the focus, perhaps by vanishing. It does not bubble.
    Blur,
}

/// An event at one node, on its way up from the topmost or the focused one.
///
/// ```
/// # use engine_core::*;
/// # use engine_hud::*;
/// fn minimap(ui: &mut Ui) {
///     ui.panel().size(200.0, 200.0).on(|event| {
///         if let EventKind::Down { at, .. } | EventKind::Drag { at, .. } = event.kind {
///             let across = (at.x - event.rect().min.x) / event.rect().size().x;
///             event.send(Message::new("look").with(across));
///             event.stop();
///         }
///     });
/// }
/// ```
pub struct Event<'a> {
    /// What happened.
    pub kind: EventKind<'a>,
    /// Whose device it was.
    pub player: PlayerId,
    /// The world, as of the last tick.
    pub world: &'a World,
    /// The store of the present systems.
    pub store: &'a mut Store,
    /// Requests to the host.
    pub outbox: &'a mut Outbox,
    pub(crate) relay: &'a mut Relay,
    pub(crate) view: HudView,
    pub(crate) item: &'a mut Item,
    pub(crate) router: &'a mut Router,
    pub(crate) states: &'a mut States,
    pub(super) answer: Answer,
}

/// What a node's handlers asked for.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer {
    pub(super) stop: bool,
    pub(super) capture: bool,
    pub(super) focus: Option<bool>,
}

impl Event<'_> {
    /// Ends the event here. No later handler or node hears it, it has no usual effect, and the game
    /// does not see it.
    pub fn stop(&mut self) {
        self.answer.stop = true;
    }

    /// Sends the game a message, from the event's player.
    pub fn send(&mut self, message: Message) {
        self.relay.dispatch(message.sent_by(self.player));
    }

    /// Sends the message that the node [`sends`](crate::Node::sends), if any, with a new value, as
    /// a slider does.
    pub fn send_value(&mut self, value: impl Into<Value>) {
        let Some(mut message) = self.item.message.clone() else { return };
        message.value = match message.value {
            Value::None => value.into(),
            which => Value::List(vec![which, value.into()]),
        };
        self.send(message);
    }

    /// Gives the game input, as a device of the event's player would.
    pub fn input(&mut self, input: InputEvent) {
        self.relay.input(self.player, input);
    }

    /// Takes the pointer of a `Down` or a `Drag` from the child that has it, which hears a
    /// `Cancel` and is not clicked.
    pub fn capture(&mut self) {
        self.answer.capture = true;
    }

    /// Has keys go to this node. Outside a modal node that lasts until Escape or a press elsewhere.
    pub fn focus(&mut self) {
        self.answer.focus = Some(true);
    }

    /// Gives up the focus, if this node has it.
    pub fn blur(&mut self) {
        self.answer.focus = Some(false);
    }

    /// Whether a key is down, such as Shift.
    pub fn is_held(&self, key: Key) -> bool {
        self.router.keys.contains(&key)
    }

    /// The node's rectangle.
    pub fn rect(&self) -> Rect {
        self.item.kept.rect
    }

    /// The node's own [`state`](crate::Node::state).
    pub fn state<T: Default + Send + 'static>(&mut self) -> &mut T {
        self.states.get(self.item.id)
    }

    /// Scrolls a node that [clips](crate::Node::clip) further into its content. Returns how far it
    /// went, which is less at either end.
    pub fn scroll_by(&mut self, distance: Vec2) -> Vec2 {
        let kept = &mut self.item.kept;
        let before = kept.scroll;
        if distance.is_finite() {
            kept.scroll = (before + distance).min(kept.solved.overflow).max(Vec2::ZERO);
        }
        kept.scroll - before
    }
}

impl std::fmt::Debug for Event<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Event").field("kind", &self.kind).finish_non_exhaustive()
    }
}
