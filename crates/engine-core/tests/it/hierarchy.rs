use std::f32::consts::FRAC_PI_2;

use engine_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

#[track_caller]
fn assert_at(world: &World, entity: Entity, x: f32, y: f32) {
    let at = world.get::<Position>(entity).unwrap().0;
    assert!(at.abs_diff_eq(vec2(x, y), 1e-3), "it is at {at}, not ({x}, {y})");
}

#[test]
fn children_follow_position_rotation_and_scale_in_the_same_tick() {
    fn drive(world: &mut World, _: &mut Ctx) {
        let tank = world.read::<Entity>().first().unwrap();
        let pose = (Position(vec2(100.0, 50.0)), Rotation(FRAC_PI_2), Scale(vec2(2.0, 3.0)));
        world.insert_all(tank, pose);
    }
    let mut simulation = simulate(game().system(Phase::Late, drive));
    let world = simulation.world_mut();
    let tank = world.spawn((Position(Vec2::ZERO),));
    let offset = Offset::at(vec2(10.0, 0.0)).rotation(FRAC_PI_2).scale(vec2(0.5, 1.0));
    let turret = world.spawn_child(tank, (offset,));
    let muzzle = world.spawn_child(turret, (Position(vec2(4.0, 0.0)),));
    assert_at(world, muzzle, 10.0, 2.0);

    simulation.run(1);
    let world = simulation.world();
    // (10, 0) doubled, and a quarter turn clockwise with y down.
    assert_at(world, turret, 100.0, 70.0);
    assert_at(world, muzzle, 96.0, 70.0);
    assert_eq!(world.get(muzzle), Some(&Rotation(2.0 * FRAC_PI_2)));
    assert_eq!(world.get(muzzle), Some(&Scale(vec2(1.0, 3.0))));
}

#[test]
fn a_mirrored_parent_turns_its_child_the_other_way() {
    let mut world = World::new();
    let hero = world.spawn((Position(Vec2::ZERO), Scale(vec2(-1.0, 1.0))));
    let arm = world.spawn_child(hero, (Offset::at(vec2(5.0, 0.0)).rotation(FRAC_PI_2),));
    let hand = world.spawn_child(arm, (Offset::at(vec2(3.0, 0.0)),));
    // Unmirrored, the hand is at (5, 3).
    assert_at(&world, hand, -5.0, 3.0);
}

#[test]
fn children_of_a_parent_with_no_position_go_their_own_way() {
    let mut world = World::new();
    let level = world.spawn(());
    let ball = world.spawn_child(level, (Position(vec2(1.0, 2.0)),));
    world.get_mut::<Position>(ball).unwrap().x = 9.0;
    world.place_children();
    assert_at(&world, ball, 9.0, 2.0);
}

#[test]
fn reparenting_keeps_an_entity_alive_and_where_it_is() {
    let mut world = World::new();
    let left = world.spawn((Position(vec2(-10.0, 0.0)),));
    let right = world.spawn((Position(vec2(10.0, 0.0)), Rotation(FRAC_PI_2), Scale::uniform(2.0)));
    let sword = world.spawn_child(left, (Offset::at(vec2(0.0, 4.0)),));
    let gem = world.spawn_child(sword, (Offset::at(vec2(1.0, 0.0)),));

    world.set_parent(sword, right).unwrap();
    world.despawn(left);
    world.place_children();
    assert_at(&world, gem, -9.0, 4.0);
    assert_eq!(world.ancestors(gem).collect::<Vec<_>>(), [sword, right]);

    world.get_mut::<Position>(right).unwrap().y += 7.0;
    assert!(world.detach(sword) && !world.detach(sword));
    world.despawn(right);
    world.place_children();
    assert_at(&world, gem, -9.0, 11.0);
}

#[test]
fn a_parent_scaled_to_nothing_gives_no_nan() {
    let mut world = World::new();
    let flat = world.spawn((Position(Vec2::ZERO), Scale(vec2(0.0, 2.0))));
    let child = world.spawn((Position(vec2(3.0, 8.0)),));
    world.set_parent(child, flat).unwrap();
    assert_eq!(world.get::<Offset>(child).unwrap().position, vec2(3.0, 4.0));
}

#[test]
fn children_teleport_with_their_parent() {
    let mut world = World::new();
    let ship = world.spawn((Position(Vec2::ZERO),));
    let flame = world.spawn_child(ship, (Offset::at(Vec2::X),));
    world.teleport(ship, vec2(1000.0, 0.0));
    world.place_children();
    assert!(world.has::<Teleported>(flame));
    assert_at(&world, flame, 1001.0, 0.0);
}

#[test]
fn cycles_and_despawned_parents_are_refused() {
    let mut world = World::new();
    let top = world.spawn(());
    let middle = world.spawn_child(top, ());
    let bottom = world.spawn_child(middle, ());
    let hash = world.state_hash();
    for parent in [top, middle, bottom] {
        assert_eq!(world.set_parent(top, parent), Err(WorldError::Cycle { child: top, parent }));
    }
    assert_eq!(world.state_hash(), hash);

    world.despawn(middle);
    assert_eq!(world.set_parent(top, bottom), Err(WorldError::Stale(bottom)));
    assert_eq!(world.try_spawn_child(middle, ()), Err(WorldError::Stale(middle)));
    assert_eq!(world.len(), 1);
}

