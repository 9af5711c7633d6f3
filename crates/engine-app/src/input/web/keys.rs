//! The keyboard: which keys are down, and which strokes the browser may act on as well.

use engine_core::{InputEvent, Key};

use super::Out;
use crate::input::with_codes;

/// A `keydown` or a `keyup`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stroke<'a> {
    /// The key's place. It is empty for a phone's keyboard.
    pub(crate) code: &'a str,
    /// What the key means in the player's layout: a character, or a name such as "Enter".
    pub(crate) meaning: &'a str,
    pub(crate) is_repeat: bool,
    /// Whether an input method has taken it.
    pub(crate) is_composed: bool,
    pub(crate) shift: bool,
    pub(crate) control: bool,
    pub(crate) alt: bool,
    pub(crate) meta: bool,
}

impl Stroke<'_> {
    fn key(&self) -> Option<Key> {
        key(if matches!(self.code, "" | "Unidentified") { self.meaning } else { self.code })
    }

    /// Windows makes AltGr Ctrl+Alt.
    fn is_shortcut(&self) -> bool {
        self.meta || (self.control && !self.alt)
    }

    /// Whether what was typed before it may no longer be just before the game's caret.
    pub(crate) fn breaks_off_text(&self) -> bool {
        !self.is_composed && (self.is_editing() || self.is_shortcut())
    }

    /// Whether it moves the caret of the game's text, erases some, or ends it.
    fn is_editing(&self) -> bool {
        use Key::*;
        let is_editing = |key| is_moving(key) || matches!(key, Delete | Enter | Escape | Tab);
        key(self.meaning).is_some_and(is_editing)
    }

    /// Whether the browser must be kept from its own use of the stroke. The game hears it anyway.
    pub(crate) fn is_withheld(&self, is_typing: bool) -> bool {
        use Key::*;
        let Some(key) = self.key().filter(|_| !self.is_composed) else { return false };
        let is_shortcut = self.is_shortcut();
        match key {
            F5 | F11 => false,
            // With Shift it opens the game's inspector, and not the browser's too.
            F12 => self.shift,
            // Command+Option+I opens the developer's tools, and with an arrow it changes tabs.
            _ if self.meta && self.alt => false,
            Tab | PageUp | PageDown if is_shortcut => false,
            _ if is_typing && self.is_editing() => true,
            _ if is_shortcut => is_moving(key) || (key == Space && !is_typing),
            F4 if self.alt => false,
            F1 | F2 | F3 | F4 | F6 | F7 | F8 | F9 | F10 => true,
            _ => !is_typing,
        }
    }
}

/// Whether a page would scroll, or go back, for it.
fn is_moving(key: Key) -> bool {
    use Key::*;
    matches!(key, Left | Right | Up | Down | Home | End | PageUp | PageDown | Backspace)
}

#[derive(Default)]
pub(crate) struct Keyboard {
    held: Vec<Key>,
}

impl Keyboard {
    pub(crate) fn press(&mut self, stroke: Stroke<'_>, out: Out<'_>) {
        let Some(key) = stroke.key().filter(|_| !stroke.is_composed) else { return };
        if stroke.is_repeat {
            // Of a key that went down elsewhere, the game ignores it.
            return out(InputEvent::KeyRepeat(key));
        }
        // If it seems to be down, its release was lost.
        self.let_go(&|other| other == key, out);
        self.held.push(key);
        out(InputEvent::KeyDown(key));
    }

    pub(crate) fn release(&mut self, stroke: Stroke<'_>, out: Out<'_>) {
        use Key::*;
        let Some(key) = stroke.key() else { return };
        let is_up = |other| match (key, other) {
            // Windows reports only the second of two Shifts to come up.
            (ShiftLeft | ShiftRight, ShiftLeft | ShiftRight) => other == key || !stroke.shift,
            (_, ShiftLeft | ShiftRight | ControlLeft | ControlRight) => other == key,
            (_, AltLeft | AltRight | SuperLeft | SuperRight) => other == key,
            // macOS reports no release of an ordinary key while Command is down.
            (SuperLeft | SuperRight, _) => true,
            _ => other == key,
        };
        self.let_go(&is_up, out);
    }

    /// Tab with Escape held moves on through the page, so that a player with no mouse can leave.
    #[cfg(target_family = "wasm")]
    pub(crate) fn lets_out(&self, stroke: Stroke<'_>) -> bool {
        stroke.key() == Some(Key::Tab) && self.held.contains(&Key::Escape)
    }

    pub(crate) fn holds_control(&self) -> bool {
        self.held.iter().any(|key| matches!(key, Key::ControlLeft | Key::ControlRight))
    }

    fn let_go(&mut self, is_up: &dyn Fn(Key) -> bool, out: Out<'_>) {
        self.held.extract_if(.., |key| is_up(*key)).for_each(|key| out(InputEvent::KeyUp(key)));
    }
}

macro_rules! table {
    ($($same:ident)*; $($theirs:ident $ours:ident),*) => {
        &[$((stringify!($same), Key::$same),)* $((stringify!($theirs), Key::$ours),)*]
    };
}

/// The values of a keyboard event's `code`. Firefox said "OS" for "Meta" until 2023.
const CODES: &[(&str, Key)] = with_codes! {
    table; MetaLeft SuperLeft, MetaRight SuperRight, OSLeft SuperLeft, OSRight SuperRight
};

fn key(code: &str) -> Option<Key> {
    CODES.iter().find(|(other, _)| *other == code).map(|&(_, key)| key)
}
