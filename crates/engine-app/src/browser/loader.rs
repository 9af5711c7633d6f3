//! What engine-ship's page calls before and after `main`, which has no standard error to fail on.

use std::cell::Cell;

use wasm_bindgen::prelude::wasm_bindgen;

use super::page;

thread_local! {
    static REPORT: Cell<Option<String>> = const { Cell::new(None) };
}

/// The standard library formats the error that `main` returns, and in a browser drops the text.
pub(crate) fn keep_report(text: &str) {
    REPORT.set(Some(text.into()));
}

/// A game is built before its `App` is, and may panic by then.
#[wasm_bindgen(js_name = beforeMain)]
pub fn before_main() {
    page::catch_panics();
}

/// Shows the error that `main` has returned, unless it is of a type of the game's own.
#[wasm_bindgen(js_name = mainFailed)]
pub fn main_failed() {
    REPORT.take().iter().for_each(page::show_error);
}
