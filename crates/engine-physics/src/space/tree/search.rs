//! Walks a tree from near to far, along a path or outwards from a shape.

use engine_core::{Rect, Vec2};
use wide::{f32x4, u32x4};

use super::build::MAX_DEPTH;
use super::{LEAF, ROUNDING, Tree, padded};
use crate::geometry::RoundBox;

/// Takes a distance down by more than its rounding can have put on it.
const SHORT: f32x4 = f32x4::splat(1.0 - ROUNDING);

/// A way to measure how far off bounds are.
pub(in crate::space) trait Gauge {
    /// For the four bounds of a node: a distance that nothing inside is nearer than, and a bit for
    /// each where that is within the limit.
    fn measure(&self, sides: &[[f32; 4]; 4], limit: f32x4) -> (f32x4, u32);
}

/// How far a shape travels before its bounds meet others.
pub(in crate::space) struct Sweep([Axis; 2]);

struct Axis {
    /// The side of a node that is met first. The opposite one is two along.
    side: usize,
    front: f32x4,
    back: f32x4,
    /// The distance travelled for each pixel on this axis.
    slowness: f32x4,
    /// A little less.
    least_slowness: f32x4,
}

impl Sweep {
    #[inline]
    pub(in crate::space) fn new(shape: &RoundBox, direction: Vec2) -> Self {
        let Rect { min, max } = padded(shape.min, shape.max, shape.radius);
        Self([0, 1].map(|axis| {
            // Finite, because zero times infinity is NaN.
            let slowness = (1.0 / direction[axis]).clamp(-1e30, 1e30);
            let (ends, backwards) = ([max[axis], min[axis]], usize::from(slowness < 0.0));
            Axis {
                side: axis + 2 * backwards,
                front: f32x4::splat(ends[backwards]),
                back: f32x4::splat(ends[1 - backwards]),
                slowness: f32x4::splat(slowness),
                least_slowness: f32x4::splat(slowness) * SHORT,
            }
        }))
    }
}

impl Gauge for Sweep {
    #[inline(always)]
    fn measure(&self, sides: &[[f32; 4]; 4], limit: f32x4) -> (f32x4, u32) {
        let side = |side: usize| f32x4::from_array(sides[side % 4]);
        let enters = |axis: &Axis| (side(axis.side) - axis.front) * axis.least_slowness;
        let leaves = |axis: &Axis| (side(axis.side ^ 2) - axis.back) * axis.slowness;
        let [x, y] = &self.0;
        let near = enters(x).fast_max(enters(y)).fast_max(f32x4::ZERO);
        (near, near.simd_le(leaves(x).fast_min(leaves(y)).fast_min(limit)).to_bitmask())
    }
}

/// The gap between a shape and bounds.
pub(in crate::space) struct Around {
    min: [f32x4; 2],
    max: [f32x4; 2],
    radius: f32x4,
}

impl Around {
    #[inline]
    pub(in crate::space) fn new(shape: &RoundBox) -> Self {
        let Rect { min, max } = padded(shape.min, shape.max, 0.0);
        let [min, max] = [min, max].map(|corner| corner.to_array().map(f32x4::splat));
        Self { min, max, radius: f32x4::splat(shape.radius) }
    }
}

impl Gauge for Around {
    #[inline(always)]
    fn measure(&self, sides: &[[f32; 4]; 4], limit: f32x4) -> (f32x4, u32) {
        let [x, y] = [0, 1].map(|axis| {
            let ahead = f32x4::from_array(sides[axis]) - self.max[axis];
            let behind = self.min[axis] - f32x4::from_array(sides[axis + 2]);
            ahead.fast_max(behind).fast_max(f32x4::ZERO)
        });
        let near = ((x * x + y * y).sqrt() * SHORT - self.radius).fast_max(f32x4::ZERO);
        (near, near.simd_le(limit).to_bitmask())
    }
}

impl Tree {
    /// Visits the items on a layer of `mask` whose bounds are within `limit`, mostly the nearer
    /// first. `visit` gets an item and the distance to its bounds, and may lower the limit.
    #[inline]
    pub(in crate::space) fn search(
        &self,
        gauge: &impl Gauge,
        mask: u32,
        limit: &mut f32,
        visit: &mut impl FnMut(u32, f32, &mut f32),
    ) {
        if self.nodes.is_empty() {
            return;
        }
        // Each level leaves at most three children waiting, with the nearest on top.
        let (mut waiting, mut count) = ([(0.0, 0); 3 * (MAX_DEPTH + 1)], 0);
        let mut next = (0.0f32, 0u32);
        loop {
            if next.1 & LEAF == 0 {
                let node = &self.nodes[next.1 as usize];
                let (near, reached) = gauge.measure(&node.sides, f32x4::splat(*limit));
                let layers = u32x4::from_array(node.layers) & u32x4::splat(mask);
                let mut lanes = reached & !layers.simd_eq(u32x4::ZERO).to_bitmask();
                if lanes != 0 {
                    let (near, siblings) = (near.to_array(), count);
                    let lowest = |lanes: u32| {
                        let lane = lanes.trailing_zeros() as usize % 4;
                        (near[lane], node.children[lane])
                    };
                    next = lowest(lanes);
                    lanes &= lanes - 1;
                    while lanes != 0 {
                        let other = lowest(lanes);
                        lanes &= lanes - 1;
                        let later;
                        (next, later) =
                            if other.0 < next.0 { (other, next) } else { (next, other) };
                        let mut place = count;
                        while place > siblings && waiting[place - 1].0 < later.0 {
                            waiting[place] = waiting[place - 1];
                            place -= 1;
                        }
                        waiting[place] = later;
                        count += 1;
                    }
                    continue;
                }
            } else {
                visit(next.1 & !LEAF, next.0, limit);
            }
            loop {
                let Some(top) = count.checked_sub(1) else { return };
                (next, count) = (waiting[top], top);
                if next.0 <= *limit {
                    break;
                }
            }
        }
    }
}
