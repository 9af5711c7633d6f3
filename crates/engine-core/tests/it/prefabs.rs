//! Packs in code: inheritance, children and the ways to spawn.

use allocation_counter::measure;
use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Health {
    pub(crate) now: u32,
    pub(crate) most: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub(crate) at: Entity,
}

pub(crate) const HEALTHY: Health = Health { now: 10, most: 10 };

/// The pack comes before the names, which must not matter.
pub(crate) fn game_with(pack: PrefabPack) -> Game {
    game().prefabs(pack).register::<Health>("test.health").register::<Aim>("test.aim")
}

pub(crate) fn map<const N: usize>(entries: [(&'static str, Value); N]) -> Value {
    Value::Map(entries.map(|(key, value)| (key.into(), value)).into())
}

fn units() -> PrefabPack {
    let barrel = Prefab::new().with(Offset::at(vec2(4.0, 0.0)));
    let turret = Prefab::new().with(Position(vec2(0.0, -8.0))).with(HEALTHY);
    let turret = turret.set("test.aim", "at", "barrel").child("barrel", barrel);
    let tank = Prefab::extending("unit")
        .set("test.health", "most", 40)
        .set("test.aim", "at", "turret/barrel")
        .child("turret", Prefab::extending("turret"))
        .child("smoke", Prefab::new().set("test.aim", "at", "../turret").disabled(true));
    PrefabPack::new("units")
        .prefab("tank", tank)
        .prefab(
            "unit",
            Prefab::new().with(Position::default()).with(Velocity(Vec2::X)).with(HEALTHY),
        )
        .prefab("turret", turret)
}

fn world_of(game: Game) -> World {
    simulate(game).world().clone()
}

fn parts<const N: usize>(world: &World, root: Entity) -> [Entity; N] {
    world.descendants(root).collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn fields_merge_and_components_and_children_can_be_changed_or_removed_from_another_pack() {
    let wreck = Prefab::extending("tank")
        .set("test.health", "now", 0)
        .remove::<Velocity>()
        .remove_child("smoke")
        .child("turret", Prefab::new().set("test.health", "now", 1));
    let first = game().prefabs(PrefabPack::new("wrecks").prefab("wreck", wreck));
    let mut world = world_of(
        first.prefabs(units()).register::<Health>("test.health").register::<Aim>("test.aim"),
    );
    assert!(world.prefabs().eq(["tank", "turret", "unit", "wreck"]));

    let wreck = world.spawn_prefab("wreck", ());
    let [turret, _barrel] = parts(&world, wreck);
    assert_eq!(world.get(wreck), Some(&Health { now: 0, most: 40 }));
    assert_eq!(world.get(turret), Some(&Health { now: 1, most: 10 }));
    assert!(!world.has::<Velocity>(wreck));

    let tank = world.spawn_prefab("tank", ());
    let [_smoke, turret, _barrel] = parts(&world, tank);
    assert_eq!((world.get(turret), world.get(tank)), (Some(&HEALTHY), Some(&Velocity(Vec2::X))));
}

#[test]
fn a_child_that_extends_a_prefab_replaces_the_inherited_one() {
    let odd = Prefab::extending("tank").set("test.aim", "at", ".");
    let odd = odd.child("turret", Prefab::extending("unit"));
    let mut world = world_of(game_with(units().prefab("odd", odd)));
    let odd = world.spawn_prefab("odd", ());
    let [_smoke, turret] = parts(&world, odd);
    assert!(world.has::<Velocity>(turret) && !world.has::<Aim>(turret));
    assert_eq!(world.get(odd), Some(&Aim { at: odd }));
}

#[test]
fn one_variant_replaces_another_while_the_fields_of_a_struct_or_a_variant_merge() {
    let size = || map([("size", Value::of(&vec2(8.0, 4.0)).unwrap())]);
    let disc = Prefab::new()
        .set("engine.shape", "geometry", map([("Circle", map([("radius", 3.into())]))]))
        .set("engine.shape", "stroke", map([("width", 2.into())]));
    let slab = Prefab::extending("disc")
        .set("engine.shape", "geometry", map([("Rect", size())]))
        .set("engine.shape", "stroke", map([("color", "#000".into())]));
    let rounded = map([("Rect", map([("corner_radius", 1.into())]))]);
    let pill = Prefab::extending("slab").set("engine.shape", "geometry", rounded);
    let pack =
        PrefabPack::new("shapes").prefab("disc", disc).prefab("slab", slab).prefab("pill", pill);
    let mut world = world_of(game_with(pack));
    let [disc, pill] = ["disc", "pill"].map(|name| world.spawn_prefab(name, ()));
    assert_eq!(world.get(disc), Some(&Shape::circle(3.0).stroke(2.0, Color::WHITE)));
    let expected = Shape::rounded_rect(vec2(8.0, 4.0), 1.0).stroke(2.0, Color::BLACK);
    assert_eq!(world.get(pill), Some(&expected));
}

#[test]
fn children_are_placed_by_the_overridden_root_and_entity_fields_lead_within_each_copy() {
    let mut world = world_of(game_with(units()));
    for x in [100.0, 200.0] {
        let tank = world.spawn_prefab("tank", (Position(vec2(x, 50.0)), Scale::uniform(2.0)));
        let [smoke, turret, barrel] = parts(&world, tank);
        assert_eq!(world.get(barrel), Some(&Position(vec2(x + 8.0, 34.0))));
        let aims = [tank, turret, smoke].map(|entity| world.get::<Aim>(entity).unwrap().at);
        assert_eq!(aims, [barrel, barrel, turret]);
        assert_eq!([smoke, turret].map(|entity| world.is_enabled(entity)), [false, true]);
    }
}

#[test]
fn a_spawn_can_be_disabled_or_under_a_parent() {
    let mut world = world_of(game_with(units()));
    let ship = world.spawn((Position(vec2(10.0, 10.0)),));
    let spawn = Spawn::of("tank").under(ship).disabled();
    let tank = world.spawn_prefab(spawn, (Position(vec2(1.0, 0.0)),));
    assert_eq!((world.parent(tank), world.read::<Entity>().count()), (Some(ship), 1));

    world.enable(tank);
    let [smoke, _turret, barrel] = parts(&world, tank);
    assert_eq!(world.get(barrel), Some(&Position(vec2(15.0, 2.0))));
    assert!(!world.is_enabled(smoke));
}

#[test]
fn fields_at_a_spawn_merge_into_the_root_and_their_assets_are_asked_for() {
    let start = |world: &mut World, _: &mut Ctx| {
        let enemy = world.spawn(());
        let fields = map([
            ("test.health", map([("now", 3.0.into())])),
            ("test.aim", map([("at", enemy.into())])),
            ("engine.sprite", map([("image", "boss.png".into())])),
        ]);
        let tank = world.spawn_prefab(Spawn::of("tank").fields(fields), ());
        note(world, [enemy, tank]);
    };
    let simulation = simulate(game_with(units()).on_start(start));
    let (world, [enemy, tank]) = (simulation.world(), notes::<[Entity; 2]>(&simulation)[0]);
    assert_eq!(world.get(tank), Some(&Health { now: 3, most: 40 }));
    assert_eq!(world.get(tank), Some(&Aim { at: enemy }));
    assert_eq!(simulation.assets().name(AssetId::of("boss.png")), Some("boss.png"));
}

#[test]
fn an_asset_inside_a_tagged_enum_is_asked_for_too() {
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Loot {
        Map { picture: AssetId },
    }
    let chest = Prefab::new().set("test.loot", "kind", "Map").set("test.loot", "picture", "x.png");
    let game = game_with(PrefabPack::new("loot").prefab("chest", chest));
    let simulation = simulate(game.register::<Loot>("test.loot"));
    assert!(simulation.assets().loading().map(|(_, name)| name).eq(["x.png"]));
}

#[test]
fn a_spawn_that_is_refused_changes_nothing() {
    let mut world = world_of(game_with(units()).capacity(7));
    let gone = world.spawn(());
    world.despawn(gone);
    let before = world.state_hash();
    let fields =
        |name, field, value: Value| Spawn::of("tank").fields(map([(name, map([(field, value)]))]));
    for (spawn, parts) in [
        (Spawn::of("tnak"), &["\"tnak\"", "Did you mean \"tank\"?"][..]),
        (Spawn::of("tank").under(gone), &["despawned"]),
        (Spawn::of("tank").fields(7.into()), &["map of components"]),
        (fields("test.helth", "now", 1.into()), &["Did you mean \"test.health\"?"]),
        (fields("test.health", "nw", 1.into()), &["test.health", "Did you mean \"now\"?"]),
        (fields("test.aim", "at", "turet".into()), &["Did you mean \"turret\"?"]),
        (fields("engine.text", "size", (-1).into()), &["font size is -1"]),
        (fields("engine.sprite", "image", "../../key.png".into()), &["leads out"]),
    ] {
        says(world.try_spawn_prefab(spawn, ()).unwrap_err(), parts);
    }
    says(world.try_spawn_prefab("tank", (Rotation(f32::NAN),)).unwrap_err(), &["Rotation"]);
    assert_eq!(world.state_hash(), before);

    world.spawn_prefab("tank", ());
    let before = world.state_hash();
    assert_eq!(world.try_spawn_prefab("tank", ()), Err(WorldError::Full { capacity: 7 }));
    assert_eq!(world.state_hash(), before);
    world.spawn_prefab("turret", ());
    says(panic_of(|| world.spawn_prefab("turret", ())), &["cannot spawn", "capacity of 7"]);
}

#[test]
fn a_queued_spawn_joins_its_scene_and_one_that_fails_is_a_fault() {
    let enter = |_: &mut World, ctx: &mut Ctx| {
        ctx.commands.spawn_prefab("turret", (Position(Vec2::ONE),));
        ctx.commands.spawn_prefab(format!("tank {}", 2), ());
    };
    let game = game_with(units()).scene(Scene::new("war").on_enter(enter)).start_in("war");
    let mut simulation = simulate(game);
    let world = simulation.world();
    let scenes: Vec<_> = world.read::<Entity>().into_iter().map(|it| world.scene_of(it)).collect();
    assert_eq!(scenes, [Some("war"); 2]);
    says(&simulation.take_faults()[0], &["\"tank 2\"", "Did you mean \"tank\"?"]);
}

#[test]
fn warm_spawns_allocate_nothing() {
    let mut pack = units();
    let sprite = Sprite::new(pack.asset("tank.png"));
    let pack = pack.prefab("shown", Prefab::extending("tank").present(sprite));
    let churn = |world: &mut World, ctx: &mut Ctx| {
        world.clear();
        for _ in 0..50 {
            world.spawn_prefab("shown", (Position(ctx.rng.direction()),));
            ctx.commands.spawn_prefab(Spawn::of("unit").disabled(), ());
        }
    };
    let mut simulation = simulate(game_with(pack).headless(false).system(Phase::Update, churn));
    simulation.run(3);
    assert_eq!(measure(|| simulation.run(10)).count_total, 0);
    assert_eq!(simulation.world().len(), 250);
}

#[test]
fn a_chain_as_long_as_a_pack_allows_resolves_on_a_small_stack() {
    let last = PrefabPack::MAX_PREFABS - 1;
    let link = |pack: PrefabPack, at| {
        pack.prefab(format!("{at:05}"), Prefab::extending(format!("{:05}", at + 1)))
    };
    let pack = (0..last).fold(PrefabPack::new("chain"), link);
    let pack = pack.prefab(last.to_string(), Prefab::new().with(HEALTHY));
    let small = std::thread::Builder::new().stack_size(256 << 10);
    let mut world = small.spawn(|| world_of(game_with(pack))).unwrap().join().unwrap();
    let first = world.spawn_prefab("00000", ());
    assert_eq!(world.get(first), Some(&HEALTHY));
}

#[test]
fn a_packs_hash_follows_what_is_simulated_and_not_how_it_is_written_or_shown() {
    let content = |prefab: Prefab| {
        let game = game_with(PrefabPack::new("things").prefab("thing", prefab));
        let before = game.identity();
        assert_eq!(GameLoop::new(game).unwrap().simulation().identity(), &before);
        assert_eq!(before.content[0].0, "things");
        before.content[0].1
    };
    let thing = || Prefab::new().with(HEALTHY).with(Rotation(1.0)).present(Text::new("a"));
    let reworded = Prefab::new().present(Shape::circle(2.0)).with(Rotation(1.0));
    let reworded = reworded.set("test.health", "most", 10.0).set("test.health", "now", 10);
    assert_eq!(content(thing()), content(reworded));

    let mut hashes = [
        thing(),
        thing().set("test.health", "now", 9),
        thing().with(OnScreen),
        thing().disabled(true),
        thing().child("a", Prefab::new()),
        thing().child("b", Prefab::new()),
        thing().child("a", Prefab::new()).set("test.aim", "at", "a"),
        thing().child("a", Prefab::new()).set("test.aim", "at", "."),
    ]
    .map(content);
    hashes.sort_unstable();
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn the_engines_components_need_only_what_has_no_default() {
    let image = map([("image", "hero.png".into())]);
    assert_eq!(image.to(), Ok(Sprite::new(AssetId::of("hero.png"))));
    assert_eq!(map([("content", "Hi".into())]).to(), Ok(Text::new("Hi")));
    assert_eq!(map([]).to(), Ok(Camera::default()));
    assert_eq!(map([("seconds", 2.into())]).to(), Ok(Timer::once(2.0)));
    says(map([("seconds", 0.into())]).to::<Timer>().unwrap_err(), &["seconds", "above zero"]);
}

#[test]
fn a_colour_is_written_as_css_writes_it() {
    let (orange, faint) = (Color::rgb(255, 136, 0), Color::rgba(0, 17, 34, 51));
    assert_eq!(Value::of(&[orange, faint]), Value::of(&["#ff8800", "#00112233"]));
    for (text, colour) in [("#FF8800", orange), ("#f80", orange), ("#0123", faint)] {
        assert_eq!(Value::from(text).to(), Ok(colour));
    }
    for text in ["ff8800", "#ff880", "#gg8800", "#+f+f+f", "#éé", "red"] {
        says(Value::from(text).to::<Color>().unwrap_err(), &["#rrggbb"]);
    }
}

#[test]
fn one_axis_merges_into_a_vector_from_code() {
    let pack = PrefabPack::new("dots")
        .prefab("dot", Prefab::new().with(Position(vec2(1.0, 2.0))))
        .prefab("moved", Prefab::extending("dot").set("engine.position", "x", 5));
    let mut world = world_of(game_with(pack));
    let fields = map([("engine.position", map([("y", 7.into())]))]);
    for (spawn, y) in [(Spawn::of("moved"), 2.0), (Spawn::of("moved").fields(fields), 7.0)] {
        let dot = world.spawn_prefab(spawn, ());
        assert_eq!(world.get(dot), Some(&Position(vec2(5.0, y))));
    }
}
