//! The cells of a tile grid, in chunks that snapshots share until one of them is written.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use engine_core::{IVec2, Rng, UVec2, Vec2, uvec2};

use super::rows::Rows;
use super::sweep::Sweep;
use super::tile::{Site, Tile};
use super::{TerrainError, digest};
use crate::convex::Convex;
use crate::limits;

pub(crate) const MAX_SIDE: u32 = 65_536;
pub(crate) const MAX_CELLS: u64 = 4096 * 4096;
/// The side of a chunk, in cells.
const CHUNK: u32 = 64;

/// For each cell, the place of its tile among the kinds.
type Chunk = [[u8; CHUNK as usize]; CHUNK as usize];

/// The tiles of a [`Terrain`](crate::Terrain). Cell (0, 0) is at the top left.
///
/// A clone shares its cells, so a snapshot of a large level costs no more than one of a small.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let mut grid = TileGrid::from_rows(Vec2::splat(16.0), [
///     r"..---.....",
///     r"....../#\.",
///     r"##########",
/// ])?;
/// let cell = grid.cell_at(vec2(40.0, 36.0));
/// assert_eq!((cell, grid.get(cell)), (ivec2(2, 2), Tile::Solid));
/// grid.set(cell, Tile::Empty)?;
///
/// World::new().spawn((Position(Vec2::ZERO), Terrain::tiles(grid)));
/// # Ok::<(), TerrainError>(())
/// ```
#[derive(Clone)]
pub struct TileGrid(Arc<Cells>);

#[derive(Clone)]
struct Cells {
    size: UVec2,
    tile_size: Vec2,
    /// Row by row. One that was never written is all empty.
    chunks: Vec<Option<Arc<Chunk>>>,
    /// Each tile and how many cells hold it. The first is always `Empty`. The order depends on the
    /// history, so nothing else may.
    kinds: Vec<(Tile, u32)>,
    /// A sum with a term for each cell, so that a write can bring it up to date.
    print: u64,
    /// The stored form, kept because the state hash reads it every time. It follows from the rest.
    rows: OnceLock<Arc<Rows>>,
}

impl TileGrid {
    /// An empty grid of `size` columns and rows, each cell `tile_size` pixels.
    ///
    /// It refuses more than 65,536 cells a side, or 16,777,216 in all.
    pub fn new(tile_size: Vec2, size: UVec2) -> Result<Self, TerrainError> {
        let names = ["the tiles' width", "the tiles' height"];
        let checked = limits::TILE_SIZE.check_pair(names, tile_size);
        checked.map_err(|error| TerrainError::new("the tile grid", error))?;
        let (UVec2 { x, y }, cells) = (size, u64::from(size.x) * u64::from(size.y));
        if cells == 0 || cells > MAX_CELLS || size.max_element() > MAX_SIDE {
            let cause = format_args!(
                "it is {x} by {y} cells, and must have from 1 to {MAX_SIDE} a side and at most \
                 {MAX_CELLS} in all."
            );
            return Err(TerrainError::new("the tile grid", cause));
        }
        Ok(Self(Arc::new(Cells {
            size,
            tile_size,
            chunks: vec![None; (x.div_ceil(CHUNK) * y.div_ceil(CHUNK)) as usize],
            kinds: vec![(Tile::Empty, x * y)],
            print: digest((size, tile_size)),
            rows: OnceLock::new(),
        })))
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The width and height of a cell, in pixels.
    pub fn tile_size(&self) -> Vec2 {
        self.0.tile_size
    }

    /// The cell that holds a point, which is measured from the entity's position. It may be outside
    /// the grid, and is for NaN.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        (point / self.tile_size()).floor().map(|n| if n.is_nan() { -1.0 } else { n }).as_ivec2()
    }

