//! Reads the one EXIF field that changes how an image looks.

const ORIENTATION_TAG: u32 = 0x0112;
const LONG_TYPE: u32 = 4;

/// From 1 to 8. Metadata that is absent or broken counts as 1, upright, as it does in browsers.
pub(super) fn orientation(exif: Option<&[u8]>) -> u8 {
    exif.and_then(find).filter(|value| (1..=8).contains(value)).unwrap_or(1) as u8
}

fn find(exif: &[u8]) -> Option<u32> {
    // Some writers keep JPEG's prefix in other containers.
    let tiff = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let little_endian = match tiff.get(..4)? {
        b"II*\0" => true,
        b"MM\0*" => false,
        _ => return None,
    };
    let number = |bytes: &[u8]| {
        let push = |number: u32, byte: &u8| number << 8 | u32::from(*byte);
        if little_endian { bytes.iter().rfold(0, push) } else { bytes.iter().fold(0, push) }
    };
    let (count, entries) = tiff.get(number(tiff.get(4..8)?) as usize..)?.split_at_checked(2)?;
    // An entry is a tag of two bytes, a type of two, a count of four and a value of up to four.
    let mut entries = entries.chunks_exact(12).take(number(count) as usize);
    let entry = entries.find(|entry| number(&entry[..2]) == ORIENTATION_TAG)?;
    Some(number(if number(&entry[2..4]) == LONG_TYPE { &entry[8..] } else { &entry[8..10] }))
}
