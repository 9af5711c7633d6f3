//! What is at a cell or a point.

use super::cells::chunk_of;
use super::object::referred;
use crate::{IVec2, LayerView, MapLayer, MapLevel, MapObject, MapTile, MapView, TileDef, Tilemap};
use crate::{Value, ValueDef, Vec2};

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

    /// The first object of this name, or else of this id or class, as an LDtk entity has no name.
    /// Its position is in world space.
    pub fn object(&self, name: &str) -> Option<MapObject> {
        let named = self.level.find(self.position, &|it| it.name == name);
        named.or_else(|| self.level.find(self.position, &|it| it.id == name || it.class == name))
    }
}

impl Tilemap {
    /// The level and the object that a [reference](MapObject::reference) leads to, as that of a
    /// door to another level does. The object's position is from its level's origin.
    pub fn resolve(&self, reference: &Value) -> Option<(&MapLevel, MapObject)> {
        let id = referred(reference)?;
        let find = |level: &MapLevel| level.find(Vec2::ZERO, &|object| object.id == *id);
        self.levels().iter().find_map(|level| Some((level, find(level)?)))
    }
}

impl MapLevel {
    fn find(&self, origin: Vec2, is_it: &dyn Fn(&MapObject) -> bool) -> Option<MapObject> {
        self.layers.iter().find_map(|layer| {
            Some(layer.placed(layer.objects.iter().find(|object| is_it(object))?, origin))
        })
    }
}

impl MapLayer {
    /// A copy of one of its objects, in a level whose origin is given.
    pub(super) fn placed(&self, object: &MapObject, origin: Vec2) -> MapObject {
        let position = origin + self.offset + object.position;
        MapObject { position, layer: self.name.clone(), ..object.clone() }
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
