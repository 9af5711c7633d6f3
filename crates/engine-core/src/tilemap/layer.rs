//! One layer of a level: its grid, and whatever lies on it.

use std::collections::BTreeMap;

use super::cells::{self, Cells, chunk_of, key};
use super::tile::MapTile;
use crate::{AssetId, Color, IVec2, MapObject, Name, Region, UVec2, Value, Vec2};
use crate::{ivec2, vec2};

/// How a layer's cells are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// As rectangles. The top left corner of cell (0, 0) is on the layer's offset.
    #[default]
    Orthogonal,
    /// As diamonds, with x down to the right and y down to the left. The top corner of cell (0, 0)
    /// is on the layer's offset.
    Isometric,
}

/// A layer, with what its groups add already in it. It can hold any of these, which are drawn in
/// this order: an image, IntGrid values, tiles, stamps and objects.
///
/// Its grid has no edge, and its points are in pixels from the level's origin.
///
/// ```
/// # use engine_core::*;
/// let mut floor = MapLayer::new("floor", vec2(64.0, 32.0));
/// floor.projection = Projection::Isometric;
/// floor.fill_tiles(ivec2(0, 0), uvec2(100, 100), |_| MapTile::new(0));
///
/// assert_eq!(floor.center_of(ivec2(1, 0)), vec2(32.0, 32.0));
/// assert_eq!(floor.cell_at(vec2(-32.0, 30.0)), ivec2(0, 1));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapLayer {
    /// Its own name.
    pub name: Name,
    /// The names of the groups that it is in, outermost first.
    pub groups: Vec<Name>,
    /// Its class, or an empty name.
    pub class: Name,
    /// A map of its properties over those of its groups, or `None`.
    pub properties: Value,
    /// The width and height of a cell.
    pub cell_size: Vec2,
    /// How the cells are laid out.
    pub projection: Projection,
    /// Moves all that it holds.
    pub offset: Vec2,
    /// Whether it is drawn. A hidden layer still spawns and collides.
    pub visible: bool,
    /// From 0 to 1. It applies to each tile, and not to the layer as a whole.
    pub opacity: f32,
    /// Multiplies every texel.
    pub tint: Color,
    /// How fast it scrolls with the camera: 1 is with the world, and 0 not at all. It affects
    /// drawing alone.
    pub parallax: Vec2,
    /// Whether the tiles of an orthogonal row are drawn from right to left.
    pub leftwards: bool,
    /// Whether orthogonal rows are drawn from the bottom up.
    pub upwards: bool,
    /// Its picture, whose top left corner is on the offset.
    pub image: Option<MapImage>,
    /// Its objects, back to front.
    pub objects: Vec<MapObject>,
    /// What its IntGrid values stand for.
    pub legend: Vec<ValueDef>,
    /// Whether a cell with a value is filled with that value's colour.
    pub paints_values: bool,
    pub(super) tiles: Cells,
    pub(super) values: Cells,
    /// By the chunk of their cells.
    pub(super) stamps: BTreeMap<(i32, i32), Vec<Stamp>>,
    /// The cells that a stamp lies on, in which a later tile must be a stamp too.
    covered: Cells,
    stamped: u32,
}

/// The picture of an image layer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapImage {
    /// From [`Tilemap::add_image`](crate::Tilemap::add_image).
    pub image: AssetId,
    /// The part to draw, or else all of it.
    pub region: Option<Region>,
    /// The size in pixels, or else one pixel a texel.
    pub size: Option<Vec2>,
    /// Whether it repeats without end to the left and right.
    pub repeat_x: bool,
    /// Whether it repeats up and down.
    pub repeat_y: bool,
}

impl MapImage {
    /// The whole image, once, at its own size.
    pub const fn new(image: AssetId) -> Self {
        Self { image, region: None, size: None, repeat_x: false, repeat_y: false }
    }
}

/// What an IntGrid value stands for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValueDef {
    /// The value, which is not 0.
    pub value: u32,
    /// Its name, which may be empty.
    pub name: Name,
    /// The name of its group, which may be empty.
    pub group: Name,
    /// Its colour in the editor.
    pub color: Color,
}

impl ValueDef {
    /// A white one, in no group.
    pub fn new(value: u32, name: impl Into<Name>) -> Self {
        Self { value, name: name.into(), group: Name::default(), color: Color::WHITE }
    }
}

/// A tile that a cell cannot hold, being on top of another, translucent or off the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stamp {
    /// The cell that it is nearest to.
    pub cell: IVec2,
    /// How far it is moved from there, in pixels: up to half a cell.
    pub shift: Vec2,
    /// The tile.
    pub tile: MapTile,
    /// From 0 to 1.
    pub opacity: f32,
    /// Among a layer's stamps, the higher is in front.
    pub order: u32,
}

impl MapLayer {
    /// The side of a chunk, in cells. Chunk (1, 0) starts at cell (32, 0).
    pub const CHUNK: i32 = cells::SIDE;

