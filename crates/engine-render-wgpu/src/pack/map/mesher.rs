//! Turns tiles, images and plain colours into the tiles of a mesh.

use std::ops::Range;

use engine_core::{AssetId, Color, Filter, IVec2, MapLayer, MapTile, Rect, Region, TileDef};
use engine_core::{Tilemap, UVec2, Vec2, vec2};

use crate::atlas::{CHECKS, Placed, WHITE, lies_within};
use crate::layer::{MAX_TILES, Quad, Tile};
use crate::pack::catalog::Catalog;
use crate::pack::problem::Problem;
use crate::pack::sprite::bytes;
use crate::pack::{Packer, union};

/// A tile, and its place in the order of drawing.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) rank: Rank,
    pub(super) tile: Tile,
}

pub(super) type Rank = (i32, i32);

/// What was learnt in making a mesh.
#[derive(Default)]
pub(super) struct Facts {
    /// Round its tiles, if it has any.
    bounds: Option<Rect>,
    /// Round its tiles, if each were in the cell at the origin.
    pub(super) spread: Option<Rect>,
    /// The images that it shows or waits for, and the stamps of what stood for them.
    images: Vec<(Option<AssetId>, Option<u64>)>,
    /// The milliseconds for which its animated tiles keep their frames.
    lasts: Range<u64>,
}

impl Facts {
    /// Whether the mesh would come out the same now.
    pub(super) fn hold(&self, catalog: &Catalog, milliseconds: u64) -> bool {
        self.lasts.contains(&milliseconds)
            && self
                .images
                .iter()
                .all(|&(id, stamp)| placed(catalog, id).map(|it| it.stamp) == stamp)
    }

    pub(super) fn is_in(&self, view: Rect) -> bool {
        self.bounds.is_some_and(|bounds| bounds.overlaps(view))
    }
}

/// An image, or the placeholder if it has failed, or nothing while it loads.
fn placed(catalog: &Catalog, id: Option<AssetId>) -> Option<&Placed> {
    let images = &catalog.layout().images;
    let has_failed = || id.is_some_and(|id| catalog.find(id).is_some());
    images.get(&id).or_else(|| has_failed().then(|| &images[&None])).map(|placed| &**placed)
}

/// Texels, and how they are drawn.
#[derive(Clone, Copy)]
pub(super) struct Look<'p> {
    placed: &'p Placed,
    region: Region,
    is_placeholder: bool,
}

pub(super) struct Mesher<'a, 'p> {
    packer: &'a mut Packer<'p>,
    tilemap: &'a Tilemap,
    milliseconds: u64,
    ranked: &'a mut Vec<Ranked>,
    facts: &'a mut Facts,
    /// The last image that was looked up, which the next tile is likely to share.
    last: Option<(Option<AssetId>, Option<&'p Placed>)>,
    flags: u32,
}

impl<'a, 'p> Mesher<'a, 'p> {
    pub(super) fn new(
        packer: &'a mut Packer<'p>,
        tilemap: &'a Tilemap,
        filter: Filter,
        milliseconds: u64,
        ranked: &'a mut Vec<Ranked>,
        facts: &'a mut Facts,
    ) -> Self {
        ranked.clear();
        facts.images.clear();
        (facts.bounds, facts.spread, facts.lasts) = (None, None, 0..u64::MAX);
        let flags = if filter == Filter::Nearest { Quad::NEAREST } else { 0 };
        Self { packer, tilemap, milliseconds, ranked, facts, last: None, flags }
    }

    /// Adds a tile in a cell, or `shift` away from it.
    pub(super) fn tile(
        &mut self,
        layer: &MapLayer,
        (cell, shift): (IVec2, Vec2),
        tile: MapTile,
        opacity: f32,
        rank: Rank,
    ) {
        let Some(def) = self.tilemap.def(tile) else { return };
        let shown = self.frame_of(tile, def);
        let Some(look) = self.look(Some(shown.image), Some(shown.region)) else { return };
        // A frame of an animation takes the size of the tile that it stands in for.
        let quad = def.quad_in_cell(tile, layer.cell_size);
        let corners = [quad.corner, quad.point(Vec2::ONE)];
        grow(&mut self.facts.spread, corners);
        let origin = on_pixel(layer.corner_of(cell) + shift, layer.cell_size);
        let turn = if tile.flips()[2] { Quad::TRANSPOSED } else { 0 };
        let (color, tinted) = paint(layer, opacity);
        self.add(look, corners.map(|corner| origin + corner), color, turn | tinted, rank);
    }

