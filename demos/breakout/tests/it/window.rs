//! A player's games: real key and mouse events, in a real window.

use std::io;
use std::process::{Command, Stdio};

use crate::breakout;
use crate::desktop::{Desktop, Process, eventually};
use crate::picture::Picture;
use crate::replays::Shelf;

/// Waits for the game to end well, and gives its last tick and the line that names it.
fn last_line(mut game: Process) -> (u64, String) {
    assert_eq!(game.exit_status(), Some(0));
    let line = io::read_to_string(game.0.stdout.take().unwrap()).unwrap();
    (line.split(['=', ' ']).nth(1).unwrap().parse().unwrap(), line.trim_end().to_owned())
}

struct Table {
    game: Process,
    desktop: Desktop,
    window: u32,
}

impl Table {
    fn new() -> Self {
        let table = Self::start(&mut breakout(""));
        table.wait_for_a_new_round();
        table
    }

    fn start(command: &mut Command) -> Self {
        let desktop = Desktop::new();
        let game = desktop.start(command.stdout(Stdio::piped()));
        Self { window: desktop.focus_window(), game, desktop }
    }

    fn leave(self) -> (u64, String) {
        self.desktop.xdotool("key Escape");
        last_line(self.game)
    }

    fn picture(&self) -> Picture<impl Fn(i16) -> Vec<[u8; 3]>> {
        Picture(|y| self.desktop.row(y, 1200))
    }

    #[track_caller]
    fn wait_for_a_new_round(&self) {
        let picture = self.picture();
        let is_new = || picture.is_ready_at(400) && (picture.bricks(), picture.lives()) == (66, 3);
        eventually("a new round is shown", || is_new().then_some(()));
    }

    /// Repeats an xdotool script, as a player would. On a busy machine a click can last long
    /// enough to be a long press, and a key can go down before the game knows it has the focus.
    #[track_caller]
    fn repeat(&self, script: &str, until: &str, done: impl Fn() -> bool) {
        eventually(until, || {
            done().then_some(()).or_else(|| {
                self.desktop.xdotool(script);
                None
            })
        });
    }
}

#[test]
#[ignore = "needs a display"]
fn the_paddle_follows_the_arrow_keys_and_the_mouse_and_escape_leaves() {
    let mut table = Table::new();
    let picture = table.picture();
    // It stops 6 pixels short of each wall.
    for (key, x) in [("Left", 62), ("Right", 738)] {
        let hold = format!("keyup {key} keydown {key}");
        table.repeat(&hold, &format!("the paddle is at the {key} wall"), || picture.is_ready_at(x));
        table.desktop.xdotool(&format!("keyup {key}"));
    }
    for x in [250, 610] {
        table.desktop.xdotool(&format!("mousemove {x} 300"));
        eventually("the paddle is under the mouse", || picture.is_ready_at(x).then_some(()));
    }
    assert_eq!(picture.bricks(), 66, "nothing was served");

    // The court moves to the middle of a wider window, and the mouse still lands where it points.
    table.desktop.xdotool(&format!("windowsize {} 1200 600", table.window));
    eventually("the court is centred", || picture.is_ready_at(810).then_some(()));
    table.repeat("mousemove 901 300 mousemove 900 300", "the paddle is under the mouse", || {
        picture.is_ready_at(900)
    });

    drop(picture);
    table.desktop.xdotool("key Escape");
    assert_eq!(table.game.exit_status(), Some(0));
}

#[test]
#[ignore = "needs a display"]
fn a_click_or_space_launches_the_ball_and_bricks_vanish() {
    for serve in ["mousemove 400 300 click 1", "key space"] {
        let table = Table::new();
        let picture = table.picture();
        table.repeat(serve, "the ball leaves the paddle", || !picture.is_ready_at(400));
        eventually("a brick vanishes", || (picture.bricks() < 66).then_some(()));
    }
}

#[test]
#[ignore = "needs a display"]
fn three_misses_end_the_game_and_space_starts_another() {
    let table = Table::new();
    let picture = table.picture();
    // From the corner, a paddle that never moves soon misses.
    table.desktop.xdotool("mousemove 10 300");
    // One press a life: a spare one, sent on a stale picture, could start the next game unseen.
    for lives in [3, 2, 1] {
        let is_ready = || picture.lives() == lives && picture.is_ready_at(62);
        eventually(&format!("the ball waits, with {lives} lives"), || is_ready().then_some(()));
        table.desktop.xdotool("key space");
    }
    eventually("the last life is lost", || (picture.lives() == 0).then_some(()));
    assert!(picture.bricks() < 66);

    table.desktop.xdotool("key space");
    table.wait_for_a_new_round();
}

#[test]
#[ignore = "needs a display"]
fn a_game_played_in_a_window_replays_headless_and_from_a_save_to_the_same_hash() {
    let shelf = Shelf::new("window");
    let table = Table::start(&mut shelf.command("--record game.replay"));
    table.wait_for_a_new_round();
    let picture = table.picture();
    table
        .repeat("keyup Left keydown Left", "the paddle is at the wall", || picture.is_ready_at(62));
    table.desktop.xdotool("keyup Left");
    table.repeat("mousemove 400 300 click 1", "a brick vanishes", || picture.bricks() < 66);
    table.desktop.xdotool(&format!("windowsize {} 1000 700 sleep 0.3", table.window));
    table.desktop.xdotool("mousemove 200 300 sleep 0.2 mousedown 1 mousemove 700 350 sleep 0.2");
    drop(picture);
    let (ticks, played) = table.leave();

    assert_ne!(shelf.headless(&format!("--ticks {ticks}")), played);
    assert_eq!(shelf.headless("--replay game.replay"), played);
    for midway in [ticks / 2, ticks - 5] {
        shelf.headless(&format!("--replay game.replay --ticks {midway} --save midway.save"));
        assert_eq!(shelf.headless("--load midway.save --replay game.replay"), played);
    }

    // In a window too, which keeps the size that it opened at and closes at the end.
    let desktop = Desktop::new();
    let watched = desktop.start(shelf.command("--replay game.replay").stdout(Stdio::piped()));
    assert_eq!(last_line(watched).1, played);

    assert_eq!(shelf.headless("--replay game.replay --screenshot end.png"), played);
    let file = io::BufReader::new(std::fs::File::open(shelf.0.join("end.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (1000, 700));
}

#[test]
#[ignore = "needs a display"]
fn a_game_that_was_left_with_escape_is_resumed_where_it_was() {
    let shelf = Shelf::new("resume");
    let table = Table::start(&mut shelf.command("--resume game.replay"));
    table.wait_for_a_new_round();
    table.repeat("keyup Left keydown Left", "the paddle is at the wall", || {
        table.picture().is_ready_at(62)
    });
    // Left is still down.
    let (first_ticks, first) = table.leave();

    let table = Table::start(&mut shelf.command("--resume game.replay"));
    eventually("the paddle is where it was", || table.picture().is_ready_at(62).then_some(()));
    table.repeat("keyup Right keydown Right", "the paddle is at the other wall", || {
        table.picture().is_ready_at(738)
    });
    let (ticks, second) = table.leave();
    assert!(ticks > first_ticks);
    assert_eq!(shelf.headless("--replay game.replay"), second);
    assert_eq!(shelf.headless("--replay game.replay.previous"), first);
}
