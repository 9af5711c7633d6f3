use engine_core::*;
use engine_net::*;
use serde::{Deserialize, Serialize};

use crate::game::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Letter(pub(crate) Vec<u8>, pub(crate) Option<Entity>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shout(pub(crate) Vec<u8>, pub(crate) f32);

/// What a game is to send in its next tick, and all that it has got.
#[derive(Clone, Default)]
pub(crate) struct Post {
    pub(crate) letters: Vec<(To, Letter)>,
    pub(crate) shouts: Vec<(To, Shout)>,
    errors: Vec<String>,
    pub(crate) got_letters: Vec<(Option<PlayerId>, Letter)>,
    pub(crate) got_shouts: Vec<Shout>,
    got_messages: Vec<Message>,
}

fn post(world: &mut World, ctx: &mut Ctx) {
    world.with_resource(|world, post: &mut Post| {
        let mut outcomes =
            Vec::from_iter(post.letters.drain(..).map(|(to, it)| Net::send(world, ctx, to, &it)));
        outcomes.extend(post.shouts.drain(..).map(|(to, it)| Net::send(world, ctx, to, &it)));
        post.errors.extend(outcomes.into_iter().filter_map(|it| Some(it.err()?.to_string())));
        post.got_letters.extend(
            ctx.events.read().iter().map(|it: &Received<Letter>| (it.from, it.message.clone())),
        );
        post.got_shouts
            .extend(ctx.events.read().iter().map(|it: &Received<Shout>| it.message.clone()));
        post.got_messages.extend(ctx.messages.iter().filter(|it| it.name.len() < 8).cloned());
    });
}

pub(crate) fn postal() -> Game {
    let net = (net().interest(100.0, 1).everywhere("post").forward("buy"))
        .to_server::<Letter>("letters.all", Delivery::Reliable)
        .to_clients::<Letter>("letters.all", Delivery::Reliable)
        .to_server::<Shout>("shouts.all", Delivery::Unreliable)
        .to_clients::<Shout>("shouts.all", Delivery::Unreliable);
    rules().resource(Post::default()).system(Phase::Late, post).plugin(net)
}

pub(crate) fn desk(game_loop: &mut GameLoop) -> &mut Post {
    edit(game_loop).resource_mut()
}

#[test]
fn reliable_ones_come_once_and_in_order_and_others_at_most_once() {
    let mut test = start(postal, rough().loss(0.2).duplication(0.2), 0, 1);
    let from = Some(player(&test.clients[0]));
    for number in 0..=255 {
        for (to, sender) in [(To::Server, &mut test.clients[0]), (To::Everyone, &mut test.server)] {
            desk(sender).letters.push((to, Letter(vec![number; number as usize], None)));
            desk(sender).shouts.push((to, Shout(vec![number], 0.5)));
        }
        test.run(1);
    }
    test.run(90);
    for (from, receiver) in [(None, &mut test.clients[0]), (from, &mut test.server)] {
        let all = (0..=255).map(|number| (from, Letter(vec![number; number as usize], None)));
        assert_eq!(desk(receiver).got_letters, Vec::from_iter(all));
        let mut shouts = Vec::from_iter(desk(receiver).got_shouts.iter().map(|it| it.0[0]));
        shouts.sort();
        assert!(
            (180..230).contains(&shouts.len()) && shouts.is_sorted_by(|a, b| a < b),
            "{shouts:?}"
        );
    }
}

#[test]
fn one_of_73_kb_arrives_whole_if_it_is_reliable_and_is_an_error_if_it_is_not() {
    let mut test = start(postal, rough().max_packet(1200), 0, 1);
    let mut rng = Rng::new(0);
    let bytes = Vec::from_iter((0..73_000).map(|_| rng.bits() as u8));
    for (to, sender) in [(To::Server, &mut test.clients[0]), (To::Everyone, &mut test.server)] {
        desk(sender).letters.push((to, Letter(bytes.clone(), None)));
        desk(sender).letters.push((to, Letter(bytes.repeat(3), None)));
        desk(sender).shouts.push((to, Shout(bytes.clone(), 0.0)));
    }
    // The game goes on meanwhile.
    hold(&test.clients[0], Key::D, true);
    test.run(360);
    assert!(
        session(&test.clients[0]).corrections < 5 && place(&test.server, PlayerId(1)).x > 1700.0
    );
    for end in [&mut test.clients[0], &mut test.server] {
        let Post { got_letters, got_shouts, errors, .. } = desk(end);
        assert!(got_letters.len() == 1 && got_letters[0].1.0 == bytes && got_shouts.is_empty());
        assert!(errors[0].contains("may take 262144. Send it in parts"), "{errors:?}");
        assert!(errors[1].contains("may take 900. Declare it `Delivery::Reliable`"), "{errors:?}");
    }
    assert_eq!(test.link.impairments().oversize, 0);
}

#[test]
fn a_message_goes_only_to_those_it_is_for_and_its_entity_is_each_sides_own() {
    let mut test = start(postal, Conditions::round_trip_ms(100), 0, 2);
    let ids = [0, 1].map(|it| player(&test.clients[it]));
    let world = edit(&mut test.server);
    // Takes up a slot, so that the ids differ.
    world.spawn((Health(0),));
    world.insert(avatar(world, ids[1]).unwrap(), Position(vec2(5000.0, 0.0)));
    let bomb = world.spawn((Replicated::near(), note("bomb"), Position::default()));
    let letters = [To::Watchers(bomb), To::Player(ids[1]), To::Everyone, To::Player(PlayerId(77))];
    desk(&mut test.server)
        .letters
        .extend((0..).zip(letters).map(|(number, to)| (to, Letter(vec![number], Some(bomb)))));
    test.run(20);
    let local = noted(&test.clients[0], "bomb");
    assert_ne!(local, Some(bomb));
    let mut got = |client| {
        Vec::from_iter(
            desk(&mut test.clients[client]).got_letters.iter().map(|it| (it.1.0[0], it.1.1)),
        )
    };
    assert_eq!(got(0), [(0, local), (2, local)]);
    assert_eq!(got(1), [(1, Some(Entity::NOWHERE)), (2, Some(Entity::NOWHERE))]);

    desk(&mut test.clients[0]).letters.push((To::Server, Letter(Vec::new(), local)));
    test.run(10);
    assert_eq!(
        desk(&mut test.server).got_letters,
        [(Some(ids[0]), Letter(Vec::new(), Some(bomb)))]
    );
}

#[test]
fn only_the_messages_that_are_named_are_forwarded_and_under_their_real_sender() {
    let mut test = start(postal, rough(), 0, 1);
    for name in ["buy", "cheat"] {
        let message = Message::new(name).with("shield").sent_by(PlayerId(5));
        test.clients[0].handle().dispatch(message).unwrap();
    }
    test.run(30);
    assert_eq!(
        desk(&mut test.server).got_messages,
        [Message::new("buy").with("shield").sent_by(PlayerId(1))]
    );
}

#[test]
fn alone_a_message_is_received_at_once_and_unconnected_it_is_an_error() {
    let letter = Letter(vec![1], None);
    let mut alone = GameLoop::new(postal()).unwrap();
    desk(&mut alone)
        .letters
        .extend([To::Server, To::Everyone, To::Player(PlayerId(2))].map(|to| (to, letter.clone())));
    (0..2).for_each(|_| alone.step());
    assert_eq!(
        desk(&mut alone).got_letters,
        [(Some(PlayerId(0)), letter.clone()), (None, letter.clone())]
    );

    let mut joining =
        GameLoop::new(postal().connect(Client::new(Link::new(rough(), 0).client()))).unwrap();
    desk(&mut joining).letters.push((To::Server, letter));
    joining.step();
    assert!(desk(&mut joining).errors[0].contains("there is no connection"));
}

#[test]
fn more_than_a_tick_can_take_wait_for_the_next_and_none_is_lost() {
    let mut test = start(postal, Conditions::default(), 0, 24);
    test.clients
        .iter_mut()
        .for_each(|it| desk(it).letters = vec![(To::Server, Letter(Vec::new(), None)); 380]);
    for _ in 0..10 {
        test.clients.iter_mut().for_each(|it| _ = it.advance(TICK));
    }
    test.run(20);
    assert_eq!(desk(&mut test.server).got_letters.len(), 24 * 380);
    assert_no_faults(&mut test);
}

#[test]
fn what_an_outage_has_held_up_all_arrives_and_its_sender_stays() {
    let mut test = start(postal, Conditions::round_trip_ms(60), 0, 1);
    for tick in 0..270 {
        let loss = if (120..240).contains(&tick) { 1.0 } else { 0.0 };
        test.link.set_conditions(Conditions::round_trip_ms(60).loss(loss));
        desk(&mut test.clients[0]).letters.extend(vec![(To::Server, Letter(Vec::new(), None)); 6]);
        test.run(1);
    }
    test.run(30);
    assert_eq!(desk(&mut test.server).got_letters.len(), 270 * 6);
}

#[test]
fn nobody_waits_behind_the_messages_of_others() {
    let mut test = start(postal, Conditions::default(), 0, 25);
    let quiet = player(&test.clients[24]);
    for (place, client) in test.clients.iter_mut().enumerate() {
        let count = if place < 24 { 380 } else { 1 };
        desk(client).letters = vec![(To::Server, Letter(Vec::new(), None)); count];
        (0..10).for_each(|_| _ = client.advance(TICK));
    }
    test.run(2);
    let got = &desk(&mut test.server).got_letters;
    assert!(got.len() < 24 * 190 && got.iter().any(|it| it.0 == Some(quiet)), "{}", got.len());
}

#[test]
fn unreliable_ones_that_cannot_go_soon_are_dropped() {
    let mut test = start(postal, Conditions::round_trip_ms(60), 0, 1);
    for tick in 0..150 {
        let shout = Shout(vec![200; 150], tick as f32);
        desk(&mut test.server).shouts = vec![(To::Everyone, shout); 6];
        test.run(1);
    }
    let got = &desk(&mut test.clients[0]).got_shouts;
    assert!(got.len() < 600 && got.last().unwrap().1 > 135.0, "{:?}", got.last().unwrap().1);
}

#[test]
fn watchers_hear_of_an_entitys_end_but_not_of_what_they_cannot_see() {
    let mut test = start(postal, Conditions::round_trip_ms(60), 0, 1);
    let spawn = |test: &mut Match, x| {
        edit(&mut test.server).spawn((Replicated::near(), Position(vec2(x, 0.0))))
    };
    let tell = |test: &mut Match, entity, number| {
        desk(&mut test.server).letters.push((To::Watchers(entity), Letter(vec![number], None)));
        test.run(10);
    };
    // Each is replaced in its slot by one on the other side of the view's edge.
    for (number, from, to) in [(0, 0.0, 5000.0), (1, 5000.0, 0.0)] {
        let old = spawn(&mut test, from);
        test.run(10);
        edit(&mut test.server).despawn(old);
        assert_eq!(spawn(&mut test, to).index(), old.index());
        tell(&mut test, old, number);
        tell(&mut test, old, 2);
    }
    let wanderer = spawn(&mut test, 0.0);
    test.run(10);
    let silent = test.clients.remove(0);
    test.run(45);
    tell(&mut test, wanderer, 3);
    edit(&mut test.server).insert(wanderer, Position(vec2(5000.0, 0.0)));
    test.run(2);
    tell(&mut test, wanderer, 4);
    test.clients.push(silent);
    test.run(60);
    let got = &desk(&mut test.clients[0]).got_letters;
    assert_eq!(Vec::from_iter(got.iter().map(|it| it.1.0[0])), [0, 3]);
}
