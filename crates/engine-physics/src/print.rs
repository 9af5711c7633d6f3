//! Fingerprints, by which a step tells that a game has changed something that was at rest.
//!
//! They are state, so they are the same on every platform. One from another release, made another
//! way, would only wake its body.

use wide::f32x4;

#[derive(Clone, Copy)]
pub(crate) struct Print(pub(crate) u64);

impl Print {
    /// Both zeros count alike, as do all NaNs, because processors disagree on those.
    #[inline]
    pub(crate) fn of(numbers: [f32; 4]) -> Self {
        let numbers = f32x4::from_array(numbers);
        let plain = numbers.simd_eq(numbers).select(numbers + f32x4::ZERO, f32x4::splat(f32::MIN));
        let [p, q, r, s] = plain.to_array().map(|number| u64::from(number.to_bits()));
        Self(p | q << 32).and(Self(r | s << 32))
    }

    /// The two halves of a full product depend on every bit of both factors. Those would be zero
    /// only for two NaNs.
    #[inline]
    pub(crate) fn and(self, next: Self) -> Self {
        let product =
            u128::from(self.0 ^ 0x7FD3_A94B_FFA6_1C85) * u128::from(next.0 ^ 0xFFB7_52E9_7FCE_6D13);
        Self(product as u64 ^ (product >> 64) as u64)
    }
}
