use std::time::Duration;

use engine_core::*;
use engine_net::*;

use crate::game::*;

#[test]
fn a_clock_that_is_off_keeps_its_lead_for_an_hour_and_regains_it_after_a_stall() {
    for drift in [1.0002, 0.9998] {
        let mut test = start(game, Conditions::round_trip_ms(100), 0, 1);
        test.run(90);
        let (frame, stall) = (Duration::from_millis(20), 90_000..90_100);
        for number in 0..180_000 {
            test.link.advance(frame);
            match number {
                _ if stall.contains(&number) => {}
                _ if number == stall.end => _ = test.server.advance(frame * 101),
                _ => _ = test.server.advance(frame),
            }
            test.clients[0].advance(frame.mul_f64(drift));
            if (stall.start..stall.end + 250).contains(&number) {
                continue;
            }
            // By the two clocks themselves, and not by what the client thinks. A way takes 1.5 ticks.
            let phase = |it: &GameLoop| 1.0 - it.until_next_tick().div_duration_f64(TICK);
            let client = session(&test.clients[0]);
            let lead = client.tick as f64 + phase(&test.clients[0])
                - (test.server.simulation().time().tick() as f64 + phase(&test.server));
            let miss = lead - 1.5 - f64::from(client.target_slack);
            assert!(miss.abs() <= 1.0, "off by {miss} ticks in frame {number}: {client:?}");
        }
        assert_eq!(server(&mut test).counts().joins, 1);
    }
}

#[test]
fn at_zero_latency_no_input_is_late() {
    for frame in [4, 16, 33].map(Duration::from_millis) {
        let mut test = Match::new(game(), Conditions::default(), 0).unwrap();
        test.join(game(), "Bot").unwrap().enable_bot();
        (0..60_000 / frame.as_millis()).for_each(|_| test.advance(frame));
        assert_eq!(server(&mut test).counts().late_inputs, 0, "{frame:?}");
        assert_eq!(session(&test.clients[0]).corrections, 0);
    }
}

#[test]
fn slack_and_delay_grow_with_jitter_and_shrink_again() {
    let mut test = start(game, Conditions::round_trip_ms(100), 0, 1);
    let mut settle = |conditions| {
        test.link.set_conditions(conditions);
        test.run(900);
        let sums = (0..300).fold([0.0; 2], |[slack, delay], _| {
            test.run(1);
            [slack + session(&test.clients[0]).slack, delay + session(&test.clients[0]).delay]
        });
        sums.map(|sum| sum / 300.0)
    };
    let calm = settle(Conditions::round_trip_ms(100));
    let wild = settle(Conditions::round_trip_ms(100).jitter_ms(120));
    let again = settle(Conditions::round_trip_ms(100));
    for part in 0..2 {
        assert!(calm[part] < 2.0 && wild[part] > calm[part] + 1.0, "{calm:?} {wild:?}");
        assert!((again[part] - calm[part]).abs() < 0.5, "{calm:?} {again:?}");
    }
}

#[test]
fn an_entity_that_stood_still_across_the_wrap_of_the_wires_tick_moves_again() {
    let late = || {
        let start_late = |_: &mut World, ctx: &mut Ctx| {
            let mut time = Value::of(ctx.time).unwrap();
            time.set("tick", 65_500);
            *ctx.time = time.to().unwrap();
        };
        rules().on_start(start_late).plugin(net())
    };
    let mut test = start(late, rough(), 0, 1);
    let rock =
        edit(&mut test.server).spawn((Replicated::near(), Position(vec2(5.0, 5.0)), note("rock")));
    assert!(test.server.simulation().time().tick() < 65_536);
    (0..40_030).for_each(|_| test.advance(TICK));
    edit(&mut test.server).insert(rock, Position(vec2(90.0, 5.0)));
    test.run(15);
    let client = &test.clients[0];
    assert_eq!(world(client).get(noted(client, "rock").unwrap()), Some(&Position(vec2(90.0, 5.0))));
    assert!(session(client).tick > 105_500);
}

#[test]
fn a_hidden_tab_rests_its_avatar_fills_no_queue_and_is_back_within_two_seconds() {
    // The shorter keeps its connection. A page is told of the time that it missed, or is not.
    for (seconds, is_told) in [(30, true), (30, false), (4, true), (4, false)] {
        let mut test = start(game, rough(), seconds, 2);
        test.clients[1].enable_bot();
        hold(&test.clients[0], Key::D, true);
        test.run(60);
        let mut hidden = test.clients.remove(0);
        let (me, received) = (player(&hidden), session(&hidden).traffic.packets_received);
        test.run(30);
        let rest = place(&test.server, me);
        test.run(seconds * 30 - 30);
        assert_eq!(place(&test.server, me), rest);
        let is_connected = world(&test.server).resource::<Players>().get(me).unwrap().is_connected;
        assert_eq!(is_connected, seconds < 10);

        hidden.advance(if is_told { Duration::from_secs(seconds) } else { Duration::ZERO });
        // A second's worth, and then four a second until the time-out.
        assert!(session(&hidden).traffic.packets_received - received < 90);
        test.clients.insert(0, hidden);
        until(&mut test, 60, |test| {
            let client = &test.clients[0];
            let is_ahead = |_| place(client, me).x > place(&test.server, me).x;
            place(&test.server, me).x > rest.x + 10.0
                && avatar(world(client), me).is_some_and(is_ahead)
        });
        assert_eq!((player(&test.clients[0]), server(&mut test).counts().joins), (me, 2));
        hold(&test.clients[0], Key::D, false);
        edit(&mut test.clients[1]).insert_resource(Resting);
        test.run(60);
        assert_converged(&test.server, &test.clients);
    }
}