    /// Adds a rectangle of one colour.
    pub(super) fn fill(&mut self, Rect { min, max }: Rect, color: Color, rank: Rank) {
        if let Some(look) = self.look(None, Some(WHITE)) {
            self.add(look, [min, max], color, 0, rank);
        }
    }

    /// The tile that is shown for one now.
    fn frame_of(&mut self, tile: MapTile, def: &'a TileDef) -> &'a TileDef {
        if def.animation.is_empty() {
            return def;
        }
        let lengths = def.animation.iter().map(|frame| u64::from(frame.1));
        if let Some(into_loop) = self.milliseconds.checked_rem(lengths.clone().sum()) {
            let mut now = self.milliseconds - into_loop..self.milliseconds - into_loop;
            for length in lengths {
                now = now.end..now.end + length;
                if now.contains(&self.milliseconds) {
                    break;
                }
            }
            let lasts = &mut self.facts.lasts;
            *lasts = lasts.start.max(now.start)..lasts.end.min(now.end);
        }
        self.tilemap.def_at(tile, self.milliseconds).unwrap_or(def)
    }

    /// A part of an image, or else all of it. Gives nothing while the image loads.
    pub(super) fn look(&mut self, id: Option<AssetId>, region: Option<Region>) -> Option<Look<'p>> {
        let catalog = self.packer.catalog;
        let (_, found) = self.last.filter(|last| last.0 == id).unwrap_or_else(|| {
            let found = placed(catalog, id);
            if !self.facts.images.iter().any(|known| known.0 == id) {
                self.facts.images.push((id, found.map(|placed| placed.stamp)));
            }
            *self.last.insert((id, found))
        });
        let (placed, checks) = (found?, &*catalog.layout().images[&None]);
        let region = region.unwrap_or(placed.whole());
        let placeholder = Look { placed: checks, region: CHECKS, is_placeholder: true };
        match id {
            Some(_) if std::ptr::eq(placed, checks) => Some(placeholder),
            Some(image) if !lies_within(region, placed.size()) => {
                self.packer.report(Problem::TileOutside { image, size: placed.size(), region });
                Some(placeholder)
            }
            _ => Some(Look { placed, region, is_placeholder: false }),
        }
    }

    /// `corners` are those of the first texel and of the last.
    pub(super) fn add(
        &mut self,
        look: Look,
        corners: [Vec2; 2],
        color: Color,
        flags: u32,
        rank: Rank,
    ) {
        let [first, last] = corners;
        if !(first + last).is_finite() || self.ranked.len() >= MAX_TILES {
            return;
        }
        grow(&mut self.facts.bounds, corners);
        // Untinted, so that no tint can hide it.
        let (color, flags) = match look.is_placeholder {
            true => (bytes(Color::WHITE), Quad::NEAREST),
            false => (bytes(color), flags | self.flags),
        };
        let place = |texel: UVec2| {
            let share = texel.as_vec2() / look.region.size();
            let share = if flags & Quad::TRANSPOSED == 0 { share } else { vec2(share.y, share.x) };
            // Exact at both ends, where it meets its neighbours.
            Vec2::select(share.cmpeq(Vec2::ONE), last, first + (last - first) * share).into()
        };
        for part in look.placed.parts(look.region) {
            let end = part.start + UVec2::new(part.texels[2].into(), part.texels[3].into());
            let corners = [place(part.start), place(end)];
            let tile = Tile { corners, texels: part.texels, color, source: part.source | flags };
            self.ranked.push(Ranked { rank, tile });
        }
    }
}

fn grow(rect: &mut Option<Rect>, [a, b]: [Vec2; 2]) {
    let more = Rect { min: a.min(b), max: a.max(b) };
    *rect = Some(rect.map_or(more, |rect| union(rect, more)));
}

/// The nearest whole pixel, on which the editors draw. Steps that are not whole would then leave
/// gaps, so with those the point stays.
pub(super) fn on_pixel(point: Vec2, step: Vec2) -> Vec2 {
    if step == step.floor() { (point + 0.5).floor() } else { point }
}

/// The colour of something in a layer, and the flag that goes with it.
pub(super) fn paint(layer: &MapLayer, opacity: f32) -> (Color, u32) {
    let a = (f32::from(layer.tint.a) * layer.opacity.min(1.0) * opacity.min(1.0) + 0.5) as u8;
    (Color { a, ..layer.tint }, if layer.tint == Color::WHITE { 0 } else { Tile::TINTED })
}
