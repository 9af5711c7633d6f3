//! What the suites that draw share: a process for each run, a target, and its pixels.

#[cfg(feature = "bevy")]
pub mod bevy_side;
mod ours;
mod run;

pub use ours::Gpu;
pub use run::{Report, Run, difference, hand_in, job, measure};

/// Of the picture.
pub const WIDTH: u32 = 1280;
/// Likewise.
pub const HEIGHT: u32 = 720;
/// Frames in which buffers grow and shaders compile.
pub const WARM_UP: usize = 2;
