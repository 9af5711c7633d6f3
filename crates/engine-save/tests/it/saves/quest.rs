//! A small game with some of every kind of state. The fixtures are saves of it, so it has to go on
//! loading them.

use std::collections::BTreeMap;
use std::ffi::CString;

use engine_core::*;
use serde::{Deserialize, Serialize};

/// Just after a spark was struck, so that events are waiting.
pub(super) const FIXTURE_TICK: u64 = 9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hero {
    pub(super) health: u32,
    pub(super) name: String,
    pub(super) sword: Entity,
    pub(super) home: Entity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Item {
    Key,
    Sword { owner: Option<Entity> },
    Potion(f32, u8),
}

#[derive(Clone, Serialize, Deserialize)]
struct Spark(Timer);

#[derive(Clone, Serialize, Deserialize)]
struct Struck(Vec2);

#[derive(Clone, Serialize, Deserialize)]
struct Forge {
    beat: Timer,
    heard: u64,
    gone: u64,
}

/// What formats tend to lose.
#[derive(Clone, Serialize, Deserialize)]
struct Oddities {
    singles: [f32; 5],
    doubles: [f64; 3],
    extremes: (i64, u64, u128),
    bytes: CString,
    maybe: Option<Option<bool>>,
    by_text: BTreeMap<String, u8>,
    by_number: BTreeMap<i8, char>,
}

fn oddities() -> Oddities {
    Oddities {
        singles: [-0.0, 0.1, 7.038531e-26, f32::INFINITY, f32::from_bits(0x7FC0_0000)],
        doubles: [0.1, 5e-324, f64::from_bits(0xFFF8_0000_0000_0001)],
        extremes: (i64::MIN, u64::MAX, u128::MAX),
        bytes: c"\x01\xFF".into(),
        maybe: Some(None),
        by_text: [("$entity".into(), 1)].into(),
        by_number: [(-1, '\n')].into(),
    }
}

fn build(world: &mut World, ctx: &mut Ctx) {
    let home = world.spawn((SaveId::new("home"), Position(vec2(400.0, 300.0)), Camera::default()));
    let hero = world.spawn((Position(vec2(10.0, 20.5)), Sprite::new(ctx.assets.id("hero.png"))));
    let sword = (Item::Sword { owner: Some(hero) }, Position(vec2(14.0, 20.5)), Shape::circle(2.0));
    let sword = world.spawn_child(hero, sword);
    let potion = world.spawn_child(hero, (Item::Potion(0.25, 3),));
    world.spawn_child(potion, (Item::Key,));
    world.disable(potion);
    world.insert(hero, Hero { health: 7, name: "Zoë \"⚔\"".into(), sword, home });
    ctx.systems.set_enabled("wither", false);
}

fn listen(world: &mut World, ctx: &mut Ctx) {
    let Some(forge) = world.get_resource_mut::<Forge>() else { return };
    forge.heard = forge.heard.wrapping_add(ctx.events.read::<Struck>().len() as u64);
    forge.gone = forge.gone.wrapping_add(ctx.removed::<Spark>().count() as u64);
}

fn strike(world: &mut World, ctx: &mut Ctx) {
    if world.get_resource_mut::<Forge>().is_some_and(|forge| forge.beat.tick(ctx.time)) {
        let at = ctx.rng.direction();
        world.spawn((Position(at), Spark(Timer::once(0.5))));
        ctx.events.send(Struck(at));
    }
    for (entity, spark) in world.query::<(Entity, &mut Spark)>() {
        if spark.0.tick(ctx.time) {
            ctx.commands.despawn(entity);
        }
    }
    world.query::<&mut Position>().with::<Hero>().for_each(|at| at.0.x += 0.5);
}

fn wither(world: &mut World, _: &mut Ctx) {
    world.query::<&mut Hero>().for_each(|hero| hero.health = 0);
}

pub(super) fn quest() -> Game {
    Game::new("Quest")
        .tick_rate(10)
        .register::<Hero>("quest.hero")
        .register::<Item>("quest.item")
        .register::<Spark>("quest.spark")
        .register::<Struck>("quest.struck")
        .register::<Forge>("quest.forge")
        .register::<Oddities>("quest.oddities")
        .track::<Spark>()
        .resource(Forge { beat: Timer::every(0.3), heard: 0, gone: 0 })
        .resource(oddities())
        .scene(Scene::new("town").on_enter(build))
        .system_named(Phase::Update, "listen", listen)
        .system_named(Phase::Update, "strike", strike)
        .system_named(Phase::Late, "wither", wither)
}

pub(super) fn played(ticks: u64) -> Simulation {
    let mut simulation = super::start(quest());
    simulation.run(ticks);
    simulation
}

pub(super) fn hero(world: &World) -> Entity {
    world.read::<Entity>().with::<Hero>().first().unwrap()
}

#[track_caller]
pub(super) fn assert_is_the_fixture(simulation: &mut Simulation) {
    let world = simulation.world();
    assert_eq!(world.get::<Position>(hero(world)), Some(&Position(vec2(10.0 + 9.0 * 0.5, 20.5))));
    let bits = |it: &Oddities| (it.singles.map(f32::to_bits), it.doubles.map(f64::to_bits));
    assert_eq!(bits(world.resource()), bits(&oddities()));

    let mut original = played(FIXTURE_TICK);
    original.run(20);
    simulation.run(20);
    assert_eq!(simulation.state_hash(), original.state_hash());
}
