//! Exact geometry for one shape against one convex piece: how far apart they are, and when a move
//! brings them together. Queries, the character controller and terrain's contacts all run on it.
//!
//! Inputs and results are `f32`. The work between is `f64`, where the difference of two `f32`s and
//! most of their products are exact, so neither a huge wall nor a far one costs any accuracy.

mod cast;
mod hull;
mod precise;
mod separation;
#[cfg(test)]
pub(crate) mod tests;

use engine_core::{Rect, Vec2, vec2};

pub(crate) use self::cast::{Impact, cast};
use self::precise::Precise;
pub(crate) use self::separation::separation;
use crate::geometry::RoundBox;

/// The points within `radius` of a polygon of up to four corners, or of a segment.
///
/// Corners go clockwise on the screen, and edge `n` runs from corner `n` to the next. A box always
/// has four, from its top left, even if they coincide.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Convex {
    pub(crate) points: [Vec2; 4],
    /// For each corner, the unit direction in which a neighbour carries the outline on, or zero.
    /// It tells a true corner from a joint that nothing should catch on.
    pub(crate) onward: [Vec2; 4],
    pub(crate) radius: f32,
    pub(crate) count: u8,
    /// A bit for each edge that lies against a neighbour.
    pub(crate) hidden: u8,
    pub(crate) one_way: bool,
    pub(crate) is_box: bool,
}

/// A corner of a polygon, and the edge that leaves it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    pub(crate) at: Vec2,
    pub(crate) onward: Vec2,
    pub(crate) hidden: bool,
}

/// A normal may lean this far towards a neighbour, as a sine, and still count as clear of it.
const LEAN: f64 = 1e-5;

impl From<RoundBox> for Convex {
    #[inline]
    fn from(RoundBox { min, max, radius }: RoundBox) -> Self {
        let points = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
        Self { points, radius, count: 4, is_box: true, ..Self::default() }
    }
}

impl Convex {
    /// A line with two sides and no thickness.
    pub(crate) fn segment(a: Vec2, b: Vec2) -> Self {
        Self::polygon(&[a, b].map(|at| Corner { at, ..Corner::default() }))
    }

