//! The layers that share one grid, and what they come to together in a chunk.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine_core::{IVec2, MapLayer, MapTile, MapView, Projection, TileDef, Vec2, ivec2, vec2};

use super::kinds::{Kinds, Ledger, Part};
use crate::Tile;
use crate::terrain::{MAX_CELLS, MAX_SIDE, Shard};

pub(super) const CHUNK: i32 = MapLayer::CHUNK;
const AREA: usize = (CHUNK * CHUNK) as usize;

pub(super) struct Lattice<'a> {
    /// Never empty. With each, whether its tiles need looking at.
    layers: Vec<(Kinds<'a>, bool)>,
    /// The first chunk of one `TileGrid`, and its size in chunks. Others tile the plane from there.
    first: IVec2,
    size: IVec2,
}

/// What a chunk has of one surface.
pub(super) struct Patch {
    /// Row by row.
    pub(super) tiles: Box<[Tile; AREA]>,
    /// What no tile stands for, from the chunk's first corner.
    pub(super) shards: Vec<Shard>,
    /// What lies next to those, and belongs to another terrain.
    pub(super) around: Vec<Shard>,
    /// For each row, a bit for each cell that has shards.
    loose: [u32; CHUNK as usize],
}

fn cell_of(place: usize) -> IVec2 {
    ivec2(place as i32 % CHUNK, place as i32 / CHUNK)
}

impl<'a> Lattice<'a> {
    pub(super) fn all(view: MapView<'a>) -> Vec<Self> {
        let mut lattices: Vec<Self> = Vec::new();
        let grid = |layer: &MapLayer| (layer.cell_size, layer.offset, layer.projection);
        let collides =
            |def: &TileDef| !def.shapes.is_empty() || view.map.solidity_of_tile(def).is_some();
        let has_solid_tiles = view.tilemap.tiles().iter().any(collides);
        for kinds in view.layers().filter_map(Kinds::of) {
            let own = grid(kinds.layer.data);
            let has_tiles = has_solid_tiles || kinds.mark_of_tiles().is_some();
            match lattices.iter_mut().find(|it| grid(it.data()) == own) {
                Some(lattice) => lattice.layers.push((kinds, has_tiles)),
                None => lattices.push(Self {
                    layers: vec![(kinds, has_tiles)],
                    first: IVec2::ZERO,
                    size: IVec2::ONE,
                }),
            }
        }
        lattices.iter_mut().for_each(|lattice| lattice.measure(view));
        lattices
    }

    /// One grid covers the level and all its tiles, if a grid can be so large.
    fn measure(&mut self, view: MapView<'_>) {
        let bounds = view.level.bounds;
        let ends = [bounds.min, bounds.max - self.data().cell_size * 0.5];
        let ends = ends.map(|end| self.data().cell_at(end).div_euclid(IVec2::splat(CHUNK)));
        let own = self.layers.iter().flat_map(|(kinds, _)| kinds.layer.data.chunks());
        let grow = |(low, high): (IVec2, IVec2), chunk| (low.min(chunk), high.max(chunk));
        let (low, high) =
            own.chain(ends).filter(|&it| is_near(it)).fold((IVec2::MAX, IVec2::MIN), grow);
        if low.cmple(high).all() {
            let (most, side) = ((MAX_CELLS / AREA as u64) as i32, MAX_SIDE as i32 / CHUNK);
            let size = (high - low + 1).min(IVec2::splat(side));
            let rows = size.y.min((most / size.x).max(most.isqrt()));
            (self.first, self.size) = (low, ivec2(size.x.min(most / rows), rows));
        }
    }

