//! The bot's games.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use crate::breakout;
use crate::picture::Picture;

/// The last line of a run that reported no fault.
#[track_caller]
pub(crate) fn summary(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !errors.contains("error at tick"), "{errors}");
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned()
}

/// The last line of a run, and its screenshot.
fn screenshot(arguments: &str) -> (String, Picture<impl Fn(i16) -> Vec<[u8; 3]>>) {
    let name = format!("breakout-{}{}.png", std::process::id(), arguments.replace(' ', ""));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let summary = summary(breakout(arguments).arg("--screenshot").arg(&path));
    let mut reader = png::Decoder::new(Cursor::new(fs::read(&path).unwrap())).read_info().unwrap();
    fs::remove_file(path).unwrap();
    let mut bytes = vec![0; 800 * 600 * 3];
    reader.next_frame(&mut bytes).unwrap();
    (summary, Picture(move |y| bytes.as_chunks().0[800 * y as usize..][..800].to_vec()))
}

#[test]
fn the_bot_plays_the_same_game_from_the_same_seed_and_another_from_another() {
    let play = |arguments| summary(breakout(arguments).args(["--headless", "--ticks", "3000"]));
    let first = play("--bot --seed 1");
    assert!(first.starts_with("tick=3000 hash="), "{first}");
    assert_eq!(play("--bot --seed 1"), first);
    assert_ne!(play("--bot --seed 2"), first);
    assert_ne!(play("--seed 1"), first);
}

#[test]
#[ignore = "needs a GPU"]
fn a_run_that_works_prints_no_errors_even_in_a_bare_container() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("breakout-quiet.png");
    let mut command = breakout("--screenshot");
    let output = command.arg(path).env_remove("XDG_RUNTIME_DIR").env_remove("DISPLAY").output();
    assert_eq!(String::from_utf8_lossy(&output.unwrap().stderr), "");
}

#[test]
#[ignore = "needs a GPU"]
fn left_alone_the_game_waits_for_the_serve() {
    let (_, picture) = screenshot("--ticks 600");
    assert!(picture.is_ready_at(400));
    assert_eq!((picture.bricks(), picture.lives()), (66, 3));
}

#[test]
#[ignore = "needs a GPU"]
fn the_bot_breaks_bricks_and_keeps_its_lives_whether_drawn_or_not() {
    let (drawn, picture) = screenshot("--bot --ticks 1500");
    assert_eq!(drawn, summary(&mut breakout("--bot --ticks 1500 --headless")));
    // A return trip takes under 4 seconds and breaks a brick or more.
    assert!((1..=60).contains(&picture.bricks()), "{} bricks are left", picture.bricks());
    assert_eq!(picture.lives(), 3);
}
