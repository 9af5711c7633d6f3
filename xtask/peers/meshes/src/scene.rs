//! The cubes that every contender draws, and how they move.

use engine_core::{Quat, Rng, Vec3, vec3};

pub(crate) const DT: f32 = 1.0 / 60.0;
/// The radians that each cube turns about y in a frame.
pub(crate) const TURN: f32 = 0.02;
/// The camera looks at the origin from here, and sees every cube.
pub(crate) const EYE: [f32; 3] = [0.0, 25.0, 95.0];
pub(crate) const FOV: f32 = 0.9;
/// The way that the sun's light travels, and how bright it and the ambient light make white.
pub(crate) const SUN: [f32; 3] = [-0.4, -0.8, -0.45];
pub(crate) const SUNLIGHT: f32 = 0.8;
pub(crate) const AMBIENT: f32 = 0.15;
pub(crate) const SHADOW_DISTANCE: f32 = 150.0;
pub(crate) const COLOR: [u8; 3] = [220, 150, 90];
pub(crate) const ROUGHNESS: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scene {
    pub(crate) name: &'static str,
    pub(crate) count: usize,
    pub(crate) side: f32,
    /// One shadow map of 2048 texels a side, and four samples a pixel.
    pub(crate) rich: bool,
    /// The frames that are timed, after the warm-up.
    pub(crate) frames: usize,
}

pub(crate) const PLAIN: Scene =
    Scene { name: "plain", count: 10_000, side: 0.7, rich: false, frames: 15 };
pub(crate) const RICH: Scene = Scene { name: "rich", rich: true, ..PLAIN };
pub(crate) const TENFOLD: Scene =
    Scene { name: "tenfold", count: 100_000, side: 0.25, frames: 5, ..PLAIN };
pub(crate) const ALL: [Scene; 3] = [PLAIN, RICH, TENFOLD];

impl Scene {
    /// The position, velocity and rotation that each starts with.
    pub(crate) fn cubes(self) -> impl Iterator<Item = (Vec3, Vec3, Quat)> {
        let mut rng = Rng::new(1);
        (0..self.count).map(move |_| {
            let mut any = || Vec3::from([(); 3].map(|()| rng.range(-1.0..1.0)));
            (any() * vec3(50.0, 20.0, 25.0), any() * 2.0, Quat::from_scaled_axis(any() * 2.0))
        })
    }
}
