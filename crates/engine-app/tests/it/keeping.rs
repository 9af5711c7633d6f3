//! What a player has is not lost to a load, a resume or another run.

use std::fs;

use crate::walker::on_bench;

#[test]
fn what_start_systems_ask_for_is_done_after_a_load_too() {
    let bench = on_bench!();
    bench.summary("--launches --data d --ticks 5 --save s");
    bench.run("--launches --data d --ticks 5 --load s").assert_notes("launch 2 at tick 6");
    bench.run("--launches --data d --ticks 5").assert_notes("launch 3 at tick 1");
}

#[test]
fn a_key_that_was_held_in_a_save_is_released_once() {
    let bench = on_bench!();
    bench.summary("--bot --autosave --data d --ticks 5 --save s");
    for flags in ["--load s --record a", "--replay a", "--autosave --data d"] {
        let out = bench.run(&format!("--ticks 9 {flags}")).out;
        let releases = Vec::from_iter(out.lines().filter(|line| line.contains("released")));
        assert_eq!(releases, ["released at 6"], "{flags}");
    }
}

#[test]
fn a_load_sets_aside_the_autosave_that_it_replaces_and_a_flag_brings_that_back() {
    let bench = on_bench!();
    bench.summary("--ticks 5 --save s");
    let newer = bench.summary("--bot --autosave --data d --ticks 100");
    let loaded = bench.run("--autosave --data d --load s --ticks 1");
    loaded.assert_notes("was set aside as");
    bench.run("--autosave --data d --ticks 1").assert_notes("at tick 100, and would load now");
    assert_eq!(bench.summary("--autosave --data d --restore auto.refused-1 --ticks 0"), newer);
    bench.run("--data d --restore auto.refused-9").assert_refused(&["no file", "refused-9"]);
}

#[test]
fn a_save_that_was_refused_is_pointed_out_only_once_it_would_load() {
    let bench = on_bench!();
    bench.summary("--autosave --data d --pet --ticks 40");
    for _ in 0..2 {
        let outcome = bench.run("--autosave --data d --ticks 1");
        assert!(!outcome.err.contains("--restore"), "{outcome:#?}");
    }
    let mended = bench.run("--autosave --data d --pet --ticks 1");
    mended.assert_notes("--restore auto.refused-1");
    assert!(mended.last_line().starts_with("tick=3 "), "trying it loads nothing");
}

#[test]
fn a_resume_that_drops_state_says_so_and_keeps_the_recording_that_had_it() {
    let bench = on_bench!();
    bench.summary("--pet --bot --f5-at 5 --f9-at 9 --ticks 20 --resume a");
    let whole = bench.read("a");
    let resumed = bench.run("--resume a --ticks 1");
    resumed.assert_notes("\"pet\"");
    resumed.assert_notes("kept as \"a.kept-1\"");
    bench.summary("--resume a --ticks 1");
    assert_eq!(bench.read("a.kept-1"), whole);
    assert_eq!(bench.folder.names(), ["a", "a.kept-1", "a.previous"]);
}

#[test]
fn the_notes_of_a_load_are_logged() {
    let bench = on_bench!();
    bench.summary("--autosave --data d --ticks 5 --save s");
    bench.run("--rate 30 --ticks 1 --load s").assert_notes("loading s: ");
    bench.run("--rate 30 --ticks 1 --autosave --data d").assert_notes("auto.data: ");
}

#[test]
fn a_migration_that_panics_names_the_save_and_leaves_the_older_recording() {
    let bench = on_bench!();
    bench.summary("--pet --autosave --data d --ticks 5 --save s");
    bench.summary("--pet --load s --ticks 5 --record a");
    let before = (bench.read("a"), bench.read("d/auto.data"), bench.folder.names());
    let cases = [
        ("--autosave --data d --record a", "auto.data, which is as it was"),
        ("--load s --record a", "loading \"s\""),
        ("--resume a", "loading \"a\""),
    ];
    for (flags, words) in cases {
        let outcome = bench.run(&format!("--pet --bad-migration --ticks 1 {flags}"));
        outcome.assert_notes(words);
        assert!(outcome.status == Some(101) && !outcome.err.contains("--replay"), "{outcome:#?}");
        assert_eq!((bench.read("a"), bench.read("d/auto.data"), bench.folder.names()), before);
    }
}

#[test]
fn two_runs_that_began_on_one_name_both_keep_their_recordings() {
    let bench = on_bench!();
    let theirs = bench.summary("--bot --ticks 30 --record rival");
    for (flag, kept) in [("--resume", "a.kept-1"), ("--record", "a.kept-2")] {
        let ours = bench.run(&format!("{flag} a --ticks 7 --overtaken-by rival"));
        ours.assert_notes(kept);
        assert_eq!(bench.summary("--replay a"), theirs);
        assert_eq!(bench.summary(&format!("--replay {kept}")), ours.last_line());
        fs::remove_file(bench.folder.0.join("a")).unwrap();
    }
}

#[test]
fn a_size_that_is_given_holds_over_an_autosaves() {
    let bench = on_bench!();
    bench.summary("--autosave --data d --ticks 5");
    let resized = bench.summary("--autosave --data d --ticks 5 --size 90x70");
    assert_eq!(resized, bench.summary("--ticks 10 --size 90x70"));
}
