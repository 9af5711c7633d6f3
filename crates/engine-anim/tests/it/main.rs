//! The tests of `engine-anim`, in one binary.

mod atlases;
mod clips;
mod easings;
mod emitters;
mod feel_state;
mod follow;
mod kicks;
mod particles;
mod scenery;
mod stage;
mod state;
#[cfg(feature = "3d")]
mod three;
mod tweens;
mod viewing;
mod watching;

#[track_caller]
fn assert_near(actual: f32, expected: f32, within: f32) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected} ± {within}");
}
