//! Physics, random numbers, trigonometry and spawning: bodies that chase a moving lure round a
//! room, collide, grow old and are replaced.

use std::f32::consts::{PI, TAU};

use engine_core::*;
use engine_physics::{Body, Collider, Contacts, Physics};
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

const ROOM: f32 = 150.0;

#[derive(Clone, Serialize, Deserialize)]
struct Chaser {
    heading: f32,
    life: Timer,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally {
    deaths: u32,
    contacts: u64,
}

pub(crate) fn hash() -> u64 {
    let (mut simulation, mut digest) = (Simulation::new(game()).unwrap(), Digest::new());
    digest.play_to(&mut simulation, 10_000);
    // A scene in which nothing happens would hash alike everywhere too.
    let tally = simulation.world().resource::<Tally>();
    assert!(tally.deaths > 1000 && tally.contacts > 100_000, "the swarm has gone quiet");
    digest.0
}

pub(crate) fn game() -> Game {
    Game::new("Swarm")
        .seed(7)
        .plugin(Physics::default().gravity(vec2(0.0, 60.0)))
        .register::<Chaser>("swarm.chaser")
        .register::<Tally>("swarm.tally")
        .resource(Tally::default())
        .on_start(build_room)
        .system(Phase::Update, hatch)
        .system(Phase::Update, steer)
        .system(Phase::Late, age)
}

fn build_room(world: &mut World, _: &mut Ctx) {
    for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let wall = Collider::rect(Vec2::splat(2.0 * ROOM)).restitution(0.8).friction(0.3);
        world.spawn((Position(side * 2.0 * ROOM), Body::fixed(), wall));
    }
}

fn hatch(world: &mut World, ctx: &mut Ctx) {
    let rng = &mut *ctx.rng;
    if !rng.chance(0.15) {
        return;
    }
    let size = vec2(rng.range(8.0..24.0), rng.range(8.0..24.0));
    let outline =
        if rng.chance(0.7) { Collider::circle(size.x / 2.0) } else { Collider::rect(size) };
    world.spawn((
        Position(rng.direction() * (ROOM - 20.0)),
        Velocity(rng.direction() * 80.0),
        Body::dynamic(),
        outline.restitution(rng.unit()).friction(rng.unit()),
        Chaser { heading: rng.range(-PI..PI), life: Timer::once(rng.range(2.0..8.0)) },
    ));
}

fn steer(world: &mut World, ctx: &mut Ctx) {
    let (now, dt) = (ctx.time.seconds(), ctx.time.dt());
    let lure = vec2(math::cos(now * 0.7), math::sin(now * 1.1)) * ROOM * 0.6;
    for (at, velocity, chaser) in world.query::<(&Position, &mut Velocity, &mut Chaser)>() {
        let wanted = math::atan2(lure.y - at.y, lure.x - at.x);
        let turn = (wanted - chaser.heading + PI).rem_euclid(TAU) - PI;
        chaser.heading += turn.clamp(-5.0 * dt, 5.0 * dt);
        let thrust = vec2(math::cos(chaser.heading), math::sin(chaser.heading)) * 400.0;
        velocity.0 = velocity.0 * math::exp(-2.0 * dt) + thrust * dt;
    }
}

fn age(world: &mut World, ctx: &mut Ctx) {
    let mut deaths = 0;
    for (entity, chaser) in world.query::<(Entity, &mut Chaser)>() {
        if chaser.life.tick(ctx.time) {
            ctx.commands.despawn(entity);
            deaths += 1;
        }
    }
    let contacts = world.resource::<Contacts>().iter().count() as u64;
    let tally = world.resource_mut::<Tally>();
    tally.deaths += deaths;
    tally.contacts += contacts;
}
