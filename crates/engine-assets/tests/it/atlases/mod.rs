//! Atlases, from small files in the form that each tool writes.

mod aseprite;
mod broken;
mod packers;

use engine_assets::{Assets, Error, Loaded};
use engine_core::{Atlas, Clip};
use serde_json::{Value, json};

use crate::encode_png;

/// Assets with these texts, and a clear image of 64×32 under each of these names.
fn assets(texts: &[(&str, &str)], images: &[&str]) -> Assets {
    let png = encode_png(64, 32, &[0; 64 * 32 * 4], None);
    let images = images.iter().map(|name| (*name, png.clone()));
    let files = texts.iter().map(|(name, text)| (*name, text.as_bytes().to_vec())).chain(images);
    files.fold(Assets::in_folder("unused"), |assets, (name, bytes)| assets.with_bytes(name, bytes))
}

/// Loads the text as `sheet.json`, beside `sheet.png`.
fn load(text: impl ToString) -> Result<Loaded<Atlas>, Error> {
    assets(&[("sheet.json", &text.to_string())], &["sheet.png"]).load("sheet.json").wait()
}

/// An array-style export of 2×2 frames in a row. Frame `n` lasts `10 * (n + 1)` ms.
fn export(names: &[&str], mut meta: Value) -> Value {
    let frame = |(n, name): (usize, &&str)| {
        let place = json!({"x": 2 * n, "y": 0, "w": 2, "h": 2});
        json!({"filename": name, "frame": place, "duration": 10 * (n + 1)})
    };
    meta["image"] = "sheet.png".into();
    json!({"frames": names.iter().enumerate().map(frame).collect::<Value>(), "meta": meta})
}

fn clips(atlas: &Atlas) -> Vec<(&str, &[u32])> {
    atlas.clips().iter().map(|Clip { name, frames, .. }| (name.as_str(), &frames[..])).collect()
}

fn frame_names(atlas: &Atlas) -> Vec<&str> {
    atlas.frames().iter().map(|frame| frame.name.as_str()).collect()
}

#[track_caller]
fn assert_warns(loaded: &Loaded<Atlas>, parts: &[&str]) {
    assert_eq!(loaded.warnings().len(), 1, "{:#?}", loaded.warnings());
    crate::assert_says(&loaded.warnings()[0], parts);
}
