//! The game, played without a window.

use std::collections::BTreeSet;

use engine_assets::Assets;
use engine_save::{DocumentStore, Storage};

use super::*;
use crate::fox::Fox;

fn play(seed: u64) -> Harness {
    let mut play = Harness::new(game().seed(seed));
    play.assets(Assets::new());
    play
}

fn run(play: &Harness) -> Run {
    play.world().resource::<Run>().clone()
}

fn is_over(world: &World) -> bool {
    matches!(world.resource::<Run>().stage, Stage::Over(_))
}

/// How far above its start the fox gets, if the button is held and let go for these ticks in turn.
fn height_of_a_jump(script: &[u32]) -> f32 {
    let mut play = play(0);
    play.run(5).press(Key::Space).run(20);
    let mut top = START.y;
    for (turn, &ticks) in script.iter().enumerate() {
        _ = if turn % 2 == 0 { play.hold(Key::Space) } else { play.release(Key::Space) };
        for _ in 0..ticks {
            top = top.min(play.run(1).world().read::<&Position>().with::<Fox>().first().unwrap().y);
        }
    }
    START.y - top
}

#[test]
fn holding_jumps_higher_and_there_is_one_flip_to_a_jump() {
    // A full jump is 44 pixels high, and takes 20 ticks to get there.
    assert!((height_of_a_jump(&[40]) - 44.0).abs() < 1.0);
    assert!(height_of_a_jump(&[1, 39]) < 22.0);
    assert!((height_of_a_jump(&[19, 1, 30]) - 88.0).abs() < 2.0);
    assert!((height_of_a_jump(&[19, 1, 20, 1, 20]) - 88.0).abs() < 2.0);
}

#[test]
fn the_fox_waits_for_a_press_and_with_no_other_is_lost_on_the_first_stretch() {
    for seed in 0..4 {
        let mut play = play(seed);
        assert_eq!(run(play.run(100)).distance, 0.0);
        play.press(Key::Space).run_until(400, is_over);
        // The start is 31 tiles long, and each stretch has its first danger within 12.
        let tiles = (START.x + run(&play).distance) / 16.0;
        assert!((31.0..45.0).contains(&tiles), "{tiles}");
    }
}

#[test]
fn a_press_starts_again_only_after_a_pause_and_the_best_is_kept() {
    let mut play = play(0);
    play.run(5).click(Vec2::ZERO).run_until(400, is_over);
    let score = run(&play).score();
    assert!(is_over(play.press(Key::Space).run(40).world()));
    let again = run(play.press(Key::Space).run(1));
    assert!(again.stage == Stage::Running && score > 26);
    assert_eq!((again.score(), again.best), (0, score));
}

#[test]
fn the_bot_survives_every_stretch_up_to_double_speed_with_few_entities() {
    let mut met = BTreeSet::new();
    for seed in 0..3 {
        let mut play = play(seed);
        play.enable_bot();
        // 100 seconds. Speeding up takes ln 2 × 20,000 / 150, which is 92.
        for _ in 0..600 {
            let world = play.run(10).world();
            let laid = || world.read::<&Map>().into_iter().filter_map(|map| map.level.clone());
            assert!(!is_over(world), "seed {seed}, among {:?}", Vec::from_iter(laid()));
            assert!(world.len() < 80, "{} entities", world.len());
            met.extend(laid().map(|name| name.to_string()));
        }
        // 150 pixels a second, doubled.
        let before = run(&play).distance;
        assert!((run(play.run(60)).distance - before - 300.0).abs() < 2.0);
    }
    let project = Assets::new().load::<Tilemap>(road::STRETCHES).wait().unwrap();
    assert_eq!(met, project.levels().iter().map(|level| level.name.to_string()).collect());
    assert!(project.warnings().is_empty());
}

#[test]
fn a_run_goes_on_alike_from_a_save_at_any_tick() {
    play(1).enable_bot().run(200).check_saves(200).unwrap();
}

#[test]
fn the_best_score_is_there_the_next_time_that_the_game_starts() {
    let store = DocumentStore::in_memory();
    let session = |ticks| {
        let starter = |_: &World, bot: &mut Bot| bot.hold_if(Key::Space, bot.time.tick() == 5);
        let mut game_loop = GameLoop::new(game().bot(starter).headless(true)).unwrap();
        game_loop.set_asset_source(Assets::new());
        game_loop.wait_for_assets(true);
        game_loop.enable_bot();
        let mut storage = Storage::new(store.clone());
        storage.start(&mut game_loop);
        for _ in 0..ticks {
            game_loop.step();
            storage.serve(&mut game_loop);
        }
        storage.finish(&mut game_loop).unwrap();
        game_loop.simulation().world().resource::<Run>().clone()
    };
    let (first, second) = (session(400), session(2));
    assert!(first.score() > 26 && first.best == 0);
    assert_eq!(second.best, first.score());
}
