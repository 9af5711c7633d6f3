//! What is at a cell or a point.

use super::cells::chunk_of;
use crate::{IVec2, LayerView, MapObject, MapTile, MapView, TileDef, Value, ValueDef, Vec2};

/// A cell of one layer, as it now is. Where tiles are stacked, the frontmost answers first.
///
/// ```
/// # use engine_core::*;
/// fn damage_under(map: MapView, feet: Vec2) -> Option<f64> {
///     map.layer("ground")?.at(feet).property("damage")?.as_float()
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapCell<'a> {
    /// Its layer.
    pub layer: LayerView<'a>,
    /// Its column and row.
    pub cell: IVec2,
}

impl<'a> MapView<'a> {
    /// The cell that holds a point in each layer that has something there, front to back.
    pub fn cells_at(&self, point: Vec2) -> impl Iterator<Item = MapCell<'a>> + use<'a> {
        self.layers().rev().map(move |layer| layer.at(point)).filter(|cell| !cell.is_empty())
    }

    /// The first object of this name, with its position in world space.
    pub fn object(&self, name: &str) -> Option<MapObject> {
        self.layers().find_map(|layer| {
            Some(layer.in_world(layer.data.objects.iter().find(|object| object.name == name)?))
        })
    }
}

impl<'a> LayerView<'a> {
    /// A cell, by its column and row.
    pub fn cell(&self, cell: IVec2) -> MapCell<'a> {
        MapCell { layer: *self, cell }
    }

    /// The cell that holds a point.
    pub fn at(&self, point: Vec2) -> MapCell<'a> {
        self.cell(self.cell_at(point))
    }

    pub(super) fn in_world(&self, object: &MapObject) -> MapObject {
        let position = self.view.position + self.data.offset + object.position;
        MapObject { position, layer: self.data.name.clone(), ..object.clone() }
    }
}

impl<'a> MapCell<'a> {
    /// Its tiles, front to back.
    pub fn tiles(&self) -> impl Iterator<Item = MapTile> + use<'a> {
        let (cell, lowest) = (self.cell, self.layer.tile(self.cell));
        let stamps =
            self.layer.chunk_stamps(chunk_of(cell)).rev().filter(move |it| it.cell == cell);
        stamps.map(|stamp| stamp.tile).chain([lowest]).filter(|tile| !tile.is_empty())
    }

    /// What those tiles are.
    pub fn defs(&self) -> impl Iterator<Item = &'a TileDef> + use<'a> {
        let tilemap = self.layer.view.tilemap;
        self.tiles().filter_map(|tile| tilemap.def(tile))
    }

    /// Its IntGrid value, or 0.
    pub fn value(&self) -> u32 {
        self.layer.value(self.cell)
    }

    /// Whether it has neither a tile nor a value.
    pub fn is_empty(&self) -> bool {
        self.value() == 0 && self.tiles().next().is_none()
    }

    /// The name of its value, or else its tile's class.
    pub fn class(&self) -> Option<&'a str> {
        let classes = self.defs().map(|def| def.class.as_str());
        self.legend()
            .map(|def| def.name.as_str())
            .into_iter()
            .chain(classes)
            .find(|it| !it.is_empty())
    }

    /// A property of its tile.
    pub fn property(&self, name: &str) -> Option<&'a Value> {
        self.defs().find_map(|def| def.properties.get(name))
    }

    /// Whether this is the name or group of its value, or of one of its tiles the class, a tag or a
    /// property that is true.
    pub fn is(&self, name: &str) -> bool {
        let of_tile = |def: &TileDef| {
            def.class == name
                || def.tags.iter().any(|tag| tag == name)
                || def.properties.get(name) == Some(&Value::Bool(true))
        };
        let of_value = |def: &ValueDef| def.name == name || def.group == name;
        !name.is_empty() && (self.legend().is_some_and(of_value) || self.defs().any(of_tile))
    }

    fn legend(&self) -> Option<&'a ValueDef> {
        let value = self.value();
        self.layer.data.legend.iter().find(|def| def.value == value)
    }
}
