//! A server's replication work for a tick at 30 Hz, beside bevy_replicon's.
//!
//! Replicon runs twice: with its floats as they are, and rounded as ours are. The better one counts.
//! Afterwards the scene stands still, and the clients have to show it. Ours have to while it moves, too.

mod ours;
mod replicon;
mod scene;

use std::process::ExitCode;
use std::time::Duration;

use harness::{Case, OURS, Sample, Suite};
use scene::Scene;

/// In ticks.
const WARM_UP: usize = 60;
const MEASURED: usize = 90;
const SETTLING: usize = 20;
const HALF_A_TICK: f64 = 1000.0 / 60.0;

/// Of one tick.
struct Cost {
    milliseconds: f64,
    kilobytes: f64,
    is_right: bool,
}

impl Cost {
    fn new(times: &[Duration], bytes: u64, is_right: bool) -> Self {
        let mut times = times.to_vec();
        times.sort_unstable();
        let milliseconds = times[times.len() / 2].as_secs_f64() * 1000.0;
        Self { milliseconds, kilobytes: bytes as f64 / 1000.0 / times.len() as f64, is_right }
    }
}

fn main() -> ExitCode {
    let suite = Suite::from_args(&[(
        "--crowd=N",
        "The first crowd that `crowd_capped` tries, in place of 1000",
    )]);
    let Ok(crowd @ 1..=2048) = suite.value("--crowd").map_or(Ok(1000), str::parse::<usize>) else {
        eprintln!("error: --crowd takes a whole number from 1 to 2048");
        return ExitCode::from(2);
    };
    let time = |cost: Cost| {
        suite.check(cost.is_right, "a client does not show the scene");
        Sample::new(cost.milliseconds).quality("kB_a_tick", cost.kilobytes)
    };
    let bytes = |cost: Cost| {
        suite.check(cost.is_right, "a client does not show the scene");
        Sample::new(cost.kilobytes)
    };
    let (spread, crowd_60) = (Scene::spread(24, 2000), Scene::crowd(60, 500));
    let cases: [(_, _, _, _, &dyn Fn(Cost) -> Sample); 3] = [
        ("spread_24", "ms", &spread, 3.0, &time),
        ("crowd_60", "ms", &crowd_60, 5.0, &time),
        ("crowd_60_bytes", "kB", &crowd_60, 3.0, &bytes),
    ];
    for (name, unit, scene, must, read) in cases.into_iter().filter(|case| suite.wants(case.0)) {
        let case = Case::new(name, unit)
            .ours(|| read(ours::run(scene.clone(), false)))
            .peer("replicon", || read(replicon::run(scene.clone(), false)))
            .peer("replicon, rounded", || read(replicon::run(scene.clone(), true)));
        // Bytes are the same in every run.
        suite.run(case.must(must).runs(if unit == "kB" { 1 } else { 5 }));
    }
    if suite.wants("spread_240") {
        let case = Case::new("spread_240", "ms")
            .ours(|| time(ours::run(Scene::spread(240, 20_000), false)))
            .reference("spread_24", || time(ours::run(spread.clone(), false)))
            .note("Growth: ten times the players and entities may cost at most 15 times as much.");
        let outcome = suite.run(case);
        let growth =
            outcome.cost(OURS).zip(outcome.cost("spread_24")).map_or(f64::NAN, |it| it.0 / it.1);
        suite.check(
            growth <= 15.0,
            format!("spread_240 costs {growth:.1} times spread_24, over 15"),
        );
    }
    if suite.wants("crowd_capped") {
        // The work grows no faster than the square of the crowd, so no larger one can fit.
        let mut players = crowd;
        while players > 0 {
            let note = format!(
                "{players} players in view of each other, at the default bandwidth. Half a tick is \
                 {HALF_A_TICK:.1} ms."
            );
            let case = Case::new("crowd_capped", "ms").runs(1).note(&note).ours(|| {
                time(ours::run(Scene::crowd(players, 0), true)).quality("players", players as f64)
            });
            let Some(cost) = suite.run(case).cost(OURS).filter(|&it| it > HALF_A_TICK) else {
                break;
            };
            players = (players as f64 * (HALF_A_TICK / cost).sqrt()) as usize / 50 * 50;
        }
    }
    suite.finish()
}
