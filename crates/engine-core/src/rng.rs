//! Seeded random numbers that are the same on every platform.

use std::f32::consts::TAU;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::Vec2;
use crate::hash::{STEP, StateHasher, mix};

/// A stream of random numbers (SplitMix64). It is plain data, so it can live in a component or a
/// resource. It is not for secrets.
///
/// ```
/// # use engine_core::*;
/// let mut rng = Rng::new(7);
/// let loot = rng.fork("loot");
/// assert!((1..=6).contains(&rng.range(1..=6)));
/// // Drawing from the parent did not disturb the fork.
/// assert_eq!(rng.fork("loot"), loot);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng {
    key: u64,
    state: u64,
}

impl Rng {
    /// The stream of a seed.
    pub fn new(seed: u64) -> Self {
        Self { key: seed, state: mix(seed) }
    }

    /// An independent stream, which depends only on this one's seed and on `label`: a string, a
    /// number, or a tuple such as `("chunk", x, y)`.
    ///
    /// The same label gives the same stream, from its start. So keep the fork in a resource, or
    /// put the tick in the label.
    pub fn fork(&self, label: impl Serialize) -> Self {
        let mut hasher = StateHasher::default();
        hasher.add(&(self.key, label));
        Self::new(hasher.finish())
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(STEP);
        mix(self.state)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number in a range of integers or of `f32`, such as `0..10` or `-1.0..=1.0`.
    ///
    /// # Panics
    /// If the range is empty or not finite.
    #[inline]
    #[track_caller]
    pub fn range<T>(&mut self, range: impl RandomRange<T>) -> T {
        range.sample(self)
    }

    /// True with the given probability, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// A vector of length 1.
    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.unit() * TAU)
    }

    /// One of the items, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.up_to(items.len().checked_sub(1)? as u64) as usize)
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }

    /// From 0 to `most`, each as likely as the next.
    #[inline]
    fn up_to(&mut self, most: u64) -> u64 {
        let Some(count) = most.checked_add(1) else { return self.bits() };
        loop {
            // The high half is the answer. The first 2⁶⁴ mod `count` low halves would bias it.
            let product = u128::from(self.bits()) * u128::from(count);
            if product as u64 >= count || product as u64 >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        (f64::from(low) + f64::from(self.unit()) * (f64::from(high) - f64::from(low))) as f32
    }
}

/// A range that [`Rng::range`] can draw from: `a..b` or `a..=b`, of integers or of `f32`.
pub trait RandomRange<T>: Sample<T> {}

impl<T, R: Sample<T>> RandomRange<T> for R {}

/// Public only because [`RandomRange`] is; no other crate can name it.
pub trait Sample<T> {
    /// Draws one number.
    #[track_caller]
    fn sample(self, rng: &mut Rng) -> T;
}

#[track_caller]
fn require(usable: bool, range: &dyn std::fmt::Debug) {
    assert!(
        usable,
        "cannot draw a random number from {range:?}. Give a finite range that is not empty."
    );
}

macro_rules! integers {
    ($($T:ty),*) => {$(
        impl Sample<$T> for RangeInclusive<$T> {
            #[inline]
            fn sample(self, rng: &mut Rng) -> $T {
                require(!self.is_empty(), &self);
                self.start().wrapping_add(rng.up_to(self.end().abs_diff(*self.start()) as u64) as $T)
            }
        }

        impl Sample<$T> for Range<$T> {
            #[inline]
            fn sample(self, rng: &mut Rng) -> $T {
                require(!self.is_empty(), &self);
                (self.start..=self.end - 1).sample(rng)
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl Sample<f32> for Range<f32> {
    fn sample(self, rng: &mut Rng) -> f32 {
        require(!self.is_empty() && self.start.is_finite() && self.end.is_finite(), &self);
        let number = rng.between(self.start, self.end);
        // Rounding can reach the end, which is not in the range.
        if number < self.end { number } else { self.start }
    }
}

impl Sample<f32> for RangeInclusive<f32> {
    fn sample(self, rng: &mut Rng) -> f32 {
        require(!self.is_empty() && self.start().is_finite() && self.end().is_finite(), &self);
        rng.between(*self.start(), *self.end())
    }
}
