//! What devices report, and what a game asks of the keyboard.

use serde::{Deserialize, Serialize};

use crate::{Key, MouseButton, Name, PadAxis, PadButton, Rect, Vec2};

/// No screen is this large, and sums of such numbers stay finite.
const MAX_COORDINATE: f32 = 1e9;

/// What a device reports. Positions are in logical pixels from the screen's top left, and may lie
/// outside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum InputEvent {
    /// A key went down. For one that is down already, it is ignored.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// The mouse is now here.
    MouseMove(Vec2),
    /// A mouse button went down.
    MouseDown(MouseButton),
    /// A mouse button came up.
    MouseUp(MouseButton),
    /// The wheel turned by so many notches.
    Wheel(Vec2),
    /// A finger came down. Up to 16 are followed at once.
    TouchStart { id: u64, at: Vec2 },
    /// A finger moved.
    TouchMove { id: u64, at: Vec2 },
    /// A finger lifted.
    TouchEnd { id: u64, at: Vec2 },
    /// The system took a finger away.
    TouchCancel { id: u64 },
    /// No releases will arrive, so all that is held is released and all pointers are cancelled.
    FocusLost,
    /// The system repeats a key that is held.
    KeyRepeat(Key),
    /// Text was typed, or committed by an input method. A window sends it only during
    /// [`TextEntry::On`], after the event of its key, and never with a control character.
    Text(Name),
    /// An input method's draft is now `text`, with its caret at the byte `cursor`. An empty one
    /// ends the draft.
    Compose { text: Name, cursor: usize },
    /// A button of the player's gamepad went down. A trigger or a stick is a `PadAxis` instead.
    PadDown(PadButton),
    /// A button of the player's gamepad came up.
    PadUp(PadButton),
    /// A stick or a trigger is now here, with its dead zone taken out.
    PadAxis(PadAxis, f32),
    /// The player now has a gamepad, or has none left. In that case all of it is released.
    PadConnected(bool),
    /// An on-screen control or a bot holds the action, axis or stick of this name at a value,
    /// until it sends another. An action or an axis takes `value.x`, and above 0.5 is down.
    Control { name: Name, value: Vec2 },
    /// Two fingers on a touchpad spread by a factor, and turned clockwise by so many radians.
    Pinch { scale: f32, rotation: f32 },
}

impl InputEvent {
    pub(crate) fn is_sane(&self) -> bool {
        match *self {
            Self::MouseMove(at)
            | Self::Wheel(at)
            | Self::TouchStart { at, .. }
            | Self::TouchMove { at, .. }
            | Self::TouchEnd { at, .. }
            | Self::Control { value: at, .. } => is_coordinate(at),
            Self::PadAxis(_, value) => value.is_finite(),
            Self::Compose { ref text, cursor } => text.is_char_boundary(cursor),
            Self::Pinch { scale, rotation } => {
                scale > 0.0 && is_coordinate(Vec2::new(scale, rotation))
            }
            _ => true,
        }
    }
}

pub(super) fn is_coordinate(at: Vec2) -> bool {
    at.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
}

/// A request for the [`Outbox`](crate::Outbox): whether the keyboard types text. It starts off, so
/// that no input method gets between a player and the keys.
///
/// ```
/// # use engine_core::*;
/// fn ask_for_a_name(_: &mut World, ctx: &mut Ctx) {
///     let caret = Rect::centered(ctx.screen.center(), vec2(2.0, 20.0));
///     ctx.outbox.send(TextEntry::on(caret));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TextEntry {
    /// Text arrives, by way of an input method if the player has one. Send it in every tick that
    /// wants it, since a load, a rewind or a swap turns it off.
    #[non_exhaustive]
    On {
        /// What the input method's window should lie beside, in logical pixels.
        caret: Rect,
    },
    /// No text arrives, and any draft is dropped.
    Off,
}

impl TextEntry {
    /// Asks for text, with the input method's window beside `caret`.
    pub const fn on(caret: Rect) -> Self {
        Self::On { caret }
    }
}
