//! One player's input, as a tick sees it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::actions::Action;
use super::bindings::Kind;
use super::button::Buttons;
use crate::{Bindings, Button, Drag, Key, PadAxis, Pinch, Pressable, Swipe, Vec2};

/// Stands for the key among what was typed.
pub(super) const BACKSPACE: char = '\u{8}';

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
///
/// Its serde form is that of a [`TickInput`](crate::TickInput) of one player, checked alike.
///
/// # Panics
/// Any method that is given a name which the game's [`Bindings`] lack.
#[derive(Debug, Default, PartialEq)]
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
    pub(super) actions: Vec<Action>,
    pub(super) pad_axes: [f32; PadAxis::ALL.len()],
    pub(super) has_pad: bool,
    pub(super) lost_pad: bool,
    pub(super) lost_focus: bool,
    pub(super) repeated: Buttons,
    pub(super) typed: String,
    pub(super) draft: String,
    pub(super) drags: Vec<Drag>,
    pub(super) swipes: Vec<Swipe>,
    pub(super) pinch: Option<Pinch>,
    pub(super) names: Names,
}

/// The game's bindings, which a tick lends to its inputs. They are neither stored nor compared.
#[derive(Clone, Default)]
pub(super) struct Names(pub(super) Option<Arc<Bindings>>);

impl PartialEq for Names {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Clone for Input {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        fn reuse<T: Clone + Default>(ours: &mut T, theirs: &T) -> T {
            ours.clone_from(theirs);
            std::mem::take(ours)
        }
        *self = Self {
            pointers: reuse(&mut self.pointers, &source.pointers),
            pointer_events: reuse(&mut self.pointer_events, &source.pointer_events),
            actions: reuse(&mut self.actions, &source.actions),
            typed: reuse(&mut self.typed, &source.typed),
            draft: reuse(&mut self.draft, &source.draft),
            drags: reuse(&mut self.drags, &source.drags),
            swipes: reuse(&mut self.swipes, &source.swipes),
            names: source.names.clone(),
            ..*source
        };
    }
}

impl Input {
    /// The most bytes of text that one tick is typed, and the most of a draft. The rest is dropped.
    pub const MAX_TEXT_BYTES: usize = 1024;

