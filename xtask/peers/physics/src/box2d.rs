//! A scene in Box2D, through its C interface.

use boxdd_sys::ffi::*;
use engine_core::{Vec2, vec2};

use crate::raycast::{LENGTH, Ray, volleys};
use crate::scenes::{Quality, Scene, Thing};
use crate::timing::{Timing, steps};
use crate::{DT, PIXELS_PER_METRE};

pub(crate) fn run(scene: &Scene) -> (Timing, Quality) {
    let (world, bodies) = build(scene);
    // SAFETY: the ids are used on this thread alone, and not after the world is destroyed.
    unsafe {
        let cost = steps(|| b2World_Step(world, DT, 4));
        let state =
            |&body| (pixels(b2Body_GetPosition(body)), pixels(b2Body_GetLinearVelocity(body)));
        let quality = scene.judge(bodies.iter().map(state));
        b2DestroyWorld(world);
        (cost, quality)
    }
}

pub(crate) fn cast(scene: &Scene, rays: &[Ray]) -> (Timing, Vec<f32>) {
    let (world, _) = build(scene);
    let rays: Vec<_> =
        rays.iter().map(|ray| (metres(ray.from), metres(ray.direction * LENGTH))).collect();
    // SAFETY: as in `run`.
    unsafe {
        // A step that takes no time moves nothing, and lets it tidy its trees.
        b2World_Step(world, 0.0, 4);
        b2World_RebuildStaticTree(world);
        let filter = b2DefaultQueryFilter();
        let result = volleys(&rays, |&(from, travel)| {
            let hit = b2World_CastRayClosest(world, from, travel, filter);
            if hit.hit { hit.fraction * LENGTH } else { LENGTH }
        });
        b2DestroyWorld(world);
        result
    }
}

/// The world, for the caller to destroy, and its dynamic bodies.
fn build(scene: &Scene) -> (b2WorldId, Vec<b2BodyId>) {
    // SAFETY: each definition starts as Box2D's default and outlives the call that reads it.
    unsafe {
        let mut definition = b2DefaultWorldDef();
        definition.gravity = metres(scene.gravity);
        definition.enableSleep = false;
        if scene.restitution > 0.0 {
            // Its best for the gas, where nothing is fast enough to tunnel or meant to rest.
            (definition.enableContinuous, definition.restitutionThreshold) = (false, 0.0);
        }
        let world = b2CreateWorld(&definition);
        let add = |thing: &Thing, kind| {
            let mut definition = b2DefaultBodyDef();
            definition.type_ = kind;
            definition.position = metres(thing.at);
            definition.linearVelocity = metres(thing.velocity);
            definition.motionLocks.angularZ = true;
            let body = b2CreateBody(world, &definition);
            let mut shape = b2DefaultShapeDef();
            shape.material.friction = scene.friction;
            shape.material.restitution = scene.restitution;
            let half = metres(thing.size / 2.0);
            if thing.round {
                let circle = b2Circle { center: metres(Vec2::ZERO), radius: half.x };
                b2CreateCircleShape(body, &shape, &circle);
            } else {
                b2CreatePolygonShape(body, &shape, &b2MakeBox(half.x, half.y));
            }
            body
        };
        for thing in &scene.fixed {
            add(thing, b2BodyType_b2_staticBody);
        }
        let dynamic = scene.dynamic.iter().map(|thing| add(thing, b2BodyType_b2_dynamicBody));
        (world, dynamic.collect())
    }
}

fn metres(pixels: Vec2) -> b2Vec2 {
    b2Vec2 { x: pixels.x / PIXELS_PER_METRE, y: pixels.y / PIXELS_PER_METRE }
}

fn pixels(metres: b2Vec2) -> Vec2 {
    vec2(metres.x, metres.y) * PIXELS_PER_METRE
}
