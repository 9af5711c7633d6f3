//! Fingerprints, by which a step tells that a game has changed something that was at rest.
//!
//! They are state, so they are the same on every platform. One from another release, made another
//! way, would only wake its body.

use engine_core::{Entity, Vec2};
use wide::f32x4;

use super::{Role, Source};
use crate::Collider;
use crate::surface::Surface;

/// Both halves of each are NaNs, so no two numbers cancel one.
const KEYS: [[u64; 2]; 6] = [
    [0x7FD3_A94B_FFA6_1C85, 0xFFB7_52E9_7FCE_6D13],
    [0xFF9A_C36D_7FB1_47A7, 0x7FE5_0B97_FFD8_E239],
    [0x7FAC_7E21_FF93_D5CB, 0xFFC9_B45F_7F8D_38E5],
    [0xFFE2_69B3_7FF4_8A5D, 0x7F96_D70D_FFBB_21F1],
    [0x7FB8_1DE7_FFED_9643, 0xFFA1_F879_7FDA_4CB5],
    [0xFFD6_35C1_7F9F_B26F, 0x7FC3_8E9B_FFF1_5A27],
];

impl Source<'_> {
    /// Changes with anything that would change a step for it, while it is in this role. A push is
    /// not among those: it wakes its body by itself.
    #[inline(always)]
    pub(crate) fn print(&self, role: Role, owner: Entity) -> u64 {
        let (mut offset, mut velocity, mut gravity_scale) = (Vec2::ZERO, Vec2::ZERO, 0.0);
        let mut sum = 0;
        if let Some(collider) = self.collider {
            let (size, Collider { friction, restitution, .. }) = (collider.size(), *collider);
            offset = collider.offset;
            sum ^= mix(0, plain([size.x, size.y, friction, restitution]));
            sum ^= filter(collider.surface(), owner, collider.is_circle());
        }
        if let Some(terrain) = self.terrain {
            let Surface { friction, restitution, .. } = terrain.surface();
            sum ^= mix(2, [terrain.print(), plain([friction, restitution, 0.0, 0.0])[0]]);
            sum ^= filter(terrain.surface(), owner, false).rotate_left(1);
        }
        if let Some(body) = self.body.filter(|_| role == Role::Sleeping) {
            (velocity, gravity_scale) = (self.velocity.unwrap_or(Vec2::MAX), body.gravity_scale);
            let mass = body.mass.map_or(u64::MAX, |mass| mass.to_bits().into());
            sum ^= mix(5, [mass, (body.damping + 0.0).to_bits().into()]);
        }
        let place = plain([self.position.x, self.position.y, offset.x, offset.y]);
        sum ^ mix(3, place) ^ mix(4, plain([velocity.x, velocity.y, self.rotation, gravity_scale]))
    }
}

#[inline(always)]
fn filter(surface: Surface, owner: Entity, is_circle: bool) -> u64 {
    let Surface { layer, mask, sensor, one_way, .. } = surface;
    let flags = u64::from(is_circle) << 2 | u64::from(sensor) << 1 | u64::from(one_way);
    mix(1, [u64::from(layer) << 32 | u64::from(mask), u64::from(owner.index()) << 3 | flags])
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
