//! The one way into the simulation: device events are queued, and each tick takes what has come.

mod actions;
mod bindings;
mod bot;
mod button;
mod controls;
mod device;
mod event;
mod gesture;
mod held;
mod label;
mod message;
mod pad;
mod pointers;
mod queue;
mod rebind;
mod remote;
mod state;
mod stored;
mod typed;

use std::fmt;
use std::sync::Arc;

pub use bindings::{Binding, Bindings, IntoButtons, Stick};
pub use bot::Bot;
pub use button::{Button, Device, Key, MouseButton, Pressable};
pub(crate) use controls::{Controls, Shown};
pub use event::{InputEvent, TextEntry};
pub use gesture::{Drag, Pinch, Swipe};
pub(crate) use held::Held;
pub use message::Message;
pub use pad::{PadAxis, PadButton};
pub use queue::InputQueue;
pub(crate) use queue::is_screen_size;
pub use rebind::{Rebind, SavedBindings};
pub use remote::ActionState;
pub use state::{Input, PlayerId, Pointer, PointerAction, PointerEvent, PointerId};

use crate::assets::Contents;
use crate::{AssetId, AssetState, Name, Value, Vec2};

/// All that one tick gets from outside. A run is decided by its game, its seed and these.
///
/// The default is a tick in which nothing is held or happens. An [`InputQueue`] makes the others.
///
/// Its serde form is a stored format, which replays hold: a list of the parts that are not at rest.
/// Later releases add kinds of part and change none. Reading it checks it as live input is checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickInput {
    /// In the order of their ids.
    pub(crate) players: Vec<Input>,
    pub(crate) messages: Vec<Message>,
    pub(crate) screen: Option<Vec2>,
    pub(crate) assets: Vec<(AssetId, AssetState)>,
    pub(crate) contents: Contents,
}

impl TickInput {
    /// The most assets that arrive in one tick. The rest wait for the next.
    pub(crate) const MAX_ASSETS: usize = 1 << 16;

    /// The assets that arrive in this tick, or fail.
    pub fn assets(&self) -> impl Iterator<Item = AssetId> {
        self.assets.iter().map(|&(id, _)| id)
    }

    /// Copies the players' inputs for a tick's systems, with the names that they may ask for.
    /// There is always a first player.
    pub(crate) fn lend_players(&self, bindings: &Arc<Bindings>, players: &mut Vec<Input>) {
        let idle = Input::default();
        players.resize_with(self.players.len().max(1), Input::default);
        for (index, input) in players.iter_mut().enumerate() {
            input.clone_from(self.players.get(index).unwrap_or(&idle));
            input.actions.reserve(bindings.declared.len().saturating_sub(input.actions.len()));
            input.names.0 = Some(Arc::clone(bindings));
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { players, messages, screen, assets, contents } = source;
        self.players.clone_from(players);
        self.messages.clone_from(messages);
        self.assets.clone_from(assets);
        self.contents.0.clone_from(&contents.0);
        self.screen = *screen;
    }
}

/// Input that was refused. The queue is as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputError {
    /// The event holds a number that is NaN, infinite or beyond any screen.
    Event(InputEvent),
    /// A side is not from 0.01 to a million.
    ScreenSize(Vec2),
    /// Its scale or its safe area is out of range.
    Monitor(crate::Monitor),
    /// The message of this name holds NaN or infinity, or is nested too deep.
    Message(Name),
    /// The message of this name found the queue full.
    Full(Name),
    /// An action or a binding is unknown, or would have too many buttons, as this says.
    Binding(String),
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(event) => write!(
                f,
                "the input {event:?} was refused. Its numbers must be finite and in range, with places in logical pixels."
            ),
            Self::Binding(mistake) => f.write_str(mistake),
            Self::ScreenSize(size) => {
                write!(f, "the screen cannot be {size}. Each side must be from 0.01 to 1,000,000.")
            }
            Self::Monitor(monitor) => write!(
                f,
                "{monitor:?} was refused. Its scale must be from 0.01 to 100, and its insets finite and not negative."
            ),
            Self::Message(name) => write!(
                f,
                "the message {name:?} was refused. Its numbers must be finite, and its lists nested at most {} deep.",
                Value::MAX_DEPTH
            ),
            Self::Full(name) => write!(
                f,
                "the message {name:?} was refused: at most {} messages, of {} bytes in all, can wait for a tick. Send it after the next one.",
                InputQueue::MAX_MESSAGES,
                InputQueue::MAX_MESSAGE_BYTES
            ),
        }
    }
}

impl std::error::Error for InputError {}
