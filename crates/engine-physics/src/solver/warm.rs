//! Matches manifolds with the contacts of the step before, whose forces they start from.

use engine_core::{Entity, Vec2, impl_reserve};

use crate::bodies::Bodies;
use crate::contacts::Touch;
use crate::limits::USUAL_CONTACTS;
use crate::narrow::Manifold;

/// A box that has slipped round a corner rests on another face, with another force. Normals whose
/// product is above this are the same face.
const ALIKE: f32 = 0.5;

#[derive(Default)]
pub(super) struct WarmStarts {
    /// For each manifold, the impulse of a substep along its normal and across it.
    pub(super) impulses: Vec<Vec2>,
    /// For each manifold, whether its solids touched there.
    pub(super) touched: Vec<bool>,
}

impl_reserve!(WarmStarts { impulses * USUAL_CONTACTS, touched * USUAL_CONTACTS });

impl WarmStarts {
    /// Both lists are in the order of their entities, so one walk matches them all.
    #[inline(never)]
    pub(super) fn recall(
        &mut self,
        bodies: &Bodies,
        manifolds: &[Manifold],
        old: &[Touch],
        seconds: f32,
    ) {
        let room = manifolds.len().max(bodies.active * USUAL_CONTACTS);
        self.impulses.clear();
        self.impulses.reserve(room);
        self.impulses.resize(manifolds.len(), Vec2::ZERO);
        self.touched.clear();
        self.touched.reserve(room);
        self.touched.resize(manifolds.len(), false);

        let entities = &bodies.entities[..];
        let (impulses, touched) =
            (&mut self.impulses[..manifolds.len()], &mut self.touched[..manifolds.len()]);
        let mut next = 0;
        for touch in old {
            let [first, second] = [touch.a, touch.b].map(Entity::index);
            // In a sparse crowd most bodies touched nothing, and their `b` need not be fetched.
            let is_before = |it: &Manifold| {
                let a = entities[it.a as usize].index();
                a < first || a == first && entities[it.b as usize].index() < second
            };
            while manifolds.get(next).is_some_and(is_before) {
                next += 1;
            }
            // Mostly it is the only one of its pair.
            if let Some([manifold, after, ..]) = manifolds.get(next..)
                && (entities[manifold.a as usize] == touch.a)
                    & (entities[manifold.b as usize] == touch.b)
                    & (after.b != manifold.b)
                    & (touch.normal.dot(manifold.normal) > ALIKE)
                && !touched[next]
            {
                (impulses[next], touched[next]) = (touch.force * seconds, true);
                next += 1;
                continue;
            }
            // A pair with a terrain has several, and each goes to the one that is most like it.
            let (mut best, mut likeness, mut place) = (None, ALIKE, next);
            let Some(first) =
                manifolds.get(next).filter(|it| bodies.pair(it.a, it.b) == touch.pair())
            else {
                continue;
            };
            while let Some(manifold) =
                manifolds.get(place).filter(|it| [it.a, it.b] == [first.a, first.b])
            {
                if !touched[place] && touch.normal.dot(manifold.normal) > likeness {
                    (best, likeness) = (Some(place), touch.normal.dot(manifold.normal));
                }
                place += 1;
            }
            if let Some(place) = best {
                (impulses[place], touched[place]) = (touch.force * seconds, true);
                next += usize::from(place == next);
            }
        }
    }
}
