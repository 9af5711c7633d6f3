//! The chasers: where they come from, and how they end. `engine-ai` steers them.

use engine_ai::{Goal, Steering};
use engine_anim::Feel;
use engine_audio::{Play, Sounds};
use engine_core::*;
use engine_physics::{Body, Collider};
use serde::{Deserialize, Serialize};

use crate::arena::Arena;
use crate::layers::Layer;
use crate::mods::Mod;
use crate::run::{Passing, Run, Stage};
use crate::ship::Ship;
use crate::{look, shards, weapon};

pub(crate) const MOST: usize = 60;
/// On the title screen.
const IDLERS: usize = 22;
const WARNING_SECONDS: f32 = 0.8;
const SAFE_DISTANCE: f32 = 260.0;
/// Kills come faster than a player can bear to be stopped.
const TICKS_BETWEEN_STOPS: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Hound,
    /// Faster than the ship, and the worst at corners.
    Needle,
    Brute,
}

struct Build {
    radius: f32,
    speed: f32,
    /// Radians a second.
    turn_rate: f32,
    health: u32,
    points: u32,
    color: Color,
}

impl Kind {
    fn build(self) -> Build {
        let (radius, speed, turn_rate, health, points, color) = match self {
            Self::Hound => (10.0, 215.0, 1.9, 2, 10, look::HOUND),
            Self::Needle => (7.0, 335.0, 1.45, 1, 15, look::NEEDLE),
            Self::Brute => (19.0, 130.0, 1.1, 7, 50, look::BRUTE),
        };
        Build { radius, speed, turn_rate, health, points, color }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Chaser {
    kind: Kind,
    health: u32,
    /// From 1 just after a wound down to 0.
    flash: f32,
    /// The way that its last wound went, and so its sparks.
    blow: Vec2,
}

impl Chaser {
    pub(crate) fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub(crate) fn radius(&self) -> f32 {
        self.kind.build().radius
    }

    pub(crate) fn wound(&mut self, damage: u32, blow: Vec2) {
        *self = Self { health: self.health.saturating_sub(damage), flash: 1.0, blow, ..*self };
    }
}

/// The warning of a chaser.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Gate {
    kind: Kind,
    timer: Timer,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Waves {
    /// The chasers that the run is owed. A pack leaves it below zero.
    owed: f32,
    next_stop: u64,
}

pub(crate) fn send_packs(world: &mut World, ctx: &mut Ctx) {
    let run = Run::of(world);
    let (most, progress) = match run.stage {
        Stage::Playing => (MOST, run.progress()),
        Stage::Title => (IDLERS, 0.7),
        _ => return,
    };
    let room = most.saturating_sub(world.read::<&Chaser>().count() + world.read::<&Gate>().count());
    let (half, ship) = (Arena::half(world), Ship::position(world));
    let waves = world.resource_mut::<Waves>();
    waves.owed = waves.owed.min(0.0) + (2.2 + 14.5 * progress * progress.sqrt()) * ctx.time.dt();
    if waves.owed <= 0.0 || room == 0 {
        return;
    }
    let roll = ctx.rng.unit();
    let (kind, count, cost) = match () {
        _ if progress > 0.2 && roll < 0.2 => (Kind::Brute, 1 + (progress * 2.0) as usize, 2.0),
        _ if progress > 0.1 && roll < 0.5 => (Kind::Needle, 3 + (progress * 5.0) as usize, 0.7),
        _ => (Kind::Hound, 3 + (progress * 6.0) as usize, 1.0),
    };
    let count = count.min(room);
    waves.owed -= count as f32 * cost;

    // In a row along a wall, away from the ship.
    let Build { radius, color, .. } = kind.build();
    let (inside, way) = (half - 36.0, ctx.rng.direction());
    let mut middle = way / (way / inside).abs().max_element();
    if middle.distance(ship) < SAFE_DISTANCE + 20.0 * count as f32 {
        middle = -middle;
    }
    let along = if (middle / inside).abs().max_position() == 0 { Vec2::Y } else { Vec2::X };
    let step = along * radius * 3.6;
    let reach = step * (count - 1) as f32 / 2.0;
    let first = middle.clamp(reach - inside, inside - reach) - reach;
    for index in 0..count {
        let gate = Gate { kind, timer: Timer::once(WARNING_SECONDS + 0.05 * index as f32) };
        let ring = Shape::circle(radius).stroke(1.2, color.opacity(0.6));
        world.spawn((
            gate,
            Passing,
            Position(first + step * index as f32),
            Scale::uniform(2.6),
            ring,
        ));
    }
}

pub(crate) fn open_gates(world: &mut World, ctx: &mut Ctx) {
    for (gate, scale) in world.query::<(&mut Gate, &mut Scale)>() {
        gate.timer.tick(ctx.time);
        *scale = Scale::uniform(2.6 - 1.9 * gate.timer.progress());
    }
    loop {
        let mut gates = world.read::<(Entity, &Gate, &Position)>().into_iter();
        let Some((gate, &Gate { kind, .. }, &at)) = gates.find(|it| it.1.timer.is_finished())
        else {
            return;
        };
        world.despawn(gate);
        if !matches!(Run::of(world).stage, Stage::Over { .. }) {
            spawn(world, kind, at.0);
        }
    }
}

pub(crate) fn spawn(world: &mut World, kind: Kind, at: Vec2) -> Entity {
    let Build { radius, speed, turn_rate, health, color, .. } = kind.build();
    let layer = if kind == Kind::Brute { Layer::Brute } else { Layer::Chaser };
    let chaser = world.spawn((
        Chaser { kind, health, flash: 0.0, blow: Vec2::ZERO },
        Passing,
        Position(at),
        Steering::new(speed, turn_rate).acceleration(900.0),
        Body::dynamic().never_sleeps(),
        // It takes in the prow, so that a crowd leaves the headings in view.
        layer.of(Collider::circle(radius + 5.0)),
        Shape::circle(radius - 1.0).stroke(2.0, color).z(2.0),
    ));
    let prow = Shape::arc(radius + 5.0, -0.7, 1.4).stroke(3.0, color.lerp(Color::WHITE, 0.45));
    world.spawn_child(chaser, (Offset::default(), prow.z(2.0)));
    chaser
}

pub(crate) fn hunt(world: &mut World, ctx: &mut Ctx) {
    let (run, now) = (Run::of(world), ctx.time.seconds());
    let (ship, half) = (Ship::of(world).body, Arena::half(world));
    let is_flying = matches!(run.stage, Stage::Playing | Stage::Paused | Stage::Choosing(_));
    let mut phase = now;
    let (pace, grip) = run.mods.pick(Mod::Tar, (0.8, 2.0 / 3.0), (1.0, 1.0));
    for (chaser, steering, shape) in world.query::<(&mut Chaser, &mut Steering, &mut Shape)>() {
        let Build { speed, turn_rate, color, .. } = chaser.kind.build();
        (steering.speed, steering.turn_rate) = (speed * pace, turn_rate * grip);
        // With no ship, each chases a wandering point of its own.
        phase += 0.9;
        let lure = || vec2(math::cos(phase * 0.37), math::sin(phase * 0.61)) * half * 0.85;
        steering.target = if is_flying { Goal::Entity(ship) } else { Goal::Point(lure()) };
        shape.fill = Some(look::FLOOR.lerp(color, 0.22).lerp(Color::WHITE, chaser.flash));
        chaser.flash = (chaser.flash - 9.0 * ctx.time.real_dt()).max(0.0);
    }
}

/// Throws back and wounds all that is within `radius`.
pub(crate) fn blast(world: &mut World, from: Vec2, radius: f32, damage: u32) {
    for (chaser, at, velocity) in world.query::<(&mut Chaser, &Position, &mut Velocity)>() {
        if at.distance(from) < radius + chaser.radius() {
            velocity.0 = (at.0 - from).normalize_or(Vec2::X) * 620.0;
            chaser.wound(damage, velocity.0);
        }
    }
}

pub(crate) fn die(world: &mut World, ctx: &mut Ctx) {
    let (mut run, mut next_stop) = (Run::of(world), world.resource::<Waves>().next_stop);
    for (entity, chaser, &Position(at)) in world.read::<(Entity, &Chaser, &Position)>() {
        if chaser.is_alive() {
            continue;
        }
        ctx.commands.despawn(entity);
        let Build { radius, points, color, .. } = chaser.kind.build();
        let is_large = chaser.kind == Kind::Brute;
        look::explode(ctx, at, chaser.blow, radius, color);
        if !run.is_playing() {
            continue;
        }
        run.kills += 1;
        run.score += points * run.multiplier();
        (0..if is_large { 3 } else { 1 }).for_each(|_| shards::drop_at(ctx, at));
        if run.mods.has(Mod::Shrapnel) {
            weapon::ring(ctx, at, 3, 0.2);
        }
        if is_large || ctx.time.tick() >= next_stop {
            ctx.hit_stop(if is_large { 0.07 } else { 0.035 });
            next_stop = ctx.time.tick() + TICKS_BETWEEN_STOPS;
        }
        ctx.shake(if is_large { 7.0 } else { 3.0 }, 0.2);
        let pitch = ctx.rng.range(0.9..1.1) * 10.0 / radius;
        ctx.play(Play::new(if is_large { "boom" } else { "pop" }).pitch(pitch).at(at).limit(4));
    }
    world.insert_resource(run);
    world.resource_mut::<Waves>().next_stop = next_stop;
}
