//! Rewrites of files that their codec would refuse or misread, and that other programs show.

use std::borrow::Cow;

/// Clears the flags of a WebP's header that promise a chunk which is not there, as libwebp does.
pub(super) fn webp(bytes: &[u8]) -> Cow<'_, [u8]> {
    const FLAGS: usize = 20;
    const ALPHA: u8 = 0x10;
    const EXIF: u8 = 0x08;
    const XMP: u8 = 0x04;

    let mut mended = Cow::Borrowed(bytes);
    if bytes.len() <= FLAGS || &bytes[12..16] != b"VP8X" {
        return mended;
    }
    let (mut absent, mut rest) = (ALPHA | EXIF | XMP, &bytes[12..]);
    while let Some((&[a, b, c, d, size @ ..], body)) = rest.split_first_chunk::<8>() {
        absent &= !match &[a, b, c, d] {
            b"ALPH" | b"VP8L" | b"ANMF" => ALPHA,
            b"EXIF" => EXIF,
            b"XMP " => XMP,
            _ => 0,
        };
        let size = u32::from_le_bytes(size) as usize;
        rest = body.get(size.saturating_add(size & 1)..).unwrap_or_default();
    }
    if bytes[FLAGS] & absent != 0 {
        mended.to_mut()[FLAGS] &= !absent;
    }
    mended
}

/// A QOI that opens with a run repeats black, which the codec then leaves out of its table of colours.
/// A difference of zero in place of the run's first texel puts it in.
pub(super) fn qoi(bytes: &[u8]) -> Cow<'_, [u8]> {
    const RUN_OF_ONE: u8 = 0xC0;
    const NO_DIFFERENCE: u8 = 0x6A;

    match bytes.split_at_checked(14) {
        Some((header, [run @ RUN_OF_ONE..=0xFD, rest @ ..])) => {
            let ops = [NO_DIFFERENCE, run - 1];
            [header, &ops[..1 + usize::from(*run > RUN_OF_ONE)], rest].concat().into()
        }
        _ => bytes.into(),
    }
}
