//! The moves of a shape that would make its core overlap a convex's: their Minkowski difference.
//! A question about the pair is then one about this polygon, grown by both radii, and the origin.

use engine_core::Vec2;

use super::Convex;
use super::precise::Precise;
use crate::geometry::RoundBox;

/// The normals of a box's edges, from the top, clockwise.
pub(super) const AXES: [Precise; 4] = [
    Precise::new(0.0, -1.0),
    Precise::new(1.0, 0.0),
    Precise::new(0.0, 1.0),
    Precise::new(-1.0, 0.0),
];

/// The part of a convex that is touched.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Feature {
    /// The corner, or the edge that leaves it.
    pub(super) index: u8,
    pub(super) is_edge: bool,
}

impl Feature {
    pub(super) fn corner(index: u8) -> Self {
        Self { index, is_edge: false }
    }

    /// Whether a neighbour is in the way of whatever comes at it against `normal`.
    pub(super) fn is_hidden(self, convex: &Convex, normal: Precise) -> bool {
        let index = usize::from(self.index);
        if self.is_edge { convex.hides(index) } else { convex.shields(index, normal) }
    }

    /// Its point that is nearest to `shape`, once that has moved by `shift`. Where two edges lie
    /// flat against each other it is the middle of what they share.
    pub(super) fn point(
        self,
        convex: &Convex,
        shape: &RoundBox,
        shift: Precise,
        normal: Precise,
    ) -> Vec2 {
        let index = usize::from(self.index);
        let mut point = Precise::from(convex.points[index]);
        if self.is_edge {
            let tangent = normal.turned();
            let length = (Precise::from(convex.points[convex.after(index)]) - point).dot(tangent);
            let (min, max) = (Precise::from(shape.min), Precise::from(shape.max));
            let along = |tie: Precise| {
                let pick = |normal: f64, min, max, tie| match normal {
                    0.0 => tie,
                    ..0.0 => max,
                    _ => min,
                };
                let (x, y) =
                    (pick(normal.x, min.x, max.x, tie.x), pick(normal.y, min.y, max.y, tie.y));
                (Precise::new(x, y) + shift - point).dot(tangent).max(0.0).min(length)
            };
            point = point + tangent * ((along(min) + along(max)) * 0.5);
        }
        (point + normal * f64::from(convex.radius)).narrow()
    }
}

/// An edge of the hull: an edge of the convex, or an edge of the shape swept over a corner of the
/// convex. The latter has no length if the shape has no width, and still serves as an axis.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Side {
    pub(super) from: Precise,
    pub(super) to: Precise,
    pub(super) normal: Precise,
    pub(super) feature: Feature,
}

impl Side {
    /// How far outside its line the origin is.
    pub(super) fn gap(&self) -> f64 {
        -self.from.dot(self.normal)
    }

    /// How far beyond its nearer end the origin is, along its line. Negative between the ends.
    pub(super) fn aside(&self) -> f64 {
        let tangent = self.normal.turned();
        self.from.dot(tangent).max(-self.to.dot(tangent))
    }
}

pub(super) struct Hull {
    sides: [Side; 8],
    count: usize,
}

impl Hull {
    /// Merges the edges of both in the order of their directions.
    pub(super) fn new(shape: &RoundBox, convex: &Convex) -> Self {
        // The shape turned half round, so that adding it subtracts the shape.
        let (min, max) = (-Precise::from(shape.max), -Precise::from(shape.min));
        let offsets = [min, Precise::new(max.x, min.y), max, Precise::new(min.x, max.y)];
        let mut hull = Self { sides: [Side::default(); 8], count: 0 };
        let normal = |edge: usize| if convex.is_box { AXES[edge] } else { convex.normal(edge) };
        let last = usize::from(convex.count) - 1;
        let last_normal = normal(last);
        let mut offset = offsets_of(last_normal).1;
        for n in 0..=last {
            let normal = if n == last { last_normal } else { normal(n) };
            let (start, end) = offsets_of(normal);
            let (a, b) = (convex.points[n], convex.points[convex.after(n)]);
            let (at, next) = (Precise::from(a), Precise::from(b));
            while offset != start {
                let (from, to) = (at + offsets[offset], at + offsets[(offset + 1) % 4]);
                hull.push(Side {
                    from,
                    to,
                    normal: AXES[offset],
                    feature: Feature::corner(n as u8),
                });
                offset = (offset + 1) % 4;
            }
            let feature = Feature { index: n as u8, is_edge: a != b };
            hull.push(Side { from: at + offsets[start], to: next + offsets[end], normal, feature });
            offset = end;
        }
        hull
    }

    fn push(&mut self, side: Side) {
        // Only corners that are not numbers could make more than eight.
        if let Some(slot) = self.sides.get_mut(self.count) {
            *slot = side;
            self.count += 1;
        }
    }

    pub(super) fn sides(&self) -> &[Side] {
        &self.sides[..self.count]
    }

    /// The greatest `point.dot(direction)` of its corners.
    pub(super) fn support(&self, direction: Precise) -> f64 {
        self.sides().iter().map(|side| side.from.dot(direction)).fold(f64::NEG_INFINITY, f64::max)
    }
}

/// The corners of a box that go with the start and the end of an edge that has this normal. They
/// differ only if the box has an edge with the same one.
fn offsets_of(normal: Precise) -> (usize, usize) {
    match (normal.x, normal.y) {
        (0.0, ..0.0) => (0, 1),
        (0.0, _) => (2, 3),
        (..0.0, 0.0) => (3, 0),
        (_, 0.0) => (1, 2),
        (..0.0, ..0.0) => (0, 0),
        (_, ..0.0) => (1, 1),
        (..0.0, _) => (3, 3),
        _ => (2, 2),
    }
}
