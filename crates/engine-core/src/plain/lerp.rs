//! What can be tweened.

use engine_core::{Color, Quat, Vec2, Vec3};

/// A type with values between any two. Implement it to [`Tween`](crate::Tween) one of your own.
///
/// ```
/// # use engine_anim::*;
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
    /// The value that lies `amount` of the way. Some easings ask for less than 0 or more than 1.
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
