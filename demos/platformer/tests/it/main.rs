//! Whole runs of the program, judged by the state in which they end.

use std::path::Path;
use std::process::Command;

use engine_save::Save;
use serde::Deserialize;

/// Run from the repository's root, after a change to the game, its level or the state hash.
const RECORD_AGAIN: &str = "cargo run -p platformer -- --bot --headless --ticks 2100 \
                            --record demos/platformer/tests/home.replay";

/// The part of the game's resource that matters here.
#[derive(Debug, Deserialize)]
struct Journey {
    checkpoint: [f32; 2],
    coins: usize,
    is_home: bool,
}

fn run(flags: &str, path: &Path) -> Result<Journey, String> {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("end.save");
    let mut command = Command::new(env!("CARGO_BIN_EXE_platformer"));
    command.args(flags.split(' ')).arg(path).args(["--headless", "--save"]).arg(&save);
    let output = command.current_dir(&folder).output().unwrap();
    if !output.status.success() || !output.stderr.is_empty() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let save = Save::from_bytes(&std::fs::read(save).unwrap()).unwrap();
    let journey = save.record().resources.iter().find(|(name, _)| name == "platformer.journey");
    Ok(journey.unwrap().1.to().unwrap())
}

fn check_recorded_run(flags: &str) {
    let replay = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/home.replay");
    let end = run(flags, &replay)
        .unwrap_or_else(|error| panic!("{error}If that change is meant:\n{RECORD_AGAIN}"));
    assert!(end.is_home, "{end:?}");
}

#[test]
fn the_recorded_run_gets_home() {
    check_recorded_run("--replay");
}

#[test]
#[ignore = "needs a GPU"]
fn the_recorded_run_is_the_same_when_it_is_drawn() {
    check_recorded_run("--screenshot end.png --replay");
}

#[test]
fn a_new_run_goes_on_from_the_lantern_until_the_fox_has_got_home() {
    // The middles of the two objects in level.tmx.
    let (start, lantern) = ([72.0, 215.0], [1112.0, 192.0]);
    let data = tempfile::tempdir().unwrap();
    let run = |flags| run(flags, data.path()).unwrap();

    let left = run("--bot --ticks 760 --data");
    let resumed = run("--ticks 30 --data");
    assert_eq!((left.checkpoint, resumed.checkpoint), (lantern, lantern));
    assert!((1..=left.coins).contains(&resumed.coins), "{resumed:?}");

    assert!(run("--bot --ticks 1500 --data").is_home);
    let fresh = run("--ticks 30 --data");
    assert_eq!((fresh.checkpoint, fresh.coins), (start, 0));
}
