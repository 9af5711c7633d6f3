use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use engine_core::*;
use engine_net::*;

use crate::game::*;
use crate::tap::Tap;

/// The avatar is in the cell from 0 to 100. Things come into view up to 200, and stay up to 300.
fn cells() -> Game {
    let net = net().replicate::<Position3>(Sent::rounded(STEP).blended()).interest(100.0, 1);
    rules().plugin(net)
}

#[test]
fn an_entity_comes_into_view_at_one_distance_and_leaves_it_at_a_greater() {
    for axis in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z] {
        let mut test = start(cells, rough(), 1, 1);
        let thing = edit(&mut test.server).spawn((
            Replicated::near(),
            note("thing"),
            Position3(axis * 1e6),
        ));
        for (cells, is_seen) in
            [(3, false), (2, false), (1, true), (2, true), (3, false), (2, false), (0, true)]
        {
            edit(&mut test.server).insert(thing, Position3(50.0 + axis * 100.0 * cells as f32));
            test.run(25);
            assert_eq!(
                noted(&test.clients[0], "thing").is_some(),
                is_seen,
                "{cells} cells along {axis}"
            );
        }
    }
}

#[test]
fn the_view_goes_with_the_avatar_and_a_reference_finds_what_comes_back() {
    let mut test = start(cells, rough(), 2, 1);
    let world_of_server = edit(&mut test.server);
    let home = world_of_server.spawn((Replicated::near(), note("home"), Position::default()));
    world_of_server.spawn((
        Replicated::everywhere(),
        note("map"),
        Position::default(),
        Follows(home),
    ));
    let me = avatar(world_of_server, PlayerId(1)).unwrap();
    for (x, is_home_seen) in [(0.0, true), (-1000.0, false), (150.0, true), (3e38, false)] {
        edit(&mut test.server).insert(me, Position(vec2(x, 0.0)));
        test.run(30);
        let client = &test.clients[0];
        let target = world(client).get::<Follows>(noted(client, "map").unwrap()).unwrap().0;
        assert_eq!(Some(target).filter(|&it| world(client).contains(it)), noted(client, "home"));
        assert_eq!(noted(client, "home").is_some(), is_home_seen);
    }
}

#[test]
fn what_a_player_owns_or_has_no_place_is_seen_from_anywhere_and_what_is_private_by_nobody_else() {
    let mut test = start(cells, rough(), 3, 2);
    let (owner, far) = (Owner(player(&test.clients[0])), Position(vec2(9000.0, 0.0)));
    let world = edit(&mut test.server);
    world.spawn((Replicated::near(), note("far"), owner, far));
    world.spawn((Replicated::near(), note("fringe"), owner, Position(vec2(250.0, 0.0))));
    world.spawn((Replicated::owner_only(), note("hand"), owner, Position::default()));
    world.spawn((Replicated::near(), note("rules")));
    test.run(30);
    let seen = |client| ["far", "fringe", "hand", "rules"].map(|it| noted(client, it).is_some());
    assert_eq!(seen(&test.clients[0]), [true; 4]);
    assert_eq!(seen(&test.clients[1]), [false, false, false, true]);
}

#[test]
fn not_one_bit_of_what_a_player_may_not_see_is_sent() {
    // Whatever the secrets are and do, the packets to the client have the same length.
    let bytes_sent = |secrets: u64| {
        let fogged = || {
            rules().plugin(
                net().interest(100.0, 1).visible_if(|world, _, it| !world.has::<Drifts>(it)),
            )
        };
        let (link, bytes) =
            (Link::new(Conditions::round_trip_ms(100), 0), Arc::new(AtomicUsize::new(0)));
        let counter = Arc::clone(&bytes);
        let count = move |packet: &[u8]| {
            counter.fetch_add(packet.len(), Ordering::Relaxed);
            vec![packet.to_vec()]
        };
        let mut test = fill(tapped(fogged(), link, |end| Tap(end, count)), fogged, 1);
        let (mut rng, other, world) =
            (Rng::new(secrets), Owner(PlayerId(9)), edit(&mut test.server));
        let chest = world.spawn((Replicated::near(), other, Position::default()));
        let hidden = [
            world.spawn((Replicated::near(), Position(vec2(250.0, 0.0)))),
            world.spawn((Replicated::everywhere(), Drifts)),
            world.spawn((Replicated::owner_only(), other)),
            world.spawn((Position::default(),)),
        ];
        test.run(30);
        bytes.store(0, Ordering::Relaxed);
        for _ in 0..secrets {
            let world = edit(&mut test.server);
            hidden.iter().for_each(|&it| _ = world.insert(it, Health(rng.bits() as i32)));
            world.insert(chest, Gun(rng.bits() as u32));
            test.run(1);
        }
        test.run(100 - secrets);
        assert_eq!(crate::game::world(&test.clients[0]).len(), 2);
        bytes.load(Ordering::Relaxed)
    };
    assert!(bytes_sent(0) > 1000);
    assert_eq!(bytes_sent(0), bytes_sent(90));
}
