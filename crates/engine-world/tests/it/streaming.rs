//! What is loaded when, and what leaves with a chunk.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::{Rng, *};
use engine_world::*;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::walk::*;

fn watch(walk: &mut Walk, observer: Observer) {
    *walk.world().query::<&mut Observer>().first().unwrap() = observer;
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]
    #[test]
    fn any_walk_keeps_to_the_budget_and_the_cap_and_neither_loses_nor_doubles_a_coin(seed: u64, budget in 1..6_u32, cap in 1..40_u32, delay in 0..9_u64) {
        let rng = &mut Rng::new(seed);
        let mut walk = Walk::new(game(coins().budget(budget).max_chunks(cap).store(HostStore).hold(0.1)));
        walk.delay = delay;
        (0..2).for_each(|_| _ = walk.world().spawn((Position::default(), Observer::new(rng.range(0.0..160.0)))));
        // Coins get numbers of their own as they first appear, and are moved about.
        let (mut count, mut visited) = (0, BTreeSet::new());
        for _ in 0..400 {
            for (at, is_observer) in walk.world().query::<(&mut Position, Option<&Observer>)>() {
                let to = at.0 + rng.direction() * if is_observer.is_some() { 60.0 } else { 20.0 };
                at.0 = to.clamp(Vec2::splat(-250.0), Vec2::splat(250.0));
            }
            walk.is_broken ^= rng.chance(if walk.is_broken { 0.2 } else { 0.02 });
            let news = walk.run(1).news();
            prop_assert!(['+', '-'].iter().all(|&kind| news.iter().filter(|it| it.0 == kind).count() <= budget as usize));
            prop_assert!(walk.chunks().loaded().count() <= cap as usize);
            visited.extend(walk.chunks().loaded());
            for coin in walk.world().query::<&mut Coin>().into_iter().filter(|it| it.0 < 1000) {
                (coin.0, count) = (1000 + count, count + 1);
            }
        }
        prop_assert_eq!(count as usize, visited.len());

        let mut all = Walk::new(game(coins().budget(99).store(HostStore)));
        walk.is_broken = false;
        all.files = std::mem::take(&mut walk.run(20).files);
        all.simulation.load(&walk.simulation.record().unwrap(), &Load::strict()).unwrap();
        watch(&mut all, Observer::new(800.0));
        (0..2000).find(|_| all.run(1).chunks().is_settled());
        let mut numbered = Vec::from_iter(all.coins().into_iter().filter(|&it| it >= 1000));
        numbered.sort_unstable();
        prop_assert_eq!(numbered, Vec::from_iter(1000..1000 + count));
    }
}

#[test]
fn the_nearest_come_first_and_around_every_observer() {
    let mut walk = Walk::new(game(coins().budget(3)));
    watch(&mut walk, Observer::new(260.0));
    let places = [middle(0), vec2(-9010.0, -20.0)];
    walk.world().spawn((Position(places[1]), Observer::new(15.0)));
    let (grid, mut distances) = (walk.chunks().grid(), Vec::new());
    while !walk.chunks().is_settled() {
        let news = walk.run(1).news();
        assert!(news.len() == 3 || walk.chunks().is_settled());
        distances.extend(
            news.iter()
                .map(|it| grid.distance(places[0], it.1).min(grid.distance(places[1], it.1))),
        );
    }
    // Five by five but for no corner, three more to each side, and two at the other observer.
    assert!(distances.is_sorted() && distances.len() == 25 + 12 + 2, "{distances:?}");
}

#[test]
fn pacing_over_a_border_loads_nothing_twice() {
    let mut walk = Walk::new(game(coins()));
    watch(&mut walk, Observer::new(10.0).unload(40.0));
    for x in [50.0, 95.0, 61.0, 139.0, 61.0, 139.0] {
        walk.go(vec2(x, 50.0), 2);
    }
    assert_eq!(walk.news(), [('+', Chunk::flat(0, 0)), ('+', Chunk::flat(1, 0))]);
    assert_eq!(walk.go(vec2(141.0, 50.0), 1).news(), [('-', Chunk::flat(0, 0))]);
}

#[test]
fn an_enormous_radius_gets_the_nearest_that_the_cap_allows_and_follows_without_thrashing() {
    for streaming in [Streaming::flat, Streaming::columns, Streaming::cubes] {
        let mut walk = Walk::new(game(streaming(100.0).max_chunks(30)));
        let eye = walk.world().read::<Entity>().first().unwrap();
        for at in [Vec3::splat(50.0), Vec3::splat(-170.0)] {
            walk.world()
                .insert_all(eye, (Observer::new(f32::MAX), Position(at.truncate()), Position3(at)));
            let chunks = walk.run(20).chunks();
            assert!(chunks.is_settled() && chunks.loaded().count() == 30);
            let furthest =
                chunks.loaded().map(|it| chunks.grid().distance(at, it)).fold(0.0, f32::max);
            assert!(
                chunks.grid().within(at, furthest - 51.0).unwrap().all(|it| chunks.is_loaded(it.0))
            );
            walk.news();
            assert_eq!(walk.run(20).news(), []);
        }
    }
}

