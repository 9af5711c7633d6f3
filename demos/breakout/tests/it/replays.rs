//! Games that are recorded, replayed, saved and resumed, each step in a process of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::breakout;
use crate::headless::summary;

/// An empty folder for a test's files.
pub(crate) struct Shelf(pub(crate) PathBuf);

impl Shelf {
    pub(crate) fn new(name: &str) -> Self {
        let name = format!("breakout-{name}-{}", std::process::id());
        let shelf = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        fs::create_dir_all(&shelf.0).unwrap();
        shelf
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = breakout(arguments);
        command.current_dir(&self.0);
        command
    }

    /// The last line of a headless run.
    #[track_caller]
    pub(crate) fn headless(&self, arguments: &str) -> String {
        summary(self.command(arguments).arg("--headless"))
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn a_rally_saved_in_either_form_goes_on_to_the_same_hash() {
    let shelf = Shelf::new("rally");
    let whole = shelf.headless("--bot --seed 9 --ticks 1200 --record game.replay");
    assert_eq!(shelf.headless("--replay game.replay"), whole);
    for (ticks, save) in [(333, "a.save"), (700, "a.json")] {
        shelf.headless(&format!("--bot --seed 9 --ticks {ticks} --save {save}"));
        assert_eq!(shelf.headless(&format!("--load {save} --replay game.replay")), whole);
        assert_eq!(shelf.headless(&format!("--load {save} --bot --ticks {}", 1200 - ticks)), whole);
    }
    assert!(fs::read_to_string(shelf.0.join("a.json")).unwrap().contains("breakout.round"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_replay_is_drawn_as_its_run_was() {
    let shelf = Shelf::new("drawn");
    let live = summary(&mut shelf.command("--bot --ticks 400 --record r --screenshot live.png"));
    shelf.headless("--replay r --ticks 200 --save s");
    for flags in ["--replay r", "--load s --replay r"] {
        assert_eq!(shelf.headless(&format!("{flags} --screenshot again.png")), live);
        let [live, again] = ["live.png", "again.png"].map(|name| fs::read(shelf.0.join(name)));
        assert!(live.unwrap() == again.unwrap(), "{flags}");
    }
}
