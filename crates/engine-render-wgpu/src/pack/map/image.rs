//! A level's background, and the picture of an image layer with its repeats.

use engine_core::{Color, IVec2, LayerView, MapLayer, Rect, Region, Vec2, ivec2};

use super::MapPacker;
use super::cache::Content;
use super::mesher::{on_pixel, paint};

/// A block has as many repeats as make it about this many pixels a side, up to a chunk's cells.
const BLOCK_SIDE: f32 = 2048.0;
/// The size of a placeholder whose layer has neither a size nor a region.
const PLACEHOLDER_SIZE: Vec2 = Vec2::splat(32.0);

impl MapPacker<'_, '_> {
    pub(super) fn background(&mut self, color: Color, view: Rect) {
        let (key, bounds) = ((0, Content::Background), self.map.level.bounds);
        self.block(key, (), |mesher| mesher.fill(bounds, color, (0, 0)));
        self.draw(key, view);
    }

    pub(super) fn image(&mut self, layer: &LayerView, view: Rect) {
        let Some(image) = layer.data.image else { return };
        let placed = self.packer.catalog.layout().images.get(&Some(image.image));
        let region = image.region.or(placed.map(|placed| placed.whole()));
        let size = image.size.or(region.map(Region::size)).unwrap_or(PLACEHOLDER_SIZE);
        let origin = on_pixel(layer.data.offset, size);
        if !(size.cmpgt(Vec2::ZERO).all() && (origin + size).is_finite()) {
            return;
        }

        let repeats = [image.repeat_x, image.repeat_y].into();
        let count =
            (BLOCK_SIDE / size).floor().clamp(Vec2::ONE, Vec2::splat(MapLayer::CHUNK as f32));
        let count = Vec2::select(repeats, count, Vec2::ONE);
        let [first, last] = [view.min, view.max].map(|point| {
            let block = ((point - origin) / (size * count)).floor();
            Vec2::select(repeats, block, Vec2::ZERO).as_ivec2()
        });
        let (color, flags) = paint(layer.data, 1.0);
        for block in places(first, last) {
            let key = (layer.index, Content::Image(block));
            let made = self.block(key, (), |mesher| {
                let Some(look) = mesher.look(Some(image.image), image.region) else { return };
                for place in places(IVec2::ZERO, count.as_ivec2() - 1) {
                    let repeat = block.as_vec2() * count + place.as_vec2();
                    let corners = [repeat, repeat + 1.0].map(|repeat| origin + repeat * size);
                    mesher.add(look, corners, color, flags, (place.y, place.x));
                }
            });
            if made.is_none() {
                return;
            }
            self.draw(key, view);
        }
    }
}

/// From `first` to `last`, row by row.
pub(super) fn places(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)))
}
