//! One level, in the project's file or its own.

use engine_core::{MapImage, MapLayer, MapLevel, Name, Region, Vec2};

use super::fields::{self, Grid};
use super::{Project, both, color, layer, numbers, pair, size};
use crate::Error;
use crate::json::{Json, Node};

/// The reference to the level's own file, if [`read`] is going to open one.
pub(super) fn own_file<'a>(entry: Node<'a>) -> Option<&'a str> {
    entry.opt("externalRelPath").ok()?.filter(|_| entry.get("layerInstances").is_none())
}

pub(super) fn read(project: &mut Project, entry: Node) -> Result<MapLevel, Error> {
    match entry.opt::<&str>("externalRelPath")? {
        Some(path) if entry.get("layerInstances").is_none() => {
            let file = project.file.open(path)?;
            if !project.level_files.insert(file.name().to_owned()) {
                let why = format_args!("an earlier level is in {path:?} too. Remove one of them.");
                return Err(entry.error(why));
            }
            whole(project, Json::parse(&file)?.root())
        }
        _ => whole(project, entry),
    }
}

fn whole(project: &mut Project, node: Node) -> Result<MapLevel, Error> {
    let size = size(node, "pxWid", "pxHei")?;
    let mut level = MapLevel::new(node.need::<Name>("identifier")?, size);
    level.id = node.or("iid", Name::default())?;
    level.world_position = both(node, "worldX", "worldY")?;
    level.world_depth = node.or("worldDepth", 0)?;
    for neighbour in node.list("__neighbours")? {
        level.neighbors.extend(neighbour.opt::<Name>("levelIid")?);
    }
    let background = node.get("__bgColor").or(node.get("bgColor")).map(color).transpose()?;
    level.background = background.or(project.default_background);
    level.parallax_origin = size * 0.5;
    let grid = Grid { origin: Vec2::ZERO, cell: project.default_grid };
    level.properties = fields::read(project, node, grid)?;

    for instance in node.need::<Node>("layerInstances")?.items()? {
        level.layers.push(layer::read(project, instance, size)?);
    }
    level.layers.extend(picture(project, node, size)?);
    // The file has the frontmost first.
    level.layers.reverse();
    Ok(level)
}

/// The background image, as a layer.
fn picture(project: &mut Project, level: Node, size: Vec2) -> Result<Option<MapLayer>, Error> {
    let Some(path) = level.opt::<&str>("bgRelPath")? else { return Ok(None) };
    let found = project.file.image(path)?;
    let mut image = MapImage::new(project.map.add_image(found.name));
    let mut layer = MapLayer::new("background", Vec2::splat(project.default_grid.max(1.0)));
    if level.or("bgPos", "")? == "Repeat" {
        level.warn("a background that repeats is not cut off at its level's edge.");
        (image.repeat_x, image.repeat_y) = (true, true);
        let spare = found.size.map_or(Vec2::ZERO, |own| size - own.as_vec2());
        layer.offset = (spare * both(level, "bgPivotX", "bgPivotY")?).floor();
    } else if let Some(placed) = level.get("__bgPos") {
        let [x, y, width, height] = numbers(placed.need("cropRect")?)?;
        let (corner, cropped) = (Vec2::new(x, y), Vec2::new(width, height));
        let start = corner.round().max(Vec2::ZERO);
        let end = found.size.map_or(Vec2::MAX, |it| it.as_vec2()).min((corner + cropped).round());
        let texels = (end - start).max(Vec2::ONE);
        image.region =
            Some(Region::new(start.x as u16, start.y as u16, texels.x as u16, texels.y as u16));
        image.size = Some((cropped * pair(placed.need("scale")?)?).abs());
        layer.offset = pair(placed.need("topLeftPx")?)?;
    }
    layer.image = Some(image);
    Ok(Some(layer))
}
