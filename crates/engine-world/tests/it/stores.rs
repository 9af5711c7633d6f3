//! Chunks outside the state: long walks, slow and broken stores, replays, rollbacks and old files.

use std::collections::BTreeMap;

use engine_core::*;
use engine_world::*;
use serde::{Deserialize, Serialize};

use crate::walk::*;

const HOME: Chunk = Chunk::flat(0, 0);

fn stored(hold: f32) -> Game {
    game(coins().store(HostStore).hold(hold))
}

#[test]
fn walking_ten_thousand_chunks_keeps_memory_level_and_the_way_back_has_every_change() {
    let mut walk = Walk::new(stored(0.5));
    let mut change = |chunks: std::ops::Range<i32>| {
        let visit = |x: i32| {
            let world = walk.go(middle(-x), 2).mark(1000 + x as u32).world();
            match x % 3 {
                0 => _ = world.despawn(world.read::<Entity>().with::<Coin>().first().unwrap()),
                1 => _ = world.spawn((Position(middle(-x)), Coin(5), Streamed)),
                _ => {}
            }
            walk.news();
        };
        allocation_counter::measure(|| chunks.for_each(visit)).bytes_current
    };
    let (warming, rest) = (change(0..1000), change(1000..10_000));
    // What is parked at either end differs by a node of a tree, at most.
    assert!(warming > 10_000 && rest.abs() < 4000, "{warming} bytes, and then {rest} more");
    assert!(walk.files.len() > 9900 && walk.chunks().parked() < 20);

    for x in (0..10_000).rev() {
        let mut coins = walk.go(middle(-x), 2).coins();
        coins.sort_unstable();
        assert_eq!(
            coins,
            [vec![], vec![5, 1000 + x as u32], vec![1000 + x as u32]][x as usize % 3]
        );
    }
    assert_eq!(walk.faults(), "");
}

#[test]
fn a_slow_store_holds_up_its_chunk_and_no_tick_and_is_not_swamped() {
    let mut walk = Walk::new(stored(0.0));
    walk.delay = 600;
    assert!(!walk.run(601).chunks().is_loaded(HOME) && !walk.chunks().is_settled());
    assert_eq!(walk.run(1).mark(7).simulation.time().tick(), 602);
    // The answers to its repeats come when the chunk has changed and left, and are stale.
    assert_eq!(walk.go(middle(3), 5).go(middle(0), 1200).coins(), [7]);
    assert!(walk.reads <= 4, "{}", walk.reads);
}

#[test]
fn a_failed_read_generates_nothing_and_a_failed_write_loses_nothing() {
    let mut walk = Walk::new(stored(0.0));
    walk.run(2).mark(7).is_broken = true;
    assert_eq!(walk.go(middle(1), 600).chunks().parked(), 1);
    assert!(walk.faults().contains(
        "chunk 0,0,0 could not be written, and will be tried again: the disk is on fire"
    ));
    walk.is_broken = false;
    assert_eq!(walk.run(600).chunks().parked(), 0);

    walk.is_broken = true;
    walk.news();
    assert_eq!(walk.go(middle(0), 100).coins(), [0; 0]);
    assert!(walk.news().contains(&('!', HOME)) && walk.faults().contains("could not be read"));
    walk.is_broken = false;
    assert_eq!(walk.run(30).coins(), [7]);
}

#[test]
fn the_late_answer_to_one_write_is_not_taken_for_that_of_the_next() {
    let mut walk = Walk::new(stored(0.0));
    walk.run(2).mark(7).delay = 60;
    walk.go(middle(1), 10).go(middle(0), 10).mark(8).go(middle(1), 45);
    // The first write has been answered, and the second now fails.
    walk.is_broken = true;
    assert_eq!(walk.run(60).chunks().parked(), 1);
    walk.is_broken = false;
    assert_eq!(walk.run(200).chunks().parked(), 0);
    assert_eq!(walk.go(middle(0), 70).coins(), [8]);
}

#[test]
fn a_run_on_a_slow_and_failing_store_replays_with_no_store() {
    let (mut walk, mut rng, mut hashes) = (Walk::new(stored(0.2)), Rng::new(3), Vec::new());
    walk.tape = Some(Vec::new());
    for _ in 0..100 {
        (walk.delay, walk.is_broken) = (rng.range(0..15), rng.chance(0.2));
        hashes.push(walk.go(middle(rng.range(-4..4)), 20).simulation.state_hash());
    }
    assert!(walk.files.len() == 8 && walk.faults().contains("on fire"));
    let mut again = Simulation::new(stored(0.2)).unwrap();
    for (inputs, hash) in walk.tape.unwrap().chunks(20).zip(hashes) {
        let bytes = postcard::to_allocvec(inputs).unwrap();
        postcard::from_bytes::<Vec<TickInput>>(&bytes)
            .unwrap()
            .iter()
            .for_each(|it| again.tick(it));
        assert_eq!(again.state_hash(), hash);
    }
}

