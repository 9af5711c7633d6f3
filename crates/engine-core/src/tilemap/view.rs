//! A level as it is in the world: moved to its entity, with the game's changes over it.

use super::cells::{chunk_of, key, place_in_chunk};
use super::changes::{Change, in_cell, in_chunk};
use super::tile::MapTile;
use crate::{AssetTable, Entity, Position, World};
use crate::{IVec2, Map, MapLayer, MapLevel, Rect, Stamp, Tilemap, Value, Vec2};

/// How far apart in z the layers are, which leaves room for sprites to be ordered between them.
const Z_STEP: f32 = 100.0;

/// A [`Map`] with its asset, for looking things up. Its points are in world space.
///
/// ```
/// # use engine_core::*;
/// fn is_wet(world: &World, ctx: &Ctx, map: Entity, point: Vec2) -> bool {
///     world.map(map, ctx.assets).is_some_and(|map| map.cells_at(point).any(|cell| cell.is("water")))
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapView<'a> {
    /// The component.
    pub map: &'a Map,
    /// The asset.
    pub tilemap: &'a Tilemap,
    /// The level that the component names.
    pub level: &'a MapLevel,
    /// Where the level's origin is.
    pub position: Vec2,
}

/// A layer of a [`MapView`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LayerView<'a> {
    /// The map that it is in.
    pub view: MapView<'a>,
    /// The layer as the asset has it, with no changes and not moved.
    pub data: &'a MapLayer,
    /// Its place among the level's layers.
    pub index: usize,
    pub(super) changes: &'a [Change],
}

impl World {
    /// An entity's [`Map`] with its asset, once that has arrived.
    pub fn map<'a>(&'a self, entity: Entity, assets: &'a AssetTable) -> Option<MapView<'a>> {
        let (map, position) = (self.get::<Map>(entity)?, self.get::<Position>(entity));
        map.view(assets.get(map.asset)?, position.map_or(Vec2::ZERO, |position| position.0))
    }
}

impl Map {
    /// Joins it with its asset and its entity's position, unless the asset has no such level.
    pub fn view<'a>(&'a self, tilemap: &'a Tilemap, position: Vec2) -> Option<MapView<'a>> {
        let level = self.level.as_ref().map_or(tilemap.levels().first(), |it| tilemap.level(it))?;
        Some(MapView { map: self, tilemap, level, position })
    }
}

impl<'a> MapView<'a> {
    /// The level's rectangle, as a camera's bounds want it.
    pub fn bounds(&self) -> Rect {
        let Rect { min, max } = self.level.bounds;
        Rect { min: min + self.position, max: max + self.position }
    }

    /// Its layers, back to front.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = LayerView<'a>> + use<'a> {
        let view = *self;
        (0..self.level.layers.len()).map(move |index| view.layer_at(index))
    }

    /// The first layer of this name.
    pub fn layer(&self, name: &str) -> Option<LayerView<'a>> {
        self.place_of(name).map(|index| self.layer_at(index))
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.level.layers.iter().position(|layer| layer.name == name)
    }

    fn layer_at(&self, index: usize) -> LayerView<'a> {
        let data = &self.level.layers[index];
        let changes = self.map.changes().of_layer(&data.name);
        let is_meant = !changes.is_empty() && self.place_of(&data.name) == Some(index);
        LayerView { view: *self, data, index, changes: if is_meant { changes } else { &[] } }
    }
}

impl<'a> LayerView<'a> {
    /// Where it is drawn among sprites, behind those of the same z. The frontmost layer that has an
    /// object with a class, or else the last, is at 0, and the others are 100 apart. A layer's
    /// property `z` takes the place of that. The map's own z is added.
    pub fn z(&self) -> f32 {
        let given = self.data.properties.get("z").and_then(|z| z.as_float()).map(|z| z as f32);
        let counted = (self.index as f32 - self.view.level.stage as f32) * Z_STEP;
        self.view.map.z + given.filter(|z| z.is_finite()).unwrap_or(counted)
    }

