//! Runs a test's game as a program, so that its output and its exit status can be seen.

use std::any::type_name_of_val;
use std::env;
use std::process::{self, Command, ExitCode, Termination};

use engine_app::{Args, Error};
use engine_core::*;

const ARGUMENTS: &str = "ENGINE_TEST_ARGUMENTS";

/// The test binary, started again for one test.
pub(crate) struct Program {
    pub(crate) test: &'static str,
}

/// Call it first in a test, with a closure. In the child process it is `main`, and never returns.
pub(crate) fn program(main: impl FnOnce(Args) -> Result<(), Error>) -> Program {
    if let Ok(arguments) = env::var(ARGUMENTS) {
        // As the runtime treats what `main` returns.
        let status = main(arguments.split_whitespace().collect()).report();
        process::exit(i32::from(status != ExitCode::SUCCESS));
    }
    let (_crate, path) = type_name_of_val(&main).split_once("::").unwrap();
    Program { test: path.strip_suffix("::{{closure}}").unwrap() }
}

impl Program {
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([self.test, "--exact", "--include-ignored", "--nocapture", "--quiet"]);
        command.env(ARGUMENTS, arguments).env("RUST_BACKTRACE", "1");
        // Where the replay of a panic goes.
        command.env("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "ENGINE_LOG"] {
            command.env_remove(variable);
        }
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        outcome(&mut self.command(arguments))
    }
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Outcome { status: output.status.code(), out, err }
}

impl Outcome {
    /// Of a run that succeeded.
    #[track_caller]
    pub(crate) fn last_line(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self.out.lines().last().unwrap()
    }

    /// Checks for status 1 and a plain message that holds all of `words`.
    #[track_caller]
    pub(crate) fn assert_refused(&self, words: &[&str]) {
        assert_eq!(self.status, Some(1), "{self:#?}");
        assert!(words.iter().all(|word| self.err.contains(word)), "{words:?} in {}", self.err);
        for noise in ["panicked", "backtrace", "Error(", "\\\"", ".rs:"] {
            assert!(!self.err.contains(noise), "{}", self.err);
        }
    }
}

/// A game whose state depends on its seed, its screen and its ticks.
pub(crate) fn scatter() -> Game {
    Game::new("Scatter").screen_size(160, 120).system(Phase::Update, |world, ctx| {
        let at = ctx.screen.center() + ctx.rng.direction() * 50.0;
        world.spawn((Position(at), Shape::circle(4.0)));
    })
}

/// What a run of so many ticks should print, by core alone.
pub(crate) fn summary(game: Game, ticks: u64) -> String {
    let mut simulation = Simulation::new(game).unwrap();
    simulation.run(ticks);
    format!("tick={ticks} hash={:016x}", simulation.state_hash())
}
