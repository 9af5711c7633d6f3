//! What keys, pointers and input methods do to a field.

use engine_core::{Button, Key, Message, PadButton, PointerId, TextEntry, Value, Vec2};

use super::draft::{MAX_BYTES, Stride, reads_leftward};
use super::{Editor, Rules};
use crate::widgets::list::is_upright;
use crate::{Event, EventKind};

/// Presses in one place that come within this many seconds select a word, and then all.
const DOUBLE_CLICK_SECONDS: f32 = 0.4;

/// What an event came to.
#[derive(PartialEq)]
enum Outcome {
    /// It goes on to other nodes.
    Ignored,
    Taken,
    Edited,
    Submitted,
    /// Escape, and whether that undid anything.
    Left(bool),
}

impl Outcome {
    fn of(is_edited: bool) -> Self {
        if is_edited { Self::Edited } else { Self::Taken }
    }
}

#[derive(Clone, Copy)]
struct Modifiers {
    shift: bool,
    control: bool,
    alt: bool,
    command: bool,
}

/// In a modal node the focus is always somewhere. Outside one, a field gives it up when done.
pub(super) fn edit(event: &mut Event<'_>, rules: &Rules, is_in_modal: bool) {
    let either = |left, right| event.is_held(left) || event.is_held(right);
    let held = Modifiers {
        shift: either(Key::ShiftLeft, Key::ShiftRight),
        control: either(Key::ControlLeft, Key::ControlRight),
        alt: either(Key::AltLeft, Key::AltRight),
        command: either(Key::SuperLeft, Key::SuperRight),
    };
    let (now, inner) = (event.item.kept.age, event.item.inner());
    let editor = event.states.get::<Editor>(event.item.id);
    let outcome = match event.kind {
        EventKind::Focus => {
            editor.begin();
            // The painter says just where the caret is, but only once the field is in view.
            event.outbox.send(TextEntry::on(event.view.rect_to_screen(inner)));
            Outcome::Taken
        }
        EventKind::Blur => {
            editor.original = None;
            editor.composed.0.clear();
            return event.outbox.send(TextEntry::Off);
        }
        EventKind::Down { pointer: PointerId::Mouse, at } => {
            editor.press(at - inner.min, now, held.shift);
            Outcome::Taken
        }
        // A finger may be about to scroll a list, so it counts when it lifts or goes sideways.
        EventKind::Up { pointer: PointerId::Touch(_), at } if !editor.is_dragged => {
            editor.press(at - inner.min, now, false);
            Outcome::Taken
        }
        EventKind::Drag { pointer, at, from, .. } => {
            let way = (at - from) * event.view.scale();
            if pointer != PointerId::Mouse && !editor.is_dragged {
                if !is_upright(way.perp()) {
                    return;
                }
                editor.press(from - inner.min, now, false);
            }
            editor.drag(at - inner.min);
            Outcome::Taken
        }
        EventKind::Up { .. } | EventKind::Cancel { .. } => return editor.is_dragged = false,
        EventKind::Click => {
            editor.begin();
            Outcome::Taken
        }
        EventKind::Text(text) => {
            editor.composed.0.clear();
            Outcome::of(editor.draft.insert(text, rules.max_length))
        }
        EventKind::Compose { text, cursor } => {
            text[..text.floor_char_boundary(MAX_BYTES)].clone_into(&mut editor.composed.0);
            editor.composed.1 = cursor.min(editor.composed.0.len());
            Outcome::Taken
        }
        // Until it commits, the keys are the input method's.
        EventKind::Press(Button::Key(_)) | EventKind::Repeat(_)
            if !editor.composed.0.is_empty() =>
        {
            Outcome::Taken
        }
        EventKind::Press(
            Button::Key(Key::Enter | Key::NumpadEnter) | Button::Pad(PadButton::South),
        ) if editor.original.is_some() => Outcome::Submitted,
        // The game has taken each change already, so this only closes the menu.
        EventKind::Press(Button::Key(Key::Escape)) if is_in_modal && rules.changes.is_some() => {
            Outcome::Left(false)
        }
        EventKind::Press(Button::Key(Key::Escape)) => Outcome::Left(editor.undo(rules.max_length)),
        // On a phone it puts the keyboard away, and must not cost the player what was typed.
        EventKind::Press(Button::Key(Key::Back)) => Outcome::Left(false),
        EventKind::Press(Button::Key(Key::Tab | Key::Up | Key::Down)) if is_in_modal => return,
        EventKind::Press(Button::Key(key)) | EventKind::Repeat(key) => editor.key(key, held),
        _ => Outcome::Ignored,
    };
    if outcome == Outcome::Ignored || (is_in_modal && outcome == Outcome::Left(false)) {
        return;
    }
    editor.touched = now;
    let mut is_edited = matches!(outcome, Outcome::Edited | Outcome::Left(true));
    let mut submitted = None;
    if outcome == Outcome::Submitted {
        submitted = Some(Value::from(editor.draft.text.as_str()));
        is_edited = rules.clears && editor.draft.replace("", 0);
        editor.original = Some(editor.draft.text.clone());
    }
    let change = rules.changes.clone().filter(|_| is_edited);
    let change = change.map(|name| Message::new(name).with(editor.draft.text.as_str()));

    event.item.kept.clicked |= submitted.is_some();
    submitted.into_iter().for_each(|text| event.send_value(text));
    change.into_iter().for_each(|change| event.send(change));
    match outcome {
        Outcome::Submitted | Outcome::Left(_) if !is_in_modal => event.blur(),
        _ => event.focus(),
    }
    event.stop();
}

