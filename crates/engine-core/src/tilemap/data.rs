//! A map as a file or a generator gives it: its tiles, and its levels.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::{AssetId, Color, MapLayer, MapTile, Name, Rect, Region, TileDef, UVec2, Value, Vec2};

/// An asset: a Tiled map, an LDtk project, or levels made in code. A [`Map`](crate::Map) puts one
/// of its levels in the world.
///
/// ```
/// # use engine_core::*;
/// let mut tilemap = Tilemap::new();
/// let tiles = tilemap.add_sheet("tiles.png", uvec2(16, 16), uvec2(8, 4));
/// tilemap.def_mut(tiles[1]).unwrap().class = "solid".into();
///
/// let mut ground = MapLayer::new("ground", vec2(16.0, 16.0));
/// ground.fill_tiles(ivec2(0, 10), uvec2(40, 2), |_| tiles[1]);
/// let mut level = MapLevel::new("meadow", vec2(640.0, 192.0));
/// level.layers.push(ground);
/// tilemap.add_level(level);
///
/// let tile = tilemap.levels()[0].layers[0].tile(ivec2(3, 10));
/// assert_eq!(tilemap.def(tile).unwrap().region, Region::new(16, 0, 16, 16));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tilemap {
    images: Vec<Name>,
    known: BTreeSet<AssetId>,
    tiles: Vec<TileDef>,
    levels: Vec<MapLevel>,
    /// A digest of the rest, made when it is first wanted.
    pub(super) print: OnceLock<u64>,
}

/// A level of a [`Tilemap`]. Its points are in pixels from its own origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapLevel {
    /// Its name. A Tiled map's one level may have an empty one.
    pub name: Name,
    /// LDtk's `iid`, or an empty name.
    pub id: Name,
    /// Its class, or an empty name.
    pub class: Name,
    /// A map of its properties, or `None`.
    pub properties: Value,
    /// Its rectangle. That of an infinite map is round its tiles, and may start anywhere.
    pub bounds: Rect,
    /// Where the editor has its origin among the other levels. It moves nothing.
    pub world_position: Vec2,
    /// The LDtk world that it is in, or an empty name.
    pub world: Name,
    /// Its storey in that world: higher is above.
    pub world_depth: i32,
    /// The ids of the levels that touch it there.
    pub neighbors: Vec<Name>,
    /// The colour that fills its rectangle, behind the layers.
    pub background: Option<Color>,
    /// With the middle of the view on this point, parallax moves no layer.
    pub parallax_origin: Vec2,
    /// Back to front.
    pub layers: Vec<MapLayer>,
    /// The place of the layer whose z is 0.
    pub(super) stage: usize,
}

impl MapLevel {
    /// A level with no layers, whose rectangle reaches from the origin to `size`.
    pub fn new(name: impl Into<Name>, size: Vec2) -> Self {
        Self {
            name: name.into(),
            id: Name::default(),
            class: Name::default(),
            properties: Value::None,
            bounds: Rect { min: Vec2::ZERO, max: size },
            world_position: Vec2::ZERO,
            world: Name::default(),
            world_depth: 0,
            neighbors: Vec::new(),
            background: None,
            parallax_origin: Vec2::ZERO,
            layers: Vec::new(),
            stage: 0,
        }
    }

    /// The first layer of this name.
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.layers.iter().find(|layer| layer.name == name)
    }
}

impl Tilemap {
    /// One with no tiles and no levels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes an image that is to be loaded with the map, and gives its id.
    pub fn add_image(&mut self, name: impl Into<Name>) -> AssetId {
        let name = name.into();
        let id = AssetId::of(&name);
        if self.known.insert(id) {
            self.images.push(name);
        }
        id
    }

    /// Adds a tile, and gives what stands for it in a cell.
    pub fn add_tile(&mut self, def: TileDef) -> MapTile {
        self.print.take();
        self.tiles.push(def);
        MapTile::new(self.tiles.len() - 1)
    }

