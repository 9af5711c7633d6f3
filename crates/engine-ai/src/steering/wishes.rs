//! Sums what each agent's behaviours wish for.
//!
//! A wish is a velocity, as a part of the agent's top speed.

use std::any::type_name;

use engine_core::{Component, Ctx, Entity, Game, Position, Rng, Rotation, Vec2, View, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Arrive, Avoid, Evade, Flee, Flock, FollowFlow, FollowPath, Obstacle, Pursue, Seek};
use super::{Steering, Urge, Wander, avoid, equip, flock, steer};
use crate::walls::Walls;

/// What a behaviour knows of the one that it steers.
pub(super) struct Agent<'a> {
    pub(super) at: Vec2,
    pub(super) heading: &'a Rotation,
    pub(super) steering: &'a Steering,
    pub(super) dt: f32,
    pub(super) world: View<'a>,
    pub(super) rng: &'a mut Rng,
}

pub(super) trait Checked: Component + Serialize + DeserializeOwned {
    fn check(&self) -> Result<(), String>;

    /// For one that was changed through `&mut`. Reports what is wrong with it.
    fn is_sound(&self, entity: Entity, ctx: &mut Ctx) -> bool {
        let report = |reason| {
            let name = type_name::<Self>().rsplit("::").next().unwrap_or_default();
            ctx.faults.report(format_args!("the `{name}` of {entity} is passed over: {reason}"));
        };
        self.check().map_err(report).is_ok()
    }
}

pub(super) trait Behaviour: Checked {
    /// With its weight. Zero is a wish to stand still.
    fn wish(&mut self, agent: Agent) -> Vec2;
}

/// By slot. An agent with no behaviour has none.
#[derive(Default)]
pub(super) struct Wishes(Vec<Option<Vec2>>);

impl Wishes {
    #[inline]
    pub(super) fn of(&mut self, entity: Entity) -> &mut Option<Vec2> {
        let slot = entity.index() as usize;
        if self.0.len() <= slot {
            self.0.resize((slot + 1).next_multiple_of(256), None);
        }
        &mut self.0[slot]
    }

    #[inline]
    pub(super) fn add(&mut self, entity: Entity, wish: Vec2) {
        *self.of(entity).get_or_insert_default() +=
            if wish.is_finite() { wish } else { Vec2::ZERO };
    }

    fn gather<B: Behaviour>(&mut self, world: &mut World, ctx: &mut Ctx, rng: &mut Rng) {
        let (agents, rest) =
            world.query::<(Entity, &mut B, &Steering, &Position, &Rotation)>().with_rest();
        agents.for_each(|(entity, behaviour, steering, at, heading)| {
            if behaviour.is_sound(entity, ctx) {
                let agent =
                    Agent { at: at.0, heading, steering, dt: ctx.time.dt(), world: rest, rng };
                self.add(entity, behaviour.wish(agent));
            }
        });
    }

    /// Adds the pull of each `Steering`'s own target, and keeps the sum within the top speed.
    fn settle(&mut self, world: &World) {
        world.read::<(Entity, &Steering, &Position)>().for_each(|(entity, steering, at)| {
            if let Some(Some(wish)) = self.0.get_mut(entity.index() as usize) {
                let offset = steering.offset(at.0, |target| Some(world.get::<Position>(target)?.0));
                *wish = (*wish + offset.normalize_or_zero()).clamp_length_max(1.0);
            }
        });
    }
}

pub(crate) fn register(mut game: Game) -> Game {
    fn add<C: Checked>(game: Game, name: &'static str) -> Game {
        game.register::<C>(name).validate(C::check).simulation_only::<C>()
    }
    game = add::<Seek>(game, "engine.seek");
    game = add::<Flee>(game, "engine.flee");
    game = add::<Arrive>(game, "engine.arrive");
    game = add::<Pursue>(game, "engine.pursue");
    game = add::<Evade>(game, "engine.evade");
    game = add::<Wander>(game, "engine.wander");
    game = add::<Urge>(game, "engine.urge");
    game = add::<FollowPath>(game, "engine.follow_path");
    game = add::<FollowFlow>(game, "engine.follow_flow");
    game = add::<Flock>(game, "engine.flock");
    game = add::<Avoid>(game, "engine.avoid");
    add::<Obstacle>(game, "engine.obstacle")
}

pub(crate) fn blend(world: &mut World, ctx: &mut Ctx, walls: &Walls) {
    if ctx.time.dt() == 0.0 {
        return;
    }
    equip(world, ctx);
    // The game's own random numbers stay as they would be without wanderers.
    let rng = &mut ctx.rng.fork(("engine.wander", ctx.time.tick()));
    world.with_scratch(|world, wishes: &mut Wishes| {
        wishes.0.clear();
        wishes.gather::<Seek>(world, ctx, rng);
        wishes.gather::<Flee>(world, ctx, rng);
        wishes.gather::<Arrive>(world, ctx, rng);
        wishes.gather::<Pursue>(world, ctx, rng);
        wishes.gather::<Evade>(world, ctx, rng);
        wishes.gather::<Wander>(world, ctx, rng);
        wishes.gather::<Urge>(world, ctx, rng);
        wishes.gather::<FollowPath>(world, ctx, rng);
        wishes.gather::<FollowFlow>(world, ctx, rng);
        flock::gather(world, ctx, wishes);
        wishes.settle(world);
        avoid::divert(world, ctx, walls, wishes);
        steer(world, ctx, &wishes.0);
    });
}

/// Gives behaviours their `weight` method.
macro_rules! weighted {
    ($($Behaviour:ident),*) => {$(
        impl $Behaviour {
            /// Sets how much it counts beside the agent's other behaviours, which is 1. Alone, a
            /// weight below 1 is that part of the top speed.
            pub fn weight(self, weight: f32) -> Self {
                Self { weight, ..self }
            }
        }
    )*};
}

pub(super) use weighted;

/// A default for serde.
pub(super) fn one() -> f32 {
    1.0
}
