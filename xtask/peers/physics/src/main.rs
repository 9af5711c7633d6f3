//! Our solver beside Box2D and Rapier, on the scenes of its own tests.
//!
//! All run 600 ticks at 60 Hz with four substeps, rotation locked and sleep off, and the cost is the
//! mean CPU time of the last 300, with their median and 99th percentile beside it. Ours is a whole
//! tick of a game, components read and written. A peer's is its step alone.

mod asleep;
mod box2d;
mod rapier;
mod raycast;
#[path = "../../../../crates/engine-physics/tests/it/scenes.rs"]
mod scenes;
mod timing;

use std::process::ExitCode;

use harness::{Case, OURS, Outcome, Sample, Suite};
use scenes::{Quality, Scene};
use timing::{Timing, steps};

/// The peers are tuned for metres.
const PIXELS_PER_METRE: f32 = 16.0;
const DT: f32 = 1.0 / 60.0;
const PEERS: [&str; 2] = ["box2d", "rapier"];

/// What a scene is judged by, besides that nothing escapes.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Rest,
    Energy,
    Sag,
}

fn main() -> ExitCode {
    let suite = Suite::from_args(&[
        ("--runs=N", "Take the median of N runs in place of five"),
        ("--alone", "Leave the peers out"),
    ]);
    let Ok(runs @ 1..) = suite.value("--runs").map_or(Ok(5), str::parse::<usize>) else {
        eprintln!("error: --runs takes a whole number above zero");
        return ExitCode::from(2);
    };
    let cases: [(_, fn() -> Scene, _, _); 5] = [
        ("pile_1k", || Scene::pile(1_000), Test::Rest, Some(2.0)),
        ("pile_10k", || Scene::pile(10_000), Test::Rest, Some(3.0)),
        ("gas_10k", || Scene::gas(10_000), Test::Energy, Some(6.0)),
        ("mixed_5k", || Scene::mixed(5_000), Test::Rest, Some(2.5)),
        ("stack_20", || Scene::stack(20), Test::Sag, None),
    ];
    for (name, scene, test, must) in cases.into_iter().filter(|case| suite.wants(case.0)) {
        let scene = &scene();
        let mut case = Case::new(name, "ms").runs(runs).ours(|| sample(ours(scene), test));
        if !suite.flag("--alone") {
            case = case
                .peer(PEERS[0], || sample(box2d::run(scene), test))
                .peer(PEERS[1], || sample(rapier::run(scene), test));
        }
        if let Some(must) = must {
            case = case.must(must);
        }
        check(&suite, name, &suite.run(case), test);
    }
    if suite.wants("gas_100k") {
        let (large, small) = (Scene::gas(100_000), Scene::gas(10_000));
        let case = Case::new("gas_100k", "ms")
            .runs(runs)
            .ours(|| sample(ours(&large), Test::Energy))
            .reference("gas_10k", || ours(&small).0.sample())
            .note("Growth: ten times the bodies may cost at most 15 times as much.");
        let outcome = suite.run(case);
        check(&suite, "gas_100k", &outcome, Test::Energy);
        let growth = share(&outcome, "gas_10k");
        suite.check(growth <= 15.0, format!("gas_100k costs {growth:.1} times gas_10k, over 15"));
    }
    if suite.wants("pile_10k_asleep") {
        asleep::run(&suite, runs);
    }
    if suite.wants("raycast") {
        raycast::run(&suite, runs);
    }
    suite.finish()
}

/// Our cost over a reference's.
fn share(outcome: &Outcome, reference: &str) -> f64 {
    let cost = |contender| outcome.cost(contender).expect("both have run");
    cost(OURS) / cost(reference)
}

fn ours(scene: &Scene) -> (Timing, Quality) {
    let mut simulation = scene.simulation();
    (steps(|| simulation.run(1)), scene.judge_world(simulation.world()))
}

fn sample((cost, quality): (Timing, Quality), test: Test) -> Sample {
    let sample = cost.sample().quality("escaped", quality.escaped as f64);
    match test {
        Test::Rest => sample
            .quality("mean_overlap_%", quality.mean_overlap)
            .quality("worst_overlap_%", quality.worst_overlap)
            .quality("mean_speed", quality.mean_speed),
        Test::Energy => sample
            .quality("energy_%", quality.energy)
            .quality("worst_overlap_%", quality.worst_overlap),
        Test::Sag => {
            sample.quality("sag_px", quality.sag).quality("mean_speed", quality.mean_speed)
        }
    }
}

/// Holds our figures to fixed bounds, and to the better peer's.
fn check(suite: &Suite, case: &str, outcome: &Outcome, test: Test) {
    let figure = |name| outcome.quality(OURS, name).expect("every sample has its figures");
    let within = |name, low: f64, high: f64| {
        let value = figure(name);
        let otherwise = format!("{case}: {name} is {value:.3}, outside {low:.3} to {high:.3}");
        suite.check((low..=high).contains(&value), otherwise);
    };
    let no_worse_than_the_peers = |name| {
        let peers = PEERS.iter().filter_map(|peer| outcome.quality(peer, name));
        within(name, 0.0, peers.fold(f64::INFINITY, f64::min));
    };
    within("escaped", 0.0, 0.0);
    match test {
        Test::Rest => {
            ["mean_overlap_%", "worst_overlap_%"].into_iter().for_each(no_worse_than_the_peers)
        }
        Test::Energy => {
            within("energy_%", 95.0, 105.0);
            no_worse_than_the_peers("worst_overlap_%");
        }
        Test::Sag => no_worse_than_the_peers("sag_px"),
    }
    if test != Test::Energy {
        within("mean_speed", 0.0, 0.5);
    }
}
