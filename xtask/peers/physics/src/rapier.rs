//! A scene in Rapier.

use engine_core::{Vec2, vec2};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use crate::scenes::{Quality, Scene, Thing};
use crate::{DT, PIXELS_PER_METRE, time};

pub(crate) fn run(scene: &Scene) -> (f64, Quality) {
    let mut world = PhysicsWorld::new();
    world.gravity = metres(scene.gravity);
    world.integration_parameters.dt = DT;
    if scene.restitution > 0.0 {
        // Its best for the gas, where nothing is fast enough to tunnel.
        world.integration_parameters.max_ccd_substeps = 0;
    }
    let collider = |thing: &Thing| {
        let Vector { x, y } = metres(thing.size / 2.0);
        let shape =
            if thing.round { ColliderBuilder::ball(x) } else { ColliderBuilder::cuboid(x, y) };
        shape.friction(scene.friction).restitution(scene.restitution)
    };
    for thing in &scene.fixed {
        world.insert_collider(collider(thing).translation(metres(thing.at)), None);
    }
    let add = |thing: &Thing| {
        let body = RigidBodyBuilder::dynamic().lock_rotations().can_sleep(false);
        let body = body.translation(metres(thing.at)).linvel(metres(thing.velocity));
        world.insert(body, collider(thing)).0
    };
    let bodies: Vec<_> = scene.dynamic.iter().map(add).collect();

    let cost = time(|| world.step());
    let bodies = bodies.into_iter().map(|handle| &world.bodies[handle]);
    (cost, scene.judge(bodies.map(|body| (pixels(body.translation()), pixels(body.linvel())))))
}

fn metres(pixels: Vec2) -> Vector {
    Vector::new(pixels.x, pixels.y) / PIXELS_PER_METRE
}

fn pixels(metres: Vector) -> Vec2 {
    vec2(metres.x, metres.y) * PIXELS_PER_METRE
}