    /// An empty, visible, orthogonal layer.
    pub fn new(name: impl Into<Name>, cell_size: Vec2) -> Self {
        Self {
            name: name.into(),
            groups: Vec::new(),
            class: Name::default(),
            properties: Value::None,
            cell_size,
            projection: Projection::Orthogonal,
            offset: Vec2::ZERO,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            parallax: Vec2::ONE,
            leftwards: false,
            upwards: false,
            image: None,
            objects: Vec::new(),
            legend: Vec::new(),
            paints_values: false,
            tiles: Cells::default(),
            values: Cells::default(),
            stamps: BTreeMap::new(),
            covered: Cells::default(),
            stamped: 0,
        }
    }

    /// The tile in a cell, under any stamps.
    #[inline]
    pub fn tile(&self, cell: IVec2) -> MapTile {
        MapTile(self.tiles.get(cell))
    }

    /// The IntGrid value of a cell, or 0.
    #[inline]
    pub fn value(&self, cell: IVec2) -> u32 {
        self.values.get(cell)
    }

    /// Puts a tile in a cell.
    pub fn set_tile(&mut self, cell: IVec2, tile: MapTile) {
        self.tiles.set(cell, tile.0);
    }

    /// Gives a cell an IntGrid value.
    pub fn set_value(&mut self, cell: IVec2, value: u32) {
        self.values.set(cell, value);
    }

    /// Sets the tiles of a block of cells, faster than one by one. `tile` is asked once for each
    /// cell, chunk by chunk.
    pub fn fill_tiles(
        &mut self,
        first: IVec2,
        size: UVec2,
        mut tile: impl FnMut(IVec2) -> MapTile,
    ) {
        self.tiles.fill(first, first.saturating_add_unsigned(size), &mut |cell| tile(cell).0);
    }

    /// Likewise for IntGrid values.
    pub fn fill_values(&mut self, first: IVec2, size: UVec2, mut value: impl FnMut(IVec2) -> u32) {
        self.values.fill(first, first.saturating_add_unsigned(size), &mut value);
    }

    /// Lays a tile over all the earlier ones of an orthogonal layer, as if its cell's top left corner
    /// were `at` pixels from the offset. It goes into the grid if it can, and is else a [`Stamp`].
    pub fn stamp(&mut self, at: Vec2, tile: MapTile, opacity: f32) {
        let cells = at / self.cell_size;
        let cell = cells.round().as_ivec2();
        let shift = at - cell.as_vec2() * self.cell_size;
        let is_free = self.tiles.get(cell) == 0 && self.covered.get(cell) == 0;
        if is_free && shift == Vec2::ZERO && opacity >= 1.0 {
            return self.set_tile(cell, tile);
        }
        let (low, high) = (cells.floor().as_ivec2(), cells.ceil().as_ivec2());
        for under in [low, ivec2(low.x, high.y), ivec2(high.x, low.y), high] {
            self.covered.set(under, 1);
        }
        let stamp = Stamp { cell, shift, tile, opacity, order: self.stamped };
        self.stamped = self.stamped.saturating_add(1);
        self.stamps.entry(key(chunk_of(cell))).or_default().push(stamp);
    }

    /// The stamps whose cells are in a chunk, back to front.
    pub fn stamps(&self, chunk: IVec2) -> &[Stamp] {
        self.stamps.get(&key(chunk)).map_or(&[], |stamps| stamps)
    }

    /// The chunks that may hold a tile, a value or a stamp, row by row.
    pub fn chunks(&self) -> Vec<IVec2> {
        self.chunks_and(&mut std::iter::empty())
    }

    pub(super) fn chunks_and(&self, more: &mut dyn Iterator<Item = (i32, i32)>) -> Vec<IVec2> {
        let own = self.tiles.keys().chain(self.values.keys()).chain(self.stamps.keys().copied());
        let mut keys: Vec<_> = own.chain(more).collect();
        crate::sort::sort(&mut keys);
        keys.dedup();
        keys.into_iter().map(|(y, x)| ivec2(x, y)).collect()
    }

    /// Where a point of the grid is: (0, 0) is the first corner of cell (0, 0), and (1, 1) the
    /// opposite one.
    #[inline]
    pub fn from_grid(&self, cells: Vec2) -> Vec2 {
        let upright = match self.projection {
            Projection::Orthogonal => cells,
            Projection::Isometric => vec2(cells.x - cells.y, cells.x + cells.y) * 0.5,
        };
        self.offset + upright * self.cell_size
    }

    /// The reverse of [`MapLayer::from_grid`].
    #[inline]
    pub fn to_grid(&self, point: Vec2) -> Vec2 {
        let upright = (point - self.offset) / self.cell_size;
        match self.projection {
            Projection::Orthogonal => upright,
            Projection::Isometric => vec2(upright.y + upright.x, upright.y - upright.x),
        }
    }

    /// The cell that holds a point. For NaN it is one far away.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.to_grid(point).floor().map(|n| if n.is_nan() { f32::MIN } else { n }).as_ivec2()
    }

    /// The middle of a cell.
    #[inline]
    pub fn center_of(&self, cell: IVec2) -> Vec2 {
        self.from_grid(cell.as_vec2() + 0.5)
    }

    /// The top left corner of the rectangle round a cell.
    #[inline]
    pub fn corner_of(&self, cell: IVec2) -> Vec2 {
        let first = self.from_grid(cell.as_vec2());
        match self.projection {
            Projection::Orthogonal => first,
            Projection::Isometric => first - vec2(self.cell_size.x * 0.5, 0.0),
        }
    }
}
