//! Good files give the right texels.

use engine_assets::ImageFormat::{self, *};
use engine_assets::embed;
use engine_core::Image;

use crate::{RAMP_SIZE, decode, encode_png, fixture, ramp, size_of};

/// Each holds the ramp, to within the given number of levels.
pub(crate) const RAMPS: &[(&str, ImageFormat, u8)] = &[
    ("ramp.png", Png, 0),
    ("animated.png", Png, 0),
    ("turned.png", Png, 0),
    ("baseline.jpg", Jpeg, 6),
    ("progressive.jpg", Jpeg, 3),
    ("cmyk.jpg", Jpeg, 3),
    ("turned.jpg", Jpeg, 6),
    ("lossless.webp", WebP, 0),
    ("lossy.webp", WebP, 8),
    ("animated.webp", WebP, 0),
    ("turned.webp", WebP, 0),
    ("ramp.gif", Gif, 0),
    ("animated.gif", Gif, 0),
    ("ramp.bmp", Bmp, 0),
    ("ramp.qoi", Qoi, 0),
];

fn worst_difference(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn every_format_is_known_by_its_content_and_gives_its_first_frame_upright() {
    for &(name, format, tolerance) in RAMPS {
        let file = decode(fixture(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(
            (file.image_info().unwrap().format, size_of(&file)),
            (format, RAMP_SIZE),
            "{name}"
        );
        assert_eq!(file.image_info().unwrap().animated, name.starts_with("animated"), "{name}");
        assert_eq!(
            file.image_info().unwrap().orientation,
            if name.starts_with("turned") { 6 } else { 1 },
            "{name}"
        );
        let worst = worst_difference(file.pixels(), &ramp());
        assert!(worst <= tolerance, "{name} is off by {worst}");
    }
}

#[test]
fn a_grey_jpeg_fills_all_three_channels() {
    let luma = |t: &[u8]| (0.299 * t[0] as f32 + 0.587 * t[1] as f32 + 0.114 * t[2] as f32) as u8;
    let grey: Vec<_> = ramp().chunks(4).map(luma).flat_map(|y| [y, y, y, 255]).collect();
    assert!(worst_difference(decode(fixture("grey.jpg")).unwrap().pixels(), &grey) <= 2);
}

#[test]
fn alpha_is_premultiplied() {
    // Stored as (255, 100, 0, 128) and (9, 9, 9, 0).
    let swatch = embed!("swatch.png").load::<Image>("swatch.png").wait().unwrap();
    assert_eq!(swatch.pixels()[16..], [128, 50, 0, 128, 0, 0, 0, 0]);
}

/// A maker's name, and then the orientation.
fn exif(orientation: u8, big_endian: bool) -> Vec<u8> {
    if big_endian {
        let maker = b"MM\0*\0\0\0\x08\0\x02\x01\x0F\0\x02\0\0\0\x02A\0\0\0";
        [maker, &[0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0][..]].concat()
    } else {
        let maker = b"II*\0\x08\0\0\0\x02\0\x0F\x01\x02\0\x02\0\0\0A\0\0\0";
        [maker, &[0x12, 0x01, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0][..]].concat()
    }
}

/// Loads the rows `abc` and `def`, stored as levels of red.
fn letters_with(exif: &[u8]) -> String {
    let rgba: Vec<_> = b"abcdef".iter().flat_map(|&letter| [letter, 0, 0, 255]).collect();
    let image = decode(encode_png(3, 2, &rgba, Some(exif))).unwrap().share();
    let letters = |row: &[u8]| row.iter().step_by(4).map(|&red| char::from(red)).collect();
    let rows = image.pixels().chunks(image.width() as usize * 4);
    rows.map(letters).collect::<Vec<String>>().join("/")
}

#[test]
fn all_eight_orientations_are_applied_in_either_byte_order() {
    let upright = "abc/def cba/fed fed/cba def/abc ad/be/cf da/eb/fc fc/eb/da cf/be/ad";
    for (orientation, rows) in (1..).zip(upright.split(' ')) {
        assert_eq!(letters_with(&exif(orientation, false)), rows, "{orientation}");
        assert_eq!(letters_with(&exif(orientation, true)), rows, "{orientation}");
    }
}

#[test]
fn a_quarter_turn_of_a_larger_image_moves_every_texel() {
    let stored: Vec<_> = (0..45).flat_map(|y| (0..70).flat_map(move |x| [x, y, 0, 255])).collect();
    let turned: Vec<_> =
        (0..70).flat_map(|y| (0..45).flat_map(move |x| [y, 44 - x, 0, 255])).collect();
    let file = decode(encode_png(70, 45, &stored, Some(&exif(6, true)))).unwrap();
    assert_eq!((size_of(&file), file.pixels()), ((45, 70), &turned[..]));
}

#[test]
fn broken_exif_leaves_the_image_as_it_is_stored() {
    let far_directory = b"II*\0\xFF\xFF\xFF\xFF".to_vec();
    let cut = (1..34).map(|length| exif(6, true)[..length].to_vec());
    for exif in cut.chain([exif(0, true), exif(9, false), far_directory]) {
        assert_eq!(letters_with(&exif), "abc/def", "{exif:?}");
    }
}

#[test]
fn a_jpeg_with_stray_bytes_between_its_headers_or_after_its_end_loads() {
    let clean = fixture("baseline.jpg");
    let first_header_ends = 4 + usize::from(clean[5]);
    let (start, rest) = clean.split_at(first_header_ends);
    let sloppy = [start, &[0; 7], rest, b"a maker's trailer"].concat();
    assert_eq!(*decode(sloppy).unwrap(), *decode(clean).unwrap());
}

#[test]
fn a_gif_frame_lies_at_its_offset_on_a_clear_screen_which_grows_to_hold_it() {
    for (screen, size) in [((4, 3), (4, 3)), ((2, 1), (3, 2))] {
        let mut encoder =
            gif::Encoder::new(Vec::new(), screen.0, screen.1, &[1, 2, 3, 9, 9, 9]).unwrap();
        let frame = gif::Frame::from_indexed_pixels(2, 1, [1, 0], Some(1));
        encoder.write_frame(&gif::Frame { left: 1, top: 1, ..frame }).unwrap();
        let file = decode(encoder.into_inner().unwrap()).unwrap();

        let mut expected = vec![[0; 4]; (size.0 * size.1) as usize];
        expected[size.0 as usize + 2] = [1, 2, 3, 255];
        assert_eq!((size_of(&file), file.pixels()), (size, expected.as_flattened()));
    }
}

#[test]
fn a_webp_whose_header_promises_chunks_that_it_lacks_loads() {
    let plain = fixture("lossy.webp");
    let image = &plain[plain.windows(4).position(|it| it == b"VP8 ").unwrap()..];
    for flags in [0x10, 0x08, 0x04] {
        let [width, height] = [RAMP_SIZE.0, RAMP_SIZE.1].map(|side| (side - 1).to_le_bytes());
        let header =
            [b"VP8X", &[10, 0, 0, 0, flags, 0, 0, 0][..], &width[..3], &height[..3]].concat();
        let length = (4 + header.len() + image.len()) as u32;
        let file = [b"RIFF", &length.to_le_bytes()[..], b"WEBP", &header, image].concat();
        assert_eq!(decode(file).unwrap().pixels(), decode(plain.clone()).unwrap().pixels());
    }
}

#[test]
fn the_black_of_a_qois_opening_run_is_in_its_table() {
    for run in [1, 3] {
        // A run, a colour, and place 53 of the table, which is where opaque black goes.
        let ops = [0xBF + run, 0xFE, 4, 5, 6, 53, 0, 0, 0, 0, 0, 0, 0, 1];
        let file = [b"qoif", &[0, 0, 0, run + 2, 0, 0, 0, 1, 4, 0][..], &ops].concat();
        let black = [0, 0, 0, 255];
        let expected = [&black.repeat(run.into())[..], &[4, 5, 6, 255], &black].concat();
        assert_eq!(decode(file).unwrap().pixels(), expected);
    }
}
