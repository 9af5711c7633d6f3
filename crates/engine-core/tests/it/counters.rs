use allocation_counter::measure;
use engine_core::*;

use crate::support::*;

fn counting() -> Game {
    game()
        .on_start(|_, ctx| ctx.count("starts", 1))
        .system(Phase::Update, |_, ctx| {
            ctx.count("pairs", 2);
            ctx.gauge("level", ctx.time.tick() as i64 * 10);
        })
        .present(|_, present| present.counters.add("frames", 1))
}

#[test]
fn systems_and_present_systems_share_counters_that_list_by_name() {
    let mut game_loop = running(counting());
    game_loop.advance(ms(30));
    game_loop.present(&mut Frame::default());
    let counters = game_loop.simulation().counters();
    let expected = [("frames", 1), ("level", 30), ("pairs", 6), ("starts", 1)];
    assert_eq!((Vec::from_iter(counters.iter()), counters.get("pair")), (expected.into(), None));
}

#[test]
fn counters_are_neither_hashed_nor_restored() {
    let (mut counted, mut plain) =
        (simulate(counting()), simulate(game().system(Phase::Update, |_, _| {})));
    let start = counted.snapshot();
    counted.run(5);
    plain.run(5);
    assert_eq!(counted.state_hash(), plain.state_hash());
    counted.restore(&start);
    assert_eq!(counted.counters().get("pairs"), Some(10));
}

#[test]
fn a_counter_stops_at_the_end_of_its_range_and_can_be_reset() {
    let mut counters = Counters::default();
    counters.add("big", i64::MAX);
    counters.add("big", 1);
    assert_eq!(counters.get("big"), Some(i64::MAX));
    counters.reset();
    assert_eq!(counters.get("big"), Some(0));
}

#[test]
fn a_counter_that_exists_allocates_nothing() {
    let mut simulation = simulate(counting());
    simulation.run(1);
    assert_eq!(measure(|| simulation.run(100)).count_total, 0);
    assert_eq!(simulation.counters().get("pairs"), Some(202));
}

#[test]
fn a_tick_that_is_run_again_counts_nothing() {
    let mut simulation = simulate(counting());
    let start = simulation.snapshot();
    simulation.run(3);
    simulation.restore(&start);
    (0..2).for_each(|_| simulation.rerun(&TickInput::default()));
    let read =
        |simulation: &Simulation| ["pairs", "level"].map(|name| simulation.counters().get(name));
    assert_eq!(read(&simulation), [Some(6), Some(30)]);
    simulation.run(1);
    assert_eq!(read(&simulation), [Some(8), Some(30)]);
}
