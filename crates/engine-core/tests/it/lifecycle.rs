use std::sync::Arc;

use allocation_counter::measure;
use engine_core::*;

use crate::support::*;

#[derive(Clone, Debug, PartialEq)]
struct Health(u32);

#[test]
fn every_way_through_a_query_passes_over_the_disabled() {
    let mut world = World::new();
    let all: Vec<Entity> = (0..3000).map(|number| world.spawn((Health(number),))).collect();
    let off = [0, 63, 64, 1500, 2999];
    off.iter().for_each(|&slot| _ = world.disable(all[slot]));

    let sum = (0..3000).sum::<u32>() - off.iter().sum::<usize>() as u32;
    assert_eq!(world.read::<&Health>().into_iter().map(|it| it.0).sum::<u32>(), sum);
    assert_eq!(
        world.read::<Entity>().without::<Text>().into_iter().collect::<Vec<_>>().len(),
        2995
    );
    assert_eq!(world.view().read::<Option<&Health>>().count(), 2995);
    assert_eq!(world.query::<&mut Health>().iter_mut().count(), 2995);
    assert_eq!(world.read::<&Health>().first(), Some(&Health(1)));
    assert_eq!(world.query::<&mut Health>().get_mut(all[64]), None);

    assert_eq!(world.get::<Health>(all[64]), Some(&Health(64)));
    let mut everything = world.query::<&mut Health>().including_disabled().without::<Text>();
    assert_eq!(everything.iter_mut().count(), 3000);
    assert!(everything.get_mut(all[64]).is_some());
}

#[test]
fn disabling_or_enabling_twice_is_harmless() {
    let mut world = World::new();
    let level = world.spawn((Position(Vec2::ZERO),));
    world.spawn_child(level, (Health(1),));
    let enabled = world.state_hash();
    assert_eq!([world.disable(level), world.disable(level)], [true, false]);
    assert_ne!(world.state_hash(), enabled);
    assert_eq!([world.enable(level), world.enable(level)], [true, false]);
    assert_eq!((world.state_hash(), world.read::<&Health>().count()), (enabled, 1));
}

#[test]
fn a_subtree_that_moved_while_disabled_is_in_place_when_enabled() {
    let mut world = World::new();
    let ship = world.spawn_disabled((Position(Vec2::ZERO),));
    let flame = world.spawn_child(ship, (Offset::at(Vec2::X),));
    world.insert(ship, Position(vec2(50.0, 0.0)));
    world.enable(ship);
    assert_eq!(world.get(flame), Some(&Position(vec2(51.0, 0.0))));
}

#[test]
fn a_rollback_and_a_reused_slot_each_undo_disabling() {
    let mut world = World::new();
    let entity = world.spawn((Health(1),));
    let before = world.clone();
    world.disable(entity);
    let mut rolled_back = world.clone();
    assert!(rolled_back.read::<&Health>().is_empty());
    rolled_back.clone_from(&before);
    assert_eq!(rolled_back.read::<&Health>().count(), 1);

    world.despawn(entity);
    assert_eq!(world.spawn((Health(2),)).index(), entity.index());
    assert_eq!(world.read::<&Health>().count(), 1);
}

#[test]
fn an_entity_that_is_enabled_does_not_slide_from_where_it_was() {
    fn fire(world: &mut World, _: &mut Ctx) {
        let bullet = world.read::<Entity>().including_disabled().first().unwrap();
        world.insert(bullet, Position(vec2(500.0, 0.0)));
        world.enable(bullet);
    }
    let mut game_loop = running(game().system(Phase::Update, fire));
    game_loop.simulation_mut().world_mut().spawn_disabled((Position(Vec2::ZERO),));
    game_loop.add_renderer(|_, present| {
        *present.frame.layer_mut::<usize>() = present.previous.of::<Position>().count();
    });
    let mut frame = Frame::default();
    let known = [0, 1].map(|_| {
        game_loop.advance(ms(10));
        game_loop.present(&mut frame);
        *frame.layer::<usize>().unwrap()
    });
    assert_eq!(known, [0, 1]);
}

