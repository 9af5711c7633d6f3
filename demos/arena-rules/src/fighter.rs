//! A player's avatar.

use engine_core::*;
use engine_net::{Avatar, Joined, Replicated, Rewound, Step, To};
use engine_physics::{Character, Collider, TopDown, predict_character};
use serde::{Deserialize, Serialize};

use crate::weapons::{self, Effect, Guns, Hit};
use crate::{Score, level};

/// Of a fighter.
pub const RADIUS: f32 = 16.0;

/// The hits that a fighter can still take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u8);

impl Health {
    /// That of a new one.
    pub const FULL: Self = Self(5);
}

pub(crate) fn welcome(world: &mut World, ctx: &mut Ctx) {
    for &Joined(player) in ctx.events.read() {
        let at = Position(level::clear_place(world, ctx.rng));
        let fighter =
            world.spawn((at, Rotation(0.0), Velocity::default(), Health::FULL, Guns::default()));
        let motor = TopDown::default().speed(250.0).acceleration(2200.0);
        world.insert_all(fighter, (Collider::circle(RADIUS), Character::default(), motor));
        world.insert_all(fighter, (Replicated::near(), Avatar(player), Rewound::default()));
    }
}

pub(crate) fn step(world: &mut World, step: &mut Step) {
    let fighter = step.entity;
    world.get_mut::<TopDown>(fighter).into_iter().for_each(|it| it.run(step.input.stick("move")));
    if let Err(error) = predict_character(world, fighter, step.dt) {
        return step.ctx.iter_mut().for_each(|ctx| ctx.faults.report(error));
    }
    let Some(&Position(at)) = world.get(fighter) else { return };
    let aim = step.input.stick("aim").normalize_or((step.input.mouse() - at).normalize_or(Vec2::X));
    world.insert(fighter, Rotation(aim.to_angle()));
    weapons::pull_triggers(world, step, at, aim);
}

pub(crate) fn suffer(world: &mut World, ctx: &mut Ctx) {
    for &Hit { victim, by, damage } in ctx.events.read() {
        let mut fighters =
            world.query::<(&Avatar, &Position, &mut Health)>().without::<Teleported>();
        let Some((&Avatar(player), &Position(at), health)) = fighters.get_mut(victim) else {
            continue;
        };
        health.0 = health.0.saturating_sub(damage);
        let is_fatal = health.0 == 0;
        Effect::Burst { at, player, is_fatal }.send(world, ctx, To::Watchers(victim));
        if is_fatal {
            world.insert(victim, Health::FULL);
            world.teleport(victim, level::clear_place(world, ctx.rng));
            Score::count(world, by, player);
        }
    }
}
