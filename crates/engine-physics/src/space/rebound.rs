//! Keeping the point that a ray hits on the ray's own side of every terrain.
//!
//! A segment has no inside, so a start that is rounded across it cannot be told from one that
//! belongs there. The hit still knows which side it came from, and settles that.

use engine_core::Vec2;

use super::Hit;
use super::gather::Survey;
use super::index::Item;
use super::tree::{Around, padded};
use crate::convex::{Convex, separation};
use crate::geometry::RoundBox;

/// How many times the distance by which a point is moved may double, from one rounding.
const MAX_DOUBLINGS: u32 = 7;

impl Survey {
    /// The hit's point, or one just by it, from which a ray can set off again.
    pub(super) fn clear_point(
        &self,
        from: Vec2,
        hit: &Hit,
        notices: impl Fn(&Item) -> bool,
    ) -> Vec2 {
        let rounding = hit.point.abs().max_element().max(1.0) * f32::EPSILON;
        let is_clear = |point: Vec2| {
            let area = padded(point.min(hit.point), point.max(hit.point), 4.0 * rounding);
            let gauge = Around::new(&RoundBox { min: area.min, max: area.max, radius: 0.0 });
            let mut is_clear = true;
            self.index.search(&gauge, u32::MAX, 0.0, |number, _, _| {
                let item = self.index.item(number);
                if let Some(number) = item.terrain.filter(|_| notices(item)) {
                    let (terrain, at) = &self.terrains[number as usize];
                    terrain.pieces(*at, area, &mut |piece| is_clear &= !bars(&piece, from, point));
                }
            });
            is_clear
        };
        // In a sharp corner the way out of one side leads into the other, and the way back does not.
        let back = (from - hit.point).normalize_or_zero();
        let steps = (0..=MAX_DOUBLINGS).map(|n| rounding * (1 << n) as f32);
        let moves = steps.flat_map(|step| {
            let back = back * step.min(hit.distance);
            [hit.normal * step, back, back + hit.normal * (0.25 * step)]
        });
        let mut points = [hit.point].into_iter().chain(moves.map(|by| hit.point + by));
        points.find(|&point| is_clear(point)).unwrap_or(hit.point)
    }
}

/// Whether a point is in a piece, in a joint of it, or on or across a segment as seen from `from`.
fn bars(piece: &Convex, from: Vec2, point: Vec2) -> bool {
    if piece.one_way {
        return false;
    }
    if piece.count == 2 {
        return piece.parts(from, point);
    }
    let apart = separation(&RoundBox { min: point, max: point, radius: 0.0 }, piece);
    apart.gap < 0.0 || (apart.gap == 0.0 && (apart.hidden || !piece.is_box))
}
