//! Sheets in JSON that does not load, told apart so that the error can say what to export instead.

use crate::json::Node;
use crate::{Error, ErrorKind};

pub(crate) fn refuse(root: Node) -> Result<(), Error> {
    let has = |node: Node, keys: &[&str]| keys.iter().any(|key| node.get(key).is_some());
    let first = |list: Node<'_>, test: &dyn Fn(Node) -> bool| {
        list.is_list() && list.items().is_ok_and(|mut items| items.next().is_some_and(test))
    };
    let is_frame = |it: Node| has(it, &["frame"]) || has(it, &["x"]) && has(it, &["w", "width"]);
    // Rows of numbers, or the size of a grid's cells.
    let is_easel = |frames: Node| {
        first(frames, &|it| it.is_list()) || frames.get("width").is_some_and(|it| !it.is_map())
    };
    let adobe = "In Animate, use Generate Sprite Sheet with the data format JSON or JSON-Array, \
                 not Generate Texture Atlas.";
    let (what, fix) = if root.get("ATLAS").is_some_and(|it| has(it, &["SPRITES"])) {
        ("the spritemap of an Adobe Animate texture atlas", adobe)
    } else if has(root, &["AN", "ANIMATION"]) && has(root, &["MD", "metadata"]) {
        ("the animation of an Adobe Animate texture atlas", adobe)
    } else if has(root, &["images"]) && root.get("frames").is_some_and(is_easel) {
        ("an EaselJS (CreateJS) sprite sheet", "Export it as JSON (Hash) or JSON (Array).")
    } else if first(root, &is_frame) {
        (
            "a bare array of frames",
            "Export it as JSON (Hash) or JSON (Array), which have \"frames\" and \"meta\". If it \
             holds a type of the game's own, name that with `Assets::with_data`.",
        )
    } else {
        return Ok(());
    };
    Err(root.fail(ErrorKind::Unsupported, format_args!("it is {what}, which does not load. {fix}")))
}
