use std::sync::Arc;

use engine_core::*;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Hp(u32);

#[test]
fn a_stale_id_never_reaches_the_next_tenant() {
    let (mut world, mut commands) = (World::new(), Commands::default());
    let old = world.spawn((Position::default(),));
    commands.despawn(old);
    commands.spawn((Position(Vec2::ONE),));
    commands.insert(old, Hp(5));
    commands.remove::<Position>(old);
    commands.modify(old, |position: &mut Position| position.x = 9.0);
    assert_eq!(commands.apply(&mut world), []);

    let newcomer = world.read::<Entity>().first().unwrap();
    assert_eq!(newcomer.index(), old.index());
    assert!(!world.has::<Hp>(newcomer));
    assert!(!world.despawn(old));
    assert_eq!(world.get(newcomer), Some(&Position(Vec2::ONE)));
    assert_eq!(world.try_insert(old, Hp(1)), Err(WorldError::Stale(old)));
}

#[derive(Clone, Debug, PartialEq)]
struct Numbered<const A: u32, const B: u32>(u32);

fn visit<const A: u32, const B: u32>(world: &mut World, ids: [Entity; 2], stage: u32) {
    let value = Numbered::<A, B>(A * 100 + B);
    match stage {
        0 => assert!(ids.iter().all(|&id| world.insert(id, value.clone()))),
        1 => assert_eq!(ids.map(|id| world.get(id)), [Some(&value); 2]),
        _ => assert_eq!(
            Vec::from_iter(world.read::<(Entity, &Numbered<A, B>)>()),
            [(ids[1], &value)]
        ),
    }
}

#[test]
fn three_hundred_component_types_are_stored_copied_and_despawned() {
    macro_rules! visits {
        ([$($a:literal)*] $b:tt) => { [$(visits!($a $b)),*] };
        ($a:literal [$($b:literal)*]) => { [$(visit::<$a, $b> as fn(&mut World, [Entity; 2], u32)),*] };
    }
    let visits = visits!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14] [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19]);
    let visits = visits.as_flattened();
    assert_eq!(visits.len(), 300);

    let mut world = World::new();
    let ids = [world.spawn(()), world.spawn(())];
    visits.iter().for_each(|visit| visit(&mut world, ids, 0));
    let mut copy = world.clone();
    visits.iter().for_each(|visit| visit(&mut copy, ids, 1));
    for world in [&mut world, &mut copy] {
        world.despawn(ids[0]);
        world.spawn(());
        visits.iter().for_each(|visit| visit(world, ids, 2));
    }
}

#[test]
fn a_fixed_capacity_refuses_the_spawn_past_it_until_there_is_room() {
    let mut world = World::with_capacity(2).unwrap();
    let first = world.spawn((Hp(1),));
    world.spawn((Hp(2),));
    assert_eq!(world.try_spawn((Hp(3),)), Err(WorldError::Full { capacity: 2 }));
    says(panic_of(|| world.clone().spawn(())), &["full", "capacity of 2"]);
    world.despawn(first);
    world.spawn((Hp(4),));
    assert_eq!(Vec::from_iter(world.read::<&Hp>()), [&Hp(4), &Hp(2)]);
}

#[test]
fn commands_of_different_kinds_run_in_the_order_queued() {
    let (mut world, mut commands) = (World::new(), Commands::default());
    let entity = world.spawn(());
    for digit in 1..=3 {
        commands.modify(entity, move |hp: &mut Hp| hp.0 = hp.0 * 10 + digit);
        commands.run(move |world| {
            let old = world.get::<Hp>(entity).map_or(0, |hp| hp.0);
            world.insert(entity, Hp(old * 10 + 9));
        });
    }
    assert!(!world.has::<Hp>(entity));
    commands.apply(&mut world);
    assert_eq!(world.get(entity), Some(&Hp(92939)));
}

#[test]
fn asking_the_rest_for_what_it_hides_is_a_fault_that_names_the_system_and_the_component() {
    fn by_id(world: &mut World, _: &mut Ctx) {
        let (all, rest) = world.query::<(Entity, &mut Hp)>().with_rest();
        all.for_each(|(entity, _)| assert_eq!(rest.get::<Hp>(entity), None));
    }
    fn careful(world: &mut World, _: &mut Ctx) {
        let (_, rest) = world.query::<&mut Hp>().with_rest();
        assert!(rest.hides::<Hp>() && rest.read::<&Position>().with::<Hp>().count() == 1);
    }
    fn by_query(world: &mut World, _: &mut Ctx) {
        let (_, rest) = world.query::<&mut Position>().with_rest();
        assert!(rest.read::<(&Hp, &Position)>().is_empty());
    }
    let game = Game::new("Rest").system(Phase::Update, by_id).system(Phase::Update, careful);
    let mut simulation = Simulation::new(game.system(Phase::Update, by_query)).unwrap();
    simulation.world_mut().spawn((Hp(1), Position(Vec2::X)));
    simulation.run(2);
    let faults: Vec<_> = simulation.take_faults().iter().map(Fault::to_string).collect();
    let [first, second] = &faults[..] else { panic!("{faults:?}") };
    assert!(first.contains("by_id`") && first.contains("Hp`"), "{first}");
    assert!(second.contains("by_query`") && second.contains("Position`"), "{second}");
}

