//! One shape for circles and boxes, and the plane that keeps two of them apart.

use engine_core::{Vec2, vec2};

/// The points within `radius` of a box. A circle's box is a point, and a rectangle's radius is 0.
///
/// It is held by its edges: beside a huge wall, a distance from the centre would be too coarse.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoundBox {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    pub(crate) radius: f32,
}

/// A direction from the origin towards a shape, and the gap along it, negative in an overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub(crate) normal: Vec2,
    pub(crate) gap: f32,
}

/// A sweep has arrived when it is this near, in pixels.
const ARRIVED: f32 = 0.01;
const MAX_SWEEP_STEPS: usize = 8;
/// A sweep runs past the end of the move, so that a plane which is not hit is well clear of it.
const LOOK_AHEAD: f32 = 1.25;

impl RoundBox {
    /// The moves of `mover` that would make it overlap this shape (their Minkowski difference).
    /// Every question about the two is then a question about that shape and the origin.
    #[inline]
    pub(crate) fn seen_from(self, mover: Self) -> Self {
        let radius = self.radius + mover.radius;
        Self { min: self.min - mover.max, max: self.max - mover.min, radius }
    }

    /// The plane that touches the outline nearest to `point`.
    #[inline]
    pub(crate) fn nearest(self, point: Vec2) -> Plane {
        let (ahead, behind) = (self.min - point, point - self.max);
        let outside = ahead.max(behind);
        let side = |ahead: f32, behind: f32| if ahead >= behind { 1.0 } else { -1.0 };
        let side = vec2(side(ahead.x, behind.x), side(ahead.y, behind.y));
        // Below this a square could underflow, and the corner is as good as a face.
        if outside.min_element() > 1e-12 {
            let distance = outside.length();
            Plane { normal: outside * side / distance, gap: distance - self.radius }
        } else if outside.x > outside.y {
            Plane { normal: vec2(side.x, 0.0), gap: outside.x - self.radius }
        } else {
            Plane { normal: vec2(0.0, side.y), gap: outside.y - self.radius }
        }
    }

    /// How far the origin can go along a unit `normal` before any of the shape is level with it.
    #[inline]
    pub(crate) fn gap_along(self, normal: Vec2) -> f32 {
        (self.min * normal).min(self.max * normal).element_sum() - self.radius
    }

    /// The plane to keep the origin behind while it moves by `motion`: the one at the point of
    /// impact, or one that the move does not cross if it misses.
    ///
    /// The nearest plane alone would stop a fast body that only passes by a corner. Stepping up to
    /// each nearest plane in turn is Newton's method on a convex distance, so it never overshoots.
    #[inline]
    pub(crate) fn plane_against(self, motion: Vec2) -> Plane {
        let motion = motion * LOOK_AHEAD;
        let mut plane = self.nearest(Vec2::ZERO);
        let mut remaining = plane.gap;
        for _ in 0..MAX_SWEEP_STEPS {
            let closing = motion.dot(plane.normal);
            if remaining <= ARRIVED || closing <= plane.gap {
                break;
            }
            let next = self.nearest(motion * (plane.gap / closing));
            let mut normal = next.normal;
            if motion.dot(normal) <= 0.0 {
                // Already past the closest approach: the line of the move itself is clear.
                let across = motion.perp().normalize();
                normal = if across.dot(normal) >= 0.0 { across } else { -across };
            }
            (plane, remaining) = (Plane { normal, gap: self.gap_along(normal) }, next.gap);
        }
        plane
    }
}
