//! Tilesets, whether cut from one image or collected from many.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use engine_core::{AssetId, Color, Image, MapTile, Name, Region, TileDef, UVec2, Value, Vec2};
use engine_core::{uvec2, vec2};

use super::limits::{MAX_FRAMES, Stock};
use super::node::{AGAIN, Field, Node, Syntax, quoted};
use super::object::Plane;
use super::{Kind, Reader, size};
use crate::{Error, ErrorKind};

/// Where the tiles of a tileset are in the map, by their numbers.
#[derive(Default)]
pub(super) struct Tileset {
    /// The places of those that are cut from one image.
    sheet: Range<usize>,
    /// Those that have an image each.
    loose: BTreeMap<u32, MapTile>,
    pub(super) columns: u32,
    /// The point of a tile object that lies on its position, unless that is left to the map.
    pub(super) alignment: Option<Vec2>,
}

impl Tileset {
    #[inline]
    fn tile(&self, number: u32) -> Option<MapTile> {
        let in_sheet = self.sheet.clone().nth(number as usize).map(MapTile::new);
        in_sheet.or_else(|| self.loose.get(&number).copied())
    }

    pub(super) fn tiles(&self) -> Vec<MapTile> {
        self.sheet.clone().map(MapTile::new).chain(self.loose.values().copied()).collect()
    }
}

/// The tilesets of a map or a template, in the order of their first global ids.
#[derive(Default)]
pub(super) struct Palette(Vec<(u32, Rc<Tileset>)>);

/// The bits of a global id below its four flags. The lowest flag turns hexagons alone.
pub(super) const NUMBER: u32 = (1 << 28) - 1;

impl Palette {
    #[inline]
    pub(super) fn find(&self, gid: u32) -> Option<(MapTile, &Tileset)> {
        let after = self.0.partition_point(|&(first, _)| first <= gid & NUMBER);
        let (first, tileset) = self.0[..after].last()?;
        let [x, y, diagonal] = [31, 30, 29].map(|bit| gid >> bit & 1 == 1);
        let tile = tileset.tile((gid & NUMBER) - first)?;
        Some((tile.flip_x(x).flip_y(y).flip_diagonal(diagonal), tileset))
    }
}

/// An image, with its size if either it or the file that names it tells.
pub(super) struct Picture {
    pub(super) id: AssetId,
    size: Option<UVec2>,
}

impl Reader {
    pub(super) fn palette(&mut self, entries: Vec<Node>) -> Result<Palette, Error> {
        let mut tilesets = BTreeMap::new();
        for entry in entries {
            let first = match entry.opt::<Field>("firstgid")? {
                Some(first) => first.whole(1, NUMBER.into())? as u32,
                None => 1,
            };
            let tileset = self.tileset(entry)?;
            // An empty tileset takes up no ids, so the next may start where it does.
            let earlier: Option<Rc<Tileset>> = tilesets.insert(first, tileset);
            if earlier.is_some_and(|it| !it.sheet.is_empty() || !it.loose.is_empty()) {
                return Err(entry
                    .error(format_args!("two tilesets have the \"firstgid\" {first}. {AGAIN}")));
            }
        }
        Ok(Palette(tilesets.into_iter().collect()))
    }

    /// A tileset, or a reference to one.
    pub(super) fn tileset(&mut self, node: Node) -> Result<Rc<Tileset>, Error> {
        match node.opt::<Field>("source")? {
            // Tiled keeps this in a map once automapping's own tiles have been added to it.
            Some(source) if source.text.starts_with(":/") => {
                let name = quoted(source.text);
                node.warn(format_args!("{name} is built into Tiled, and is left out. Remove it."));
                Ok(Rc::default())
            }
            Some(source) => {
                self.follow(source, Kind::Tileset, |it| &mut it.tilesets, Self::tileset)
            }
            None => self.whole_tileset(node).map(Rc::new),
        }
    }

