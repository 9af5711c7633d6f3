//! The input of players at other machines. Only their actions and their aim travel.

use std::mem;

use super::actions::Action;
use super::message::widen;
use crate::{Bindings, Input, InputError, InputQueue, Message, Name, PlayerId, TickInput, Vec2};

/// An action, an axis or a stick in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct ActionState {
    /// As [`Input::held`].
    pub held: bool,
    /// As [`Input::pressed`].
    pub pressed: bool,
    /// As [`Input::released`].
    pub released: bool,
    /// As [`Input::stick`], or in `x` as [`Input::value`].
    pub value: Vec2,
}

impl Bindings {
    /// The names of the actions, axes and sticks, in the order of their declaration.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.declared.iter().map(|it| &it.name)
    }
}

impl Input {
    /// The state of each of [`Bindings::names`].
    #[doc(hidden)]
    pub fn actions(&self, bindings: &Bindings) -> impl Iterator<Item = ActionState> {
        bindings.declared.iter().map(|declared| {
            let found = self.actions.iter().find(|it| it.id == declared.id);
            let Action { held, pressed, released, value, .. } = found.copied().unwrap_or_default();
            ActionState { held, pressed, released, value }
        })
    }

    /// Becomes the input of a player who has only a [mouse](Input::mouse) in the world and these
    /// [actions](Input::actions). Each is cut to its range, and what is not finite counts as 0.
    #[doc(hidden)]
    pub fn set_remote(
        &mut self,
        player: PlayerId,
        mouse: Vec2,
        bindings: &Bindings,
        states: impl IntoIterator<Item = ActionState>,
    ) {
        let finite = |value: Vec2| if value.is_finite() { value } else { Vec2::ZERO };
        let mut actions = mem::take(&mut self.actions);
        actions.clear();
        actions.reserve(bindings.declared.len());
        for (declared, state) in bindings.declared.iter().zip(states) {
            let ActionState { held, pressed, released, value } = state;
            let value = declared.kind.limit(finite(value));
            let action = Action { id: declared.id, held, pressed, released, value };
            actions.extend(Some(action).filter(|it| !it.is_at_rest()));
        }
        *self = Self { player, mouse: finite(mouse), actions, ..Self::default() };
    }
}

impl TickInput {
    /// The input of the first player, who is at this device.
    pub fn local(&self) -> Option<&Input> {
        self.players.first()
    }

    /// What [`Ctx::messages`](crate::Ctx::messages) will be.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Puts these in the place of all players but the first.
    ///
    /// # Panics
    /// Unless their ids rise, from 1 or more.
    #[track_caller]
    pub fn set_others<'a>(&mut self, others: impl IntoIterator<Item = &'a Input>) {
        let mut count = 1;
        for other in others {
            self.players.resize_with(self.players.len().max(count + 1), Input::default);
            let (last, next) = (self.players[count - 1].player, other.player);
            assert!(last < next, "{next:?} cannot follow {last:?}. Sort the players by their ids.");
            self.players[count].clone_from(other);
            count += 1;
        }
        self.players.truncate(count);
    }

    /// Adds messages, each under the limits of [`InputQueue::dispatch`]. Those that are refused go
    /// to `refused`.
    pub fn dispatch_all(
        &mut self,
        messages: impl IntoIterator<Item = Message>,
        mut refused: impl FnMut(InputError),
    ) {
        let mut total: usize = self.messages.iter().filter_map(Message::bytes).sum();
        for mut message in messages {
            let is_full = self.messages.len() == InputQueue::MAX_MESSAGES;
            match message.bytes() {
                None => refused(InputError::Message(message.name)),
                Some(bytes) if is_full || total + bytes > InputQueue::MAX_MESSAGE_BYTES => {
                    refused(InputError::Full(message.name));
                }
                Some(bytes) => {
                    total += bytes;
                    widen(&mut message.value);
                    self.messages.push(message);
                }
            }
        }
    }
}
