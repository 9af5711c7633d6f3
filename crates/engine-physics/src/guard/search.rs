//! The wall that a body's core would meet first along one leg of its path.

use engine_core::{Entity, Rect, Vec2};

use super::Leg;
use crate::bodies::{Solid, Stills};
use crate::broad::BroadPhase;
use crate::convex::{Impact, cast};
use crate::narrow::{Scene, footing};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// When the outlines met, or the start of the leg if they overlapped by then.
    pub(super) time: f32,
    /// When the core did. This orders hits.
    deep_time: f32,
    /// Out of what was hit.
    pub(super) normal: Vec2,
    pub(super) point: Vec2,
    pub(super) pair: (Entity, Entity),
    pub(super) solids: [Solid; 2],
}

pub(super) struct Search<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) broad: &'a BroadPhase,
    pub(super) leg: Leg,

    pub(super) first: Option<Hit>,
}

impl Search<'_> {
    /// Looks at all that does not give way.
    pub(super) fn walls(&mut self, number: u32) {
        let (bodies, broad, area) = (self.scene.bodies, self.broad, self.area(number));
        let Stills { list, solids, grid, .. } = &broad.fixed;
        grid.each_in(area, |n| self.wall(number, &solids[n as usize], list[n as usize].entity));
        broad.movers.each_in(area, |n| {
            self.wall(number, &bodies.solids[n as usize], bodies.entities[n as usize]);
        });
    }

    fn area(&self, number: u32) -> Rect {
        let Rect { min, max } = self.scene.bodies.solids[number as usize].core().bounds();
        let (from, to) = (self.leg.from, self.leg.at(self.leg.end));
        Rect { min: min + from.min(to), max: max + from.max(to) }
    }

    fn wall(&mut self, number: u32, wall: &Solid, entity: Entity) {
        let Scene { world, bodies, touching } = self.scene;
        let own = &bodies.solids[number as usize];
        if !own.meets(wall) {
            return;
        }
        // All is measured as the wall sees it, where that began the tick.
        let shift = self.leg.from - wall.travel * self.leg.start;
        let (core, pace) = (own.core().moved(shift), self.leg.pace - wall.travel);
        let (pair, left) =
            ((bodies.entities[number as usize], entity), self.leg.end - self.leg.start);
        wall.pieces_near((world, entity), (&core, pace * left, 0.0), |piece| {
            let impact = if piece.one_way {
                let own = Solid { shape: own.shape.moved(shift), ..*own };
                let top = footing(&own, pace, wall, &piece, touching.with_pair(pair));
                top.and_then(|(top, normal)| {
                    Some(Impact { normal, ..cast(&core, pace, left, &top)? })
                })
            } else {
                cast(&core, pace, left, &piece).filter(|_| !piece.buried())
            };
            let hit =
                impact.and_then(|impact| self.hit(impact, pace, own.slop(), pair, [*own, *wall]));
            self.first = hit.or(self.first);
        });
    }

    /// `None` unless it is on its way in, and sooner than any before.
    fn hit(
        &self,
        impact: Impact,
        pace: Vec2,
        depth: f32,
        pair: (Entity, Entity),
        solids: [Solid; 2],
    ) -> Option<Hit> {
        let Impact { time: deep_time, normal, point } = impact;
        let closing = -pace.dot(normal);
        let is_first = self.first.is_none_or(|first| deep_time < first.deep_time);
        (is_first && closing > pace.length() * 1e-6).then(|| {
            let time = self.leg.start + (deep_time - depth / closing).max(0.0);
            Hit { time, deep_time, normal, point: point + solids[1].travel * time, pair, solids }
        })
    }
}