    /// Adds an image of tiles with no gaps, `count` of them across and down, and gives them row by
    /// row. The tileset has the image's name.
    ///
    /// # Panics
    /// If the sheet would be larger than any image can be.
    #[track_caller]
    pub fn add_sheet(&mut self, image: &str, tile_size: UVec2, count: UVec2) -> Vec<MapTile> {
        let (name, size) = (Name::new(image), tile_size.max(UVec2::ONE).saturating_mul(count));
        assert!(
            size.max_element() <= crate::Image::MAX_SIDE,
            "the sheet {name:?} would be {size} texels, which no image is. Give `count` in tiles."
        );
        let image = self.add_image(name.clone());
        let tile = |number| {
            let at = UVec2::new(number % count.x, number / count.x) * tile_size;
            let [x, y, width, height] = [at.x, at.y, tile_size.x, tile_size.y].map(|n| n as u16);
            let plain = TileDef::new(image, Region { x, y, width, height });
            self.add_tile(TileDef { tileset: name.clone(), number, ..plain })
        };
        (0..count.x * count.y).map(tile).collect()
    }

    /// Adds a level.
    pub fn add_level(&mut self, mut level: MapLevel) {
        let has_actors = |layer: &MapLayer| layer.objects.iter().any(|it| !it.class.is_empty());
        let last = level.layers.len().saturating_sub(1);
        level.stage = level.layers.iter().rposition(has_actors).unwrap_or(last);
        self.print.take();
        self.levels.push(level);
    }

    /// The names of the images that it draws.
    pub fn images(&self) -> &[Name] {
        &self.images
    }

    /// The tiles of all its tilesets.
    pub fn tiles(&self) -> &[TileDef] {
        &self.tiles
    }

    /// Its levels.
    pub fn levels(&self) -> &[MapLevel] {
        &self.levels
    }

    /// The level at a place among them, to change.
    pub fn level_mut(&mut self, index: usize) -> Option<&mut MapLevel> {
        self.print.take();
        self.levels.get_mut(index)
    }

    /// The first level with this name or id.
    pub fn level(&self, name: &str) -> Option<&MapLevel> {
        self.levels.iter().find(|level| level.name == name || level.id == name)
    }

    /// What a tile is, unless it is empty or not of this map.
    #[inline]
    pub fn def(&self, tile: MapTile) -> Option<&TileDef> {
        self.tiles.get(tile.index()?)
    }

    /// Likewise, to change.
    pub fn def_mut(&mut self, tile: MapTile) -> Option<&mut TileDef> {
        self.print.take();
        self.tiles.get_mut(tile.index()?)
    }

    /// The tile that an animated one shows after so many milliseconds. Any other shows itself.
    pub fn def_at(&self, tile: MapTile, milliseconds: u64) -> Option<&TileDef> {
        let def = self.def(tile)?;
        let length: u64 = def.animation.iter().map(|frame| u64::from(frame.1)).sum();
        let mut left = milliseconds.checked_rem(length).unwrap_or(0);
        let now = def
            .animation
            .iter()
            .find(|frame| left.checked_sub(frame.1.into()).map(|rest| left = rest).is_none());
        now.or(def.animation.first()).map_or(Some(def), |frame| self.def(frame.0))
    }

    /// The tile with this number in a tileset.
    pub fn tile(&self, tileset: &str, number: u32) -> Option<MapTile> {
        let is_it = |def: &TileDef| def.number == number && def.tileset == tileset;
        self.tiles.iter().position(is_it).map(MapTile::new)
    }

    /// The first tile that has this class or tag.
    pub fn tile_of_class(&self, class: &str) -> Option<MapTile> {
        let is_it = |def: &TileDef| def.class == class || def.tags.iter().any(|tag| tag == class);
        self.tiles.iter().position(is_it).map(MapTile::new)
    }
}
