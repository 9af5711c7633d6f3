use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use engine_core::*;
use engine_net::*;

use crate::game::*;
use crate::tap::Tap;

#[track_caller]
pub(crate) fn ending(test: &mut Match) -> Reason {
    let status = |test: &Match| session(test.clients.last().unwrap()).status.clone();
    until(test, 450, |test| matches!(status(test), Status::Ended(_)));
    let Status::Ended(reason) = status(test) else { unreachable!() };
    test.clients.pop();
    reason
}

fn players(test: &Match) -> Vec<(u16, &str, bool)> {
    let all = world(&test.server).resource::<Players>().all().iter();
    all.map(|it| (it.id.0, it.name.as_str(), it.is_connected)).collect()
}

#[test]
fn a_client_that_differs_is_told_how() {
    mod newer {
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub(super) enum Mood {
            Calm,
            Angry { at: u32, because: String },
        }
    }
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    enum Mood {
        Calm,
        Angry { at: u32 },
    }
    let moody = |net: Net| rules().register::<Mood>("mood").plugin(net);
    let usual = || moody(net().replicate::<Mood>(Sent::exact()));
    let mut test = Match::new(usual(), rough(), 0).unwrap();
    let newer = rules()
        .register::<newer::Mood>("mood")
        .plugin(net().replicate::<newer::Mood>(Sent::exact()));
    for (game, words) in [
        (Game::new("Chess").plugin(Net::new()), "the server runs \"Test\""),
        (usual().version(2), "the server's version is 1, and this game's is 2"),
        (
            usual().tick_rate(60).seed(4),
            "tick rate is 30, and this game's is 60; the server's seed is 0",
        ),
        (usual().content("level", &5), "the server lacks the content \"level\""),
        (usual().bindings(Bindings::new().action("dash", Key::Q)), "lacks the action \"dash\""),
        (moody(net()), "only the server has the component \"mood\""),
        (newer, "the component \"mood\" differs"),
        (
            moody(net().replicate::<Mood>(Sent::exact().owner_only())),
            "the component \"mood\" differs",
        ),
        (
            moody(net().replicate::<Mood>(Sent::exact()).forward("hi")),
            "lacks the message \"hi to the server\"",
        ),
    ] {
        test.join(game, "Ada").unwrap();
        let reason = ending(&mut test);
        assert!(matches!(&reason, Reason::Mismatch(what) if what.contains(words)), "{reason}");
    }
    let other_protocol =
        Tap(test.link.client(), |packet: &[u8]| vec![[&[9], &packet[1..]].concat()]);
    test.join_as(usual(), Client::new(other_protocol)).unwrap();
    assert!(ending(&mut test).to_string().contains("the server speaks protocol 1"));
    test.run(200);
    assert!(server(&mut test).is_idle());
    assert_eq!(server(&mut test).counts().joins, 0);
}

#[test]
fn names_tokens_and_room_decide_who_is_let_in() {
    let set = |server: Server| {
        server.limits(|it| it.players = 2).admit(|applicant| match applicant.token {
            "good" => Ok(applicant.name.to_uppercase()),
            _ => Err("that token is unknown.".into()),
        })
    };
    let mut test = Match::with_server(game(), Link::new(rough(), 0), set).unwrap();
    let mut apply = |name: &str, token: &str| {
        test.join_as(game(), Client::new(test.link.client()).name(name).token(token)).unwrap();
        test.run(40);
        session(test.clients.last().unwrap()).status.clone()
    };
    assert_eq!(
        apply("Ada", "bad"),
        Status::Ended(Reason::Refused("that token is unknown.".into()))
    );
    for name in ["", "  ", "two\nlines", "a\u{202E}b", &"n".repeat(33)] {
        assert!(
            matches!(apply(name, "good"), Status::Ended(Reason::Refused(why)) if why.contains("1 to 32"))
        );
    }
    assert_eq!(
        [apply("Ada", "good"), apply("<b>\"é\"", "good")],
        [Status::Playing, Status::Playing]
    );
    assert_eq!(apply("Late", "good"), Status::Ended(Reason::Full));
    assert_eq!(players(&test), [(1, "ADA", true), (2, "<B>\"É\"", true)]);
}

