//! From a key, which may be any text, to a file name that means the same on every system.

use std::fmt::Write;

use crate::{DocumentStore, Error, ErrorKind};

/// The name that the files of `key` share, before their endings.
///
/// Only `a`–`z`, `0`–`9`, `-` and `_` stand for themselves, so no name holds a separator or a dot,
/// and no two are the same to a system that folds case or normalises Unicode.
pub(crate) fn stem(key: &str) -> Result<String, Error> {
    let most = DocumentStore::MAX_KEY_BYTES;
    if key.is_empty() || key.len() > most {
        let (shown, bytes) = (&key[..key.floor_char_boundary(most)], key.len());
        let why = format_args!("the key {shown:?} has {bytes} bytes. Use one of 1 to {most}.");
        return Err(Error::new(ErrorKind::Key, why));
    }
    let mut stem = String::new();
    for (index, byte) in key.bytes().enumerate() {
        let is_plain = matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        if is_plain && !(index == 0 && is_device(key)) {
            stem.push(byte.into());
        } else {
            _ = write!(stem, "%{byte:02x}");
        }
    }
    Ok(stem)
}

/// The key that has this stem, if any has.
pub(super) fn of_stem(name: &str) -> Option<String> {
    let mut pieces = name.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok().filter(|key| stem(key).is_ok_and(|stem| stem == name))
}

/// The name of a game's own folder.
pub(super) fn folder_name(game: &str) -> Option<String> {
    // Only ASCII is folded: Unicode's tables change, and the folder must not.
    let name = game.to_ascii_lowercase().replace(' ', "-");
    stem(&name[..name.floor_char_boundary(DocumentStore::MAX_KEY_BYTES)]).ok()
}

/// Windows opens a device for these names, whatever their ending.
fn is_device(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
