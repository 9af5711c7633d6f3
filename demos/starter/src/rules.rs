//! The simulation. Lengths are pixels from the middle of the planet, and angles are radians.
//!
//! All state is in components and resources, time comes from `ctx.time` and chance from `ctx.rng`.
//! So the same input always gives the same game, and `cargo clippy` objects to what would not.

use std::f32::consts::{FRAC_PI_2, TAU};

use engine_anim::{Emitter, Feel};
use engine_audio::{Play, Sounds};
use engine_core::*;
use engine_save::Document;
use serde::{Deserialize, Serialize};

use crate::look;

/// How near the ship must come to a star or a rock to touch it.
const REACH: f32 = 30.0;
/// How far ahead of the ship things appear, and how far behind it they vanish.
const AHEAD: f32 = 3.8;
const BEHIND: f32 = 0.9;
/// Pixels a second, from one orbit to the other.
const HOP_SPEED: f32 = 800.0;
/// The best score, as the platform keeps it: in a file, or in the browser's database.
const STORED_BEST: Document<u32> = Document::new("best");

/// A resource: how the round stands.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Round {
    /// Whether it has begun, or ended.
    pub stage: Stage,
    /// The stars gathered.
    pub score: u32,
    /// The angle left to fly before something more appears.
    gap: f32,
}

/// The parts of a round.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Stage {
    /// The title shows, until the first press.
    #[default]
    Ready,
    /// Stars and rocks come.
    Flying,
    /// Presses count again when the timer ends, so that a late hop does not skip the score.
    Crashed(Timer),
}

/// A resource: the highest score so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Best(pub u32);

/// The two circles that the ship can be on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Orbit {
    /// Near the planet.
    Inner,
    /// Far from it.
    Outer,
}

/// A component: the player.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ship {
    /// Where it is, or is hopping to.
    pub orbit: Orbit,
    angle: f32,
    radius: f32,
}

/// A component: a star or a rock in the ship's way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drifter {
    is_rock: bool,
    orbit: Orbit,
    /// The angle from the ship to it, which is negative once the ship has passed.
    ahead: f32,
}

impl Round {
    /// Radians a second. Each star adds a little.
    fn speed(&self) -> f32 {
        (1.3 + 0.03 * self.score as f32).min(2.6)
    }
}

impl Orbit {
    pub(crate) fn radius(self) -> f32 {
        if self == Self::Inner { 170.0 } else { 245.0 }
    }

    fn other(self) -> Self {
        if self == Self::Inner { Self::Outer } else { Self::Inner }
    }
}

pub(crate) fn begin(world: &mut World, ctx: &mut Ctx) {
    world.spawn((Position(Vec2::ZERO), Camera::fit(look::FIELD)));
    launch(world, ctx);
    STORED_BEST.read(ctx);
}

fn launch(world: &mut World, ctx: &mut Ctx) {
    let orbit = Orbit::Outer;
    let ship = Ship { orbit, angle: -FRAC_PI_2, radius: orbit.radius() };
    let at = Position(Vec2::from_angle(ship.angle) * ship.radius);
    let sprite = Sprite::new(ctx.assets.id("ship.png")).size(Vec2::splat(56.0)).z(2.0);
    world.spawn((ship, at, Rotation(0.0), sprite, Emitter::new(look::EXHAUST, 110.0)));
}

/// Turns the one control into what it means at this stage.
pub(crate) fn obey(world: &mut World, ctx: &mut Ctx) {
    // A finger counts as it comes down. `ctx.input.taps()` would wait for it to lift.
    let touched = ctx.input.pointer_events().iter().any(|it| it.action == PointerAction::Start);
    let pressed = touched || ctx.input.pressed("hop");

    match &mut world.resource_mut::<Round>().stage {
        stage @ Stage::Ready if pressed => *stage = Stage::Flying,
        // A phone call or another window freezes game time, until the player is ready.
        Stage::Flying if ctx.input.lost_focus() => ctx.time.set_scale(0.0),
        Stage::Flying if pressed && ctx.time.scale() == 0.0 => ctx.time.set_scale(1.0),
        Stage::Flying if pressed => {
            world.query::<&mut Ship>().for_each(|ship| ship.orbit = ship.orbit.other());
            ctx.play("hop");
        }
        Stage::Crashed(pause) => {
            pause.tick(ctx.time);
            if pressed && pause.is_finished() {
                restart(world, ctx);
            }
        }
        _ => {}
    }
}

fn restart(world: &mut World, ctx: &mut Ctx) {
    for (drifter, _) in world.read::<(Entity, &Drifter)>() {
        ctx.commands.despawn(drifter); // Commands take effect when the system returns.
    }
    world.insert_resource(Round { stage: Stage::Flying, ..Round::default() });
    launch(world, ctx);
}

