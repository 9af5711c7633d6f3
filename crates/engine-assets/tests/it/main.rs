//! Tests of the loader through its public API.

#[cfg(feature = "atlases")]
mod atlases;
mod bad_files;
mod bmp;
mod formats;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "ldtk")]
mod ldtk;
mod loading;
mod media;
mod own_types;
#[cfg(feature = "prefabs")]
mod pack_properties;
#[cfg(feature = "prefabs")]
mod pack_values;
#[cfg(feature = "prefabs")]
mod packs;
mod readers;
mod references;
#[cfg(all(feature = "reload", feature = "prefabs"))]
mod reload;
#[cfg(feature = "remote")]
mod remote;
mod scopes;
mod shipped;
#[cfg(feature = "tiled")]
mod tiled;

use std::fs;
use std::path::{Path, PathBuf};

use engine_assets::{Assets, Error, Loaded};
use engine_core::Image;

/// Of the picture in `tests/images`, all of whose files Pillow wrote.
const RAMP_SIZE: (u32, u32) = (19, 13);

fn ramp() -> Vec<u8> {
    let texel = |x: u8, y: u8| [20 + 6 * x, 30 + 8 * y, 200 - 2 * x - 3 * y, 255];
    (0..13).flat_map(|y| (0..19).flat_map(move |x| texel(x, y))).collect()
}

fn fixture(name: &str) -> Vec<u8> {
    match name {
        "ramp.qoi" => qoi::encode_to_vec(ramp(), RAMP_SIZE.0, RAMP_SIZE.1).unwrap(),
        _ => {
            fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images").join(name)).unwrap()
        }
    }
}

fn decode(bytes: impl Into<Vec<u8>>) -> Result<Loaded<Image>, Error> {
    Assets::in_folder("unused").with_bytes("it", bytes.into()).load::<Image>("it").wait()
}

fn size_of(file: &Loaded<Image>) -> (u32, u32) {
    (file.width(), file.height())
}

fn encode_png(width: u32, height: u32, rgba: &[u8], exif: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    exif.inspect(|exif| writer.write_chunk(png::chunk::eXIf, exif).unwrap());
    writer.write_image_data(rgba).unwrap();
    writer.finish().unwrap();
    bytes
}

/// An empty folder for one test.
fn scratch(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("assets-tests").join(test);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Makes the folders that it needs.
fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn white_png(width: u32, height: u32) -> Vec<u8> {
    encode_png(width, height, &vec![255; (width * height * 4) as usize], None)
}

#[track_caller]
fn assert_says(error: &impl ToString, parts: &[&str]) {
    let message = error.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

/// The JSON with one or two of its numbers changed to something awkward.
#[cfg(any(feature = "atlases", feature = "ldtk"))]
fn scramble(json: &str, rng: &mut engine_core::Rng) -> String {
    const VALUES: [&str; 14] = [
        "0",
        "-1",
        "1",
        "3",
        "0.5",
        "65535",
        "-32768",
        "2147483647",
        "4294967295",
        "3e38",
        "null",
        "[]",
        "{}",
        "\"\"",
    ];
    let mut text = json.to_owned();
    for _ in 0..rng.range(1..3) {
        let starts_number = |&at: &usize| {
            text[..at].ends_with([' ', '['])
                && text[at..].starts_with(|it: char| it.is_ascii_digit())
        };
        let is_bare = |&at: &usize| text[..at].matches('"').count().is_multiple_of(2);
        let from = rng.range(0..text.len());
        let mut places = (from..text.len()).chain(0..from);
        let start = places.find(|at| starts_number(at) && is_bare(at)).unwrap();
        let end = start + text[start..].find([',', ' ', ']', '\n']).unwrap();
        text.replace_range(start..end, VALUES[rng.range(0..VALUES.len())]);
    }
    text
}
