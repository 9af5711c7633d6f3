//! Gradient noise. Worlds are regrown from it, so no release may change what it gives.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use engine_core::{IVec2, Rng, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

/// Smooth random hills, from -1 to 1. A value depends on the seed and the point alone, so chunks
/// join up in whatever order they are made. Most values are within ±0.5.
///
/// ```
/// # use engine_core::*;
/// # use engine_world::*;
/// fn height(ctx: &Ctx, at: Vec2) -> f32 {
///     Noise::new(ctx.rng.fork("hills"), 900.0).octaves(4).at(at)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Noise {
    seed: u64,
    wavelength: f32,
    octaves: u8,
    roughness: f32,
}

impl Noise {
    /// Hills about `wavelength` apart. Give each use a [fork](Rng::fork) of its own as the seed.
    ///
    /// # Panics
    /// Unless the wavelength is above zero and finite.
    #[track_caller]
    pub fn new(mut seed: Rng, wavelength: f32) -> Self {
        assert!(
            wavelength > 0.0 && wavelength.is_finite(),
            "noise cannot have a wavelength of {wavelength}. Give a finite one above zero."
        );
        Self { seed: seed.bits(), wavelength, octaves: 1, roughness: 0.5 }
    }

    /// Sums so many layers, from 1 to 16, each with half the wavelength of the last.
    pub fn octaves(self, octaves: u8) -> Self {
        Self { octaves, ..self }
    }

    /// Sets the height of each layer beside the last, from 0 to 1. It is 0.5.
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness: if roughness > 0.0 { roughness.min(1.0) } else { 0.0 }, ..self }
    }

    /// The value at a point, or 0 if that is not finite.
    pub fn at(&self, point: Vec2) -> f32 {
        // Unit gradients reach 1/√2 at most.
        self.sum(point.to_array(), SQRT_2, |hash, [x, y]| {
            let (along, across) = if hash & 1 == 0 { (x, y) } else { (y, x) };
            let way = [vec2(0.980_785_25, 0.195_090_32), vec2(0.831_469_6, 0.555_570_24)]
                [hash as usize >> 1 & 1];
            signed(way.x * along, hash >> 2) + signed(way.y * across, hash >> 3)
        })
    }

    /// Likewise in three dimensions, or in two and time.
    pub fn at3(&self, point: Vec3) -> f32 {
        // Towards the middles of a cube's edges. Unit gradients reach √3/2 at most.
        self.sum(point.to_array(), FRAC_1_SQRT_2 * 1.154_7, |hash, offset| {
            let first = ((hash >> 8) % 3) as usize;
            signed(offset[first], hash) + signed(offset[(first + 1) % 3], hash >> 1)
        })
    }

    /// A number from 0 up to 1 for each cell, which says nothing of the next cell's. It is for
    /// scattering things, and takes no notice of the wavelength.
    pub fn scatter(&self, cell: IVec2) -> f32 {
        let hash = [cell.x, cell.y].into_iter().fold(!self.seed, |hash, it| mix(hash, it.into()));
        (hash >> 40) as f32 / (1 << 24) as f32
    }

    /// `slope` gives the height at an offset from a corner with this hash.
    #[inline]
    fn sum<const N: usize>(
        &self,
        point: [f32; N],
        scale: f32,
        slope: impl Fn(u32, [f32; N]) -> f32,
    ) -> f32 {
        let (mut sum, mut total, mut height) = (0.0, 0.0, 1.0);
        let mut frequency = 1.0 / f64::from(self.wavelength);
        for octave in 0..self.octaves.clamp(1, 16) {
            let seed = mix(self.seed, octave.into());
            let (mut cell, mut within) = ([0; N], [0.0; N]);
            for axis in 0..N {
                // Each layer is shifted, since all would otherwise be 0 at the same points. Doubles
                // keep the fraction fine far from the origin.
                let shift = f64::from((seed >> (16 * axis)) as u16) / 65_536.0;
                let place = f64::from(point[axis]) * frequency + shift;
                (cell[axis], within[axis]) = (place.floor() as i64, (place - place.floor()) as f32);
            }
            let eased = within.map(|it| it * it * it * (it * (it * 6.0 - 15.0) + 10.0));
            for corner in 0..1_usize << N {
                let (mut hash, mut share, mut offset) = (seed, height, within);
                for axis in 0..N {
                    let is_far = corner >> axis & 1 == 1;
                    hash = mix(hash, cell[axis].wrapping_add(is_far.into()));
                    share *= if is_far { eased[axis] } else { 1.0 - eased[axis] };
                    offset[axis] -= f32::from(is_far);
                }
                sum += share * slope((hash >> 32) as u32, offset);
            }
            (total, height, frequency) = (total + height, height * self.roughness, frequency * 2.0);
        }
        let value = sum * scale / total;
        if value.is_finite() { value.clamp(-1.0, 1.0) } else { 0.0 }
    }
}

#[inline]
fn mix(hash: u64, number: i64) -> u64 {
    let mixed = (hash ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(7)
}

/// Negated if the lowest bit is set.
#[inline]
fn signed(value: f32, bits: u32) -> f32 {
    f32::from_bits(value.to_bits() ^ bits << 31)
}
