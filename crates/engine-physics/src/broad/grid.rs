//! An unbounded grid, folded into a table.
//!
//! A body is filed once, under the cell of its top left corner, and is no larger than a cell. Cell
//! (x, y) has the key `x + y × stride`, modulo the size of the table. So a stretch of a row is one
//! slice, and the memory depends on the number of bodies and not on how far apart they are.
//! Distant cells that share a key cost only a failed test.

use engine_core::{Vec2, vec2};

use super::hits::{ASKERS, Hits, Queue};
use super::pairs::{Bounds, Member, Pairs};

/// Looking up a row costs about as much as testing this many members.
const ROW_COST: f32 = 8.0;

/// Beyond every solid, and within what [`Layout::cell_of`] can count.
const FAR: f64 = 1e15;

const MIN_KEYS: usize = 64;

/// How a grid turns places into keys.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where its keys begin in the table that all grids share.
    first_key: u32,
    mask: u32,
    stride: u32,
    cell: f64,
    cells_per_pixel: f64,
    mean_size: Vec2,
    /// That of all its members, or zero.
    clan: u32,
}

impl Layout {
    /// For `count` bodies, none larger than `largest`.
    pub(super) fn new(
        first_key: usize,
        count: usize,
        largest: f32,
        mean_size: Vec2,
        clan: u32,
    ) -> Self {
        let keys = (2 * count).next_power_of_two().max(MIN_KEYS);
        // Steps of the golden ratio spread the rows evenly, whatever the shape of the crowd.
        let stride = (keys as f64 * 0.618_033_988_75) as u32 | 1;
        // A little over, so that rounding cannot put bodies that touch two cells apart.
        let cell = f64::from(largest) * 1.002;
        let (first_key, mask) = (first_key as u32, keys as u32 - 1);
        Self { first_key, mask, stride, cell, cells_per_pixel: 1.0 / cell, mean_size, clan }
    }

    /// The most keys that this many bodies can need in this many grids.
    pub(super) fn most_keys(bodies: usize, grids: usize) -> usize {
        4 * bodies + MIN_KEYS * grids.min(bodies)
    }

    /// Where its keys end in the shared table.
    pub(super) fn end(&self) -> usize {
        (self.first_key + self.mask + 1) as usize
    }

    /// The place in the shared table, and the row, of the cell that holds `corner`.
    #[inline]
    pub(super) fn locate(&self, corner: Vec2) -> (u32, u32) {
        let row = self.cell_of(corner.y.into()) as u32;
        (self.first_key + self.key(self.cell_of(corner.x.into()) as u32, row), row)
    }

    /// Adding 1.5 × 2⁵² leaves a float no bits for a fraction, so its low bits are the nearest
    /// whole number. Unlike `floor`, that is never a call.
    #[inline]
    fn cell_of(&self, coordinate: f64) -> i64 {
        (coordinate * self.cells_per_pixel + (3_u64 << 51) as f64).to_bits() as i64
    }

    #[inline]
    fn key(&self, column: u32, row: u32) -> u32 {
        column.wrapping_add(row.wrapping_mul(self.stride)) & self.mask
    }
}

/// One grid's part of the shared table.
pub(super) struct Grid<'a> {
    layout: Layout,
    /// For each of its keys and one more, a place in `all`.
    starts: &'a [u32],
    all: &'a [Member],
    members: &'a [Member],
}

impl<'a> Grid<'a> {
    pub(super) fn new(layout: &Layout, starts: &'a [u32], all: &'a [Member]) -> Self {
        let starts = &starts[layout.first_key as usize..=layout.end()];
        let members = &all[starts[0] as usize..starts[starts.len() - 1] as usize];
        Self { layout: *layout, starts, all, members }
    }

    pub(super) fn is_all_of(&self, clan: u32) -> bool {
        clan != 0 && clan == self.layout.clan
    }

