//! What is drawn as sprites: objects that show a tile, which can be turned and scaled, and the
//! tiles of layers that are sorted by y.

use engine_core::{IVec2, LayerView, MapLayer, MapObject, MapTile, Rect, Sprite, TileQuad};
use engine_core::{Vec2, World, vec2};

use super::MapPacker;
use super::mesher::{on_pixel, paint};
use crate::layer::Placing;
use crate::pack::pose::{History, Placement, Pose};

impl MapPacker<'_, '_> {
    /// Those of a layer that no entity stands in for.
    pub(super) fn objects(&mut self, layer: &LayerView, placing: Placing) {
        let (origins, map) = (self.origins(placing), self.map.map);
        for object in layer.data.objects.iter().filter(|object| map.draws(object)) {
            let pose = Pose {
                position: origins.map(|origin| origin + layer.data.offset + object.position),
                rotation: [object.rotation; 2],
                scale: [Vec2::ONE; 2],
                entity: Some(self.entity),
            };
            self.object(layer, object, pose, false);
        }
    }

    /// The entities that were spawned from objects, and have no look but their tiles.
    pub(super) fn worn_tiles(&mut self, world: &World, history: &History) {
        let spawned = world.read::<(Placement, &MapObject)>();
        let children = world.children(self.entity).filter_map(|child| spawned.get(child));
        for (placement, object) in children.filter(|(_, it)| it.visible && !it.tile.is_empty()) {
            let Some(layer) = self.map.layer(&object.layer) else { continue };
            if layer.data.visible
                && let Some(pose) = self.packer.check_pose(history.pose(placement), layer.z())
            {
                self.object(&layer, object, pose, true);
            }
        }
    }

    /// `pose` takes the place of the object's own position and rotation. An entity's is `centered` on
    /// the picture already, with the tile's offset in it.
    fn object(
        &mut self,
        layer: &LayerView,
        object: &MapObject,
        pose: Pose,
        centered: bool,
    ) -> Option<()> {
        let def = self.map.tilemap.def(object.tile)?;
        let offset = def.offset.abs().max_element() / def.region.size().min_element().max(1.0);
        let reach = Vec2::splat(object.size.abs().max_element() * (0.5 + offset));
        self.packer.in_view(&pose, reach).then_some(())?;

        let quad = def.quad_of_object(object);
        let middle =
            if centered { Vec2::ZERO } else { quad.point(Vec2::splat(0.5)) - object.position };
        let middle = Vec2::from_angle(-object.rotation).rotate(middle);
        let z = layer.z_at(pose.position[1].y + object.size.y * 0.5);
        let sprite = self.sprite(layer, (object.tile, object.opacity), quad, middle)?;
        self.packer.loose_sprite(&sprite.z(z), pose);
        Some(())
    }

    /// The tiles and stamps of a chunk, each at the z of its cell's middle.
    pub(super) fn sorted_tiles(&mut self, layer: &LayerView, placing: Placing, chunk: IVec2) {
        let (data, origins, tiles) = (layer.data, self.origins(placing), layer.chunk_tiles(chunk));
        if !self.cache.admits(tiles.len() + data.stamps(chunk).len()) {
            return;
        }
        const SIDE: i32 = MapLayer::CHUNK;
        let laid = (0..SIDE * SIDE).map(|n| {
            let (x, y) = (if data.leftwards { SIDE - 1 - n / SIDE } else { n / SIDE }, n % SIDE);
            (chunk * SIDE + IVec2::new(x, y), Vec2::ZERO, tiles[(y * SIDE + x) as usize], 1.0)
        });
        let stamps = layer.chunk_stamps(chunk).map(|it| (it.cell, it.shift, it.tile, it.opacity));
        for (cell, shift, tile, opacity) in laid.chain(stamps) {
            let Some(def) = self.map.tilemap.def(tile) else { continue };
            let corner = on_pixel(data.corner_of(cell) + shift, data.cell_size);
            let pose = Pose {
                position: origins.map(|origin| origin + corner),
                rotation: [0.0; 2],
                scale: [Vec2::ONE; 2],
                entity: Some(self.entity),
            };
            let quad = def.quad_in_cell(tile, data.cell_size);
            let Rect { min, max } = quad.bounds();
            if self.packer.in_view(&pose, min.abs().max(max.abs()))
                && let Some(sprite) = self.sprite(layer, (tile, opacity), quad, (min + max) * 0.5)
            {
                let z = layer.z_at(pose.position[1].y + data.cell_size.y * 0.5);
                self.packer.loose_sprite(&sprite.z(z), pose);
            }
        }
    }

    /// A tile as it now looks, as large as `quad`, and with its middle so far from its position.
    fn sprite(
        &self,
        layer: &LayerView,
        (tile, opacity): (MapTile, f32),
        quad: TileQuad,
        middle: Vec2,
    ) -> Option<Sprite> {
        let tilemap = self.map.tilemap;
        let shown = tilemap.def_at(tile, self.milliseconds).or(tilemap.def(tile))?;
        let [flip_x, flip_y, diagonal] = tile.flips();
        let (across, down) = (quad.across.length(), quad.down.length());
        let size = if diagonal { vec2(down, across) } else { vec2(across, down) };
        // A diagonal flip is a quarter turn and a flip from top to bottom.
        let sprite = Sprite::new(shown.image).frame(shown.region).rotated(diagonal);
        let sprite = sprite.flip_x(flip_x).flip_y(flip_y != diagonal).size(size);
        let sprite = sprite.anchor(0.5 - middle / size).tint(paint(layer.data, opacity).0);
        (size.min_element() > 0.0).then(|| sprite.filter(self.filter))
    }
}
