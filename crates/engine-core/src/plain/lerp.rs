//! What can be tweened, or blended between two states from a server.

use std::f32::consts::{PI, TAU};

use crate::{Color, Position, Position3, Quat, Rotation, Rotation3, Scale, Scale3};
use crate::{Vec2, Vec3, Velocity, Velocity3};

/// A type with values between any two. Implement it for one of your own, so that `engine-anim` can
/// tween it and `engine-net` can blend it.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Weather { wind: Vec2, rain: f32 }
///
/// impl Lerp for Weather {
///     fn between(from: &Self, to: &Self, amount: f32) -> Self {
///         let (wind, rain) = Lerp::between(&(from.wind, from.rain), &(to.wind, to.rain), amount);
///         Self { wind, rain }
///     }
/// }
/// ```
pub trait Lerp: Clone {
    /// The value that lies `amount` of the way. Some easings ask for less than 0 or more than 1,
    /// as does a client whose next state is late.
    #[must_use]
    fn between(from: &Self, to: &Self, amount: f32) -> Self;
}

macro_rules! straight {
    ($($Type:ty),*) => {$(
        impl Lerp for $Type {
            #[inline]
            fn between(&from: &Self, &to: &Self, amount: f32) -> Self {
                from + (to - from) * amount
            }
        }
    )*};
}

straight!(f32, Vec2, Vec3);

/// To the nearest whole number, as for a score that counts up.
impl Lerp for i32 {
    fn between(&from: &Self, &to: &Self, amount: f32) -> Self {
        let (from, to) = (f64::from(from), f64::from(to));
        (from + (to - from) * f64::from(amount)).round() as Self
    }
}

/// Channel by channel, in sRGB.
impl Lerp for Color {
    fn between(from: &Self, to: &Self, amount: f32) -> Self {
        from.lerp(*to, amount)
    }
}

/// The short way round, at an even pace.
impl Lerp for Quat {
    fn between(from: &Self, to: &Self, amount: f32) -> Self {
        from.slerp(*to, amount)
    }
}

impl<A: Lerp, B: Lerp> Lerp for (A, B) {
    fn between(from: &Self, to: &Self, amount: f32) -> Self {
        (A::between(&from.0, &to.0, amount), B::between(&from.1, &to.1, amount))
    }
}

// Measured back from `to`, so that a client that has caught up shows the server's very bits.
macro_rules! poses {
    ($($Type:ty),*) => {$(
        impl Lerp for $Type {
            #[inline]
            fn between(from: &Self, to: &Self, amount: f32) -> Self {
                Self(to.0 + (to.0 - from.0) * (amount - 1.0))
            }
        }
    )*};
}

poses!(Position, Velocity, Scale, Position3, Velocity3, Scale3);

/// The short way round.
impl Lerp for Rotation {
    fn between(from: &Self, to: &Self, amount: f32) -> Self {
        let turn = (to.0 - from.0 + PI).rem_euclid(TAU) - PI;
        Self(to.0 + turn * (amount - 1.0))
    }
}

/// The short way round. It also makes a unit of one that was rounded.
impl Lerp for Rotation3 {
    fn between(from: &Self, to: &Self, amount: f32) -> Self {
        Self(from.0.lerp(to.0, amount))
    }
}
