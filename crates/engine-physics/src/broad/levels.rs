//! Shares bodies out among grids by size.

use engine_core::{Rect, Reserve, Vec2};

use super::Proxy;
use super::grid::{Grid, Layout};
use super::hits::FEW;
use super::pairs::{Bounds, Member};
use crate::geometry::{greater, lesser};

/// Sizes are counted by their power of two, from 1 px up. No body's bounds reach 2⁴⁸ px.
const OCTAVES: usize = 48;

/// An octave joins the grid below it only while a cell stays within this many times the area that
/// the average member needs.
const MAX_WASTE: f32 = 6.0;

/// Nor do a few large bodies coarsen the cells of more than this many times as many small ones.
const MAX_MAJORITY: f32 = 16.0;

/// So many clans get grids of their own, counting those of no clan. Any more go with those.
const CLANS: usize = 5;

/// The proxies that are counted together if they are of one clan and one octave.
const RUN: usize = 32;

/// For each clan, grids from the finest to the coarsest. They share their memory, which therefore depends on the
/// number of bodies alone, and one counting sort fills them all.
#[derive(Default)]
pub(crate) struct Levels {
    clans: Clans,
    layouts: Vec<Layout>,
    /// In the order of their grids, and then of their keys. The last [`FEW`] are spare.
    members: Vec<Member>,
    /// Where the members of each key of each grid start, and then where the last ones end.
    starts: Vec<u32>,
    /// For each proxy, its place in `starts`, and its row.
    cells: Vec<(u32, u32)>,
    /// For each member, the place of its proxy.
    order: Vec<u32>,
}

impl Reserve for Levels {
    fn reserve_for(&mut self, entities: usize) {
        let Self { layouts, members, starts, cells, order, clans: _ } = self;
        layouts.reserve_for(entities.min(1) * OCTAVES * CLANS);
        members.reserve_for(entities);
        starts.reserve_for(Layout::most_keys(entities, OCTAVES * CLANS));
        cells.reserve_for(entities);
        order.reserve_for(entities);
    }
}

