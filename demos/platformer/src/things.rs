//! What the fox meets on its way. `assets/things.ron` puts these components together.

use engine_anim::{Animation, Tween};
use engine_core::*;
use engine_physics::ContactBegan;
use serde::{Deserialize, Serialize};

use crate::CHECKPOINT;
use crate::fox::Tuning;
use crate::level::{Journey, banner};

/// What happens when the fox touches it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Thing {
    Coin,
    Enemy,
    Hazard,
    Spring,
    Checkpoint,
    Home,
}

/// Goes there and back. Each object in the map says how far.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Patrol {
    #[serde(default)]
    pub(crate) dx: f32,
    #[serde(default)]
    dy: f32,
    /// The share of the way that it has come.
    pub(crate) way: Tween<f32>,
}

/// It moves by its velocity, so that a platform carries what stands on it.
pub(crate) fn patrol(world: &mut World, ctx: &mut Ctx) {
    if ctx.time.dt() == 0.0 {
        return;
    }
    let patrols = world.query::<(&mut Patrol, &mut Velocity, &mut Sprite, Option<&Thing>)>();
    for (patrol, velocity, sprite, creature) in patrols {
        let before = patrol.way.value();
        patrol.way.tick(ctx.time);
        velocity.0 = vec2(patrol.dx, patrol.dy) * (patrol.way.value() - before) / ctx.time.dt();
        if creature.is_some() && velocity.x != 0.0 {
            sprite.flip_x = velocity.x < 0.0;
        }
    }
}

pub(crate) fn touch(world: &mut World, ctx: &mut Ctx) {
    let Some(&tuning) = ctx.assets.load::<Tuning>("tuning.ron") else { return };
    let fox = world.resource::<Journey>().fox;
    let position = |world: &World, entity| world.get(entity).map_or(Vec2::ZERO, |&Position(at)| at);
    for contact in ctx.events.read::<ContactBegan>().iter().filter_map(|began| began.of(fox)) {
        let other = contact.other;
        let Some(&thing) = world.get::<Thing>(other) else { continue };
        let (here, there) = (position(world, fox), position(world, other));
        let journey = world.resource_mut::<Journey>();
        match thing {
            Thing::Coin => {
                journey.coins += 1;
                world.despawn(other);
                world.spawn_prefab("sparkle", (Position(there),));
            }
            Thing::Enemy if here.y < there.y - 6.0 => {
                throw_up(world, fox, tuning.stomp);
                world.despawn(other);
                world.spawn_prefab("puff", (Position(there),));
            }
            Thing::Enemy | Thing::Hazard => {
                journey.comeback = Some(Timer::once(0.7));
                world.disable(fox);
                world.spawn_prefab("puff", (Position(here),));
            }
            Thing::Spring => {
                throw_up(world, fox, tuning.spring);
                play(world, other, "bounce");
            }
            Thing::Checkpoint => {
                (journey.checkpoint, journey.banner) = (Some(there), banner("SAVED"));
                world.remove::<Thing>(other);
                play(world, other, "lit");
                CHECKPOINT.save(ctx);
            }
            Thing::Home => {
                journey.is_home = true;
                CHECKPOINT.delete(ctx);
            }
        }
    }
}

fn throw_up(world: &mut World, fox: Entity, speed: f32) {
    if let Some(velocity) = world.get_mut::<Velocity>(fox) {
        velocity.y = -speed;
    }
}

fn play(world: &mut World, entity: Entity, clip: &'static str) {
    if let Some(animation) = world.get_mut::<Animation>(entity) {
        animation.play(clip).restart();
    }
}
