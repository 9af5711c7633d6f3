//! Resolves one player's buttons to named actions, event by event, so that edges are exact.

use serde::{Deserialize, Serialize};

use super::bindings::Kind;
use super::button::Buttons;
use crate::{Binding, Bindings, Input, Vec2, vec2};

/// An action, axis or stick as a tick sees it. One at rest is left out of an [`Input`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Action {
    pub(super) id: u32,
    pub(super) held: bool,
    pub(super) pressed: bool,
    pub(super) released: bool,
    pub(super) value: Vec2,
}

impl Action {
    pub(super) fn is_at_rest(&self) -> bool {
        !(self.held || self.pressed || self.released) && self.value == Vec2::ZERO
    }
}

/// One for each that is declared, with what an on-screen control or a bot holds it at.
#[derive(Debug, Default)]
pub(super) struct Actions(Vec<(Action, Vec2)>);

impl Actions {
    /// Keeps the state of the names that stay. A new one starts as if it had always been there.
    pub(super) fn declare(&mut self, bindings: &Bindings, input: &Input) {
        let old = std::mem::take(&mut self.0);
        for declared in &bindings.declared {
            let any = |set| any_in(&bindings.rows[declared.rows.clone()], set);
            let (id, held, pressed) = (declared.id, any(&input.held), any(&input.pressed));
            let released = any(&input.released) && !held;
            let new = (Action { id, held, pressed, released, value: Vec2::ZERO }, Vec2::ZERO);
            self.0.push(old.iter().find(|(old, _)| old.id == id).map_or(new, |old| *old));
        }
    }

    pub(super) fn drive(&mut self, index: usize, value: Vec2) {
        self.0[index].1 = value;
    }

    pub(super) fn stop_driving(&mut self) {
        self.0.iter_mut().for_each(|(_, driven)| *driven = Vec2::ZERO);
    }

    /// Latches the edges that the buttons' new state makes.
    pub(super) fn follow(&mut self, bindings: &Bindings, held: &Buttons) {
        for (declared, (action, driven)) in bindings.declared.iter().zip(&mut self.0) {
            let is_held = any_in(&bindings.rows[declared.rows.clone()], held)
                || declared.kind.limit(*driven).length() > 0.5;
            action.pressed |= is_held && !action.held;
            action.released |= action.held && !is_held;
            action.held = is_held;
        }
    }

    /// Fills in the actions of an input that has its buttons.
    pub(super) fn report(&self, bindings: &Bindings, input: &mut Input) {
        input.actions.clear();
        input.actions.reserve(self.0.len());
        for (declared, &(action, driven)) in bindings.declared.iter().zip(&self.0) {
            let way = |index: usize| {
                let buttons = &bindings.rows[declared.rows.start + index].buttons;
                buttons.iter().map(|&button| input.depth(button)).fold(0.0, f32::max)
            };
            let bound = match declared.kind {
                Kind::Action => vec2(way(0), 0.0),
                Kind::Axis => vec2(way(1) - way(0), 0.0),
                Kind::Stick => vec2(way(3) - way(2), way(1) - way(0)),
            };
            let value = declared.kind.limit(bound + declared.kind.limit(driven));
            input.actions.extend(Some(Action { value, ..action }).filter(|it| !it.is_at_rest()));
        }
    }

    /// Reports a release. With `unless_held`, not of one that is down here.
    pub(super) fn let_go(&mut self, id: u32, unless_held: bool) {
        for (action, _) in self.0.iter_mut().filter(|(action, _)| action.id == id) {
            action.released |= !(unless_held && action.held);
        }
    }

    /// Makes the coming edges those that lead from what `was_held` to what is held here.
    pub(super) fn go_on_from(&mut self, was_held: &dyn Fn(u32) -> bool) {
        for (action, _) in &mut self.0 {
            let (was, both) = (was_held(action.id), action.pressed && action.released);
            action.pressed = both || (action.held && !was);
            action.released = both || (was && !action.held);
        }
    }

    pub(super) fn forget_presses(&mut self) {
        self.0.iter_mut().for_each(|(action, _)| action.pressed = false);
    }

    pub(super) fn forget_releases(&mut self) {
        self.0.iter_mut().for_each(|(action, _)| action.released = false);
    }
}

fn any_in(rows: &[Binding], set: &Buttons) -> bool {
    rows.iter().flat_map(|row| &row.buttons).any(|&button| set.has(button))
}

impl Kind {
    /// The nearest value that this kind can have.
    pub(super) fn limit(self, value: Vec2) -> Vec2 {
        match self {
            Self::Action => vec2(value.x.clamp(0.0, 1.0), 0.0),
            Self::Axis => vec2(value.x.clamp(-1.0, 1.0), 0.0),
            // With room for rounding, so that what has been limited once is not changed again.
            Self::Stick if value.length_squared() > 1.000_001 => value.normalize_or_zero(),
            Self::Stick => value,
        }
    }
}
