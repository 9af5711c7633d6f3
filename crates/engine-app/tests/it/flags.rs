//! The command line.

use engine_app::{App, Args};
use engine_core::*;

use crate::program::{program, scatter, summary};

#[test]
fn a_bad_flag_is_refused_by_name_before_the_game_starts() {
    let cases: &[(&str, &[&str])] = &[
        ("--size 99999x99999", &["--size", "99999x99999", "1 to 16384"]),
        ("--size 800x99999999999999999999999", &["--size", "1 to 16384"]),
        ("--size=0x600", &["0x600", "1 to 16384"]),
        ("--size -800x600", &["-800x600", "as in 800x600"]),
        ("--size 800", &["--size", "as in 800x600"]),
        ("--size 800x600x2", &["--size", "as in 800x600"]),
        ("--size", &["--size needs a value"]),
        ("--ticks --headless", &["--ticks needs a value"]),
        ("--ticks -1", &["--ticks", "\"-1\"", "whole number"]),
        ("--ticks 1e3", &["--ticks", "whole number"]),
        ("--seed 18446744073709551616", &["--seed", "0 to 18446744073709551615"]),
        ("--screenshot shot.jpg", &["shot.jpg", ".png"]),
        ("--gif run.png", &["run.png", ".gif"]),
        ("--headless=yes", &["--headless takes no value"]),
        ("--hedless", &["unknown argument \"--hedless\"", "--headless"]),
        ("level.map", &["unknown argument \"level.map\""]),
        ("--bot", &["--bot", "\"Unplayed\" has none", "Game::bot"]),
    ];
    for (arguments, words) in cases {
        let game = Game::new("Unplayed").on_start(|_, _| panic!("the game started"));
        let error = App::new(game).args(arguments.split(' ')).run().unwrap_err().to_string();
        assert!(words.iter().all(|word| error.contains(word)), "{arguments}: {error}");
    }
}

#[test]
fn an_error_from_main_is_a_plain_message_and_status_1() {
    let game = program(|args| App::new(scatter().tick_rate(0)).args(args).run());
    let outcome = game.run("--size 70000x1");
    assert_eq!(
        outcome.err,
        "Error: --size cannot be \"70000x1\". Each side must be from 1 to 16384.\n"
    );
    assert_eq!(outcome.status, Some(1));
    game.run("--headless --ticks 1").assert_refused(&["tick rate of 0"]);
}

#[test]
fn seed_and_size_reach_the_game() {
    let game = program(|args| App::new(scatter()).args(args).run());
    let expected = summary(scatter().seed(7).screen_size(320, 200), 30);
    assert_ne!(expected, summary(scatter().screen_size(320, 200), 30));
    assert_ne!(expected, summary(scatter().seed(7), 30));
    assert_eq!(game.run("--headless --ticks 30 --seed 7 --size 320x200").last_line(), expected);
    assert_eq!(
        game.run("--seed=1 --size=320X200 --ticks=30 --headless --seed=7").last_line(),
        expected
    );
}

#[test]
fn help_shows_the_games_usage_and_the_standard_flags_and_runs_nothing() {
    let game = program(|args| {
        let game = scatter().on_start(|_, _| panic!("the game started"));
        App::new(game).usage("scatter FILE [--json]").args(args).run()
    });
    for flag in ["-h", "--size 0x0 --help"] {
        let outcome = game.run(flag);
        assert_eq!(outcome.status, Some(0));
        for word in ["scatter FILE [--json]", "--ticks N", "--screenshot F.png", "--bot"] {
            assert!(outcome.out.contains(word), "{}", outcome.out);
        }
    }
}

#[test]
fn a_game_takes_its_own_arguments_from_among_the_standard_ones() {
    let line = "--screenshot out.png --level 3 in.png --json --headless more.png";
    let mut args = Args::from_iter(line.split(' '));
    assert!(args.flag("--json") && !args.flag("--json"));
    assert_eq!(args.value("--level").unwrap(), Some(3));
    assert_eq!(args.value::<u8>("--frame").unwrap(), None);
    let files: Vec<_> = std::iter::from_fn(|| args.positional()).collect();
    assert_eq!(files, ["in.png", "more.png"]);
    assert_eq!(Vec::from_iter(args), ["--screenshot", "out.png", "--headless"]);

    let error = Args::from_iter(["--level=high"]).value::<u8>("--level").unwrap_err();
    assert!(error.to_string().starts_with("--level cannot be \"high\": invalid digit"), "{error}");
}
