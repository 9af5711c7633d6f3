//! Tiled files, in both syntaxes. The viewer's tests hold the pictures against Tiled's own.

mod layers;
mod mistakes;
mod objects;
mod properties;
mod tilesets;

use engine_assets::{Assets, Error, Loaded};
use engine_core::{MapLayer, MapTile, Tilemap};

use crate::{assert_says, encode_png};

/// Eight tiles in two rows.
const TILESET: &str = r#"<tileset firstgid="1" name="set" tilewidth="16" tileheight="16">
    <image source="tiles.png" width="64" height="32"/></tileset>"#;
const JSON_TILESET: &str =
    r#"{"firstgid": 1, "name": "set", "tilewidth": 16, "tileheight": 16, "image": "tiles.png"}"#;

/// A map of 3×2 cells of 16 pixels, whose content starts on line 2.
fn tmx(attributes: &str, content: &str) -> String {
    format!(
        "<map width='3' height='2' tilewidth='16' tileheight='16' {attributes}>\n{content}</map>"
    )
}

/// Likewise in JSON.
fn tmj(members: &str) -> String {
    format!("{{\"width\": 3, \"height\": 2, \"tilewidth\": 16, \"tileheight\": 16,\n{members}}}")
}

/// "tiles.png" is 64×32.
fn assets(files: &[(&str, &str)]) -> Assets {
    let image = encode_png(64, 32, &[255; 64 * 32 * 4], None);
    let assets = Assets::in_folder("unused").with_bytes("tiles.png", image);
    files.iter().fold(assets, |all, (name, text)| all.with_bytes(name, text.as_bytes().to_vec()))
}

/// Loads the first.
fn try_files(files: &[(&str, &str)]) -> Result<Loaded<Tilemap>, Error> {
    assets(files).load(files[0].0).wait()
}

#[track_caller]
fn load_files(files: &[(&str, &str)]) -> Loaded<Tilemap> {
    let map = try_files(files).unwrap();
    assert!(map.warnings().is_empty(), "{:#?}", map.warnings());
    map
}

#[track_caller]
fn load(text: &str) -> Loaded<Tilemap> {
    load_files(&[("it", text)])
}

#[track_caller]
fn load_with_warning(text: &str, parts: &[&str]) -> Loaded<Tilemap> {
    let map = try_files(&[("it", text)]).unwrap();
    assert_eq!(map.warnings().len(), 1, "{:#?}", map.warnings());
    assert_says(&map.warnings()[0], parts);
    map
}

fn layers(map: &Tilemap) -> &[MapLayer] {
    &map.levels()[0].layers
}

/// The tile's tileset and number, as "set 3".
fn named(map: &Tilemap, tile: MapTile) -> String {
    map.def(tile).map_or("none".into(), |def| format!("{} {}", def.tileset, def.number))
}
