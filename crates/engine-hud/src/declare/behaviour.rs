//! What a node says of how it answers input.

use engine_core::{Button, Message, Name, Value};

use crate::tree::{Extra, Role};
use crate::{Event, Node, Ui};

/// # Its behaviour
impl Node<'_, '_> {
    /// Has it send the game a message when it is clicked, which makes a button of any node. A
    /// toggle or slider sends its new value with it.
    pub fn sends(self, name: impl Into<Name>) -> Self {
        self.sends_with(name, Value::None)
    }

    /// Likewise, with a value. A toggle or slider sends a list of this and its new value.
    pub fn sends_with(self, name: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.edit(|item| item.message = Some(Message::new(name).with(value))).clickable()
    }

    /// Likewise, [a variant of an enum](Message::of), which a system reads with
    /// [`Ctx::messages_of`](engine_core::Ctx::messages_of). A toggle, a slider or a text field puts its
    /// new value in place of the variant's field.
    ///
    /// # Panics
    /// If it is such a control, and the variant is not of the form `Name(value)`.
    #[track_caller]
    pub fn sends_variant(self, variant: &impl serde::Serialize) -> Self {
        let Message { name, value, .. } = Message::of(variant);
        let is_control = self.ui.tree.items[self.ui.index].role == Role::Control;
        assert!(
            !is_control || !matches!(value, Value::None | Value::List(_) | Value::Map(_)),
            "a control cannot put its value in the variant `{name}`. Give that one unnamed field."
        );
        self.sends_with(name, if is_control { Value::None } else { value })
    }

    /// Has a key or a pad's button click it, wherever the focus is. It can have several.
    pub fn shortcut(self, button: impl Into<Button>) -> Self {
        self.extra(Extra::Shortcut(button.into())).clickable()
    }

    /// Lets it be clicked and focused, as a button is, with the theme's look for those states.
    pub fn clickable(self) -> Self {
        self.edit(|item| {
            if item.role == Role::Plain {
                (item.role, item.is_solid) = (Role::Button, true);
            }
        })
    }

    /// Greys out it and all in it. They take no focus and hear no events, but still stop pointers.
    pub fn disabled(self, is_disabled: bool) -> Self {
        self.edit(|item| item.is_disabled |= is_disabled)
    }

    /// Gives it the focus when its modal node opens, in place of the first that can take it.
    pub fn default_focus(self) -> Self {
        self.edit(|item| item.is_default_focus = true)
    }

    /// Says whether pointers stop at it. They do at panels, at what can be clicked and at nodes
    /// with a handler, and go through the rest to what lies below.
    pub fn solid(self, is_solid: bool) -> Self {
        self.edit(|item| item.is_solid = is_solid)
    }

    /// Has `handler` hear its events, and those that bubble up from its children. The handler
    /// added last goes first, and all go before what the node does by itself.
    pub fn on<F: Fn(&mut Event<'_>) + Send + 'static>(self, handler: F) -> Self {
        let slot = self.ui.tree.closures.add(handler);
        let handler = Extra::Handler(slot, |handler, event| {
            handler.downcast_ref::<F>().inspect(|handler| handler(event));
        });
        self.extra(handler).solid(true)
    }

    /// Whether it was clicked since the last frame. This is for what only the HUD knows, such as
    /// which tab is open.
    pub fn clicked(&self) -> bool {
        self.kept().is_some_and(|kept| kept.clicked)
    }

    /// The value that a slider was moved to since the last frame.
    pub fn changed(&self) -> Option<f32> {
        self.kept()?.changed
    }

    /// Whether the mouse is over it, if it is solid, or over a solid node in it.
    pub fn is_hovered(&self) -> bool {
        let hovered = self.ui.router.hovered.and_then(|id| self.ui.last.find(id));
        hovered
            .zip(self.last_index())
            .is_some_and(|(at, me)| self.ui.last.subtree(me).contains(&at))
    }

    /// Whether keys go to it.
    pub fn is_focused(&self) -> bool {
        self.ui.router.focus == Some(self.ui.tree.items[self.ui.index].id)
    }
}

impl<'p> Ui<'_, 'p> {
    /// Has a key or a pad's button send a message, with no node to see. Like all else, it is deaf
    /// while a modal node is open that it is not in.
    #[track_caller]
    pub fn shortcut(&mut self, button: impl Into<Button>, message: impl Into<Name>) {
        self.listener().shortcut(button).sends(message);
    }

    /// Has `handler` hear the keys, pad buttons and text that the focused node and shortcuts leave.
    /// What it [stops](Event::stop), the game does not see.
    #[track_caller]
    pub fn on_keys(&mut self, handler: impl Fn(&mut Event<'_>) + Send + 'static) {
        self.listener().on(handler).solid(false);
    }

    #[track_caller]
    fn listener(&mut self) -> Node<'_, 'p> {
        self.deck().unseen().edit(|item| item.role = Role::Listener)
    }
}
