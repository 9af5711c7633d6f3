//! The crates, the count of those that are home, and a bot that takes them there.

use engine_anim::Orbit;
use engine_core::*;
use engine_physics::Block;
use engine_physics::rapier3d::{RigidBody, RigidCollider};
use serde::{Deserialize, Serialize};

use crate::hero::{Hero, START};
use crate::yard::MOSAIC;

const SIDE: f32 = 0.9;
/// Along x and z, and how many others it lies on.
const PLACES: [[f32; 3]; 6] = [
    [-1.0, 3.8, 0.0],
    [4.5, 2.5, 0.0],
    [5.0, -3.0, 0.0],
    [5.1, -3.0, 1.0],
    [-5.0, -3.0, 0.0],
    [-5.5, 1.0, 0.0],
];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Crate;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) home: usize,
    pub(crate) all: usize,
    /// Until all are home.
    pub(crate) seconds: f32,
}

pub(crate) fn deal(world: &mut World, ctx: &mut Ctx) {
    let wood = Material3::default().roughness(0.8).color_map(ctx.assets.id("crate.png"));
    for [x, z, under] in PLACES {
        world.spawn((
            Crate,
            Position3(vec3(x, SIDE * (under + 0.5), z)),
            Rotation3(Quat::from_rotation_y(ctx.rng.range(-0.5..0.5))),
            RigidBody::dynamic().damping(1.5).angular_damping(2.0),
            RigidCollider::cuboid(Vec3::splat(SIDE)).friction(0.4),
            Model::cuboid(Vec3::splat(SIDE)),
            wood,
        ));
    }
    world.insert_resource(Tally { all: PLACES.len(), ..Tally::default() });
}

pub(crate) fn reset(world: &mut World, ctx: &mut Ctx) {
    if !ctx.messages.iter().any(|message| message.name == "reset") {
        return;
    }
    world.read::<Entity>().with::<Crate>().for_each(|old| ctx.commands.despawn(old));
    if let Some((entity, hero)) = world.query::<(Entity, &mut Hero)>().first() {
        hero.goal = None;
        world.teleport3(entity, START);
    }
    deal(world, ctx);
}

/// What the keeper stands on: a post through each crate, so thin that his body meets the crate first.
pub(crate) fn cores(world: View) -> impl Iterator<Item = Block> {
    let crates = world.read::<&Position3>().with::<Crate>().into_iter();
    crates.map(|at| Block::new(at.0, vec3(0.5, 1.0, 0.5) * SIDE))
}

/// Moves a point sideways until it is `gap` from each crate that is beside it.
pub(crate) fn held_back(world: View, point: Vec3, gap: f32) -> Vec3 {
    let crates = world.read::<(&Position3, &Rotation3)>().with::<Crate>().into_iter();
    crates.fold(point, |point, (at, turn)| {
        let half = Vec3::splat(SIDE / 2.0);
        let nearest = at.0 + turn.0 * (turn.conjugate() * (point - at.0)).clamp(-half, half);
        let (away, is_beside) = ((point - nearest).with_y(0.0), (point.y - nearest.y).abs() < 0.5);
        let overlap = if is_beside { (gap - away.length()).max(0.0) } else { 0.0 };
        point + away.normalize_or_zero() * overlap
    })
}

fn is_home(at: Vec3) -> bool {
    at.with_y(0.0).length() < MOSAIC
}

pub(crate) fn count(world: &mut World, ctx: &mut Ctx) {
    let mut home = 0;
    for (at, material) in world.query::<(&Position3, &mut Material3)>().with::<Crate>() {
        *material = material.emissive(Color::hex(0xffb020), if is_home(at.0) { 0.18 } else { 0.0 });
        home += usize::from(is_home(at.0));
    }
    let tally = world.resource_mut::<Tally>();
    tally.home = home;
    tally.seconds += if home < tally.all { ctx.time.dt() } else { 0.0 };
}

/// Walks round the first stray crate until it is behind it, and then pushes.
pub(crate) fn tidy(world: &World, bot: &mut Bot) {
    let flat = |at: &Position3| vec2(at.x, at.z);
    let Some(hero) = world.read::<&Position3>().with::<Hero>().first().map(flat) else { return };
    let mut crates = world.read::<&Position3>().with::<Crate>().into_iter();
    let stray = crates.find(|at| at.y < SIDE && !is_home(at.0 * 1.1)).map(flat);
    let heading = stray.map_or(Vec2::ZERO, |target| {
        let (away, gap) = ((hero - target).normalize_or(Vec2::X), hero.distance(target));
        let off_line = away.angle_to(target);
        if off_line.abs() < 0.45 {
            (away.perp() * off_line * 2.0 - away).normalize() * 0.6
        } else {
            (away.perp() * off_line.signum() + away * (1.3 - gap) * 2.0).normalize()
        }
    });
    let yaw = world.read::<&Orbit>().first().map_or(0.0, |orbit| orbit.yaw);
    bot.steer("move", Vec2::from_angle(yaw).rotate(heading));
}