    fn whole_tileset(&mut self, node: Node) -> Result<Tileset, Error> {
        let mut common = TileDef::new(AssetId::of(""), Region::new(0, 0, 0, 0));
        common.tileset = node.or("name", Name::default())?;
        common.tags.extend(node.opt::<Name>("class")?);
        common.fills_cell = node.choice("tilerendersize", &[("tile", false), ("grid", true)])?;
        common.keeps_aspect =
            node.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?;
        if let Some(offset) = node.child("tileoffset")? {
            common.offset = offset.pair(["x", "y"], Vec2::ZERO)?;
        }
        let shared = self.properties(node)?;
        let mut tileset = Tileset { alignment: alignment(node)?, ..Tileset::default() };
        if let Some(picture) = self.picture(node)? {
            self.cut(node, picture, &common, &mut tileset)?;
        }
        let described = described(node)?;
        for &(number, tile) in &described {
            let Some(picture) = self.picture(tile)? else { continue };
            let mut def = common.clone();
            (def.number, def.image, def.region) = (number, picture.id, part(tile, &picture)?);
            match tileset.tile(number).and_then(|tile| self.tilemap.def_mut(tile)) {
                Some(earlier) => *earlier = def,
                None => {
                    self.budget.spend(Stock::Tiles, 1, tile)?;
                    tileset.loose.insert(number, self.tilemap.add_tile(def));
                }
            }
        }
        let grid = match node.child("grid")? {
            Some(grid) if grid.opt("orientation")? == Some("isometric") => {
                Some(size(grid, ["width", "height"])?.as_vec2())
            }
            _ => None,
        };
        for (number, tile) in described {
            self.describe(tile, number, &tileset, grid)?;
        }
        self.old_tile_properties(node, &tileset)?;
        for tile in tileset.tiles() {
            let own = std::mem::take(&mut self.def(tile).properties);
            self.def(tile).properties = self.inherit(node, &shared, own)?;
        }
        if has_terrain_properties(node)? {
            node.warn("terrain sets are not loaded, nor their properties. Put those on the tiles.");
        }
        Ok(tileset)
    }

    fn def(&mut self, tile: MapTile) -> &mut TileDef {
        self.tilemap.def_mut(tile).expect("a tileset holds only tiles that were added")
    }

    /// The image of a tileset, a tile or an image layer.
    pub(super) fn picture(&mut self, owner: Node) -> Result<Option<Picture>, Error> {
        let Some(node) = owner.wrapper("image")? else { return Ok(None) };
        let [source, key, width, height] = match owner.is_xml() {
            true => ["source", "trans", "width", "height"],
            false => ["image", "transparentcolor", "imagewidth", "imageheight"],
        };
        let source = node.opt::<Field>(source)?;
        if source.map_or(node.is_xml() && node.child("data")?.is_some(), |it| {
            it.text.starts_with("data:")
        }) {
            let why = "an image that is embedded in the file cannot be loaded. Save it beside it.";
            return Err(node.fail(ErrorKind::Unsupported, why));
        }
        let Some(source) = source else { return Ok(None) };
        let mut image = owner.file.image(source.text)?;
        if let Some(key) = node.opt::<Color>(key)? {
            image = image.keyed(key);
        }
        let stated = uvec2(node.or::<u16>(width, 0)?.into(), node.or::<u16>(height, 0)?.into());
        let stated = Some(stated).filter(|size| size.min_element() > 0);
        let size = image.size.or(stated);
        if let Some((real, stated)) = size.zip(stated).filter(|(real, stated)| real != stated) {
            node.warn(format_args!(
                "{} is {}×{}, but was {}×{} when this file was saved. Open the file in Tiled, \
                 check it and save it again.",
                quoted(source.text),
                real.x,
                real.y,
                stated.x,
                stated.y
            ));
        }
        Ok(Some(Picture { id: self.tilemap.add_image(image.name), size }))
    }

