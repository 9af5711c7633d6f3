//! The narrow phase: a plane between each pair of bodies that touch, or may within the tick.

mod foresight;
mod joints;
mod pieces;

use engine_core::{Vec2, World, impl_reserve, vec2};
use pieces::Piece;
pub(crate) use pieces::{footing, gap_along};
use wide::f32x4;

use crate::bodies::{Bodies, Solid};
use crate::contacts::List;
use crate::convex::separation;
use crate::geometry::{Obstacles, RoundBox, Vectors, dot, lesser};
use crate::limits::USUAL_CONTACTS;

/// Only bodies heaped on one spot average this many contacts.
const CROWDED: u8 = 32;

/// The pairs whose bodies are fetched together. With no branch between the fetches, their cache
/// misses overlap.
const RUN: usize = 64;

/// A contact lasts until its gap is this wide, in pixels, so that it does not flicker.
pub(crate) const PARTED: f32 = 0.05;

const NO_PIECE: u32 = u32::MAX;

/// A plane that two solids must not cross during the tick, and what the solver needs of them.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Manifold {
    /// Always dynamic.
    pub(crate) a: u32,
    pub(crate) b: u32,
    /// The numbers of their motions.
    pub(crate) bodies: [u32; 2],
    /// From `a` towards `b`.
    pub(crate) normal: Vec2,
    /// Negative in an overlap.
    pub(crate) gap: f32,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) inverse_masses: [f32; 2],
    piece: u32,
}

impl Manifold {
    /// Whether `b` does not give way. It may be kinematic.
    #[inline]
    pub(crate) fn against_fixed(&self) -> bool {
        self.inverse_masses[1] == 0.0
    }

    /// Its last four fields, which are one load. The last is no number.
    #[inline(always)]
    pub(crate) fn last_row(&self) -> [f32; 4] {
        let [a, b] = self.inverse_masses;
        [self.restitution, a, b, f32::from_bits(self.piece)]
    }

    /// The gap that the step has left.
    #[inline]
    pub(crate) fn final_gap(&self, bodies: &Bodies) -> f32 {
        let [a, b] = self.bodies.map(|body| bodies.motion(body).1);
        self.gap + (b - a).dot(self.normal)
    }
}

/// What the stages of a step read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) world: &'a World,
    pub(crate) bodies: &'a Bodies,
    /// The contacts of the step before.
    pub(crate) touching: &'a List,
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    /// In the order of the pairs.
    pub(crate) manifolds: Vec<Manifold>,
    /// The bodies that have been denied a plane, some more than once.
    pub(crate) unsure: Vec<u32>,
    pieces: Vec<Piece>,
    joints: joints::Joints,
    foresight: foresight::Foresight,
    counts: Vec<u8>,
}

impl_reserve!(NarrowPhase {
    manifolds * USUAL_CONTACTS, unsure * USUAL_CONTACTS, pieces, joints, foresight, counts
});

impl NarrowPhase {
    #[inline(never)]
    pub(crate) fn search(&mut self, scene: &Scene, pairs: &[[u32; 2]]) {
        let solids = &scene.bodies.solids[..];
        // The last step's are written over, so that room seldom has to be made.
        let room = scene.bodies.active * USUAL_CONTACTS + 4;
        self.manifolds.reserve(room.saturating_sub(self.manifolds.len()));
        self.pieces.clear();
        self.unsure.clear();
        self.unsure.reserve(scene.bodies.active);
        let mut fetched = [Four::default(); RUN / 4];
        let mut count = 0;
        for (n, run) in pairs.chunks(RUN).enumerate() {
            if n % 8 == 0 {
                let coming = pairs[n * RUN..].iter().take(8 * RUN);
                scene.bodies.warm_up(coming.flatten().copied());
            }
            let (whole, rest) = run.as_chunks::<4>();
            let padded = rest.last().map(|last| [0, 1, 2, 3].map(|n| *rest.get(n).unwrap_or(last)));
            for (four, pairs) in fetched.iter_mut().zip(whole.iter().chain(&padded)) {
                *four = Four::fetch(solids, pairs);
            }
            for (four, pairs) in fetched.iter().zip(run.chunks(4)) {
                let planes = four.obstacles.planes_against(four.motion);
                let reach = four.reach.fast_max(dot(four.motion, planes.normal));
                let skims = four.obstacles.skims(planes.normal, four.motion);
                let near = planes.gap.simd_lt(reach).to_bitmask() & !skims;
                let mut room = self.room(count);
                for (lane, &[a, b]) in (0..4).zip(pairs) {
                    let of = |lanes: &f32x4| lanes.as_array()[lane];
                    let (first, second) = (&solids[a as usize], &solids[b as usize]);
                    let (meets, is_whole) =
                        (first.meets(second), !(second.terrain | second.one_way));
                    room[count] = Manifold {
                        a,
                        b,
                        bodies: [first.body, second.body],
                        normal: vec2(of(&planes.normal[0]), of(&planes.normal[1])),
                        gap: of(&planes.gap),
                        friction: (first.friction + second.friction) * 0.5,
                        restitution: lesser(first.restitution, second.restitution),
                        inverse_masses: [first.inverse_mass, second.inverse_mass],
                        piece: NO_PIECE,
                    };
                    if is_whole {
                        count += usize::from((near >> lane & 1 != 0) & meets);
                    } else if meets {
                        count = self.split(count, scene);
                        room = self.room(count);
                    }
                }
            }
        }
        self.manifolds.truncate(count);
        self.joints.drop_hidden(&mut self.manifolds, solids, &self.pieces);
        self.drop_unforeseeable(scene.bodies);
        if 2 * self.manifolds.len() > solids.len() * usize::from(CROWDED) {
            self.thin_out(solids.len());
        }
    }

