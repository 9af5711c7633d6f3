//! Shares bodies out among grids by size.

use engine_core::{Rect, Vec2};

use super::Proxy;
use super::grid::{Grid, Layout};
use super::pairs::{Bounds, Member};

/// Sizes are counted by their power of two, from 1 px up. No body's bounds reach 2⁴⁸ px.
const OCTAVES: usize = 48;

/// An octave joins the grid below it only while a cell stays within this many times the area that
/// the average member needs.
const MAX_WASTE: f32 = 6.0;

/// Nor do a few large bodies coarsen the cells of more than this many times as many small ones.
const MAX_MAJORITY: f32 = 16.0;

/// Grids from the finest to the coarsest. They share their memory, which therefore depends on the
/// number of bodies alone, and one counting sort fills them all.
#[derive(Default)]
pub(crate) struct Levels {
    layouts: Vec<Layout>,
    /// In the order of their grids, and then of their keys.
    members: Vec<Member>,
    /// Where the members of each key of each grid start, and then where the last ones end.
    starts: Vec<u32>,
    /// For each proxy, its place in `starts`, and its row.
    cells: Vec<(u32, u32)>,
}

impl Levels {
    pub(super) fn grids(&self) -> impl Iterator<Item = Grid<'_>> {
        self.layouts.iter().map(|layout| Grid::new(layout, &self.starts, &self.members))
    }

    /// Visits the solids whose bounds overlap an area, and returns how many it looked at.
    pub(crate) fn each_in(&self, area: Rect, mut visit: impl FnMut(u32)) -> usize {
        let (area, mut tested) = (Bounds::new(area.min, area.max), 0);
        for grid in self.grids() {
            grid.candidates(area, |members, row| {
                tested += members.len();
                let near = members.iter().filter(|member| area.overlaps(member.bounds));
                near.filter(|it| row.is_none_or(|row| row == it.row))
                    .for_each(|it| visit(it.solid));
            });
        }
        tested
    }

    pub(crate) fn build(&mut self, proxies: &[Proxy]) {
        let level_of = self.plan(proxies);
        self.starts.clear();
        self.starts.reserve(Layout::most_keys(proxies.len(), OCTAVES) + 1);
        self.starts.resize(self.layouts.last().map_or(0, Layout::end) + 1, 0);
        let starts = &mut self.starts[..];

        self.cells.clear();
        self.cells.extend(proxies.iter().map(|proxy| {
            let cell = self.layouts[level_of[measure(proxy).0]].locate(proxy.min);
            starts[cell.0 as usize] += 1;
            cell
        }));
        let mut end = 0;
        for count in &mut *starts {
            end += *count;
            *count = end;
        }
        self.members.resize(proxies.len(), Member::default());
        for (proxy, &(key, row)) in proxies.iter().zip(&self.cells).rev() {
            let start = &mut starts[key as usize];
            *start -= 1;
            let (bounds, solid) = (Bounds::new(proxy.min, proxy.max), proxy.solid);
            self.members[*start as usize] = Member { bounds, solid, row, key };
        }
    }

    /// Lays out the grids, and returns the one for each octave.
    fn plan(&mut self, proxies: &[Proxy]) -> [usize; OCTAVES] {
        let mut octaves = [Crowd::default(); OCTAVES];
        for proxy in proxies {
            let (octave, largest) = measure(proxy);
            octaves[octave].add(Crowd { count: 1, largest, total_size: proxy.max - proxy.min });
        }

        self.layouts.clear();
        self.layouts.reserve(OCTAVES);
        let mut level_of = [0; OCTAVES];
        // The level being filled, and the sum of 1 / size² over its members.
        let (mut level, mut fineness) = (Crowd::default(), 0.0);
        for (octave, crowd) in octaves.into_iter().enumerate().filter(|(_, crowd)| crowd.count > 0)
        {
            let (members, joining) = (level.count as f32, crowd.count as f32);
            let area = crowd.largest * crowd.largest;
            if members > joining * MAX_MAJORITY
                || fineness * area + joining > (members + joining) * MAX_WASTE
            {
                self.close(level);
                (level, fineness) = (Crowd::default(), 0.0);
            }
            level.add(crowd);
            fineness += joining / area;
            level_of[octave] = self.layouts.len();
        }
        if level.count > 0 {
            self.close(level);
        }
        level_of
    }

    fn close(&mut self, Crowd { count, largest, total_size }: Crowd) {
        let first_key = self.layouts.last().map_or(0, Layout::end);
        self.layouts.push(Layout::new(first_key, count, largest, total_size / count as f32));
    }
}

#[derive(Clone, Copy, Default)]
struct Crowd {
    count: usize,
    largest: f32,
    total_size: Vec2,
}

impl Crowd {
    #[inline]
    fn add(&mut self, more: Self) {
        self.count += more.count;
        self.total_size += more.total_size;
        if more.largest > self.largest {
            self.largest = more.largest;
        }
    }
}

/// The octave and the size of a body's bounds.
#[inline]
fn measure(proxy: &Proxy) -> (usize, f32) {
    let size = (proxy.max - proxy.min).max_element().max(1.0);
    let exponent = (size.to_bits() >> 23) as usize - 127;
    (exponent.min(OCTAVES - 1), size)
}
