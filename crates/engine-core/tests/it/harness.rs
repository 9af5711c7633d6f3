use engine_core::*;

use crate::assets::Source;
use crate::support::*;

fn walker() -> Game {
    game().on_start(|world, _| _ = world.spawn((Position::default(),))).system(
        Phase::Update,
        |world, ctx| {
            let step = ctx.input.axis(Key::Left, Key::Right);
            world.query::<&mut Position>().for_each(|at| at.0.x += step);
        },
    )
}

fn x(world: &World) -> f32 {
    world.read::<&Position>().first().unwrap().x
}

fn failing_at(tick: u64) -> Game {
    game().system(Phase::Update, move |_, ctx| {
        if ctx.time.tick() == tick {
            ctx.commands.spawn((Position(Vec2::NAN),));
        }
    })
}

#[test]
fn a_key_is_held_until_it_is_released() {
    let mut test = Harness::new(walker());
    test.hold(Key::Right).run(30).release(Key::Right).run(5);
    test.hold(Key::Left).run(10);
    assert_eq!((x(test.world()), test.simulation().time().tick()), (20.0, 45));
}

#[test]
fn presses_clicks_and_messages_reach_one_tick() {
    let mut test = Harness::new(game().system(Phase::Input, |world, ctx| {
        let tick = ctx.time.tick();
        if ctx.input.pressed(Key::Space) {
            note(world, format!("{tick} space"));
        }
        ctx.input.taps().for_each(|at| note(world, format!("{tick} tap {at}")));
        ctx.messages.iter().for_each(|message| note(world, format!("{tick} {}", message.name)));
    }));
    test.world_mut().spawn((Position(vec2(1000.0, 0.0)), Camera::default()));
    test.press(Key::Space).run(2).click(vec2(1010.0, 20.0)).run(2);
    test.dispatch(Message::new("buy")).run(2);
    assert_eq!(notes::<String>(test.simulation()), ["1 space", "3 tap [1010, 20]", "5 buy"]);
}

#[test]
fn the_bot_plays_once_enabled_and_as_it_does_in_a_loop() {
    let game = || walker().bot(|world, bot| bot.hold_if(Key::Right, x(world) < 12.0));
    assert_eq!(x(Harness::new(game()).run(50).world()), 0.0);

    let (mut test, mut game_loop) = (Harness::new(game()), running(game()));
    game_loop.enable_bot();
    game_loop.advance(ms(200));
    assert_eq!(x(test.enable_bot().run(20).world()), 12.0);
    assert_eq!(test.simulation().state_hash(), game_loop.simulation().state_hash());
    says(panic_of(|| _ = Harness::new(walker()).enable_bot()), &["\"Test\"", "Game::bot"]);
}

#[test]
fn a_game_has_its_prefabs_from_the_start_and_is_headless() {
    let lamp = Prefab::new().with(Position(Vec2::X)).present(Shape::circle(4.0));
    let game = game().prefabs(PrefabPack::new("lamps").prefab("lamp", lamp));
    let mut test = Harness::new(game.on_start(|world, _| _ = world.spawn_prefab("lamp", ())));
    test.check_saves(2).unwrap();
    assert_eq!((x(test.world()), test.world().read::<&Shape>().count()), (1.0, 0));
}

#[test]
fn run_until_counts_its_ticks_and_fails_if_the_condition_never_holds() {
    let mut test = Harness::new(walker());
    assert_eq!(test.hold(Key::Right).run_until(7, |world| x(world) >= 7.0), 7);
    assert_eq!(test.run_until(100, |world| x(world) >= 7.0), 0);
    says(panic_of(|| test.run_until(9, |world| x(world) < 0.0)), &["not hold within 9 ticks."]);
}

#[test]
fn a_run_ends_when_the_game_stops() {
    let mut test = Harness::new(game().system(Phase::Late, |_, ctx| {
        if ctx.time.tick() % 5 == 0 {
            ctx.stop();
        }
    }));
    assert_eq!(test.run(100).simulation().time().tick(), 5);
    says(panic_of(|| test.run_until(100, |_| false)), &["5 ticks", "the game stopped"]);
}

#[test]
fn a_fault_fails_every_way_of_running_even_in_the_last_tick() {
    let ways: [fn(&mut Harness); 5] = [
        |test| _ = test.run(3),
        |test| _ = test.run(100),
        |test| _ = test.run_until(100, |_| false),
        |test| _ = test.check_determinism(3),
        |test| _ = test.check_saves(3),
    ];
    for run in ways {
        let message = panic_of(|| run(&mut Harness::new(failing_at(3))));
        says(message, &["fault at tick 3", "NaN", "run_to_fault"]);
    }
}

#[test]
fn a_fault_at_the_start_or_refused_input_fails_a_test_that_only_looks() {
    let broken = game().on_start(|_, ctx| ctx.faults.report("no level"));
    says(panic_of(|| Harness::new(broken).world().len()), &["tick 0: no level"]);
    says(panic_of(|| Harness::new(game()).click(Vec2::NAN).world().len()), &["must be finite"]);
    says(panic_of(|| Harness::new(game().tick_rate(0))), &["tick rate of 0"]);
}

#[test]
fn an_expected_fault_is_handed_over_and_a_missing_one_fails() {
    let mut test = Harness::new(failing_at(3));
    assert_eq!(Vec::from_iter(test.run_to_fault(100).iter().map(Fault::tick)), [3]);
    assert_eq!(test.run(2).simulation().time().tick(), 5);
    says(panic_of(|| test.run_to_fault(10)), &["no fault in 10 ticks"]);
}

#[test]
fn an_asset_arrives_a_tick_after_it_was_asked_for_and_a_missing_one_is_a_fault() {
    let asking = |name| {
        let mut test = Harness::new(game().system(Phase::Update, move |world, ctx| {
            let id = ctx.assets.id(name);
            note(world, ctx.assets.size(id));
        }));
        test.assets(Source::default());
        test
    };
    let sizes = notes::<Option<Vec2>>(asking("hero.png").run(2).simulation());
    assert_eq!(sizes, [None, Some(vec2(2.0, 1.0))]);
    says(panic_of(|| _ = asking("missing.png").run(1)), &["no missing.png"]);
}
