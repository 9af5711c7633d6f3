use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use engine_core::*;
use engine_net::*;

use crate::game::*;
use crate::tap::Tap;

fn crowd(conditions: Conditions, bandwidth: Option<u32>, players: usize, bullets: usize) -> Match {
    // Each avatar's health is the tick, so a client can tell how old its news is.
    let stamped = || {
        let stamp = |world: &mut World, ctx: &mut Ctx| {
            world.query::<&mut Health>().for_each(|it| it.0 = ctx.time.tick() as i32);
        };
        rules().system(Phase::Late, stamp).plugin(net())
    };
    let set = |server: Server| server.limits(|it| it.bandwidth = bandwidth);
    let mut test = fill(
        Match::with_server(stamped(), Link::new(conditions, 1), set).unwrap(),
        stamped,
        players,
    );
    let mut rng = Rng::new(0);
    for _ in 0..bullets {
        let velocity = Velocity(rng.direction() * 20.0);
        edit(&mut test.server).spawn((
            Replicated::near(),
            Position::default(),
            velocity,
            Drifts,
            Health(0),
        ));
    }
    test
}

/// The most ticks that any entity with these components has gone without news, on any client.
fn staleness<T: Component>(test: &Match) -> f64 {
    let ages = test.clients.iter().flat_map(|client| {
        let healths = world(client).read::<&Health>().with::<T>().into_iter();
        healths.map(|it| session(client).shown_tick - f64::from(it.0))
    });
    ages.fold(0.0, f64::max)
}

#[test]
fn sixty_players_and_500_bullets_fit_the_path_and_each_player_is_refreshed_within_ten_ticks() {
    let mut test =
        crowd(Conditions::round_trip_ms(100).loss(0.05).max_packet(1200), Some(32_000), 60, 500);
    test.clients.iter_mut().for_each(GameLoop::enable_bot);
    test.run(45);
    let before = server(&mut test).counts().bytes_sent;
    for _ in 0..45 {
        test.run(1);
        assert!(staleness::<Avatar>(&test) <= 10.0, "{}", staleness::<Avatar>(&test));
    }
    for client in &test.clients {
        assert_eq!(world(client).read::<&Avatar>().count(), 60);
        assert_eq!(world(client).read::<&Health>().count(), 560);
    }
    let rate = (server(&mut test).counts().bytes_sent - before) as f64 / 1.5 / 60.0;
    assert!((27_000.0..33_000.0).contains(&rate), "{rate} bytes a second");
    let done = test.link.impairments();
    assert!(done.oversize == 0 && done.lost > done.sent / 25, "{done:?}");
    assert_no_faults(&mut test);
}

#[test]
fn each_packet_of_a_tick_is_of_use_without_the_others() {
    // Only the one at this place in the burst arrives.
    for place in [0, 1, 7, 15] {
        let (link, sent) =
            (Link::new(Conditions::default(), 0), Arc::new(AtomicI32::new(i32::MIN)));
        let count = Arc::clone(&sent);
        let pick = move |packet: &[u8]| {
            let number = count.fetch_add(1, Relaxed);
            Vec::from_iter((number < 0 || number == place).then(|| packet.to_vec()))
        };
        let server = Server::new(Tap(link.server(), pick)).limits(|it| it.bandwidth = None);
        let mut test = fill(Match::with_server(game(), link, |_| server).unwrap(), game, 1);
        for number in 0..3000 {
            let at = Position(vec2(number as f32, 7.0));
            edit(&mut test.server).spawn((Replicated::near(), at, Health(number)));
        }
        sent.store(0, Relaxed);
        test.run(10);

        let seen = world(&test.clients[0]).read::<(&Position, &Health)>().without::<Avatar>();
        let seen = Vec::from_iter(seen.into_iter().map(|(at, it)| (at.0, it.0)));
        assert!((50..200).contains(&seen.len()), "{} from packet {place}", seen.len());
        assert!(seen.iter().all(|&(at, number)| at == vec2(number as f32, 7.0)));
        assert!(seen.iter().all(|it| it.1 >= 50 * place));
        assert_no_faults(&mut test);
    }
}

