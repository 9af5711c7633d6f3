//! Each batch call against the loop of single calls that it stands for.

use std::sync::Arc;

use allocation_counter::measure;
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Burning(u32);
#[derive(Clone)]
struct Owned(#[expect(dead_code, reason = "it is counted")] Arc<()>);

fn at(x: f32) -> (Position,) {
    (Position(vec2(x, 0.0)),)
}

/// Random changes to a world that has trees, disabled entities, a scene and a tracked type. The
/// lists have repeats and stale ids.
fn churn(world: &mut World, ctx: &mut Ctx, in_batches: bool) {
    let rows = (0..ctx.rng.range(0..150u32)).map(|x| (at(x as f32).0, Burning(x)));
    let mut ids = if in_batches {
        world.spawn_batch(rows).to_vec()
    } else {
        rows.map(|row| world.spawn(row)).collect()
    };
    for pair in ids.chunks_exact(2) {
        match ctx.rng.range(0..8u32) {
            0 => _ = world.spawn_child(pair[0], at(1.0)),
            1 => _ = world.disable(pair[1]),
            _ => {}
        }
    }
    ids.extend(world.read::<Entity>().including_disabled());
    ids.push(Entity::NOWHERE);
    if ctx.rng.chance(0.3) {
        ctx.rng.shuffle(&mut ids);
    }
    let [cooled, doomed, lit, moved, stopped] = [0.7, 0.3, 0.1, 0.5, 0.2]
        .map(|share| ids.iter().copied().filter(|_| ctx.rng.chance(share)).collect::<Vec<_>>());
    let lit = lit.into_iter().zip((0..).map(Burning));
    let moved = moved.into_iter().zip((0..).map(|x| Velocity(vec2(x as f32, 0.0))));
    if in_batches {
        world.remove_batch::<Burning>(&cooled);
        world.despawn_batch(&doomed);
        world.insert_batch(lit);
        world.insert_batch(moved);
        world.remove_batch::<Velocity>(&stopped);
    } else {
        cooled.iter().for_each(|&id| _ = world.remove::<Burning>(id));
        doomed.iter().for_each(|&id| _ = world.despawn(id));
        lit.for_each(|(id, burning)| _ = world.insert(id, burning));
        moved.for_each(|(id, velocity)| _ = world.insert(id, velocity));
        stopped.iter().for_each(|&id| _ = world.remove::<Velocity>(id));
    }
}

#[test]
fn batches_leave_the_state_and_the_events_that_single_calls_do() {
    let [mut single, mut batched] = [false, true].map(|in_batches| {
        let change = move |world: &mut World, ctx: &mut Ctx| churn(world, ctx, in_batches);
        let listen = |world: &mut World, ctx: &mut Ctx| {
            ctx.added::<Burning>().for_each(|id| note(world, format!("+{id}")));
            ctx.removed::<Burning>().for_each(|id| note(world, format!("-{id}")));
        };
        let game = game().register::<Burning>("Burning").track::<Burning>();
        let game = game.scene(Scene::new("level").system(Phase::Update, change));
        simulate(game.system(Phase::Late, listen))
    });
    let seen = |simulation: &Simulation| {
        let world = simulation.world();
        let active = world.read::<(Entity, Option<&Velocity>)>().into_iter();
        let active: Vec<_> = active.map(|(id, it)| (id, it.copied(), world.scene_of(id))).collect();
        (world.state_hash(), world.len(), active)
    };
    for _ in 0..60 {
        single.run(1);
        batched.run(1);
        assert_eq!(seen(&batched), seen(&single));
    }
    assert!(single.world().len() > 100 && notes::<String>(&single).len() > 1000);
    assert_eq!(notes::<String>(&batched), notes::<String>(&single));
}

#[test]
fn a_batch_stops_at_what_is_refused_and_keeps_what_came_before() {
    let mut world = World::with_capacity(100).unwrap();
    let xs = |world: &World| world.read::<&Position>().into_iter().map(|it| it.0.x).collect();
    says(panic_of(|| _ = world.spawn_batch([1.0, 2.0, f32::NAN, 4.0].map(at))), &["Position"]);
    says(panic_of(|| _ = world.spawn_batch([at(f32::NAN)])), &["cannot spawn", "Position"]);
    assert_eq!((world.len(), xs(&world)), (2, vec![1.0, 2.0]));

    let ids = world.spawn_batch([(); 3]).to_vec();
    let places = ids.into_iter().zip([3.0, f32::NAN, 5.0].map(|x| at(x).0));
    says(panic_of(|| world.insert_batch(places)), &["cannot insert", "Position"]);
    assert_eq!(xs(&world), vec![1.0, 2.0, 3.0]);

    says(panic_of(|| _ = world.spawn_batch([at(0.0); 96])), &["cannot spawn", "100"]);
    assert_eq!((world.len(), world.read::<&Position>().count()), (100, 98));
    assert_eq!(world.spawn_batch([(); 0]), []);
}

#[test]
fn an_iterator_that_panics_leaves_only_whole_entities() {
    let mut world = World::new();
    let rows = (0..200).map(|x| if x < 100 { (Burning(x), x.to_string()) } else { panic!("no") });
    says(panic_of(|| _ = world.spawn_batch(rows)), &["no"]);
    let last = world.spawn((Burning(7),));
    assert_eq!(world.read::<(&Burning, &String)>().count(), world.len() - 1);
    assert_eq!(world.get::<String>(last), None);
}

#[test]
fn an_iterator_that_panics_leaves_its_entities_in_their_scene() {
    let spawn = |world: &mut World, _: &mut Ctx| {
        let rows = (0..200).map(|x| if x < 100 { (Burning(x),) } else { panic!("no") });
        says(panic_of(|| _ = world.spawn_batch(rows)), &["no"]);
    };
    let mut simulation = simulate(game().scene(Scene::new("level").system(Phase::Update, spawn)));
    simulation.run(1);
    let world = simulation.world();
    let scenes: Vec<_> = world.read::<Entity>().into_iter().map(|id| world.scene_of(id)).collect();
    assert_eq!(scenes, [Some("level"); 64]);
}

#[test]
fn of_a_type_that_a_tuple_repeats_the_last_stays_and_the_rest_are_dropped() {
    let (mut world, first, last) = (World::new(), Arc::new(()), Arc::new(()));
    world.spawn_batch((0..70).map(|_| (Owned(first.clone()), Burning(0), Owned(last.clone()))));
    assert_eq!([&first, &last].map(Arc::strong_count), [1, 71]);
}

#[test]
fn a_batch_that_despawns_reaches_the_columns_past_the_64th() {
    #[derive(Clone)]
    struct Mark<const A: u8, const B: u8>;
    let mut world = World::new();
    let ids = world.spawn_batch([(); 3]).to_vec();
    macro_rules! mark {
        ($($a:literal)*) => {$(mark!(@ $a: 0 1 2 3 4 5 6 7 8);)*};
        (@ $a:literal: $($b:literal)*) => {
            $(world.insert_batch(ids.iter().map(|&id| (id, Mark::<$a, $b>)));)*
        };
    }
    mark!(0 1 2 3 4 5 6 7);
    world.despawn_batch(&ids[..2]);
    world.spawn_batch([(); 2]);
    let counts = (world.read::<&Mark<0, 0>>().count(), world.read::<&Mark<7, 8>>().count());
    assert_eq!(counts, (1, 1));
}

#[test]
fn with_a_fixed_capacity_a_larger_batch_allocates_nothing() {
    let (mut world, mut ids) = (World::with_capacity(5000).unwrap(), Vec::with_capacity(5000));
    let mut cycle = |count| {
        ids.clear();
        ids.extend(world.spawn_batch((0..count).map(|_| at(0.0))));
        world.insert_batch(ids.iter().map(|&id| (id, Burning(0))));
        world.remove_batch::<Burning>(&ids);
        world.despawn_batch(&ids);
    };
    assert!(measure(|| cycle(1)).count_total > 0);
    assert_eq!(measure(|| cycle(5000)).count_total, 0);
}