    /// The manifolds, and four more than `count`. One is written before it is known to be one.
    #[inline(always)]
    fn room(&mut self, count: usize) -> &mut [Manifold] {
        if self.manifolds.len() < count + 4 {
            self.manifolds.resize(count + 4, Manifold::default());
        }
        &mut self.manifolds
    }

    /// Replaces the last manifold, which is at `place`, with those of its pieces. Returns the count.
    #[cold]
    fn split(&mut self, place: usize, scene: &Scene) -> usize {
        let blank = self.manifolds[place];
        self.manifolds.truncate(place);
        self.add_pieces(blank, scene);
        self.manifolds.len()
    }

    /// Where the two meet: at the moment of impact, or as the step begins if they touch by then.
    /// And when, which is the end of the tick if their first paths would not have met.
    #[inline]
    pub(crate) fn point(&self, manifold: &Manifold, bodies: &Bodies) -> (Vec2, f32) {
        let a = &bodies.solids[manifold.a as usize];
        // The other is seldom in the cache, and where a circle touches does not depend on it. In a
        // mix of shapes, asking would cost more than it saves.
        if bodies.is_mostly_round
            && a.shape.is_circle()
            && manifold.gap <= PARTED
            && manifold.piece == NO_PIECE
        {
            return (a.shape.min + manifold.normal * a.shape.radius, 0.0);
        }
        let b = &bodies.solids[manifold.b as usize];
        let (mut shifts, mut when) = ([Vec2::ZERO; 2], 0.0);
        if manifold.gap > PARTED {
            let closing = (a.travel - b.travel).dot(manifold.normal);
            let time = if closing > manifold.gap { manifold.gap / closing } else { 0.0 };
            shifts = [a.travel * time, b.travel * time];
            when = if closing > manifold.gap { time } else { 1.0 };
        }
        if manifold.piece != NO_PIECE {
            return (self.point_on_piece(manifold, a, shifts), when);
        }
        // The middle of what the two boxes share, or of the space between them, brought into `a`.
        let edges = |RoundBox { min, max, .. }: RoundBox, by: Vec2| {
            f32x4::from([min.x, min.y, max.x, max.y]) + f32x4::from([by.x, by.y, by.x, by.y])
        };
        let upper = |edges: f32x4| {
            let [_, _, x, y] = edges.to_array();
            f32x4::from([x, y, x, y])
        };
        let (own, other) = (edges(a.shape, shifts[0]), edges(b.shape, shifts[1]));
        let middle = (own.fast_max(other) + upper(own.fast_min(other))) * 0.5;
        let [x, y, ..] = middle.fast_max(own).fast_min(upper(own)).to_array();
        (vec2(x, y) + manifold.normal * a.shape.radius, when)
    }

    /// Cold, so that the loop around it keeps its registers.
    #[cold]
    #[inline(never)]
    fn point_on_piece(&self, manifold: &Manifold, a: &Solid, shifts: [Vec2; 2]) -> Vec2 {
        let piece = &self.pieces[manifold.piece as usize];
        separation(&a.shape.moved(shifts[0] - shifts[1]), &piece.convex).point + shifts[1]
    }

    /// Bounds the solver's work: two dynamic bodies that are both crowded get no more contacts.
    #[cold]
    fn thin_out(&mut self, bodies: usize) {
        self.counts.clear();
        self.counts.resize(bodies, 0);
        self.manifolds.retain(|manifold| {
            let [a, b] = [manifold.a as usize, manifold.b as usize];
            let keep = manifold.against_fixed() || self.counts[a].min(self.counts[b]) < CROWDED;
            for body in [a, b] {
                self.counts[body] = self.counts[body].saturating_add(keep.into());
            }
            keep
        });
    }
}

/// Four pairs, side by side.
#[derive(Clone, Copy, Default)]
struct Four {
    obstacles: Obstacles,
    motion: Vectors,
    reach: f32x4,
}

impl Four {
    #[inline(always)]
    fn fetch(solids: &[Solid], pairs: &[[u32; 2]; 4]) -> Self {
        let (a, b) = (Side::fetch(solids, pairs, 0), Side::fetch(solids, pairs, 1));
        let less = |p: Vectors, q: Vectors| [p[0] - q[0], p[1] - q[1]];
        let (min, max) = (less(b.min, a.max), less(b.max, a.min));
        Self {
            obstacles: Obstacles { min, max, radius: a.radius + b.radius },
            motion: less(a.travel, b.travel),
            reach: a.reach + b.reach,
        }
    }
}

/// Four [`Solid`]s, side by side.
struct Side {
    min: Vectors,
    max: Vectors,
    radius: f32x4,
    travel: Vectors,
    reach: f32x4,
}

impl Side {
    /// The fields are read in their order in memory, so each row is one load.
    #[inline(always)]
    fn fetch(solids: &[Solid], pairs: &[[u32; 2]; 4], side: usize) -> Self {
        let solid = |lane: usize| &solids[pairs[lane][side] as usize];
        let (p, q, r, s) = (solid(0), solid(1), solid(2), solid(3));
        let columns = |row: fn(&Solid) -> [f32; 4]| {
            f32x4::transpose([row(p).into(), row(q).into(), row(r).into(), row(s).into()])
        };
        let [min_x, min_y, max_x, max_y] =
            columns(|Solid { shape, .. }| [shape.min.x, shape.min.y, shape.max.x, shape.max.y]);
        let [radius, travel_x, travel_y, reach] =
            columns(|s| [s.shape.radius, s.travel.x, s.travel.y, s.reach]);
        Self {
            min: [min_x, min_y],
            max: [max_x, max_y],
            radius,
            travel: [travel_x, travel_y],
            reach,
        }
    }
}
