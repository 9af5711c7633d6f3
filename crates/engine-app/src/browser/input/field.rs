//! The hidden text field. It has the focus during text entry, which is what brings up an input
//! method, a phone's keyboard, and pasting.

use std::cell::{Cell, RefCell};

use engine_core::{Key, Rect, TextEntry, Vec2, vec2};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Document, Event, HtmlCanvasElement, HtmlInputElement};

use super::{Handler, Page, focus};
use crate::input::text;
use crate::input::web::field::{Mirror, PADDING, strike};

/// iOS zooms in on a field whose letters are under 16 pixels.
const STYLE: &str = "all:initial;position:absolute;width:1px;font-size:16px;opacity:0;\
                     caret-color:transparent;pointer-events:none";
const ATTRIBUTES: [(&str, &str); 7] = [
    ("aria-label", "Text for the game"),
    ("autocapitalize", "off"),
    ("autocomplete", "off"),
    ("autocorrect", "off"),
    // Otherwise Android's key may go to the page's next field, and send no Enter.
    ("enterkeyhint", "done"),
    ("spellcheck", "false"),
    ("tabindex", "-1"),
];

pub(super) const ON_FIELD: &[Handler] = &[
    ("beforeinput", before_input),
    ("input", |page, event| page.read_field(Some(event))),
    ("compositionstart", |page, _| page.field.mirror.borrow_mut().is_composing = true),
    ("compositionend", |page, event| page.commit_draft(Some(event))),
    ("paste", paste),
    ("blur", |page, _| page.field.is_raised.set(false)),
];

pub(super) struct Field {
    pub(super) element: HtmlInputElement,
    pub(super) is_on: Cell<bool>,
    /// Whether it got the focus during a touch.
    is_raised: Cell<bool>,
    mirror: RefCell<Mirror>,
}

impl Field {
    /// As the canvas's sibling it is placed from the same corner, and goes fullscreen with it.
    pub(super) fn beside(canvas: &HtmlCanvasElement, document: &Document) -> Self {
        let element = document.create_element("input").expect("it is an element's name");
        let element: HtmlInputElement = element.unchecked_into();
        for (name, value) in ATTRIBUTES {
            _ = element.set_attribute(name, value);
        }
        element.style().set_css_text("display:none");
        _ = canvas.after_with_node_1(&element);
        let (is_on, is_raised, mirror) = Default::default();
        Self { element, is_on, is_raised, mirror }
    }
}

fn before_input(page: &Page, event: &Event) {
    match event.dyn_ref().map(web_sys::InputEvent::input_type).as_deref() {
        Some("insertLineBreak" | "insertParagraph") => {
            page.settle_field(Some(event));
            strike(Key::Enter, &mut page.out(Some(event)));
        }
        // These would act on the field's text, which is not the game's.
        Some("historyUndo" | "historyRedo" | "deleteByCut") => {}
        _ => return,
    }
    event.prevent_default();
}

fn paste(page: &Page, event: &Event) {
    event.prevent_default();
    page.settle_field(Some(event));
    let data = event.dyn_ref().and_then(ClipboardEvent::clipboard_data);
    let pasted = data.and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
    text::typed(&text::on_one_line(&pasted)).into_iter().for_each(page.out(Some(event)));
}

impl Page {
    pub(super) fn set_text_entry(&self, request: TextEntry) {
        let caret = if let TextEntry::On { caret, .. } = request { Some(caret) } else { None };
        caret.into_iter().for_each(|caret| self.place_field(caret));
        if self.field.is_on.replace(caret.is_some()) == caret.is_some() {
            return;
        }
        self.clear_field(None);
        // The player may be typing in a field of the page's own.
        if self.is_active() {
            focus::give(if caret.is_some() { &self.field.element } else { &self.canvas });
        }
        if caret.is_none() {
            self.field.element.style().set_css_text("display:none");
        }
    }

    /// Call it as a finger lifts. iOS shows its keyboard only for a focus that arrives during such
    /// an event, and a game asks later, in a tick. It also brings back one that was put away.
    pub(super) fn raise_keyboard(&self) {
        if self.field.is_on.get() {
            if !self.field.is_raised.get() {
                focus::give(&self.canvas);
            }
            focus::give(&self.field.element);
            self.field.is_raised.set(true);
        }
    }

    /// Commits any draft and forgets the text so far, which may no longer be before the caret.
    pub(super) fn settle_field(&self, cause: Option<&Event>) {
        if self.field.is_on.get() {
            self.commit_draft(cause);
            self.clear_field(cause);
        }
    }

    fn commit_draft(&self, cause: Option<&Event>) {
        self.field.mirror.borrow_mut().is_composing = false;
        self.read_field(cause);
    }

    fn read_field(&self, cause: Option<&Event>) {
        let Field { element, is_on, mirror, .. } = &self.field;
        let caret = element.selection_end().ok().flatten().unwrap_or(u32::MAX) as usize;
        if is_on.get() && mirror.borrow_mut().follow(&element.value(), caret, &mut self.out(cause))
        {
            self.clear_field(cause);
        }
    }

    fn clear_field(&self, cause: Option<&Event>) {
        self.field.mirror.borrow_mut().clear(&mut self.out(cause));
        self.field.element.set_value(PADDING);
    }

    /// An input method opens its window beside the field, and a phone keeps it above its keyboard.
    /// It stays within the canvas, or the page would grow to hold it.
    fn place_field(&self, caret: Rect) {
        let size = self.link.viewport().logical();
        // `max` turns NaN into its other argument.
        let height = (caret.max.y - caret.min.y).abs().max(1.0).min(size.y);
        let [x, y] = [(caret.min.x, size.x - 1.0), (caret.min.y, size.y - height)]
            .map(|(wanted, most)| wanted.min(most).max(0.0));
        let corner = vec2(self.canvas.offset_left() as f32, self.canvas.offset_top() as f32);
        let Vec2 { x, y } = corner + self.insets()[0] + vec2(x, y);
        let [x, y, height] = [x, y, height].map(|pixels| pixels as i32);
        let style = format!("{STYLE};left:{x}px;top:{y}px;height:{height}px");
        self.field.element.style().set_css_text(&style);
    }
}