#[test]
fn one_who_leaves_goes_at_once_and_one_who_vanishes_after_the_grace() {
    let mut test = start(game, Conditions::round_trip_ms(100), 0, 3);
    drop(test.clients.remove(0));
    let _vanished = test.clients.remove(0);
    test.run(15);
    assert_eq!(players(&test), [(2, "Player 1", true), (3, "Player 2", true)]);
    let avatars = |test: &mut Match| world(&test.clients[0]).read::<&Avatar>().count();
    assert_eq!(avatars(&mut test), 2);
    test.run(300);
    assert_eq!(players(&test)[0], (2, "Player 1", false));
    assert!(until(&mut test, 1800, |test| avatars(test) == 1) > 1750);

    test.join(game(), "New").unwrap();
    test.run(15);
    assert_eq!(players(&test), [(3, "Player 2", true), (4, "New", true)]);
}

#[test]
fn after_an_outage_the_same_player_is_back_and_the_token_is_not_asked_for_again() {
    let mut is_used = false;
    let once = move |it: Applicant| {
        if std::mem::replace(&mut is_used, true) { Err("used".into()) } else { Ok(it.name.into()) }
    };
    let test = Match::with_server(game(), Link::new(rough(), 0), |it| it.admit(once)).unwrap();
    let mut test = fill(test, game, 1);
    for seconds in [7, 25] {
        let gone = edit(&mut test.server).spawn((Replicated::near(), note("gone")));
        test.run(30);
        test.link.set_conditions(rough().loss(1.0));
        edit(&mut test.server).despawn(gone);
        test.run(seconds * 30);
        assert_eq!(session(&test.clients[0]).status, Status::Rejoining);
        test.link.set_conditions(rough());
        test.run(60);
        assert_eq!(players(&test), [(1, "Player 0", true)]);
        assert_converged(&test.server, &test.clients);
    }
    test.link.set_conditions(rough().loss(1.0));
    test.run(2100);
    assert!(matches!(ending(&mut test), Reason::Unreachable(_)));
}

#[test]
fn a_kick_a_drain_and_a_close_each_tell_the_player_why() {
    let strict = || {
        let kick = |_: &mut World, ctx: &mut Ctx| {
            for input in ctx.players.iter().filter(|it| it.pressed("fire")) {
                ctx.outbox.send(Kick(input.player(), "no shooting".into()));
            }
        };
        rules().system(Phase::Late, kick).plugin(net())
    };
    let mut test = start(strict, rough(), 0, 2);
    hold(&test.clients[1], Key::Space, true);
    assert_eq!(ending(&mut test), Reason::Kicked("no shooting".into()));
    server(&mut test).drain();
    test.join(strict(), "Late").unwrap();
    assert_eq!(ending(&mut test), Reason::Closed);
    assert_eq!(session(&test.clients[0]).status, Status::Playing);
    server(&mut test).close();
    assert_eq!(ending(&mut test), Reason::Closed);
    until(&mut test, 70, |test| server(test).is_idle());
}

