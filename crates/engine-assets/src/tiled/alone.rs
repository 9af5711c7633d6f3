//! A level that shows a tileset or a template, when one is loaded with no map.

use engine_core::{IVec2, MapLayer, MapLevel, Name, Rect, Vec2, uvec2};

use super::Reader;
use super::node::Node;
use super::object::Plane;
use crate::Error;

impl Reader {
    /// Every tile in a cell of its own, in the rows of the image if there is one.
    pub(super) fn tileset_alone(&mut self, root: Node) -> Result<MapLevel, Error> {
        let tileset = self.tileset(root)?;
        let tiles = tileset.tiles();
        let defs = || tiles.iter().filter_map(|&tile| self.tilemap.def(tile));
        let cell = defs().fold(Vec2::ONE, |largest, def| largest.max(def.region.size()));
        let count = tiles.len().max(1) as u32;
        let columns = if tileset.columns > 0 { tileset.columns } else { (count - 1).isqrt() + 1 };
        let size = uvec2(columns, count.div_ceil(columns));

        let mut layer = MapLayer::new(root.or("name", Name::default())?, cell);
        layer.offset -= defs().next().map_or(Vec2::ZERO, |def| def.offset);
        layer.fill_tiles(IVec2::ZERO, size, |cell| {
            tiles.get((cell.y * columns as i32 + cell.x) as usize).copied().unwrap_or_default()
        });
        let mut level = MapLevel::new("", size.as_vec2() * cell);
        level.layers.push(layer);
        Ok(level)
    }

    /// The object at the origin, in a level that just holds it.
    pub(super) fn template_alone(&mut self, root: Node) -> Result<MapLevel, Error> {
        let draft = self.template(root)?;
        let object = self.object(root, (*draft).clone(), Plane(None))?;
        let Rect { mut min, mut max } = match self.tilemap.def(object.tile) {
            Some(def) => def.quad_of_object(&object).bounds(),
            None => Rect::centered(object.position, object.size),
        };
        for point in object.points() {
            (min, max) = (min.min(point), max.max(point));
        }
        let mut level = MapLevel::new("", Vec2::ZERO);
        level.bounds = Rect { min: min.floor(), max: max.ceil().max(min.floor() + 1.0) };
        let mut layer = MapLayer::new("template", level.bounds.size());
        layer.objects.push(object);
        level.layers.push(layer);
        Ok(level)
    }
}
