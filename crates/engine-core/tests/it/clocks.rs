use engine_core::*;

use crate::support::*;

/// The ticks in which a timer fires, once for each firing, at 60 Hz and a scale set at the start.
fn firings(timer: Timer, scale: f32, ticks: u64) -> Vec<u64> {
    let game = Game::new("Timer").resource(timer).on_start(move |_, ctx| ctx.time.set_scale(scale));
    let mut simulation = simulate(game.system(Phase::Update, |world, ctx| {
        let timer = world.resource_mut::<Timer>();
        assert_eq!(timer.tick(ctx.time), timer.times_fired() > 0);
        (0..timer.times_fired()).for_each(|_| note(world, ctx.time.tick()));
    }));
    simulation.run(ticks);
    notes(&simulation)
}

#[test]
fn a_one_shot_timer_fires_once_on_the_exact_tick() {
    assert_eq!(firings(Timer::once(0.1), 1.0, 100), [6]);
    assert_eq!(firings(Timer::once(0.11), 1.0, 100), [7]);
}

#[test]
fn a_repeating_timer_does_not_drift_in_an_hour() {
    let hour = firings(Timer::every(0.1), 1.0, 216_000);
    assert_eq!((hour.len(), hour.last()), (36_000, Some(&216_000)));
    assert_eq!(firings(Timer::every(0.04), 1.0, 12), [3, 5, 8, 10, 12]);
}

#[test]
fn a_period_shorter_than_a_tick_fires_several_times_in_one() {
    assert_eq!(firings(Timer::every(1.0 / 180.0), 1.0, 2), [1, 1, 1, 2, 2, 2]);
}

#[test]
fn game_timers_follow_the_scale_and_real_ones_do_not() {
    assert_eq!(firings(Timer::every(0.5), 0.5, 120), [60, 120]);
    assert_eq!(firings(Timer::every(0.5), 0.0, 120), []);
    assert_eq!(firings(Timer::every(0.5).real(), 0.0, 90), [30, 60, 90]);
}

#[test]
fn a_hit_stop_times_its_own_release() {
    let game = game().resource(Timer::once(0.03).real()).on_start(|_, ctx| ctx.time.set_scale(0.0));
    let mut simulation = simulate(game.system(Phase::Update, |world, ctx| {
        note(world, ctx.time.dt());
        if world.resource_mut::<Timer>().tick(ctx.time) {
            ctx.time.set_scale(1.0);
        }
    }));
    simulation.run(5);
    assert_eq!(notes::<f32>(&simulation), [0.0, 0.0, 0.0, 0.01, 0.01]);
    assert_eq!((simulation.time().seconds(), simulation.time().real_seconds()), (0.02, 0.05));
}

#[test]
fn a_timer_tells_the_seconds_that_remain() {
    let count = |world: &mut World, ctx: &mut Ctx| _ = world.resource_mut::<Timer>().tick(ctx.time);
    let mut test =
        Harness::new(Game::new("Fuse").resource(Timer::once(2.0)).system(Phase::Update, count));
    let left = [0, 30, 90, 5].map(|ticks| test.run(ticks).world().resource::<Timer>().remaining());
    assert_eq!(left, [2.0, 1.5, 0.0, 0.0]);
}
