//! `pile_10k_asleep`: what a sleeping pile costs while something else is awake.

use engine_core::{Position, Vec2, Velocity, World, vec2};
use engine_physics::{Body, Collider};
use harness::{Case, OURS, Sample, Suite};

use crate::scenes::Scene;
use crate::timing::steps;
use crate::{ours, share};

/// The most ticks that the pile is given to fall asleep.
const PATIENCE: usize = 6_000;

pub(crate) fn run(suite: &Suite, runs: usize) {
    let waking = Scene::pile(10_000);
    let mut sleeping = waking.clone();
    sleeping.sleeping = true;
    let case = Case::new("pile_10k_asleep", "ms")
        .runs(runs)
        .ours(|| beside_a_ball(&sleeping))
        .reference("pile_10k", || ours(&waking).0.sample())
        .note("Asleep beside one bouncing ball, it must cost under a tenth of the waking pile.");
    let outcome = suite.run(case);
    let expect = |name, wanted: f64| {
        let found = outcome.quality(OURS, name).expect("every sample has its figures");
        suite.check(found == wanted, format!("pile_10k_asleep: {name} is {found}, not {wanted}"));
    };
    expect("most_awake", 0.0);
    expect("ball_awake", 1.0);
    expect("escaped", 0.0);
    let share = share(&outcome, "pile_10k");
    suite
        .check(share < 0.1, format!("pile_10k_asleep costs {share:.3} of pile_10k, not under 0.1"));
}

fn beside_a_ball(pile: &Scene) -> Sample {
    let mut simulation = pile.simulation();
    let (world, middle) = (simulation.world_mut(), vec2(-1_000.0, -200.0));
    for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let wall = Collider::rect(side.perp().abs() * 200.0 + 20.0).restitution(1.0);
        world.spawn((Position(middle + side * 100.0), wall));
    }
    let (thrown, ball) = (Velocity(vec2(200.0, 0.0)), Collider::circle(4.0).restitution(1.0));
    let ball = world.spawn((Position(middle), thrown, Body::dynamic(), ball));
    let is_awake = |body: &&Body| body.is_dynamic() && !body.is_asleep();
    let ball_awake =
        |world: &World| world.get::<Body>(ball).iter().copied().filter(is_awake).count();
    let awake = |world: &World| {
        world.read::<&Body>().into_iter().filter(is_awake).count() - ball_awake(world)
    };

    let mut ticks = 0;
    while ticks < PATIENCE && awake(simulation.world()) > 0 {
        simulation.run(1);
        ticks += 1;
    }
    let before = awake(simulation.world());
    let cost = steps(|| simulation.run(1));
    let (after, ball_awake) = (awake(simulation.world()), ball_awake(simulation.world()));
    simulation.world_mut().despawn(ball);
    cost.sample()
        .quality("ticks_to_sleep", ticks as f64)
        .quality("most_awake", before.max(after) as f64)
        .quality("ball_awake", ball_awake as f64)
        .quality("escaped", pile.judge_world(simulation.world()).escaped as f64)
}
