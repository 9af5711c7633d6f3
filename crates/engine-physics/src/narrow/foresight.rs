//! Drops the planes that hold only for as long as a fast body goes straight.
//!
//! A plane has no ends. One at a corner that the body would hit, or beside one that it would miss,
//! stands in the open, and a body that has bounced off something else would run into it there.

use engine_core::Vec2;

use super::pieces::are_parallel;
use super::{Manifold, NarrowPhase};
use crate::bodies::{MARGIN, Solid};
use crate::convex::separation;
use crate::geometry::ARRIVED;

impl NarrowPhase {
    /// Keeps the walls that a body faces, and those that it hits before anything turns it. The rest
    /// are left to the guard.
    pub(super) fn drop_unforeseeable(&mut self, solids: &[Solid]) {
        let is_fast = |solid: &Solid| solid.travel.length() > Solid::fast_travel(solid.slop());
        let wanted = |it: &Manifold| it.against_fixed() && is_fast(&solids[it.a as usize]);
        let (mut rest, mut dropped) = (&mut self.manifolds[..], false);
        while let Some(found) = rest.iter().position(wanted) {
            let same = |it: &&Manifold| it.a == rest[found].a;
            let start = found - rest[..found].iter().rev().take_while(same).count();
            let count = rest[start..].iter().take_while(same).count();
            let own;
            (own, rest) = rest[start..].split_at_mut(count);
            let solid = &solids[own[0].a as usize];

            // When it meets a plane that it would otherwise cross by more than `depth`.
            let time = |manifold: &Manifold, depth: f32| {
                let motion = solid.travel - solids[manifold.b as usize].travel;
                let (closing, gap) = (motion.dot(manifold.normal), manifold.gap.max(0.0));
                (closing > gap + depth).then(|| gap / closing)
            };
            let turn = own.iter().filter_map(|it| time(it, solid.slop())).fold(1.0, f32::min);
            for manifold in own.iter_mut().filter(|manifold| manifold.against_fixed()) {
                let hit = time(manifold, ARRIVED);
                if hit.is_some_and(|time| time <= turn) {
                    continue;
                }
                let convex = match self.pieces.get(manifold.piece as usize) {
                    Some(piece) => piece.convex,
                    None => solids[manifold.b as usize].convex(),
                };
                let nearest = separation(&solid.shape, &convex);
                if nearest.gap > MARGIN && !are_parallel(-nearest.normal, manifold.normal) {
                    self.unsure.extend(hit.map(|_| solid.body));
                    (manifold.normal, dropped) = (Vec2::ZERO, true);
                }
            }
        }
        if dropped {
            self.manifolds.retain(|manifold| manifold.normal != Vec2::ZERO);
        }
    }
}
