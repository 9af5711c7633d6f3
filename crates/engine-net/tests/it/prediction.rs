use engine_core::*;
use engine_net::*;

use crate::game::*;

fn shots(game_loop: &GameLoop) -> Vec<(Entity, Vec2)> {
    let shots = world(game_loop).read::<(Entity, &Position)>().with::<Shot>();
    shots.into_iter().map(|(entity, at)| (entity, at.0)).collect()
}

fn shove(test: &mut Match, by: Vec2) -> Entity {
    let id = player(&test.clients[0]);
    let world = edit(&mut test.server);
    let entity = avatar(world, id).unwrap();
    world.get_mut::<Position>(entity).unwrap().0 += by;
    entity
}

#[test]
fn on_a_clean_link_with_no_outside_force_nothing_is_corrected_or_run_again() {
    for round_trip in [0, 60, 150, 400] {
        let mut test = Match::new(game(), Conditions::round_trip_ms(round_trip), 0).unwrap();
        (0..2).for_each(|_| test.join(game(), "Bot").unwrap().enable_bot());
        test.run(900);
        for client in &test.clients {
            // The one is its avatar's first state.
            assert_eq!(
                (session(client).corrections, session(client).rewinds),
                (0, 1),
                "{round_trip}"
            );
        }
        assert!(world(&test.server).read::<&Gun>().into_iter().all(|gun| gun.0 > 15));
    }
}

#[test]
fn a_key_moves_the_avatar_in_the_very_next_tick() {
    let mut test = start(game, Conditions::round_trip_ms(300), 0, 1);
    let me = player(&test.clients[0]);
    let before = place(&test.clients[0], me);
    hold(&test.clients[0], Key::D, true);
    test.clients[0].step();
    assert!(place(&test.clients[0], me).distance(before + vec2(0.5, 0.0)) < 1e-5);
    assert_eq!(place(&test.server, me), before);
}

#[test]
fn a_forced_move_is_taken_up_within_a_second_even_from_a_state_ahead_of_the_client() {
    for (seed, is_ahead) in (0..8).map(|seed| (seed, seed % 2 == 1)) {
        let mut test = start(game, rough(), seed, 2);
        test.clients.iter_mut().for_each(GameLoop::enable_bot);
        test.run(90);
        test.clients.iter_mut().for_each(|it| edit(it).insert_resource(Resting));
        if is_ahead {
            let stalled = test.clients.remove(0);
            until(&mut test, 30, |test| {
                test.server.simulation().time().tick() > session(&stalled).tick
            });
            test.clients.insert(0, stalled);
        }
        shove(&mut test, vec2(60.0, 0.0));
        if is_ahead {
            // The state of the move is two ticks past the client's, and is there when it wakes.
            let stalled = test.clients.remove(0);
            test.run(1);
            assert_eq!(test.server.simulation().time().tick(), session(&stalled).tick + 2);
            test.run(3);
            test.clients.insert(0, stalled);
        }
        test.run(30);
        assert_converged(&test.server, &test.clients);
        assert!(session(&test.clients[0]).corrections > 0);
    }
}

#[test]
fn a_correction_is_shown_in_even_steps_and_a_teleport_at_once() {
    let mut test = start(game, Conditions::round_trip_ms(150), 0, 1);
    let (me, mut moves) = (player(&test.clients[0]), Vec::new());
    test.run(60);
    let mut watch = |test: &mut Match| {
        moves.clear();
        for _ in 0..30 {
            let before = place(&test.clients[0], me);
            test.run(1);
            moves.extend(Some(place(&test.clients[0], me).x - before.x).filter(|it| *it != 0.0));
        }
        moves.clone()
    };
    let entity = shove(&mut test, vec2(64.0, 0.0));
    let moves = watch(&mut test);
    assert!(moves.len() == 8 && moves.iter().all(|it| (it - 8.0).abs() < 0.01), "{moves:?}");

    let jump = move |world: &mut World, ctx: &mut Ctx| {
        if ctx.messages.iter().any(|it| it.name == "jump") {
            world.teleport(entity, vec2(500.0, 0.7));
        }
    };
    let mut test = start(
        || rules().system(Phase::Late, jump).plugin(net()),
        Conditions::round_trip_ms(150),
        0,
        1,
    );
    test.server.handle().dispatch(Message::new("jump")).unwrap();
    assert_eq!(watch(&mut test), [499.7]);
}

#[test]
fn a_shot_appears_at_once_is_the_servers_own_and_is_never_doubled() {
    for seed in 0..10 {
        let mut test = start(game, rough().loss(0.0), seed, 2);
        test.run(60);
        hold(&test.clients[0], Key::Space, true);
        until(&mut test, 2, |test| !shots(&test.clients[0]).is_empty());
        assert!(shots(&test.server).is_empty());
        let (entity, _) = shots(&test.clients[0])[0];
        let (mut predicted, mut real, mut seen) = (Vec::new(), Vec::new(), 0);
        for _ in 0..160 {
            let now = shots(&test.clients[0]);
            assert!(now.len() <= 1 && now.iter().all(|it| it.0 == entity), "{now:?}");
            predicted.extend(now.first().map(|it| it.1));
            real.extend(shots(&test.server).first().map(|it| it.1));
            seen = seen.max(shots(&test.clients[1]).len());
            test.advance(TICK / 4);
        }
        predicted.dedup();
        real.dedup();
        assert_eq!((real.len(), seen), (SHOT_TICKS as usize, 1));
        assert_eq!(predicted, real);
    }
}

#[test]
fn a_shot_that_the_server_did_not_fire_is_taken_back() {
    let mut test = start(game, Conditions::round_trip_ms(60), 0, 1);
    test.run(30);
    test.link.set_conditions(Conditions::round_trip_ms(60).loss(1.0));
    hold(&test.clients[0], Key::Space, true);
    test.run(9);
    assert_eq!(shots(&test.clients[0]).len(), 1);
    test.link.set_conditions(Conditions::round_trip_ms(60));
    // Left alone, it would fly for 11 more.
    until(&mut test, 7, |test| shots(&test.clients[0]).is_empty());
    test.run(30);
    assert_eq!(world(&test.clients[0]).read::<&Gun>().first(), Some(&Gun(0)));
    assert_converged(&test.server, &test.clients);
}

#[test]
fn a_shot_that_the_server_ends_early_goes_on_its_owners_client_too() {
    let mut test = start(game, Conditions::round_trip_ms(100), 0, 1);
    hold(&test.clients[0], Key::Space, true);
    until(&mut test, 10, |test| !shots(&test.server).is_empty());
    test.run(2);
    let (shot, _) = shots(&test.server)[0];
    edit(&mut test.server).despawn(shot);
    assert_eq!(shots(&test.clients[0]).len(), 1);
    until(&mut test, 4, |test| shots(&test.clients[0]).is_empty());
    for _ in 0..30 {
        test.run(1);
        assert!(shots(&test.clients[0]).is_empty());
    }
}

#[test]
fn a_press_that_comes_late_still_counts_once() {
    let mut test = start(game, Conditions::round_trip_ms(60), 0, 1);
    test.run(30);
    test.link.set_conditions(Conditions::round_trip_ms(60).loss(1.0));
    hold(&test.clients[0], Key::Space, true);
    test.run(6);
    test.link.set_conditions(Conditions::round_trip_ms(60).duplication(1.0));
    test.run(60);
    assert!(server(&mut test).counts().late_inputs > 0);
    assert_eq!(world(&test.server).read::<&Gun>().first(), Some(&Gun(1)));
    assert_converged(&test.server, &test.clients);
}
