//! A connected game, with the host and with physics.

use engine_core::*;
use engine_net::*;
use engine_physics::*;

/// A platformer on a map, whose floor and coin are objects of it.
fn game() -> Game {
    let mut floor = MapObject::new("solid", ObjectShape::Rect);
    (floor.position, floor.size) = (vec2(0.0, 100.0), vec2(8000.0, 20.0));
    let (mut tilemap, mut level) = (Tilemap::new(), MapLevel::new("hall", vec2(64.0, 64.0)));
    let things = level.layers.push_mut(MapLayer::new("things", vec2(16.0, 16.0)));
    things.objects.extend([floor, MapObject::new("coin", ObjectShape::Point)]);
    tilemap.add_level(level);

    let welcome = |world: &mut World, ctx: &mut Ctx| {
        for &Joined(player) in ctx.events.read() {
            let hero = world.spawn((Replicated::near(), Avatar(player), Position::default()));
            world.insert_all(
                hero,
                (Collider::circle(8.0), Character::default(), Platformer::default()),
            );
        }
    };
    let run = |world: &mut World, step: &mut Step| {
        let motor = world.get_mut::<Platformer>(step.entity).unwrap();
        motor.run(1.0);
        motor.jump(step.tick % 90 < 10);
        predict_character(world, step.entity, step.dt).unwrap();
    };
    let net = Net::new()
        .replicate::<Position>(Sent::exact().predicted())
        .replicate::<Velocity>(Sent::exact().predicted())
        .replicate::<Character>(Sent::exact().predicted())
        .replicate::<Platformer>(Sent::exact().predicted())
        .replicate::<Collider>(Sent::exact())
        .replicate::<Shape>(Sent::exact())
        .predict(run);
    let coin = Prefab::new().with(Replicated::near()).with(Shape::circle(4.0));
    Game::new("Hall")
        .plugin(Maps::default())
        .plugin(Physics::default())
        .asset("hall", tilemap)
        .prefabs(PrefabPack::new("loot").prefab("coin", coin))
        .on_start(|world, ctx| {
            _ = world.spawn((Position::default(), Map::new(ctx.assets.id("hall"))))
        })
        .system(Phase::Update, welcome)
        .plugin(net.everywhere(Maps::SYSTEM).everywhere(Physics::SYSTEM))
}

#[test]
fn a_character_is_predicted_on_a_map_whose_replicated_objects_are_there_once() {
    let mut test = Match::new(game(), Conditions::round_trip_ms(150), 0).unwrap();
    test.join(game(), "Ada").unwrap();
    test.run(600);
    let world = test.clients[0].simulation().world();
    let at = world.get::<Position>(Net::my_avatar(world).unwrap()).unwrap();
    assert!(at.x > 1400.0 && at.y < 100.0, "{at:?}");
    assert_eq!((world.resource::<Session>().corrections, world.read::<&Shape>().count()), (0, 1));
    assert!(test.clients[0].take_faults().is_empty() && test.server.take_faults().is_empty());
}

#[test]
#[cfg(feature = "save")]
fn a_client_runs_headless_against_its_own_server_and_is_neither_recorded_nor_loaded() {
    let client = crate::program::program(|args| {
        let server = Match::new(game(), Conditions::round_trip_ms(50), 0)?;
        engine_app::App::new(game().connect(Client::new(server.into_transport()))).args(args).run()
    });
    assert!(client.run("--headless --ticks 90").last_line().starts_with("tick=90 "));
    for flag in ["--record", "--replay", "--resume", "--save", "--load"] {
        client
            .run(&format!("--headless --ticks 1 {flag} file"))
            .assert_refused(&[flag, "connected game"]);
    }
}
