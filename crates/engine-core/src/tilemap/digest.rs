//! Tells whether what was made from a map is out of date, after a reload, a rollback or a load.

use crate::hash::StateHasher;
use crate::{MapView, Projection, Tilemap};

impl MapView<'_> {
    /// A digest of all but the changes and the position: the asset's cells, shapes, classes and
    /// properties, which level it is, and the names that are solid. Looks are left out. It is the
    /// same on every platform, and cheap after the first call for an asset.
    pub fn digest(&self) -> u64 {
        let asset = self.tilemap.print.get_or_init(|| digest(self.tilemap));
        StateHasher::of(&(asset, &self.map.level, &self.map.solid, &self.map.one_way))
    }
}

fn digest(tilemap: &Tilemap) -> u64 {
    let mut hasher = StateHasher::default();
    for def in tilemap.tiles() {
        hasher.add(&(def.region.size(), def.offset, def.fills_cell, def.keeps_aspect));
        hasher.add(&(&def.class, &def.tags, &def.properties, &def.shapes));
    }
    for level in tilemap.levels() {
        hasher.add(&(&level.name, &level.id, &level.properties));
        for layer in &level.layers {
            hasher.add(&(&layer.name, &layer.groups, &layer.class, &layer.properties));
            hasher.add(&(layer.cell_size, layer.offset, layer.parallax, &layer.objects));
            hasher.add(&(layer.projection == Projection::Isometric));
            layer.legend.iter().for_each(|it| hasher.add(&(it.value, &it.name, &it.group)));
            let stamps = layer.stamps.values().flatten();
            stamps.for_each(|stamp| hasher.add(&(stamp.cell, stamp.shift, stamp.tile)));
            layer.tiles.hash(&mut hasher);
            layer.values.hash(&mut hasher);
        }
    }
    hasher.finish()
}