#[test]
fn the_rest_hides_only_what_the_query_writes() {
    let mut world = World::new();
    let entity = world.spawn((Hp(1), Position(Vec2::X)));
    world.insert_resource(Hp(7));
    let (query, rest) = world.query::<(&mut Hp, &Position)>().with_rest();
    for (hp, _) in query {
        hp.0 += rest.resource::<Hp>().0;
        assert_eq!(rest.get(entity), Some(&Position(Vec2::X)));
        assert_eq!(rest.get::<Hp>(entity), None);
        assert_eq!(rest.read::<(&Position, Option<&Hp>)>().count(), 0);
        assert_eq!(rest.read::<&Position>().with::<Hp>().count(), 1);
        let (_, rest_of_rest) = rest.read::<Entity>().with::<Hp>().without::<u8>().with_rest();
        assert_eq!(rest_of_rest.get::<Hp>(entity), None);
        assert_eq!(rest_of_rest.get(entity), Some(&Position(Vec2::X)));
    }
    assert_eq!(world.get(entity), Some(&Hp(8)));
}

#[test]
fn a_query_that_aliases_what_it_writes_is_refused() {
    says(panic_of(|| World::new().query::<(&mut Hp, Option<&Hp>)>().count()), &["writes", "Hp"]);
}

#[test]
fn resources_are_copied_and_a_restore_removes_newer_ones() {
    let mut world = World::new();
    world.insert_resource(Hp(1));
    let before = world.clone();
    world.with_resource(|world, hp: &mut Hp| hp.0 = world.spawn(()).index() + 5);
    world.insert_resource(String::from("later"));
    assert_eq!(world.resource::<Hp>(), &Hp(5));

    world.clone_from(&before);
    assert_eq!(world.get_resource::<String>(), None);
    assert_eq!(world.remove_resource(), Some(Hp(1)));
    says(panic_of(|| world.resource::<Hp>()), &["no resource", "Hp"]);
}

#[test]
fn scratch_is_kept_but_neither_copied_nor_hashed() {
    let mut world = World::new();
    let hash = world.state_hash();
    world.with_scratch(|_, numbers: &mut Vec<u8>| numbers.push(1));
    assert_eq!(world.with_scratch(|_, numbers: &mut Vec<u8>| numbers.len()), 1);
    assert_eq!(world.clone().with_scratch(|_, numbers: &mut Vec<u8>| numbers.len()), 0);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_clone_that_panics_leaves_a_sound_world_and_leaks_nothing() {
    struct Fragile(Arc<()>, bool);
    impl Clone for Fragile {
        fn clone(&self) -> Self {
            assert!(!self.1, "it broke");
            Self(self.0.clone(), false)
        }
    }
    let (token, mut source, mut target) = (Arc::new(()), World::new(), World::new());
    for index in 0..100 {
        source.spawn((Fragile(token.clone(), index == 70),));
        target.spawn((Fragile(token.clone(), false), Hp(index)));
    }
    says(panic_of(|| target.clone_from(&source)), &["it broke"]);
    assert_eq!(target.read::<(Entity, &Fragile)>().count(), target.len());
    drop((source, target));
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn loans_of_scratch_are_apart_while_out_and_come_back_to_their_own_world() {
    let mut world = World::new();
    let mut first = world.lend_scratch::<Vec<u8>>();
    first.push(1);
    let second = world.view().lend_scratch::<Vec<u8>>();
    assert!(second.is_empty());
    world.spawn(());
    drop(second);
    drop(first);
    assert_eq!(*world.lend_scratch::<Vec<u8>>(), [1]);
    assert!(world.clone().lend_scratch::<Vec<u8>>().is_empty());

    let outlives = world.lend_scratch::<Vec<u8>>();
    drop(world);
    assert_eq!(*outlives, [1]);
}

#[test]
#[should_panic = "no query for what it holds"]
fn an_option_is_no_component() {
    World::new().spawn((Position::default(), Some(Velocity::default())));
}
