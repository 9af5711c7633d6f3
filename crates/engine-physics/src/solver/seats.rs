//! The bodies of four contacts, and the carrying of their motions to lanes and back.

use wide::bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::f32x4;

use crate::geometry::Vectors;

pub(super) const LANES: usize = 4;

/// The halves of a motion.
pub(super) const VELOCITY: usize = 0;
pub(super) const MOVED: usize = 1;

/// For each side and lane, the place of a body's velocity among the halves of all motions. Unlike
/// the body's number, that needs no shift to be an address.
///
/// A pass works on a copy, so that its bounds are checked once.
#[derive(Clone, Copy)]
pub(super) struct Seats([[u32; LANES]; 2]);

/// The velocities of the bodies, or their moves.
pub(super) struct Sides {
    pub(super) a: Vectors,
    pub(super) b: Vectors,
}

impl Seats {
    #[inline(always)]
    pub(super) fn new([p, q, r, s]: [[u32; 2]; LANES]) -> Self {
        let side = |n: usize| [2 * p[n], 2 * q[n], 2 * r[n], 2 * s[n]];
        Self([side(0), side(1)])
    }

    #[inline]
    pub(super) fn pair(&self, lane: usize) -> [u32; 2] {
        [self.0[0][lane] / 2, self.0[1][lane] / 2]
    }

    #[inline]
    pub(super) fn bodies(&self) -> impl Iterator<Item = usize> {
        self.0.as_flattened().iter().map(|&place| place as usize / 2)
    }

    #[inline(always)]
    pub(super) fn gather(self, motions: &[f32x4], half: usize) -> Sides {
        let halves: &[[f32; 2]] = cast_slice(motions);
        // Of one length for either half, so that one check serves both.
        let halves = &halves[half..][..halves.len() - 1];
        let side = |[p, q, r, s]: [u32; LANES]| {
            let two = |p: u32, q: u32| cast::<_, f32x4>([halves[p as usize], halves[q as usize]]);
            let ([px, py, qx, qy], [rx, ry, sx, sy]) = (two(p, q).to_array(), two(r, s).to_array());
            [[px, qx, rx, sx].into(), [py, qy, ry, sy].into()]
        };
        Sides { a: side(self.0[0]), b: side(self.0[1]) }
    }

    /// Lanes may share a fixed body, and each writes it back unchanged.
    #[inline(always)]
    pub(super) fn scatter(self, Sides { a, b }: Sides, motions: &mut [f32x4], half: usize) {
        let halves: &mut [[f32; 2]] = cast_slice_mut(motions);
        let length = halves.len() - 1;
        let halves = &mut halves[half..][..length];
        for (places, [x, y]) in [(self.0[0], a), (self.0[1], b)] {
            let pairs: [[f32; 2]; LANES] = cast([x.interleave_low(y), x.interleave_high(y)]);
            for (place, pair) in places.into_iter().zip(pairs) {
                halves[place as usize] = pair;
            }
        }
    }
}
