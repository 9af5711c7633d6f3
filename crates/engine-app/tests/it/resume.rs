//! `--resume`, over several processes and a game that changes between them.

use std::fs::{self, File};

use engine_app::App;
use engine_core::*;

use crate::folder::Folder;
use crate::program::program;
use crate::walker::{Bench, on_bench};

#[test]
fn each_run_goes_on_where_the_last_ended_and_keeps_that_one() {
    let bench = on_bench!();
    bench.summary("--bot --seed 4 --resume a --ticks 40");
    let first = bench.read("a");
    assert_eq!(bench.folder.names(), ["a"]);

    let second = bench.summary("--bot --resume a --ticks 60");
    assert_eq!(second, bench.summary("--bot --seed 4 --ticks 100"));
    assert_eq!(bench.read("a.previous"), first);
    assert_eq!(bench.summary("--replay a"), second);
    assert_eq!(bench.summary("--resume a --ticks 0"), second);
    assert_eq!(bench.folder.names(), ["a", "a.previous"]);
}

#[test]
fn a_changed_game_gets_the_same_input_and_the_new_file_has_its_hashes() {
    let bench = on_bench!();
    bench.summary("--bot --resume a --ticks 40");
    let changed = "--stride 3 --version 2 --map cave";
    let resumed = bench.run(&format!("--resume a --ticks 5 {changed}"));
    resumed.assert_notes("walked 60.");
    assert_eq!(bench.summary(&format!("--replay a {changed}")), resumed.last_line());
    bench.run("--replay a --version 2 --map cave").assert_refused(&["diverges at tick 1:"]);
    bench.run("--replay a.previous").assert_notes("walked 20.");
    bench.run("--resume a --name Runner").assert_refused(&["another game"]);
}

#[test]
fn a_key_that_was_held_at_the_end_is_released_once() {
    let bench = on_bench!();
    bench.summary("--bot --resume a --ticks 5");
    let resumed = bench.run("--resume a --ticks 50");
    resumed.assert_notes("walked 5.");
    let releases: Vec<_> = resumed.out.lines().filter(|line| line.contains("released")).collect();
    assert_eq!(releases, ["released at 6"]);
}

#[test]
fn a_run_that_stopped_itself_goes_on_and_so_does_its_replay() {
    let bench = on_bench!();
    assert!(bench.summary("--bot --escape-at 30 --resume a").starts_with("tick=30 "));
    let resumed = bench.summary("--resume a --ticks 20");
    assert!(resumed.starts_with("tick=50 "), "{resumed}");
    assert_eq!(bench.summary("--replay a"), resumed);
}

#[test]
fn a_panic_or_a_kill_while_fast_forwarding_loses_nothing() {
    let bench = on_bench!();
    bench.summary("--bot --resume a --ticks 20");
    let end = bench.summary("--bot --resume a --ticks 80");
    let contents = || ["a", "a.previous"].map(|name| bench.read(name));
    let before = contents();
    for tick in [0, 60, 100] {
        let outcome = bench.run(&format!("--resume a --panic-at {tick}"));
        assert!(outcome.replay_of_panic().contains("walker-panic-"));
        assert_eq!(bench.run(&format!("--resume a --die-at {tick}")).status, Some(9));
        assert_eq!(contents(), before);
    }
    assert_eq!(bench.summary("--resume a --ticks 0"), end);
}

#[test]
fn a_run_that_panicked_or_was_killed_in_play_goes_on_once_it_is_mended() {
    let bench = on_bench!();
    assert_eq!(bench.run("--bot --resume a --panic-at 40").replay_of_panic(), "a");
    // It goes past the fast-forward and dies before it has flushed any new tick.
    assert_eq!(bench.run("--bot --resume a --die-at 41").status, Some(9));
    let resumed = bench.run("--bot --resume a --ticks 20");
    resumed.assert_notes("the 40 ticks before the cut");
    assert_eq!(resumed.last_line(), bench.summary("--bot --ticks 60"));
}

#[test]
fn a_fast_forward_writes_nothing_to_the_store_and_follows_its_loads() {
    let bench = on_bench!();
    let end = bench.summary("--bot --f5-at 25 --f9-at 70 --ticks 80 --data d --resume a");
    fs::remove_dir_all(bench.folder.0.join("d")).unwrap();
    assert_eq!(bench.summary("--resume a --ticks 0 --data d --version 2"), end);
    assert_eq!(bench.summary("--replay a --version 2"), end);
    assert_eq!(bench.folder.names(), ["a", "a.previous"]);
}

#[test]
fn a_damaged_file_or_one_in_use_is_refused_and_left_alone() {
    let bench = on_bench!();
    bench.summary("--bot --resume a --ticks 100");
    let mut bytes = bench.read("a");
    let file = File::open(bench.folder.0.join("a")).unwrap();
    file.lock().unwrap();
    bench.run("--resume a --ticks 1").assert_refused(&["a run that is still going"]);
    file.unlock().unwrap();

    bytes[200] ^= 1;
    bench.write("a", &bytes);
    bench.run("--resume a --ticks 1").assert_refused(&["is damaged"]);
    assert_eq!((bench.read("a"), bench.folder.names()), (bytes, vec!["a".to_owned()]));
}

#[test]
fn a_recording_that_got_nowhere_does_not_keep_a_game_from_its_autosave() {
    let bench = on_bench!();
    bench.summary("--bot --autosave --data d --ticks 40");
    bench.run("--autosave --data d --resume a --panic-at 0").replay_of_panic();
    let resumed = bench.summary("--bot --autosave --data d --resume a --ticks 20");
    assert_eq!(resumed, bench.summary("--bot --ticks 60"));
    assert_eq!(bench.summary("--replay a --autosave"), resumed);
}

/// Answers when it is waited for, and else at every tenth call.
#[derive(Default)]
struct Sluggish(Vec<AssetId>, u32);

impl AssetSource for Sluggish {
    fn request(&mut self, id: AssetId, _: &str) {
        self.0.push(id);
    }

    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)> {
        self.1 += 1;
        self.0.pop_if(|_| wait || self.1.is_multiple_of(10)).map(|id| (id, Ok(Asset::new(()))))
    }
}

#[test]
fn a_file_that_was_added_to_a_loading_screen_since_does_not_hold_the_game_there() {
    let game = program(|mut args| {
        let files = if args.flag("--more") { vec!["map", "music"] } else { vec!["map"] };
        let game = Game::new("Loader").system(Phase::Update, move |world, ctx| {
            ctx.assets.hold("level", &files);
            if ctx.assets.progress("level").is_finished() {
                world.spawn((Position::default(),));
            }
        });
        let app = App::new(game).assets(Sluggish::default());
        app.setup(|game_loop| game_loop.wait_for_assets(false)).args(args).run()
    });
    let bench = Bench { game, folder: Folder::new("added-file") };
    let recorded = bench.summary("--resume a --ticks 30");
    assert_eq!(bench.summary("--more --resume a --ticks 0"), recorded);
    assert_eq!(bench.summary("--more --replay a"), recorded);
}
