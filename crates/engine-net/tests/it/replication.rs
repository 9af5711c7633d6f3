use engine_core::*;
use engine_net::*;
use serde::{Deserialize, Serialize};

use crate::game::*;

#[test]
fn spawns_despawns_and_components_that_come_and_go_all_arrive_through_loss() {
    for seed in 0..6 {
        let mut test = start(game, rough().loss(0.2).duplication(0.1), seed, 1);
        let (mut rng, mut alive) = (Rng::new(seed), Vec::new());
        for number in 0..1500 {
            let world = edit(&mut test.server);
            let some = rng.pick(&alive).copied().unwrap_or(Entity::NOWHERE);
            match rng.range(0..7) {
                0 | 1 => alive.push(world.spawn((Replicated::near(), Note(format!("{number}"))))),
                2 => _ = world.despawn(some),
                3 => _ = world.insert(some, Health(rng.range(-1_000_000..1_000_000))),
                4 => _ = world.remove::<Health>(some),
                5 => _ = world.insert(some, Follows(*rng.pick(&alive).unwrap_or(&some))),
                _ => {
                    _ = if world.is_enabled(some) {
                        world.disable(some)
                    } else {
                        world.enable(some)
                    }
                }
            }
            alive.retain(|&it| world.contains(it));
            test.run(u64::from(number % 3 == 0));
        }
        test.join(game(), "Late").unwrap();
        test.run(120);
        let describe = |game_loop| {
            let world = world(game_loop);
            let name =
                |entity| world.get::<Note>(entity).filter(|_| world.is_enabled(entity)).cloned();
            let all = world.read::<(Entity, &Note)>().into_iter().map(|(entity, note)| {
                (
                    note.0.clone(),
                    world.get::<Health>(entity).copied(),
                    world.get(entity).map(|it: &Follows| name(it.0)),
                )
            });
            let mut all = Vec::from_iter(all);
            all.sort_by(|a, b| a.0.cmp(&b.0));
            all
        };
        assert!(describe(&test.server).len() > 80);
        test.clients.iter().for_each(|client| assert_eq!(describe(client), describe(&test.server)));
        assert_no_faults(&mut test);
    }
}

#[test]
fn a_reference_to_the_level_holds_and_what_a_start_system_replicates_is_not_doubled() {
    let level = || {
        let build = |world: &mut World, _: &mut Ctx| {
            let wall = world.spawn((note("wall"),));
            world.spawn((Replicated::near(), note("guard"), Follows(wall)));
        };
        rules().on_start(build).plugin(net())
    };
    let mut test = start(level, rough(), 0, 1);
    test.run(30);
    let client = &test.clients[0];
    assert_eq!(world(client).read::<&Note>().count(), 2);
    let follows = world(client).get::<Follows>(noted(client, "guard").unwrap());
    assert_eq!(follows.map(|it| it.0), noted(client, "wall"));
}

#[test]
fn an_owner_only_component_follows_its_owner() {
    let mut test = start(game, rough(), 0, 2);
    let ids = [0, 1].map(|it| player(&test.clients[it]));
    let chest = edit(&mut test.server).spawn((Replicated::near(), note("chest"), Gun(7)));
    for (owner, expected) in [(ids[0], [Some(Gun(7)), None]), (ids[1], [None, Some(Gun(7))])] {
        edit(&mut test.server).insert(chest, Owner(owner));
        test.run(30);
        let seen =
            |client: &GameLoop| world(client).get::<Gun>(noted(client, "chest").unwrap()).copied();
        assert_eq!([0, 1].map(|it| seen(&test.clients[it])), expected);
    }
    assert_eq!(world(&test.clients[0]).read::<&Gun>().with::<Avatar>().count(), 1);
}

fn drifter(test: &mut Match) -> Entity {
    edit(&mut test.server).spawn((
        Replicated::near(),
        note("d"),
        Position::default(),
        Velocity(vec2(90.0, 0.0)),
        Drifts,
    ))
}

fn drifter_x(test: &Match) -> f32 {
    world(&test.clients[0]).get::<Position>(noted(&test.clients[0], "d").unwrap()).unwrap().x
}