type Seen = (&'static str, u64, char, u32);

fn watch(reader: &'static str) -> impl Fn(&mut World, &mut Ctx) {
    move |world, ctx| {
        let tick = ctx.time.tick();
        ctx.added::<Health>().for_each(|it| note::<Seen>(world, (reader, tick, '+', it.index())));
        ctx.removed::<Health>().for_each(|it| note::<Seen>(world, (reader, tick, '-', it.index())));
    }
}

#[test]
fn each_system_hears_once_of_each_component_added_or_removed() {
    fn change(world: &mut World, ctx: &mut Ctx) {
        let first = world.read::<Entity>().first();
        match (ctx.time.tick(), first) {
            (1, _) => _ = world.spawn(()),
            (2, Some(first)) => _ = world.insert(first, Health(1)),
            (3, Some(first)) => _ = world.insert(first, Health(2)),
            (4, Some(first)) => ctx.commands.spawn_child(first, (Health(3),)),
            (5, Some(first)) => _ = world.remove::<Health>(first),
            (6, Some(first)) => _ = world.despawn(first),
            _ => {}
        }
    }
    let game = game().track::<Health>().system(Phase::Input, watch("before"));
    let mut simulation =
        simulate(game.system(Phase::Update, change).system(Phase::Late, watch("after")));
    simulation.run(9);
    let by = |reader| {
        let seen = notes::<Seen>(&simulation).into_iter().filter(|seen| seen.0 == reader);
        seen.map(|(_, tick, sign, slot)| (tick, sign, slot)).collect::<Vec<_>>()
    };
    assert_eq!(by("after"), [(2, '+', 0), (4, '+', 1), (5, '-', 0), (6, '-', 1)]);
    assert_eq!(by("before"), [(3, '+', 0), (5, '+', 1), (6, '-', 0), (7, '-', 1)]);
}

#[test]
fn changes_made_between_ticks_are_heard_of_even_after_a_rollback() {
    let mut simulation = simulate(game().track::<Health>().system(Phase::Input, watch("only")));
    simulation.run(1);
    simulation.world_mut().spawn((Health(1),));
    let snapshot = simulation.snapshot();
    for _ in 0..2 {
        simulation.restore(&snapshot);
        simulation.run(3);
        assert_eq!(notes::<Seen>(&simulation), [("only", 2, '+', 0)]);
    }
}

#[test]
fn asking_about_an_untracked_component_names_the_fix() {
    let mut simulation = simulate(game().system(Phase::Update, watch("any")));
    says(panic_of(|| simulation.run(1)), &["Health", "Game::track"]);
}

#[test]
fn a_tick_that_is_run_again_sends_nothing() {
    let mut simulation = simulate(game().system(Phase::Update, |_, ctx| ctx.outbox.send(7_u8)));
    let snapshot = simulation.snapshot();
    simulation.run(1);
    let hash = simulation.state_hash();
    simulation.restore(&snapshot);
    simulation.rerun(&TickInput::default());
    assert_eq!((simulation.drain_outbox::<u8>().count(), simulation.state_hash()), (1, hash));
    simulation.run(1);
    assert_eq!(simulation.drain_outbox::<u8>().count(), 1);
}

/// Uses all that a world can hold, and keeps `token` in each kind of it.
fn crowded(token: &Arc<()>) -> Game {
    let held = Arc::clone(token);
    let churn = move |world: &mut World, ctx: &mut Ctx| {
        let parent = world.spawn((Position(ctx.rng.direction()), Arc::clone(&held)));
        let child = world.spawn_child(parent, (Health(1), Arc::clone(&held)));
        world.disable(child);
        if let Some(old) = world.read::<Entity>().first().filter(|_| world.len() > 40) {
            world.despawn(old);
        }
        world.with_scratch(|_, kept: &mut Option<Arc<()>>| *kept = Some(Arc::clone(&held)));
        ctx.events.send(Arc::clone(&held));
        ctx.outbox.send(Arc::clone(&held));
    };
    let game = game().track::<Health>().resource(Arc::clone(token));
    game.scene(Scene::new("play").system(Phase::Update, churn))
}

#[test]
fn worlds_in_one_process_share_nothing() {
    let token = Arc::new(());
    let alone = |seed| {
        let mut simulation = simulate(crowded(&token).seed(seed));
        simulation.run(50);
        simulation.state_hash()
    };
    let mut both = [1, 2].map(|seed| simulate(crowded(&token).seed(seed)));
    (0..50).for_each(|_| both.iter_mut().for_each(|simulation| simulation.run(1)));
    assert_eq!(both.each_ref().map(Simulation::state_hash), [alone(1), alone(2)]);
    assert_ne!(alone(1), alone(2));

    // Not even their names.
    both[0].world_mut().register::<u32>("score");
    both[1].world_mut().register::<u64>("score");
}

#[test]
fn dropping_a_world_frees_all_that_it_held() {
    let token = Arc::new(());
    let memory = measure(|| {
        let mut simulation = simulate(crowded(&token));
        simulation.run(50);
        let snapshot = simulation.snapshot();
        simulation.load(&simulation.record().unwrap(), &Load::strict()).unwrap();
        simulation.restore(&snapshot);
        assert!(Arc::strong_count(&token) > 80);
    });
    assert!(memory.bytes_max > 10_000);
    assert_eq!((memory.bytes_current, Arc::strong_count(&token)), (0, 1));
}

#[test]
fn trees_scenes_and_tracking_allocate_nothing_once_warm() {
    let mut simulation = simulate(crowded(&Arc::new(())));
    let mut snapshot = simulation.snapshot();
    let mut play = || {
        for _ in 0..100 {
            simulation.run(1);
            simulation.snapshot_into(&mut snapshot);
            simulation.restore(&snapshot);
            simulation.state_hash();
        }
    };
    assert!(measure(&mut play).count_total > 0);
    assert_eq!(measure(&mut play).count_total, 0);
}
