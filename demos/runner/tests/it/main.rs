//! The game, run as a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn scratch(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("runner").join(test);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// The last line of a run that reported nothing.
#[track_caller]
fn summary(folder: &Path, arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_runner"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !errors.contains("error"), "{errors}");
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned()
}

#[test]
fn a_replay_gives_the_same_hash_from_its_start_or_from_a_save() {
    let folder = scratch("replay");
    let headless = |arguments: &str| summary(&folder, &format!("--headless {arguments}"));
    let whole = headless("--bot --seed 3 --ticks 1200 --record run.replay");
    assert!(whole.starts_with("tick=1200 hash="), "{whole}");
    assert_eq!(headless("--replay run.replay"), whole);
    headless("--replay run.replay --ticks 700 --save half.save");
    assert_eq!(headless("--load half.save --replay run.replay"), whole);
    assert_ne!(headless("--bot --seed 4 --ticks 1200"), whole);
}

#[test]
#[ignore = "needs a GPU"]
fn a_run_is_the_same_drawn_or_not() {
    let folder = scratch("drawn");
    let drawn = summary(&folder, "--bot --ticks 600 --screenshot run.png");
    assert_eq!(drawn, summary(&folder, "--bot --ticks 600 --headless"));
}
