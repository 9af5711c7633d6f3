use engine_core::*;
use engine_net::*;

use crate::game::*;

fn play(conditions: Conditions, seed: u64) -> Impairments {
    let mut test = start(game, conditions, seed, 2);
    until(&mut test, 60, |test| world(&test.clients[1]).read::<&Avatar>().count() == 2);
    test.clients.iter_mut().for_each(GameLoop::enable_bot);
    let (mut path, mut last) = (0.0, Vec2::ZERO);
    for _ in 0..3000 {
        test.run(1);
        let seen = place(&test.clients[1], player(&test.clients[0]));
        path += seen.distance(std::mem::replace(&mut last, seen));
    }
    assert!(path > 2000.0, "the other was seen to go only {path}");
    test.clients.iter_mut().for_each(|it| edit(it).insert_resource(Resting));
    test.run(75);

    assert_converged(&test.server, &test.clients);
    assert!(world(&test.server).read::<&Gun>().into_iter().all(|gun| gun.0 > 50));
    assert_eq!(server(&mut test).counts().joins, 2);
    assert_no_faults(&mut test);
    test.link.impairments()
}

fn share(part: u64, of: Impairments) -> f64 {
    part as f64 / of.sent as f64
}

#[test]
fn two_clients_converge_over_a_slow_lossy_link_that_reorders() {
    for seed in 0..12 {
        let done = play(rough(), seed);
        assert!(done.sent > 12_000, "{done:?}");
        assert!((0.04..0.06).contains(&share(done.lost, done)), "{done:?}");
        assert!((0.035..0.06).contains(&share(done.reordered, done)), "{done:?}");
    }
}

#[test]
fn they_converge_with_a_fifth_lost_and_jitter_and_repeats_too() {
    let done = play(rough().loss(0.2).jitter_ms(30).duplication(0.1), 99);
    assert!((0.18..0.22).contains(&share(done.lost, done)), "{done:?}");
    assert!(done.duplicated > 700 && done.reordered > 300, "{done:?}");
}

#[test]
fn one_seed_gives_one_match() {
    let hash = |seed| {
        let mut test = start(game, rough(), seed, 2);
        test.clients.iter_mut().for_each(GameLoop::enable_bot);
        test.run(200);
        test.server.simulation().state_hash()
    };
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
}

#[test]
fn a_servers_inputs_replay_to_its_hash_with_no_network() {
    struct Log(Vec<TickInput>);
    impl Tape for Log {
        fn before_tick(&mut self, _: &Simulation, input: &TickInput) {
            // Through its stored form, as a replay would have it.
            self.0.push(Value::of(input).unwrap().to().unwrap());
        }
    }
    let (mut test, mut log) = (Match::new(game(), rough(), 3).unwrap(), Log(Vec::new()));
    for tick in 0..400 {
        match tick {
            0 | 40 | 90 => test.join(game(), "Bot").unwrap().enable_bot(),
            250 => drop(test.clients.remove(0)),
            _ => {}
        }
        test.link.advance(TICK);
        test.server.advance_with(TICK, &mut log);
        test.clients.iter_mut().for_each(|client| _ = client.advance(TICK));
    }
    let mut again = Simulation::new(game()).unwrap();
    log.0.iter().for_each(|input| again.tick(input));
    assert_eq!(again.world().read::<&Avatar>().count(), 2);
    assert_eq!(again.state_hash(), test.server.simulation().state_hash());
}

#[test]
fn alone_the_same_game_has_one_player_and_is_deterministic() {
    let mut alone = GameLoop::new(game()).unwrap();
    hold(&alone, Key::D, true);
    (0..30).for_each(|_| alone.step());
    assert_eq!(Net::me(world(&alone)), Some(PlayerId(0)));
    // Ten ticks gain 15 px/s each, and twenty more go at 150.
    let expected = (15.0 * 55.0 + 150.0 * 20.0) / 30.0;
    assert!((place(&alone, PlayerId(0)).x - expected).abs() < 0.01);
}