#[test]
fn what_moves_evenly_is_shown_where_it_was_and_stops_without_overshooting() {
    let mut test = start(game, rough().jitter_ms(20), 4, 1);
    test.run(120);
    let (entity, began) = (drifter(&mut test), test.server.simulation().time().tick());
    test.run(20);
    for _ in 0..600 {
        test.run(1);
        let expected = (session(&test.clients[0]).shown_tick - began as f64) as f32 * 3.0;
        assert!((drifter_x(&test) - expected).abs() < 0.1, "{} for {expected}", drifter_x(&test));
    }
    test.link.set_conditions(Conditions::round_trip_ms(150));
    test.run(10);
    edit(&mut test.server).remove::<Drifts>(entity);
    let end = world(&test.server).get::<Position>(entity).unwrap().x;
    for _ in 0..30 {
        test.run(1);
        assert!(drifter_x(&test) <= end + STEP);
    }
    assert!((drifter_x(&test) - end).abs() <= STEP);
}

#[test]
fn without_news_it_goes_on_for_a_fifth_of_a_second_and_no_longer() {
    let mut test = start(game, Conditions::default(), 0, 1);
    let entity = drifter(&mut test);
    test.run(60);
    let last = world(&test.server).get::<Position>(entity).unwrap().x;
    test.link.set_conditions(Conditions::default().loss(1.0));
    test.run(60);
    assert!(
        (drifter_x(&test) - (last + 90.0 * 0.2)).abs() < 0.5,
        "{} from {last}",
        drifter_x(&test)
    );
}

