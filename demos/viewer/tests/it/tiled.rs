//! Tiled maps, beside what Tiled's own programs make of them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use engine_assets::Assets;
use engine_core::{Image, MapLayer, Tilemap, ivec2};
use serde_json::{Value, json};

use crate::{load, succeed, viewer, workbench};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tiled");

/// Tiled rounds to 8 bits after a tint, an opacity and a blend, and we round once.
const ROUNDING: u8 = 3;

/// Tiled widens its picture by the layers' offsets. Empty layers that are moved further than any
/// other make that the same on every side.
const MARGIN: u32 = 200;

/// One of Tiled's programs, with no display and with its settings in `home`.
fn tiled(program: &str, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("QT_QPA_PLATFORM", "offscreen").env("HOME", home);
    command.env("XDG_CONFIG_HOME", home).env("XDG_DATA_HOME", home);
    command
}

fn export(home: &Path, options: &[&str], format: &str, files: [&Path; 2]) {
    succeed(tiled("tiled", home).args(options).args(["--export-map", format]).args(files));
}

/// Copies a folder, and lists the copies in the order of their names.
fn copy(from: &Path, to: &Path) -> Vec<PathBuf> {
    fs::create_dir_all(to).unwrap();
    let mut files = Vec::new();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            files.extend(copy(&entry.path(), &target));
        } else {
            fs::write(&target, fs::read(entry.path()).unwrap()).unwrap();
            files.push(target);
        }
    }
    files.sort();
    files
}

fn copy_corpus(to: &Path) -> Vec<PathBuf> {
    let corpus = env::var_os("ENGINE_CORPUS").expect("set ENGINE_CORPUS to the corpus's folder");
    copy(&Path::new(&corpus).join("tilemaps"), to)
}

fn ending_in(mut files: Vec<PathBuf>, endings: &[&str]) -> Vec<PathBuf> {
    files.retain(|file| endings.iter().any(|ending| file.extension() == Some(ending.as_ref())));
    assert!(!files.is_empty(), "no file ends in {endings:?}");
    files
}

/// Adds the margin. On any object but a tile Tiled draws marks, so those layers can be hidden.
fn prepare(map: &Path, hide_objects: bool) {
    let (mut text, offsets) =
        (fs::read_to_string(map).unwrap(), [-1, 1].map(|n| n * MARGIN as i32));
    if let Ok(mut json) = serde_json::from_str::<Value>(&text) {
        let layers = json["layers"].as_array_mut().unwrap();
        for layer in layers.iter_mut().filter(|it| hide_objects && it["type"] == "objectgroup") {
            layer["visible"] = false.into();
        }
        layers
            .extend(offsets.map(|by| json!({"type": "objectgroup", "offsetx": by, "offsety": by})));
        text = json.to_string();
    } else {
        if hide_objects {
            text = text.replace("<objectgroup ", "<objectgroup visible='0' ");
        }
        let layers = offsets.map(|by| format!("<objectgroup offsetx='{by}' offsety='{by}'/>"));
        text = text.replace("</map>", &(layers.concat() + "</map>"));
    }
    fs::write(map, text).unwrap();
}

/// The greatest difference in any channel, or what is wrong. Premultiplied colours are as on black.
fn difference(ours: &Image, theirs: &Image) -> Result<u8, String> {
    let (width, height) = (ours.width(), ours.height());
    let expected = (theirs.width() - 2 * MARGIN, theirs.height() - 2 * MARGIN);
    if (width, height) != expected {
        return Err(format!("is {width}×{height}, not {expected:?}"));
    }
    let (mut worst, mut wrong, mut first) = (0, 0, None);
    for (y, row) in ours.pixels().chunks(width as usize * 4).enumerate() {
        let start = ((y + MARGIN as usize) * theirs.width() as usize + MARGIN as usize) * 4;
        let pairs = row.as_chunks::<4>().0.iter().zip(theirs.pixels()[start..].as_chunks::<4>().0);
        for (x, (&[r, g, b, _], &[red, green, blue, _])) in pairs.enumerate() {
            let off = r.abs_diff(red).max(g.abs_diff(green)).max(b.abs_diff(blue));
            worst = worst.max(off);
            if off > ROUNDING {
                wrong += 1;
                first.get_or_insert(((x, y), [r, g, b], [red, green, blue]));
            }
        }
    }
    first.map_or(Ok(worst), |(at, ours, theirs)| {
        Err(format!("has {wrong} wrong pixels: {at:?} is {ours:?}, not {theirs:?}"))
    })
}

