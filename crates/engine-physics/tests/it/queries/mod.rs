//! Casts, overlaps and the nearest thing.

mod answers;
mod bad_input;
mod brute_force;
mod freshness;
mod properties;
mod ricochets;

use engine_core::{Entity, Position, World, vec2};
use engine_physics::{Collider, Hit, Probe};

fn put(world: &mut World, x: f32, y: f32, collider: Collider) -> Entity {
    world.spawn((Position(vec2(x, y)), collider))
}

fn square(side: f32) -> Collider {
    Collider::rect(vec2(side, side))
}

#[track_caller]
fn hit(probe: Probe) -> Hit {
    probe.first().unwrap().expect("it hits something")
}

/// The entities that it finds, in order.
#[track_caller]
fn found(probe: Probe) -> Vec<Entity> {
    probe.all().unwrap().map(|hit| hit.entity).collect()
}