    /// Cuts an image into as many tiles as fit, as Tiled does whatever count the file gives.
    fn cut(
        &mut self,
        node: Node,
        picture: Picture,
        common: &TileDef,
        tileset: &mut Tileset,
    ) -> Result<(), Error> {
        let tile = size(node, ["tilewidth", "tileheight"])?;
        let margin = u32::from(node.or::<u16>("margin", 0)?);
        let step = tile + u32::from(node.or::<u16>("spacing", 0)?);
        let image = picture.size.ok_or_else(|| unknown_size(node))?;
        let UVec2 { x: columns, y: rows } = (image + step).saturating_sub(tile + margin) / step;
        self.budget.spend(Stock::Tiles, u64::from(columns) * u64::from(rows), node)?;
        let first = self.tilemap.tiles().len();
        for number in 0..columns * rows {
            let at = uvec2(number % columns, number / columns) * step + margin;
            let [x, y, width, height] = [at.x, at.y, tile.x, tile.y].map(|n| n as u16);
            let mut def = common.clone();
            (def.number, def.image, def.region) =
                (number, picture.id, Region { x, y, width, height });
            _ = self.tilemap.add_tile(def);
        }
        (tileset.sheet, tileset.columns) = (first..self.tilemap.tiles().len(), columns);
        Ok(())
    }

    /// Gives a tile its class, properties, animation and shapes.
    fn describe(
        &mut self,
        node: Node,
        number: u32,
        tileset: &Tileset,
        isometric_grid: Option<Vec2>,
    ) -> Result<(), Error> {
        let Some(tile) = tileset.tile(number) else {
            node.warn(format_args!("tile {number} has no picture, and is left out. Remove it."));
            return Ok(());
        };
        self.def(tile).class = node.class()?.unwrap_or_default();
        self.def(tile).properties = self.properties(node)?;
        if let Some(animation) = node.wrapper("animation")? {
            let frames = animation.children("frame", "animation")?;
            if let Some(frame) = frames.get(MAX_FRAMES) {
                let why = format_args!("the animation has over {MAX_FRAMES} frames. Shorten it.");
                return Err(frame.fail(ErrorKind::TooLarge, why));
            }
            for frame in frames {
                let (number, milliseconds) = (frame.need("tileid")?, frame.need("duration")?);
                match tileset.tile(number) {
                    // Tiled stops at such a frame.
                    Some(shown) if milliseconds == 0 => {
                        self.def(tile).animation.push((shown, u32::MAX));
                        break;
                    }
                    Some(shown) => self.def(tile).animation.push((shown, milliseconds)),
                    None => frame.warn(format_args!(
                        "the tileset has no tile {number}, so this frame is left out. Remove it."
                    )),
                }
            }
        }
        if let Some(group) = node.child("objectgroup")? {
            // Before Tiled 1.1 the shapes' group could have properties, which it now gives the tile.
            let (old, own) =
                (self.properties(group)?, std::mem::take(&mut self.def(tile).properties));
            self.def(tile).properties = self.inherit(group, &old, own)?;
            let mut origin = group.pair(["offsetx", "offsety"], Vec2::ZERO)?;
            // The diamond that the shapes are drawn on stands at the tile's bottom left.
            if let Some(grid) = isometric_grid {
                origin += vec2(grid.x * 0.5, self.def(tile).region.size().y - grid.y);
            }
            for shape in group.children("object", "objects")? {
                let draft = self.draft(shape, &Palette::default())?;
                let mut shape = self.object(shape, draft, Plane(isometric_grid))?;
                shape.position += origin;
                self.def(tile).shapes.push(shape);
            }
        }
        Ok(())
    }

    /// Before Tiled 1.2, JSON had the tiles' properties apart from the tiles.
    fn old_tile_properties(&mut self, node: Node, tileset: &Tileset) -> Result<(), Error> {
        let Syntax::Json(json) = node.syntax else { return Ok(()) };
        let Some(all) = json.get("tileproperties") else { return Ok(()) };
        let types = json.get("tilepropertytypes").map(|types| types.entries()).transpose()?;
        let types: BTreeMap<_, _> = types.into_iter().flatten().collect();
        for (key, values) in all.entries()? {
            let properties: Value = self.old_properties(node, values, types.get(key).copied())?;
            let number = Field { file: node.file, at: values.at(), name: "id", text: key }.to()?;
            match tileset.tile(number) {
                Some(tile) => self.def(tile).properties = properties,
                None => values.warn(format_args!("the tileset has no tile {number}. Remove this.")),
            }
        }
        Ok(())
    }
}

