//! Bad files and names give an error that tells the cause.

use std::fs::{self, File};

use engine_assets::{Assets, Error, ErrorKind};
use engine_core::{Image, Rng};

use crate::bmp::{Bmp, PLAIN};
use crate::formats::RAMPS;
use crate::{assert_says, decode, encode_png, fixture, scratch, size_of};

#[test]
fn a_file_cut_at_any_byte_is_called_truncated_unless_every_texel_is_there() {
    for &(name, format, _) in RAMPS {
        let bytes = fixture(name);
        let whole = decode(bytes.clone()).unwrap().share();
        // WebP takes twelve bytes to recognise.
        for length in 12..bytes.len() {
            match decode(&bytes[..length]) {
                Ok(file) => assert!(*file == *whole, "{name} cut at {length} is misread"),
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Truncated, "{name} {length}: {error}");
                    assert_says(&error, &[&format!("{format} file"), &format!(" {length} bytes")]);
                }
            }
        }
        assert!((0..12).all(|length| decode(&bytes[..length]).is_err()), "{name}");
    }
}

#[test]
fn no_decoder_panics_on_scrambled_bytes() {
    let mut rng = Rng::new(7);
    let fields = Bmp { header: 108, bits: 16, compression: 3, masks: &[15, 240, 256], ..PLAIN };
    let runs = Bmp { bits: 4, compression: 2, palette: &[9; 8], ..PLAIN };
    let bmps = [fields.with(&[7; 16]), runs.with(&[0, 3, 1, 1, 0, 2, 1, 1, 2, 1, 0, 1])];
    for original in RAMPS.iter().map(|(name, ..)| fixture(name)).chain(bmps) {
        for _ in 0..300 {
            let mut bytes = original.clone();
            for _ in 0..2 {
                bytes[rng.range(0..original.len())] = rng.range(0..256u32) as u8;
            }
            if let Err(error) = decode(bytes.clone()) {
                assert!(!error.to_string().contains("panicked"), "{bytes:?}");
            }
        }
    }
}

#[test]
fn a_png_with_a_changed_byte_is_called_damaged() {
    let mut bytes = fixture("ramp.png");
    let in_the_texels = bytes.len() - 24;
    bytes[in_the_texels] ^= 1;
    let error = decode(bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Damaged);
    assert_says(&error, &["PNG file is damaged", "export it again"]);
}

/// A small file of each format whose header claims this size.
fn claiming(width: u16, height: u16) -> [Vec<u8>; 6] {
    let patched = |name, marker: &[u8], offset: usize, size: &[&[u8]]| {
        let mut bytes = fixture(name);
        let at = bytes.windows(marker.len()).position(|window| window == marker).unwrap() + offset;
        bytes[at..][..size.concat().len()].copy_from_slice(&size.concat());
        bytes
    };
    let (w, h) = (u32::from(width), u32::from(height));
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, w, h).write_header().unwrap());
    let less_one = [w - 1, h - 1].map(u32::to_le_bytes);
    [
        png,
        patched("baseline.jpg", &[0xFF, 0xC0], 5, &[&height.to_be_bytes(), &width.to_be_bytes()]),
        patched("turned.webp", b"VP8X", 12, &[&less_one[0][..3], &less_one[1][..3]]),
        patched("ramp.gif", b"GIF", 6, &[&width.to_le_bytes(), &height.to_le_bytes()]),
        Bmp { size: (width.into(), height.into()), ..PLAIN }.with(&[0; 64]),
        patched("ramp.qoi", b"qoif", 4, &[&w.to_be_bytes(), &h.to_be_bytes()]),
    ]
}

/// Why an image does not load, and the bytes that it took to find out. Those are counted by thread,
/// so the count is made inside a loader.
fn refusal(assets: Assets, name: &'static str) -> (Error, u64) {
    let assets = assets.with_bytes("probe", &b"?"[..]).with_loader("probe", move |probe| {
        let mut error = None;
        let load = || error = probe.open(name).and_then(|file| file.load::<Image>()).err();
        let heap = allocation_counter::measure(load);
        Ok((error.unwrap(), heap.bytes_total))
    });
    (*assets.load::<(Error, u64)>("probe").wait().unwrap()).clone()
}

