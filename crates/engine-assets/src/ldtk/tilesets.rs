//! Tilesets, and the tiles and rectangles that layers, entities and fields take from them.

use std::collections::BTreeMap;

use engine_core::{
    AssetId, Image, MapTile, Name, Region, TileDef, Tilemap, UVec2, Vec2, uvec2, vec2,
};

use super::{Project, numbers, pair, short_name};
use crate::json::Node;
use crate::{Error, ErrorKind, File};

/// In the whole project.
const MAX_TILES: usize = 1 << 19;
/// Of one tile.
const MAX_TAGS: usize = 64;

pub(super) struct Tilesets {
    by_uid: BTreeMap<i64, Tileset>,
    /// The copies of tiles that lie otherwise in their cells: by the tile, the bits of the copy's
    /// offset, and whether it is scaled.
    fitted: BTreeMap<(MapTile, [u32; 2], bool), MapTile>,
    /// The tiles that were made for entities: by tileset, region, and whether it keeps its aspect.
    pictures: BTreeMap<(i64, [u16; 4], bool), MapTile>,
}

struct Tileset {
    name: Name,
    /// None for the editor's own icons, or if none was chosen.
    image: Option<Name>,
    /// Of the image, as far as both the project and the image itself have it.
    size: UVec2,
    side: u32,
    spacing: u32,
    padding: u32,
    /// Its columns and rows.
    count: UVec2,
    /// The place of its first tile among the map's.
    first: usize,
}

/// How a layer lays its tiles in its cells.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) cell: f32,
    pub(super) pivot: Vec2,
    pub(super) is_scaled: bool,
}

impl Tileset {
    fn read(file: &File, def: Node, map: &mut Tilemap) -> Result<Self, Error> {
        let name = short_name(def, "identifier", "")?;
        let length = |key| def.or(key, 0_u16).map(u32::from);
        let stated = uvec2(length("pxWid")?, length("pxHei")?);
        let (side, spacing, padding) =
            (length("tileGridSize")?, length("spacing")?, length("padding")?);
        let first = map.tiles().len();
        let mut set = Self {
            name,
            image: None,
            size: stated,
            side,
            spacing,
            padding,
            count: UVec2::ZERO,
            first,
        };
        let Some(path) = def.opt::<&str>("relPath")? else { return Ok(set) };
        if side == 0 {
            return Err(def.need::<Node>("tileGridSize")?.is_not("at least 1"));
        }

        let found = file.image(path)?;
        if let Some(real) = found.size.filter(|&real| real != stated) {
            def.warn(format_args!(
                "tileset {:?} was {}×{}, but {path:?} is {}×{}. Open the project in LDtk and save it.",
                set.name, stated.x, stated.y, real.x, real.y
            ));
            set.size = real.min(stated);
        }
        // The editor counts a last column or row that is only partly there.
        set.count = stated.map(|it| it.saturating_sub(2 * padding).div_ceil(side + spacing));
        let total = set.count.element_product();
        if stated.max_element() > Image::MAX_SIDE {
            let why = format!(
                "tileset {:?} is over {} texels a side. Split it.",
                set.name,
                Image::MAX_SIDE
            );
            return Err(def.fail(ErrorKind::TooLarge, why));
        }
        make_room(map, def, total as usize)?;
        let image = map.add_image(found.name.clone());
        set.image = Some(found.name);
        for number in 0..total {
            let corner = set.corner(number);
            let size = set.size.saturating_sub(corner).clamp(UVec2::ONE, UVec2::splat(side));
            let region =
                Region::new(corner.x as u16, corner.y as u16, size.x as u16, size.y as u16);
            let mut tile = TileDef::new(image, region);
            (tile.tileset, tile.number) = (set.name.clone(), number);
            tile.offset.y = size.y as f32 - side as f32;
            _ = map.add_tile(tile);
        }
        set.annotate(def, map)?;
        Ok(set)
    }

    /// Enum tags and custom data. The editor keeps those of tiles that a smaller image has lost.
    fn annotate(&self, def: Node, map: &mut Tilemap) -> Result<(), Error> {
        for tagged in def.list("enumTags")? {
            let tag: Name = tagged.need("enumValueId")?;
            for number in tagged.list("tileIds")? {
                let Some(tile) = map.def_mut(self.numbered(number.to()?)) else { continue };
                if tile.tags.len() == MAX_TAGS {
                    let why = format!("this tile has over {MAX_TAGS} tags. Remove some.");
                    return Err(number.fail(ErrorKind::TooLarge, why));
                }
                tile.tags.push(tag.clone());
            }
        }
        for custom in def.list("customData")? {
            if let Some(tile) = map.def_mut(self.numbered(custom.need("tileId")?)) {
                tile.properties.set("data", custom.or("data", Name::default())?);
            }
        }
        Ok(())
    }

    fn corner(&self, number: u32) -> UVec2 {
        uvec2(number % self.count.x, number / self.count.x) * (self.side + self.spacing)
            + self.padding
    }

    fn numbered(&self, number: u32) -> MapTile {
        let is_there = number < self.count.element_product();
        if is_there { MapTile::new(self.first + number as usize) } else { MapTile::EMPTY }
    }

    /// The number of the tile whose top left corner this is.
    fn number_at(&self, corner: Vec2) -> Option<u32> {
        let place = (corner - self.padding as f32) / (self.side + self.spacing) as f32;
        let is_tile =
            place.as_uvec2().as_vec2() == place && place.as_uvec2().cmplt(self.count).all();
        is_tile.then(|| place.y as u32 * self.count.x + place.x as u32)
    }
}

