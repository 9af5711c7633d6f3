//! The component of something that steers, and its system.

mod avoid;
mod flock;
mod follow;
mod goal;
mod roam;
mod wishes;

use engine_core::{Ctx, Entity, Position, Rotation, Vec2, Velocity, World, math, vec2};
use serde::{Deserialize, Serialize};

pub use self::avoid::{Avoid, Obstacle};
pub use self::flock::Flock;
pub use self::follow::{FollowFlow, FollowPath};
pub use self::goal::{Arrive, Evade, Flee, Goal, Pursue, Seek};
pub use self::roam::{Urge, Wander};
pub(crate) use self::wishes::{blend, register};
use crate::check;
use crate::turn::{bearing, turn_toward};

/// Turns its entity's `Rotation` towards a target at a limited rate, and sets its `Velocity` along
/// that heading. A physics body, or a system of the game's, does the moving.
///
/// Behaviours are components beside it, such as [`Arrive`] and [`Flock`]. With any of those it turns
/// towards the weighted sum of what they wish for, and slows down while it is facing elsewhere.
///
/// The heading is kept apart from the velocity, so something at rest or against a wall still turns.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// let mut world = World::new();
/// let player = world.spawn((Position(Vec2::ZERO),));
/// let chaser = Steering::new(220.0, 2.0).acceleration(900.0).toward(player);
/// world.spawn((Position(vec2(400.0, 0.0)), chaser));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Steering {
    /// In pixels a second.
    pub speed: f32,
    /// In radians a second. Its tightest circle has a radius of `speed / turn_rate`.
    pub turn_rate: f32,
    /// The most that its velocity changes, in pixels a second each second. With a limit it gathers
    /// speed, skids, and can be knocked back. With none its velocity is replaced each tick.
    #[serde(default)]
    pub acceleration: Option<f32>,
    /// What it heads for.
    #[serde(default)]
    pub target: Goal,
}

impl Steering {
    /// Goes straight on at `speed` until it has a target, and then turns by at most `turn_rate`
    /// radians a second.
    pub const fn new(speed: f32, turn_rate: f32) -> Self {
        Self { speed, turn_rate, acceleration: None, target: Goal::None }
    }

    /// Sets [`acceleration`](Self#structfield.acceleration).
    pub const fn acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Sets [`target`](Self#structfield.target) to a point or an entity.
    pub fn toward(self, target: impl Into<Goal>) -> Self {
        Self { target: target.into(), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let Self { speed, turn_rate, acceleration, target } = *self;
        let acceleration = acceleration.unwrap_or(0.0);
        check::amounts([
            ("speed", speed),
            ("turn rate", turn_rate),
            ("acceleration", acceleration),
        ])?;
        target.check()
    }

    fn offset(&self, from: Vec2, position_of: impl Fn(Entity) -> Option<Vec2>) -> Vec2 {
        self.target.place(position_of).map_or(Vec2::ZERO, |to| to - from)
    }
}

/// For a game with no behaviours.
pub(crate) fn chase(world: &mut World, ctx: &mut Ctx) {
    if ctx.time.dt() > 0.0 {
        equip(world, ctx);
        steer(world, ctx, &[]);
    }
}

/// `wishes` are by slot, and none is longer than 1.
fn steer(world: &mut World, ctx: &mut Ctx, wishes: &[Option<Vec2>]) {
    let dt = ctx.time.dt();
    let (steerers, rest) =
        world.query::<(Entity, &Steering, &Position, &mut Rotation, &mut Velocity)>().with_rest();
    steerers.for_each(|(entity, steering, at, heading, velocity)| {
        if let Err(reason) = steering.check() {
            return ctx.faults.report(format_args!("{entity} does not steer: {reason}"));
        }
        let wish = wishes.get(entity.index() as usize).copied().flatten();
        let offset = || steering.offset(at.0, |target| Some(rest.get::<Position>(target)?.0));
        heading.0 = turn_toward(heading.0, wish.unwrap_or_else(offset), steering.turn_rate, dt);
        let facing = facing(heading);
        // Going on at speed while it turns, it would circle what it means to stop at.
        let pace = wish.map_or(1.0, |wish| facing.dot(wish).clamp(0.0, 1.0));
        let wanted = facing * (steering.speed * pace);
        velocity.0 =
            steering.acceleration.map_or(wanted, |most| velocity.move_towards(wanted, most * dt));
    });
}

#[inline]
pub(crate) fn facing(heading: &Rotation) -> Vec2 {
    let (sin, cos) = math::sin_cos(heading.0);
    vec2(cos, sin)
}

/// One with no heading faces the way that it moves, or else its target, or else +x.
fn equip(world: &mut World, ctx: &mut Ctx) {
    for entity in world.read::<Entity>().with::<Steering>().without::<Velocity>() {
        ctx.commands.insert(entity, Velocity::default());
    }
    let unturned = world.read::<(Entity, &Steering, &Position, Option<&Velocity>)>();
    for (entity, steering, at, velocity) in unturned.without::<Rotation>() {
        let offset = steering.offset(at.0, |target| Some(world.get::<Position>(target)?.0));
        let heading = velocity.and_then(|it| bearing(it.0)).or(bearing(offset));
        ctx.commands.insert(entity, Rotation(heading.unwrap_or(0.0)));
    }
    // Both are finite, so neither is refused.
    ctx.commands.apply(world);
}
