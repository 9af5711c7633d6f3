//! What the `Maps` plugin spawns.

use std::f32::consts::FRAC_PI_2;

use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;
use crate::tilemaps::of_layers;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Guard {
    speed: f32,
    friend: Option<Entity>,
    posts: Vec<Entity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u32);

fn object(
    class: &'static str,
    id: &'static str,
    properties: &[(&'static str, Value)],
) -> MapObject {
    let mut object = MapObject::new(class, ObjectShape::Point);
    object.id = id.into();
    properties.iter().for_each(|(key, value)| _ = object.properties.set(*key, value.clone()));
    object
}

/// Its one layer is moved by (10, 20).
fn level(objects: impl IntoIterator<Item = MapObject>) -> Tilemap {
    let (mut tilemap, mut layer) = (Tilemap::new(), MapLayer::new("things", Vec2::splat(16.0)));
    let tiles = tilemap.add_sheet("tiles.png", uvec2(16, 16), uvec2(2, 1));
    tilemap.def_mut(tiles[1]).unwrap().offset = vec2(0.0, 4.0);
    layer.offset = vec2(10.0, 20.0);
    layer.objects.extend(objects);
    of_layers(tilemap, [layer])
}

fn without_a_map(maps: Maps, tilemap: Tilemap) -> Game {
    let mut pack = PrefabPack::new("things");
    let guard = Prefab::new().with(Guard { speed: 1.0, ..Guard::default() }).with(Health(5));
    let guard = guard.present(Sprite::new(pack.asset("guard.png")).z(1.0));
    let guard = guard.child("hat", Prefab::new().with(Offset::at(vec2(0.0, -8.0))));
    let zone = Prefab::new().with(FitToObject).with(Shape::rect(Vec2::ONE));
    let pack = pack.prefab("guard", guard).prefab("coin", Prefab::new()).prefab("zone", zone);
    let game = game().register::<Guard>("test.guard").register::<Health>("test.health");
    game.plugin(maps).prefabs(pack).asset("level", tilemap)
}

/// The map is at (1000, 0).
fn enter(world: &mut World, ctx: &mut Ctx) {
    world.spawn((Position(vec2(1000.0, 0.0)), Map::new(ctx.assets.id("level"))));
}

fn with(objects: impl IntoIterator<Item = MapObject>) -> Game {
    without_a_map(Maps::default(), level(objects)).on_start(enter)
}

fn started(game: Game) -> Simulation {
    let mut simulation = simulate(game);
    simulation.run(1);
    simulation
}

fn find(world: &World, id: &str) -> Entity {
    world.read::<(Entity, &MapObject)>().into_iter().find(|it| it.1.id == id).unwrap().0
}

fn faults(simulation: &mut Simulation) -> Vec<String> {
    simulation.take_faults().iter().map(ToString::to_string).collect()
}

fn the_map(world: &mut World) -> &mut Map {
    world.query::<&mut Map>().into_iter().next().unwrap()
}

#[test]
fn an_entity_is_at_the_middle_of_what_the_editor_shows() {
    let mut objects = ["point", "turned", "tile", "path"].map(|id| object("guard", id, &[]));
    objects[0].position = vec2(3.0, 4.0);
    objects[1].place(vec2(100.0, 100.0), Vec2::ZERO, vec2(40.0, 10.0), FRAC_PI_2);
    objects[2].place(vec2(64.0, 64.0), Vec2::Y, vec2(32.0, 32.0), 0.0);
    objects[2].tile = MapTile::new(1);
    (objects[3].position, objects[3].shape) =
        (vec2(5.0, 5.0), ObjectShape::Polyline(vec![Vec2::X]));
    let simulation = started(with(objects));
    let (world, origin) = (simulation.world(), vec2(1010.0, 20.0));
    let at = |entity| (world.get::<Position>(entity).unwrap().0 - origin).round();
    // The tile is at twice its size, and so is its offset of 4.
    let expected = [vec2(3.0, 4.0), vec2(95.0, 120.0), vec2(80.0, 56.0), vec2(5.0, 5.0)];
    assert_eq!(["point", "turned", "tile", "path"].map(|id| at(find(world, id))), expected);
    assert_eq!(at(world.children(find(world, "turned")).next().unwrap()), vec2(103.0, 120.0));
    let path = world.get::<MapObject>(find(world, "path")).unwrap();
    assert_eq!(Vec::from_iter(path.points()), [origin + vec2(6.0, 5.0)]);
}

#[test]
fn properties_set_fields_by_their_names_or_in_full() {
    let short =
        object("guard", "1", &[("Speed", 2.5.into()), ("health", 9.into()), ("z", 4.into())]);
    let full = [
        ("test.guard.speed", 3.into()),
        ("engine.velocity.x", 6.into()),
        ("engine.velocity.y", 7.into()),
    ];
    let unset = object("guard", "3", &[("speed", Value::None), ("note.mood", "calm".into())]);
    let mut simulation = started(with([short, object("guard", "2", &full), unset]));
    assert_eq!(faults(&mut simulation), [""; 0]);
    let world = simulation.world();
    let speeds = ["1", "2", "3"].map(|id| world.get::<Guard>(find(world, id)).unwrap().speed);
    assert_eq!(speeds, [2.5, 3.0, 1.0]);
    assert_eq!(world.get(find(world, "1")), Some(&Health(9)));
    assert_eq!(world.get(find(world, "2")), Some(&Velocity(vec2(6.0, 7.0))));
}

#[test]
fn a_property_that_does_not_fit_is_reported_and_the_others_are_kept() {
    let properties = [
        ("speed", "fast".into()),
        ("health", 9.into()),
        ("test.gaurd.speed", 1.into()),
        ("friend", MapObject::reference("99")),
    ];
    let mut simulation = started(with([object("guard", "7", &properties)]));
    let faults = faults(&mut simulation);
    assert_eq!(faults.len(), 3, "{faults:#?}");
    says(&faults[0], &["\"test.gaurd.speed\"", "Did you mean \"test.guard\"?"]);
    says(&faults[1], &["map \"level\", layer \"things\", object \"7\"", "\"speed\"", "fast"]);
    says(&faults[2], &["\"friend\"", "no object \"99\""]);
    let guard = simulation.world().read::<(&Guard, &Health)>().first().unwrap();
    assert_eq!((guard.0.speed, guard.1), (1.0, &Health(9)));
}

#[test]
fn references_become_entities_in_a_ring_in_lists_and_to_mere_scenery() {
    let to = MapObject::reference;
    let mut post = object("", "3", &[]);
    post.tile = MapTile::new(0);
    let first =
        object("guard", "1", &[("friend", to("2")), ("posts", vec![to("3"), to("1")].into())]);
    let mut harness =
        Harness::new(with([first, object("guard", "2", &[("friend", to("1"))]), post]));
    harness.check_saves(3).unwrap();
    let world = harness.run(1).world();
    let [one, two, post] = ["1", "2", "3"].map(|id| find(world, id));
    assert_eq!(
        world.get(one),
        Some(&Guard { speed: 1.0, friend: Some(two), posts: vec![post, one] })
    );
    assert_eq!(world.get::<Guard>(two).unwrap().friend, Some(one));
    assert_eq!(world.get::<MapObject>(two).unwrap().properties.get("friend"), Some(&one.into()));
}

#[test]
fn a_class_with_no_prefab_is_reported_once_and_still_has_its_entity() {
    let objects = || [object("gaurd", "1", &[]), object("gaurd", "2", &[]), object("", "3", &[])];
    let mut simulation = started(with(objects()));
    let reported = faults(&mut simulation);
    assert_eq!((reported.len(), simulation.world().read::<&MapObject>().count()), (1, 3));
    says(
        &reported[0],
        &["no prefab for its class \"gaurd\"", "Did you mean \"guard\"?", "Maps::plain"],
    );

    let quiet = without_a_map(Maps::default().plain(["gaurd"]), level(objects())).on_start(enter);
    assert_eq!(faults(&mut started(quiet)), [""; 0]);
}

#[test]
fn a_tile_is_drawn_once_by_the_map_by_its_entity_or_as_its_prefab() {
    let mut objects =
        [object("", "bush", &[]), object("coin", "coin", &[]), object("guard", "guard", &[])];
    objects.iter_mut().for_each(|object| object.tile = MapTile::new(0).flip_x(true));
    for headless in [true, false] {
        let mut simulation = started(with(objects.clone()).headless(headless));
        assert_eq!(
            objects.each_ref().map(|it| the_map(simulation.world_mut()).draws(it)),
            [true, false, false]
        );
        let world = simulation.world();
        let worn = world.read::<&MapObject>().into_iter().map(|it| (it.id.as_str(), it.visible));
        assert_eq!(Vec::from_iter(worn), [("coin", true), ("guard", false)]);
        assert_eq!(
            world.get::<Sprite>(find(world, "guard")).map(|it| it.flip_x),
            (!headless).then_some(true)
        );
    }
}

#[test]
fn looks_take_the_depth_of_their_layer_and_if_they_ask_the_size_of_their_object() {
    let (mut zone, mut sign) = (object("zone", "1", &[]), object("", "2", &[]));
    zone.size = vec2(48.0, 32.0);
    sign.shape = ObjectShape::text("Exit", 12.0, Color::BLACK, Vec2::ZERO);
    sign.place(Vec2::ZERO, Vec2::ZERO, vec2(40.0, 20.0), 0.0);
    let mut simulation = simulate(with([zone, sign]));
    the_map(simulation.world_mut()).z = 30.0;
    simulation.run(1);
    let world = simulation.world();
    assert_eq!(world.read::<&Shape>().first(), Some(&Shape::rect(vec2(48.0, 32.0)).z(30.0)));
    let text = Text::new("Exit").size(12.0).color(Color::BLACK).anchor(Vec2::ZERO).z(30.0);
    assert_eq!(
        world.read::<(&Position, &Text)>().first(),
        Some((&Position(vec2(1010.0, 20.0)), &text))
    );
}

#[test]
fn what_was_spawned_goes_its_own_way_and_leaves_with_its_map_or_scene() {
    let game = without_a_map(Maps::default(), level([object("guard", "1", &[])]));
    let leave = |_: &mut World, ctx: &mut Ctx| {
        if ctx.time.tick() == 3 {
            ctx.scenes.pop();
        }
    };
    let scene = Scene::new("play").on_enter(enter).system(Phase::Update, leave);
    let mut simulation = started(game.scene(scene).start_in("play"));
    let guard = find(simulation.world(), "1");
    simulation.world_mut().teleport(guard, Vec2::ONE);
    simulation.run(1);
    assert_eq!(simulation.world().get(guard), Some(&Position(Vec2::ONE)));

    let mut world = simulation.world().clone();
    world.despawn(world.parent(guard).unwrap());
    simulation.run(2);
    assert!(world.is_empty() && simulation.world().is_empty());
}

#[test]
fn nothing_is_spawned_twice_after_a_restore_or_a_load_until_the_game_asks() {
    let game = || {
        with([object("coin", "1", &[]), object("coin", "2", &[])]).system(
            Phase::Update,
            |world, ctx| {
                ctx.count("spawnings", ctx.events.read::<MapSpawned>().len() as _);
                let kept = |it: &MapSpawned| world.children(it.map).count() == 2;
                assert!(ctx.events.read::<MapSpawned>().iter().all(kept));
            },
        )
    };
    let coins = |simulation: &mut Simulation| {
        simulation.run(2);
        simulation.world().read::<&MapObject>().count()
    };
    let mut simulation = simulate(game());
    let before = simulation.snapshot();
    assert_eq!(coins(&mut simulation), 2);
    simulation.restore(&before);
    assert_eq!(coins(&mut simulation), 2);
    let taken = find(simulation.world(), "1");
    simulation.world_mut().despawn(taken);

    let mut loaded = simulate(game());
    loaded.load(&simulation.record().unwrap(), &Load::strict()).unwrap();
    assert_eq!(coins(&mut loaded), 1);
    the_map(loaded.world_mut()).respawn();
    assert_eq!(coins(&mut loaded), 2);
    assert_eq!(loaded.counters().get("spawnings"), Some(1));
}

#[test]
fn another_level_takes_the_place_of_the_first_ones_objects() {
    let (mut tilemap, mut two) =
        (level([object("guard", "1", &[])]), MapLevel::new("two", Vec2::ONE));
    two.layers.push(MapLayer::new("things", Vec2::ONE));
    two.layers[0].objects.push(object("coin", "2", &[]));
    tilemap.add_level(two);
    let mut simulation = started(without_a_map(Maps::default(), tilemap).on_start(enter));
    the_map(simulation.world_mut()).level = Some("two".into());
    simulation.run(1);
    let ids = simulation.world().read::<&MapObject>().into_iter().map(|it| it.id.as_str());
    assert_eq!((Vec::from_iter(ids), simulation.world().len()), (vec!["2"], 2));
}

#[test]
fn a_wrong_name_of_a_level_a_layer_or_something_solid_is_reported() {
    let fault = |change: fn(&mut Map)| {
        let mut simulation = simulate(with([]));
        change(the_map(simulation.world_mut()));
        simulation.run(3);
        let [fault] = faults(&mut simulation).try_into().unwrap();
        fault
    };
    says(
        fault(|map| map.level = Some("One".into())),
        &["no level \"One\"", "Did you mean \"one\"?"],
    );
    says(fault(|map| map.clear("thing", IVec2::ZERO)), &["\"thing\"", "Did you mean \"things\"?"]);
    says(
        fault(|map| *map = map.clone().solid("thinks")),
        &["\"thinks\" to make solid", "\"things\"?"],
    );
}

#[test]
fn an_object_that_is_nowhere_or_has_no_room_is_reported_and_leaves_nothing() {
    let mut lost = object("guard", "1", &[]);
    lost.position = Vec2::NAN;
    let objects = [lost, object("guard", "2", &[]), object("guard", "3", &[])];
    let mut simulation = started(with(objects).capacity(4));
    let faults = faults(&mut simulation);
    says(&faults[0], &["object \"1\"", "not spawned", "NaN"]);
    says(&faults[1], &["object \"3\"", "not spawned"]);
    assert_eq!(simulation.world().len(), 3);
}

#[test]
fn in_a_layer_that_is_sorted_by_y_a_prefab_gets_the_z_of_its_feet() {
    // The level is 480 high, and the feet are at 20 + 90 + 10.
    let mut guard = object("guard", "1", &[]);
    (guard.position.y, guard.size) = (90.0, Vec2::splat(20.0));
    let mut tilemap = level([guard]);
    tilemap.level_mut(0).unwrap().layers[0].properties.set("y_sort", true);
    let simulation =
        started(without_a_map(Maps::default(), tilemap).on_start(enter).headless(false));
    assert_eq!(simulation.world().read::<&Sprite>().first().unwrap().z, 1.0 + 0.25);
}
