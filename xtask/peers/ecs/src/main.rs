//! The world and its queries, beside bevy_ecs, hecs and sparsey, with a plain `Vec` as the limit.

mod contenders;
mod jobs;
mod limit;
mod scene;

use std::process::ExitCode;

use harness::{Case, OURS, Sample, Suite};

use contenders::{Bevy, Hecs, Ours, SparseTag, Sparsey};
use jobs::{Job, Work};
use scene::Tag;

/// Name, work, entities, repeats in a run, and the ratio that we must reach.
const CASES: [(&str, Work, usize, u32, Option<f64>); 10] = [
    ("iterate", Work::Iterate(1.0), 100_000, 2000, Some(0.8)),
    ("fragmented", Work::Fragmented, 100_000, 2000, Some(0.8)),
    ("half", Work::Iterate(0.5), 100_000, 2000, Some(0.2)),
    ("sparse", Work::Iterate(0.01), 100_000, 50_000, Some(0.05)),
    ("spawn", Work::Spawn, 100_000, 20, Some(1.0)),
    ("add_remove", Work::AddRemove, 100_000, 20, Some(1.0)),
    ("random", Work::Random, 100_000, 200, Some(1.0)),
    ("snapshot", Work::Snapshot, 10_000, 500, Some(3.0)),
    ("frame", Work::Frame, 10_000, 1000, Some(1.5)),
    ("frame_100k", Work::Frame, 100_000, 100, None),
];

type Run = fn(Job) -> Sample;

const PEERS: [(&str, Run); 5] = [
    ("bevy_ecs", Job::run::<Bevy<Tag>>),
    ("bevy_ecs_sparse", Job::run::<Bevy<SparseTag>>),
    ("hecs", Job::run::<Hecs>),
    ("sparsey", Job::run::<Sparsey<false>>),
    ("sparsey_grouped", Job::run::<Sparsey<true>>),
];

fn main() -> ExitCode {
    let suite = Suite::from_args(&[]);
    for (name, work, entities, repeats, must) in CASES {
        if !suite.wants(name) {
            continue;
        }
        let job = Job { work, entities, repeats };
        let mut case = Case::new(name, "µs").ours(move || job.run::<Ours>());
        for (peer, run) in PEERS {
            case = case.peer(peer, move || run(job));
        }
        if let Work::Random = work {
            case = case.reference("ours_world_get", move || job.run_with(Ours::get_each));
        }
        if let Work::Spawn | Work::AddRemove | Work::Frame = work {
            case = case.reference("ours_one_by_one", move || job.run::<Ours<false>>());
        }
        if limit::run(Job { repeats: 1, ..job }).is_some() {
            case = case.reference("vec", move || limit::run(job).unwrap_or(f64::NAN));
        }
        let outcome = suite.run(must.into_iter().fold(case, Case::must));
        for (peer, _) in PEERS {
            let agrees = outcome.quality(peer, "digest") == outcome.quality(OURS, "digest");
            suite.check(agrees, format!("{name}: {peer} and we computed different results"));
        }
    }
    suite.finish()
}
