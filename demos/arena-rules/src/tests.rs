use engine_core::*;
use engine_net::*;

use crate::*;

fn scores(game_loop: &GameLoop) -> Vec<Score> {
    let mut scores =
        Vec::from_iter(game_loop.simulation().world().read::<&Score>().into_iter().cloned());
    scores.sort_by_key(|it| it.player);
    scores
}

#[test]
fn the_character_controller_is_predicted_bit_for_bit_along_walls() {
    let mut test = Match::new(game(), Conditions::round_trip_ms(150), 0).unwrap();
    // It would send the fighter elsewhere, which nobody can predict.
    test.server.simulation_mut().systems_mut().set_enabled(ZONE, false);
    let roam = |_: &World, bot: &mut Bot| {
        bot.steer("move", Rng::new(0).fork(bot.time.tick() / 45).direction());
        bot.hold_if("fire", true);
    };
    test.join(game().bot(roam), "Ada").unwrap().enable_bot();
    let mut touches = 0;
    for _ in 0..1800 {
        test.run(1);
        let fighter = test.server.simulation().world().read::<&Position>().with::<Avatar>().first();
        touches += u32::from(fighter.is_some_and(|at| !level::is_clear(at.0, RADIUS + 0.5)));
    }
    let session = test.clients[0].simulation().world().resource::<Session>();
    assert!(touches > 100, "{touches}");
    // The one is its first state.
    assert_eq!((session.corrections, session.rewinds), (0, 1));
}

#[test]
fn bots_fight_over_a_bad_link_and_all_see_one_scoreboard() {
    let mut test =
        Match::new(game(), Conditions::round_trip_ms(150).loss(0.05).reordering(0.05), 0).unwrap();
    (0..6).for_each(|_| test.join(game(), "Bot").unwrap().enable_bot());
    test.run(1500);
    let mut watcher = test.clients.remove(0);
    test.clients.clear();
    test.run(15);
    assert!(watcher.take_faults().is_empty() && test.server.take_faults().is_empty());
    assert!(
        scores(&watcher).len() == 6 && scores(&watcher).iter().map(|it| it.kills).sum::<u32>() > 10
    );
    test.clients.push(watcher);
    test.run(60);
    assert_eq!(
        (scores(&test.clients[0]).len(), scores(&test.clients[0])),
        (1, scores(&test.server))
    );
}

#[test]
fn alone_it_is_deterministic_and_all_of_its_state_is_named() {
    Harness::new(game()).enable_bot().hold("fire").check_determinism(120).unwrap();
}

#[test]
fn the_zone_closes_on_a_player_who_stays_away_and_then_opens_again() {
    let mut test = Match::new(game(), Conditions::round_trip_ms(100), 0).unwrap();
    test.join(game(), "Idle").unwrap();
    test.run(30);
    let world = test.server.simulation_mut().world_mut();
    let (idle, plan) = (
        world.read::<Entity>().with::<Avatar>().first().unwrap(),
        world.resource::<Zone>().clone(),
    );
    world.teleport(idle, (level::HALF - 40.0) * -plan.at(f32::MAX).ring.center.signum());
    test.run(30 * (plan.duration() as u64 - 3));

    let seen = |test: &Match| *test.clients[0].simulation().world().resource::<ZoneState>();
    assert_eq!(seen(&test).ring.radius, 260.0);
    assert!(test.clients[0].simulation().world().get_resource::<Zone>().is_none());
    assert!(matches!(scores(&test.clients[0])[..], [Score { kills: 0, deaths: 1.., .. }]));
    test.run(120);
    assert_eq!(seen(&test).ring.radius, zone::START.radius);
}
