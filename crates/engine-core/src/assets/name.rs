//! Which names a file may give for an asset.

/// Why a name that came in a prefab or a save is not that of one of the game's own assets, as the
/// end of a sentence about it. No [`AssetSource`](crate::AssetSource) is ever asked for such a name.
pub(crate) fn stray(name: &str) -> Option<&'static str> {
    let steps = || name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    let descend =
        |depth: usize, step| if step == ".." { depth.checked_sub(1) } else { Some(depth + 1) };
    if name.contains(char::is_control) {
        return Some("has a control character in it. Write `/` for each `\\`.");
    } else if name.starts_with(['/', '\\']) || name.contains(':') {
        return Some("is an absolute path or a URL. Give a path inside the assets folder.");
    }
    match steps().try_fold(0, descend) {
        None => Some("leads out of the assets folder. Move the file into it."),
        Some(0) => Some("names no file. Give a path inside the assets folder."),
        Some(_) => None,
    }
}
