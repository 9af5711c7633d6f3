//! Prefabs, the hierarchy, disabling, change tracking, a pool and the scene stack: turning wheels
//! that trade their arms and throw sparks, in rounds with pauses between.

use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

/// In radians a second.
#[derive(Clone, Serialize, Deserialize)]
struct Spin(f32);

#[derive(Clone, Serialize, Deserialize)]
struct Arm;

#[derive(Clone, Serialize, Deserialize)]
struct Spark(Timer);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tally {
    rounds: u32,
    pauses: u32,
    trades: u32,
    arms_lost: u32,
}

pub(crate) fn hash() -> u64 {
    let [headless, drawn] = [true, false].map(|headless| {
        let mut simulation = Simulation::new(game().headless(headless)).unwrap();
        let mut digest = Digest::new();
        digest.play_to(&mut simulation, 10_000);
        let world = simulation.world();
        assert_eq!(world.read::<&Shape>().including_disabled().is_empty(), headless);
        let &Tally { rounds, pauses, trades, arms_lost } = world.resource();
        let sparks = world.resource::<Pool<Entity>>().counts();
        let all = [rounds.into(), pauses.into(), trades.into(), arms_lost.into(), sparks.refused];
        assert!(all.iter().all(|&count| count > 5), "the fair has gone quiet: {all:?}");
        digest.0
    });
    assert_eq!(headless, drawn, "presentation changed the hash");
    headless
}

pub(crate) fn game() -> Game {
    let round = Scene::new("round")
        .on_enter(open)
        .on_exit(|world, _| world.resource_mut::<Tally>().rounds += 1)
        .system(Phase::Update, turn);
    Game::new("Fair")
        .seed(11)
        .register::<Spin>("fair.spin")
        .register::<Arm>("fair.arm")
        .register::<Spark>("fair.spark")
        .register::<Tally>("fair.tally")
        .register::<Pool<Entity>>("fair.sparks")
        .track::<Arm>()
        .resource(Tally::default())
        .resource(Pool::<Entity>::new("sparks", 12))
        .prefabs(prefabs())
        .scene(round.system(Phase::Update, meddle).system(Phase::Late, direct))
        .scene(Scene::new("pause").system(Phase::Late, resume))
        .system(Phase::Late, sparkle)
}

fn prefabs() -> PrefabPack {
    let car = Prefab::new().with(Offset::at(vec2(0.0, 12.0))).with(Spin(-2.0));
    let arm = |x: f32| Prefab::extending("arm").with(Offset::at(vec2(x, 3.0)).rotation(x / 50.0));
    let wheel = Prefab::new().with(Position::default()).with(Rotation(0.0)).with(Spin(1.0));
    let wheel = wheel.present(Shape::circle(40.0)).child("a", arm(40.0)).child("b", arm(-40.0));
    let mirrored = Prefab::extending("wheel").with(Scale(vec2(-1.5, 0.75))).child("c", arm(9.0));
    PrefabPack::new("fair")
        .prefab("arm", Prefab::new().with(Arm).with(Spin(0.7)).child("car", car))
        .prefab("wheel", wheel)
        .prefab("mirrored", mirrored)
}

fn build(world: &mut World, rng: &mut Rng, at: Vec2) {
    let prefab = if rng.chance(0.5) { "wheel" } else { "mirrored" };
    world.spawn_prefab(prefab, (Position(at), Spin(rng.range(-3.0..3.0))));
}

fn open(world: &mut World, ctx: &mut Ctx) {
    for _ in 0..4 {
        let at = ctx.rng.direction() * 200.0;
        build(world, ctx.rng, at);
    }
}

fn turn(world: &mut World, ctx: &mut Ctx) {
    let dt = ctx.time.dt();
    let roots = world.query::<(&mut Rotation, &Spin)>().without::<Offset>();
    roots.for_each(|(rotation, spin)| rotation.0 += spin.0 * dt);
    world.query::<(&mut Offset, &Spin)>().for_each(|(offset, spin)| offset.rotation += spin.0 * dt);
}

fn meddle(world: &mut World, ctx: &mut Ctx) {
    ctx.input.taps().for_each(|at| build(world, ctx.rng, at));
    let arms = Vec::from_iter(world.read::<Entity>().with::<Arm>().including_disabled());
    let (Some(&arm), Some(&other)) = (ctx.rng.pick(&arms), ctx.rng.pick(&arms)) else { return };
    match ctx.rng.range(0..200) {
        // Some of these would make a cycle, and are refused.
        0..5 => {
            let traded = world.set_parent(arm, other).is_ok();
            world.resource_mut::<Tally>().trades += u32::from(traded);
        }
        5..8 => _ = world.disable(arm),
        8..20 => _ = world.enable(arm),
        20 => _ = world.despawn(arm),
        21 => _ = world.spawn_prefab(Spawn::of("arm").under(arm), (Offset::at(Vec2::X * 20.0),)),
        _ => {}
    }
}

fn direct(_: &mut World, ctx: &mut Ctx) {
    match ctx.rng.range(0..900) {
        0 => ctx.scenes.replace("round"),
        1..4 => ctx.scenes.push("pause"),
        _ => {}
    }
}

fn resume(world: &mut World, ctx: &mut Ctx) {
    if ctx.rng.chance(0.05) {
        world.resource_mut::<Tally>().pauses += 1;
        ctx.scenes.pop();
    }
}

/// Sparks belong to no scene, so their pool outlasts the rounds.
fn sparkle(world: &mut World, ctx: &mut Ctx) {
    world.resource_mut::<Tally>().arms_lost += ctx.removed::<Arm>().len() as u32;
    world.with_resource(|world, pool: &mut Pool<Entity>| {
        for (spark, &lease) in world.query::<(&mut Spark, &Lease)>() {
            if spark.0.tick(ctx.time) {
                let spent = *pool.release(lease).unwrap();
                ctx.commands.run(move |world| _ = world.disable(spent));
            }
        }
        let source = world.read::<&Position>().with::<Arm>().first().copied();
        if let Some(at) = source.filter(|_| ctx.rng.chance(0.4))
            && let Some((lease, &mut spark)) = pool.acquire(|| world.spawn_disabled(()))
        {
            let parts = (at, lease, Spark(Timer::once(ctx.rng.range(0.2..0.9))));
            ctx.commands.insert_all(spark, parts);
            ctx.commands.run(move |world| _ = world.enable(spark));
        }
    });
}
