//! Clients that break the rules, and packets that are damaged.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use engine_core::*;
use engine_net::*;

use crate::game::*;
use crate::joining::ending;
use crate::messages::{Letter, Shout, desk, postal};
use crate::tap::Tap;

fn mutate(packet: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut packet = packet.to_vec();
    let at = rng.range(0..packet.len());
    match rng.range(0..6) {
        0 => packet.truncate(at),
        1 => packet[at..].iter_mut().for_each(|byte| *byte = rng.bits() as u8),
        2 => packet[at..].iter_mut().take(6).for_each(|byte| *byte = 0xFF),
        3 => packet.extend((0..rng.range(0..1200)).map(|_| rng.bits() as u8)),
        _ => packet[at] ^= 1_u8 << rng.range(0..8),
    }
    packet
}

fn mutating(transport: impl Transport, seed: u64, chance: f32) -> impl Transport {
    let mut rng = Rng::new(seed);
    Tap(transport, move |packet: &[u8]| {
        vec![if rng.chance(chance) { mutate(packet, &mut rng) } else { packet.into() }]
    })
}

fn chatter(sender: &mut GameLoop, to: To) {
    desk(sender).letters.push((to, Letter(vec![200; 9], Some(Entity::NOWHERE))));
    desk(sender).shouts.push((to, Shout(vec![1, 2], 0.5)));
}

#[test]
fn damaged_packets_from_clients_neither_panic_the_server_nor_touch_the_others() {
    let set = |server: Server| server.limits(|it| it.players = 1000);
    let mut test = fill(
        Match::with_server(postal(), Link::new(Conditions::round_trip_ms(60), 0), set).unwrap(),
        postal,
        1,
    );
    test.clients[0].enable_bot();
    for seed in 0..60 {
        for chance in [0.02, 0.1, 0.1, 0.6] {
            let client = Client::new(mutating(
                test.link.client(),
                seed * 4 + test.clients.len() as u64,
                chance,
            ));
            test.join_as(postal(), client).unwrap().enable_bot();
        }
        for _ in 0..30 {
            test.clients[1..].iter_mut().for_each(|it| chatter(it, To::Server));
            test.run(1);
            let mut avatars = world(&test.server).read::<&Velocity>().with::<Avatar>().into_iter();
            assert!(avatars.all(|it| it.length() <= 150.01));
        }
        test.clients.truncate(1);
    }
    let counts = server(&mut test).counts();
    assert!(counts.broken > 50 && counts.joins > 150, "{counts:?}");
    assert!(desk(&mut test.server).got_shouts.iter().all(|it| it.1.is_finite()));
    let honest = session(&test.clients[0]);
    assert_eq!((&honest.status, honest.corrections), (&Status::Playing, 0));
}

#[test]
fn damaged_packets_from_a_server_never_panic_a_client() {
    let mut endings = 0;
    for seed in 0..150 {
        let link = Link::new(Conditions::round_trip_ms(60), 0);
        let mut test = tapped(postal(), link, |end| mutating(end, seed, 0.1));
        (0..2).for_each(|_| test.join(postal(), "Bot").unwrap().enable_bot());
        let thing = edit(&mut test.server).spawn((
            Replicated::near(),
            note("a thing"),
            Position::default(),
        ));
        edit(&mut test.server).insert_all(thing, (Follows(thing), Velocity(Vec2::ONE), Drifts));
        for _ in 0..45 {
            chatter(&mut test.server, To::Everyone);
            test.allow_faults().run(1);
        }
        endings += test
            .clients
            .iter()
            .filter(|it| matches!(session(it).status, Status::Ended(Reason::Broken(_))))
            .count();
    }
    assert!(endings > 100, "{endings}");
}

#[test]
fn a_client_with_a_fast_clock_gets_one_input_a_tick_and_its_flood_is_dropped() {
    let mut test = start(game, Conditions::round_trip_ms(60), 0, 2);
    test.clients.iter().for_each(|client| hold(client, Key::D, true));
    test.run(30);
    let before = [1, 2].map(|id| place(&test.server, PlayerId(id)).x);
    for _ in 0..300 {
        test.run(1);
        (0..7).for_each(|_| _ = test.clients[1].advance(TICK));
    }
    let gone = [1, 2].map(|id| place(&test.server, PlayerId(id)).x - before[id as usize - 1]);
    assert!((gone[0] - 1500.0).abs() < 0.1 && gone[1] < 1500.1, "{gone:?}");
    assert!(server(&mut test).counts().packets_dropped > 900);
}

