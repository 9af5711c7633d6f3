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
    let mut test = Match::new(game(), Conditions::round_trip(150), 0).unwrap();
    let roam = |_: &World, bot: &mut Bot| {
        bot.steer("move", Rng::new(0).fork(bot.time.tick() / 45).direction());
        bot.hold("fire", true);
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
        Match::new(game(), Conditions::round_trip(150).loss(0.05).reordering(0.05), 0).unwrap();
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
