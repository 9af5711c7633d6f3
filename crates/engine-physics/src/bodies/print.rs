//! Fingerprints, by which a step tells that a game has changed something that was at rest.
//!
//! They are state, so they are the same on every platform. One from another release, made another
//! way, would only wake its body.

use engine_core::{Entity, Vec2, vec2};
use wide::f32x4;

use super::{Role, Source};
use crate::surface::Surface;

/// Both halves of each are NaNs, so no two numbers cancel one.
const KEYS: [[u64; 2]; 5] = [
    [0x7FD3_A94B_FFA6_1C85, 0xFFB7_52E9_7FCE_6D13],
    [0xFF9A_C36D_7FB1_47A7, 0x7FE5_0B97_FFD8_E239],
    [0x7FAC_7E21_FF93_D5CB, 0xFFC9_B45F_7F8D_38E5],
    [0xFFE2_69B3_7FF4_8A5D, 0x7F96_D70D_FFBB_21F1],
    [0x7FB8_1DE7_FFED_9643, 0xFFA1_F879_7FDA_4CB5],
];

impl Source<'_> {
    /// Changes with anything that would change a step for it, while it is in this role. A push is
    /// not among those: it wakes its body by itself.
    #[inline(always)]
    pub(crate) fn print(&self, role: Role, owner: Entity) -> u64 {
        let (mut offset, mut velocity, mut gravity_scale) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        let mut sum = 0;
        if let Some(collider) = self.collider {
            let (size, round) = (collider.size(), u64::from(collider.is_circle()) << 63);
            offset = collider.offset;
            sum ^= outline(magnitudes(size) | round, collider.surface(), owner);
        }
        if let Some(terrain) = self.terrain {
            sum ^= outline(terrain.print(), terrain.surface(), owner).rotate_left(1);
        }
        if let Some(body) = self.body.filter(|_| role == Role::Sleeping) {
            (velocity, gravity_scale) = (self.velocity.unwrap_or(Vec2::MAX), body.gravity_scale);
            sum ^= mix(2, [magnitudes(vec2(body.mass.unwrap_or(0.0), body.damping)), 0]);
        }
        let place = plain([self.position.x, self.position.y, offset.x, offset.y]);
        sum ^ mix(3, place) ^ mix(4, plain([velocity.x, velocity.y, self.rotation, gravity_scale]))
    }
}

#[inline(always)]
fn outline(geometry: u64, surface: Surface, owner: Entity) -> u64 {
    let Surface { friction, restitution, layer, mask, sensor, one_way } = surface;
    let rest = u64::from(owner.index()) << 2 | u64::from(sensor) << 1 | u64::from(one_way);
    let filter = u64::from(layer) << 32 | u64::from(mask);
    mix(0, [geometry, magnitudes(vec2(friction, restitution))]) ^ mix(1, [filter, rest])
}

/// The bits of two numbers that cannot be negative.
#[inline(always)]
fn magnitudes(pair: Vec2) -> u64 {
    (u64::from(pair.x.to_bits()) | u64::from(pair.y.to_bits()) << 32) & 0x7FFF_FFFF_7FFF_FFFF
}

/// Both zeros count alike, as do all NaNs, because processors disagree on those.
#[inline(always)]
fn plain(numbers: [f32; 4]) -> [u64; 2] {
    let numbers = f32x4::from_array(numbers) + f32x4::ZERO;
    let [p, q, r, s] = (numbers | numbers.is_nan()).to_array().map(|it| u64::from(it.to_bits()));
    [p | q << 32, r | s << 32]
}

/// The two halves of a full product depend on every bit of both factors.
#[inline(always)]
fn mix(key: usize, [a, b]: [u64; 2]) -> u64 {
    let product = u128::from(a ^ KEYS[key][0]) * u128::from(b ^ KEYS[key][1]);
    product as u64 ^ (product >> 64) as u64
}
