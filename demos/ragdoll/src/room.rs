//! The room, and the things in it to throw dolls at.

use engine_core::*;
use engine_physics::rapier2d::*;

use crate::{FIELD, LOOSE, doll};

/// The corner of the floor and the right wall.
pub(crate) const INSIDE: Vec2 = vec2(1280.0, 670.0);
const STONE: Color = Color::hex(0x2b3363);
const EDGE: Color = Color::hex(0x5664ab);
const WOOD: Color = Color::hex(0xd9a05b);
const BARK: Color = Color::hex(0x6b4526);

pub(crate) fn furnish(world: &mut World, _: &mut Ctx) {
    world.clear();
    let backdrop = Shape::rect(FIELD).fill(Color::hex(0x161b38)).z(-2.0);
    world.spawn((Position(FIELD / 2.0), Camera::fit(FIELD), backdrop));
    for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        world.spawn((Position(INSIDE * (side * 2.0 + 0.5)), RigidCollider::rect(INSIDE * 3.0)));
    }
    stone(world, vec2(640.0, 695.0), vec2(1280.0, 50.0));
    for step in 0..6 {
        let size = vec2(70.0 + 52.0 * step as f32, 50.0);
        stone(world, vec2(size.x / 2.0, 395.0 + 50.0 * step as f32), size);
    }
    seesaw(world, vec2(560.0, 628.0));
    windmill(world, vec2(470.0, 240.0));
    wrecking_ball(world, vec2(880.0, 0.0));
    for row in 0..5 {
        for column in 0..5 - row {
            let at = vec2(column as f32 + row as f32 / 2.0, -(row as f32)) * vec2(50.0, 46.0);
            let look = Shape::rounded_rect(Vec2::splat(44.0), 3.0).fill(WOOD).stroke(2.0, BARK);
            let body = loose(
                world,
                vec2(990.0, 647.0) + at,
                RigidCollider::rect(Vec2::splat(46.0)).density(0.3),
                look,
            );
            world.spawn_child(
                body,
                (Offset::default(), Shape::rect(Vec2::splat(28.0)).stroke(2.0, BARK).z(0.1)),
            );
        }
    }
    for (x, y, rotation, hue) in
        [(95.0, 250.0, 0.6, 350.0), (650.0, 450.0, -0.9, 175.0), (790.0, 130.0, 0.3, 45.0)]
    {
        doll::spawn(world, vec2(x, y), rotation, hue);
    }
}

fn stone(world: &mut World, at: Vec2, size: Vec2) {
    world.spawn((Position(at), RigidCollider::rect(size), Shape::rect(size).fill(STONE)));
    let edge = Shape::rect(vec2(size.x, 4.0)).fill(EDGE).z(0.1);
    world.spawn((Position(at - vec2(0.0, size.y / 2.0 - 2.0)), edge));
}

fn loose(world: &mut World, at: Vec2, collider: RigidCollider, look: Shape) -> Entity {
    world.spawn((Position(at), RigidBody::dynamic(), collider.layer(1 | LOOSE), look))
}

fn axle(world: &mut World, at: Vec2) -> Entity {
    let look = Shape::circle(6.0).fill(EDGE).stroke(2.0, STONE).z(1.0);
    world.spawn((Position(at), RigidBody::fixed(), look))
}

fn seesaw(world: &mut World, at: Vec2) {
    let foot = [Vec2::ZERO, vec2(26.0, 42.0), vec2(-26.0, 42.0)];
    let pivot = axle(world, at);
    world.insert(pivot, RigidCollider::convex(foot));
    world.spawn((Position(at), Shape::polygon(foot).fill(EDGE).z(-1.0)));
    let size = vec2(300.0, 14.0);
    let look = Shape::rounded_rect(size, 4.0).fill(WOOD).stroke(2.0, BARK);
    let plank = loose(world, at, RigidCollider::rect(size), look);
    world.insert(plank, Joint::revolute(pivot, plank).limits(-0.24, 0.24));
}

/// One body, with a collider on each of its two children.
fn windmill(world: &mut World, at: Vec2) {
    let (hub, sails) = (axle(world, at), world.spawn((Position(at), RigidBody::dynamic())));
    world.insert(sails, Joint::revolute(hub, sails).motor(1.2, 2e9));
    for turn in [0.0, std::f32::consts::FRAC_PI_2] {
        let look = Shape::rounded_rect(vec2(14.0, 174.0), 7.0).fill(Color::hex(0x7f8fe8));
        let sail = RigidCollider::capsule(7.0, 160.0);
        world.spawn_child(sails, (Offset::default().rotation(turn), sail, look));
    }
}

fn wrecking_ball(world: &mut World, hook: Vec2) {
    let (mut last, steel) = (axle(world, hook), Color::hex(0xaab4d8));
    let mut end = Vec2::ZERO;
    for n in 0..12 {
        let look = Shape::rounded_rect(vec2(9.0, 34.0), 4.5).stroke(2.5, steel);
        let at = hook + vec2(0.0, 14.0 + 28.0 * n as f32);
        let link = loose(world, at, RigidCollider::capsule(4.5, 20.0).density(3.0), look);
        world.insert(link, Joint::revolute(last, link).anchors(end, vec2(0.0, -14.0)));
        (last, end) = (link, vec2(0.0, 14.0));
    }
    let look = Shape::circle(36.0).fill(Color::hex(0x4a5486)).stroke(3.0, steel).z(0.5);
    let ball = loose(world, hook + vec2(0.0, 372.0), RigidCollider::circle(37.0), look);
    world.insert(ball, Joint::revolute(last, ball).anchors(end, vec2(0.0, -36.0)));
}