#[test]
fn under_a_tight_budget_nothing_starves_and_priority_sets_the_share() {
    let mut test = crowd(Conditions::round_trip_ms(100), Some(3000), 1, 300);
    let urgent = (Replicated::near().priority(10.0), Health(0), note("urgent"));
    edit(&mut test.server).spawn(urgent);
    test.run(120);
    let (mut worst, before) = ([0.0_f64; 2], server(&mut test).counts().bytes_sent);
    for _ in 0..300 {
        test.run(1);
        worst = [worst[0].max(staleness::<Note>(&test)), worst[1].max(staleness::<Health>(&test))];
    }
    // A tick has room for four whole bullets, of the 300.
    assert!(worst[1] < 90.0 && worst[0] < worst[1] / 6.0, "{worst:?}");
    let rate = (server(&mut test).counts().bytes_sent - before) / 10;
    assert!((2800..=3050).contains(&rate), "{rate} bytes a second");
}

#[test]
fn clients_with_one_baseline_share_one_encoding() {
    let encodings = |players| {
        let mut test = crowd(Conditions::round_trip_ms(100), None, players, 200);
        test.run(60);
        let before = server(&mut test).counts().encodings;
        test.run(10);
        (server(&mut test).counts().encodings - before) / 10
    };
    // An avatar has one for its owner, and one for any others.
    assert_eq!((encodings(1), encodings(12)), (201, 224));
}

#[test]
fn what_stands_still_costs_nothing_and_what_moves_evenly_under_two_bytes() {
    let rate = |count, speed: f32| {
        let mut test = start(game, Conditions::round_trip_ms(150), 0, 1);
        for number in 0..count {
            let velocity = Velocity(Vec2::from_angle(number as f32) * speed);
            edit(&mut test.server).spawn((
                Replicated::near(),
                Position::default(),
                velocity,
                Drifts,
            ));
        }
        test.run(100);
        let before = server(&mut test).counts().bytes_sent;
        test.run(30);
        (server(&mut test).counts().bytes_sent - before) / 30
    };
    assert!(rate(0, 0.0) <= 16 && rate(200, 0.0) <= rate(0, 0.0) + 1, "{}", rate(200, 0.0));
    assert!((100..400).contains(&rate(200, 400.0)), "{}", rate(200, 400.0));
}

#[test]
fn a_servers_tick_allocates_nothing_of_its_own_once_it_is_warm() {
    let link = Link::new(Conditions::round_trip_ms(100), 0);
    let mut test = fill(tapped(game(), link, Uncounted), game, 4);
    for number in 0..2000 {
        let velocity = Velocity(Vec2::from_angle(number as f32) * 50.0);
        edit(&mut test.server).spawn((Replicated::near(), Position::default(), velocity, Drifts));
    }
    test.clients.iter().for_each(|client| hold(client, Key::D, true));
    test.run(300);
    let (mut allocations, before) = (0, server(&mut test).counts().bytes_sent);
    for _ in 0..240 {
        test.link.advance(TICK / 4);
        allocations +=
            allocation_counter::measure(|| _ = test.server.advance(TICK / 4)).count_total;
        test.clients.iter_mut().for_each(|client| _ = client.advance(TICK / 4));
    }
    assert!(server(&mut test).counts().bytes_sent - before > 200_000);
    assert_eq!(allocations, 0);
}

/// The link copies each packet.
struct Uncounted(Box<dyn Transport>);

impl Transport for Uncounted {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.0.receive()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        allocation_counter::opt_out(|| self.0.send(to, packet));
    }

    fn close(&mut self, peer: Peer) {
        self.0.close(peer);
    }
}

#[test]
fn an_avatar_that_fills_the_budget_starves_nothing() {
    let mut test = crowd(Conditions::round_trip_ms(60), Some(2200), 1, 0);
    let (me, mut rng) = (avatar(world(&test.server), PlayerId(1)).unwrap(), Rng::new(0));
    let before = server(&mut test).counts().bytes_sent;
    for tick in 0..150 {
        let noise = String::from_iter((0..120).map(|_| char::from(rng.range(33..127_u8))));
        edit(&mut test.server).insert(me, Note(noise));
        if tick == 60 {
            edit(&mut test.server).spawn((Replicated::near(), note("late")));
        }
        test.run(1);
    }
    assert!(noted(&test.clients[0], "late").is_some());
    assert!(server(&mut test).counts().bytes_sent - before < 5 * 2200 + 400);
}