    /// The tile in a cell. Outside the grid all is empty.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        self.inside(cell).map_or(Tile::Empty, |cell| self.0.kinds[usize::from(self.0.kind(cell))].0)
    }

    /// Puts a tile in a cell. The next query or step sees it.
    ///
    /// It refuses a cell outside the grid, a slope's height outside 0 to 1, and a 256th different
    /// tile besides `Empty`.
    pub fn set(&mut self, cell: IVec2, tile: Tile) -> Result<(), TerrainError> {
        let refuse =
            |cause: &dyn fmt::Display| TerrainError::new(&format!("the tile at {cell}"), cause);
        let UVec2 { x: columns, y: rows } = self.size();
        let Some(UVec2 { x, y }) = self.inside(cell) else {
            return Err(refuse(&format_args!(
                "it is outside the grid, which is {columns} by {rows} cells."
            )));
        };
        tile.check().map_err(|error| refuse(&error))?;
        if self.get(cell) == tile {
            return Ok(());
        }
        self.fill(y, x..x + 1, tile).map_err(|cause| refuse(&cause))
    }

    /// Writes checked tiles along a row, from a cell on. They all lie inside the grid.
    pub(crate) fn set_row(&mut self, first: IVec2, tiles: &[Tile]) -> Result<(), TerrainError> {
        let (first, mut done, mut outcome) = (first.as_uvec2(), 0, Ok(()));
        while let Some(&tile) = tiles.get(done as usize) {
            let kind = |step: u32| self.0.kind(uvec2(first.x + step, first.y));
            let rest = (done..).zip(&tiles[done as usize..]);
            let count = rest.take_while(|&(n, &it)| it == tile && kind(n) == kind(done)).count();
            let columns = first.x + done..first.x + done + count as u32;
            if self.0.kinds[usize::from(kind(done))].0 != tile {
                outcome = outcome.and(self.fill(first.y, columns, tile));
            }
            done += count as u32;
        }
        outcome.map_err(|cause| TerrainError::new("the tile grid", cause))
    }

    #[inline]
    fn inside(&self, cell: IVec2) -> Option<UVec2> {
        Some(cell.as_uvec2()).filter(|cell| cell.cmplt(self.size()).all())
    }

    /// Writes a checked tile over cells of one row that are all alike.
    pub(super) fn fill(
        &mut self,
        row: u32,
        columns: Range<u32>,
        tile: Tile,
    ) -> Result<(), &'static str> {
        let cells = Arc::make_mut(&mut self.0);
        let (count, old) =
            (columns.end - columns.start, usize::from(cells.kind(uvec2(columns.start, row))));
        let (old_key, key) = (cells.kinds[old].0.key(), tile.key());
        let is_free = |&n: &usize| cells.kinds[n].1 == if n == old { count } else { 0 };
        let known = cells.kinds.iter().position(|kind| kind.0.key() == key);
        let place =
            known.or_else(|| (1..cells.kinds.len()).find(is_free)).unwrap_or(cells.kinds.len());
        let kind = u8::try_from(place)
            .map_err(|_| "a grid holds at most 255 different tiles. Round the slopes' heights.")?;
        cells.kinds.resize(cells.kinds.len().max(place + 1), (tile, 0));
        cells.kinds[old].1 -= count;
        cells.kinds[place] = (tile, cells.kinds[place].1 + count);

        // A cell's term is its tile's noise times the step in another noise from this cell to the
        // next, so that the terms of a run add up to one such product.
        let noise = |n: u64| Rng::new(n).bits();
        let [from, to] =
            [columns.start, columns.end].map(|x| noise((row * cells.size.x + x).into()));
        let change = noise(!key).wrapping_sub(noise(!old_key)).wrapping_mul(to.wrapping_sub(from));
        cells.print = cells.print.wrapping_add(change);
        cells.rows.take();

        for first in (columns.start / CHUNK * CHUNK..columns.end).step_by(CHUNK as usize) {
            let place = cells.chunk_of(uvec2(first, row));
            let chunk = cells.chunks[place].get_or_insert_with(|| Arc::new([[0; _]; _]));
            let [from, to] =
                [columns.start, columns.end].map(|x| x.saturating_sub(first).min(CHUNK) as usize);
            Arc::make_mut(chunk)[(row % CHUNK) as usize][from..to].fill(kind);
        }
        Ok(())
    }

    /// The different tiles that it holds, in no fixed order.
    pub(super) fn kinds(&self) -> impl Iterator<Item = Tile> {
        self.0.kinds.iter().filter(|kind| kind.1 > 0).map(|kind| kind.0)
    }

    /// Visits a row's stretches of one tile, with their lengths.
    pub(super) fn runs(&self, row: u32, mut visit: impl FnMut(Tile, u32)) {
        let cells = &*self.0;
        let (mut kind, mut length) = (cells.kind(uvec2(0, row)), 0);
        for first in (0..cells.size.x).step_by(CHUNK as usize) {
            let chunk = cells.chunks[cells.chunk_of(uvec2(first, row))].as_deref();
            let kinds = chunk.map_or(&[0; _], |chunk| &chunk[(row % CHUNK) as usize]);
            let width = (cells.size.x - first).min(CHUNK);
            if *kinds == [kind; _] {
                length += width;
                continue;
            }
            for &next in &kinds[..width as usize] {
                if next != kind {
                    visit(cells.kinds[usize::from(kind)].0, length);
                    (kind, length) = (next, 0);
                }
                length += 1;
            }
        }
        visit(cells.kinds[usize::from(kind)].0, length);
    }

    pub(super) fn stored(&self) -> &Rows {
        self.0.rows.get_or_init(|| Arc::new(Rows::of(self)))
    }

    pub(super) fn print(&self) -> u64 {
        self.0.print
    }

    /// Goes lane by lane across the axis on which the sweep moves most, or by rows if it is still.
    pub(super) fn walk(
        &self,
        position: Vec2,
        sweep: &mut Sweep,
        visit: &mut impl FnMut(Convex) -> f32,
    ) {
        let cells = &*self.0;
        let pitch = cells.tile_size.to_array().map(f64::from);
        let pace = |axis: usize| sweep.motion[axis].abs() / pitch[axis];
        let (along, across) = if pace(0) > pace(1) { (0, 1) } else { (1, 0) };
        let reach = |axis: usize, (low, high): (f64, f64)| {
            let last = cells.size[axis] - 1;
            [low, high].map(|at| ((at / pitch[axis]) as u32).min(last))
        };
        let [first, last] = reach(along, sweep.cover(along, (sweep.start, sweep.end)));
        for step in 0..=last.saturating_sub(first) {
            let lane = if sweep.motion[along] < 0.0 { last - step } else { first + step };
            let [low, high] = [lane, lane + 1].map(|edge| f64::from(edge) * pitch[along]);
            // Only the first lane can be missed by rounding. Any other is past the end.
            let Some(times) = sweep.level_with(along, low, high) else {
                if step == 0 { continue } else { break }
            };
            let [mut next, end] = reach(across, sweep.cover(across, times));
            while next <= end {
                let cell = if along == 0 { uvec2(lane, next) } else { uvec2(next, lane) };
                if cells.chunks[cells.chunk_of(cell)].is_none() {
                    next |= CHUNK - 1;
                } else if cells.kind(cell) != 0
                    && let Some(piece) = self.site(cell, position).piece()
                {
                    sweep.shorten(visit(piece));
                }
                next += 1;
            }
        }
    }

    fn site(&self, cell: UVec2, position: Vec2) -> Site {
        let tiles =
            [-1, 0, 1].map(|y| [-1, 0, 1].map(|x| self.get(cell.as_ivec2() + IVec2 { x, y })));
        Site { tiles, column: cell.x, row: cell.y, position, tile_size: self.tile_size() }
    }
}

impl Cells {
    #[inline]
    fn chunk_of(&self, cell: UVec2) -> usize {
        (cell.y / CHUNK * self.size.x.div_ceil(CHUNK) + cell.x / CHUNK) as usize
    }

    #[inline]
    fn kind(&self, cell: UVec2) -> u8 {
        let chunk = self.chunks[self.chunk_of(cell)].as_deref();
        chunk.map_or(0, |chunk| chunk[(cell.y % CHUNK) as usize][(cell.x % CHUNK) as usize])
    }
}

impl PartialEq for TileGrid {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.print() == other.print() && self.stored() == other.stored())
    }
}

impl fmt::Debug for TileGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut grid = f.debug_struct("TileGrid");
        grid.field("size", &self.size())
            .field("tile_size", &self.tile_size())
            .finish_non_exhaustive()
    }
}
