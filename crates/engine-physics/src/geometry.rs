//! One shape for circles and boxes, and the plane that keeps two of them apart, four at a time.

use engine_core::{Rect, Vec2};
use wide::f32x4;

/// The points within `radius` of a box. A circle's box is a point, and a rectangle's radius is 0.
///
/// It is held by its edges: beside a huge wall, a distance from the centre would be too coarse.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct RoundBox {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    pub(crate) radius: f32,
}

impl RoundBox {
    #[inline]
    pub(crate) fn moved(&self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by, radius: self.radius }
    }

    #[inline]
    pub(crate) fn is_circle(&self) -> bool {
        (self.min.x == self.max.x) & (self.min.y == self.max.y)
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        Rect { min: self.min - self.radius, max: self.max + self.radius }
    }
}

/// The x and the y of four vectors.
pub(crate) type Vectors = [f32x4; 2];

/// For four pairs, the moves of the first body that would make it overlap the second: a
/// [`RoundBox`] too, their Minkowski difference. Every question about a pair is then one about that
/// shape and the origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Obstacles {
    pub(crate) min: Vectors,
    pub(crate) max: Vectors,
    pub(crate) radius: f32x4,
}

/// Directions from the origin towards obstacles, and the gaps along them, negative in an overlap.
#[derive(Clone, Copy)]
pub(crate) struct Planes {
    pub(crate) normal: Vectors,
    pub(crate) gap: f32x4,
}

/// A sweep has arrived when it is this near, in pixels.
pub(crate) const ARRIVED: f32 = 0.01;
const MAX_SWEEP_STEPS: usize = 8;
/// A sweep runs past the end of the move, so that a plane which is not hit is well clear of it.
const LOOK_AHEAD: f32 = 1.25;
/// Boxes whose sides share less than this many pixels slide past each other. Contacts are springs,
/// so a crate with a load on it is a little lower than the next.
const LIP: f32 = 0.25;

const ZERO: f32x4 = f32x4::ZERO;
const ONE: f32x4 = f32x4::ONE;

impl Obstacles {
    /// The planes to keep the origin behind while it moves by `motion`: the one at the point of
    /// impact, or one that the move does not cross if it misses.
    ///
    /// The nearest plane alone would stop a fast body that only passes by a corner. Stepping up to
    /// each nearest plane in turn is Newton's method on a convex distance, so it never overshoots.
    #[inline]
    pub(crate) fn planes_against(&self, motion: Vectors) -> Planes {
        let motion = scale(motion, f32x4::splat(LOOK_AHEAD));
        let mut planes = self.nearest([ZERO; 2]);
        let mut sweeping = planes.gap.simd_gt(f32x4::splat(ARRIVED));
        for _ in 0..MAX_SWEEP_STEPS {
            let closing = dot(motion, planes.normal);
            sweeping &= closing.simd_gt(planes.gap);
            if sweeping.none() {
                break;
            }
            // Lanes that are done may divide by zero from here on, and are not selected.
            let next = self.nearest(scale(motion, planes.gap / closing));
            let mut normal = next.normal;
            let past = sweeping & dot(motion, normal).simd_le(ZERO);
            if past.any() {
                // Already beyond the closest approach: the line of the move itself is clear.
                let across = scale([-motion[1], motion[0]], ONE / dot(motion, motion).sqrt());
                let side = dot(across, normal).simd_ge(ZERO).select(ONE, -ONE);
                normal = select(past, scale(across, side), normal);
            }
            planes.normal = select(sweeping, normal, planes.normal);
            planes.gap = sweeping.select(self.gap_along(normal), planes.gap);
            sweeping &= next.gap.simd_gt(f32x4::splat(ARRIVED));
        }
        planes
    }

    /// A bit for each pair of boxes whose plane is a side that the move only skims the end of.
    #[inline(always)]
    pub(crate) fn skims(&self, normal: Vectors, motion: Vectors) -> u32 {
        let boxes = self.radius.simd_eq(ZERO);
        if boxes.none() {
            return 0;
        }
        let along = |axis: usize| {
            let (min, max) = (self.min[axis], self.max[axis]);
            let lip = ((max - min) * (1.0 / 64.0)).fast_min(f32x4::splat(LIP));
            // The move includes a fall that whatever it stands on will prevent.
            let stays = |shared: f32x4, gain: f32x4| {
                shared.abs().simd_lt(lip) & (shared + gain).simd_lt(lip * 3.0)
            };
            normal[axis].simd_eq(ZERO) & (stays(-min, motion[axis]) | stays(max, -motion[axis]))
        };
        (boxes & (along(0) | along(1))).to_bitmask()
    }

    /// The planes that touch the outlines nearest to `point`.
    #[inline(always)]
    fn nearest(&self, point: Vectors) -> Planes {
        let axis = |axis: usize| {
            let (ahead, behind) = (self.min[axis] - point[axis], point[axis] - self.max[axis]);
            (ahead.fast_max(behind), ahead.simd_ge(behind).select(ONE, -ONE))
        };
        let ((x, side_x), (y, side_y)) = (axis(0), axis(1));
        // Below this a square could underflow, and the corner is as good as a face.
        let at_corner = x.fast_min(y).simd_gt(f32x4::splat(1e-12));
        let distance = at_corner.select((x * x + y * y).sqrt(), x.fast_max(y));
        let face = select(x.simd_gt(y), [side_x, ZERO], [ZERO, side_y]);
        let corner = [x * side_x / distance, y * side_y / distance];
        Planes { normal: select(at_corner, corner, face), gap: distance - self.radius }
    }

    /// How far the origin can go along a unit `normal` before any of the shape is level with it.
    #[inline(always)]
    fn gap_along(&self, normal: Vectors) -> f32x4 {
        let axis = |n: usize| (self.min[n] * normal[n]).fast_min(self.max[n] * normal[n]);
        axis(0) + axis(1) - self.radius
    }
}

/// Unlike `f32::min`, one instruction.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn dot(a: Vectors, b: Vectors) -> f32x4 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
fn scale([x, y]: Vectors, factor: f32x4) -> Vectors {
    [x * factor, y * factor]
}

#[inline(always)]
fn select(mask: f32x4, yes: Vectors, no: Vectors) -> Vectors {
    [mask.select(yes[0], no[0]), mask.select(yes[1], no[1])]
}
