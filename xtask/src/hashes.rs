//! `cargo xtask hashes`: the scenes of `xtask/hashes` give their pinned hashes on every platform.

use std::fs;

use crate::Result;
use crate::ci::Extent;
use crate::platform::Platform;
use crate::shell::Run;
use crate::workspace::{Workspace, read};

const PINS: &str = "xtask/hashes/pinned.txt";

/// What one build printed: a line for each scene, with its name and its hash.
struct Outcome {
    build: String,
    hashes: String,
}

pub(crate) fn check(workspace: &Workspace, extent: Extent) -> Result {
    let pinned = read(&workspace.root.join(PINS))?;
    let outcomes = play_everywhere(workspace, extent)?;
    let scenes = differences(&pinned, &outcomes[0].hashes);
    if !scenes.is_empty() {
        return Err(format!(
            "the platforms agree, but not with {PINS}, on: {scenes}. The simulation has changed, \
             and old replays will diverge. If that is meant, run `cargo xtask hashes --pin`."
        )
        .into());
    }
    println!("All {} builds give the pinned hashes.", outcomes.len());
    Ok(())
}

pub(crate) fn pin(workspace: &Workspace) -> Result {
    let outcomes = play_everywhere(workspace, Extent::Usual)?;
    fs::write(workspace.root.join(PINS), &outcomes[0].hashes)
        .map_err(|error| format!("{PINS}: {error}"))?;
    println!("All {} builds agree. Their hashes are now in {PINS}.", outcomes.len());
    Ok(())
}

/// Fails unless all of the builds agree.
fn play_everywhere(workspace: &Workspace, extent: Extent) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for platform in Platform::ALL {
        if !platform.runs_here() {
            println!("SKIPPED: {} needs x86-64 Linux to run on.", platform.name);
            continue;
        }
        let cargo = platform.prepare(workspace)?;
        let both = platform.is_native() || extent == Extent::Full;
        for profile in if both { &["dev", "release"][..] } else { &["release"] } {
            let build = format!("{} {}", platform.name, profile.replace("dev", "debug"));
            let hashes = cargo(&format!("run --package hashes --profile {profile}")).read()?;
            if hashes.trim().is_empty() {
                return Err(format!("{build} printed no hash").into());
            }
            hashes.lines().for_each(|line| println!("{build:<26} {line}"));
            outcomes.push(Outcome { build, hashes });
        }
    }
    let first = &outcomes[0];
    let dissent = outcomes.iter().filter_map(|Outcome { build, hashes }| {
        let scenes = differences(&first.hashes, hashes);
        (!scenes.is_empty()).then(|| format!("{build} differs from {} on: {scenes}\n", first.build))
    });
    match dissent.collect::<String>().as_str() {
        "" => Ok(outcomes),
        dissent => Err(format!("{dissent}docs/determinism.md lists the usual causes.").into()),
    }
}

/// The names of the scenes whose lines differ, or that only one side has.
fn differences(one: &str, other: &str) -> String {
    let unmatched = |line: &&str| [one, other].iter().any(|side| side.lines().all(|l| l != *line));
    let lines = one.lines().chain(other.lines()).filter(unmatched);
    let mut names: Vec<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    names.sort_unstable();
    names.dedup();
    names.join(", ")
}