#[test]
fn a_chunks_content_does_not_depend_on_the_order_of_visits() {
    let contents = |order: [i32; 4], seed| {
        let mut walk =
            Walk::new(game(coins()).seed(seed).system(Phase::Update, |_, ctx| _ = ctx.rng.bits()));
        BTreeMap::from(order.map(|x| (x, walk.go(middle(x), 1).coins())))
    };
    assert_eq!(contents([-3, 1, 8, 2], 0), contents([2, 8, -3, 1], 0));
    assert_ne!(contents([-3, 1, 8, 2], 0), contents([-3, 1, 8, 2], 1));
}

#[derive(Clone, Serialize, Deserialize)]
struct Wired([Entity; 2]);

#[test]
fn entities_come_back_with_their_children_and_references_and_scenery_is_made_again() {
    let streaming = coins().decorate(|_, ctx, _| ctx.commands.spawn((Scenery,)));
    let mut walk = Walk::new(game(streaming.store(HostStore).hold(0.0)).register::<Wired>("wired"));
    let world = walk.run(3).world();
    let coin = world.read::<Entity>().with::<Coin>().first().unwrap();
    let sun = world.spawn((SaveId::new("sun"),));
    let lever = world.spawn_disabled((Position(middle(0)), Wired([coin, sun]), Streamed));
    world.spawn_child(lever, (Offset::at(Vec2::X), Shape::circle(1.0)));
    assert_eq!(walk.go(middle(5), 5).world().len(), 4);
    assert_eq!((walk.files.len(), walk.chunks().parked()), (1, 0));

    let world = walk.go(middle(0), 5).world();
    let (lever, &Wired([coin, linked])) =
        world.read::<(Entity, &Wired)>().including_disabled().first().unwrap();
    assert!(world.has::<Coin>(coin) && linked == sun && !world.is_enabled(lever));
    assert!(world.has::<Shape>(world.children(lever).next().unwrap()));
    assert_eq!((world.len(), world.read::<&Scenery>().count()), (6, 1));
    assert_eq!(walk.faults(), "");
}

#[test]
fn an_entity_leaves_with_the_last_loaded_chunk_that_it_stood_in_unless_it_is_carried() {
    let mut walk = Walk::new(game(coins()));
    let world = walk.go(vec2(100.0, 50.0), 1).world();
    let walker = world.read::<Entity>().with::<Observer>().first().unwrap();
    world.insert(walker, Streamed);
    let [moved, carried] =
        world.read::<Entity>().with::<Coin>().into_iter().collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    world.insert_all(moved, (Coin(1), Position(middle(1))));
    world.insert(carried, Coin(2));
    world.set_parent(carried, walker).unwrap();
    assert_eq!(walk.go(middle(1), 1).coins(), [1, 2]);
    // Over the border it rests, and leaves with the chunk that it came from.
    walk.world().insert(moved, Position(middle(2)));
    assert_eq!(walk.run(1).coins(), [2]);
    assert_eq!(walk.go(middle(0), 1).coins(), [2], "a chunk that was emptied has filled again");
    assert!(!walk.world().contains(moved));
    assert_eq!(walk.go(middle(1), 1).coins(), [2]);
    assert!(walk.go(vec2(200.0, 50.0), 1).coins().contains(&1));
}

#[test]
fn a_pet_that_teleports_with_its_player_is_there_however_slow_the_store() {
    for to in [1, 50] {
        let mut walk = Walk::new(game(Streaming::flat(100.0).store(HostStore)));
        let pet = walk.run(3).world().spawn((Position(middle(0)), Coin(7), Streamed));
        walk.run(1).world().insert(pet, Position(middle(to)));
        walk.delay = 30;
        assert_eq!(walk.go(middle(to), 20).coins(), [0; 0]);
        assert!(walk.run(20).world().is_enabled(pet));
    }
}

#[test]
fn within_the_margin_of_what_is_not_loaded_an_entity_rests_unless_the_game_disabled_it() {
    let mut walk = Walk::new(game(Streaming::flat(100.0).margin(20.0)));
    for (number, x) in [(1, 79.0), (2, 81.0)] {
        walk.world().spawn((Position(vec2(x, 50.0)), Coin(number), Streamed));
    }
    walk.world().spawn_disabled((Position(vec2(90.0, 50.0)), Coin(3), Streamed));
    for _ in 0..2 {
        assert_eq!(walk.go(middle(0), 1).coins(), [1]);
        assert_eq!(walk.go(vec2(100.0, 50.0), 1).coins(), [1, 2]);
        assert_eq!(walk.go(middle(0), 1).go(middle(9), 1).world().len(), 1);
    }
}

