//! The road: levels are laid end to end ahead of the fox, and taken up behind it.

use engine_anim::{Animation, Ease, Tween, Tweens};
use engine_core::*;
use engine_physics::Collider;
use serde::{Deserialize, Serialize};

use crate::{ART, Run, VIEW, fox};

pub(crate) const STRETCHES: &str = "stretches.ldtk";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Road {
    pub(crate) end: f32,
    last: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Thing {
    Gem,
    Mushroom,
    Thorns,
    Wasp,
}

/// A prefab for each of the project's entities.
pub(crate) fn things() -> PrefabPack {
    let mut pack = PrefabPack::new("things");
    let art = pack.asset(ART);
    let thing = |thing: Thing, clip, outline: Collider| {
        let sensor = outline.sensor().mask(fox::LAYER);
        Prefab::new().with(thing).with(Animation::new(art, clip)).with(sensor)
    };
    let bob = |height: f32, seconds| {
        let rise = Tween::new(Vec2::ZERO, vec2(0.0, -height), seconds).ease(Ease::SineInOut);
        Tweens::default().shift(rise.yoyo().looping())
    };
    pack.prefab("Gem", thing(Thing::Gem, "gem", Collider::circle(10.0)).with(bob(3.0, 0.5)))
        .prefab("Wasp", thing(Thing::Wasp, "wasp", Collider::circle(5.0)).with(bob(8.0, 0.4)))
        .prefab("Thorns", thing(Thing::Thorns, "thorns", Collider::rect(vec2(8.0, 4.0))))
        .prefab("Mushroom", thing(Thing::Mushroom, "mushroom", Collider::rect(vec2(16.0, 10.0))))
}

pub(crate) fn extend(world: &mut World, ctx: &mut Ctx) {
    let stretches = ctx.assets.id(STRETCHES);
    let Some(project) = ctx.assets.get::<Tilemap>(stretches) else { return };
    let (run, road) = (world.resource::<Run>().clone(), world.resource::<Road>().clone());
    for (entity, _) in world.read::<(Entity, &Map)>() {
        if world.map(entity, ctx.assets).is_some_and(|it| it.bounds().max.x < run.distance) {
            ctx.commands.despawn(entity);
        }
    }
    if road.end > run.distance + 2.0 * VIEW.size().x {
        return;
    }
    let is_due = |level: &&MapLevel| {
        let from = level.properties.get("from_score").and_then(|it| it.to::<u32>().ok());
        from.is_some_and(|from| from <= run.score()) && road.last.as_ref() != Some(&level.name)
    };
    let due: Vec<_> = project.levels().iter().filter(is_due).collect();
    let drawn = ctx.rng.pick(&due).filter(|_| road.last.is_some());
    let level = drawn.copied().unwrap_or(&project.levels()[0]);
    let map = Map::new(stretches).level(level.name.clone()).background(false);
    world.spawn((Position(vec2(road.end, 0.0)), map));
    let end = road.end + level.bounds.size().x;
    world.insert_resource(Road { end, last: Some(level.name.clone()) });
}
