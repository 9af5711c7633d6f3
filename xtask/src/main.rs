//! The commands of the workspace: `cargo xtask help` lists them.

mod bench;
mod browser;
mod ci;
mod coverage;
mod cross;
mod demo;
mod dist;
mod gallery;
mod hashes;
mod isolation;
mod lacks;
mod manual;
mod new;
mod platform;
mod release;
mod setup;
mod shell;
mod soak;
mod test;
mod tool;
mod workflows;
mod workspace;

use std::process::ExitCode;

use workspace::Workspace;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  new PATH [--git URL]         Write a game of your own, outside this repository
  demo [NAME] [-- FLAGS]       Build and run a demo; overrun, unless you name another
  demo NAME --web [--quick]    Build it for browsers, and serve it on loopback
  demo --list                  Show the demos of each crate
  dist NAME [--web] [--quick]  Make a folder and an archive to hand out, in target/dist
  gallery [--quick]            Build a static page of the demos that run in a browser
  docs                         Join the manual into one text file, target/manual.txt
  test [PACKAGE...]            Run every native test, those for GPU and window included
  coverage [PACKAGE...]        Run them, and report which lines of the libraries they reach
  browser [FILTER...]          Play games in headless Chromium
  frame-time [--quick]         Measure a frame of Overrun in a throttled Chromium
  check-isolation              Check that each crate depends only on what its layer allows
  check-new                    Write a new game, and test, lint and build it
  check-release                Play a new game on a git URL, and again on the packaged crates
  hashes [--full | --pin]      Check, or pin, the hashes on x86-64, aarch64 and wasm32
  cross [PLATFORM...]          Type-check for android, ios, macos and windows
  ci [--full] [STEP...]        Format, clippy, docs, isolation, tests, demos, hashes and browser
  soak [SECONDS]               Have 100 bots come and go on an arena-server; for 600, or so many
  bench SUITE [--json] [ARGS]  Measure the engine beside its peers

docs/commands.md has the details.";

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let args: Option<Vec<&str>> = args.iter().map(|arg| arg.to_str()).collect();
    let outcome = args.map_or_else(|| Err("an argument is not UTF-8".into()), |args| run(&args));
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(args: &[&str]) -> Result<ExitCode> {
    match args {
        _ if cross::no_c::is_called() => cross::no_c::stand_in(args)?,
        _ if coverage::is_called(args) => return coverage::compile(args),
        [] | ["help" | "--help" | "-h"] | [_, "--help" | "-h"] => println!("{USAGE}"),
        ["check-new"] => new::trial::run(&Workspace::current()?)?,
        ["check-release"] => release::run(&Workspace::current()?)?,
        ["docs"] => manual::write(&Workspace::current()?)?,
        ["coverage", packages @ ..] => coverage::run(&Workspace::current()?, packages)?,
        ["new", args @ ..] => new::run(&Workspace::current()?, args)?,
        ["demo", "--list"] => demo::list(&Workspace::current()?),
        ["demo", args @ ..] => return demo::run(&Workspace::current()?, args),
        ["dist", args @ ..] => return dist::run(&Workspace::current()?, args),
        ["gallery"] => gallery::run(&Workspace::current()?, false)?,
        ["gallery", "--quick"] => gallery::run(&Workspace::current()?, true)?,
        ["test", packages @ ..] => test::run(&Workspace::current()?, packages)?,
        ["browser", args @ ..] => browser::run(&Workspace::current()?, args)?,
        ["frame-time", options @ ..] => {
            return browser::frame_time(&Workspace::current()?, options);
        }
        ["check-isolation"] => isolation::check(&Workspace::current()?)?,
        ["hashes"] => hashes::check(&Workspace::current()?, ci::Extent::Usual)?,
        ["hashes", "--full"] => hashes::check(&Workspace::current()?, ci::Extent::Full)?,
        ["hashes", "--pin"] => hashes::pin(&Workspace::current()?)?,
        ["cross", platforms @ ..] => cross::check(&Workspace::current()?, platforms)?,
        ["ci", "--full", only @ ..] => ci::run(&Workspace::current()?, ci::Extent::Full, only)?,
        ["ci", only @ ..] => ci::run(&Workspace::current()?, ci::Extent::Usual, only)?,
        ["soak"] => soak::run(&Workspace::current()?, "600")?,
        ["soak", seconds] => soak::run(&Workspace::current()?, seconds)?,
        ["bench", args @ ..] => return bench::run(&Workspace::current()?, args),
        _ => return Err(format!("no command `{}`\n\n{USAGE}", args.join(" ")).into()),
    }
    Ok(ExitCode::SUCCESS)
}
