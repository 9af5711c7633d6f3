//! A Tiled map, or a level of an LDtk project.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use engine_app::Error;
use engine_assets::Loaded;
use engine_core::*;
use serde_json::{Value as Json, json};

use crate::{json, no_such, window};

pub(crate) fn describe(file: &Loaded<Asset>, tilemap: &Tilemap) -> Json {
    let level = |level: &MapLevel| {
        json!({
            "name": level.name,
            "id": level.id,
            "class": level.class,
            "bounds": json::rect(level.bounds),
            "world_position": json::pair(level.world_position),
            "background": level.background.map(color),
            "parallax_origin": json::pair(level.parallax_origin),
            "properties": json::of_value(&level.properties),
            "layers": Json::from_iter(level.layers.iter().map(|it| layer(tilemap, it))),
        })
    };
    let tilesets = tilemap.tiles().chunk_by(|a, b| a.tileset == b.tileset);
    let fields = json!({
        "images": tilemap.images(),
        "tilesets": Json::from_iter(tilesets.map(|tiles| tileset(tilemap, tiles))),
        "levels": Json::from_iter(tilemap.levels().iter().map(level)),
    });
    json::of_file(file, "map", fields)
}

fn tileset(tilemap: &Tilemap, tiles: &[TileDef]) -> Json {
    let is_plain = |it: &TileDef| {
        let is_bare = it.class.is_empty() && it.tags.is_empty() && it.properties == Value::None;
        is_bare && it.animation.is_empty() && it.shapes.is_empty()
    };
    let described = |it: &TileDef| {
        let frame = |&(shown, milliseconds)| json!([tile(tilemap, shown), milliseconds]);
        json!({
            "number": it.number,
            "class": it.class,
            "tags": it.tags,
            "properties": json::of_value(&it.properties),
            "animation": Json::from_iter(it.animation.iter().map(frame)),
            "shapes": Json::from_iter(it.shapes.iter().map(|it| object(tilemap, it))),
        })
    };
    json!({
        "name": tiles[0].tileset,
        "count": tiles.len(),
        "first": json::region(tiles[0].region),
        "last": json::region(tiles[tiles.len() - 1].region),
        "offset": json::pair(tiles[0].offset),
        "tiles": Json::from_iter(tiles.iter().filter(|it| !is_plain(it)).map(described)),
    })
}

/// FNV-1a, which is the same from one build of the viewer to the next.
struct Digest(u64);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        self.0 = bytes.iter().fold(self.0, step);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn layer(tilemap: &Tilemap, layer: &MapLayer) -> Json {
    let (mut tiles, mut values, mut digest) = (0, 0, Digest(0xCBF2_9CE4_8422_2325));
    let identity = |tile| tilemap.def(tile).map(|it| (&it.tileset, it.number, tile.flips()));
    for chunk in layer.chunks() {
        for place in 0..MapLayer::CHUNK.pow(2) {
            let cell =
                chunk * MapLayer::CHUNK + ivec2(place % MapLayer::CHUNK, place / MapLayer::CHUNK);
            let (tile, value) = (layer.tile(cell), layer.value(cell));
            tiles += usize::from(!tile.is_empty());
            values += usize::from(value != 0);
            if !tile.is_empty() || value != 0 {
                (cell, identity(tile), value).hash(&mut digest);
            }
        }
        for stamp in layer.stamps(chunk) {
            let floats = [stamp.shift.x, stamp.shift.y, stamp.opacity].map(f32::to_bits);
            (stamp.cell, identity(stamp.tile), floats).hash(&mut digest);
            tiles += 1;
        }
    }
    let picture = |it: MapImage| {
        let name = json::image(it.image, tilemap.images());
        json!({ "name": name, "repeat": [it.repeat_x, it.repeat_y] })
    };
    let legend = layer.legend.iter().map(|it| json!({ "value": it.value, "name": it.name }));
    json!({
        "name": layer.name,
        "groups": layer.groups,
        "class": layer.class,
        "properties": json::of_value(&layer.properties),
        "projection": format!("{:?}", layer.projection),
        "cell_size": json::pair(layer.cell_size),
        "offset": json::pair(layer.offset),
        "visible": layer.visible,
        "opacity": json::number(layer.opacity),
        "tint": color(layer.tint),
        "parallax": json::pair(layer.parallax),
        "image": layer.image.map(picture),
        "tiles": tiles,
        "values": values,
        "digest": format!("{:016x}", digest.finish()),
        "legend": Json::from_iter(legend),
        "objects": Json::from_iter(layer.objects.iter().map(|it| object(tilemap, it))),
    })
}

fn object(tilemap: &Tilemap, object: &MapObject) -> Json {
    let mut described = json::of_value(&Value::of(object).unwrap_or_default());
    described["tile"] = tile(tilemap, object.tile);
    described["properties"] = json::of_value(&object.properties);
    described
}

