//! Drops the planes that hold only for as long as a fast body goes straight.
//!
//! A plane has no ends. One at a corner that the body would hit, or beside one that it would miss,
//! stands in the open, and a body that has bounced off something else would run into it there. Nor
//! does the solver take a substep's planes in order of time, so it could hit one behind a wall first.

use engine_core::{Vec2, impl_reserve};

use super::pieces::{Piece, are_parallel};
use super::{Manifold, NarrowPhase};
use crate::bodies::{Bodies, MARGIN, Solid};
use crate::convex::{Convex, separation};
use crate::geometry::ARRIVED;
use crate::limits::USUAL_CONTACTS;

/// What is less than this far behind a plane, in pixels, is hit together with it.
const LEVEL: f32 = 0.05;

#[derive(Default)]
pub(super) struct Foresight {
    /// For each solid. Far smaller than the solids, so it stays in the cache.
    is_fast: Vec<bool>,
    /// A fast solid in the high half, and the place of one of its manifolds in the low.
    sides: Vec<u64>,
}

impl_reserve!(Foresight { is_fast * 2, sides * 2 * USUAL_CONTACTS });

impl Foresight {
    fn find(&mut self, bodies: &Bodies, manifolds: &[Manifold]) {
        self.sides.clear();
        self.sides.reserve(2 * bodies.active * USUAL_CONTACTS);
        self.is_fast.clear();
        self.is_fast.reserve(bodies.solids.capacity());
        for body in bodies.dynamic.iter().filter(|body| body.is_fast) {
            self.is_fast.resize(bodies.solids.len(), false);
            for n in bodies.solids_of(body.number).map(|n| n as usize) {
                self.is_fast[n] = Solid::outruns(body.travel, bodies.solids[n].slop());
            }
        }
        if self.is_fast.is_empty() {
            return;
        }
        for (manifold, place) in manifolds.iter().zip(0..) {
            for solid in [manifold.a, manifold.b] {
                if self.is_fast[solid as usize] {
                    self.sides.push(u64::from(solid) << 32 | place);
                }
            }
        }
        self.sides.sort_unstable();
    }
}

impl NarrowPhase {
    /// Keeps what a body hits before anything turns it, and what it can still meet from there. The
    /// rest are left to the guard.
    pub(super) fn drop_unforeseeable(&mut self, bodies: &Bodies) {
        let Self { manifolds, foresight, pieces, unsure, .. } = self;
        foresight.find(bodies, manifolds);
        let mut dropped = false;
        for own in foresight.sides.chunk_by(|p, q| p >> 32 == q >> 32) {
            let (number, places) =
                ((own[0] >> 32) as u32, own.iter().map(|&it| it as u32 as usize));
            let solid = &bodies.solids[number as usize];
            let ahead = |manifold: &Manifold| Ahead::new(manifold, number, &bodies.solids);
            let first = |depth: f32| {
                let planes = places.clone().map(|place| ahead(&manifolds[place]));
                let hits = planes.filter_map(|plane| Some((plane.hit(depth)?, plane)));
                hits.reduce(|first, next| if next.0 < first.0 { next } else { first })
            };
            // A floor that it only leans on does not turn it.
            let deep = first(solid.slop());
            let (turn, screen) = (deep.map_or(1.0, |it| it.0), deep.or_else(|| first(ARRIVED)));
            let mut lost_a_hit = false;
            for place in places {
                let manifold = &mut manifolds[place];
                let plane = ahead(manifold);
                let (hit, convex) = (plane.hit(ARRIVED), || plane.convex(manifold, pieces));
                let is_after = |time: f32| hit.is_none_or(|hit| hit > time);
                let is_open = manifold.against_fixed() && is_after(turn) && {
                    let nearest = separation(&solid.shape, &convex());
                    nearest.gap > MARGIN && !are_parallel(-nearest.normal, plane.normal)
                };
                let is_screened = |&(time, screen): &(f32, Ahead)| {
                    is_after(time) && {
                        let [behind, aside] = plane.lies(solid, &convex(), time, screen.normal);
                        behind || aside && deep.is_some()
                    }
                };
                if is_open || screen.as_ref().is_some_and(is_screened) {
                    lost_a_hit |= hit.is_some();
                    (manifold.normal, dropped) = (Vec2::ZERO, true);
                }
            }
            unsure.extend(lost_a_hit.then_some(solid.body));
        }
        if dropped {
            manifolds.retain(|manifold| manifold.normal != Vec2::ZERO);
        }
    }
}

/// A manifold as one of its two solids has it.
#[derive(Clone, Copy)]
struct Ahead<'a> {
    other: &'a Solid,
    /// Towards the other.
    normal: Vec2,
    /// As the other sees it.
    motion: Vec2,
    gap: f32,
}

impl<'a> Ahead<'a> {
    fn new(&Manifold { a, b, normal, gap, .. }: &Manifold, own: u32, solids: &'a [Solid]) -> Self {
        let (other, normal) = if own == a { (b, normal) } else { (a, -normal) };
        let other = &solids[other as usize];
        Self {
            other,
            normal,
            motion: solids[own as usize].travel - other.travel,
            gap: gap.max(0.0),
        }
    }

    /// When it meets the plane, if it would otherwise cross it by more than `depth`.
    fn hit(&self, depth: f32) -> Option<f32> {
        let closing = self.motion.dot(self.normal);
        (closing > self.gap + depth).then(|| self.gap / closing)
    }

    fn convex(&self, manifold: &Manifold, pieces: &[Piece]) -> Convex {
        pieces.get(manifold.piece as usize).map_or_else(|| self.other.convex(), |it| it.convex)
    }

    /// When `solid` hits something in the direction `screen` at `time`: whether the other is behind
    /// that, and whether it is out of reach in another direction than its plane's.
    fn lies(&self, solid: &Solid, convex: &Convex, time: f32, screen: Vec2) -> [bool; 2] {
        let shape = solid.shape.moved(self.motion * time);
        let nearest = separation(&shape, convex);
        let foremost = Vec2::select(screen.cmpgt(Vec2::ZERO), shape.max, shape.min);
        let is_behind = (nearest.point - foremost).dot(screen) > shape.radius + LEVEL;
        let is_aside = nearest.gap > solid.reach && !are_parallel(-nearest.normal, self.normal);
        [is_behind, is_aside]
    }
}
