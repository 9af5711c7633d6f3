//! On-screen sticks and buttons. They drive the game's named controls, as a pad would.

use engine_core::{Color, InputEvent, Name, PlayerId, PointerId, Shape, Vec2};

use crate::tree::{Probe, Role};
use crate::{Canvas, Event, EventKind, Node, Size, Ui, When};

/// A tap lasts no more seconds than this, and strays no more logical pixels.
const TAP_SECONDS: f32 = 0.25;
const TAP_SLOP: f32 = 10.0;

/// The radius of the knob, as a part of the reach.
const KNOB: f32 = 0.45;

/// An on-screen stick, for [`Ui::stick`]. It drives a stick of the game's
/// [`Bindings`](engine_core::Bindings), so the game reads it as it reads keys and pads.
///
/// ```
/// # use engine_core::*;
/// # use engine_hud::*;
/// fn one_thumb(_: &World, ui: &mut Ui) {
///     ui.stick(TouchStick::floating("move").taps("dash"));
/// }
///
/// fn two_thumbs(_: &World, ui: &mut Ui) {
///     ui.stick(TouchStick::fixed("move").reach(70.0)).anchor(Anchor::BottomLeft).margin(24.0);
///     ui.button("Jump").holds("jump").anchor(Anchor::BottomRight).margin(48.0);
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "give it to `Ui::stick`"]
pub struct TouchStick {
    name: Name,
    floats: bool,
    reach: f32,
    dead_zone: f32,
    taps: Option<Name>,
    takes_mouse: bool,
}

impl TouchStick {
    /// One that stays in the middle of its node, which is just large enough for it.
    pub fn fixed(stick: impl Into<Name>) -> Self {
        Self {
            name: stick.into(),
            floats: false,
            reach: 60.0,
            dead_zone: 0.15,
            taps: None,
            takes_mouse: true,
        }
    }

    /// One that appears where a thumb lands, and follows a thumb that goes beyond its reach. Its
    /// node fills its parent, so declare it before the buttons that lie over it.
    pub fn floating(stick: impl Into<Name>) -> Self {
        Self { floats: true, ..Self::fixed(stick) }
    }

    /// Sets how far a thumb goes to push it all the way. It starts as 60 HUD units.
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets the part of the reach, from 0 to 1, within which it is at rest. Its value rises from
    /// zero at the edge of that. It starts as 0.15.
    pub fn dead_zone(self, dead_zone: f32) -> Self {
        Self { dead_zone, ..self }
    }

    /// Has a tap press and release an action. While one finger steers, another does so as it lands.
    pub fn taps(self, action: impl Into<Name>) -> Self {
        Self { taps: Some(action.into()), ..self }
    }

    /// Has it leave the mouse to the game and to the nodes below, for a game that aims with that.
    /// The wheel and all but the left button go through any stick.
    pub fn fingers_only(self) -> Self {
        Self { takes_mouse: false, ..self }
    }

    fn value(&self, offset: Vec2) -> Vec2 {
        let beyond = (offset.length() / self.reach).min(1.0) - self.dead_zone;
        if beyond <= 0.0 {
            return Vec2::ZERO;
        }
        offset.normalize_or_zero() * beyond / (1.0 - self.dead_zone)
    }
}

/// The pointer that steers.
struct Thumb {
    owner: (PlayerId, PointerId),
    /// The stick that it began on is the one to let go of, whatever is declared by then.
    stick: Name,
    center: Vec2,
    at: Vec2,
    /// The node's age when it landed, for as long as it may be a tap.
    landed: Option<f32>,
}

/// The fingers on a button, and the action that the first of them pressed.
#[derive(Default)]
struct Fingers(u32, Name);

/// # On-screen controls
impl<'p> Ui<'_, 'p> {
    /// A stick for a thumb or the mouse, drawn in the colour of text. See [`TouchStick`].
    #[track_caller]
    pub fn stick(&mut self, mut stick: TouchStick) -> Node<'_, 'p> {
        let mut node = self.deck().name(stick.name.clone());
        stick.reach = node.checked("reach", stick.reach, 1.0);
        stick.dead_zone = node.checked("dead zone", stick.dead_zone.clamp(f32::MIN, 1.0), 0.0);
        let TouchStick { floats, reach, takes_mouse, .. } = stick;
        node.item().stops = if takes_mouse { Probe::Mouse } else { Probe::Finger };
        let node = match floats {
            true => node.size(Size::Fill, Size::Fill),
            false => node.edit(|item| item.layout.figure = Vec2::splat(2.0 * reach * (1.0 + KNOB))),
        };
        node.paint(move |canvas| paint(canvas, floats, reach)).on(move |event| steer(event, &stick))
    }
}

