//! An image.

use engine_assets::Loaded;
use engine_core::*;
use serde_json::json;

use crate::{json, window};

pub(crate) fn describe(file: &Loaded<Asset>, image: &Image) -> serde_json::Value {
    let alphas = || image.pixels().iter().skip(3).step_by(4);
    let info = file.image_info();
    let fields = json!({
        "format": info.map(|info| info.format.to_string()),
        "width": image.width(),
        "height": image.height(),
        "orientation": info.map(|info| info.orientation),
        "animated": info.map(|info| info.animated),
        "opaque": alphas().all(|&alpha| alpha == 255),
        "invisible": alphas().all(|&alpha| alpha == 0),
    });
    json::of_file(file, "image", fields)
}

pub(crate) fn show(name: &str, file: &Loaded<Asset>, image: &Image, is_picture: bool) -> Game {
    let (name, size) = (name.to_owned(), uvec2(image.width(), image.height()));
    let game = window::game(file).on_start(move |world, ctx| {
        world.spawn((Position(Vec2::ZERO), Sprite::new(ctx.assets.id(&name))));
    });
    if is_picture {
        return window::picture(game, size.as_vec2());
    }
    let mut facts = format!("{}×{}", size.x, size.y);
    if let Some(info) = file.image_info() {
        facts += &format!(" {}", info.format);
        if info.orientation != 1 {
            facts += &format!(", EXIF orientation {}", info.orientation);
        }
        if info.animated {
            facts += ", first frame";
        }
    }
    window::around(game, size.as_vec2(), window::caption(file, &facts))
}
