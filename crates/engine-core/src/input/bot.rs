//! A scripted player.

use crate::{
    Bindings, Button, InputError, InputEvent, InputQueue, Message, MouseButton, Name, Pressable,
    Screen, ScreenView, ScreenViews, Simulation, Time, Vec2,
};

/// The hands of a scripted player. What they do enters by the same queue as a real player's input.
///
/// ```
/// # use engine_core::*;
/// fn chase(world: &World, bot: &mut Bot) {
///     if let Some(target) = world.read::<&Position>().first() {
///         bot.point_at(target.0);
///         bot.hold_if(Key::Space, bot.time.tick() % 60 < 30);
///     }
/// }
///
/// let game = Game::new("Chase").bot(chase);
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Bot {
    /// The clocks, as of the last tick.
    pub time: Time,
    /// The size of the screen.
    pub screen: Screen,
    pub(crate) views: ScreenViews,
    pub(crate) events: Vec<InputEvent>,
    pub(crate) messages: Vec<Message>,
    /// The game's own, and any others that it has driven, so that to drive one allocates nothing.
    names: Vec<Name>,
}

impl Bot {
    pub(crate) fn new(simulation: &Simulation) -> Self {
        let (time, screen) = (*simulation.time(), simulation.screen());
        let views = ScreenView::new(screen.size()).into();
        let names = simulation.code.bindings.declared.iter().map(|it| it.name.clone()).collect();
        let (events, messages) = (Vec::with_capacity(16), Vec::with_capacity(4));
        Self { time, screen, views, events, messages, names }
    }

    /// Does anything that a device can.
    pub fn input(&mut self, event: InputEvent) {
        self.events.push(event);
    }

    /// Holds a button or an action down if `down`, and lets it go otherwise.
    pub fn hold_if<'a>(&mut self, what: impl Into<Pressable<'a>>, down: bool) {
        self.set(what.into(), down);
    }

    /// Presses and releases a button or an action.
    pub fn press<'a>(&mut self, what: impl Into<Pressable<'a>>) {
        let what = what.into();
        self.set(what, true);
        self.set(what, false);
    }

    fn set(&mut self, what: Pressable<'_>, down: bool) {
        let button = match what {
            Pressable::Action(name) => return self.set_value(name, down.into()),
            Pressable::Button(button) => button,
        };
        self.input(match (button, down) {
            (Button::Key(key), true) => InputEvent::KeyDown(key),
            (Button::Key(key), false) => InputEvent::KeyUp(key),
            (Button::Mouse(button), true) => InputEvent::MouseDown(button),
            (Button::Mouse(button), false) => InputEvent::MouseUp(button),
            (Button::Pad(button), true) => InputEvent::PadDown(button),
            (Button::Pad(button), false) => InputEvent::PadUp(button),
            (_, false) => return,
            (Button::WheelUp, _) => InputEvent::Wheel(Vec2::Y),
            (Button::WheelDown, _) => InputEvent::Wheel(Vec2::NEG_Y),
            (Button::WheelLeft, _) => InputEvent::Wheel(Vec2::NEG_X),
            (Button::WheelRight, _) => InputEvent::Wheel(Vec2::X),
        });
    }

    /// Holds an axis, or an action, at a value.
    pub fn set_value(&mut self, name: &str, value: f32) {
        self.steer(name, Vec2::new(value, 0.0));
    }

    /// Holds a stick in a direction. A length over 1 counts as 1.
    pub fn steer(&mut self, name: &str, direction: Vec2) {
        let known = self.names.iter().find(|known| *known == name).cloned();
        let name = known.unwrap_or_else(|| {
            let name = Name::new(name);
            self.names.extend((self.names.len() < Bindings::MAX_NAMES).then(|| name.clone()));
            name
        });
        self.input(InputEvent::Control { name, value: direction });
    }

    /// Moves the mouse over a point of the world.
    pub fn point_at(&mut self, in_world: Vec2) {
        self.input(InputEvent::MouseMove(self.views.to_screen(in_world)));
    }

    /// Clicks on a point of the world.
    pub fn click(&mut self, in_world: Vec2) {
        self.point_at(in_world);
        self.press(MouseButton::Left);
    }

    /// Sends a message, as a menu would.
    pub fn dispatch(&mut self, message: Message) {
        self.messages.push(message);
    }

    /// Empties its hands into the queue, and gives the last refusal.
    pub(crate) fn deliver(&mut self, queue: &mut InputQueue) -> Option<InputError> {
        let event =
            self.events.drain(..).fold(None, |last, event| queue.push(event).err().or(last));
        self.messages.drain(..).fold(event, |last, message| queue.dispatch(message).err().or(last))
    }
}
