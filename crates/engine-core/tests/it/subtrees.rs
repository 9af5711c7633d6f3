use std::collections::BTreeMap;

use engine_core::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// Ids in all the places where serde can hide one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Wires {
    plain: Entity,
    keyed: BTreeMap<Entity, Option<Entity>>,
    untagged: Either,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Number(f32),
    Target { to: Entity },
}

fn wires(to: Entity) -> Wires {
    Wires { plain: to, keyed: [(to, Some(to))].into(), untagged: Either::Target { to } }
}

fn empty() -> (World, AssetTable) {
    let mut world = World::new();
    world.register::<Wires>("wires");
    (world, AssetTable::default())
}

/// A machine whose lever is wired to its lamp, which is off.
fn build(world: &mut World, assets: &mut AssetTable) -> Entity {
    let machine = world.spawn((Position(vec2(10.0, 0.0)),));
    let lamp = world.spawn_child(machine, (Position(Vec2::X), Sprite::new(assets.id("lamp.png"))));
    world.spawn_child(machine, (wires(lamp),));
    world.disable(lamp);
    machine
}

#[track_caller]
fn assert_is_a_machine(world: &World, machine: Entity) {
    let [lamp, lever] = world.children(machine).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(world.get(lever), Some(&wires(lamp)));
    assert!(world.has::<Sprite>(lamp) && !world.is_enabled(lamp));
}

#[test]
fn each_copy_of_a_subtree_refers_to_its_own_entities() {
    let (mut world, mut assets) = empty();
    let original = build(&mut world, &mut assets);
    let record = world.extract(original, &assets).unwrap();
    assert_eq!(record.left_out(), [""; 0]);
    let record = Record::from_value(record.into_value()).unwrap();

    // Gaps among the slots, on two pages, for the copies to fall into.
    let filler: Vec<Entity> = (0..1100).map(|_| world.spawn(())).collect();
    filler.iter().step_by(250).for_each(|&entity| _ = world.despawn(entity));
    for _ in 0..400 {
        let copy = world.graft(&record, &mut assets, &Load::strict()).unwrap().root().unwrap();
        assert_is_a_machine(&world, copy);
    }
    assert_is_a_machine(&world, original);
    assert_eq!(world.len(), 1095 + 401 * 3);
}

#[test]
fn a_subtree_asks_for_the_assets_that_it_uses_and_no_others() {
    let ((mut world, mut assets), (mut other, mut table)) = (empty(), empty());
    assets.id("unused.png");
    let machine = build(&mut world, &mut assets);
    other.graft(&world.extract(machine, &assets).unwrap(), &mut table, &Load::strict()).unwrap();
    assert_eq!(table.loading().map(|(_, name)| name).collect::<Vec<_>>(), ["lamp.png"]);
}

#[test]
fn a_reference_to_the_outside_is_reported_and_never_reaches_a_stranger() {
    let (mut world, mut assets) = empty();
    let outsider = world.spawn(());
    let lever = world.spawn((wires(outsider), 7_u8));
    let record = world.extract(lever, &assets).unwrap();
    says(&record.left_out()[0], &["\"wires\"", "outside the subtree", "SaveId"]);
    says(&record.left_out()[1], &["`u8`", "no name"]);
    assert_eq!(record.unnamed(), &record.left_out()[1..]);

    let (mut other, _) = empty();
    assert_eq!(other.spawn(()), outsider);
    let lever = other.graft(&record, &mut assets, &Load::strict()).unwrap().root().unwrap();
    assert!(!other.contains(other.get::<Wires>(lever).unwrap().plain));
}

#[test]
fn save_ids_link_a_subtree_to_the_world_that_it_joins() {
    let (mut world, mut assets) = empty();
    let door = world.spawn((SaveId::new("door"),));
    let lever = world.spawn((SaveId::new("lever"), wires(door)));
    let record = world.extract(lever, &assets).unwrap();
    assert_eq!(record.left_out(), [""; 0]);

    let (mut other, _) = empty();
    says(other.graft(&record, &mut assets, &Load::strict()).unwrap_err(), &["\"door\""]);
    other.spawn(());
    let door = other.spawn_disabled((SaveId::new("door"),));
    other.graft(&record, &mut assets, &Load::strict()).unwrap();
    let lever = other.by_save_id("lever").unwrap();
    assert_eq!(other.get(lever), Some(&wires(door)));

    says(other.graft(&record, &mut assets, &Load::strict()).unwrap_err(), &["\"lever\" is taken"]);
    other.graft(&record, &mut assets, &Load::strict().replacing(lever)).unwrap();
    assert_eq!(other.graft(&record, &mut assets, &Load::lenient()).unwrap().notes().len(), 1);
}

