//! The component that puts a level in the world.

use serde::{Deserialize, Serialize};

use super::changes::{Changed, Changes};
use crate::{AssetId, Filter, IVec2, MapObject, MapTile, Name};

/// Puts a level of a [`Tilemap`](crate::Tilemap) in the world, with its origin on the entity's
/// [`Position`](crate::Position). It cannot be turned or scaled: zoom the camera.
///
/// ```
/// # use engine_core::*;
/// fn enter(world: &mut World, ctx: &mut Ctx) {
///     let map = Map::new(ctx.assets.id("world.ldtk")).level("Caves").solid("rock");
///     world.spawn((Position(Vec2::ZERO), map));
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Map {
    /// From [`AssetTable::id`](crate::AssetTable::id).
    pub asset: AssetId,
    /// The name or id of the level, or else the first.
    pub level: Option<Name>,
    /// Added to the [z of each layer](crate::LayerView::z).
    #[serde(default)]
    pub z: f32,
    /// Overrides [`Game::filter`](crate::Game::filter).
    pub filter: Option<Filter>,
    /// Whether layers scroll at their own [speeds](crate::MapLayer::parallax).
    #[serde(default = "yes")]
    pub parallax: bool,
    /// Whether the level's background colour is drawn. Every LDtk level has one, which would hide
    /// a backdrop of the game's own.
    #[serde(default = "yes")]
    pub background: bool,
    #[serde(default)]
    pub(super) solid: Vec<Name>,
    #[serde(default)]
    pub(super) one_way: Vec<Name>,
    #[serde(default)]
    changes: Vec<Changed>,
    pub(super) spawned: Option<Spawned>,
}

/// What the objects were last spawned from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Spawned {
    pub(super) asset: AssetId,
    pub(super) level: Option<Name>,
    /// Those that prefabs stand in for.
    pub(super) classes: Vec<Name>,
    /// Whether the game has asked for them anew.
    #[serde(default)]
    pub(super) stale: bool,
}

const fn yes() -> bool {
    true
}

impl Map {
    /// The first level of an asset.
    pub fn new(asset: AssetId) -> Self {
        Self {
            asset,
            level: None,
            z: 0.0,
            filter: None,
            parallax: true,
            background: true,
            solid: Vec::new(),
            one_way: Vec::new(),
            changes: Vec::new(),
            spawned: None,
        }
    }

    /// Sets [`level`](Self#structfield.level).
    pub fn level(self, level: impl Into<Name>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Sets [`z`](Self#structfield.z).
    pub fn z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// Sets [`filter`](Self#structfield.filter).
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Sets [`parallax`](Self#structfield.parallax).
    pub fn parallax(self, parallax: bool) -> Self {
        Self { parallax, ..self }
    }

    /// Sets [`background`](Self#structfield.background).
    pub fn background(self, background: bool) -> Self {
        Self { background, ..self }
    }

    /// Makes solid whatever goes by this name: a layer or a group, a class or a tag, or an IntGrid
    /// value, by its name, its group or its number as text.
    pub fn solid(mut self, name: impl Into<Name>) -> Self {
        self.solid.push(name.into());
        self
    }

    /// Likewise, but solid only to what comes down on it.
    pub fn one_way(mut self, name: impl Into<Name>) -> Self {
        self.one_way.push(name.into());
        self
    }

    /// Puts a tile in a cell of the first layer of this name, in place of its tile and stamps. The
    /// asset stays as it is: the change is this component's, and is saved with it. It is to the
    /// present level alone, and is there again when the map comes back to that level.
    pub fn set_tile(&mut self, layer: &str, cell: IVec2, tile: MapTile) {
        self.changes_mut().set(layer, cell, Some(tile), None);
    }

    /// Likewise for an IntGrid value. The cell's tiles stay.
    pub fn set_value(&mut self, layer: &str, cell: IVec2, value: u32) {
        self.changes_mut().set(layer, cell, None, Some(value));
    }

    /// Takes away a cell's tiles and its value.
    pub fn clear(&mut self, layer: &str, cell: IVec2) {
        self.changes_mut().set(layer, cell, Some(MapTile::EMPTY), Some(0));
    }

    /// Undoes every change to the cells of its present level.
    pub fn revert(&mut self) {
        self.changes.retain(|it| it.asset != self.asset || it.level != self.level);
    }

    fn place_of_changes(&self) -> Option<usize> {
        self.changes.iter().position(|it| it.asset == self.asset && it.level == self.level)
    }

    /// Those of its present level.
    pub(super) fn changes(&self) -> &Changes {
        self.place_of_changes().map_or(Changes::NONE, |place| &self.changes[place].cells)
    }

    fn changes_mut(&mut self) -> &mut Changes {
        let place = self.place_of_changes().unwrap_or_else(|| {
            let (asset, level) = (self.asset, self.level.clone());
            self.changes.push(Changed { asset, level, cells: Changes::default() });
            self.changes.len() - 1
        });
        &mut self.changes[place].cells
    }

    /// Has [`Maps`](crate::Maps) despawn what is left of its objects' entities at the next tick, and
    /// spawn them all anew. Its cells stay as they are.
    pub fn respawn(&mut self) {
        self.spawned.iter_mut().for_each(|spawned| spawned.stale = true);
    }

    /// Whether [`Maps`](crate::Maps) has spawned the objects of its present asset and level.
    pub fn is_spawned(&self) -> bool {
        let is_current =
            |it: &Spawned| !it.stale && it.asset == self.asset && it.level == self.level;
        self.spawned.as_ref().is_some_and(is_current)
    }

    /// A digest of the changes to its cells, which is 0 for none. It follows from them alone, so it
    /// is right after a rollback too.
    pub fn revision(&self) -> u64 {
        self.changes().print
    }

    /// Whether the map itself draws this object, which it does if the object is visible and has a
    /// tile, and no prefab stands in for it.
    pub fn draws(&self, object: &MapObject) -> bool {
        let is_taken = |spawned: &Spawned| spawned.classes.contains(&object.class);
        object.visible && !object.tile.is_empty() && !self.spawned.as_ref().is_some_and(is_taken)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.z.is_finite() {
            Ok(())
        } else {
            Err(format!("z is {}, and must be finite.", self.z))
        }
    }
}