impl Editor {
    /// All is selected at first, so that typing replaces it.
    fn begin(&mut self) {
        if self.original.is_none() {
            self.original = Some(self.draft.text.clone());
            self.draft.select_all();
        }
    }

    fn undo(&mut self, limit: usize) -> bool {
        let original = self.original.as_ref().filter(|original| **original != self.draft.text);
        original.is_some_and(|original| self.draft.replace(original, limit))
    }

    /// The caret that was drawn nearest to a point of the node's content.
    fn byte_at(&self, point: Vec2) -> usize {
        let distance = |x: f32| (x + self.shift - point.x).abs();
        let nearest = self.carets.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        nearest.map_or(0, |caret| caret.0)
    }

    fn press(&mut self, point: Vec2, now: f32, selects: bool) {
        self.begin();
        let (byte, (then, there, run)) = (self.byte_at(point), self.pressed);
        let run = if byte == there && now - then <= DOUBLE_CLICK_SECONDS { run % 3 + 1 } else { 1 };
        self.pressed = (now, byte, run);
        self.draft.go_to(byte, selects);
        match run {
            2 => self.draft.select_word(),
            3 => self.draft.select_all(),
            _ => {}
        }
    }

    fn drag(&mut self, point: Vec2) {
        self.is_dragged = true;
        // A hand that trembles leaves the word of a double click selected.
        if self.pressed.2 == 1 {
            self.draft.go_to(self.byte_at(point), true);
        }
    }

    fn key(&mut self, key: Key, held: Modifiers) -> Outcome {
        use Key::*;
        let stride = match held {
            Modifiers { command: true, .. } => Stride::Line,
            Modifiers { control: true, .. } | Modifiers { alt: true, .. } => Stride::Word,
            _ => Stride::Grapheme,
        };
        let draft = &mut self.draft;
        match key {
            Left | Right => {
                let is_leftward = !draft.is_masked && reads_leftward(&draft.text);
                draft.step(stride, (key == Right) != is_leftward, held.shift);
            }
            Home | End => draft.step(Stride::Line, key == End, held.shift),
            Backspace | Delete => return Outcome::of(draft.erase(stride, key == Delete)),
            // Control with Alt is how some systems report AltGr, which types.
            A if (held.control || held.command) && !held.alt => draft.select_all(),
            F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F10 | F11 | F12 => {
                return Outcome::Ignored;
            }
            _ => {}
        }
        Outcome::Taken
    }
}
