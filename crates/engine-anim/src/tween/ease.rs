//! The usual easing curves, with Robert Penner's constants.

use std::f32::consts::{FRAC_PI_2, LN_2, TAU};

use engine_core::math;
use serde::{Deserialize, Serialize};

/// How a [`Tween`](crate::Tween) speeds up and slows down. An `In` starts slowly, an `Out` ends
/// slowly, and an `InOut` does both.
///
/// ```
/// # use engine_anim::Ease;
/// assert_eq!(Ease::QuadIn.at(0.5), 0.25);
/// assert_eq!(Ease::QuadOut.at(0.5), 0.75);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At one speed.
    #[default]
    Linear,
    /// A quarter of a sine wave, the gentlest, at the start.
    SineIn,
    /// A quarter of a sine wave, the gentlest, at the end.
    SineOut,
    /// A quarter of a sine wave, the gentlest, at both ends.
    SineInOut,
    /// The square, at the start.
    QuadIn,
    /// The square, at the end.
    QuadOut,
    /// The square, at both ends.
    QuadInOut,
    /// The cube, at the start.
    CubicIn,
    /// The cube, at the end.
    CubicOut,
    /// The cube, at both ends.
    CubicInOut,
    /// The fourth power, at the start.
    QuartIn,
    /// The fourth power, at the end.
    QuartOut,
    /// The fourth power, at both ends.
    QuartInOut,
    /// The fifth power, at the start.
    QuintIn,
    /// The fifth power, at the end.
    QuintOut,
    /// The fifth power, at both ends.
    QuintInOut,
    /// Doubling ten times, at the start.
    ExpoIn,
    /// Doubling ten times, at the end.
    ExpoOut,
    /// Doubling ten times, at both ends.
    ExpoInOut,
    /// A quarter of a circle, at the start.
    CircIn,
    /// A quarter of a circle, at the end.
    CircOut,
    /// A quarter of a circle, at both ends.
    CircInOut,
    /// Overshooting by a tenth, at the start.
    BackIn,
    /// Overshooting by a tenth, at the end.
    BackOut,
    /// Overshooting by a tenth, at both ends.
    BackInOut,
    /// Swinging like a spring, at the start.
    ElasticIn,
    /// Swinging like a spring, at the end.
    ElasticOut,
    /// Swinging like a spring, at both ends.
    ElasticInOut,
    /// Bouncing like a ball, at the start.
    BounceIn,
    /// Bouncing like a ball, at the end.
    BounceOut,
    /// Bouncing like a ball, at both ends.
    BounceInOut,
}

/// Makes `back` dip by a tenth. Over half of the way it takes 1.525 times as much.
const PULL: f32 = 1.70158;

impl Ease {
    /// How much of the way is covered after `t` of the time: exactly 0 up to 0, and exactly 1 from
    /// 1 on. In between, `Back` and `Elastic` pass those.
    pub fn at(self, t: f32) -> f32 {
        if t >= 1.0 {
            return 1.0;
        } else if t <= 0.0 || t.is_nan() {
            return 0.0;
        }
        // Each curve is written as its `In`, and turned about the middle for the others.
        let out = |curve: fn(f32) -> f32| 1.0 - curve(1.0 - t);
        let both = |curve: fn(f32) -> f32| {
            if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 }
        };
        match self {
            Self::Linear => t,
            Self::SineIn => sine(t),
            Self::SineOut => out(sine),
            Self::SineInOut => both(sine),
            Self::QuadIn => quad(t),
            Self::QuadOut => out(quad),
            Self::QuadInOut => both(quad),
            Self::CubicIn => cubic(t),
            Self::CubicOut => out(cubic),
            Self::CubicInOut => both(cubic),
            Self::QuartIn => quart(t),
            Self::QuartOut => out(quart),
            Self::QuartInOut => both(quart),
            Self::QuintIn => quint(t),
            Self::QuintOut => out(quint),
            Self::QuintInOut => both(quint),
            Self::ExpoIn => expo(t),
            Self::ExpoOut => out(expo),
            Self::ExpoInOut => both(expo),
            Self::CircIn => circ(t),
            Self::CircOut => out(circ),
            Self::CircInOut => both(circ),
            Self::BackIn => back(t, PULL),
            Self::BackOut => out(|t| back(t, PULL)),
            Self::BackInOut => both(|t| back(t, PULL * 1.525)),
            Self::ElasticIn => elastic(t, 3.0),
            Self::ElasticOut => out(|t| elastic(t, 3.0)),
            Self::ElasticInOut => both(|t| elastic(t, 4.5)),
            Self::BounceIn => bounce(t),
            Self::BounceOut => out(bounce),
            Self::BounceInOut => both(bounce),
        }
    }
}

fn sine(t: f32) -> f32 {
    1.0 - math::cos(t * FRAC_PI_2)
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

fn quart(t: f32) -> f32 {
    quad(quad(t))
}

fn quint(t: f32) -> f32 {
    quart(t) * t
}

fn expo(t: f32) -> f32 {
    math::exp(10.0 * LN_2 * (t - 1.0))
}

fn circ(t: f32) -> f32 {
    1.0 - (1.0 - t * t).sqrt()
}

fn back(t: f32, pull: f32) -> f32 {
    t * t * ((pull + 1.0) * t - pull)
}

/// One swing takes `tenths` of the time.
fn elastic(t: f32, tenths: f32) -> f32 {
    expo(t) * math::cos(10.0 * (t - 1.0) * TAU / tenths)
}

/// A fall from 1 and three bounces, each a quarter as high as the last, run backwards. Time is in
/// falls, of which the whole takes 1 + 1 + 1/2 + 1/4.
fn bounce(t: f32) -> f32 {
    let time = (1.0 - t) * 2.75;
    let (peak, height) = match time {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.25),
        ..2.5 => (2.25, 0.0625),
        _ => (2.625, 0.015625),
    };
    height - quad(time - peak)
}
