//! Which points are near which.

use std::ops::Range;

use engine_core::{IVec2, Vec2, ivec2};

use crate::grid::floor;

/// Points sorted into cells, to find those near a place without looking at the rest. It is rebuilt
/// in a time that grows with their number, however far apart they are. Keep one as scratch.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// let mut crowd = Neighbors::default();
/// crowd.rebuild(20.0, [vec2(0.0, 0.0), vec2(500.0, 0.0), vec2(-9.0, 4.0)]);
/// let near = crowd.within(vec2(490.0, 5.0), 20.0);
/// assert_eq!(Vec::from_iter(near), [(1, vec2(500.0, 0.0))]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Neighbors {
    /// Cells to a unit of length.
    scale: f32,
    /// Powers of two. The plane wraps around, so points that are far apart may share a cell.
    size: IVec2,
    /// Where each cell's points begin, and then their number.
    starts: Vec<u32>,
    /// Cell by cell, each with its place among those given.
    sorted: Vec<(u32, Vec2)>,
    given: Vec<(u32, Vec2, IVec2)>,
}

impl Neighbors {
    /// Replaces its points, leaving out any that is not finite. Searches are fastest with a
    /// `cell_size` near their radius, and right with any.
    pub fn rebuild(&mut self, cell_size: f32, points: impl IntoIterator<Item = Vec2>) {
        self.scale = if cell_size > 1e-6 { 1.0 / cell_size.min(1e12) } else { 1.0 };
        let (scale, mut low, mut high) = (self.scale, IVec2::MAX, IVec2::MIN);
        self.given.clear();
        (0..).zip(points).filter(|it| it.1.is_finite()).for_each(|(number, point)| {
            let cell = cell_of(point, scale);
            (low, high) = (low.min(cell), high.max(cell));
            self.given.push((number, point, cell));
        });
        let span = high.saturating_sub(low).clamp(IVec2::ZERO, IVec2::splat(1 << 14)) + 1;
        let mut size = span.map(|side| (side as u32).next_power_of_two() as i32);
        let most = 8 * self.given.len() + 16;
        while size.element_product() as usize > most {
            size /= if size.y > size.x { ivec2(1, 2) } else { ivec2(2, 1) };
        }
        self.size = size;

        let index =
            |cell: IVec2| ((cell.y & (size.y - 1)) * size.x + (cell.x & (size.x - 1))) as usize;
        self.starts.clear();
        // As much as these points could need, so that their spreading out allocates nothing.
        self.starts.reserve(most + 1);
        self.starts.resize(size.element_product() as usize + 1, 0);
        self.given.iter().for_each(|it| self.starts[index(it.2)] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.sorted.resize(self.given.len(), Default::default());
        for &(number, point, cell) in self.given.iter().rev() {
            let start = &mut self.starts[index(cell)];
            *start -= 1;
            self.sorted[*start as usize] = (number, point);
        }
    }

    /// Each point that is no further from `center` than `radius`, with its place among those given.
    /// Their order follows from what was given alone.
    pub fn within(&self, center: Vec2, radius: f32) -> impl Iterator<Item = (usize, Vec2)> {
        let near = self.runs(center, radius).flat_map(|run| &self.sorted[run]);
        near.filter(move |it| it.1.distance_squared(center) <= radius * radius)
            .map(|&(number, point)| (number as usize, point))
    }

    pub(crate) fn sorted(&self) -> &[(u32, Vec2)] {
        &self.sorted
    }

    /// The stretches of [`Self::sorted`] that hold all points within a radius, and some beyond.
    #[inline]
    pub(crate) fn runs(&self, center: Vec2, radius: f32) -> impl Iterator<Item = Range<usize>> {
        // A little more, for what rounding lets through the test of distance.
        let reach = radius * 1.00001;
        let [low, high] = [center - reach, center + reach].map(|it| cell_of(it, self.scale));
        let is_sound = radius >= 0.0 && center.is_finite();
        let span = if is_sound { (high - low + 1).min(self.size) } else { IVec2::ZERO };
        let (size, first) = (self.size, low.x & (self.size.x - 1));
        // A row that wraps is two runs.
        let wraps = i32::from(first + span.x > size.x);
        (0..span.y << wraps).map(move |number| {
            let row = ((low.y + (number >> wraps)) & (size.y - 1)) * size.x;
            let [from, to] = match number & wraps {
                0 => [first, (first + span.x).min(size.x)],
                _ => [0, first + span.x - size.x],
            };
            self.starts[(row + from) as usize] as usize..self.starts[(row + to) as usize] as usize
        })
    }
}

#[inline]
fn cell_of(point: Vec2, scale: f32) -> IVec2 {
    ivec2(floor(point.x * scale), floor(point.y * scale))
}
