//! Picks out the bodies that the solver's planes may not have held.

use engine_core::impl_reserve;

use super::Step;
use crate::bodies::{Bodies, Dynamic, MARGIN, Solid};

#[derive(Default)]
pub(super) struct Suspects {
    /// In order.
    pub(super) list: Vec<u32>,
    /// For each solid.
    marks: Vec<u8>,
}

impl_reserve!(Suspects { list, marks * 2 });

/// It set out for somewhere beyond its reach, or is kinematic.
const FAST: u8 = 1;
/// It was deflected, but stayed within its reach. So it has had a plane for each neighbour that did
/// the same, and only a fast one can have come at it unseen.
const NUDGED: u8 = 2;

impl Suspects {
    /// A body that ends within its slop of where it was bound has had a plane for all that its core
    /// came near. Unless it was pushed through one, it is safe.
    pub(super) fn find(&mut self, bodies: &Bodies, step: &Step) {
        self.list.clear();
        self.list.reserve(bodies.dynamic.len());
        self.marks.clear();
        self.marks.reserve(bodies.solids.capacity());
        self.marks.resize(bodies.solids.len(), 0);
        let (blind, mut all) = (step.broad.pairs.overflowed(), 0);
        let marks = &mut self.marks[..];
        for &Dynamic { number, slop, travel, is_fast, .. } in &bodies.dynamic {
            let moved = bodies.motion(number).1;
            let mut mark = u8::from(is_fast) * FAST;
            if blind || moved.distance_squared(travel) > slop * slop {
                match blind
                    || is_fast
                    || moved.length() > Solid::reach_for(travel, slop) + slop - MARGIN
                {
                    true => self.list.push(number),
                    false => mark = NUDGED,
                }
            }
            marks[number as usize] = mark;
            all |= mark;
        }
        if all & NUDGED != 0 && (all & FAST != 0 || !bodies.mover_proxies.is_empty()) {
            self.add_nudged(bodies, step.broad.pairs.as_slice());
        }
        for manifold in step.sunk.iter().map(|&n| &step.narrow.manifolds[n as usize]) {
            let (gap, slop) =
                (manifold.final_gap(bodies), |n: u32| bodies.solids[n as usize].slop());
            if gap < -slop(manifold.a)
                && (manifold.against_fixed() || gap < -slop(manifold.a) - slop(manifold.b))
            {
                self.list.push(manifold.bodies[0]);
            }
        }
        self.list.extend(&step.narrow.unsure);
        self.list.sort_unstable();
        self.list.dedup();
    }

    fn add_nudged(&mut self, bodies: &Bodies, pairs: &[[u32; 2]]) {
        let marks = &mut self.marks[..];
        bodies.mover_proxies.iter().for_each(|proxy| marks[proxy.solid as usize] = FAST);
        bodies
            .attached
            .iter()
            .for_each(|&[body, part]| marks[part as usize] = marks[body as usize]);
        for &[a, b] in pairs {
            if marks[a as usize] | marks[b as usize] == FAST | NUDGED {
                let nudged = if marks[a as usize] == NUDGED { a } else { b };
                marks[nudged as usize] = 0;
                self.list.push(bodies.solids[nudged as usize].body);
            }
        }
    }
}
