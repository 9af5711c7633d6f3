//! `--record`, `--replay`, `--save`, `--load` and `--data`, and the replay of a panic.

use std::fs;
use std::path::Path;

use engine_app::App;
use engine_core::*;

use crate::folder::Folder;
use crate::program::{program, scatter, summary};
use crate::walker::on_bench;

#[test]
fn a_replay_brings_its_own_seed_size_and_input_and_plays_to_its_end() {
    let bench = on_bench!();
    let recorded = bench.summary("--bot --seed 7 --size 90x70 --ticks 100 --record a");
    assert_eq!(recorded, bench.summary("--bot --seed 7 --size 90x70 --ticks 100"));
    let replayed = bench.run("--replay a");
    assert_eq!((replayed.last_line(), &*replayed.err), (&*recorded, "walked 50.\n"));
    assert_eq!(bench.summary("--replay a --seed 7 --ticks 5000"), recorded);
    bench.run("--replay a --seed 8").assert_refused(&["recorded with --seed 7"]);
    bench.run("--replay a --size 9x9").assert_refused(&["recorded with --size 90x70"]);

    let trimmed = bench.summary("--replay a --ticks 30 --record b");
    assert!(trimmed.starts_with("tick=30 "));
    assert_eq!(bench.summary("--replay b"), trimmed);
    assert_eq!(bench.folder.names(), ["a", "b"]);
}

#[test]
fn a_replay_that_diverges_names_the_first_tick_fails_and_saves_nothing() {
    let bench = on_bench!();
    bench.summary("--bot --ticks 100 --record a");
    // Right is not held from tick 31 to tick 40.
    let outcome = bench.run("--replay a --stride 2 --stride-from 33 --save s");
    outcome.assert_refused(&["\"a\"", "diverges at tick 41:"]);
    assert_eq!(bench.folder.names(), ["a"]);
}

#[test]
fn another_game_version_or_content_is_named_as_such() {
    let bench = on_bench!();
    bench.summary("--ticks 5 --record a");
    bench.run("--replay a --name Runner").assert_refused(&["another game", "Walker", "Runner"]);
    bench.run("--replay a --version 2").assert_refused(&["another version", "version 2"]);
    bench.run("--replay a --map cave").assert_refused(&["other content", "\"map\" has changed"]);
}

#[test]
fn a_killed_run_plays_up_to_its_last_quarter_second_and_damage_is_no_cut() {
    let bench = on_bench!();
    assert_eq!(bench.run("--bot --record a --die-at 100").status, Some(9));
    let outcome = bench.run("--replay a");
    assert_eq!(outcome.last_line(), bench.summary("--bot --ticks 90"));
    outcome.assert_notes("is cut short");

    let mut file = bench.read("a");
    let middle = file.len() / 2;
    file[middle] ^= 1;
    bench.write("a", &file);
    bench.run("--replay a").assert_refused(&["is damaged", "checksum"]);
}

#[test]
fn a_save_goes_on_in_a_new_process_alone_or_with_the_rest_of_its_replay() {
    let bench = on_bench!();
    let whole = bench.summary("--bot --seed 3 --size 90x70 --ticks 100 --record a");
    bench.summary("--replay a --ticks 45 --save s");
    assert_eq!(bench.summary("--load s --replay a"), whole);
    assert_eq!(bench.summary("--load s --bot --ticks 55 --record b"), whole);

    bench.summary("--ticks 45 --save s");
    bench.run("--load s --replay a").assert_refused(&["another state at tick 45"]);
    fs::remove_file(bench.folder.0.join("s")).unwrap();
    assert_eq!(bench.summary("--replay b"), whole, "the replay holds the save");
}

#[test]
fn a_replay_holds_what_the_store_answered_and_writes_nothing_to_it() {
    let bench = on_bench!();
    let recorded = bench.summary("--bot --f5-at 25 --f9-at 70 --ticks 80 --data d --record a");
    assert!(recorded.starts_with("tick=35 "), "{recorded}");
    let from_the_store = bench.summary("--bot --f9-at 1 --ticks 11 --data d");
    assert_eq!(from_the_store, recorded);

    fs::remove_dir_all(bench.folder.0.join("d")).unwrap();
    assert_eq!(bench.summary("--replay a --data d"), recorded);
    assert_eq!(bench.folder.names(), ["a"]);
}