    /// Its first layer, whose grid is that of all.
    pub(super) fn data(&self) -> &'a MapLayer {
        self.layers[0].0.layer.data
    }

    /// What tells it from the level's others.
    pub(super) fn number(&self) -> u32 {
        self.layers[0].0.layer.index as u32
    }

    /// The first chunk and the size, in chunks, of the grid that holds a chunk.
    pub(super) fn grid_of(&self, chunk: IVec2) -> (IVec2, IVec2) {
        (chunk - (chunk - self.first).rem_euclid(self.size), self.size)
    }

    /// The chunks that hold anything, row by row.
    pub(super) fn chunks(&self) -> Vec<IVec2> {
        let mut chunks: Vec<_> = self.layers.iter().flat_map(|it| it.0.layer.chunks()).collect();
        chunks.sort_by_key(|chunk| (chunk.y, chunk.x));
        chunks.dedup();
        chunks
    }

    /// By the surface's place in the ledger.
    pub(super) fn patches(&mut self, chunk: IVec2, ledger: &mut Ledger) -> BTreeMap<usize, Patch> {
        let mut patches = BTreeMap::new();
        for (kinds, has_tiles) in self.layers.iter_mut().filter(|it| it.0.layer.has_chunk(chunk)) {
            let layer = kinds.layer;
            let mut lay_runs = |cells: &[(MapTile, u32)]| {
                let mut first = 0;
                for run in cells.chunk_by(|a, b| a == b) {
                    if run[0] != (MapTile::EMPTY, 0) && !ledger.is_spent() {
                        for part in &*kinds.parts(run[0].0, run[0].1, ledger) {
                            let patch = patches.entry(part.surface).or_insert_with(Patch::new);
                            for place in first..first + run.len() {
                                patch.lay(part, (place, Vec2::ZERO), &kinds.frame, ledger);
                            }
                        }
                    }
                    first += run.len();
                }
            };
            lay_runs(&layer.chunk_values(chunk).map(|value| (MapTile::EMPTY, value)));
            if *has_tiles {
                lay_runs(&layer.chunk_tiles(chunk).map(|tile| (tile, 0)));
                for stamp in layer.chunk_stamps(chunk) {
                    let cell = stamp.cell - chunk * CHUNK;
                    let place = (cell.y * CHUNK + cell.x) as usize;
                    for part in &*kinds.parts(stamp.tile, 0, ledger) {
                        let patch = patches.entry(part.surface).or_insert_with(Patch::new);
                        patch.lay(part, (place, stamp.shift), &kinds.frame, ledger);
                    }
                }
            }
        }
        for (&surface, patch) in &mut patches {
            if self.data().projection != Projection::Orthogonal {
                patch.loosen_rows(&self.layers[0].0.frame, ledger);
            }
            if !patch.shards.is_empty() && !ledger.is_spent() {
                self.surround(patch, surface, chunk, ledger);
            }
        }
        patches
    }

    /// Collects what touches a patch's shards: the grid's tiles, and all in the next chunks.
    fn surround(&mut self, patch: &mut Patch, surface: usize, chunk: IVec2, ledger: &mut Ledger) {
        let is_upright = self.data().projection == Projection::Orthogonal;
        for y in -1..=CHUNK {
            let rows = (y - 1..=y + 1).filter_map(|y| patch.loose.get(usize::try_from(y).ok()?));
            let row = rows.fold(0, |all, &row| all | u64::from(row));
            // Bit n is now for the column n − 1.
            let near = row | row << 1 | row << 2;
            for cell in (-1..=CHUNK).filter(|x| near >> (x + 1) & 1 != 0).map(|x| ivec2(x, y)) {
                let is_inside = cell.min_element() >= 0 && cell.max_element() < CHUNK;
                for (kinds, _) in self.layers.iter_mut().filter(|_| is_upright || !is_inside) {
                    let at = chunk * CHUNK + cell;
                    let held = [(kinds.layer.tile(at), 0), (MapTile::EMPTY, kinds.layer.value(at))];
                    let parts: [Rc<[Part]>; 2] = held.map(|it| kinds.parts(it.0, it.1, ledger));
                    let is_other =
                        |it: &&Part| it.surface == surface && (it.tile.is_some() || !is_inside);
                    let shards = parts
                        .iter()
                        .flat_map(|it| it.iter().filter(is_other))
                        .flat_map(|it| &it.shards);
                    let corner = kinds.frame.from_grid(cell.as_vec2());
                    // A shard has eight neighbours or so, and they are not kept.
                    let (had, more) = (patch.around.len(), shards.clone().count());
                    if !ledger.spend((had + more) / 8 - had / 8) {
                        return;
                    }
                    patch.around.extend(shards.map(|shard| shard.moved(corner)));
                }
            }
        }
    }
}

/// Whether a chunk is within 2²⁴ cells of the origin, beyond which an `f32` cannot tell cells apart.
pub(super) fn is_near(chunk: IVec2) -> bool {
    chunk.abs().max_element() < (1 << 24) / CHUNK
}

impl Patch {
    pub(super) fn new() -> Self {
        let tiles = Box::new([Tile::Empty; AREA]);
        Self { tiles, shards: Vec::new(), around: Vec::new(), loose: [0; _] }
    }

    fn lay(
        &mut self,
        part: &Part,
        (place, shift): (usize, Vec2),
        frame: &MapLayer,
        ledger: &mut Ledger,
    ) {
        match (part.tile.filter(|_| shift == Vec2::ZERO), &mut self.tiles[place]) {
            (Some(new), old @ Tile::Empty) | (Some(new @ Tile::Solid), old) => *old = new,
            (Some(new), old) if *old == new || *old == Tile::Solid => {}
            _ if !ledger.spend(part.shards.len().max(1)) => {}
            _ => {
                let cell = cell_of(place);
                let corner = frame.from_grid(cell.as_vec2()) + shift;
                self.shards.extend(part.shards.iter().map(|shard| shard.moved(corner)));
                self.loose[cell.y as usize] |= 1 << cell.x;
            }
        }
    }

    /// A grid has no diamonds, so each stretch of solid cells becomes a shard.
    fn loosen_rows(&mut self, frame: &MapLayer, ledger: &mut Ledger) {
        for (y, row) in self.tiles.chunks(CHUNK as usize).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let [left, right, top] = [x, x + run.len(), y].map(|n| n as f32);
                if run[0] == Tile::Solid && ledger.spend(1) {
                    let corners =
                        [(left, top), (right, top), (right, top + 1.0), (left, top + 1.0)];
                    let corners = corners.map(|(x, y)| frame.from_grid(vec2(x, y)));
                    self.shards.extend(Shard::new(&corners, false));
                    self.loose[y] |= (u32::MAX >> (CHUNK as usize - run.len())) << x;
                }
                x += run.len();
            }
        }
        self.tiles.fill(Tile::Empty);
    }
}