impl Levels {
    pub(super) fn grids(&self) -> impl Iterator<Item = Grid<'_>> {
        self.layouts.iter().map(|layout| Grid::new(layout, &self.starts, &self.members))
    }

    /// Visits the solids whose bounds overlap an area, and returns how many it looked at.
    pub(crate) fn each_in(&self, area: Rect, mut visit: impl FnMut(u32)) -> usize {
        self.each_outside(0, Bounds::new(area.min, area.max), &mut visit)
    }

    /// Visits the solids that a search would pair with one more.
    pub(super) fn each_partner(&self, proxy: &Proxy, mut visit: impl FnMut(u32)) {
        self.each_outside(proxy.clan, Bounds::new(proxy.min, proxy.max), &mut visit);
    }

    /// Whether there may have been more clans than grids for them.
    pub(super) fn has_lumped_clans(&self) -> bool {
        self.clans.count == CLANS
    }

    fn each_outside(&self, clan: u32, area: Bounds, visit: &mut impl FnMut(u32)) -> usize {
        let mut tested = 0;
        for grid in self.grids().filter(|grid| !grid.is_all_of(clan)) {
            grid.candidates(area, |members, row| {
                tested += members.len();
                let near = members.iter().filter(|member| area.overlaps(member.bounds));
                near.filter(|it| row.is_none_or(|row| row == it.row))
                    .for_each(|it| visit(it.solid));
            });
        }
        tested
    }

    /// Empties it, and makes room for this many solids.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.layouts.clear();
        self.members.clear();
        self.members.reserve(count + FEW);
        self.starts.clear();
        self.starts.reserve(Layout::most_keys(count, OCTAVES) + 1);
        self.cells.clear();
        self.cells.reserve(count);
        self.order.clear();
        self.order.reserve(count);
    }

    pub(crate) fn build(&mut self, proxies: &[Proxy]) {
        let level_of = self.plan(proxies);
        self.starts.clear();
        self.starts.reserve(Layout::most_keys(proxies.len(), OCTAVES * self.clans.count) + 1);
        self.starts.resize(self.layouts.last().map_or(0, Layout::end) + 1, 0);
        let starts = &mut self.starts[..];

        let layouts = &self.layouts[..];
        for (cell, proxy) in self.cells.iter_mut().zip(proxies) {
            *cell =
                layouts[usize::from(level_of.as_flattened()[cell.0 as usize])].locate(proxy.min);
            starts[cell.0 as usize] += 1;
        }
        let mut end = 0;
        for count in &mut *starts {
            end += *count;
            *count = end;
        }
        // Scattering places and then gathering members misses the cache less than scattering members.
        self.order.resize(proxies.len(), 0);
        let (order, cells) = (&mut self.order[..], &self.cells[..]);
        for (place, &(key, _)) in cells.iter().enumerate().rev() {
            let start = &mut starts[key as usize];
            *start -= 1;
            order[*start as usize] = place as u32;
        }
        self.members.clear();
        self.members.reserve(proxies.len() + FEW);
        self.members.extend(order.iter().map(|&place| {
            let (proxy, (key, row)) = (&proxies[place as usize], cells[place as usize]);
            Member { bounds: Bounds::new(proxy.min, proxy.max), solid: proxy.solid, row, key }
        }));
        self.members.extend([Member::default(); FEW]);
    }

    /// Lays out the grids, and returns the one for each clan and octave. Each of `cells` is left
    /// with its proxy's place among those.
    fn plan(&mut self, proxies: &[Proxy]) -> [[u8; OCTAVES]; CLANS] {
        self.clans.count = 1;
        let mut octaves = [[Crowd::default(); OCTAVES]; CLANS];
        self.cells.resize(proxies.len(), (0, 0));
        for (run, cells) in proxies.chunks(RUN).zip(self.cells.chunks_mut(RUN)) {
            let mut count = |clan: u32, crowd: Crowd| {
                let kind = self.clans.place(clan) * OCTAVES + octave(crowd.largest);
                octaves.as_flattened_mut()[kind].add(crowd);
                (kind as u32, 0)
            };
            if let Some(crowd) = Crowd::if_alike(run) {
                cells.fill(count(run[0].clan, crowd));
                continue;
            }
            for (cell, proxy) in cells.iter_mut().zip(run) {
                *cell = count(proxy.clan, Crowd::of(proxy));
            }
        }
        self.layouts.clear();
        self.layouts.reserve(OCTAVES * self.clans.count);
        let mut level_of = [[0; OCTAVES]; CLANS];
        for place in 0..self.clans.count {
            level_of[place] = self.plan_clan(&octaves[place], self.clans.list[place]);
        }
        level_of
    }

    fn plan_clan(&mut self, octaves: &[Crowd; OCTAVES], clan: u32) -> [u8; OCTAVES] {
        let mut level_of = [0; OCTAVES];
        // The level being filled, and the sum of 1 / size² over its members.
        let (mut level, mut fineness) = (Crowd::default(), 0.0);
        for (octave, crowd) in
            octaves.iter().copied().enumerate().filter(|(_, crowd)| crowd.count > 0)
        {
            let (members, joining) = (level.count as f32, crowd.count as f32);
            let area = crowd.largest * crowd.largest;
            if members > joining * MAX_MAJORITY
                || fineness * area + joining > (members + joining) * MAX_WASTE
            {
                self.close(level, clan);
                (level, fineness) = (Crowd::default(), 0.0);
            }
            level.add(crowd);
            fineness += joining / area;
            level_of[octave] = self.layouts.len() as u8;
        }
        if level.count > 0 {
            self.close(level, clan);
        }
        level_of
    }

    fn close(&mut self, Crowd { count, largest, total_size }: Crowd, clan: u32) {
        let first_key = self.layouts.last().map_or(0, Layout::end);
        self.layouts.push(Layout::new(first_key, count, largest, total_size / count as f32, clan));
    }
}

/// Those that have been met, after zero.
#[derive(Default)]
struct Clans {
    list: [u32; CLANS],
    count: usize,
}

impl Clans {
    #[inline]
    fn place(&mut self, clan: u32) -> usize {
        if clan == 0 {
            return 0;
        }
        let known = self.list[..self.count].iter().position(|&known| known == clan);
        if known.is_none() && self.count < CLANS {
            (self.list[self.count], self.count) = (clan, self.count + 1);
            return self.count - 1;
        }
        known.unwrap_or(0)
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
    fn of(proxy: &Proxy) -> Self {
        let size = proxy.max - proxy.min;
        Self { count: 1, largest: greater(greater(size.x, size.y), 1.0), total_size: size }
    }

    /// Adds them up in registers, where adding each to its octave would wait on memory.
    #[inline]
    fn if_alike(run: &[Proxy]) -> Option<Self> {
        let kind = |proxy: &Proxy| (proxy.clan, octave(Self::of(proxy).largest));
        let (first, mut crowd) = (run.first()?, Self::default());
        if kind(first) != kind(run.last()?) {
            return None;
        }
        let (mut smallest, mut clans) = (f32::MAX, 0);
        for proxy in run {
            let one = Self::of(proxy);
            crowd.add(one);
            (smallest, clans) = (lesser(smallest, one.largest), clans | (proxy.clan ^ first.clan));
        }
        (clans == 0 && octave(smallest) == octave(crowd.largest)).then_some(crowd)
    }

    #[inline]
    fn add(&mut self, more: Self) {
        self.count += more.count;
        self.total_size += more.total_size;
        self.largest = greater(self.largest, more.largest);
    }
}

/// Of a size that is at least 1.
#[inline]
fn octave(size: f32) -> usize {
    ((size.to_bits() >> 23) as usize - 127).min(OCTAVES - 1)
}