fn tile(tilemap: &Tilemap, tile: MapTile) -> Json {
    let named =
        |it: &TileDef| json!({ "tileset": it.tileset, "number": it.number, "flips": tile.flips() });
    json!(tilemap.def(tile).map(named))
}

fn color(Color { r, g, b, a }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}

/// A level that LDtk saved apart lacks its tilesets. `World/Cave.ldtkl` is of `World.ldtk`, and may
/// have its place in the world before its name, as in `0002-Cave.ldtkl`.
pub(crate) fn project_of_level(path: &Path) -> Option<(PathBuf, String)> {
    path.extension().filter(|extension| extension.eq_ignore_ascii_case("ldtkl"))?;
    let path = path.canonicalize().ok()?;
    let project = path.parent()?.with_added_extension("ldtk");
    let level = path.file_stem()?.to_str()?.rsplit('-').next()?;
    project.is_file().then(|| (project, level.to_owned()))
}

pub(crate) fn show(
    name: &str,
    file: &Loaded<Asset>,
    tilemap: &Tilemap,
    wanted: Option<&str>,
    is_picture: bool,
    with_objects: bool,
) -> Result<Game, Error> {
    let levels = tilemap.levels();
    let is_wanted = |level: &MapLevel| wanted.is_none_or(|it| level.name == it || level.id == it);
    let place = levels.iter().position(is_wanted).ok_or_else(|| {
        no_such("level", wanted.unwrap_or("at all"), levels.iter().map(|it| it.name.as_str()))
    })?;
    let level = &levels[place];
    let (name, bounds) = (name.to_owned(), level.bounds);
    let key = if level.id.is_empty() { level.name.clone() } else { level.id.clone() };
    let mut game = window::game(file);
    if is_picture {
        game = game.asset(&name, as_exported(tilemap, place, with_objects));
    }
    let game = game.on_start(move |world, ctx| {
        world
            .spawn((Position(-bounds.center()), Map::new(ctx.assets.id(&name)).level(key.clone())));
        ctx.time.set_scale(if is_picture { 0.0 } else { 1.0 });
    });
    let size = bounds.size();
    if is_picture {
        return Ok(window::picture(game, size));
    }
    let facts =
        format!("{} {}×{}, level {} of {}", level.name, size.x, size.y, place + 1, levels.len());
    Ok(window::around(game, size, window::caption(file, facts.trim())).present(outline_objects))
}

/// As the editors export a level: with no parallax, and from Tiled with no background colour.
fn as_exported(tilemap: &Tilemap, place: usize, with_objects: bool) -> Tilemap {
    let mut copy = tilemap.clone();
    if let Some(level) = copy.level_mut(place) {
        for layer in &mut level.layers {
            layer.parallax = Vec2::ONE;
            layer.objects.retain(|_| with_objects);
        }
        level.background = level.background.filter(|_| !level.id.is_empty());
    }
    copy
}

fn outline_objects(world: &World, present: &mut Present) {
    const INK: Color = Color::hex(0xffd75e);
    let Some((map, at)) = world.read::<(&Map, &Position)>().first() else { return };
    let Some(tilemap) = present.assets.share::<Tilemap>(map.asset) else { return };
    let Some(view) = map.view(&tilemap, at.0) else { return };
    let screen = ScreenView::of(world, present.screen.size());
    let width = 1.0 / screen.zoom;
    for layer in view.level.layers.iter().filter(|layer| layer.visible) {
        let origin = at.0 + layer.offset;
        for object in &layer.objects {
            let mut draw = |shape: Shape, at, rotation| {
                let mut drawing = Drawing::new(shape.stroke(width, INK).z(f32::MAX), at);
                drawing.rotation = rotation;
                present.add(drawing);
            };
            let (middle, size) = (origin + object.position, object.size.abs());
            let mut points: Vec<_> = object.points().collect();
            match object.shape {
                ObjectShape::Polygon(_) => points.extend(points.first().copied()),
                ObjectShape::Polyline(_) => {}
                _ if size == Vec2::ZERO => draw(Shape::circle(3.0 * width), middle, 0.0),
                ObjectShape::Ellipse => draw(Shape::ellipse(size / 2.0), middle, object.rotation),
                ObjectShape::Capsule => {
                    draw(
                        Shape::rounded_rect(size, size.min_element() / 2.0),
                        middle,
                        object.rotation,
                    );
                }
                _ => draw(Shape::rect(size), middle, object.rotation),
            }
            points.windows(2).for_each(|ends| draw(Shape::line(ends[0], ends[1]), origin, 0.0));
            let label = if object.name.is_empty() { &object.class } else { &object.name };
            let text = Text::new(label.to_string()).size(12.0).color(INK).anchor(vec2(0.5, 1.0));
            present
                .draw_on_screen(text.z(-1.0), screen.to_screen(middle - vec2(0.0, size.y / 2.0)));
        }
    }
}
