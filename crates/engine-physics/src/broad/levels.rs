//! Shares bodies out among grids by size.

use super::Proxy;
use super::grid::Grid;

/// Sizes are counted by their power of two, from 1 px up. No body's bounds reach 2⁴⁸ px.
const OCTAVES: usize = 48;

/// An octave joins the grid below it only while a cell stays within this many times the area that
/// the average member needs.
const MAX_WASTE: f32 = 6.0;

/// Nor do a few large bodies coarsen the cells of more than this many times as many small ones.
const MAX_MAJORITY: f32 = 16.0;

/// Grids from the finest to the coarsest.
#[derive(Default)]
pub(super) struct Levels {
    /// Those past `used` are kept for their memory.
    grids: Vec<Grid>,
    used: usize,
}

impl Levels {
    pub(super) fn grids(&self) -> &[Grid] {
        &self.grids[..self.used]
    }

    pub(super) fn build(&mut self, proxies: &[Proxy]) {
        let mut octaves = [(0_u32, 0.0_f32); OCTAVES];
        for proxy in proxies {
            let (octave, size) = measure(proxy);
            let (count, largest) = &mut octaves[octave];
            *count += 1;
            if size > *largest {
                *largest = size;
            }
        }

        let mut level_of = [0; OCTAVES];
        let mut plans = [(0_usize, 0.0_f32); OCTAVES];
        // Of the level being filled: its members, and their sum of 1 / size².
        let (mut members, mut fineness) = (0.0, 0.0);
        self.used = 0;
        for (octave, &(count, size)) in octaves.iter().enumerate().filter(|(_, o)| o.0 > 0) {
            let (joining, area) = (count as f32, size * size);
            let joins = self.used > 0
                && members <= joining * MAX_MAJORITY
                && fineness * area + joining <= (members + joining) * MAX_WASTE;
            if !joins {
                self.used += 1;
                (members, fineness) = (0.0, 0.0);
            }
            members += joining;
            fineness += joining / area;
            level_of[octave] = self.used - 1;
            plans[self.used - 1] = (plans[self.used - 1].0 + count as usize, size);
        }

        if self.grids.len() < self.used {
            self.grids.resize_with(self.used, Grid::default);
        }
        let grids = &mut self.grids[..self.used];
        for (grid, (count, cell)) in grids.iter_mut().zip(plans) {
            grid.begin(count, cell);
        }
        for proxy in proxies {
            grids[level_of[measure(proxy).0]].add(proxy);
        }
        grids.iter_mut().for_each(Grid::finish);
    }
}

/// The octave and the size of a body's bounds.
#[inline]
fn measure(proxy: &Proxy) -> (usize, f32) {
    let size = (proxy.max - proxy.min).max_element().max(1.0);
    let exponent = (size.to_bits() >> 23) as usize - 127;
    (exponent.min(OCTAVES - 1), size)
}
