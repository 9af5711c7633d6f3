//! An unbounded grid, folded into a table and filled by a counting sort.
//!
//! A body is filed once, under the cell of its top left corner, and is no larger than a cell. Cell
//! (x, y) has the key `x + y × stride`, modulo the size of the table. So a stretch of a row is one
//! slice, and the memory depends on the number of bodies and not on how far apart they are.
//! Distant cells that share a key cost only a failed test.

use engine_core::{Vec2, vec2};
use wide::f32x4;

use super::Proxy;
use super::pairs::{Bounds, Member, Pairs};

/// Looking up a row costs about as much as testing this many members.
const ROW_COST: f32 = 8.0;

#[derive(Default)]
pub(super) struct Grid {
    /// In the order of their keys.
    members: Vec<Member>,
    unsorted: Vec<Member>,
    /// Where the members of each key start, and then where the last ones end.
    starts: Vec<u32>,
    mask: u32,
    stride: u32,
    cell: f64,
    cells_per_pixel: f64,
    total_size: Vec2,
}

impl Grid {
    /// Empties the grid, to take `count` bodies of at most `size`.
    pub(super) fn begin(&mut self, count: usize, size: f32) {
        let keys = (2 * count).next_power_of_two().max(64);
        self.mask = keys as u32 - 1;
        // Steps of the golden ratio spread the rows evenly, whatever the shape of the crowd.
        self.stride = (keys as f64 * 0.618_033_988_75) as u32 | 1;
        // A little over, so that rounding cannot put bodies that touch two cells apart.
        self.cell = f64::from(size) * 1.002;
        self.cells_per_pixel = 1.0 / self.cell;
        self.total_size = Vec2::ZERO;
        self.unsorted.clear();
        self.starts.clear();
        self.starts.resize(keys + 1, 0);
    }

    #[inline]
    pub(super) fn add(&mut self, &Proxy { min, max, body }: &Proxy) {
        let row = self.cell_of(min.y.into()) as u32;
        let key = self.key(self.cell_of(min.x.into()) as u32, row);
        let bounds = Bounds(f32x4::from_array([min.x, min.y, -max.x, -max.y]));
        self.starts[key as usize] += 1;
        self.total_size += max - min;
        self.unsorted.push(Member { bounds, body, row, key });
    }

    pub(super) fn finish(&mut self) {
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        self.members.resize(self.unsorted.len(), Member::default());
        for member in self.unsorted.iter().rev() {
            let start = &mut self.starts[member.key as usize];
            *start -= 1;
            self.members[*start as usize] = *member;
        }
    }

    /// Finds the pairs of its own members. Each looks right and at the three cells below, so each
    /// pair is met once.
    pub(super) fn pair_within(&self, pairs: &mut Pairs) {
        pairs.begin(self.members.len());
        for (place, member) in self.members.iter().enumerate() {
            let (beside, wrapped) = self.stretch(member.key, 2);
            let later = &beside[place + 1 - self.starts[member.key as usize] as usize..];
            let (below, wrapped_below) = self.stretch(self.key(member.key + self.mask, 1), 3);
            pairs.collect(member, later, |_| true);
            pairs.collect(member, below, |_| true);
            if wrapped.len() + wrapped_below.len() > 0 {
                pairs.collect(member, wrapped, |_| true);
                pairs.collect(member, wrapped_below, |_| true);
            }
        }
    }

    /// Finds the pairs of one of its members, which comes first, and one of `other`'s.
    pub(super) fn pair_with(&self, other: &Self, pairs: &mut Pairs) {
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
        let [min_x, min_y, max_x, max_y] = asker.bounds.0.to_array().map(f64::from);
        let (left, top) = (self.cell_of(min_x - self.cell), self.cell_of(min_y - self.cell));
        let (columns, rows) = (self.cell_of(-max_x) - left + 1, self.cell_of(-max_y) - top + 1);
        if self.cost_of_cells(vec2(columns as f32, rows as f32)) >= self.members.len() as f32 {
            return pairs.collect(asker, &self.members, |_| true);
        }
        for row in (top..top + rows).map(|row| row as u32) {
            let (members, wrapped) = self.stretch(self.key(left as u32, row), columns as u32);
            // Two rows of a wide search can share keys, and would each find the other's members.
            pairs.collect(asker, members, |member| member.row == row);
            if !wrapped.is_empty() {
                pairs.collect(asker, wrapped, |member| member.row == row);
            }
        }
    }

    /// Roughly the tests that it takes for each of its members to search `other`.
    fn cost_of_asking(&self, other: &Self) -> f32 {
        let count = self.members.len() as f32;
        let cells = self.total_size / count * other.cells_per_pixel as f32 + 2.0;
        count * (ROW_COST + other.cost_of_cells(cells).min(other.members.len() as f32))
    }

    /// At least the number of members whenever a row would lap the table.
    fn cost_of_cells(&self, cells: Vec2) -> f32 {
        cells.y * (ROW_COST + cells.x)
    }

    /// The members of `length` keys from `key` on: up to the end of the table, and from its start.
    #[inline]
    fn stretch(&self, key: u32, length: u32) -> (&[Member], &[Member]) {
        let start = |key: u32| self.starts[key as usize] as usize;
        let (end, keys) = (key + length, self.mask + 1);
        if end <= keys {
            (&self.members[start(key)..start(end)], &[])
        } else {
            (&self.members[start(key)..], &self.members[..start(end - keys)])
        }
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
