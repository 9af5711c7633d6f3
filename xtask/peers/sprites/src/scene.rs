//! The sprites that every contender draws, and how they move.

use std::f32::consts::TAU;

use drawing::{HEIGHT, WIDTH};
use engine_core::{Rng, Vec2, vec2};

/// Of each image, in texels and in pixels.
pub(crate) const SIDE: u32 = 16;
pub(crate) const DT: f32 = 1.0 / 60.0;
/// Radians a second, for sprites that turn.
pub(crate) const SPIN: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scene {
    pub(crate) name: &'static str,
    pub(crate) count: usize,
    /// Eight images, and a random z, rotation and tint.
    pub(crate) mixed: bool,
    /// Every z changes in every frame.
    pub(crate) restless: bool,
    /// The frames that are timed, after the warm-up.
    pub(crate) frames: usize,
}

pub(crate) const PLAIN: Scene =
    Scene { name: "plain", count: 100_000, mixed: false, restless: false, frames: 15 };
pub(crate) const MIXED: Scene = Scene { name: "mixed", mixed: true, ..PLAIN };
pub(crate) const RESTLESS: Scene = Scene { name: "restless", restless: true, ..MIXED };
pub(crate) const TENFOLD: Scene = Scene { name: "tenfold", count: 1_000_000, frames: 1, ..PLAIN };
pub(crate) const ALL: [Scene; 4] = [PLAIN, MIXED, RESTLESS, TENFOLD];

/// How one sprite starts.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) rotation: f32,
    pub(crate) z: f32,
    pub(crate) image: usize,
    pub(crate) tint: [u8; 4],
}

impl Scene {
    pub(crate) fn sprites(self) -> Vec<Start> {
        let mut rng = Rng::new(1);
        let sprite = |_| {
            let position = vec2(rng.unit() * WIDTH as f32, rng.unit() * HEIGHT as f32);
            let velocity = rng.direction() * rng.range(20.0..100.0);
            if !self.mixed {
                return Start {
                    position,
                    velocity,
                    rotation: 0.0,
                    z: 0.0,
                    image: 0,
                    tint: [255; 4],
                };
            }
            let [r, g, b, image, ..] = rng.bits().to_le_bytes();
            let (rotation, z) = (rng.unit() * TAU, rng.unit());
            let (image, tint) = (usize::from(image % 8), [r | 64, g | 64, b | 64, 255]);
            Start { position, velocity, rotation, z, image, tint }
        };
        (0..self.count).map(sprite).collect()
    }

    /// Soft discs, with alpha not premultiplied. Clear texels keep the colour, so that filtering
    /// gives the same picture with straight alpha as with premultiplied.
    pub(crate) fn images(self) -> Vec<Vec<u8>> {
        let disc = |number: u32| {
            let texel = move |index: u32| {
                let at = vec2((index % SIDE) as f32, (index / SIDE) as f32) - 7.5;
                let alpha = (7.0 - at.length()).clamp(0.0, 1.0) * 220.0;
                let shade = index % SIDE * 15;
                [255 - number * 30, shade, 40 + number * 30, alpha as u32].map(|it| it as u8)
            };
            (0..SIDE * SIDE).flat_map(texel).collect()
        };
        (0..if self.mixed { 8 } else { 1 }).map(disc).collect()
    }
}

/// The next z of a restless sprite, from 0 to 1. It scatters sprites that were neighbours.
#[inline]
pub(crate) fn next_z(z: f32) -> f32 {
    (z.to_bits().wrapping_mul(0x9E37_79B1) >> 8) as f32 / (1 << 24) as f32
}