#[test]
fn a_subtree_replaces_another_only_if_it_loads_even_in_a_full_world() {
    let (mut world, mut assets) = (World::with_capacity(4).unwrap(), AssetTable::default());
    world.register::<Wires>("wires");
    let room = world.spawn((Position(vec2(0.0, 100.0)),));
    let old = build(&mut world, &mut assets);
    world.set_parent(old, room).unwrap();
    let good = world.extract(old, &assets).unwrap();
    let mut bad = good.clone();
    bad.entities[2].set("wires", "cut");

    let hash = world.state_hash();
    let mut refusal = |record, options| world.graft(record, &mut assets, &options).unwrap_err();
    says(refusal(&bad, Load::strict().replacing(old)), &["\"cut\""]);
    says(refusal(&good, Load::strict()), &["full"]);
    says(refusal(&good, Load::strict().replacing(room).under(old)), &["that it replaces"]);
    assert_eq!(world.state_hash(), hash);

    world.insert(room, Position(Vec2::ZERO));
    let options = Load::strict().replacing(old).disabled();
    let new = world.graft(&good, &mut assets, &options).unwrap().root().unwrap();
    assert_eq!((world.contains(old), world.parent(new)), (false, Some(room)));
    assert_eq!(world.read::<Entity>().count(), 1);
    world.enable(new);
    assert_eq!(world.get(new), Some(&Position(vec2(10.0, -100.0))));
    assert_is_a_machine(&world, new);
}

#[test]
fn a_subtree_joins_the_scene_whose_system_grafts_it() {
    let (mut world, mut assets) = empty();
    let machine = build(&mut world, &mut assets);
    let record = world.extract(machine, &assets).unwrap();
    let level = Scene::new("level")
        .on_enter(move |world, ctx| _ = world.graft(&record, ctx.assets, &Load::strict()).unwrap())
        .system(Phase::Update, |_, ctx| ctx.scenes.pop());
    let mut simulation = simulate(game().register::<Wires>("wires").scene(level));
    assert_eq!(simulation.world().len(), 3);
    simulation.run(1);
    assert!(simulation.world().is_empty());
}

#[test]
fn a_subtree_takes_the_place_among_its_siblings_of_the_one_that_it_replaces() {
    let (mut world, mut assets) = empty();
    let carrier = world.spawn((Position(Vec2::splat(100.0)),));
    let cargo = world.spawn_child(carrier, (Offset::at(Vec2::ONE),));
    let record = world.extract(cargo, &assets).unwrap();
    let group = world.spawn(());
    let mut row = [(); 3].map(|()| world.spawn_child(group, ()));
    for place in 0..3 {
        let loaded = world.graft(&record, &mut assets, &Load::strict().replacing(row[place]));
        row[place] = loaded.unwrap().root().unwrap();
        assert_eq!(world.children(group).collect::<Vec<_>>(), row);
    }
    // A parent with no position only groups, so the old offset means nothing under it.
    world.place_children();
    assert_eq!(world.get(row[0]), Some(&Position(Vec2::splat(101.0))));
}

#[test]
fn several_roots_are_one_record_and_keep_their_references_to_each_other() {
    let (mut world, mut assets) = empty();
    let machine = build(&mut world, &mut assets);
    let remote = world.spawn((wires(machine),));
    let record = world.extract_all(&[remote, machine], &assets).unwrap();
    let loaded = world.graft(&record, &mut assets, &Load::strict().disabled()).unwrap();
    let [new_remote, new_machine] = loaded.roots()[..] else { panic!("{loaded:?}") };
    assert_eq!(world.get(new_remote), Some(&wires(new_machine)));
    assert!(!world.is_enabled(new_remote) && !world.is_enabled(new_machine));
    assert_is_a_machine(&world, new_machine);

    let lamp = world.children(machine).next().unwrap();
    for (roots, words) in [(&[machine, lamp][..], "extracted twice"), (&[], "Give a root")] {
        assert!(world.extract_all(roots, &assets).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn a_load_can_allow_an_absent_save_id_and_still_refuse_an_unknown_component() {
    let (mut world, mut assets) = empty();
    let mast = world.spawn((SaveId::new("mast"),));
    let radio = world.spawn((wires(mast),));
    let record = world.extract(radio, &assets).unwrap();
    world.clear();
    let options = Load::strict().allowing_absent();
    assert!(world.graft(&record, &mut assets, &Load::strict()).is_err());
    assert!(World::new().graft(&record, &mut assets, &options).is_err());
    let loaded = world.graft(&record, &mut assets, &options).unwrap();
    assert_eq!(loaded.notes().len(), 1);
    assert!(!world.contains(world.get::<Wires>(loaded.roots()[0]).unwrap().plain));
}
