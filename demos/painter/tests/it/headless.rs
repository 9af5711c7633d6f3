//! The bot's painting, over several runs.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use tempfile::tempdir;

use crate::{middle_of, painter};

/// The last line of a run, and what it wrote to standard error.
#[track_caller]
fn run(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{errors}");
    (String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned(), errors)
}

#[test]
fn a_painting_made_in_two_sittings_is_the_one_made_in_one() {
    let (whole, parts) = (tempdir().unwrap(), tempdir().unwrap());
    let (expected, errors) = run(&mut painter("--headless --bot --ticks 500", whole.path()));
    assert!(expected.starts_with("tick=500 ") && errors.is_empty(), "{expected}\n{errors}");

    // The first sitting ends between two strokes.
    run(&mut painter("--headless --bot --ticks 44", parts.path()));
    assert_eq!(run(&mut painter("--headless --bot --ticks 456", parts.path())).0, expected);
}

#[test]
fn a_headless_run_without_a_folder_keeps_nothing() {
    let home = tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_painter"));
    command.args(["--headless", "--bot", "--ticks", "50"]);
    command.envs(["HOME", "XDG_DATA_HOME", "APPDATA"].map(|name| (name, home.path())));
    assert_eq!(run(&mut command), run(&mut command));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn a_damaged_painting_is_set_aside_and_the_backup_goes_on() {
    let data = tempdir().unwrap();
    run(&mut painter("--headless --bot --ticks 4", data.path()));
    fs::write(data.path().join("painting.data"), "scribble").unwrap();

    // The first fill was saved in tick 3.
    let (summary, errors) = run(&mut painter("--headless --ticks 10", data.path()));
    assert!(summary.starts_with("tick=13 "), "{summary}");
    assert!(errors.contains("painting.refused-1"), "{errors}");
    assert_eq!(fs::read(data.path().join("painting.refused-1")).unwrap(), b"scribble");
}

#[test]
fn a_replay_needs_no_painting_and_changes_none() {
    let (data, empty) = (tempdir().unwrap(), tempdir().unwrap());
    let replay = data.path().join("second.replay");
    run(&mut painter("--headless --bot --ticks 44", data.path()));
    let mut second = painter("--headless --bot --ticks 60", data.path());
    let (expected, _) = run(second.arg("--record").arg(&replay));

    assert_eq!(run(painter("--headless", empty.path()).arg("--replay").arg(&replay)).0, expected);
    assert_eq!(fs::read_dir(empty.path()).unwrap().count(), 0);
}

#[test]
#[ignore = "needs a GPU"]
fn the_bots_sunset_is_there_at_the_next_start() {
    let data = tempdir().unwrap();
    let path = data.path().join("picture.png");
    run(&mut painter("--headless --bot --ticks 500", data.path()));
    run(painter("--ticks 1", data.path()).arg("--screenshot").arg(&path));

    let mut reader = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; 800 * 600 * 3];
    reader.next_frame(&mut bytes).unwrap();
    let cell = |x, y| {
        let (x, y) = middle_of(x, y);
        bytes.as_chunks::<3>().0[800 * y + x]
    };
    assert_eq!(cell(18, 13), [0xff, 0xd3, 0x6b], "the sun");
    assert_eq!(cell(4, 13), [0x3d, 0x2a, 0x5d], "a mountain");
    assert_eq!(cell(31, 31), [0x1f, 0x3a, 0x6e], "the lake");
}
