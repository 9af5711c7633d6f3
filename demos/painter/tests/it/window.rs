//! A painter's sittings: real key and mouse events, in a real window.

use std::path::Path;

use tempfile::tempdir;

use crate::desktop::{Desktop, Process, eventually};
use crate::{middle_of, painter};

struct Sitting {
    painter: Process,
    desktop: Desktop,
}

impl Sitting {
    fn new(data: &Path) -> Self {
        let desktop = Desktop::new();
        let sitting = Self { painter: desktop.start(&mut painter("", data)), desktop };
        sitting.desktop.focus_window();
        // A key can go down before the window knows that it has the focus.
        for (key, button) in [("e", 184), ("b", 90)] {
            eventually("a key chooses a tool", || {
                sitting.desktop.xdotool(&format!("key {key}"));
                (sitting.desktop.row(button, 800)[30] == [0x4a, 0x4f, 0x72]).then_some(())
            });
        }
        sitting
    }

    fn drag(&self, from: (usize, usize), to: (usize, usize)) {
        let ((x, y), (to_x, to_y)) = (middle_of(from.0, from.1), middle_of(to.0, to.1));
        let script = format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1");
        self.desktop.xdotool(&script);
    }

    /// Does something, and waits until a row of the canvas begins like this: `r` for rose, `g` for
    /// green and `.` for blank.
    #[track_caller]
    fn expect(&self, script: &str, row: usize, cells: &str) {
        if !script.is_empty() {
            self.desktop.xdotool(script);
        }
        eventually(&format!("row {row} is {cells}"), || {
            let pixels = self.desktop.row(middle_of(0, row).1 as i16, 800);
            let seen = (0..cells.len()).map(|x| match pixels[middle_of(x, row).0] {
                [0xe8, 0x61, 0x7a] => 'r',
                [0x3f, 0xa6, 0x6a] => 'g',
                [0xf4, 0xf1, 0xea] | [0xe6, 0xe2, 0xd8] => '.',
                _ => '?',
            });
            seen.eq(cells.chars()).then_some(())
        });
    }
}

#[test]
#[ignore = "needs a display"]
fn the_picture_the_colour_and_the_history_are_there_after_a_restart() {
    let data = tempdir().unwrap();
    let mut first = Sitting::new(data.path());
    first.drag((1, 5), (10, 5));
    first.expect("", 5, ".rrrrrrrrrr.");
    first.desktop.xdotool("mousemove 70 184 click 1");
    first.drag((4, 5), (5, 5));
    first.expect("", 5, ".rrr..rrrrr.");
    first.desktop.xdotool("mousemove 755 270 click 1 mousemove 70 278 click 1");
    first.drag((8, 5), (8, 5));
    first.expect("", 5, ".rrr..ggggg.");
    first.expect("key z", 5, ".rrr..rrrrr.");
    first.desktop.xdotool("key Escape");
    assert_eq!(first.painter.exit_status(), Some(0));

    let second = Sitting::new(data.path());
    second.expect("", 5, ".rrr..rrrrr.");
    second.expect("key y", 5, ".rrr..ggggg.");
    second.expect("mousemove 70 424 click 1", 5, ".rrr..rrrrr.");
    second.expect("key z", 5, ".rrrrrrrrrr.");
    second.expect("key z", 5, "............");
    second.drag((0, 5), (2, 5));
    second.expect("", 5, "ggg.........");
}

#[test]
#[ignore = "needs a display"]
fn a_stroke_made_with_the_keys_outlasts_a_kill() {
    let data = tempdir().unwrap();
    let first = Sitting::new(data.path());
    // The cursor starts in the middle.
    first.expect("keydown space", 16, "................r..");
    first.expect("key Right", 16, "................rr.");
    first.desktop.xdotool("keyup space");
    eventually("it is saved", || data.path().join("painting.data").exists().then_some(()));
    drop(first);

    Sitting::new(data.path()).expect("", 16, "................rr.");
}
