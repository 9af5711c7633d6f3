use std::sync::{Arc, Mutex};

use engine_core::*;

use crate::support::*;

fn logs(word: &'static str) -> impl Fn(&mut World, &mut Ctx) {
    move |world, _| note(world, word)
}

#[test]
fn phases_run_in_their_order_and_systems_in_the_order_added() {
    let game = game()
        .system(Phase::Late, logs("late"))
        .system(Phase::Update, logs("first"))
        .system(Phase::Physics, logs("physics"))
        .system(Phase::Update, logs("second"))
        .system(Phase::Input, logs("input"))
        .on_start(logs("start"));
    let mut simulation = simulate(game);
    simulation.run(1);
    assert_eq!(
        notes::<&str>(&simulation),
        ["start", "input", "first", "second", "physics", "late"]
    );
}

fn count(world: &mut World, ctx: &mut Ctx) {
    note(world, ctx.time.tick());
}

fn recount<T>(world: &mut World, _: &mut Ctx) {
    note(world, std::any::type_name::<T>());
}

#[test]
fn a_system_is_switched_by_the_name_of_its_function_and_the_switch_is_state() {
    let game = game().system(Phase::Late, count).system(Phase::Late, recount::<Vec2>).system(
        Phase::Update,
        |_, ctx| match ctx.time.tick() {
            2 => ctx.systems.set_enabled("count", false),
            4 => ctx.systems.set_enabled("schedule::count", true),
            _ => {}
        },
    );
    let mut simulation = simulate(game);
    simulation.run(2);
    let while_off = simulation.snapshot();
    simulation.run(3);
    simulation.restore(&while_off);
    simulation.run(3);
    assert_eq!(notes::<u64>(&simulation), [1, 4, 5]);
    assert_eq!(notes::<&str>(&simulation).len(), 5);
    assert!(simulation.systems_mut().is_enabled("recount"));
    says(
        panic_of(|| simulation.systems_mut().set_enabled("ount", false)),
        &["\"ount\"", "recount"],
    );
}

#[test]
fn every_reader_sees_each_event_once_wherever_it_is_in_the_order() {
    let reader = |name: char| {
        move |world: &mut World, ctx: &mut Ctx| {
            for &event in ctx.events.read::<u32>() {
                note(world, (name, event, ctx.time.tick()));
            }
        }
    };
    let game = game()
        .on_start(|_, ctx| ctx.events.send(0u32))
        .system(Phase::Input, reader('a'))
        .system(Phase::Update, move |world, ctx| {
            if ctx.time.tick() == 2 {
                ctx.events.send(1u32);
                ctx.events.send(2u32);
            }
            reader('s')(world, ctx);
        })
        .system(Phase::Late, reader('z'));
    let mut simulation = simulate(game);
    simulation.run(2);
    // Events in flight are part of a snapshot.
    let snapshot = simulation.snapshot();
    simulation.run(5);
    simulation.restore(&snapshot);
    simulation.run(5);
    let start = [('a', 0, 1), ('s', 0, 1), ('z', 0, 1)];
    let sent = [('z', 1, 2), ('z', 2, 2), ('a', 1, 3), ('a', 2, 3), ('s', 1, 3), ('s', 2, 3)];
    assert_eq!(notes::<(char, u32, u64)>(&simulation), [&start[..], &sent].concat());
}

#[test]
fn commands_are_applied_before_the_next_system() {
    let game = game()
        .system(Phase::Update, |world, ctx| {
            ctx.commands.spawn(());
            note(world, world.len());
        })
        .system(Phase::Update, |world, _| note(world, world.len()));
    let mut simulation = simulate(game);
    simulation.run(2);
    assert_eq!(notes::<usize>(&simulation), [0, 1, 1, 2]);
}

struct Tracked<const N: u32>(Arc<Mutex<Vec<String>>>);

impl<const N: u32> Plugin for Tracked<N> {
    fn build(&self, game: Game) -> Game {
        let log = self.0.clone();
        game.on_start(move |world, _| {
            world.spawn(());
            log.lock().unwrap().push(format!("start {N}"));
        })
    }

    fn teardown(&self, world: &mut World) {
        self.0.lock().unwrap().push(format!("end {N} of {}", world.len()));
    }
}

#[test]
fn plugins_are_torn_down_once_in_reverse_before_the_next_game_starts() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let first = game().plugin(Tracked::<1>(log.clone())).plugin(Tracked::<2>(log.clone()));
    let mut game_loop = running(first);
    game_loop.swap(game().plugin(Tracked::<3>(log.clone()))).unwrap();
    drop(game_loop);
    let expected = ["start 1", "start 2", "end 2 of 2", "end 1 of 2", "start 3", "end 3 of 1"];
    assert_eq!(*log.lock().unwrap(), expected);
}

#[test]
fn a_plugin_added_twice_is_refused() {
    let twice = game().plugin(Tracked::<1>(Arc::default())).plugin(Tracked::<1>(Arc::default()));
    says(Simulation::new(twice).unwrap_err(), &["Tracked<1>", "twice"]);
}

#[test]
fn the_outbox_holds_what_the_last_advance_sent() {
    let sends = |_: &mut World, ctx: &mut Ctx| ctx.outbox.send(ctx.time.tick());
    let mut game_loop = running(game().on_start(sends).system(Phase::Update, sends));
    game_loop.advance(ms(20));
    assert_eq!(Vec::from_iter(game_loop.drain_outbox::<u64>()), [0, 1, 2]);
    game_loop.advance(ms(10));
    game_loop.advance(ms(20));
    assert_eq!(Vec::from_iter(game_loop.drain_outbox::<u64>()), [4, 5]);
}

#[test]
fn a_fault_is_reported_once_and_a_noisy_one_is_cut_off_without_silencing_others() {
    let mut simulation = simulate(game().system(Phase::Update, |_, ctx| {
        ctx.faults.report(format_args!("problem {}", ctx.time.tick() / 10));
        if ctx.time.tick() > 9000 {
            ctx.faults.report("another");
        }
    }));
    simulation.run(25);
    let faults = simulation.take_faults();
    let seen = Vec::from_iter(faults.iter().map(|fault| format!("{}: {fault}", fault.tick())));
    assert_eq!(seen, ["1: problem 0", "10: problem 1", "20: problem 2"]);

    simulation.run(10_000);
    let faults = simulation.take_faults();
    let [noisy @ .., last_noisy, other] = &faults[..] else { panic!("too few") };
    assert_eq!(3 + noisy.len() + 1, Faults::MAX_ALIKE);
    says(last_noisy, &["problem 15", "No more"]);
    assert_eq!(other.to_string(), "another");
}