    /// Whose it is.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// Whether a button or an action is down. An axis or a stick is while any of its buttons is.
    #[track_caller]
    pub fn held<'a>(&self, what: impl Into<Pressable<'a>>) -> bool {
        self.state_of(what.into()).held
    }

    /// Whether it went down since the last tick, even if it is up again. Key repeat does not count.
    #[track_caller]
    pub fn pressed<'a>(&self, what: impl Into<Pressable<'a>>) -> bool {
        self.state_of(what.into()).pressed
    }

    /// Whether it came up since the last tick.
    #[track_caller]
    pub fn released<'a>(&self, what: impl Into<Pressable<'a>>) -> bool {
        self.state_of(what.into()).released
    }

    /// An axis, from -1 to 1, or how far an action is down, from 0 to 1.
    #[track_caller]
    pub fn value(&self, name: &str) -> f32 {
        let (action, kind) = self.action(name);
        assert!(kind != Some(Kind::Stick), "{name:?} is a stick. Read it with `Input::stick`.");
        kind.unwrap_or(Kind::Axis).limit(action.value).x
    }

    /// Where a stick points, with y down. Its length is at most 1, also on a diagonal of keys.
    #[track_caller]
    pub fn stick(&self, name: &str) -> Vec2 {
        let (action, kind) = self.action(name);
        let is_stick = kind.is_none_or(|kind| kind == Kind::Stick);
        assert!(is_stick, "{name:?} is not a stick. Read it with `Input::value`.");
        action.value
    }

    #[track_caller]
    fn state_of(&self, what: Pressable<'_>) -> Action {
        match what {
            Pressable::Action(name) => self.action(name).0,
            Pressable::Button(button) => Action {
                held: self.held.has(button),
                pressed: self.pressed.has(button),
                released: self.released.has(button),
                ..Action::default()
            },
        }
    }

    /// Outside a tick there is no game to say which names and kinds there are.
    #[track_caller]
    fn action(&self, name: &str) -> (Action, Option<Kind>) {
        let kind = match self.names.0.as_ref().map(|bindings| (bindings, bindings.find(name))) {
            Some((bindings, Ok(index))) => Some(bindings.declared[index].kind),
            Some((_, Err(mistake))) => panic!("{mistake}"),
            None => None,
        };
        let id = super::bindings::id_of(name);
        (self.actions.iter().find(|action| action.id == id).copied().unwrap_or_default(), kind)
    }

    /// How far a button is down, from 0 to 1. The wheel is for the tick in which it turned.
    pub(super) fn depth(&self, button: Button) -> f32 {
        let tilt = PadAxis::ALL.into_iter().find_map(|axis| {
            let (_, sign) = axis.buttons().find(|&(way, _)| button == way.into())?;
            Some(self.pad_axis(axis) * sign).filter(|&tilt| tilt > 0.0)
        });
        let has_turned = Buttons::WHEEL.has(button) && self.pressed.has(button);
        tilt.unwrap_or(f32::from(self.held.has(button) || has_turned))
    }

    /// Whether any key, mouse button or gamepad button went down since the last tick.
    pub fn any_pressed(&self) -> bool {
        self.pressed.without(Buttons::WHEEL).without(Buttons::TILTS) != Buttons::NONE
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f32 {
        f32::from(self.held.has(positive.into())) - f32::from(self.held.has(negative.into()))
    }

    /// Where a stick or a trigger of the player's gamepad is, whatever is bound to it.
    pub fn pad_axis(&self, axis: PadAxis) -> f32 {
        self.pad_axes[axis as usize]
    }

    /// Whether the player has a gamepad.
    pub fn has_pad(&self) -> bool {
        self.has_pad
    }

    /// Whether the player's last gamepad was unplugged since the last tick.
    pub fn lost_pad(&self) -> bool {
        self.lost_pad
    }

    /// Whether the window lost the focus since the last tick: a good time to pause.
    pub fn lost_focus(&self) -> bool {
        self.lost_focus
    }

    /// Whether a key was pressed since the last tick, or repeated by the system.
    pub fn repeated(&self, key: Key) -> bool {
        self.pressed.has(key.into()) || self.repeated.has(key.into())
    }

    /// What was typed since the last tick, during [`TextEntry::On`](crate::TextEntry::On). It has
    /// no control characters.
    pub fn typed(&self) -> impl Iterator<Item = char> {
        self.typed.chars().filter(|&letter| letter != BACKSPACE)
    }

    /// Adds what was typed to a text of up to `most` characters. Each Backspace takes one off.
    pub fn type_into(&self, text: &mut String, most: usize) {
        for letter in self.typed.chars() {
            if letter == BACKSPACE {
                text.pop();
            } else if text.chars().count() < most {
                text.push(letter);
            }
        }
    }

    /// What an input method is composing, to show after the text. It is not typed yet.
    pub fn draft(&self) -> &str {
        &self.draft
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

    /// The same taps by their places on the screen, as for a ray into a 3D world.
    pub fn taps_on_screen(&self) -> impl Iterator<Item = Vec2> {
        let taps = self.pointer_events.iter().filter(|event| event.action == PointerAction::Tap);
        taps.map(|event| event.on_screen)
    }

    /// Where in the world a long press has just been recognised.
    pub fn long_presses(&self) -> impl Iterator<Item = Vec2> {
        self.places_of(PointerAction::LongPress)
    }

    /// The drags that are under way, after those that have just ended.
    pub fn drags(&self) -> &[Drag] {
        &self.drags
    }

    /// The drags that ended as swipes since the last tick.
    pub fn swipes(&self) -> &[Swipe] {
        &self.swipes
    }

    /// What two fingers did together since the last tick. Each of them is a drag as well.
    pub fn pinch(&self) -> Option<Pinch> {
        self.pinch
    }

    fn places_of(&self, action: PointerAction) -> impl Iterator<Item = Vec2> {
        self.pointer_events.iter().filter(move |event| event.action == action).map(|event| event.at)
    }
}