    /// Whether its property `y_sort` is true. Each of its tiles and objects then has its own z.
    pub fn is_y_sorted(&self) -> bool {
        self.data.properties.get("y_sort") == Some(&Value::Bool(true))
    }

    /// The z of what stands on the ground at this y. In all [sorted](Self::is_y_sorted) layers that
    /// goes from the map's z at the top of the level to 1 more at the bottom. In others it is
    /// [`z`](Self::z).
    pub fn z_at(&self, y: f32) -> f32 {
        if !self.is_y_sorted() {
            return self.z();
        }
        let Rect { min, max } = self.view.bounds();
        let share = (y - min.y) / (max.y - min.y);
        self.view.map.z + if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.data.cell_at(point - self.view.position)
    }

    /// The middle of a cell.
    pub fn center_of(&self, cell: IVec2) -> Vec2 {
        self.view.position + self.data.center_of(cell)
    }

    /// The tile in a cell, under any stamps.
    pub fn tile(&self, cell: IVec2) -> MapTile {
        in_cell(self.changes, cell).and_then(|it| it.tile).unwrap_or_else(|| self.data.tile(cell))
    }

    /// The IntGrid value of a cell, or 0.
    pub fn value(&self, cell: IVec2) -> u32 {
        in_cell(self.changes, cell).and_then(|it| it.value).unwrap_or_else(|| self.data.value(cell))
    }

    /// The chunks that may hold anything, row by row.
    pub fn chunks(&self) -> Vec<IVec2> {
        self.data.chunks_and(&mut self.changed_chunks().map(key))
    }

    /// The chunks in which the game has changed a cell, row by row.
    pub fn changed_chunks(&self) -> impl Iterator<Item = IVec2> + use<'a> {
        let runs = self.changes.chunk_by(|a, b| chunk_of(a.cell) == chunk_of(b.cell));
        runs.map(|run| chunk_of(run[0].cell))
    }

    /// Whether a chunk may hold anything.
    pub fn has_chunk(&self, chunk: IVec2) -> bool {
        self.data.tiles.has_chunk(chunk)
            || self.data.values.has_chunk(chunk)
            || !self.data.stamps(chunk).is_empty()
            || !in_chunk(self.changes, chunk).is_empty()
    }

    /// The tiles of a [chunk](MapLayer::CHUNK), row by row.
    pub fn chunk_tiles(&self, chunk: IVec2) -> [MapTile; 1024] {
        self.overlay(self.data.tiles.chunk(chunk), chunk, |it| it.tile.map(|it| it.0)).map(MapTile)
    }

    /// The IntGrid values of a chunk, row by row.
    pub fn chunk_values(&self, chunk: IVec2) -> [u32; 1024] {
        self.overlay(self.data.values.chunk(chunk), chunk, |change| change.value)
    }

    /// The stamps of a chunk, back to front, but for those of cells whose tile was changed.
    pub fn chunk_stamps(
        &self,
        chunk: IVec2,
    ) -> impl DoubleEndedIterator<Item = &'a Stamp> + use<'a> {
        let changes = in_chunk(self.changes, chunk);
        let stays =
            move |stamp: &&Stamp| in_cell(changes, stamp.cell).is_none_or(|it| it.tile.is_none());
        self.data.stamps(chunk).iter().filter(stays)
    }

    /// Like [`Map::revision`], for one chunk.
    pub fn chunk_revision(&self, chunk: IVec2) -> u64 {
        in_chunk(self.changes, chunk).iter().fold(0, |sum, it| sum.wrapping_add(it.print()))
    }

    fn overlay(
        &self,
        mut numbers: [u32; 1024],
        chunk: IVec2,
        part: fn(&Change) -> Option<u32>,
    ) -> [u32; 1024] {
        for change in in_chunk(self.changes, chunk) {
            let number = &mut numbers[place_in_chunk(change.cell)];
            *number = part(change).unwrap_or(*number);
        }
        numbers
    }
}
