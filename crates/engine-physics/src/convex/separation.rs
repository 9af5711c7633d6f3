//! How far a shape is from a convex, or how deep in it.

use engine_core::Vec2;

use super::Convex;
use super::hull::{AXES, Feature, Hull, Side};
use super::precise::Precise;
use crate::geometry::RoundBox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Separation {
    /// A unit vector out of the convex, towards the shape.
    pub(crate) normal: Vec2,
    /// The distance between them, or minus the depth of their overlap along the normal.
    pub(crate) gap: f32,
    /// On the convex's outline.
    pub(crate) point: Vec2,
    /// Whether the normal is that of one of the convex's own edges.
    pub(crate) face: bool,
    /// Whether the normal leads into a neighbouring piece, which is nearer and has the true
    /// contact. The gap is still right, but a push along this normal would catch on a joint.
    pub(crate) hidden: bool,
}

/// A lone corner might be a joint with another entity's slope. So an edge beside it is taken in its
/// place if that is no more than this much deeper, in pixels.
const FACE_BIAS: f64 = 0.25;
/// Sharp corners that are this near count as touching, in pixels.
const TOUCH: f64 = 0.01;

/// A direction and the gap between the two cores along it.
#[derive(Clone, Copy)]
struct Axis {
    normal: Precise,
    gap: f64,
    feature: Feature,
}

/// The exact distance when they are apart. In an overlap, the shortest way out that does not lead
/// into a neighbour; if this piece has none to give, the shortest of all, marked `hidden`.
#[inline]
pub(crate) fn separation(shape: &RoundBox, convex: &Convex) -> Separation {
    let quick = if convex.is_box { from_box(shape, convex) } else { None };
    quick.unwrap_or_else(|| from_polygon(shape, convex))
}

/// Gives up where the answer depends on the neighbours.
#[inline]
fn from_box(shape: &RoundBox, convex: &Convex) -> Option<Separation> {
    let (min, max) = convex.span(shape);
    let (x, edge_x) = if min.x >= -max.x { (min.x, 3) } else { (-max.x, 1) };
    let (y, edge_y) = if min.y >= -max.y { (min.y, 0) } else { (-max.y, 2) };
    let (normal, distance, face) = if x > 0.0 && y > 0.0 {
        if convex.hidden != 0 || convex.onward != [Vec2::ZERO; 4] {
            return None;
        }
        let away = AXES[edge_x] * x + AXES[edge_y] * y;
        (away.unit(), away.length(), false)
    } else {
        let (edge, distance) = if x > y { (edge_x, x) } else { (edge_y, y) };
        if convex.hides(edge) {
            return None;
        }
        (AXES[edge], distance, convex.points[edge] != convex.points[(edge + 1) % 4])
    };
    let gap = (distance - f64::from(shape.radius) - f64::from(convex.radius)) as f32;
    let point = convex.box_point(shape, Precise::ZERO, normal);
    Some(Separation { normal: normal.narrow(), gap, point, face, hidden: false })
}

fn from_polygon(shape: &RoundBox, convex: &Convex) -> Separation {
    let hull = Hull::new(shape, convex);
    let radius = f64::from(shape.radius) + f64::from(convex.radius);
    let is_hidden = |axis: &Axis| axis.feature.is_hidden(convex, axis.normal);
    let mut axis = nearest(&hull);
    if axis.gap <= radius && is_hidden(&axis) {
        axis = way_out(&hull, shape, convex, radius - axis.gap).unwrap_or(axis);
    }
    let is_lone = convex.onward[usize::from(axis.feature.index)] == Vec2::ZERO;
    if !axis.feature.is_edge && is_lone && axis.gap <= (TOUCH - radius).max(0.0) {
        let faces = hull
            .sides()
            .iter()
            .map(Axis::from)
            .filter(|face| face.feature.is_edge && !is_hidden(face));
        if let Some(face) = widest(faces).filter(|face| face.gap > axis.gap - FACE_BIAS) {
            axis = Axis { gap: if axis.gap > radius { axis.gap } else { face.gap }, ..face };
        }
    }
    Separation {
        normal: axis.normal.narrow(),
        gap: (axis.gap - radius) as f32,
        point: axis.feature.point(convex, shape, Precise::ZERO, axis.normal),
        face: axis.feature.is_edge,
        hidden: is_hidden(&axis),
    }
}

impl From<&Side> for Axis {
    fn from(side: &Side) -> Self {
        Self { normal: side.normal, gap: side.gap(), feature: side.feature }
    }
}

/// The first of those with the greatest gap.
fn widest(axes: impl Iterator<Item = Axis>) -> Option<Axis> {
    axes.reduce(|best, axis| if axis.gap > best.gap { axis } else { best })
}

/// The way from the hull's outline to the origin, whatever the neighbours.
fn nearest(hull: &Hull) -> Axis {
    let sides = hull.sides();
    let (mut side, mut corner) = (&sides[0], &sides[0]);
    for other in &sides[1..] {
        if other.gap() > side.gap() {
            side = other;
        }
        if other.from.dot(other.from) < corner.from.dot(corner.from) {
            corner = other;
        }
    }
    if side.gap() <= 0.0 || side.aside() <= 0.0 {
        return side.into();
    }
    let feature = Feature::corner(corner.feature.index);
    Axis { normal: -corner.from.unit(), gap: corner.from.length(), feature }
}

/// The shortest way out into the open that is this piece's to give, for a shape that is `depth`
/// into it by a hidden way.
fn way_out(hull: &Hull, shape: &RoundBox, convex: &Convex, depth: f64) -> Option<Axis> {
    let centre = (Precise::from(shape.min) + shape.max.into()) * 0.5;
    let height = |corner: Vec2, normal: Precise| (centre - corner.into()).dot(normal);
    let is_under =
        |side: &Side| height(convex.points[usize::from(side.feature.index)], side.normal) <= 0.0;
    let holds_centre = hull.sides().iter().all(is_under);
    // A shape that is behind the whole piece only clips it, and must not be pulled through.
    let is_open = |side: &&Side| {
        convex.corners().iter().any(|&corner| height(corner, side.normal) >= 0.0)
            && !side.feature.is_hidden(convex, side.normal)
    };
    let open = hull.sides().iter().filter(is_open);
    let side = open.reduce(|best, side| if side.gap() > best.gap() { side } else { best })?;
    // The shape may be on a neighbour, far under the line of this side. Then it is off to one end,
    // or it has a shorter way out that is square to the neighbour.
    let is_shorter = |corner: usize, normal: Precise| {
        let own = height(convex.points[corner], normal);
        let is_outermost = convex.corners().iter().all(|&other| height(other, normal) >= own);
        is_outermost && hull.support(normal) < -side.gap() - TOUCH
    };
    let is_neighbours = side.aside() > depth
        || (0..convex.corners().len()).any(|corner| {
            let across = Precise::from(convex.onward[corner]).turned();
            across != Precise::ZERO && (is_shorter(corner, across) || is_shorter(corner, -across))
        });
    (holds_centre || !is_neighbours).then(|| side.into())
}
