//! When a moving shape first meets a convex.
//!
//! Which edge a path enters by is settled by the side on which it passes each corner. Pieces that
//! share a corner work that out from the same numbers, so no path slips between them.

use engine_core::Vec2;

use super::hull::{AXES, Feature, Hull};
use super::precise::Precise;
use super::{Convex, separation};
use crate::geometry::RoundBox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Impact {
    /// In multiples of the motion.
    pub(crate) time: f32,
    /// A unit vector out of the convex.
    pub(crate) normal: Vec2,
    pub(crate) point: Vec2,
}

/// An overlap of less than this many pixels, or than the rounding of a position, is a touch.
const SLOP: f64 = 1e-4;
/// A move that closes on a surface by less than this share of its length runs along it.
const ALONG: f64 = 1e-6;

/// The line along which the origin moves towards the hull.
struct Path {
    motion: Precise,
    speed: f64,
    radius: f64,
    slop: f64,
    /// How far in a corner must reach to be hit, times the speed. A shape with a width passes what
    /// it only grazes. A ray cannot, or it would pass between two boxes that touch.
    graze: f64,
}

/// The first contact of `shape`, as it moves by `motion` for each unit of time up to `max_time`.
///
/// Starting in an overlap gives time 0 with the separation's normal, and starting in touch and
/// moving along or away gives nothing. Nor does entering from inside a neighbour. It ignores
/// `one_way`.
#[inline]
pub(crate) fn cast(
    shape: &RoundBox,
    motion: Vec2,
    max_time: f32,
    convex: &Convex,
) -> Option<Impact> {
    let path = Path::new(shape, motion, convex);
    let (min, max) = if convex.is_box {
        convex.span(shape)
    } else {
        let bounds = convex.bounds();
        (Precise::from(bounds.min) - shape.max.into(), Precise::from(bounds.max) - shape.min.into())
    };
    if min.x.max(min.y).max(-max.x).max(-max.y) <= path.radius + path.slop {
        let start = separation(shape, convex);
        let (gap, closing) = (f64::from(start.gap), -path.motion.dot(start.normal.into()));
        let at_once = Impact { time: 0.0, normal: start.normal, point: start.point };
        let is_ray = shape.min == shape.max && shape.radius == 0.0;
        if gap < -path.slop || (gap <= 0.0 && is_ray && convex.buried()) {
            return Some(at_once);
        }
        if is_ray && convex.radius == 0.0 && path.leaves(&Hull::new(shape, convex), convex) {
            return None;
        }
        if gap <= path.slop && !start.hidden {
            if closing <= ALONG * path.speed {
                return None;
            }
            if gap <= 0.0 {
                return path.crosses(&Hull::new(shape, convex)).then_some(at_once);
            }
        }
    }
    let (time, normal, feature) = if convex.is_box && path.radius == 0.0 {
        path.enter_box(min, max, convex).map(|(time, normal)| (time, normal, None))?
    } else if convex.is_box && min == max && convex.hidden == 0 {
        path.enter_circle(min, path.graze).map(|(time, normal)| (time, normal, None))?
    } else {
        let (time, normal, feature) = path.enter_hull(&Hull::new(shape, convex), convex)?;
        (time, normal, Some(feature))
    };
    if !(time >= 0.0 && time as f32 <= max_time.min(f32::MAX)) {
        return None;
    }
    let point = match feature {
        Some(feature) => feature.point(convex, shape, path.motion * time, normal),
        None => convex.box_point(shape, path.motion * time, normal),
    };
    Some(Impact { time: time as f32, normal: normal.narrow(), point })
}

impl Path {
    #[inline]
    fn new(shape: &RoundBox, motion: Vec2, convex: &Convex) -> Self {
        let motion = Precise::from(motion);
        let speed = motion.length();
        let far = ((shape.min + shape.max) * 0.5).abs().max_element();
        let slop = SLOP + f64::from(far * f32::EPSILON);
        let size = Precise::from(shape.max - shape.min);
        let core = size.x * motion.y.abs() + size.y * motion.x.abs();
        let width = core + 2.0 * f64::from(shape.radius) * speed;
        let radius = f64::from(shape.radius) + f64::from(convex.radius);
        Self { motion, speed, radius, slop, graze: (slop * speed).min(width * 0.25) }
    }

    /// Whether the line runs through what reaches from `low` to `high` across it, times the speed.
    #[inline]
    fn is_between(&self, low: f64, high: f64) -> bool {
        let reach = self.radius * self.speed - self.graze;
        self.speed > 0.0 && low <= reach && high >= -reach
    }

