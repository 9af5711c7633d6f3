//! What other releases have to agree with: the packets of protocol 1, and what a server's replay holds.

use std::collections::VecDeque;
use std::time::Duration;

use engine_core::*;
use engine_net::*;

use crate::game::*;

/// Gives the fixture's packets from one side, each in the advance in which it came.
struct Script(VecDeque<(u32, TransportEvent)>, u32);

fn play(side: &str, connect: fn(Game, Script) -> Game) -> GameLoop {
    let lines =
        include_str!("../fixtures/match-1.txt").lines().filter_map(|line| line.strip_prefix(side));
    let packets = lines.map(|line| {
        let (advance, hex) = line.split_once(' ').unwrap();
        let bytes =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        (advance.parse().unwrap(), TransportEvent::Packet(Peer(1), bytes.collect()))
    });
    let events = [(2, TransportEvent::Opened(Peer(1), String::new()))].into_iter().chain(packets);
    let mut game_loop = GameLoop::new(connect(game(), Script(events.collect(), 0))).unwrap();
    game_loop.start();
    (0..60).for_each(|_| _ = game_loop.advance(game_loop.until_next_tick()));
    assert!(game_loop.take_faults().is_empty());
    game_loop
}

impl Transport for Script {
    fn receive(&mut self) -> Option<TransportEvent> {
        self.0.pop_front_if(|it| it.0 <= self.1).map(|it| it.1)
    }

    fn send(&mut self, _: Peer, _: &[u8]) {}

    fn close(&mut self, _: Peer) {}

    fn advance(&mut self, _: Duration) {
        self.1 += 1;
    }
}

// In the fixture, Ada holds D for 20 ticks and fires once. A stone drifts at 30 px/s up to x = 40.

#[test]
fn a_server_understands_a_client_of_protocol_1() {
    let server = play("client ", |game, script| game.connect(Server::new(script)));
    assert_eq!(world(&server).resource::<Players>().all()[0].name, "Ada");
    assert_eq!(world(&server).read::<&Gun>().first(), Some(&Gun(1)));
    // It takes as long to stop as to start, so that is 20 ticks at 5 px.
    assert!((place(&server, PlayerId(1)).x - 100.3).abs() < 0.01);
}

#[test]
fn a_client_understands_a_server_of_protocol_1() {
    let client = play("server ", |game, script| game.connect(Client::new(script)));
    assert_eq!(
        world(&client).get(noted(&client, "stone").unwrap()),
        Some(&Position(vec2(40.0, 7.0)))
    );
    assert!((place(&client, PlayerId(1)).x - 100.3).abs() < 0.01);
}

#[test]
fn the_messages_of_a_servers_replay_keep_their_meaning() {
    let mut test = Harness::new(game());
    let of = |name: &'static str, player| Message::new(name).sent_by(PlayerId(player));
    test.dispatch(Message::new("engine.net.serve"));
    test.dispatch(of("engine.net.join", 4).with("Ada"))
        .dispatch(of("engine.net.join", 2).with("Bo"));
    test.dispatch(of("engine.net.lag", 4).with(40))
        .dispatch(of("engine.net.connected", 4).with(false));
    test.run(1).dispatch(of("engine.net.leave", 2)).run(2);
    let [player] = test.world().resource::<Players>().all() else { panic!() };
    assert_eq!(
        (player.id.0, &*player.name, player.is_connected, player.lag),
        (4, "Ada", false, 2.5)
    );
    assert_eq!(Vec::from_iter(test.world().read::<&Avatar>()), [&Avatar(PlayerId(4))]);
    test.check_saves(5).unwrap();
}
