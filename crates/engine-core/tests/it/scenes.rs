use engine_core::*;

use crate::support::*;

#[derive(Clone)]
struct From(&'static str);

/// Notes its hooks and ticks, spawns one entity, and marks the frames that it draws.
fn scene(name: &'static str) -> Scene {
    let enter = move |world: &mut World, _: &mut Ctx| {
        world.spawn((Position(Vec2::ZERO), From(name)));
        note(world, format!("enter {name}"));
    };
    let exit = move |world: &mut World, _: &mut Ctx| {
        let own = world.read::<&From>().into_iter().filter(|from| from.0 == name).count();
        note(world, format!("exit {name} with {own}"));
    };
    Scene::new(name)
        .on_enter(enter)
        .on_exit(exit)
        .system(Phase::Update, move |world, _| note(world, format!("tick {name}")))
        .present(move |_, present| present.frame.layer_mut::<Vec<&str>>().push(name))
}

/// Takes orders by message.
fn director(_: &mut World, ctx: &mut Ctx) {
    for message in ctx.messages {
        match (message.name.as_str(), message.value.as_str()) {
            ("push", Some(name)) => ctx.scenes.push(name),
            ("replace", Some(name)) => ctx.scenes.replace(name),
            _ => ctx.scenes.pop(),
        }
    }
}

fn theatre(first: Scene) -> Game {
    game().system(Phase::Input, director).scene(first).scene(scene("menu")).scene(scene("end"))
}

/// Runs a tick with these orders, and gives what happened in it.
fn order(simulation: &mut Simulation, orders: &[(&'static str, &str)]) -> Vec<String> {
    let mut queue = InputQueue::default();
    orders.iter().for_each(|&(what, name)| queue.dispatch(Message::new(what).with(name)).unwrap());
    simulation.world_mut().remove_resource::<Log<String>>();
    simulation.tick_from(&mut queue);
    notes(simulation)
}

fn matched(world: &World) -> Vec<&'static str> {
    world.read::<&From>().into_iter().map(|from| from.0).collect()
}

#[test]
fn push_pop_and_replace_run_the_hooks_at_the_end_of_the_tick() {
    let simulation = &mut simulate(theatre(scene("play")));
    assert_eq!(notes::<String>(simulation), ["enter play"]);
    assert_eq!(order(simulation, &[("push", "menu")]), ["tick play", "enter menu"]);
    assert_eq!(simulation.scenes().stack(), ["play", "menu"]);
    assert_eq!(order(simulation, &[("pop", "")]), ["tick menu", "exit menu with 1"]);
    assert_eq!(
        order(simulation, &[("replace", "play")]),
        ["tick play", "exit play with 1", "enter play"]
    );
    order(simulation, &[("push", "menu")]);
    assert_eq!(
        order(simulation, &[("pop", ""), ("replace", "end")]),
        ["tick menu", "exit menu with 1", "exit play with 1", "enter end"]
    );
    assert_eq!((simulation.world().len(), matched(simulation.world())), (1, vec!["end"]));
}

#[test]
fn a_covered_scene_says_whether_it_updates_and_whether_it_draws() {
    for (updates, draws) in [(false, false), (false, true), (true, false), (true, true)] {
        let play = scene("play").updates_when_covered(updates).draws_when_covered(draws);
        let mut game_loop = running(theatre(play));
        game_loop.add_renderer(|world, present| {
            present.frame.layer_mut::<Vec<&str>>().extend(matched(world));
        });
        order(game_loop.simulation_mut(), &[("push", "menu")]);

        let both = |on| if on { vec!["play", "menu"] } else { vec!["menu"] };
        let mut frame = Frame::default();
        game_loop.present(&mut frame);
        assert_eq!(frame.layer::<Vec<&str>>(), Some(&both(draws).repeat(2)));
        assert_eq!(matched(game_loop.simulation().world()), both(updates));
        let ticked = order(game_loop.simulation_mut(), &[("pop", "")]);
        assert_eq!(ticked.contains(&"tick play".into()), updates);
        assert_eq!(matched(game_loop.simulation().world()), ["play"]);
    }
}

#[test]
fn pointers_go_by_the_camera_of_a_paused_scene_that_is_drawn() {
    let camera = |world: &mut World, _: &mut Ctx| {
        world.spawn((Position(vec2(5000.0, 0.0)), Camera::default()));
    };
    for (draws, x) in [(true, 5000.0), (false, 400.0)] {
        let play = Scene::new("play").on_enter(camera).draws_when_covered(draws);
        let simulation = &mut simulate(theatre(play));
        order(simulation, &[("push", "menu")]);
        assert_eq!(ScreenView::of(simulation.world(), vec2(800.0, 600.0)).center.x, x);
    }
}

#[test]
fn a_scene_takes_what_it_spawned_and_leaves_the_rest() {
    fn populate(world: &mut World, ctx: &mut Ctx) {
        let hero = world.spawn((From("hero"),));
        let hat = world.spawn_child(hero, (From("hat"),));
        world.keep_across_scenes(hat);
        world.spawn_disabled((From("spare"),));
        ctx.commands.spawn((From("queued"),));
    }
    let game = theatre(scene("play").on_enter(populate));
    let simulation = &mut simulate(game.on_start(|world, _| _ = world.spawn((From("global"),))));
    let world = simulation.world_mut();
    let rock = world.read::<Entity>().with::<Position>().first().unwrap();
    let moss = world.spawn_child(rock, (From("moss"),));
    let gift = world.spawn((From("gift"),));
    assert!(world.move_to_scene(gift, "play") && !world.move_to_scene(gift, "end"));
    assert_eq!((world.scene_of(moss), world.len()), (Some("play"), 8));

    order(simulation, &[("pop", "")]);
    assert_eq!(matched(simulation.world()), ["global", "hero", "hat"]);
    assert_eq!((simulation.world().len(), simulation.scenes().current()), (3, None));
}

#[test]
fn a_snapshot_and_a_record_hold_the_stack_and_run_no_hook() {
    let game = || theatre(scene("play").draws_when_covered(true));
    let simulation = &mut simulate(game());
    order(simulation, &[("push", "menu")]);
    let (snapshot, record) = (simulation.snapshot(), simulation.record().unwrap());
    let hash = simulation.state_hash();
    order(simulation, &[("pop", ""), ("replace", "end")]);
    simulation.restore(&snapshot);

    let loaded = &mut simulate(game().start_in("end"));
    loaded.load(&record, &Load::strict()).unwrap();
    assert_eq!(notes::<String>(loaded), ["enter end"]);
    for simulation in [simulation, loaded] {
        assert_eq!(simulation.state_hash(), hash);
        assert_eq!(simulation.world().read::<&Position>().count(), 1);
        assert_eq!(order(simulation, &[("pop", "")])[0], "tick menu");
        assert_eq!(simulation.world().read::<Entity>().first().unwrap().index(), 0);
    }
}

#[test]
fn hooks_read_the_events_of_their_tick_and_every_system_sees_theirs_once() {
    let won = |_: &mut World, ctx: &mut Ctx| {
        ctx.events.send(40_u32);
        ctx.scenes.replace("result");
    };
    let tally = |_: &mut World, ctx: &mut Ctx| {
        ctx.events.read::<u32>().iter().for_each(|&score| ctx.events.send(u64::from(score) + 2));
    };
    let hear = |world: &mut World, ctx: &mut Ctx| {
        ctx.events.read::<u64>().iter().for_each(|&total| note(world, (ctx.time.tick(), total)));
    };
    let game = game().system(Phase::Input, hear).system(Phase::Late, hear);
    let game = game.scene(Scene::new("play").system(Phase::Update, won));
    let mut simulation = simulate(game.scene(Scene::new("result").on_enter(tally)));
    simulation.run(4);
    assert_eq!(notes::<(u64, u64)>(&simulation), [(2, 42), (2, 42)]);
}

#[test]
fn mistakes_with_scenes_are_named() {
    let refusal = |game| Simulation::new(game).unwrap_err();
    says(refusal(theatre(scene("menu"))), &["two scenes", "\"menu\""]);
    says(refusal(theatre(scene("play")).start_in("pley")), &["\"pley\"", "Did you mean \"play\"?"]);

    let simulation = &mut simulate(theatre(scene("play")));
    order(simulation, &[("push", "play"), ("pop", ""), ("pop", "")]);
    let faults = simulation.take_faults();
    says(&faults[0], &["\"play\"", "on the stack already"]);
    says(&faults[1], &["the stack is empty"]);
    says(panic_of(|| order(simulation, &[("push", "mneu")])), &["Did you mean \"menu\"?"]);

    let endless = Scene::new("again").on_enter(|_, ctx| ctx.scenes.replace("again"));
    says(&simulate(game().scene(endless)).take_faults()[0], &["64 times", "\"again\""]);
}

/// Play hears, early in the tick, the number of the tick before; a menu sends 1000 as it closes.
fn relay(pause_at: u64, menu_first: bool) -> Game {
    let hear = |world: &mut World, ctx: &mut Ctx| {
        world.resource_mut::<Vec<u64>>().extend(ctx.events.read::<u64>());
    };
    let play = Scene::new("play").system(Phase::Update, hear).system(Phase::Late, move |_, ctx| {
        ctx.events.send(ctx.time.tick());
        if ctx.time.tick() == pause_at {
            ctx.scenes.push("menu");
        }
    });
    let menu = Scene::new("menu").system(Phase::Update, move |_, ctx| {
        ctx.events.send(if ctx.time.tick() == pause_at + 3 { 1000_u64 } else { 999 });
        if ctx.time.tick() == pause_at + 3 {
            ctx.scenes.pop();
        }
    });
    let game = game().register::<u64>("number").register::<Vec<u64>>("heard");
    let game = game.resource(Vec::<u64>::new()).start_in("play");
    if menu_first { game.scene(menu).scene(play) } else { game.scene(play).scene(menu) }
}

#[test]
fn a_scene_that_is_uncovered_hears_what_it_had_yet_to_and_the_tick_that_uncovered_it() {
    for menu_first in [false, true] {
        let mut test = Harness::new(relay(2, menu_first));
        test.check_saves(8).unwrap();
        assert_eq!(test.world().resource::<Vec<u64>>(), &[1, 2, 1000, 6, 7]);
    }
}

#[test]
fn a_scene_that_is_entered_hears_its_own_hook_and_not_the_teardown_before_it() {
    let count = |world: &mut World, ctx: &mut Ctx| {
        let counts = (ctx.added::<Position>().len(), ctx.removed::<Position>().len());
        note(world, (ctx.time.tick(), counts));
    };
    let game = theatre(scene("play").system(Phase::Update, count)).track::<Position>();
    let simulation = &mut simulate(game);
    order(simulation, &[("replace", "play")]);
    order(simulation, &[("push", "menu"), ("pop", "")]);
    simulation.run(2);
    let heard = notes::<(u64, (usize, usize))>(simulation);
    assert_eq!(heard, [(1, (1, 0)), (2, (1, 0)), (3, (1, 1)), (4, (0, 0))]);
}

#[test]
fn a_reset_leaves_every_scene_even_one_that_is_about_to_be_entered() {
    let script = |_: &mut World, ctx: &mut Ctx| match ctx.time.tick() {
        1 => ctx.scenes.push("over"),
        2 => {
            ctx.scenes.push("help");
            ctx.scenes.reset("play");
        }
        _ => {}
    };
    let scene = |name| Scene::new(name).on_enter(|world, _| _ = world.spawn(()));
    let game = Game::new("Again").scene(scene("play")).scene(scene("over")).scene(scene("help"));
    let mut test = Harness::new(game.system(Phase::Update, script));
    let first = test.world().read::<Entity>().first().unwrap();
    assert_eq!(test.run(1).world().current_scene(), Some("over"));
    assert_eq!(test.run(1).simulation().scenes().stack(), ["play"]);
    assert_eq!((test.world().len(), test.world().contains(first)), (1, false));
}