    /// Whether it starts on an open edge and moves out through it. At a corner, that need not be
    /// the nearest edge. What is thinner than the rounding has no outside to tell.
    fn leaves(&self, hull: &Hull, convex: &Convex) -> bool {
        hull.sides().iter().any(|side| {
            side.feature.is_edge
                && side.gap() >= -self.slop
                && self.motion.dot(side.normal) > ALONG * self.speed
                && hull.support(-side.normal) > self.slop
                && !side.feature.is_hidden(convex, side.normal)
        })
    }

    fn crosses(&self, hull: &Hull) -> bool {
        let across = -self.motion.turned();
        self.is_between(-hull.support(-across), hull.support(across))
    }

    #[inline]
    fn enter_box(&self, min: Precise, max: Precise, convex: &Convex) -> Option<(f64, Precise)> {
        // Mirrored, so that the motion is down and to the right.
        let mirror = |motion: f64, min: f64, max: f64, edges: [usize; 2]| match motion < 0.0 {
            true => (-motion, -max, -min, edges[1]),
            false => (motion, min, max, edges[0]),
        };
        let (dx, near_x, far_x, edge_x) = mirror(self.motion.x, min.x, max.x, [3, 1]);
        let (dy, near_y, far_y, edge_y) = mirror(self.motion.y, min.y, max.y, [0, 2]);
        if !self.is_between(near_x * dy - far_y * dx, far_x * dy - near_y * dx) {
            return None;
        }
        let corner = near_x * dy - near_y * dx;
        if corner <= 0.0 && dy > 0.0 && !convex.hides(edge_y) {
            Some((near_y / dy, AXES[edge_y]))
        } else if corner >= 0.0 && dx > 0.0 && !convex.hides(edge_x) {
            Some((near_x / dx, AXES[edge_x]))
        } else {
            None
        }
    }

    /// It starts from how far the line passes from the centre, which stays accurate at any range.
    #[inline]
    fn enter_circle(&self, centre: Precise, graze: f64) -> Option<(f64, Precise)> {
        let (across, reach) = (centre.cross(self.motion), self.radius * self.speed);
        if !(across.abs() <= reach - graze && reach > 0.0) {
            return None;
        }
        let half_chord = ((reach - across) * (reach + across)).sqrt();
        let time = (centre.dot(self.motion) - half_chord) / (self.speed * self.speed);
        let normal = self.motion.turned() * across - self.motion * half_chord;
        Some((time, normal * (1.0 / (reach * self.speed))))
    }

    fn enter_hull(&self, hull: &Hull, convex: &Convex) -> Option<(f64, Precise, Feature)> {
        if !self.crosses(hull) {
            return None;
        }
        // A shape that slides in touch with a floor may be just under the foot of a slope. So the
        // convex's own edges come first, and reach a little further than they are.
        let slack = 2.0 * self.slop * self.speed;
        let (mut best, mut best_rank) = (None, f64::INFINITY);
        for side in hull.sides().iter().filter(|side| side.normal.dot(self.motion) < 0.0) {
            let out = side.normal * self.radius;
            let (from, to) = (side.from + out, side.to + out);
            let (a, b) = (from.cross(self.motion), to.cross(self.motion));
            let miss = a.min(b).max(-a.max(b)).max(0.0);
            let (allowed, rank) =
                if side.feature.is_edge { (slack, miss) } else { (0.0, 2.0 * slack) };
            if miss <= allowed && rank < best_rank && !side.feature.is_hidden(convex, side.normal) {
                (best, best_rank) = (Some((side, from, to)), rank);
            }
        }
        if let Some((side, from, to)) = best {
            let time = from.dot(side.normal) / self.motion.dot(side.normal);
            // At a shallow angle, the line of the edge may be met well before or after the edge.
            let [a, b] = [from, to].map(|end| end.dot(self.motion) / (self.speed * self.speed));
            return Some((time.max(a.min(b)).min(a.max(b)), side.normal, side.feature));
        }
        let corners = hull.sides().iter().filter_map(|side| {
            let (time, normal) = self.enter_circle(side.from, 0.0)?;
            Some((time, normal, Feature::corner(side.feature.index)))
        });
        let (time, normal, feature) = corners.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        (!feature.is_hidden(convex, normal)).then_some((time, normal, feature))
    }
}