    /// Finds the pairs of its own members. Each looks right and at the three cells below, so each
    /// pair is met once.
    pub(super) fn pair_within(&self, pairs: &mut Pairs) {
        if self.layout.clan != 0 {
            return;
        }
        pairs.begin(self.members.len());
        let start = |key: u32| self.starts[key as usize] as usize;
        let mut queue = Queue::default();
        let (mut hits, mut place) = (Hits::new(self.all, &mut queue), start(0));
        for askers in self.members.chunks(ASKERS) {
            for member in askers {
                place += 1;
                let key = member.key - self.layout.first_key;
                let under = self.layout.key(key.wrapping_sub(1), 1);
                if key < self.layout.mask && under + 1 < self.layout.mask {
                    hits.ask(member, place..start(key + 2), pairs);
                    hits.ask(member, start(under)..start(under + 3), pairs);
                    continue;
                }
                let ((beside, wrapped), (below, wrapped_below)) =
                    (self.stretch(key, 2), self.stretch(under, 3));
                for members in [&beside[place - start(key)..], below, wrapped, wrapped_below] {
                    pairs.collect(member, members, |_| true);
                }
            }
            hits.drain(pairs);
        }
    }

    /// Finds the pairs of one of its members, which comes first, and one of `other`'s.
    pub(super) fn pair_with(&self, other: &Self, pairs: &mut Pairs) {
        if self.is_all_of(other.layout.clan) {
            return;
        }
        let start = pairs.begin(self.members.len() + other.members.len());
        if self.cost_of_asking(other) <= other.cost_of_asking(self) {
            self.members.iter().for_each(|member| other.answer(member, pairs));
        } else {
            other.members.iter().for_each(|member| self.answer(member, pairs));
            pairs.since(start).iter_mut().for_each(|pair| pair.reverse());
        }
    }

    /// Pairs bounds of any size with the members that they overlap.
    fn answer(&self, asker: &Member, pairs: &mut Pairs) {
        self.candidates(asker.bounds, |members, row| match row {
            Some(row) => pairs.collect(asker, members, |member| member.row == row),
            None => pairs.collect(asker, members, |_| true),
        });
    }

    /// Visits stretches that hold every member that may overlap `bounds`. Where a row is given, only
    /// its members count: two rows of a wide search can share keys.
    #[inline(always)]
    pub(super) fn candidates(&self, bounds: Bounds, mut visit: impl FnMut(&[Member], Option<u32>)) {
        let layout = &self.layout;
        let [min_x, min_y, max_x, max_y] =
            bounds.0.to_array().map(|edge| f64::from(edge).clamp(-FAR, FAR));
        let [left, top] = [min_x, min_y].map(|min| layout.cell_of(min - layout.cell));
        let (columns, rows) = (layout.cell_of(-max_x) - left + 1, layout.cell_of(-max_y) - top + 1);
        // This also takes every search with a row that would lap the table.
        if cost_of_cells(vec2(columns as f32, rows as f32)) >= self.members.len() as f32 {
            return visit(self.members, None);
        }
        for row in (top..top + rows).map(|row| row as u32) {
            let (members, wrapped) = self.stretch(layout.key(left as u32, row), columns as u32);
            visit(members, Some(row));
            if !wrapped.is_empty() {
                visit(wrapped, Some(row));
            }
        }
    }

    /// Roughly the tests that it takes for each of its members to search `other`.
    fn cost_of_asking(&self, other: &Self) -> f32 {
        let cells = self.layout.mean_size * other.layout.cells_per_pixel as f32 + 2.0;
        let each = ROW_COST + cost_of_cells(cells).min(other.members.len() as f32);
        self.members.len() as f32 * each
    }

    /// The members of `length` keys from `key` on: up to the end of the table, and from its start.
    #[inline(always)]
    fn stretch(&self, key: u32, length: u32) -> (&'a [Member], &'a [Member]) {
        let start = |key: u32| self.starts[key as usize] as usize;
        let between = |from, to| &self.all[start(from)..start(to)];
        let (end, keys) = (key + length, self.layout.mask + 1);
        if end <= keys {
            (between(key, end), &[])
        } else {
            (between(key, keys), between(0, end - keys))
        }
    }
}

fn cost_of_cells(cells: Vec2) -> f32 {
    cells.y * (ROW_COST + cells.x)
}