pub(crate) fn fly(world: &mut World, ctx: &mut Ctx) {
    let turn = world.resource::<Round>().speed() * ctx.time.dt();
    let hop = HOP_SPEED * ctx.time.dt();
    for (ship, at, rotation) in world.query::<(&mut Ship, &mut Position, &mut Rotation)>() {
        ship.angle = (ship.angle + turn) % TAU;
        ship.radius += (ship.orbit.radius() - ship.radius).clamp(-hop, hop);
        at.0 = Vec2::from_angle(ship.angle) * ship.radius;
        rotation.0 = ship.angle + FRAC_PI_2;
    }
}

/// Puts stars and rocks ahead of the ship, and takes away those that it has left behind.
pub(crate) fn scatter(world: &mut World, ctx: &mut Ctx) {
    let Some(&ship) = world.read::<&Ship>().first() else { return };
    let round = world.resource_mut::<Round>();
    let Stage::Flying = round.stage else { return };
    let turn = round.speed() * ctx.time.dt();

    round.gap -= turn;
    if round.gap <= 0.0 {
        round.gap = ctx.rng.range(0.8..1.2);
        // A rock never has another beside it, so there is always a way through.
        let orbit = if ctx.rng.chance(0.5) { Orbit::Inner } else { Orbit::Outer };
        for (is_rock, orbit) in [(true, orbit), (false, orbit.other())] {
            if ctx.rng.chance(0.75) {
                let picture = ctx.assets.id(if is_rock { "rock.png" } else { "star.png" });
                world.spawn((
                    Drifter { is_rock, orbit, ahead: AHEAD },
                    Position(Vec2::from_angle(ship.angle + AHEAD) * orbit.radius()),
                    Rotation(ctx.rng.range(0.0..TAU)),
                    Scale::uniform(0.0),
                    Sprite::new(picture).size(Vec2::splat(60.0)),
                ));
            }
        }
    }

    let drifters = world.query::<(Entity, &mut Drifter, &mut Rotation, &mut Scale)>();
    for (entity, drifter, rotation, scale) in drifters {
        drifter.ahead -= turn;
        rotation.0 += 0.6 * turn;
        // It grows as it appears, and shrinks before it vanishes.
        let margin = (AHEAD - drifter.ahead).min(drifter.ahead + BEHIND);
        *scale = Scale::uniform((3.0 * margin).clamp(0.0, 1.0));
        if drifter.ahead < -BEHIND {
            ctx.commands.despawn(entity);
        }
    }
}

pub(crate) fn collide(world: &mut World, ctx: &mut Ctx) {
    let ships = world.read::<(Entity, &Position)>().with::<Ship>();
    let Some((ship, &Position(ship_at))) = ships.first() else { return };
    let mut drifters = world.read::<(Entity, &Drifter, &Position)>().into_iter();
    let touched = drifters.find(|(_, _, at)| at.distance(ship_at) < REACH);
    let Some((entity, &drifter, &Position(at))) = touched else { return };

    let round = world.resource_mut::<Round>();
    if drifter.is_rock {
        ctx.time.set_scale(1.0); // The focus may have gone in this very tick.
        round.stage = Stage::Crashed(Timer::once(0.6));
        ctx.commands.despawn(ship);
        ctx.play("crash");
        ctx.burst(&look::WRECKAGE, ship_at);
        ctx.shake(10.0, 0.4);
    } else {
        round.score += 1;
        ctx.commands.despawn(entity);
        ctx.play(Play::new("star").vary(1.0));
        ctx.burst(&look::GLITTER, at);
    }
}

/// A system never waits for storage: it asks, and the answer comes in a later tick.
pub(crate) fn keep_best(world: &mut World, ctx: &mut Ctx) {
    let score = world.resource::<Round>().score;
    let Best(best) = world.resource_mut();
    if let Some(Ok(found)) = STORED_BEST.arrived(ctx) {
        *best = found.value.unwrap_or(0).max(*best);
    }
    if score > *best {
        *best = score;
        STORED_BEST.write(ctx, best);
    }
}

/// The player of `--bot`, and of the tests. It has only the controls that a person has.
pub(crate) fn play(world: &World, bot: &mut Bot) {
    let (Stage::Flying, Some(ship)) =
        (&world.resource::<Round>().stage, world.read::<&Ship>().first())
    else {
        return bot.press("hop");
    };
    let mut near = world.read::<&Drifter>().into_iter().filter(|it| (0.0..0.5).contains(&it.ahead));
    // Away from a rock on its own orbit, or over to a star on the other.
    if near.any(|it| it.is_rock == (it.orbit == ship.orbit)) || bot.time.scale() == 0.0 {
        bot.press("hop");
    }
}