#[test]
fn what_a_client_does_to_its_own_world_never_reaches_the_server() {
    let mut test = start(game, Conditions::round_trip_ms(60), 0, 2);
    test.run(10);
    let before = [1, 2].map(|id| place(&test.server, PlayerId(id)));
    edit(&mut test.clients[0])
        .query::<(&mut Position, &mut Gun)>()
        .for_each(|(at, gun)| (at.x, gun.0) = (999.0, 9));
    test.clients[0].handle().input_at(PlayerId(2), InputEvent::KeyDown(Key::D), TICK);
    test.run(30);
    assert_eq!([1, 2].map(|id| place(&test.server, PlayerId(id))), before);
    assert_converged(&test.server, &test.clients);
}

#[test]
fn a_flood_of_messages_ends_its_sender_and_nan_reaches_no_system() {
    let mut test = start(postal, Conditions::round_trip_ms(60), 0, 2);
    test.allow_faults();
    desk(&mut test.clients[0])
        .shouts
        .extend([f32::NAN, 1.0, f32::INFINITY].map(|it| (To::Server, Shout(vec![], it))));
    desk(&mut test.clients[1]).letters = vec![(To::Server, Letter(Vec::new(), None)); 5000];
    assert_eq!(ending(&mut test), Reason::Broken("it sent too many messages".into()));
    assert!(desk(&mut test.server).got_letters.len() <= 2500);
    assert_eq!(desk(&mut test.server).got_shouts, [Shout(vec![], 1.0)]);
    assert_eq!(session(&test.clients[0]).status, Status::Playing);
}

#[test]
fn a_client_that_takes_nothing_is_hung_up_on_before_its_backlog_grows_far() {
    let set = |server: Server| server.limits(|it| it.backlog = 20_000);
    let mut test = fill(
        Match::with_server(postal(), Link::new(Conditions::round_trip_ms(60), 0), set).unwrap(),
        postal,
        1,
    );
    let is_mute = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&is_mute);
    let mute = move |packet: &[u8]| {
        Vec::from_iter((!switch.load(Ordering::Relaxed)).then(|| packet.to_vec()))
    };
    test.join_as(postal(), Client::new(Tap(test.link.client(), mute))).unwrap();
    test.run(20);
    is_mute.store(true, Ordering::Relaxed);
    for _ in 0..90 {
        desk(&mut test.server).letters.push((To::Everyone, Letter(vec![200; 150], None)));
        test.run(1);
    }
    test.run(10);
    assert_eq!(
        Vec::from_iter(server(&mut test).guests().map(|it| it.traffic.is_some())),
        [true, false]
    );
    assert_eq!(desk(&mut test.clients[0]).got_letters.len(), 90);
}

#[test]
fn connections_that_say_nothing_are_bounded_and_soon_closed() {
    let set = |server: Server| server.limits(|it| it.players = 2);
    let mut test = fill(
        Match::with_server(game(), Link::new(Conditions::default(), 0), set).unwrap(),
        game,
        1,
    );
    let mut idlers = Vec::from_iter((0..100).map(|_| test.link.client()));
    idlers.iter_mut().for_each(Transport::dial);
    let mut closed = |test: &mut Match, ticks| {
        test.run(ticks);
        let events = idlers.iter_mut().flat_map(|it| std::iter::from_fn(|| it.receive()));
        events.filter(|it| matches!(it, TransportEvent::Closed(..))).count()
    };
    assert_eq!([closed(&mut test, 2), closed(&mut test, 140), closed(&mut test, 15)], [35, 0, 65]);
    assert_eq!(session(&test.clients[0]).status, Status::Playing);

    idlers.iter_mut().for_each(Transport::dial);
    test.run(2);
    test.join(game(), "Bo").unwrap();
    test.run(10);
    assert_eq!(session(&test.clients[1]).status, Status::Playing);
}
