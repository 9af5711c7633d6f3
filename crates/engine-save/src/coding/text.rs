//! Text as editors leave it: UTF-8 or UTF-16, with or without a byte order mark.

/// Turns two bytes into a unit of UTF-16.
type Order = fn([u8; 2]) -> u16;

/// The byte order if it is UTF-16, and what follows the mark. JSON begins with an ASCII character,
/// whose zero byte gives away UTF-16 that has no mark.
fn encoding(file: &[u8]) -> (Option<Order>, &[u8]) {
    match file {
        [0xEF, 0xBB, 0xBF, rest @ ..] => (None, rest),
        [0xFF, 0xFE, rest @ ..] | rest @ [_, 0, ..] => (Some(u16::from_le_bytes), rest),
        [0xFE, 0xFF, rest @ ..] | rest @ [0, ..] => (Some(u16::from_be_bytes), rest),
        _ => (None, file),
    }
}

pub(crate) fn begins_an_object(file: &[u8]) -> bool {
    let mut marks = encoding(file).1.iter().filter(|&&b| b != 0 && !b.is_ascii_whitespace());
    marks.next() == Some(&b'{')
}

#[cfg(feature = "json")]
pub(crate) fn decode(file: &[u8]) -> Result<std::borrow::Cow<'_, str>, super::Flaw> {
    use super::{Flaw, MAX_BYTES};

    if file.len() > MAX_BYTES {
        return Err(Flaw::TooManyBytes);
    }
    let garbled = |sound: &[u8]| {
        let line = 1 + sound.iter().filter(|&&byte| byte == b'\n').count();
        Flaw::Misspelt(format!("line {line} is neither UTF-8 nor UTF-16"))
    };
    match encoding(file) {
        (None, bytes) => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.into()),
            Err(error) if error.error_len().is_none() => Err(Flaw::Truncated(file.len())),
            Err(error) => Err(garbled(&bytes[..error.valid_up_to()])),
        },
        (Some(order), bytes) => {
            let (units, []) = bytes.as_chunks() else { return Err(Flaw::Truncated(file.len())) };
            let mut text = String::with_capacity(units.len());
            for character in char::decode_utf16(units.iter().copied().map(order)) {
                let character = character.map_err(|_| garbled(text.as_bytes()))?;
                text.push(character);
            }
            Ok(text.into())
        }
    }
}
