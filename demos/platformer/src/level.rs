//! The level, and how far the fox has come in it.

use engine_anim::{Ease, Follow, Tween};
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::things::Thing;
use crate::{CHECKPOINT, VIEW};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Journey {
    pub(crate) fox: Entity,
    /// Where the fox comes back, once the map has said where it starts.
    pub(crate) checkpoint: Option<Vec2>,
    /// Runs while the fox is gone.
    pub(crate) comeback: Option<Timer>,
    pub(crate) coins: usize,
    pub(crate) all_coins: usize,
    pub(crate) seconds: f32,
    pub(crate) is_home: bool,
    /// Words that drop into view, and the height that they are at.
    pub(crate) banner: (String, Tween<f32>),
}

pub(crate) fn banner(words: &str) -> (String, Tween<f32>) {
    (words.to_owned(), Tween::new(-20.0, 30.0, 2.0).ease(Ease::ExpoOut).yoyo())
}

pub(crate) fn enter(world: &mut World, ctx: &mut Ctx) {
    world.spawn((Position(Vec2::ZERO), Map::new(ctx.assets.id("level.tmx"))));
    let fox = world.spawn_prefab(Spawn::of("fox").disabled(), (Position::default(),));
    let follow = Follow::new(fox).offset(vec2(24.0, -10.0)).dead_zone(vec2(24.0, 28.0));
    let follow = follow.smoothing(0.08).within_map();
    world.spawn((Position::default(), Camera::pixel_perfect(VIEW), follow));
    world.insert_resource(Journey {
        fox,
        checkpoint: None,
        comeback: None,
        coins: 0,
        all_coins: 0,
        seconds: 0.0,
        is_home: false,
        banner: banner("HOMEWARD\nARROWS RUN, SPACE JUMPS"),
    });
}

/// Takes stock of what the map has spawned: at the start, and again whenever its file is saved.
pub(crate) fn furnish(world: &mut World, ctx: &mut Ctx) {
    for map in world.query::<&mut Map>() {
        if ctx.assets.reloaded(map.asset) {
            map.respawn();
        }
    }
    if ctx.events.read::<MapSpawned>().is_empty() {
        return;
    }
    let all_coins = world.read::<&Thing>().iter().filter(|&&thing| thing == Thing::Coin).count();
    let objects = world.read::<(&MapObject, &Position)>();
    let start = objects.iter().find(|(object, _)| object.class == "start").map(|(_, at)| at.0);

    let journey = world.resource_mut::<Journey>();
    (journey.coins, journey.all_coins) = (0, all_coins);
    if journey.checkpoint.is_none() {
        journey.checkpoint = start;
        come_back(world);
    }
}

/// Puts the fox at its checkpoint.
fn come_back(world: &mut World) {
    let Journey { fox, checkpoint, .. } = *world.resource();
    world.teleport(fox, checkpoint.unwrap_or_default());
    world.insert(fox, Velocity(Vec2::ZERO));
    world.enable(fox);
}

pub(crate) fn keep_time(world: &mut World, ctx: &mut Ctx) {
    let journey = world.resource_mut::<Journey>();
    journey.banner.1.tick(ctx.time);
    if !journey.is_home {
        journey.seconds += ctx.time.dt();
    }
    if journey.comeback.take_if(|timer| timer.tick(ctx.time)).is_some() {
        come_back(world);
    }
}

pub(crate) fn resume_or_restart(world: &mut World, ctx: &mut Ctx) {
    if CHECKPOINT.loaded(ctx).is_some_and(|answer| answer.is_ok_and(|found| found.value)) {
        world.resource_mut::<Journey>().banner = banner("WELCOME BACK\nR STARTS OVER");
        come_back(world);
    }
    if ctx.input.pressed(Key::R) {
        CHECKPOINT.delete(ctx);
        ctx.scenes.replace("play");
    }
}
