//! Text as editors save it.

/// UTF-8, UTF-16 or UTF-32, with or without a byte order mark: the text up to the first thing that
/// is none, and whether that was all.
pub(crate) fn decode(bytes: &[u8]) -> (String, bool) {
    // Our formats start with an ASCII character, whose zeroes tell the encoding where no mark does.
    let (mut text, whole) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0x7F, 0, 0, 0, ..] => utf32(bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0x7F, ..] => utf32(bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ if declares_latin_1(bytes) && str::from_utf8(bytes).is_err() => {
            // Windows has letters of its own where Latin-1 has these control codes.
            let shared = bytes.iter().take_while(|byte| !(0x80..0xA0).contains(*byte));
            (shared.clone().map(|&byte| char::from(byte)).collect(), shared.count() == bytes.len())
        }
        _ => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            (valid.to_owned(), valid.len() == bytes.len())
        }
    };
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    (text, whole)
}

pub(crate) fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn declares_latin_1(bytes: &[u8]) -> bool {
    let Some(rest) = bytes.strip_prefix(b"<?xml") else { return false };
    let declaration = rest.iter().take(100).take_while(|&&byte| byte != b'>');
    let declaration: String = declaration.map(|byte| byte.to_ascii_lowercase() as char).collect();
    declaration.split(['"', '\'']).any(|word| matches!(word, "iso-8859-1" | "windows-1252"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let whole = text.encode_utf16().count() * 2 == bytes.len();
    (text, whole)
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (String, bool) {
    let units = bytes.as_chunks().0.iter();
    let text: String = units.map_while(|&four| char::from_u32(unit(four))).collect();
    let whole = text.chars().count() * 4 == bytes.len();
    (text, whole)
}
