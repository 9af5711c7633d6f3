use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Boid {
    age: u32,
    name: String,
    friend: Option<Entity>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Hatched(u32);

fn live(world: &mut World, ctx: &mut Ctx) {
    if ctx.rng.chance(0.3) {
        world.spawn((Position(ctx.rng.direction() * 50.0), Boid::default()));
        ctx.events.send(Hatched(1));
    }
    let push = ctx.input.axis(Key::Left, Key::Right);
    for (entity, at, boid) in world.query::<(Entity, &mut Position, &mut Boid)>() {
        let angle = math::atan2(at.y, at.x) + 1.5;
        at.0 += vec2(math::cos(angle) + push, math::sin(angle));
        boid.age += 1;
        if boid.age > ctx.rng.range(50..500) {
            ctx.commands.despawn(entity);
        }
    }
}

fn flock(seed: u64) -> Simulation {
    let game = game().register::<Boid>("test.boid").register::<Hatched>("test.hatched");
    simulate(game.seed(seed).system(Phase::Update, live))
}

fn flock_after(seed: u64, ticks: u64) -> Simulation {
    let mut simulation = flock(seed);
    simulation.run(ticks);
    simulation
}

#[test]
fn the_same_seed_gives_the_pinned_hash() {
    assert_eq!(format!("{:016x}", flock_after(1, 2000).state_hash()), "09df5f0428c5a816");
}

#[test]
fn another_seed_changes_the_hash() {
    assert_ne!(flock_after(1, 100).world().state_hash(), flock_after(2, 100).world().state_hash());
}

#[test]
fn one_other_input_changes_the_hash() {
    let hash_with = |key| {
        let (mut simulation, mut queue) = (flock_after(1, 100), InputQueue::default());
        queue.push(InputEvent::KeyDown(key)).unwrap();
        simulation.tick_from(&mut queue);
        simulation.run(10);
        simulation.state_hash()
    };
    assert_eq!(hash_with(Key::Q), flock_after(1, 111).state_hash());
    assert_ne!(hash_with(Key::Left), hash_with(Key::Q));
}

#[test]
fn one_changed_field_changes_the_hash() {
    type Change = fn(&mut World, Entity);
    let changes: [Change; 9] = [
        |_, _| {},
        |world, id| world.get_mut::<Boid>(id).unwrap().age += 1,
        |world, id| world.get_mut::<Boid>(id).unwrap().name.push('\0'),
        |world, id| world.get_mut::<Boid>(id).unwrap().friend = Some(id),
        |world, id| {
            let at = world.get_mut::<Position>(id).unwrap();
            at.y = at.y.next_up();
        },
        |world, id| _ = world.insert(id, OnScreen),
        |world, id| _ = world.remove::<Boid>(id),
        |world, _| world.insert_resource(Hatched(0)),
        |world, _| {
            let passing = world.spawn(());
            world.despawn(passing);
        },
    ];
    let hashes = changes.map(|change| {
        let mut simulation = flock_after(1, 100);
        let last = simulation.world().read::<Entity>().into_iter().last().unwrap();
        change(simulation.world_mut(), last);
        simulation.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), changes.len());
}

#[test]
fn clocks_random_numbers_switches_and_named_events_are_hashed() {
    type System = fn(&mut World, &mut Ctx);
    let systems: [System; 6] = [
        |_, _| {},
        |_, ctx| ctx.time.set_scale(0.5),
        |_, ctx| _ = ctx.rng.bits(),
        |_, ctx| ctx.systems.set_enabled("it", false),
        |_, ctx| ctx.events.send(Hatched(1)),
        |_, ctx| ctx.events.send(Hatched(2)),
    ];
    let hashes = systems.map(|system| {
        let game = game().register::<Hatched>("test.hatched");
        let mut simulation = simulate(game.system_named(Phase::Update, "it", system));
        simulation.run(1);
        simulation.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), systems.len());
}

#[test]
fn the_order_of_registering_and_of_first_use_changes_nothing() {
    let (mut one, mut other) = (World::new(), World::new());
    one.register::<Boid>("b");
    one.register::<Hatched>("h");
    other.register::<Hatched>("h");
    other.register::<Boid>("b");
    one.spawn((Boid::default(), Hatched(3), Position(vec2(0.0, 1.0))));
    other.spawn((Position(vec2(-0.0, 1.0)), Hatched(3), Boid::default()));
    assert_eq!(one.state_hash(), other.state_hash());
    says(panic_of(|| one.register::<u8>("b")), &["Boid", "already named"]);
}

#[test]
fn a_rollback_over_spawns_leaves_no_trace() {
    let mut rolled_back = flock_after(1, 200);
    let snapshot = rolled_back.snapshot();
    let world = rolled_back.world_mut();
    let doomed = Vec::from_iter(world.read::<Entity>().into_iter().take(2));
    (0..3).for_each(|_| _ = world.spawn((Boid::default(), 5u8)));
    doomed.into_iter().for_each(|entity| assert!(world.despawn(entity)));
    rolled_back.run(30);
    rolled_back.restore(&snapshot);
    rolled_back.run(200);

    let straight = flock_after(1, 400);
    let ids = |simulation: &Simulation| Vec::from_iter(simulation.world().read::<Entity>());
    assert_eq!(ids(&rolled_back), ids(&straight));
    assert_eq!(rolled_back.state_hash(), straight.state_hash());
    assert!(rolled_back.world().read::<&u8>().is_empty());
}

#[test]
fn a_snapshot_moves_to_another_run_of_the_game_but_not_to_another_game() {
    let (snapshot, mut fresh) = (flock_after(1, 50).snapshot(), flock(9));
    fresh.restore(&snapshot);
    fresh.run(50);
    assert_eq!(fresh.state_hash(), flock_after(1, 100).state_hash());
    says(panic_of(|| simulate(game()).restore(&snapshot)), &["live", "same game"]);
}
