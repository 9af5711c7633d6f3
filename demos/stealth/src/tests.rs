use engine_ai::Awareness;

use super::*;

fn guards(world: &World) -> impl Iterator<Item = (Vec2, &Awareness)> {
    world.read::<(&Position, &Awareness)>().into_iter().map(|(at, knows)| (at.0, knows))
}

#[test]
fn every_guard_walks_its_whole_round_and_the_door_is_safe() {
    let mut test = Harness::new(game());
    let mut stops = Vec::from_iter(level::ROUNDS.concat().bytes().map(level::find));
    for _ in 0..1800 {
        let world = test.run(1).world();
        stops.retain(|stop| guards(world).all(|(at, _)| at.distance(*stop) > 15.0));
        assert!(guards(world).all(|(_, knows)| knows.foremost().is_none()));
    }
    assert_eq!(stops, []);
}

#[test]
fn a_stone_draws_a_guard_who_then_forgets_it() {
    let (mut test, spot) = (Harness::new(game()), vec2(215.0, 300.0));
    test.run(2).click(spot);
    test.run_until(400, |world| guards(world).any(|(at, _)| at.distance(spot) < 40.0));
    test.run_until(600, |world| guards(world).all(|(_, knows)| knows.foremost().is_none()));
}

#[test]
fn a_careless_thief_is_caught_and_the_run_is_repeatable() {
    let mut test = Harness::new(game());
    test.enable_bot().check_saves(300).unwrap();
    test.run_until(3000, |world| world.read::<&Thief>().first().unwrap().captures > 0);
}
