//! A gun, whose bullets are predicted, and a rail, which hits what its player saw.

use engine_core::*;
use engine_net::{Net, Owner, Step, To};
use engine_physics::Space;
use serde::{Deserialize, Serialize};

use crate::{Health, RADIUS, level};

const BULLET_SPEED: f32 = 780.0;
const BULLET_TICKS: u32 = 24;
const GUN_TICKS: u8 = 6;
const RAIL_REACH: f32 = 700.0;

/// The ticks until each can fire again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guns {
    gun: u8,
    /// From [`Guns::RAIL_TICKS`] down.
    pub rail: u8,
}

impl Guns {
    /// How long the rail takes to charge.
    pub const RAIL_TICKS: u8 = 60;
}

/// It holds the tick of its end, which never changes and so is sent only once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bullet(u32);

/// An event on the server.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub(crate) victim: Entity,
    pub(crate) by: PlayerId,
    pub(crate) damage: u8,
}

/// A message of something that is only seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Effect {
    Beam { from: Vec2, to: Vec2, player: PlayerId },
    Burst { at: Vec2, player: PlayerId, is_fatal: bool },
}

impl Effect {
    pub(crate) fn send(self, world: &World, ctx: &mut Ctx, to: To) {
        Net::send(world, ctx, to, &self).unwrap_or_else(|error| ctx.faults.report(error));
    }
}

pub(crate) fn pull_triggers(world: &mut World, step: &mut Step, at: Vec2, aim: Vec2) {
    let Some(Guns { gun, rail }) = world.get_mut(step.entity) else { return };
    let fires = |wait: &mut u8, action: &str, ticks: u8| {
        let fires = *wait <= 1 && (step.input.held(action) || step.input.pressed(action));
        *wait = if fires { ticks } else { wait.saturating_sub(1) };
        fires
    };
    let (gun, rail) = (fires(gun, "fire", GUN_TICKS), fires(rail, "rail", Guns::RAIL_TICKS));
    if gun {
        let way = Vec2::from_angle(step.rng.range(-0.04..0.04)).rotate(aim);
        let bullet = Bullet((step.tick as u32).wrapping_add(BULLET_TICKS));
        step.spawn(world, (bullet, Position(at + way * RADIUS), Velocity(way * BULLET_SPEED)));
    }
    if rail && let Some(ctx) = &mut step.ctx {
        let (shooter, player) = (step.entity, step.player);
        let cast = |world: &World| {
            Space::of(world).ray(at, aim).within(RAIL_REACH).ignoring(shooter).first()
        };
        let hit = Net::as_seen_by(world, player, cast).ok().flatten();
        let beam =
            Effect::Beam { from: at, to: hit.map_or(at + aim * RAIL_REACH, |it| it.point), player };
        // Its own player sees it at once, and passes over the server's.
        ctx.events.send(beam);
        if step.is_authority {
            beam.send(world, ctx, To::Watchers(shooter));
            hit.into_iter()
                .for_each(|hit| ctx.events.send(Hit { victim: hit.entity, by: player, damage: 3 }));
        }
    }
}

pub(crate) fn fly(world: &mut World, step: &mut Step) {
    let mut bullets = world.query::<(&mut Position, &Velocity, &Bullet)>();
    let Some((at, velocity, &Bullet(end))) = bullets.get_mut(step.entity) else { return };
    at.0 += velocity.0 * step.dt;
    if step.tick as u32 == end || !level::is_clear(at.0, 0.0) {
        world.despawn(step.entity);
    }
}

/// Only the server knows where the others are, so only it lets a bullet hit one.
pub(crate) fn strike(world: &mut World, ctx: &mut Ctx) {
    let space = Space::of(world);
    for (bullet, at, velocity, &Owner(by)) in world.read::<(Entity, &Position, &Velocity, &Owner)>()
    {
        let Ok(hits) = space.circle(at.0, 3.0).to(at.0 + velocity.0 * ctx.time.dt()).all() else {
            continue;
        };
        let mut hits =
            hits.map(|hit| hit.entity).filter(|&it| world.get(it) != Some(&engine_net::Avatar(by)));
        if let Some(victim) = hits.next().filter(|&it| world.has::<Health>(it)) {
            ctx.events.send(Hit { victim, by, damage: 1 });
            ctx.commands.despawn(bullet);
        }
    }
}
