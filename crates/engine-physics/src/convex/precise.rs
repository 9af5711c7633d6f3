//! A vector of `f64`s.

use std::ops::{Add, Mul, Neg, Sub};

use engine_core::{Vec2, vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Precise {
    pub(super) x: f64,
    pub(super) y: f64,
}

impl Precise {
    pub(super) const ZERO: Self = Self::new(0.0, 0.0);

    #[inline]
    pub(super) const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub(super) fn narrow(self) -> Vec2 {
        vec2(self.x as f32, self.y as f32)
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points clockwise of this on the screen.
    #[inline]
    pub(super) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn clockwise on the screen.
    #[inline]
    pub(super) fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline]
    pub(super) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Its direction, or zero. It divides, so that an axis comes out exact.
    #[inline]
    pub(super) fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { Self::new(self.x / length, self.y / length) } else { Self::ZERO }
    }
}

impl From<Vec2> for Precise {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.into(), vector.y.into())
    }
}

impl Add for Precise {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Precise {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Precise {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Precise {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