#[test]
fn scenery_under_a_stored_entity_does_not_pile_up_and_a_reference_out_of_the_chunk_goes_stale() {
    let shade = |world: &mut World, _: &mut Ctx, _: &mut Site| {
        let coin = world.read::<Entity>().with::<Coin>().first().unwrap();
        world.spawn_child(coin, (Scenery,));
    };
    let mut walk = Walk::new(game(coins().decorate(shade)).register::<Wired>("wired"));
    let walker = walk.world().read::<Entity>().first().unwrap();
    walk.world().spawn((Position(middle(0)), Wired([walker; 2]), Streamed));
    for x in [0, 5, 0, 5, 0] {
        assert_eq!(walk.go(middle(x), 1).world().read::<&Scenery>().count(), 1);
    }
    let world = walk.world();
    assert!(!world.contains(world.read::<&Wired>().first().unwrap().0[0]));
    assert_eq!(walk.faults(), "");
}

#[test]
fn a_pause_menu_unloads_nothing_and_a_scene_that_ends_takes_no_chunks_entity() {
    let play = Scene::new("play").on_enter(|world, _| {
        world.spawn((Position(middle(9)), Observer::new(1.0)));
        world.spawn((Position(middle(9)), Coin(7), Streamed));
    });
    let direct = |_: &mut World, ctx: &mut Ctx| match ctx.time.tick() {
        3 => ctx.scenes.push("menu"),
        6 => ctx.scenes.pop(),
        9 => ctx.scenes.replace("menu"),
        _ => {}
    };
    let mut walk = Walk::new(
        game(coins()).scene(play).scene(Scene::new("menu")).system(Phase::Update, direct),
    );
    assert!(walk.run(9).news().iter().all(|it| it.0 == '+'));
    assert_eq!(walk.run(2).news(), [('-', Chunk::flat(9, 0))]);
    assert!(walk.go(middle(9), 1).coins().contains(&7));
}

#[test]
fn a_drawn_game_and_a_headless_one_have_one_hash_and_the_drawn_one_gets_its_looks_back() {
    let [mut drawn, mut headless] = [false, true].map(|is_headless| {
        let pack = PrefabPack::new("props")
            .prefab("tree", Prefab::new().with(Streamed).present(Shape::circle(3.0)));
        let plant = |world: &mut World, _: &mut Ctx, site: &mut Site| {
            _ = world.spawn_prefab("tree", (Position(site.rect.min),))
        };
        Walk::new(game(Streaming::flat(100.0).generate(plant)).prefabs(pack).headless(is_headless))
    });
    for x in [0, 1, 0] {
        assert_eq!(
            drawn.go(middle(x), 1).simulation.state_hash(),
            headless.go(middle(x), 1).simulation.state_hash()
        );
    }
    assert_eq!([drawn, headless].map(|mut it| it.world().read::<&Shape>().count()), [1, 0]);
}

#[test]
fn a_chunk_that_cannot_be_recorded_stays_until_it_can_and_a_nameless_component_is_reported() {
    let mut walk = Walk::new(game(coins()));
    walk.run(1).mark(7).world().query::<&mut Position>().with::<Coin>().first().unwrap().x =
        f32::NAN;
    assert!(walk.go(middle(5), 10).faults().contains("chunk 0,0,0 could not be unloaded"));
    let coin = walk.world().read::<Entity>().with::<Coin>().first().unwrap();
    walk.world().insert_all(coin, (Position(middle(0)), "nameless"));
    assert!(walk.run(120).faults().contains("has no name") && !walk.coins().contains(&7));
    assert_eq!(walk.go(middle(0), 1).coins(), [7]);
}

#[test]
fn settings_that_cannot_work_are_refused() {
    for (streaming, words) in [
        (Streaming::flat(0.0), "a size of 0"),
        (coins().margin(101.0), "margin cannot be 101"),
        (coins().budget(0), "budget of 0"),
        (coins().max_chunks(u32::MAX), "Give 1 to 65536"),
        (coins().hold(f32::NAN), "NaN seconds"),
    ] {
        assert!(game(streaming).check().unwrap_err().to_string().contains(words), "{words}");
    }
    let mut walk = Walk::new(game(coins()));
    watch(&mut walk, Observer::new(80.0).unload(5.0));
    walk.run(3);
    for (observer, words) in [
        (Observer::new(f32::INFINITY), "load is inf"),
        (Observer::new(5.0).unload(f32::NAN), "unload is NaN"),
    ] {
        assert!(walk.world().try_spawn((observer,)).unwrap_err().to_string().contains(words));
        watch(&mut walk, observer);
        assert!(walk.run(1).faults().contains(words));
        assert!(walk.chunks().loaded().count() == 9 && !walk.chunks().is_settled());
    }
}

#[test]
fn a_tick_in_which_no_chunk_comes_or_goes_allocates_nothing() {
    let mut simulation = Simulation::new(game(coins().store(HostStore))).unwrap();
    let mut still = Simulation::new(game(coins())).unwrap();
    for simulation in [&mut simulation, &mut still] {
        simulation.run(5);
        assert_eq!(allocation_counter::measure(|| simulation.run(100)).count_total, 0);
    }
}