#[test]
fn a_rollback_or_an_old_save_within_the_hold_finds_nothing_of_the_future() {
    for by_save in [false, true] {
        let mut walk = Walk::new(stored(1.0));
        // The first is in the store, the second about to be written, and the third in the world.
        walk.go(middle(0), 2).mark(10).go(middle(1), 70).mark(11).go(middle(2), 50).mark(12);
        let (snapshot, record) = (walk.simulation.snapshot(), walk.simulation.record().unwrap());
        walk.run(15).mark(22).go(middle(0), 2).mark(20).go(middle(1), 2).mark(21).go(middle(3), 41);
        assert_eq!(walk.files.len(), 2);
        match by_save {
            true => _ = walk.simulation.load(&record, &Load::strict()).unwrap(),
            false => walk.simulation.restore(&snapshot),
        }
        walk.go(middle(9), 200);
        assert_eq!([0, 1, 2].map(|x| walk.go(middle(x), 2).coins()[0]), [10, 11, 12]);
    }
}

#[test]
fn a_request_that_a_rerun_tick_could_not_send_is_sent_later() {
    let mut walk = Walk::new(stored(0.0));
    walk.simulation.rerun(&TickInput::default());
    assert!(walk.run(100).reads == 0 && walk.run(25).chunks().is_loaded(HOME));
}

#[test]
fn every_tick_goes_the_same_way_from_a_snapshot_and_from_a_save() {
    let pace = |world: &mut World, ctx: &mut Ctx| {
        let to = Vec2::from_angle(ctx.time.seconds() * 5.0) * 170.0;
        world.query::<&mut Position>().with::<Observer>().for_each(|at| at.0 = to);
    };
    Harness::new(game(coins().budget(1).max_chunks(3)).system(Phase::Update, pace))
        .check_saves(200)
        .unwrap();
}

/// What a text format or a message has no way to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Odd {
    endless: f32,
    large: u128,
    prices: BTreeMap<String, String>,
    bytes: std::ffi::CString,
    unit: Option<Option<()>>,
}

fn odd() -> Odd {
    let prices = [("$entity".into(), "dear".into())].into();
    Odd {
        endless: f32::NEG_INFINITY,
        large: 1 << 100,
        prices,
        bytes: c"\x01\xff".into(),
        unit: Some(Some(())),
    }
}

#[test]
fn odd_values_come_back_whole_and_the_first_releases_file_opens() {
    let mut walk = Walk::new(stored(0.0).register::<Odd>("odd"));
    let coin = walk.run(2).mark(7).world().read::<Entity>().with::<Coin>().first().unwrap();
    walk.world().spawn_child(coin, (odd(),));
    let fresh = walk.go(middle(1), 3).files[&HOME].clone();
    for file in [&fresh, include_str!("../fixtures/chunk-1.json")] {
        walk.go(middle(1), 3).files.insert(HOME, file.into());
        assert_eq!(walk.go(middle(0), 2).coins(), [7], "{}", walk.faults());
        assert_eq!(walk.world().read::<&Odd>().first(), Some(&odd()));
    }
}

#[test]
fn an_old_chunk_is_migrated_and_one_that_does_not_fit_is_left_as_it_is() {
    let mut old = Walk::new(stored(0.0));
    let file = old.run(2).mark(7).go(middle(1), 3).files[&HOME].replace("\"coin\"", "\"penny\"");
    let open = |game: Game, file: &str| {
        let mut walk = Walk::new(game);
        walk.files.insert(HOME, file.into());
        let coins = walk.run(2).coins();
        assert!(!coins.is_empty() || walk.go(middle(1), 300).files[&HOME] == file);
        (coins, walk.faults())
    };
    let rename =
        |record: &mut Record, version| record.rename_type("penny", ["", "coin"][version as usize]);
    assert_eq!(
        open(game(coins().store(HostStore).migrate(rename)).version(2), &file),
        (vec![7], String::new())
    );
    for (file, words) in [
        (file.clone(), "\"penny\""),
        (file.replace("\"version\":1", "\"version\":2"), "version 2 of the game"),
        (file.replace("\"format\":1", "\"format\":2"), "it has format 2"),
        (file.replace("$entity", "$entiti"), "damaged"),
    ] {
        let (coins, faults) = open(stored(0.0), &file);
        assert!(coins.is_empty() && faults.contains(words), "{faults}");
    }
}

/// It has a chunk that is parked, one that is loaded and one that is asked for, as the first release stored it.
#[test]
fn a_stored_world_opens_and_goes_on_as_one_that_was_never_stored() {
    let zone = Zone::new(
        Ring { center: Vec2::ONE, radius: 9.0 },
        [ZonePhase::new(1.0, 2.0, 3.0)],
        &mut Rng::new(0),
    )
    .unwrap();
    let noise = Noise::new(Rng::new(1), 50.0).octaves(2);
    let whole = || game(coins().budget(1).store(HostStore)).register::<(Zone, Noise)>("plans");
    let [mut loaded, mut played] = [whole(), whole().resource((zone, noise))].map(Walk::new);
    played.run(2).go(middle(2), 2).go(vec2(300.0, 50.0), 1);
    let value = postcard::from_bytes(include_bytes!("../fixtures/world-1.bin")).unwrap();
    loaded.simulation.load(&Record::from_value(value).unwrap(), &Load::strict()).unwrap();
    let [loaded, played] =
        [loaded, played].map(|mut it| it.go(middle(0), 5).simulation.state_hash());
    assert_eq!(loaded, played);
}