/// Gives the names of the maps that this version of Tiled cannot read.
fn compare(folder: &Path, maps: &[PathBuf], hide_objects: bool) -> Vec<String> {
    let (mut wrong, mut unread) = (Vec::new(), Vec::new());
    for map in maps {
        let name = map.file_name().unwrap().to_str().unwrap();
        let [ours, theirs] = ["ours", "tiled"].map(|by| folder.join(format!("{name}.{by}.png")));
        let objects = (!hide_objects).then_some("--objects");
        succeed(viewer().arg(map).args(objects).arg("--screenshot").arg(&ours));
        prepare(map, hide_objects);
        if fs::read_to_string(map).unwrap().contains(" template=") {
            // The rasterizer of Tiled 1.8 does not read templates, but the editor does.
            export(folder, &["--detach-templates"], "tmx", [map, map]);
        }
        let mut rasterizer = tiled("tmxrasterizer", folder);
        let output = rasterizer.arg("--no-smoothing").args([map, &theirs]).output();
        let output = output.expect("install Tiled");
        if !output.status.success() {
            println!("{name}: {}", String::from_utf8_lossy(&output.stderr));
            unread.push(name.to_owned());
            continue;
        }
        match difference(&load(&ours), &load(&theirs)) {
            Ok(worst) => println!("{name}: off by at most {worst}"),
            Err(how) => wrong.push(format!("{name} {how}")),
        }
    }
    assert!(wrong.is_empty(), "{}\nThe pictures are in {folder:?}.", wrong.join("\n"));
    fs::remove_dir_all(folder).unwrap();
    unread
}

#[test]
#[ignore = "needs Tiled and a GPU"]
fn every_fixture_is_drawn_as_tiled_draws_it() {
    let folder = workbench("tiled-fixtures");
    let maps = ending_in(copy(FIXTURES.as_ref(), &folder), &["tmx"]);
    assert_eq!(compare(&folder, &maps, false), [""; 0]);
}

#[test]
#[ignore = "needs the corpus, Tiled and a GPU"]
fn every_map_of_the_corpus_is_drawn_as_tiled_draws_it() {
    let folder = workbench("tiled-corpus");
    let maps = ending_in(copy_corpus(&folder), &["tmx", "tmj"]);
    // Oblique maps came with Tiled 1.12, and we do not draw them either.
    let (oblique, others): (Vec<_>, _) =
        maps.into_iter().partition(|map| fs::read_to_string(map).unwrap().contains("\"oblique\""));
    for map in oblique {
        succeed(viewer().arg(map).arg("--screenshot").arg(folder.join("oblique.png")));
    }
    assert_eq!(compare(&folder, &others, true), [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn every_tiled_file_of_the_corpus_opens() {
    let folder = workbench("tiled-opened");
    for file in ending_in(copy_corpus(&folder), &["tmx", "tmj", "tsx", "tsj", "tx", "tj"]) {
        let report: Value =
            serde_json::from_str(&succeed(viewer().arg(&file).arg("--json"))).unwrap();
        assert_eq!(report["levels"].as_array().map(Vec::len), Some(1), "{file:?}");
    }
    fs::remove_dir_all(folder).unwrap();
}

/// All that the map holds, as text.
fn content(map: &Path) -> String {
    let name = map.file_name().unwrap().to_str().unwrap();
    let map = Assets::in_folder(map.parent().unwrap()).load::<Tilemap>(name).wait().unwrap();
    assert_eq!(map.warnings(), [""; 0]);
    let mut cells = Vec::new();
    for layer in &map.levels()[0].layers {
        for first in layer.chunks().into_iter().map(|chunk| chunk * MapLayer::CHUNK) {
            cells.extend((0..1024).map(|at| layer.tile(first + ivec2(at % 32, at / 32))));
        }
    }
    format!("{:?} {cells:?}", *map)
}

#[test]
#[ignore = "needs Tiled"]
fn the_json_that_tiled_exports_loads_as_the_xml_does() {
    let folder = workbench("tiled-twins");
    for map in ending_in(copy(FIXTURES.as_ref(), &folder), &["tmx"]) {
        let twin = map.with_extension("tmj");
        let xml = content(&map);
        export(&folder, &[], "json", [&map, &twin]);
        assert!(content(&twin) == xml, "{twin:?} differs");
        // With either option Tiled 1.8 forgets that an image layer repeats.
        if !fs::read_to_string(&map).unwrap().contains(" repeat") {
            export(&folder, &["--embed-tilesets", "--detach-templates"], "json", [&map, &twin]);
            assert!(content(&twin) == xml, "{twin:?} differs when it stands alone");
        }
    }
    fs::remove_dir_all(folder).unwrap();
}