#[test]
fn a_panic_leaves_the_replay_that_reproduces_it_recorded_or_not() {
    let bench = on_bench!();
    for (tick, flags) in [(0, ""), (47, ""), (0, "--record a"), (47, "--record a")] {
        let outcome = bench.run(&format!("--bot --seed 5 --panic-at {tick} {flags}"));
        let path = outcome.replay_of_panic();
        assert_eq!(path == "a", !flags.is_empty());
        let name = Path::new(path).file_name().unwrap().to_str().unwrap();

        let again = bench.run(&format!("--replay {name} --panic-at {tick}"));
        assert_eq!(again.replay_of_panic(), name);
        let mended = bench.run(&format!("--replay {name}"));
        assert_eq!(mended.last_line(), bench.summary(&format!("--bot --seed 5 --ticks {tick}")));
        mended.assert_notes("this one did not");
    }
    assert_eq!(bench.folder.names().len(), 3);
}

#[test]
fn the_replay_of_a_panic_holds_the_save_that_the_run_began_with() {
    let bench = on_bench!();
    bench.summary("--bot --ticks 30 --save s");
    let outcome = bench.run("--bot --load s --panic-at 47");
    let name = Path::new(outcome.replay_of_panic()).file_name().unwrap().to_str().unwrap();
    assert_eq!(bench.summary(&format!("--replay {name}")), bench.summary("--bot --ticks 47"));
}

#[test]
fn a_file_that_is_not_ours_or_is_being_read_is_never_overwritten() {
    let bench = on_bench!();
    bench.summary("--ticks 5 --record a --save s");
    bench.write("notes", b"dear diary");
    bench.write("a.previous", b"dear diary");
    fs::create_dir(bench.folder.0.join("sub")).unwrap();
    let contents = || ["a", "s", "notes", "a.previous"].map(|name| bench.read(name));
    let (before, names) = (contents(), bench.folder.names());
    let cases = [
        ("--record notes", "not a replay"),
        ("--record s", "not a replay"),
        ("--resume notes", "not a replay"),
        ("--resume a", "\"a.previous\": it is not a replay"),
        ("--record sub", "not a plain file"),
        ("--save notes", "not a save"),
        ("--save a", "not a save"),
        ("--save s --name Runner", "not a save that this game can load"),
        ("--replay a --record sub/../a", "--record and --replay both name"),
        ("--load s --save ./s", "--save and --load both name"),
        ("--record new --save new", "--record and --save both name"),
        ("--record absent/a", "cannot write"),
        ("--replay absent --record a", "cannot read \"absent\""),
        ("--replay s", "does not begin as a replay"),
        ("--load a", "does not begin as a save"),
        ("--resume a --record b", "--resume cannot go with --record"),
        ("--resume a --replay b", "--resume cannot go with --replay"),
        ("--resume a --load s", "--resume cannot go with --load"),
        ("--replay a --bot", "--replay cannot go with --bot"),
        ("--record=", "--record needs a value"),
    ];
    for (arguments, words) in cases {
        bench.run(&format!("--ticks 9 --panic-at 0 {arguments}")).assert_refused(&[words]);
    }
    assert_eq!((contents(), bench.folder.names()), (before, names));
}

#[cfg(feature = "render-2d")]
#[test]
fn a_run_that_cannot_open_its_window_leaves_the_older_recording() {
    let bench = on_bench!();
    bench.summary("--bot --ticks 50 --record a");
    let before = bench.read("a");
    for flags in ["--record a", "--resume a"] {
        bench.folder.run(&bench.game, flags, &[]).assert_refused(&["cannot open a window"]);
    }
    assert_eq!((bench.read("a"), bench.folder.names()), (before, vec!["a".to_owned()]));
}

#[test]
fn a_swap_ends_the_recording_in_good_order() {
    let game = program(|mut args| {
        let swaps = args.flag("--swap");
        let app = App::new(scatter()).setup(move |game_loop| {
            let handle = game_loop.handle();
            std::mem::forget(game_loop.on_after_step(move |simulation, _| {
                if swaps && simulation.time().tick() == 20 {
                    handle.swap(Game::new("Other")).unwrap();
                }
            }));
        });
        app.args(args).run()
    });
    let folder = Folder::new("swap");
    let outcome = folder.run(&game, "--headless --swap --ticks 25 --record a", &[]);
    assert!(outcome.last_line().starts_with("tick=5 "));
    outcome.assert_notes("the recording ends at tick 20");
    assert_eq!(folder.run(&game, "--headless --replay a", &[]).last_line(), summary(scatter(), 20));
}
