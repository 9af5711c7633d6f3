//! The planes between a body and a terrain or a one-way collider, one convex piece at a time.

use engine_core::Vec2;

use super::{Manifold, NarrowPhase, Scene};
use crate::bodies::Solid;
use crate::contacts::Touch;
use crate::convex::{Convex, cast, separation};
use crate::geometry::{ARRIVED, RoundBox};

/// The most planes between one body and one terrain. The nearest are kept.
const MAX_PLANES: usize = 24;

/// Feet this far below a one-way top still land on it, in pixels. Contacts are springs, so feet
/// that come from a floor at the same height are a little lower than it.
const FOOTING: f32 = 0.5;

/// What a manifold is with, if that is not the whole of a plain collider.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(super) convex: Convex,
    /// Whether the plane is one of its sides.
    pub(super) face: bool,
}

struct Plane {
    /// Towards the piece.
    normal: Vec2,
    gap: f32,
    piece: Piece,
}

impl NarrowPhase {
    /// `blank` has all but the plane.
    #[inline(never)]
    pub(super) fn add_pieces(&mut self, blank: Manifold, scene: &Scene) {
        let [a, b] = [blank.a, blank.b].map(|solid| &scene.bodies.solids[solid as usize]);
        let pair = scene.bodies.pair(blank.a, blank.b);
        let (motion, first) = (a.travel - b.travel, self.manifolds.len());
        let (is_fast, mut unsure) = (motion.length() > a.slop(), false);
        b.pieces_near((scene.world, pair.1), (&a.shape, motion, a.reach), |convex| {
            let plane = match convex.one_way {
                true => onto_top(a, motion, b, &convex, scene.touching.with_pair(pair)),
                false => against(a, motion, &convex),
            };
            // A piece that a neighbour hides from a straight path may be in the way of a bent one.
            unsure |= plane.is_none() && !convex.one_way && is_fast;
            let near = |plane: &Plane| plane.gap < a.reach.max(motion.dot(plane.normal));
            let Some(Plane { normal, gap, piece }) = plane.filter(near) else { return };
            let manifold = Manifold { normal, gap, piece: self.pieces.len() as u32, ..blank };
            // A plane has no ends, so of two that are parallel only the nearer can be reached.
            let own = &mut self.manifolds[first..];
            let mut rival = own.iter().position(|other| are_parallel(other.normal, normal));
            if rival.is_none() && own.len() == MAX_PLANES {
                rival = (0..own.len()).max_by(|&p, &q| own[p].gap.total_cmp(&own[q].gap));
                unsure = true;
            }
            match rival.map(|rival| &mut own[rival]) {
                Some(rival) if rival.gap <= gap => {
                    self.pieces[rival.piece as usize].face |= piece.face && rival.normal == normal;
                }
                Some(rival) => {
                    self.pieces[rival.piece as usize] = piece;
                    *rival = Manifold { piece: rival.piece, ..manifold };
                }
                None => {
                    self.pieces.push(piece);
                    self.manifolds.push(manifold);
                }
            }
        });
        self.unsure.extend(unsure.then_some(a.body));
        let order = |p: &Manifold, q: &Manifold| (p.gap + 0.0).total_cmp(&(q.gap + 0.0));
        self.manifolds[first..].sort_unstable_by(|p, q| order(p, q).then(p.piece.cmp(&q.piece)));
    }
}

pub(super) fn are_parallel(normal: Vec2, other: Vec2) -> bool {
    normal.distance_squared(other) < 1e-7
}

/// How far `shape` can go along a unit `normal` before any of `convex` is level with it.
pub(crate) fn gap_along(shape: &RoundBox, convex: &Convex, normal: Vec2) -> f32 {
    let foremost = Vec2::select(normal.cmpgt(Vec2::ZERO), shape.max, shape.min);
    let gaps = convex.corners().iter().map(|&corner| (corner - foremost).dot(normal));
    gaps.fold(f32::INFINITY, f32::min) - shape.radius - convex.radius
}

/// The plane where the move would hit, or one that it does not cross.
fn against(solid: &Solid, motion: Vec2, convex: &Convex) -> Option<Plane> {
    let shape = &solid.shape;
    let nearest = separation(shape, convex);
    let (mut normal, mut gap, mut face) = (-nearest.normal, nearest.gap, nearest.face);
    if gap > ARRIVED && motion.dot(normal) > gap {
        // An outline that has cut into one piece comes to the next by the joint, which is no hit.
        // If the ground bends towards it there, the core still hits the face.
        let hit = |shape: RoundBox| Some((shape, cast(&shape, motion, f32::INFINITY, convex)?));
        if let Some((hitter, impact)) = hit(*shape).or_else(|| hit(solid.core())) {
            face = separation(&hitter.moved(motion * impact.time), convex).face;
            normal = -impact.normal;
        } else {
            let across = motion.normalize_or_zero().perp();
            (normal, face) = (if across.dot(normal) >= 0.0 { across } else { -across }, false);
            if nearest.hidden || gap_along(shape, convex, normal) < -ARRIVED {
                return None;
            }
        }
        gap = gap_along(shape, convex, normal).max(0.0);
    } else if nearest.hidden {
        return None;
    }
    Some(Plane { normal, gap, piece: Piece { convex: *convex, face } })
}

fn onto_top(
    solid: &Solid,
    motion: Vec2,
    platform: &Solid,
    convex: &Convex,
    touches: &[Touch],
) -> Option<Plane> {
    let shape = &solid.shape;
    let (top, up) = footing(solid, motion, platform, convex, touches)?;
    let gap = gap_along(shape, &top, -up);
    // It has to be over the top when its feet are level with it, and not merely near its end.
    let closing = -motion.dot(up);
    let level = if closing > gap && gap > 0.0 { motion * (gap / closing) } else { -up * gap };
    let landed = shape.moved(level);
    let is_over = [up.perp(), -up.perp()].map(|side| gap_along(&landed, &top, side) < 0.0);
    let is_near = separation(&landed, &top).gap < FOOTING;
    let piece = Piece { convex: top, face: true };
    (is_over == [true; 2] && is_near).then_some(Plane { normal: -up, gap, piece })
}

/// The top of a one-way piece and its normal, if `solid` is above it, or stood on it a step ago
/// and has sunk no further than a load can press it. So a game drops a body by moving it down.
pub(crate) fn footing(
    solid: &Solid,
    motion: Vec2,
    platform: &Solid,
    convex: &Convex,
    touches: &[Touch],
) -> Option<(Convex, Vec2)> {
    let (top, up) = convex.top()?;
    let level = FOOTING + platform.travel.length();
    let stood = |touch: &Touch| {
        touch.normal.dot(up) < -0.9 && (touch.point - top.corners()[0]).dot(up).abs() < level
    };
    // Feet that are on their way up through it have not landed.
    let lowest = if motion.dot(up) > 0.0 { 0.0 } else { -FOOTING };
    let gap = gap_along(&solid.shape, &top, -up);
    (gap > lowest || gap > -solid.slop() - FOOTING && touches.iter().any(stood))
        .then_some((top, up))
}
