//! One player's input, as a tick sees it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::button::Buttons;
use crate::{Button, Vec2};

/// Which player. The default, 0, is the one at this device.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PlayerId(pub u16);

/// Tells pointers apart. A finger keeps its id until it lifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerId {
    /// The mouse, while its left button is down.
    Mouse,
    /// A finger, with the id that the host gave it.
    Touch(u64),
}

/// A finger that is down, or the mouse while its left button is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pointer {
    /// Which one.
    pub id: PointerId,
    /// Where it is in the world.
    pub at: Vec2,
    /// Where it is on the screen.
    pub on_screen: Vec2,
    /// Where on the screen it came down.
    pub started_on_screen: Vec2,
    /// When it came down, by the clock of [`PointerEvent::time`].
    pub started: Duration,
}

/// What a pointer did. Each `Start` is followed by one `End` or one `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerAction {
    /// It came down.
    Start,
    /// It moved while down.
    Move,
    /// It lifted, inside the window or not.
    End,
    /// The system took it away, or the window lost focus.
    Cancel,
    /// It lifted within half a second, never having strayed 10 px. Follows its `End`.
    Tap,
    /// It has stayed within 10 px for half a second.
    LongPress,
}

/// One thing that a pointer did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PointerEvent {
    /// Which pointer.
    pub id: PointerId,
    /// What it did.
    pub action: PointerAction,
    /// Where in the world.
    pub at: Vec2,
    /// Where on the screen.
    pub on_screen: Vec2,
    /// How far it moved on the screen since its previous event.
    pub delta: Vec2,
    /// When, counted from the start of the game. A host's clock is finer than a tick.
    pub time: Duration,
}

/// What one player holds, and what they did since the last tick.
///
/// Each press and release is seen by exactly one tick, however frames and ticks line up.
///
/// ```
/// # use engine_core::*;
/// fn steer(world: &mut World, ctx: &mut Ctx) {
///     for velocity in world.query::<&mut Velocity>() {
///         velocity.x = 200.0 * ctx.input.axis(Key::Left, Key::Right);
///         if ctx.input.pressed(Key::Space) || ctx.input.pressed(MouseButton::Left) {
///             velocity.y = -400.0;
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub(super) player: PlayerId,
    pub(super) held: Buttons,
    pub(super) pressed: Buttons,
    pub(super) released: Buttons,
    pub(super) mouse: Vec2,
    pub(super) mouse_on_screen: Vec2,
    pub(super) mouse_delta: Vec2,
    pub(super) mouse_moved: bool,
    pub(super) wheel: Vec2,
    pub(super) pointers: Vec<Pointer>,
    pub(super) pointer_events: Vec<PointerEvent>,
}

impl Input {
    /// Whose it is.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// Whether a key or mouse button is down.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.held.has(button.into())
    }

    /// Whether it went down since the last tick, even if it is up again. Key repeat does not count.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.has(button.into())
    }

    /// Whether it came up since the last tick.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released.has(button.into())
    }

    /// Whether any key or mouse button went down since the last tick.
    pub fn any_pressed(&self) -> bool {
        self.pressed != Buttons::NONE
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// Where the mouse is in the world. Until it first moves, it is at the screen's top left.
    pub fn mouse(&self) -> Vec2 {
        self.mouse
    }

    /// Where the mouse is on the screen, in logical pixels from the top left.
    pub fn mouse_on_screen(&self) -> Vec2 {
        self.mouse_on_screen
    }

    /// How far the mouse moved on the screen since the last tick.
    pub fn mouse_delta(&self) -> Vec2 {
        self.mouse_delta
    }

    /// Whether the mouse moved, or was first seen, since the last tick.
    pub fn mouse_moved(&self) -> bool {
        self.mouse_moved
    }

    /// How far the wheel turned since the last tick, in notches. Away from the player is +y.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The pointers that are down, oldest first.
    pub fn pointers(&self) -> &[Pointer] {
        &self.pointers
    }

    /// What pointers did since the last tick, in order.
    pub fn pointer_events(&self) -> &[PointerEvent] {
        &self.pointer_events
    }

    /// Where in the world the player tapped or clicked since the last tick.
    pub fn taps(&self) -> impl Iterator<Item = Vec2> {
        self.places_of(PointerAction::Tap)
    }

    /// Where in the world a long press has just been recognised.
    pub fn long_presses(&self) -> impl Iterator<Item = Vec2> {
        self.places_of(PointerAction::LongPress)
    }

    fn places_of(&self, action: PointerAction) -> impl Iterator<Item = Vec2> {
        self.pointer_events.iter().filter(move |event| event.action == action).map(|event| event.at)
    }
}
