//! Objects that show a tile. They can be turned and scaled, so they are drawn as sprites.

use engine_core::{LayerView, MapObject, Sprite, Vec2, World, vec2};

use super::MapPacker;
use super::mesher::paint;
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

        let shown = self.map.tilemap.def_at(object.tile, self.milliseconds).unwrap_or(def);
        let quad = def.quad_of_object(object);
        let [flip_x, flip_y, diagonal] = object.tile.flips();
        let (across, down) = (quad.across.length(), quad.down.length());
        let size = if diagonal { vec2(down, across) } else { vec2(across, down) };
        let middle =
            if centered { Vec2::ZERO } else { quad.point(Vec2::splat(0.5)) - object.position };
        let anchor = 0.5 - Vec2::from_angle(-object.rotation).rotate(middle) / size;
        // A diagonal flip is a quarter turn and a flip from top to bottom.
        let sprite = Sprite::new(shown.image).frame(shown.region).rotated(diagonal);
        let sprite = sprite.flip_x(flip_x).flip_y(flip_y != diagonal).size(size).anchor(anchor);
        let sprite = sprite.tint(paint(layer.data, object.opacity).0).filter(self.filter);
        (size.min_element() > 0.0).then(|| self.packer.loose_sprite(&sprite.z(layer.z()), pose))
    }
}
