//! The tests of `engine-anim`, in one binary.

mod atlases;
mod clips;
mod easings;
mod follow;
mod stage;
mod state;
mod tweens;
mod viewing;

#[track_caller]
fn assert_near(actual: f32, expected: f32, within: f32) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected} ± {within}");
}