#[test]
fn limits_that_cannot_work_are_refused() {
    let changes: [(fn(&mut Limits), _); 3] = [
        (|it| it.bandwidth = Some(100), "1800 or more"),
        (|it| it.timeout = Duration::ZERO, "1 to 60 seconds"),
        (|it| it.players = 0, "1 to 2,048"),
    ];
    for (change, words) in changes {
        let error =
            Match::with_server(game(), Link::new(rough(), 0), |it| it.limits(change)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_match_can_live_inside_its_players_transport() {
    let mut bots = Match::new(game(), Conditions::round_trip_ms(80), 0).unwrap();
    bots.join(game(), "Bot").unwrap().enable_bot();
    let mut mine = GameLoop::new(game().connect(Client::new(bots.into_transport()))).unwrap();
    mine.start();
    (0..120).for_each(|_| _ = mine.advance(TICK / 2));
    assert_eq!(world(&mine).read::<&Avatar>().count(), 2);
}

#[test]
fn each_comes_back_to_their_own_place_and_one_who_has_none_is_told_so() {
    let mut test = start(game, Conditions::round_trip_ms(60), 0, 3);
    test.link.set_conditions(rough().loss(1.0));
    server(&mut test).kick(PlayerId(3), "unheard");
    test.run(12 * 30);
    test.link.set_conditions(Conditions::round_trip_ms(60));
    assert_eq!(ending(&mut test), Reason::Lapsed);
    test.run(90);
    assert_eq!(players(&test), [(1, "Player 0", true), (2, "Player 1", true)]);
    assert_eq!(Vec::from_iter(test.clients.iter().map(player)), [PlayerId(1), PlayerId(2)]);
    assert_eq!(server(&mut test).counts().joins, 3);
}

#[test]
fn a_game_that_is_held_up_after_dialling_still_joins() {
    let mut test = Match::new(game(), Conditions::round_trip_ms(60), 0).unwrap();
    test.join(game(), "Ada").unwrap();
    test.advance(Duration::from_millis(5));
    let stalled = test.clients.remove(0);
    test.run(6 * 30);
    test.clients.push(stalled);
    test.run(30);
    assert_eq!(session(&test.clients[0]).status, Status::Playing);
}

/// A server that takes no notice of closed connections, and is not heard until the flag is raised.
struct Muffled<T>(T, Arc<AtomicBool>);

impl<T: Transport> Transport for Muffled<T> {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.0.receive().filter(|it| !matches!(it, TransportEvent::Closed(..)))
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        if self.1.load(Relaxed) {
            self.0.send(to, packet);
        }
    }

    fn close(&mut self, peer: Peer) {
        self.0.close(peer);
    }
}

#[test]
fn a_client_whose_welcome_was_lost_finds_its_place_and_no_namesake_with_its_token_does() {
    for needs_token in [true, false] {
        let mut is_used = false;
        let once = move |it: Applicant| match std::mem::replace(&mut is_used, needs_token) {
            true => Err("used".into()),
            false => Ok(it.name.into()),
        };
        let (link, is_heard) =
            (Link::new(Conditions::round_trip_ms(200), 0), Arc::new(AtomicBool::new(false)));
        let host = Server::new(Muffled(link.server(), Arc::clone(&is_heard))).admit(once);
        let mut test = Match::with_server(game(), link, |_| host).unwrap();
        let apply = |test: &mut Match| {
            test.join_as(game(), Client::new(test.link.client()).name("Ada").token("ticket"))
                .unwrap();
        };
        apply(&mut test);
        // It is held up just after it has given that connection up, which takes five seconds.
        test.run(159);
        let held_up = test.clients.remove(0);
        is_heard.store(true, Relaxed);
        test.run(45);
        apply(&mut test);
        test.run(30);
        let refused = Status::Ended(Reason::Refused("used".into()));
        assert_eq!(
            session(&test.clients[0]).status,
            if needs_token { refused } else { Status::Playing }
        );

        test.clients.push(held_up);
        until(&mut test, 200, |test| Net::my_avatar(world(&test.clients[1])).is_some());
        assert_eq!(player(&test.clients[1]), PlayerId(1));
        assert_eq!(server(&mut test).counts().joins, if needs_token { 1 } else { 2 });
    }
}

#[test]
fn a_second_connection_with_the_secret_takes_over_from_the_first() {
    let mut test = Match::new(game(), Conditions::round_trip_ms(60), 0).unwrap();
    let (send, sent) = mpsc::channel();
    let copy = move |packet: &[u8]| {
        _ = send.send(packet.to_vec());
        vec![packet.to_vec()]
    };
    test.join_as(game(), Client::new(Tap(test.link.client(), copy))).unwrap();
    for (loss, seconds) in [(0.0, 1), (1.0, 6), (0.0, 3)] {
        test.link.set_conditions(Conditions::round_trip_ms(60).loss(loss));
        test.run(seconds * 30);
    }
    assert_eq!(session(&test.clients[0]).status, Status::Playing);
    // The first packet of its latest connection has the greeting, with the secret.
    let greeting = sent.try_iter().filter(|packet| packet[1..3] == [0, 0]).last().unwrap();
    let mut double = test.link.client();
    double.dial();
    test.run(3);
    let Some(TransportEvent::Opened(peer, _)) = double.receive() else { panic!("no connection") };
    double.send(peer, &greeting);
    assert_eq!(ending(&mut test), Reason::Replaced);
    assert_eq!(players(&test), [(1, "Player", true)]);
}

#[test]
#[should_panic = "fault on the server at tick"]
fn an_avatar_that_is_not_replicated_is_a_fault_which_fails_a_test() {
    let welcome = |world: &mut World, ctx: &mut Ctx| {
        ctx.events.read().iter().for_each(|&Joined(player)| _ = world.spawn((Avatar(player),)));
    };
    let game = || Game::new("Unseen").system(Phase::Update, welcome).plugin(Net::new());
    let mut test = Match::new(game(), Conditions::default(), 0).unwrap();
    test.join(game(), "Ada").unwrap();
    test.run_until(60, |test| !test.world().read::<&Avatar>().is_empty());
    test.run(1);
}
