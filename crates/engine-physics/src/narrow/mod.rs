//! The narrow phase: a plane between each pair of bodies that touch, or may within the tick.

mod joints;

use engine_core::{Vec2, vec2};
use wide::f32x4;

use crate::bodies::Solid;
use crate::geometry::{Obstacles, Vectors, dot};
use crate::limits::USUAL_CONTACTS;

/// Only bodies heaped on one spot average this many contacts.
const CROWDED: u8 = 32;

/// The pairs whose bodies are fetched together. With no branch between the fetches, their cache
/// misses overlap.
const RUN: usize = 64;

/// A plane that two bodies must not cross during the tick, and what the solver needs of them.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Manifold {
    /// Always dynamic.
    pub(crate) a: u32,
    pub(crate) b: u32,
    /// From `a` towards `b`.
    pub(crate) normal: Vec2,
    /// Negative in an overlap.
    pub(crate) gap: f32,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) inverse_masses: [f32; 2],
}

impl Manifold {
    #[inline]
    pub(crate) fn against_fixed(&self) -> bool {
        self.inverse_masses[1] == 0.0
    }
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    /// In the order of the pairs.
    pub(crate) manifolds: Vec<Manifold>,
    counts: Vec<u8>,
}

impl NarrowPhase {
    pub(crate) fn search(&mut self, solids: &[Solid], pairs: &[[u32; 2]]) {
        self.manifolds.clear();
        self.manifolds.reserve(solids.len() * USUAL_CONTACTS);
        let mut fetched = [Four::default(); RUN / 4];
        let mut found = [Manifold::default(); RUN];
        for run in pairs.chunks(RUN) {
            let (whole, rest) = run.as_chunks::<4>();
            let padded = rest.last().map(|last| [0, 1, 2, 3].map(|n| *rest.get(n).unwrap_or(last)));
            for (four, pairs) in fetched.iter_mut().zip(whole.iter().chain(&padded)) {
                *four = Four::fetch(solids, pairs);
            }
            let mut count = 0;
            for (four, pairs) in fetched.iter().zip(run.chunks(4)) {
                let planes = four.obstacles.planes_against(four.motion);
                let reach = four.reach.fast_max(dot(four.motion, planes.normal));
                let near = planes.gap.simd_lt(reach).to_bitmask();
                for (lane, &[a, b]) in (0..4).zip(pairs) {
                    let of = |lanes: &f32x4| lanes.as_array()[lane];
                    found[count % RUN] = Manifold {
                        a,
                        b,
                        normal: vec2(of(&planes.normal[0]), of(&planes.normal[1])),
                        gap: of(&planes.gap),
                        friction: of(&four.friction),
                        restitution: of(&four.restitution),
                        inverse_masses: [of(&four.inverse_masses[0]), of(&four.inverse_masses[1])],
                    };
                    count += (near >> lane & 1) as usize;
                }
            }
            self.manifolds.extend_from_slice(&found[..count]);
        }
        joints::drop_hidden(&mut self.manifolds, solids);
        if 2 * self.manifolds.len() > solids.len() * usize::from(CROWDED) {
            self.thin_out(solids.len());
        }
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
    friction: f32x4,
    restitution: f32x4,
    inverse_masses: [f32x4; 2],
}

impl Four {
    #[inline(always)]
    fn fetch(solids: &[Solid], pairs: &[[u32; 2]; 4]) -> Self {
        let (a, b) = (Side::fetch(solids, pairs, 0), Side::fetch(solids, pairs, 1));
        let less = |p: Vectors, q: Vectors| [p[0] - q[0], p[1] - q[1]];
        let (min, max) = (less(b.min, a.max), less(b.max, a.min));
        let against_fixed = b.inverse_mass.simd_eq(f32x4::ZERO);
        Self {
            obstacles: Obstacles { min, max, radius: a.radius + b.radius },
            motion: less(a.travel, b.travel),
            reach: against_fixed.select(a.reach, a.near_reach + b.near_reach),
            friction: (a.friction + b.friction) * 0.5,
            restitution: a.restitution.fast_min(b.restitution),
            inverse_masses: [a.inverse_mass, b.inverse_mass],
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
    near_reach: f32x4,
    inverse_mass: f32x4,
    friction: f32x4,
    restitution: f32x4,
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
        let [near_reach, inverse_mass, friction, restitution] =
            columns(|s| [s.near_reach, s.inverse_mass, s.friction, s.restitution]);
        let (min, max, travel) = ([min_x, min_y], [max_x, max_y], [travel_x, travel_y]);
        Self { min, max, radius, travel, reach, near_reach, inverse_mass, friction, restitution }
    }
}
