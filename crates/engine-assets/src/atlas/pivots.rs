//! Whether a page gives its pivots in texels. No file says, and most give fractions of the frame.

use engine_core::Vec2;

use super::frame::point;
use crate::json::Node;

/// As a fraction, a pivot beyond this would lie more than a whole frame outside its own.
const FAR: f32 = 2.0;

pub(super) fn of(entry: Node<'_>) -> Option<Node<'_>> {
    entry.get("anchor").or(entry.get("pivot"))
}

/// Warns wherever it has to guess. `root` is that of the page's file.
pub(super) fn are_texels(root: Node, frames: Node) -> bool {
    let entries: Vec<Node> = match frames.is_map() {
        true => frames.entries().into_iter().flatten().map(|(_, entry)| entry).collect(),
        false => frames.items().into_iter().flatten().collect(),
    };
    let pivots =
        || entries.iter().filter_map(|it| of(*it)).filter_map(|at| Some((at, point(at).ok()?)));
    let Some((at, Vec2 { x, y })) = pivots().find(|(_, it)| it.abs().max_element() > FAR) else {
        return false;
    };
    let is_fraction = |it: f32| it > 0.0 && it < 1.0;
    let app = root.get("meta").and_then(|meta| meta.get("app")?.to::<&str>().ok());
    let are_fractions = app.is_some_and(|app| app.to_lowercase().contains("texturepacker"))
        || pivots().any(|(_, it)| is_fraction(it.x) || is_fraction(it.y));
    let outcome = match are_fractions {
        true => "is read as fractions of its frame, and so lies far outside it",
        false => "is too large for fractions of its frame, so the page's pivots are read as pixels",
    };
    at.warn(format_args!(
        "the pivot ({x}, {y}) {outcome}. Export pivots as fractions, with 0.5 for the middle."
    ));
    !are_fractions
}
