//! Where a probe meets one collider or one terrain.

use engine_core::{Rect, Vec2};

use super::index::Item;
use super::tree::padded;
use crate::Terrain;
use crate::convex::{Convex, Impact, cast, separation};
use crate::geometry::RoundBox;

/// A cast that starts no deeper than this in a one-way top, as a body resting there does, is on it.
const ON_TOP: f32 = 0.25;
/// The search for the nearest part of a terrain starts this far beyond its bounds, and doubles.
const FIRST_LOOK: f32 = 16.0;

/// A probe's geometry, checked.
pub(super) struct Question {
    pub(super) shape: RoundBox,
    /// A unit vector, if it is cast.
    pub(super) direction: Option<Vec2>,
    pub(super) reach: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// Negative in the overlap of a probe that stays put.
    pub(super) distance: f32,
    pub(super) point: Vec2,
    pub(super) normal: Vec2,
}

impl Item {
    /// Of a collider.
    #[inline]
    pub(super) fn convex(&self) -> Convex {
        let mut convex = Convex::from(self.shape);
        convex.one_way = self.surface.one_way && !self.motion.dynamic;
        convex
    }
}

impl Question {
    #[inline]
    pub(super) fn of_collider(&self, item: &Item) -> Option<Touch> {
        self.of_piece(&item.convex())
    }

    /// The nearest of its pieces, or the first of several. One beyond `limit` may be missed.
    pub(super) fn of_terrain(&self, (terrain, at): &(Terrain, Vec2), limit: f32) -> Option<Touch> {
        // Well beyond, so that the answer does not depend on what was found before it.
        let limit = (limit * 1.001 + 1.0).min(self.reach);
        let mut best_rank = (f32::INFINITY, true, 0.0);
        let mut keep_nearer = |best: &mut Option<Touch>, piece: Convex| {
            let Some(touch) = self.of_piece(&piece) else { return };
            // Of those that it overlaps, the deepest whose way out does not lead into another.
            let overlap = (touch.distance <= 0.0).then(|| separation(&self.shape, &piece));
            let rank = overlap.map_or((touch.distance, false, 0.0), |it| (0.0, it.hidden, it.gap));
            if rank < best_rank {
                (*best, best_rank) = (Some(touch), rank);
            }
        };
        let (shape, mut best) = (&self.shape, None);
        if let Some(direction) = self.direction {
            terrain.pieces_along(*at, shape, direction, limit, &mut |piece| {
                keep_nearer(&mut best, piece);
                best.map_or(limit, |best| best.distance.min(limit))
            });
            return best;
        }
        let bounds = Rect { min: terrain.bounds().min + *at, max: terrain.bounds().max + *at };
        let outside = (bounds.min - shape.max).max(shape.min - bounds.max).max(Vec2::ZERO);
        let (start, mut beyond) = ((outside.length() - shape.radius).max(0.0), FIRST_LOOK);
        loop {
            let look = (start + beyond).min(self.reach);
            let area = padded(shape.min, shape.max, shape.radius + look);
            terrain.pieces(*at, area, &mut |piece| keep_nearer(&mut best, piece));
            let seen_all = area.contains(bounds.min) && area.contains(bounds.max);
            if seen_all || look >= limit || best.is_some_and(|best| best.distance <= look) {
                return best;
            }
            beyond *= 2.0;
        }
    }

    #[inline]
    fn of_piece(&self, piece: &Convex) -> Option<Touch> {
        let Some(direction) = self.direction else {
            let gap = separation(&self.shape, piece);
            return Some(Touch { distance: gap.gap, point: gap.point, normal: gap.normal });
        };
        let Impact { time, normal, point } = if piece.one_way {
            self.landing(direction, piece)?
        } else {
            cast(&self.shape, direction, self.reach, piece)?
        };
        let RoundBox { min, max, radius } = self.shape;
        let is_ray_inside = time == 0.0 && min == max && radius == 0.0;
        Some(Touch { distance: time, point: if is_ray_inside { min } else { point }, normal })
    }

    /// Where the cast comes down on a one-way piece from above.
    fn landing(&self, direction: Vec2, piece: &Convex) -> Option<Impact> {
        let (top, up) = piece.top().filter(|(_, up)| direction.dot(*up) < 0.0)?;
        let impact = cast(&self.shape, direction, self.reach, &top)?;
        let is_past = impact.time == 0.0 && separation(&self.shape, &top).gap < -ON_TOP;
        (impact.normal.y < 0.0 && impact.normal.dot(up) > 0.0 && !is_past).then_some(impact)
    }
}
