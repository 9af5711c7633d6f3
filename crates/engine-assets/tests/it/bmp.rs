//! The layouts of BMP, each built byte by byte.

use engine_assets::ErrorKind;

use crate::decode;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const CLEAR: [u8; 4] = [0; 4];
/// Red, green and blue.
const PALETTE: &[u8] = &[0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0];

pub(crate) struct Bmp<'a> {
    pub(crate) header: u32,
    pub(crate) size: (i32, i32),
    pub(crate) bits: u32,
    pub(crate) compression: u32,
    pub(crate) masks: &'a [u32],
    pub(crate) palette: &'a [u8],
}

pub(crate) const PLAIN: Bmp<'_> =
    Bmp { header: 40, size: (3, 2), bits: 24, compression: 0, masks: &[], palette: &[] };

impl Bmp<'_> {
    pub(crate) fn with(&self, data: &[u8]) -> Vec<u8> {
        let (width, height, depth) = (self.size.0 as u32, self.size.1 as u32, self.bits << 16 | 1);
        let colours = self.palette.len() as u32 / 4;
        let mut words = match self.header {
            12 => vec![12, height << 16 | width, depth],
            header => vec![header, width, height, depth, self.compression, 0, 0, 0, colours, 0],
        };
        words.extend(self.masks);
        words.resize(words.len().max(self.header as usize / 4), 0);
        let start = (14 + 4 * words.len() + self.palette.len()) as u32;
        let words = [start + data.len() as u32, 0, start].into_iter().chain(words);
        let headers: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
        [b"BM", &headers[..], self.palette, data].concat()
    }

    #[track_caller]
    fn check(&self, data: &[u8], texels: &[[u8; 4]]) {
        assert_eq!(decode(self.with(data)).unwrap().pixels().as_chunks().0, texels);
    }
}

#[test]
fn palette_rows_are_packed_from_the_high_bits_padded_and_stored_from_the_bottom() {
    let texels = [RED, GREEN, GREEN, GREEN, RED, RED];
    let indexed = |bits| Bmp { bits, palette: &PALETTE[..8], ..PLAIN };
    indexed(1).check(&[0b1000_0000, 0, 0, 0, 0b0110_0000, 0, 0, 0], &texels);
    indexed(2).check(&[0b0100_0000, 0, 0, 0, 0b0001_0100, 0, 0, 0], &texels);
    indexed(4).check(&[0x10, 0x00, 0, 0, 0x01, 0x10, 0, 0], &texels);
    indexed(8).check(&[1, 0, 0, 0, 0, 1, 1, 0], &texels);
}

#[test]
fn a_negative_height_stores_rows_from_the_top() {
    Bmp { size: (1, -2), ..PLAIN }.check(&[0, 0, 255, 0, 255, 0, 0, 0], &[RED, BLUE]);
}

#[test]
fn the_first_os2_header_has_palette_entries_of_three_bytes() {
    let palette = &[0, 0, 255, 255, 0, 0];
    Bmp { header: 12, size: (2, 1), bits: 1, palette, ..PLAIN }
        .check(&[128, 0, 0, 0], &[BLUE, RED]);
}

#[test]
fn bit_fields_of_any_width_are_scaled_to_the_full_range() {
    let one = |bits, masks| Bmp { size: (1, 1), bits, compression: 3, masks, ..PLAIN };
    // 16 of 31 is 131.6 of 255, and 32 of 63 is 129.5.
    let (five, six) = (31 << 10 | 16 << 5 | 1, 31 << 11 | 32 << 5 | 1);
    Bmp { compression: 0, ..one(16, &[]) }.check(&u32::to_le_bytes(five), &[[255, 132, 8, 255]]);
    one(16, &[0xF800, 0x07E0, 0x001F]).check(&u32::to_le_bytes(six), &[[255, 130, 8, 255]]);
    let ten = u32::to_le_bytes(1023 << 20 | 512 << 10);
    one(32, &[1023 << 20, 1023 << 10, 1023]).check(&ten, &[[255, 128, 0, 255]]);
}

#[test]
fn the_fourth_byte_is_alpha_only_if_a_mask_says_so_and_some_texel_uses_it() {
    let unmasked = Bmp { size: (2, 1), bits: 32, ..PLAIN };
    let masks = &[0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000];
    let masked = Bmp { header: 124, compression: 3, masks, ..unmasked };
    let data = [0, 0, 255, 128, 255, 0, 0, 0];
    unmasked.check(&data, &[RED, BLUE]);
    masked.check(&data, &[[128, 0, 0, 128], CLEAR]);
    masked.check(&[0, 0, 255, 0, 255, 0, 0, 0], &[RED, BLUE]);
}

#[test]
fn run_lengths_repeat_copy_jump_and_stop() {
    let coded =
        |bits, compression| Bmp { size: (4, 3), bits, compression, palette: PALETTE, ..PLAIN };
    let (top, middle) = ([BLACK, GREEN, BLACK, BLACK], [BLACK; 4]);
    let end = [0, 0, 0, 2, 1, 1];

    let eight = [&[0, 3, 0, 1, 2, 0, 200, 2][..], &end, &[1, 1, 0, 1]].concat();
    coded(8, 1).check(&eight, [top, middle, [RED, GREEN, BLUE, BLUE]].as_flattened());
    let four = [&[4, 0x12][..], &end, &[1, 0x10, 0, 1]].concat();
    coded(4, 2).check(&four, [top, middle, [GREEN, BLUE, GREEN, BLUE]].as_flattened());
    let literal = [0, 5, 0x01, 0x20, 0x10, 0, 1, 0x20, 0, 1];
    Bmp { size: (6, 1), ..coded(4, 2) }.check(&literal, &[RED, GREEN, BLUE, RED, GREEN, BLUE]);

    for length in 0..eight.len() {
        let error = decode(coded(8, 1).with(&eight[..length])).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Truncated, "{length}");
    }
}

#[test]
fn impossible_headers_are_refused() {
    for (bmp, kind) in [
        (Bmp { size: (0, 2), ..PLAIN }, ErrorKind::Damaged),
        (Bmp { size: (-3, 2), ..PLAIN }, ErrorKind::Damaged),
        (Bmp { size: (3, i32::MIN), ..PLAIN }, ErrorKind::TooLarge),
        (Bmp { header: 44, ..PLAIN }, ErrorKind::Unsupported),
        (Bmp { bits: 7, ..PLAIN }, ErrorKind::Damaged),
        (Bmp { bits: 8, ..PLAIN }, ErrorKind::Truncated),
        (Bmp { compression: 5, ..PLAIN }, ErrorKind::Unsupported),
    ] {
        assert_eq!(decode(bmp.with(&[0; 64])).unwrap_err().kind(), kind);
    }
}
