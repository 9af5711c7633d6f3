//! A scene in Rapier.

use engine_core::{Vec2, vec2};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

use crate::raycast::{LENGTH, Ray, volleys};
use crate::scenes::{Quality, Scene, Thing};
use crate::timing::{Timing, steps};
use crate::{DT, PIXELS_PER_METRE};

pub(crate) fn run(scene: &Scene) -> (Timing, Quality) {
    let (mut world, bodies) = build(scene);
    let cost = steps(|| world.step());
    let bodies = bodies.into_iter().map(|handle| &world.bodies[handle]);
    (cost, scene.judge(bodies.map(|body| (pixels(body.translation()), pixels(body.linvel())))))
}

pub(crate) fn cast(scene: &Scene, rays: &[Ray]) -> (Timing, Vec<f32>) {
    let (mut world, _) = build(scene);
    // This builds its tree and moves nothing.
    world.detect_collisions(&(), &());
    // With the direction in metres too, the time of a hit is its distance in pixels.
    let own = |ray: &Ray| rapier2d::prelude::Ray::new(metres(ray.from), metres(ray.direction));
    let (rays, queries) = (rays.iter().map(own).collect::<Vec<_>>(), world.query_pipeline());
    // Its quickest cast, which gives no normal.
    volleys(&rays, |ray| queries.cast_ray(ray, LENGTH, true).map_or(LENGTH, |(_, time)| time))
}

fn build(scene: &Scene) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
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
    let bodies = scene.dynamic.iter().map(add).collect();
    (world, bodies)
}

fn metres(pixels: Vec2) -> Vector {
    Vector::new(pixels.x, pixels.y) / PIXELS_PER_METRE
}

fn pixels(metres: Vector) -> Vec2 {
    vec2(metres.x, metres.y) * PIXELS_PER_METRE
}