#[test]
fn what_jumps_or_starts_after_a_rest_is_not_shown_sliding_there() {
    let jump = |world: &mut World, ctx: &mut Ctx| {
        let entity = world.read::<Entity>().with::<Note>().first();
        match ctx.time.tick() {
            100 => _ = world.teleport(entity.unwrap(), vec2(1000.0, 0.0)),
            200 => _ = world.insert_all(entity.unwrap(), (Velocity(vec2(90.0, 0.0)), Drifts)),
            _ => {}
        }
    };
    let mut test = start(
        || rules().system(Phase::Late, jump).plugin(net()),
        Conditions::round_trip_ms(100).jitter_ms(25),
        0,
        1,
    );
    edit(&mut test.server).spawn((Replicated::near(), note("d"), Position::default()));
    test.run(20);
    let mut marks = 0;
    for _ in 0..220 {
        test.run(1);
        let shown = session(&test.clients[0]).shown_tick as f32;
        let expected = if shown < 100.0 { 0.0 } else { 1000.0 + 3.0 * (shown - 200.0).max(0.0) };
        assert!((drifter_x(&test) - expected).abs() < 0.1, "{} at {shown}", drifter_x(&test));
        marks += world(&test.clients[0]).read::<&Teleported>().count();
    }
    assert_eq!(marks, 1);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Board {
    heat: f32,
    exact: f32,
    names: Vec<String>,
}

#[test]
fn a_resource_arrives_with_each_field_rounded_as_it_was_told() {
    let with_board = || {
        let net = net().replicate_resource::<Board>(Sent::exact().field("heat", 0.25));
        rules().register::<Board>("board").plugin(net)
    };
    let mut test = start(with_board, rough(), 0, 1);
    let board = Board { heat: 0.6, exact: 0.6, names: vec!["Zoë".into(), String::new()] };
    edit(&mut test.server).insert_resource(board.clone());
    test.run(30);
    assert_eq!(world(&test.clients[0]).get_resource(), Some(&Board { heat: 0.5, ..board }));
    edit(&mut test.server).remove_resource::<Board>();
    test.run(30);
    assert_eq!(world(&test.clients[0]).get_resource::<Board>(), None);

    // And when it goes while the client is away.
    edit(&mut test.server).insert_resource(Board { heat: 0.0, exact: 0.0, names: Vec::new() });
    test.run(30);
    test.link.set_conditions(rough().loss(1.0));
    edit(&mut test.server).remove_resource::<Board>();
    test.run(7 * 30);
    assert!(world(&test.clients[0]).get_resource::<Board>().is_some());
    test.link.set_conditions(rough());
    test.run(150);
    assert_eq!(world(&test.clients[0]).get_resource::<Board>(), None);
}

#[test]
fn the_engines_looks_arrive_and_only_the_games_own_assets_are_asked_for() {
    const NAMES: [&str; 4] =
        ["art/ship.png", "../key.png", "/etc/key.png", "https://a.test/b.png?key=1"];
    let drawn = || {
        let dress = |world: &mut World, ctx: &mut Ctx| {
            for name in NAMES.iter().filter(|_| ctx.time.tick() == 1) {
                let shape = Shape::circle(4.0).fill(Color::hex(0x123456));
                world.spawn((
                    Replicated::near(),
                    Sprite::new(ctx.assets.id(name)),
                    shape,
                    Text::new("Hi"),
                ));
            }
        };
        let net = net().replicate::<Sprite>(Sent::exact()).replicate::<Shape>(Sent::exact());
        rules().system(Phase::Update, dress).plugin(net.replicate::<Text>(Sent::exact()))
    };
    let mut test = start(drawn, rough(), 0, 1);
    test.run(30);
    let looks = |it| Vec::from_iter(world(it).read::<(&Sprite, &Shape, &Text)>());
    assert_eq!((looks(&test.clients[0]).len(), looks(&test.clients[0])), (4, looks(&test.server)));
    let asked = NAMES.map(|name| test.clients[0].simulation().assets().name(AssetId::of(name)));
    assert_eq!(asked, [Some(NAMES[0]), None, None, None]);
}

#[test]
fn a_component_too_large_for_a_packet_is_reported_and_the_rest_arrives() {
    let mut test = start(game, Conditions::default(), 0, 1);
    edit(&mut test.server).spawn((Replicated::near(), Health(41), Note("n".repeat(2000))));
    test.allow_faults().run(10);
    assert!(world(&test.clients[0]).read::<&Health>().into_iter().any(|it| it.0 == 41));
    let faults = test.server.take_faults();
    assert!(
        faults.len() == 1 && faults[0].to_string().contains("Note` is not being sent"),
        "{faults:?}"
    );
}

#[test]
fn only_the_systems_that_are_named_run_on_a_client() {
    fn count(world: &mut World, _: &mut Ctx) {
        world.resource_mut::<Health>().0 += 1;
    }
    for is_named in [false, true] {
        let counting = || {
            let net = if is_named { net().everywhere("count") } else { net() };
            rules().resource(Health(0)).system(Phase::Input, count).plugin(net)
        };
        let test = start(counting, Conditions::default(), 0, 1);
        let ticks = test.clients[0].simulation().time().tick() as i32;
        assert_eq!(world(&test.clients[0]).resource::<Health>().0, ticks * i32::from(is_named));
    }
}

#[test]
fn a_mistake_in_the_declarations_is_refused_by_name() {
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Vague {
        Number(u8),
    }
    let vague = || rules().register::<Vague>("vague");
    for (game, words) in [
        (rules(), "needs the plugin `Net`"),
        (
            rules().plugin(net().replicate::<Board>(Sent::exact())),
            "Board` cannot be replicated: it has no name",
        ),
        (vague().plugin(net().replicate::<Vague>(Sent::exact())), "Take `untagged`"),
        (rules().plugin(net().replicate::<Health>(Sent::exact())), "Health` is replicated twice"),
        (rules().plugin(net().replicate::<Rotation>(Sent::rounded(f32::NAN))), "not finite"),
        (rules().plugin(net().replicate_resource::<Note>(Sent::exact().owner_only())), "no owner"),
        (rules().plugin(net().interest(0.0, 1)), "cells of 0"),
        (rules().plugin(net().max_rewind(9.0)), "Give 0 to 2"),
        (rules().plugin(net().forward("a").forward("a")), "declared twice"),
        (rules().plugin(net().forward("engine.net.join")), "the engine's own"),
        (rules().plugin(net().everywhere("drfit")), "no running system \"drfit\""),
        (game().tick_rate(1000), "240 ticks a second"),
    ] {
        let client = Client::new(Link::new(Conditions::default(), 0).client());
        let error = GameLoop::new(game.connect(client)).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