impl Node<'_, '_> {
    /// Has it hold one of the game's actions down while any pointer that landed on it lasts. It is
    /// then no menu's button: it takes no focus, sends no message and makes no sound.
    pub fn holds(self, action: impl Into<Name>) -> Self {
        let (action, pressed) = (action.into(), self.ui.theme.pressed);
        let node = self.edit(|item| item.role = Role::Plain).when(When::Pressed, pressed);
        node.on(move |event| hold(event, &action))
    }
}

fn drive(event: &mut Event<'_>, name: Name, value: Vec2) {
    event.input(InputEvent::Control { name, value });
}

fn hold(event: &mut Event<'_>, action: &Name) {
    let kind = event.kind;
    let Fingers(count, held) = event.state();
    let value = match kind {
        EventKind::Down { .. } => {
            *count += 1;
            (*count == 1).then(|| held.clone_from(action)).map(|()| Vec2::X)
        }
        EventKind::Up { .. } | EventKind::Cancel { .. } if *count > 0 => {
            *count -= 1;
            (*count == 0).then_some(Vec2::ZERO)
        }
        _ => None,
    };
    if let Some(value) = value {
        let held = held.clone();
        drive(event, held, value);
    }
}

fn steer(event: &mut Event<'_>, stick: &TouchStick) {
    let (pointer, at) = match event.kind {
        EventKind::Down { pointer, at }
        | EventKind::Drag { pointer, at, .. }
        | EventKind::Up { pointer, at } => (pointer, at),
        EventKind::Cancel { pointer } => (pointer, Vec2::ZERO),
        _ => return,
    };
    event.stop();
    let (owner, now) = ((event.player, pointer), event.item.kept.age);
    let middle = event.item.inner().center();
    let land = |at: Vec2, landed: Option<f32>| {
        let center = if stick.floats { at } else { middle };
        Thumb { owner, stick: stick.name.clone(), center, at, landed }
    };
    let mut thumb = match (event.state::<Option<Thumb>>().take(), event.kind) {
        (Some(thumb), _) if thumb.owner == owner => thumb,
        (Some(other), kind) => {
            *event.state() = Some(other);
            return tap(event, stick, matches!(kind, EventKind::Down { .. }));
        }
        (None, EventKind::Down { .. }) => land(at, Some(now)),
        // The thumb that steered has lifted, and one that was waiting takes over.
        (None, EventKind::Drag { delta, .. }) => land(at - delta, None),
        (None, _) => return,
    };
    match event.kind {
        EventKind::Up { .. } | EventKind::Cancel { .. } => {
            drive(event, thumb.stick, Vec2::ZERO);
            let is_brief = thumb.landed.is_some_and(|landed| now - landed <= TAP_SECONDS);
            return tap(event, stick, is_brief && matches!(event.kind, EventKind::Up { .. }));
        }
        EventKind::Drag { from, .. } if ((at - from) * event.view.scale()).length() > TAP_SLOP => {
            thumb.landed = None;
        }
        _ => {}
    }
    thumb.at = at;
    if stick.floats {
        thumb.center = at - (at - thumb.center).clamp_length_max(stick.reach);
    }
    drive(event, thumb.stick.clone(), stick.value(at - thumb.center));
    *event.state() = Some(thumb);
}

fn tap(event: &mut Event<'_>, stick: &TouchStick, is_tap: bool) {
    if let Some(action) = stick.taps.as_ref().filter(|_| is_tap) {
        drive(event, action.clone(), Vec2::X);
        drive(event, action.clone(), Vec2::ZERO);
    }
}

fn paint(canvas: &mut Canvas<'_, '_>, floats: bool, reach: f32) {
    let (middle, color) = (canvas.inner().center(), canvas.color());
    let (center, at, strength) = match canvas.state() {
        Some(Thumb { center, at, .. }) => (*center, *at, 1.0),
        None if floats => return,
        None => (middle, middle, 0.6),
    };
    let faint =
        |opacity: f32| Color { a: (f32::from(color.a) * opacity * strength) as u8, ..color };
    canvas.draw(Shape::circle(reach).fill(faint(0.1)).stroke(2.0, faint(0.4)), center);
    let knob = center + (at - center).clamp_length_max(reach);
    canvas.draw(Shape::circle(reach * KNOB).fill(faint(0.6)), knob);
}
