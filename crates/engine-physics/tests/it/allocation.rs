//! Counts what the physics asks of the allocator.

use engine_core::{Game, Phase, Vec2, vec2};
use engine_physics::{Body, ContactBegan, ContactEnded, Physics};

use crate::Lab;
use crate::lab::{BALL, BOX, tiles};
use crate::scenes::Scene;

/// The calls, and the bytes that they asked for.
fn asked_during(work: impl FnOnce()) -> (u64, u64) {
    let asked = allocation_counter::measure(work);
    (asked.count_total, asked.bytes_total)
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for (scene, warm_up) in
        [(Scene::pile(500), 120), (Scene::gas(500), 2), (Scene::mixed(500), 120)]
    {
        let mut simulation = scene.simulation();
        assert!(asked_during(|| simulation.run(warm_up)).0 > 0);
        assert_eq!(asked_during(|| simulation.run(600)), (0, 0));
    }
}

#[test]
fn a_snapshot_into_old_memory_and_its_restoring_allocate_nothing() {
    let mut simulation = Scene::pile(200).simulation();
    simulation.run(300);
    let mut snapshot = simulation.snapshot();
    let rewind = || {
        simulation.snapshot_into(&mut snapshot);
        simulation.run(3);
        simulation.restore(&snapshot);
    };
    assert_eq!(asked_during(rewind), (0, 0));
}

#[test]
fn memory_follows_the_number_of_bodies_and_not_their_spread() {
    let bytes = |count, spread: f32| {
        let mut scene = Scene::gas(count);
        scene.dynamic.iter_mut().for_each(|thing| thing.at *= spread);
        let mut simulation = scene.simulation();
        asked_during(|| simulation.run(20)).1
    };
    // A power of two, so that buffers which double are as full at both sizes.
    let small = bytes(500, 1.0);
    assert!(bytes(8000, 1.0) < 17 * small);
    assert!(bytes(500, 1e6) < 2 * small);
}

#[test]
fn sensors_events_terrain_and_sleep_allocate_nothing_once_they_have_been_seen() {
    let game = Game::new("Busy").plugin(Physics::default()).system(Phase::Late, |_, ctx| {
        let (begins, ends) = (ctx.events.read::<ContactBegan>(), ctx.events.read::<ContactEnded>());
        ctx.count("events", (begins.len() + ends.len()) as _);
    });
    let mut lab = Lab::of(game);
    lab.terrain(vec2(-32.0, 0.0), tiles(16.0, 80, 2, |_, _| true).restitution(1.0));
    let mut tops = Vec::new();
    for x in (0..10).map(|n| n as f32 * 100.0) {
        tops.push(lab.stack(vec2(x, 0.0), 4)[3]);
        lab.fixed(vec2(x, -80.0), BALL.sensor());
        let ball = lab.dynamic(vec2(x + 50.0, -60.0), Vec2::ZERO, BALL.restitution(1.0));
        lab.part(ball, vec2(0.0, 10.0), BOX.sensor());
    }
    // Each top box hops into its sensor, lands and falls asleep.
    let round = |lab: &mut Lab| {
        tops.iter().for_each(|&top| lab.edit::<Body>(top).apply_impulse(vec2(0.0, -4e4)));
        lab.run(20);
        assert!(!lab.asleep(tops[0]));
        lab.lull(&tops);
    };
    (0..4).for_each(|_| round(&mut lab));
    let events = lab.0.counters().get("events");
    assert_eq!(asked_during(|| (0..4).for_each(|_| round(&mut lab))), (0, 0));
    assert!(lab.0.counters().get("events") > events);
}
