//! The keeper of the yard, and the camera behind.
//!
//! The character controller decides where the keeper gets to. A kinematic body is then given the
//! velocity that takes it there, and Rapier has that push the crates.

use engine_anim::{Animation3, Orbit};
use engine_core::*;
use engine_physics::rapier3d::{RigidBody, RigidCollider};
use engine_physics::{Block, Character3, Platformer};
use serde::{Deserialize, Serialize};

use crate::{crates, yard};

pub(crate) const START: Vec3 = vec3(0.0, SIZE.y / 2.0, 6.0);
const SIZE: Vec3 = vec3(0.6, 1.6, 0.6);
const RADIUS: f32 = 0.38;
/// How far into a crate he can step in one tick. A kinematic body would go right through one that is
/// jammed, and this also sets how fast he pushes one that is not.
const GIVE: f32 = 0.04;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hero {
    character: Character3,
    motor: Platformer,
    velocity: Vec3,
    /// Where the ground was clicked.
    pub(crate) goal: Option<Vec3>,
}

/// Scratch.
#[derive(Default)]
struct Solids(Vec<Block>);

pub(crate) fn spawn(world: &mut World, ctx: &mut Ctx) {
    let (character, motor) = (Character3::new(SIZE), Platformer::in_meters());
    let hero = world.spawn((
        Hero { character, motor, velocity: Vec3::ZERO, goal: None },
        Position3(START),
        Rotation3::looking(Vec3::Z),
        Velocity3::default(),
        RigidBody::kinematic(),
        // Its sides are upright where they meet a crate, and its base clears the one that it stands on.
        RigidCollider::capsule(RADIUS, 0.8).friction(0.0),
    ));
    let keeper = Animation3::new(ctx.assets.id("keeper.glb"), "idle").fade(0.15);
    world.spawn_child(hero, (Offset3::at(Vec3::NEG_Y * SIZE.y / 2.0), keeper));

    let mut orbit =
        Orbit::following(hero, 7.0).offset(Vec3::Y * 0.9).smoothing(0.06).angles(0.0, 0.3);
    // The first look for walls is made before the camera has had its turn.
    orbit.center = START + orbit.offset;
    world.spawn((
        Camera3::perspective(0.95),
        orbit.pitch_limits(-0.15, 1.3).distance_limits(2.5, 14.0),
    ));
}

pub(crate) fn walk(world: &mut World, ctx: &mut Ctx) {
    let (view, dt) = (ctx.view3(world), ctx.time.dt());
    let Some(&orbit) = world.read::<&Orbit>().first() else { return };
    let (heroes, rest) =
        world.query::<(Entity, &mut Hero, &Position3, &mut Velocity3)>().with_rest();
    let mut solids = rest.lend_scratch::<Solids>();
    solids.0.clear();
    solids.0.extend(yard::blocks().chain(crates::cores(rest)));

    let Some((entity, hero, at, body)) = heroes.first() else { return };
    for ray in ctx.input.taps_on_screen().map(|tap| view.ray(tap)) {
        hero.goal = first_hit(ray, solids.0.iter().copied(), 0.0).map(|distance| ray.at(distance));
    }
    let stick = orbit.along_ground(ctx.input.stick("move"));
    let to_goal = hero.goal.map_or(Vec3::ZERO, |goal| (goal - at.0).with_y(0.0));
    let is_stuck =
        hero.character.wall().is_some() && body.length() < 0.1 && hero.velocity != Vec3::ZERO;
    hero.goal.take_if(|_| stick != Vec3::ZERO || to_goal.length() < 0.4 || is_stuck);
    let heading = if hero.goal.is_some() { to_goal.normalize_or_zero() } else { stick };

    hero.motor.run3(heading);
    hero.motor.jump(ctx.input.held("jump") || ctx.input.pressed("jump"));
    let mut next = at.0;
    let driven = hero.motor.drive3(&mut hero.character, &mut hero.velocity, dt);
    if let Err(error) =
        driven.and_then(|()| hero.character.step(&mut next, &mut hero.velocity, &solids.0, dt))
    {
        ctx.faults.report(error);
    }
    // In the air he does not push, or his jump would drag the crate up.
    let gap = RADIUS + if hero.character.is_grounded() { -GIVE } else { GIVE };
    body.0 = (crates::held_back(rest, next, gap) - at.0) / dt;

    let (is_grounded, speed) = (hero.character.is_grounded(), hero.velocity.with_y(0.0).length());
    drop(solids);
    if let Some(facing) = world.get_mut::<Rotation3>(entity).filter(|_| heading != Vec3::ZERO) {
        facing.0 = facing.rotate_towards(Rotation3::looking(-heading).0, 14.0 * dt).normalize();
    }
    for animation in world.query::<&mut Animation3>() {
        match (is_grounded, speed > 0.3) {
            (false, _) => _ = animation.play_once("jump"),
            (true, true) => animation.play("run").speed = 0.4 + speed / 7.0,
            (true, false) => _ = animation.play("idle"),
        }
    }
}

/// How far a ray gets among blocks that are `wider` than they are.
fn first_hit(ray: Ray3, blocks: impl Iterator<Item = Block>, wider: f32) -> Option<f32> {
    let hits =
        blocks.filter_map(|it| ray.hit_bounds(Bounds3::centered(it.center, it.size + wider)));
    hits.min_by(f32::total_cmp)
}

pub(crate) fn look(world: &mut World, ctx: &mut Ctx) {
    for orbit in world.query::<&mut Orbit>() {
        orbit.steer(ctx.input);
        orbit.turn(ctx.input.stick("look") * 2.5 * ctx.time.dt());
        // In front of a wall at once, and back out at leisure.
        let room = first_hit(orbit.ray(), yard::blocks(), 0.5).unwrap_or(orbit.distance);
        orbit.clearance =
            Some(orbit.clearance.map_or(room, |it| room.min(it + 8.0 * ctx.time.dt())));
    }
    // With his back to a wall, he would fill the picture.
    let room = world.read::<&Orbit>().first().and_then(|orbit| orbit.clearance).unwrap_or(f32::MAX);
    for model in world.query::<&mut Model>().with::<Animation3>() {
        model.tint = Color::WHITE.opacity(room - 0.8);
    }
}

pub(crate) fn mark_goal(world: &World, present: &mut Present) {
    if let Some(goal) = world.read::<&Hero>().first().and_then(|hero| hero.goal) {
        let bob = 0.45 + 0.1 * math::sin(present.time.seconds() * 6.0);
        let marker = Drawing3::new(Model::cone(0.18, 0.45), goal + Vec3::Y * bob)
            .scale(vec3(1.0, -1.0, 1.0));
        present.draw3(marker.material(Material3::unlit(Color::hex(0xfff2a0).opacity(0.85))));
    }
}