    /// A convex polygon of one to four corners, clockwise. Edges of no length are left out, and a
    /// triangle that rounding has flattened or turned over becomes its longest edge.
    pub(crate) fn polygon(corners: &[Corner]) -> Self {
        let mut convex = Self::default();
        let mut carried = Vec2::ZERO;
        for (n, corner) in corners.iter().enumerate() {
            let onward = if corner.onward == Vec2::ZERO { carried } else { corner.onward };
            carried = onward;
            if corner.at != corners[(n + 1) % corners.len()].at {
                let slot = usize::from(convex.count);
                (convex.points[slot], convex.onward[slot]) = (corner.at, onward);
                convex.hidden |= u8::from(corner.hidden) << slot;
                convex.count += 1;
                carried = Vec2::ZERO;
            }
        }
        if convex.onward[0] == Vec2::ZERO {
            convex.onward[0] = carried;
        }
        let [a, b, c, d] = convex.points;
        let edge = |from: Vec2, to: Vec2| Precise::from(to) - Precise::from(from);
        match convex.count {
            0 | 1 => {
                return RoundBox { min: corners[0].at, max: corners[0].at, radius: 0.0 }.into();
            }
            3 if edge(a, b).cross(edge(a, c)) <= 0.0 => {
                let length = |&(from, to): &(Vec2, Vec2)| edge(from, to).length();
                let longer = |one, other| if length(&other) > length(&one) { other } else { one };
                let (from, to) = longer(longer((a, b), (b, c)), (c, a));
                return Self::segment(from, to);
            }
            4 => convex.is_box = b == vec2(c.x, a.y) && d == vec2(a.x, c.y) && a.cmplt(c).all(),
            _ => {}
        }
        convex
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[Vec2] {
        &self.points[..usize::from(self.count)]
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        let first = (self.points[0], self.points[0]);
        let grow = |(min, max): (Vec2, Vec2), &point| (min.min(point), max.max(point));
        let (min, max) = self.corners().iter().fold(first, grow);
        Rect { min: min - self.radius, max: max + self.radius }
    }

    /// The greatest `point.dot(direction)` of any of its points.
    #[inline]
    pub(crate) fn support(&self, direction: Vec2) -> f32 {
        let furthest = self.corners().iter().map(|point| point.dot(direction));
        furthest.fold(f32::NEG_INFINITY, f32::max) + self.radius * direction.length()
    }

    /// The edge that faces most nearly up, as a segment, and its normal. A round shape gives the
    /// top of its bounds, and an upright segment or a covered tile has none.
    pub(crate) fn top(&self) -> Option<(Self, Vec2)> {
        let (mut best, mut normal) = (None, Vec2::ZERO);
        for n in 0..usize::from(self.count) {
            let facing = if self.is_box && n == 0 { Vec2::NEG_Y } else { self.normal(n).narrow() };
            if facing.y < normal.y {
                (best, normal) = (Some(n), facing);
            }
        }
        let edge = best.filter(|&edge| !self.hides(edge))?;
        let ends = [edge, self.after(edge)];
        let reach = [vec2(-self.radius, -self.radius), vec2(self.radius, -self.radius)];
        let corner = |end: usize| Corner {
            at: self.points[ends[end]] + reach[end],
            onward: self.onward[ends[end]],
            hidden: false,
        };
        Some((Self { one_way: self.one_way, ..Self::polygon(&[corner(0), corner(1)]) }, normal))
    }

    pub(crate) fn moved(&self, by: Vec2) -> Self {
        Self { points: self.points.map(|point| point + by), ..*self }
    }

    /// For a segment, whether the line from one point to another crosses it or ends on it.
    pub(crate) fn parts(&self, from: Vec2, to: Vec2) -> bool {
        let [a, b, from, to] = [self.points[0], self.points[1], from, to].map(Precise::from);
        let [start, end] = [from, to].map(|point| (b - a).cross(point - a));
        let [left, right] = [a, b].map(|corner| (to - from).cross(corner - from));
        start != 0.0 && start * end <= 0.0 && left * right <= 0.0
    }

    /// Whether it has neighbours all round, so that nothing can reach it from outside.
    #[inline]
    pub(crate) fn buried(&self) -> bool {
        self.hidden == (1 << self.count) - 1
    }

    #[inline]
    pub(crate) fn hides(&self, edge: usize) -> bool {
        self.hidden >> edge & 1 != 0
    }

    /// The corner or edge that follows this one.
    #[inline]
    pub(crate) fn after(&self, n: usize) -> usize {
        if n + 1 == usize::from(self.count) { 0 } else { n + 1 }
    }

    /// An edge's outward unit normal, or zero if it has no length.
    fn normal(&self, edge: usize) -> Precise {
        let along = Precise::from(self.points[self.after(edge)]) - self.points[edge].into();
        -along.unit().turned()
    }

    /// Whether whatever touches a corner from this direction must be inside a neighbour already.
    fn shields(&self, corner: usize, normal: Precise) -> bool {
        let before = corner.checked_sub(1).unwrap_or(usize::from(self.count) - 1);
        (self.hides(corner) && self.hides(before)) || normal.dot(self.onward[corner].into()) > LEAN
    }

    /// For a box, the moves of `shape` that make their cores overlap: the least and the greatest.
    #[inline]
    fn span(&self, shape: &RoundBox) -> (Precise, Precise) {
        let [min, _, max, _] = self.points.map(Precise::from);
        (min - shape.max.into(), max - shape.min.into())
    }

    /// For a box, the point of its outline that faces `shape` once that has moved by `shift`.
    #[inline]
    fn box_point(&self, shape: &RoundBox, shift: Precise, normal: Precise) -> Vec2 {
        let [min, _, max, _] = self.points.map(Precise::from);
        let (from, to) = (shift + shape.min.into(), shift + shape.max.into());
        let axis = |normal: f64, min: f64, max: f64, from: f64, to: f64| match normal {
            0.0 => (from.max(min).min(max) + to.max(min).min(max)) * 0.5,
            ..0.0 => min,
            _ => max,
        };
        let x = axis(normal.x, min.x, max.x, from.x, to.x);
        let y = axis(normal.y, min.y, max.y, from.y, to.y);
        (Precise::new(x, y) + normal * f64::from(self.radius)).narrow()
    }
}
