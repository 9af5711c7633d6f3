//! Atlases in the JSON that TexturePacker began and Aseprite, PixiJS and Phaser each added to.

mod animations;
mod aseprite;
pub(crate) mod foreign;
mod frame;
mod names;
mod pages;
mod pivots;
mod sheet;

use engine_core::Atlas;

use self::sheet::Sheet;
use crate::json::{self, Json};
use crate::{Error, File};

pub(crate) fn recognises(text: &str) -> bool {
    // A glTF file has textures too.
    json::has_key(text, &["frames", "meta"])
        || (text.contains("\"frames\"") && json::has_key(text, &["textures"]))
}

pub(crate) fn load(file: &File) -> Result<Atlas, Error> {
    let json = Json::parse(file)?;
    foreign::refuse(json.root())?;
    let linked_files = pages::linked(file, json.root())?;
    let linked = linked_files.iter().map(Json::parse).collect::<Result<Vec<_>, _>>()?;

    let mut sheet = Sheet::default();
    let mut roots = Vec::new();
    for (file, json) in [(file, &json)].into_iter().chain(linked_files.iter().zip(&linked)) {
        let first = sheet.frame_count();
        if pages::add(&mut sheet, file, json.root(), !roots.is_empty())? {
            roots.push((json.root(), first..sheet.frame_count()));
        }
    }
    if sheet.frame_count() == 0 {
        return Err(json.root().error("the atlas has no frames. Export it with at least one."));
    }

    for (root, frames) in &roots {
        aseprite::add_tags_and_slices(&mut sheet, *root, frames.clone())?;
    }
    animations::add_listed(&mut sheet, roots.iter().map(|(root, _)| *root))?;
    if sheet.atlas.clips().is_empty() {
        animations::add_numbered(&mut sheet, json.root())?;
    }
    Ok(sheet.atlas)
}
