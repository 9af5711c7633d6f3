//! What a cell holds, what each tile of a tileset is, and where its picture lands.

use serde::{Deserialize, Serialize};

use crate::{AssetId, MapObject, Name, Rect, Region, Value, Vec2, vec2};

/// One of a [`Tilemap`](crate::Tilemap)'s tiles with its flips, or nothing.
///
/// The diagonal flip swaps x and y, and comes before the other two.
///
/// ```
/// # use engine_core::*;
/// let turned_clockwise = MapTile::new(7).flip_diagonal(true).flip_x(true);
/// assert_eq!(turned_clockwise.index(), Some(7));
/// assert_eq!(MapTile::EMPTY.flip_x(true), MapTile::EMPTY);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[must_use]
pub struct MapTile(pub(super) u32);

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// These bits hold one more than the index.
const NUMBER: u32 = FLIP_DIAGONAL - 1;

impl MapTile {
    /// No tile.
    pub const EMPTY: Self = Self(0);

    /// The tile at this place in [`Tilemap::tiles`](crate::Tilemap::tiles), not flipped.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(if index < NUMBER as usize { index as u32 + 1 } else { NUMBER })
    }

    /// Its place among the map's tiles, unless it is empty.
    #[inline]
    pub const fn index(self) -> Option<usize> {
        ((self.0 & NUMBER) as usize).checked_sub(1)
    }

    /// Whether it is no tile.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 & NUMBER == 0
    }

    /// Sets whether it is mirrored left to right.
    #[inline]
    pub const fn flip_x(self, flipped: bool) -> Self {
        self.with(FLIP_X, flipped)
    }

    /// Sets whether it is mirrored top to bottom.
    #[inline]
    pub const fn flip_y(self, flipped: bool) -> Self {
        self.with(FLIP_Y, flipped)
    }

    /// Sets whether its x and y are swapped.
    #[inline]
    pub const fn flip_diagonal(self, flipped: bool) -> Self {
        self.with(FLIP_DIAGONAL, flipped)
    }

    /// Whether it is flipped in x, in y and diagonally.
    #[inline]
    pub const fn flips(self) -> [bool; 3] {
        [self.0 & FLIP_X != 0, self.0 & FLIP_Y != 0, self.0 & FLIP_DIAGONAL != 0]
    }

    #[inline]
    const fn with(self, flag: u32, set: bool) -> Self {
        Self(if set && !self.is_empty() { self.0 | flag } else { self.0 & !flag })
    }
}

/// A tile of a tileset: its picture, and what the artist said of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileDef {
    /// The name of its tileset.
    pub tileset: Name,
    /// Its number there, as the editor shows it.
    pub number: u32,
    /// From [`Tilemap::add_image`](crate::Tilemap::add_image).
    pub image: AssetId,
    /// Its part of the image, which is also its own size in pixels.
    pub region: Region,
    /// Moves the picture. It is scaled with the tile, and not flipped.
    pub offset: Vec2,
    /// Whether a layer draws it at the size of a cell, and not at its own.
    pub fills_cell: bool,
    /// Whether it keeps its proportions, centred, when it is drawn at another size.
    pub keeps_aspect: bool,
    /// Its class, or an empty name.
    pub class: Name,
    /// Further classes: LDtk's enum tags.
    pub tags: Vec<Name>,
    /// A map of its properties, or `None`.
    pub properties: Value,
    /// The tiles that are shown in its place, in a loop, each for so many milliseconds.
    pub animation: Vec<(MapTile, u32)>,
    /// Its collision shapes, in pixels from the top left of the picture.
    pub shapes: Vec<MapObject>,
}

impl TileDef {
    /// A plain tile that shows a part of an image.
    pub fn new(image: AssetId, region: Region) -> Self {
        Self {
            tileset: Name::default(),
            number: 0,
            image,
            region,
            offset: Vec2::ZERO,
            fills_cell: false,
            keeps_aspect: false,
            class: Name::default(),
            tags: Vec::new(),
            properties: Value::None,
            animation: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// Where its picture lands from the top left of a cell of this size, flipped as `tile` is. It
    /// stands on the cell's bottom left corner, so a large one reaches up and to the right.
    pub fn quad_in_cell(&self, tile: MapTile, cell_size: Vec2) -> TileQuad {
        let size = if self.fills_cell { cell_size } else { self.region.size() };
        let upright = if tile.flips()[2] { vec2(size.y, size.x) } else { size };
        self.quad(tile, vec2(upright.x * 0.5, cell_size.y - upright.y * 0.5), size, Vec2::X)
    }

    /// Where its picture lands as an object's, in the same space as the object's position.
    pub fn quad_of_object(&self, object: &MapObject) -> TileQuad {
        self.quad(object.tile, object.position, object.size, Vec2::from_angle(object.rotation))
    }

    fn quad(&self, tile: MapTile, center: Vec2, size: Vec2, turn: Vec2) -> TileQuad {
        let own = self.region.size().max(Vec2::ONE);
        let scale = size / own;
        let (scale, size) = match self.keeps_aspect {
            true => (Vec2::splat(scale.min_element()), own * scale.min_element()),
            false => (scale, size),
        };
        let [flip_x, flip_y, diagonal] = tile.flips();
        let signs = vec2(if flip_x { -1.0 } else { 1.0 }, if flip_y { -1.0 } else { 1.0 });
        let [x, y] = if diagonal { [Vec2::Y, Vec2::X] } else { [Vec2::X, Vec2::Y] };
        let [across, down] = [x * size.x, y * size.y].map(|edge| turn.rotate(edge * signs));
        let corner = center + turn.rotate(self.offset * scale) - (across + down) * 0.5;
        TileQuad { corner, across, down }
    }
}

/// Where a tile's picture lands, with its flips, scale and turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileQuad {
    /// Where the picture's top left corner is.
    pub corner: Vec2,
    /// From there to its top right corner.
    pub across: Vec2,
    /// From there to its bottom left corner.
    pub down: Vec2,
}

impl TileQuad {
    /// Where a point of the picture is, from (0, 0) at its top left to (1, 1).
    #[inline]
    pub fn point(&self, share: Vec2) -> Vec2 {
        self.corner + self.across * share.x + self.down * share.y
    }

    /// The rectangle round it.
    pub fn bounds(&self) -> Rect {
        Rect::centered(self.point(Vec2::splat(0.5)), self.across.abs() + self.down.abs())
    }
}
