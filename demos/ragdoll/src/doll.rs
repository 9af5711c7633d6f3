//! A doll: eleven bodies, and ten hinges that bend only as far as a person's do.

use engine_core::*;
use engine_physics::rapier2d::*;
use serde::{Deserialize, Serialize};

use crate::LOOSE;

/// The layer of arms and legs. Seen from the side, they pass in front of other limbs and of trunks.
const LIMBS: u32 = 1 << 2;
const TRUNKS: u32 = 1 << 3;
const INK: Color = Color::hex(0x141830);
const SKIN: Color = Color::hex(0xf3cfae);

/// Marks the one part by which a doll is counted.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Head;

/// A rod that hangs from `top`, in a doll that stands upright and faces right.
#[derive(Clone, Copy)]
struct Bone {
    entity: Entity,
    top: f32,
    length: f32,
}

struct Workshop<'w> {
    world: &'w mut World,
    pose: Offset,
}

pub(crate) fn spawn(world: &mut World, at: Vec2, rotation: f32, hue: f32) -> Entity {
    let (shirt, trousers) = (Color::hsv(hue, 0.62, 0.98), Color::hsv(hue + 15.0, 0.55, 0.66));
    let mut shop = Workshop { world, pose: Offset::at(at).rotation(rotation) };
    let chest = shop.bone(-38.0, 22.0, 14.0, shirt, 3.0, TRUNKS);
    let hips = shop.bone(-8.0, 10.0, 13.0, trousers, 2.9, TRUNKS);
    let head = shop.bone(-66.0, 0.0, 16.0, SKIN, 3.1, TRUNKS);
    shop.hinge(chest, hips, -12.0, [-0.8, 0.35]);
    shop.hinge(chest, head, -50.0, [-0.5, 0.6]);
    shop.world.insert(head.entity, Head);
    shop.trim(head, vec2(8.0, -1.0), Shape::circle(2.2).fill(INK).z(3.2));
    shop.trim(head, Vec2::ZERO, Shape::arc(13.0, 2.5, 2.9).stroke(8.0, trousers).z(3.2));
    shop.trim(head, vec2(9.0, 3.0), Shape::arc(5.5, 1.1, 1.4).stroke(1.6, INK).z(3.2));

    // The far side is darker, and behind the trunk.
    for (z, shade) in [(2.0, 0.3), (4.0, 0.0)] {
        let [shirt, trousers, skin] = [shirt, trousers, SKIN].map(|color| color.lerp(INK, shade));
        let thigh = shop.bone(6.0, 34.0, 9.0, trousers, z, LIMBS);
        let shin = shop.bone(40.0, 34.0, 7.5, trousers, z - 0.1, LIMBS);
        let arm = shop.bone(-38.0, 27.0, 7.0, shirt, z + 0.3, LIMBS);
        let forearm = shop.bone(-11.0, 27.0, 5.5, skin, z + 0.2, LIMBS);
        shop.hinge(hips, thigh, thigh.top, [-1.9, 0.5]);
        shop.hinge(thigh, shin, shin.top, [0.0, 2.3]);
        shop.hinge(chest, arm, arm.top, [-3.0, 1.1]);
        shop.hinge(arm, forearm, forearm.top, [-2.4, 0.0]);
        let shoe = Shape::rounded_rect(vec2(24.0, 11.0), 5.5).fill(Color::WHITE.lerp(INK, shade));
        let sole = shop.trim(shin, vec2(4.0, 20.0), shoe.stroke(1.5, INK).z(z));
        shop.world.insert(sole, solid(RigidCollider::rect(vec2(22.0, 10.0)), LIMBS));

        // So that the two sides do not fall as one.
        let swing = if shade > 0.0 { 9.0 } else { -9.0 };
        shop.world.insert(arm.entity, AngularVelocity(swing * 2.0));
        shop.world.insert(thigh.entity, AngularVelocity(-swing));
    }
    chest.entity
}

fn solid(collider: RigidCollider, layer: u32) -> RigidCollider {
    let passes = if layer == LIMBS { LIMBS | TRUNKS } else { LIMBS };
    // A mask that held `LOOSE` would meet every part, so the room's things are on layer 1 too.
    collider.layer(LOOSE | layer).mask(!(passes | LOOSE)).friction(0.7)
}

impl Bone {
    fn middle(self) -> f32 {
        self.top + self.length / 2.0
    }
}

impl Workshop<'_> {
    fn bone(
        &mut self,
        top: f32,
        length: f32,
        radius: f32,
        color: Color,
        z: f32,
        layer: u32,
    ) -> Bone {
        let pose = Offset::at(vec2(0.0, top + length / 2.0)).placed_by(self.pose);
        let look = Shape::rounded_rect(vec2(0.0, length) + 2.0 * radius, radius);
        let entity = self.world.spawn((
            Position(pose.position),
            Rotation(pose.rotation),
            look.fill(color).stroke(1.5, INK).z(z),
            RigidBody::dynamic(),
            solid(RigidCollider::capsule(radius, length), layer),
        ));
        Bone { entity, top, length }
    }

    /// Joins two bones at a height. A motor with no speed gives the joint a little stiffness.
    fn hinge(&mut self, upper: Bone, lower: Bone, height: f32, [min, max]: [f32; 2]) {
        let [first, second] = [upper, lower].map(|bone| vec2(0.0, height - bone.middle()));
        let hinge = Joint::revolute(upper.entity, lower.entity).anchors(first, second);
        self.world.insert(lower.entity, hinge.limits(min, max).motor(0.0, 600_000.0));
    }

    fn trim(&mut self, bone: Bone, at: Vec2, shape: Shape) -> Entity {
        self.world.spawn_child(bone.entity, (Offset::at(at), shape))
    }
}