/// The tiles that the file says anything of, by number.
fn described(tileset: Node) -> Result<Vec<(u32, Node)>, Error> {
    let file = tileset.file;
    // Before Tiled 1.2, JSON had their numbers as keys.
    let mut tiles: Vec<(u32, Node)> = if let Syntax::Json(json) = tileset.syntax
        && let Some(tiles) = json.get("tiles").filter(|tiles| tiles.is_map())
    {
        let tile = |(text, tile)| {
            let tile = Node::json(file, tile)?;
            Ok((Field { file, at: tile.at(), name: "id", text }.to()?, tile))
        };
        tiles.entries()?.map(tile).collect::<Result<_, Error>>()?
    } else {
        let tiles = tileset.children("tile", "tiles")?.into_iter();
        tiles.map(|tile| Ok((tile.need("id")?, tile))).collect::<Result<_, Error>>()?
    };
    tiles.sort_by_key(|&(number, _)| number);
    match tiles.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([_, (number, tile)]) => {
            Err(tile.error(format_args!("two tiles have the id {number}. Remove one.")))
        }
        _ => Ok(tiles),
    }
}

/// The part of its own image that a tile of a collection shows.
fn part(tile: Node, picture: &Picture) -> Result<Region, Error> {
    let whole = picture.size.ok_or_else(|| unknown_size(tile))?.min(UVec2::splat(Image::MAX_SIDE));
    let (x, y): (u16, u16) = (tile.or("x", 0)?, tile.or("y", 0)?);
    let room = whole.saturating_sub(uvec2(x.into(), y.into())).to_array().map(|n| n as u16);
    let (width, height) = (tile.or("width", room[0])?, tile.or("height", room[1])?);
    if !(1..=room[0]).contains(&width) || !(1..=room[1]).contains(&height) {
        return Err(tile.error(format_args!(
            "the tile is {width}×{height} at ({x}, {y}), which is not a part of its {}×{} image. \
             Correct its image rectangle in Tiled.",
            whole.x, whole.y
        )));
    }
    Ok(Region { x, y, width, height })
}

fn unknown_size(node: Node) -> Error {
    let why = "the image cannot be read, and the file does not give its size. Add the image.";
    node.fail(ErrorKind::NotFound, why)
}

fn alignment(tileset: Node) -> Result<Option<Vec2>, Error> {
    let at = |x, y| Some(vec2(x, y));
    let choices = [
        ("unspecified", None),
        ("topleft", at(0.0, 0.0)),
        ("top", at(0.5, 0.0)),
        ("topright", at(1.0, 0.0)),
        ("left", at(0.0, 0.5)),
        ("center", at(0.5, 0.5)),
        ("right", at(1.0, 0.5)),
        ("bottomleft", at(0.0, 1.0)),
        ("bottom", at(0.5, 1.0)),
        ("bottomright", at(1.0, 1.0)),
    ];
    tileset.choice("objectalignment", &choices)
}

/// Terrain sets are the editor's brushes, and only their properties could be meant for a game.
fn has_terrain_properties(tileset: Node) -> Result<bool, Error> {
    let mut owners = Vec::new();
    if let Some(sets) = tileset.wrapper("wangsets")? {
        for set in sets.children("wangset", "wangsets")? {
            owners.extend(set.children("wangcolor", "colors")?.into_iter().chain([set]));
        }
    }
    if let Some(terrains) = tileset.wrapper("terraintypes")? {
        owners.extend(terrains.children("terrain", "terrains")?);
    }
    Ok(owners.iter().any(|owner| owner.has("properties")))
}
