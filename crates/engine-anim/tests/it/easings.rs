//! The curves, against their closed forms.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use engine_anim::Ease::{self, *};

use crate::assert_near;

/// Each family, with its `In` at a half and its `InOut` at a quarter.
const FAMILIES: [([Ease; 3], f32, f32); 10] = [
    ([SineIn, SineOut, SineInOut], 1.0 - FRAC_1_SQRT_2, 0.5 - SQRT_2 / 4.0),
    ([QuadIn, QuadOut, QuadInOut], 1.0 / 4.0, 1.0 / 8.0),
    ([CubicIn, CubicOut, CubicInOut], 1.0 / 8.0, 1.0 / 16.0),
    ([QuartIn, QuartOut, QuartInOut], 1.0 / 16.0, 1.0 / 32.0),
    ([QuintIn, QuintOut, QuintInOut], 1.0 / 32.0, 1.0 / 64.0),
    ([ExpoIn, ExpoOut, ExpoInOut], 1.0 / 32.0, 1.0 / 64.0),
    // 1 − √3 / 2
    ([CircIn, CircOut, CircInOut], 0.133_974_6, 0.066_987_3),
    // (1 − s) / 8, where s is 1.70158, or 1.525 times that.
    ([BackIn, BackOut, BackInOut], -0.701_58 / 8.0, -1.594_909_5 / 16.0),
    // −2⁻⁵ sin(−5.75 · 120°), and −2⁻⁵ sin(−6.125 · 80°) / 2
    ([ElasticIn, ElasticOut, ElasticInOut], -0.5 / 32.0, 0.766_044_4 / 64.0),
    // 1 − (7.5625 (0.5 − 1.5 / 2.75)² + 0.75)
    ([BounceIn, BounceOut, BounceInOut], 0.234_375, 0.117_187_5),
];

#[test]
fn each_curve_has_the_values_of_its_formula() {
    for ([ease_in, ease_out, both], half, quarter) in FAMILIES {
        assert_near(ease_in.at(0.5), half, 1e-6);
        assert_near(ease_out.at(0.5), 1.0 - half, 1e-6);
        assert_near(both.at(0.25), quarter, 1e-6);
        assert_near(both.at(0.75), 1.0 - quarter, 1e-6);
    }
}

#[test]
fn each_curve_goes_from_0_to_1_without_a_jump() {
    for ease in FAMILIES.into_iter().flat_map(|family| family.0).chain([Linear]) {
        let ends = [f32::NAN, -1.0, 0.0, 1.0, 7.0].map(|t| ease.at(t));
        assert_eq!(ends, [0.0, 0.0, 0.0, 1.0, 1.0]);
        // The steepest is the circle's end, which rises √(2 / 20,000) in the last step.
        let at = |step: u16| ease.at(f32::from(step) / 20_000.0);
        assert!((0..20_000).all(|step| (at(step + 1) - at(step)).abs() < 0.0101), "{ease:?}");
    }
}
