//! The spellings of a name, and which of them mean the same file.

use crate::ErrorKind;
use crate::error::Cause;

/// Between an image's name and the colour, as `rrggbb`, that is made transparent in it.
pub(crate) const KEY: &str = "#key=";

/// After an image's name, to have it as a model's map. After a model's, `=` and an index follow.
#[cfg(feature = "gltf")]
pub(crate) const TEXTURE: &str = "#texture";

pub(crate) fn is_url(name: &str) -> bool {
    let starts =
        |scheme: &str| name.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
    starts("http://") || starts("https://")
}

pub(crate) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', ..])
}

/// The one spelling of a name. A name may come from a save or from another player, so one that
/// leads out of the folder is refused if the loader is `confined`.
pub(crate) fn canonical(name: &str, confined: bool) -> Result<String, Cause> {
    let refuse = |why| Err(Cause::BadName(why));
    if is_url(name) {
        return Ok(name.to_owned());
    } else if name.contains("://") {
        return refuse("is a URL, but neither HTTP nor HTTPS");
    } else if name.starts_with(['/', '\\']) {
        return refuse("is an absolute path");
    }
    let mut steps = Vec::new();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => _ = steps.pop(),
            ".." if confined => return refuse("leads out of the assets folder"),
            // On Windows, joining `C:x` to a folder replaces the folder.
            _ if has_drive(step) && (steps.is_empty() || cfg!(windows)) => {
                return refuse("starts with a drive letter");
            }
            _ => steps.push(step),
        }
    }
    if steps.is_empty() { refuse("is empty") } else { Ok(steps.join("/")) }
}

/// The name of a map's file, and which of the images inside that it is.
#[cfg(feature = "gltf")]
pub(crate) fn split_texture(name: &str) -> Option<(&str, Option<u32>)> {
    match name.rsplit_once(TEXTURE)? {
        (file, "") => Some((file, None)),
        (file, rest) => Some((file, Some(rest.strip_prefix('=')?.parse().ok()?))),
    }
}

/// The name of an asset's file, and the key if it is a keyed image.
pub(crate) fn split_key(name: &str) -> (&str, Option<[u8; 3]>) {
    #[cfg(feature = "gltf")]
    if let Some((file, _)) = split_texture(name) {
        return (file, None);
    }
    let keyed = name.rsplit_once(KEY).filter(|(_, hex)| hex.len() == 6);
    match keyed.map(|(file, hex)| (file, u32::from_str_radix(hex, 16).map(u32::to_be_bytes))) {
        Some((file, Ok([_, r, g, b]))) => (file, Some([r, g, b])),
        _ => (name, None),
    }
}

/// With each accent joined to its letter, as all but macOS write it.
pub(crate) fn composed(name: &str) -> String {
    #[cfg(feature = "unicode-names")]
    return unicode_normalization::UnicodeNormalization::nfc(name).collect();
    #[cfg(not(feature = "unicode-names"))]
    name.to_owned()
}

/// Equal for names that some file system takes for one.
pub(crate) fn fold(name: &str) -> String {
    composed(&name.to_lowercase())
}

/// Which of the names that fold as `wanted` does is meant by it.
pub(crate) fn pick<'a>(
    wanted: &str,
    alike: impl Iterator<Item = &'a str>,
) -> Result<Option<&'a str>, Cause> {
    let distance = |name: &str| (name != wanted, composed(name) != composed(wanted));
    let mut alike: Vec<_> = alike.map(|name| (distance(name), name)).collect();
    alike.sort();
    match alike[..] {
        [(near, one), (far, other), ..] if near == far => Err(Cause::said(
            ErrorKind::BadReference,
            format_args!("it could be \"{one}\" or \"{other}\". Spell it as one of them."),
        )),
        _ => Ok(alike.first().map(|&(_, name)| name)),
    }
}

/// A name or a reference as a message shows it: on one line, of a modest length, and without the
/// credentials and query of a URL.
pub(crate) fn label(name: &str) -> String {
    let shown = engine_core::AssetTable::label_of(name);
    shown.chars().take(300).map(|it| if it.is_control() { '\u{fffd}' } else { it }).collect()
}