#[test]
fn an_oversize_image_is_refused_from_its_header_before_its_texels_are_allocated() {
    for (width, height) in [(16_385, 100), (100, 16_385), (16_384, 8_193), (65_535, 65_535)] {
        for bytes in claiming(width, height) {
            let (error, heap) = refusal(Assets::new().with_bytes("it", bytes), "it");
            assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
            assert_says(&error, &[&format!("{width}×{height}"), "16384×8192", "Scale it down"]);
            assert!(heap < 1 << 20, "{heap} bytes");
        }
    }
}

#[test]
fn an_image_of_the_longest_side_loads() {
    let file = decode(encode_png(16_384, 1, &[255; 16_384 * 4], None)).unwrap();
    assert_eq!(size_of(&file), (16_384, 1));
}

#[test]
fn an_oversize_file_is_refused_before_it_is_read() {
    let folder = scratch("oversize");
    File::create(folder.join("film.png")).unwrap().set_len((512 << 20) + 1).unwrap();
    let (error, heap) = refusal(Assets::in_folder(&folder), "film.png");
    fs::remove_dir_all(folder).unwrap();
    assert_says(&error, &["film.png", "513 MiB", "limit is 512"]);
    assert!(heap < 1 << 20);
}

#[test]
fn a_file_that_is_no_image_is_told_for_what_it_is() {
    for (bytes, what) in [
        (&b""[..], "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"<!DOCTYPE html>", "a web page"),
        (b"```json\n{}\n```", "Markdown fence"),
        (b"II*\0\x08\0\0\0", "a TIFF image"),
        (b"\0\0\0\x1Cftypavif", "an AVIF image"),
        (b"RIFF\0\0\0\0AVI ", "Export it as PNG"),
    ] {
        assert_says(&decode(bytes).unwrap_err(), &[what]);
    }
}

#[test]
fn a_missing_file_is_named_with_its_path_and_what_was_probably_meant() {
    let folder = scratch("missing");
    fs::create_dir(folder.join("heroes")).unwrap();
    fs::write(folder.join("heroes/knight.png"), fixture("ramp.png")).unwrap();
    let assets = Assets::in_folder(&folder);
    for (name, advice) in [
        ("heroes/knihgt.png", "Did you mean \"knight.png\"?"),
        ("heroes/knight.webp", "Did you mean \"knight.png\"?"),
        ("heroes/Knight", "Did you mean \"knight.png\"?"),
        ("heros/knight.png", "Did you mean \"heroes\"?"),
        ("heroes/dragon.png", "Add it"),
    ] {
        let error = assets.load::<Image>(name).wait().unwrap_err();
        assert_eq!((error.name(), error.kind()), (name, ErrorKind::NotFound));
        assert_says(&error, &[folder.join(name).to_str().unwrap(), advice]);
    }
    assert_says(&assets.load::<Image>("heroes").wait().unwrap_err(), &["it is a folder"]);
}

#[test]
fn a_name_reaches_nothing_outside_the_folder() {
    let folder = scratch("outside");
    let outside = folder.join("a.png");
    fs::create_dir(folder.join("assets")).unwrap();
    fs::write(&outside, fixture("ramp.png")).unwrap();
    let assets = Assets::in_folder(folder.join("assets"));
    let paths = ["../a.png", "..\\a.png", "b/../../a.png", outside.to_str().unwrap()];
    for name in paths.into_iter().chain(["", "b/..", "./C:a.png", "file:///a.png"]) {
        assert_eq!(
            assets.load::<Image>(name).wait().unwrap_err().kind(),
            ErrorKind::BadName,
            "{name}"
        );
    }
}
