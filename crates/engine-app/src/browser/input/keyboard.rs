//! Keys. They are heard only on the canvas and its text field, so the page's own fields keep theirs.

use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent};

use super::{Handler, Page};
use crate::input::web::keys::Stroke;

/// The `keyCode` of a key that an input method has taken. Safari's says so after the draft ends.
const COMPOSED: u32 = 229;

pub(super) const ON_FOCUSED: &[Handler] = &[
    ("keydown", |page, event| key(page, event, true)),
    ("keyup", |page, event| key(page, event, false)),
];

fn key(page: &Page, cause: &Event, is_down: bool) {
    // A browser that fills in a form sends plain events under these names.
    let Some(event) = cause.dyn_ref::<KeyboardEvent>() else { return };
    let (code, meaning, is_typing) = (event.code(), event.key(), page.field.is_on.get());
    let stroke = Stroke {
        code: &code,
        meaning: &meaning,
        is_repeat: event.repeat(),
        is_composed: is_typing && (event.is_composing() || event.key_code() == COMPOSED),
        shift: event.shift_key(),
        control: event.ctrl_key(),
        alt: event.alt_key(),
        meta: event.meta_key(),
    };
    if stroke.is_withheld(is_typing) && !page.keyboard.borrow().lets_out(stroke) {
        event.prevent_default();
    }
    if !is_down {
        return page.keyboard.borrow_mut().release(stroke, &mut page.out(Some(cause)));
    }
    page.set_focus(true, Some(cause));
    if is_typing && stroke.breaks_off_text() {
        page.settle_field(Some(cause));
    }
    page.keyboard.borrow_mut().press(stroke, &mut page.out(Some(cause)));
    if is_typing && cause.target().as_ref() == Some(&page.canvas) {
        // Tab has brought the focus to the canvas. The key types where the focus goes now.
        page.take_focus();
    }
}