fn make_room(map: &Tilemap, at: Node, more: usize) -> Result<(), Error> {
    if map.tiles().len() + more <= MAX_TILES {
        return Ok(());
    }
    let why = format!("the tilesets have over {MAX_TILES} tiles. Check their grid sizes.");
    Err(at.fail(ErrorKind::TooLarge, why))
}

impl Tilesets {
    pub(super) fn read(file: &File, defs: Node, map: &mut Tilemap) -> Result<Self, Error> {
        let read = |def: Node| Ok((def.need("uid")?, Tileset::read(file, def, map)?));
        let by_uid = defs.list("tilesets")?.map(read).collect::<Result<_, Error>>()?;
        Ok(Self { by_uid, fitted: BTreeMap::new(), pictures: BTreeMap::new() })
    }

    fn get(&self, at: Node, uid: i64) -> Result<&Tileset, Error> {
        self.by_uid.get(&uid).ok_or_else(|| {
            at.error(format_args!(
                "this uses tileset {uid}, which the project lacks. Save the project and its levels \
                 together."
            ))
        })
    }

    /// The tile of an entry in a layer, with its flips. The editor keeps those that a smaller
    /// image has lost, so they are left out with a warning.
    pub(super) fn tile(
        &mut self,
        map: &mut Tilemap,
        uid: i64,
        entry: Node,
        fit: Fit,
    ) -> Result<Option<MapTile>, Error> {
        let set = self.get(entry, uid)?;
        let number = match entry.get("src") {
            // A rule that has lost its tile writes these.
            Some(corner) if corner.items()?.any(|it| it.is_null()) => None,
            Some(corner) => set.number_at(pair(corner)?),
            None => Some(entry.need("t")?).filter(|&number| !set.numbered(number).is_empty()),
        };
        let Some(number) = number.filter(|&number| set.corner(number).cmplt(set.size).all()) else {
            entry.warn(format_args!(
                "this tile is not one of tileset {:?}, which is {}×{} texels. Such tiles are left \
                 out. Erase them, or restore the image.",
                set.name, set.size.x, set.size.y
            ));
            return Ok(None);
        };
        let flips: u8 = entry.or("f", 0)?;
        let (flip_x, flip_y) = (flips & 1 != 0, flips & 2 != 0);
        let (mut tile, side) = (set.numbered(number), set.side as f32);

        // A map stands a tile on its cell's bottom left corner. LDtk has a pivot, and mirrors
        // within the cell, so a tile that does not fill its cell needs a copy that is moved.
        let own = map.def(tile).map_or(Vec2::splat(side), |def| def.region.size());
        if own != Vec2::splat(fit.cell) || fit.is_scaled {
            let upright = fit.pivot * (fit.cell - side);
            let mirrored = fit.cell - upright - own;
            let corner = vec2(
                if flip_x { mirrored.x } else { upright.x },
                if flip_y { mirrored.y } else { upright.y },
            );
            let offset = corner - vec2(0.0, fit.cell - own.y);
            let fills_cell = own == Vec2::splat(fit.cell) && side == fit.cell;
            let key = (tile, offset.to_array().map(f32::to_bits), fills_cell);
            if let Some(&copy) = self.fitted.get(&key) {
                tile = copy;
            } else if let Some(mut copy) = map.def(tile).cloned() {
                make_room(map, entry, 1)?;
                (copy.offset, copy.fills_cell) = (offset, fills_cell);
                tile = map.add_tile(copy);
                self.fitted.insert(key, tile);
            }
        }
        Ok(Some(tile.flip_x(flip_x).flip_y(flip_y)))
    }
}

/// A rectangle of a tileset.
pub(super) struct Picture {
    uid: i64,
    pub(super) image: Name,
    pub(super) region: Region,
}

impl Project<'_> {
    /// The side of a tileset's tiles. If it has no image, that is warned of instead.
    pub(super) fn tileset_side(&self, at: Node, uid: i64) -> Result<Option<f32>, Error> {
        let set = self.tilesets.get(at, uid)?;
        if set.image.is_some() {
            return Ok(Some(set.side as f32));
        }
        let what = format!(
            "tileset {:?} has no image file, as LDtk's own icons have none, so what uses it is \
             not drawn.",
            set.name
        );
        at.warn(what);
        Ok(None)
    }

    /// Reads a rectangle, unless its tileset has no image.
    pub(super) fn picture(&self, rect: Node) -> Result<Option<Picture>, Error> {
        let uid = rect.need("tilesetUid")?;
        self.tileset_side(rect, uid)?;
        let Some(image) = &self.tilesets.get(rect, uid)?.image else { return Ok(None) };
        // Before LDtk 1.0 it was a list.
        let [x, y, width, height] = match rect.get("srcRect") {
            Some(list) => numbers(list)?.map(|number| number as u16),
            None => [rect.need("x")?, rect.need("y")?, rect.need("w")?, rect.need("h")?],
        };
        let region = Region::new(x, y, width.max(1), height.max(1));
        Ok(Some(Picture { uid, image: image.clone(), region }))
    }

    /// The tile that shows a picture over an entity's box.
    pub(super) fn tile_of(
        &mut self,
        at: Node,
        picture: &Picture,
        keeps_aspect: bool,
    ) -> Result<MapTile, Error> {
        let Region { x, y, width, height } = picture.region;
        let key = (picture.uid, [x, y, width, height], keeps_aspect);
        if let Some(&tile) = self.tilesets.pictures.get(&key) {
            return Ok(tile);
        }
        make_room(&self.map, at, 1)?;
        let mut def = TileDef::new(AssetId::of(&picture.image), picture.region);
        def.keeps_aspect = keeps_aspect;
        let tile = self.map.add_tile(def);
        self.tilesets.pictures.insert(key, tile);
        Ok(tile)
    }
}
