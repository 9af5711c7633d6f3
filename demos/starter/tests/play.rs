//! Plays the game with no window and no GPU, far faster than real time.

use engine_assets::Assets;
use engine_core::*;
use game::rules::{Best, Drifter, Orbit, Round, Ship, Stage};

/// One second, in ticks.
const SECOND: u64 = 60;

/// With the real files, so that a sprite whose image is missing fails the test.
fn start(seed: u64) -> Harness {
    let mut test = Harness::new(game::game().seed(seed));
    test.assets(Assets::new());
    test
}

fn orbit(test: &Harness) -> Orbit {
    test.world().read::<&Ship>().first().expect("the ship has crashed").orbit
}

fn has_crashed(world: &World) -> bool {
    matches!(world.resource::<Round>().stage, Stage::Crashed(_))
}

#[test]
fn the_first_press_starts_the_round_and_then_a_key_or_a_finger_hops() {
    let mut test = start(1);
    assert!(test.run(5 * SECOND).world().read::<&Drifter>().is_empty());
    assert_eq!(orbit(test.press(Key::Space).run(1)), Orbit::Outer);
    assert_eq!(orbit(test.press(Key::Space).run(1)), Orbit::Inner);
    assert_eq!(orbit(test.click(Vec2::ZERO).run(1)), Orbit::Outer);
}

#[test]
fn a_crash_ends_the_round_and_the_best_score_outlasts_it() {
    let mut test = start(1);
    test.press("hop").run(1).world_mut().resource_mut::<Round>().score = 7;
    test.run_until(60 * SECOND, has_crashed);
    let score = test.world().resource::<Round>().score;

    assert!(has_crashed(test.press("hop").run(1).world()), "a late hop restarted the round");
    let world = test.run(SECOND).press("hop").run(1).world();
    assert!(!has_crashed(world));
    assert_eq!((world.resource::<Round>().score, world.resource::<Best>().0), (0, score));
}

#[test]
fn the_round_waits_for_a_player_who_was_called_away() {
    let mut test = start(1);
    let place = |test: &Harness| *test.world().read::<&Position>().with::<Ship>().first().unwrap();
    test.press("hop").run(SECOND).input(InputEvent::FocusLost);
    let left_at = place(test.run(1));
    assert_eq!(place(test.run(10 * SECOND)), left_at);
    assert_ne!(place(test.press("hop").run(2)), left_at);
    assert_eq!(orbit(&test), Orbit::Outer);
}

#[test]
fn there_is_always_a_way_through() {
    for seed in 0..5 {
        let mut test = start(seed);
        test.enable_bot().run_until(120 * SECOND, |world| {
            assert!(!has_crashed(world), "the bot crashed with --seed {seed}");
            world.resource::<Round>().score == 60
        });
    }
}

/// Runs every tick again, from a snapshot and from a save, and names any system that differs.
#[test]
fn the_game_is_deterministic() {
    start(1).enable_bot().check_saves(10 * SECOND).unwrap();
}