#[test]
fn a_chain_100_000_deep_needs_no_stack() {
    let work = || {
        let mut simulation = simulate(game());
        let world = simulation.world_mut();
        let root = world.spawn((Position(Vec2::ZERO),));
        let leaf = (0..50_000).fold(root, |last, _| world.spawn_child(last, (Position(Vec2::X),)));
        let top = (0..50_000).fold(root, |below, _| {
            let above = world.spawn((Position(Vec2::ZERO),));
            world.set_parent(below, above).unwrap();
            above
        });
        assert!(world.set_parent(top, leaf).is_err());
        world.get_mut::<Position>(top).unwrap().y = 5.0;
        simulation.run(1);
        assert_at(simulation.world(), leaf, 50_000.0, 5.0);

        let (hash, record) = (simulation.state_hash(), simulation.record().unwrap());
        simulation.load(&record, &Load::strict()).unwrap();
        assert_eq!(simulation.state_hash(), hash);
        let subtree = simulation.world().extract(top, simulation.assets()).unwrap();
        simulation.load(&subtree, &Load::strict().replacing(top).disabled()).unwrap();

        let world = simulation.world_mut();
        let top = world.read::<Entity>().including_disabled().first().unwrap();
        assert!(world.read::<Entity>().is_empty() && world.enable(top));
        assert_eq!(world.descendants(top).count(), 100_000);
        world.despawn(top);
        assert!(world.is_empty());
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

/// The same trees, as lists of children and recursion.
#[derive(Default)]
struct Model {
    ids: Vec<Entity>,
    alive: Vec<bool>,
    disabled: Vec<bool>,
    children: Vec<Vec<usize>>,
}

impl Model {
    fn parent(&self, child: usize) -> Option<usize> {
        self.children.iter().position(|children| children.contains(&child))
    }

    fn subtree(&self, root: usize) -> Vec<usize> {
        let below = self.children[root].iter().flat_map(|&child| self.subtree(child));
        [root].into_iter().chain(below).collect()
    }

    fn is_enabled(&self, at: usize) -> bool {
        self.alive[at] && !self.disabled[at] && self.parent(at).is_none_or(|it| self.is_enabled(it))
    }

    fn detach(&mut self, child: usize) {
        self.children.iter_mut().for_each(|children| children.retain(|&it| it != child));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 128, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn trees_match_a_plain_model_through_any_changes_and_loads(
        steps in prop::collection::vec((0..12, any::<usize>(), any::<usize>()), 1..90),
    ) {
        let (mut simulation, mut model) = (simulate(game()), Model::default());
        for (step, a, b) in steps {
            let world = simulation.world_mut();
            if step < 3 || model.ids.is_empty() {
                model.ids.push(world.spawn(()));
                model.alive.push(true);
                model.disabled.push(false);
                model.children.push(Vec::new());
                continue;
            }
            let (a, b) = (a % model.ids.len(), b % model.ids.len());
            let id = model.ids[a];
            match step {
                3..=6 => {
                    let allowed = model.alive[a] && model.alive[b] && !model.subtree(a).contains(&b);
                    prop_assert_eq!(world.set_parent(id, model.ids[b]).is_ok(), allowed);
                    if allowed && model.parent(a) != Some(b) {
                        model.detach(a);
                        model.children[b].push(a);
                    }
                }
                7 => {
                    prop_assert_eq!(world.detach(id), model.parent(a).is_some());
                    model.detach(a);
                }
                8 => {
                    prop_assert_eq!(world.despawn(id), model.alive[a]);
                    for gone in model.subtree(a) {
                        model.alive[gone] = false;
                        model.detach(gone);
                    }
                }
                9 | 10 => {
                    let disable = step == 9;
                    let changed = if disable { world.disable(id) } else { world.enable(id) };
                    prop_assert_eq!(changed, model.alive[a] && model.disabled[a] != disable);
                    model.disabled[a] = disable;
                }
                _ => {
                    let (hash, record) = (simulation.state_hash(), simulation.record().unwrap());
                    simulation = simulate(game());
                    simulation.load(&record, &Load::strict()).unwrap();
                    prop_assert_eq!(simulation.state_hash(), hash);
                }
            }
            let world = simulation.world();
            let matched: Vec<Entity> = world.read::<Entity>().into_iter().collect();
            for (at, &id) in model.ids.iter().enumerate() {
                let below: Vec<_> = model.subtree(at)[1..].iter().map(|&it| model.ids[it]).collect();
                prop_assert_eq!(world.descendants(id).collect::<Vec<_>>(), below);
                prop_assert_eq!(world.parent(id), model.parent(at).map(|it| model.ids[it]));
                prop_assert_eq!(world.contains(id), model.alive[at]);
                prop_assert_eq!(matched.contains(&id), model.is_enabled(at));
                prop_assert_eq!(world.is_enabled(id), model.is_enabled(at));
            }
        }
    }
}

#[test]
fn reparenting_goes_by_where_distant_ancestors_have_just_moved() {
    let mut world = World::new();
    let root = world.spawn((Position(Vec2::ZERO),));
    let hand = (0..3).fold(root, |parent, _| world.spawn_child(parent, (Offset::at(Vec2::Y),)));
    world.teleport(root, vec2(1000.0, 0.0));
    let item = world.spawn((Position(vec2(1000.0, 0.0)),));
    world.set_parent(item, hand).unwrap();
    world.place_children();
    assert_at(&world, item, 1000.0, 0.0);

    world.teleport(root, Vec2::ZERO);
    world.detach(item);
    assert_at(&world, item, 0.0, 0.0);
}
