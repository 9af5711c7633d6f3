//! `cargo xtask check-new`: writes a new game, and does with it what its README says.

use std::path::Path;
use std::{env, fs, process};

use crate::platform::{Purpose, standard_library};
use crate::shell::{Run, cargo, command};
use crate::workspace::{Workspace, read};
use crate::{Result, setup};

const NAME: &str = "trial-game";
/// Cargo reads this from above the game. Unoptimised, its dependencies are mostly built already.
const SETTINGS: &str = "[profile.dev.package.\"*\"]\nopt-level = 0\n";
const PLANTED: &str = "\n/// Planted.\npub fn wobble(angle: f32) -> f32 {\n    angle.sin()\n}\n";

pub(crate) fn run(workspace: &Workspace) -> Result {
    setup::ensure(setup::DEVICES)?;
    with_game(workspace, None, |game| try_out(workspace, game))
}

/// Writes a new game in a folder of its own, which is removed after `work`.
pub(crate) fn with_game(
    workspace: &Workspace,
    git: Option<&str>,
    work: impl FnOnce(&Path) -> Result,
) -> Result {
    let above = env::temp_dir().join(format!("xtask new {}", process::id()));
    fs::create_dir(&above).map_err(|error| format!("{}: {error}", above.display()))?;
    let game = above.join(NAME);
    let outcome = super::write(workspace, &game, git).and_then(|()| {
        fs::create_dir(above.join(".cargo"))?;
        fs::write(above.join(".cargo/config.toml"), SETTINGS)?;
        work(&game)
    });
    fs::remove_dir_all(&above)?;
    outcome
}

pub(crate) fn cargo_in(workspace: &Workspace, game: &Path, args: &str) -> process::Command {
    println!("In a new game: cargo {args}");
    let mut cargo = cargo(game, args);
    cargo.env("CARGO_TARGET_DIR", &workspace.target);
    cargo
}

fn try_out(workspace: &Workspace, game: &Path) -> Result {
    let cargo = |args: &str| cargo_in(workspace, game, args);
    let sites = game.with_file_name("sites");

    cargo("fmt --check").run()?;
    cargo("test").run()?;
    cargo("play --bot --headless --ticks 600").run()?;
    cargo("clippy --workspace --all-targets -- --deny warnings").run()?;

    // Built apart, since the flags that lead to a standard library for browsers would apply to it.
    cargo("ship help").read()?;
    let mut ship = command(workspace.target.join("debug/ship-tool"), game);
    ship.envs(standard_library(&workspace.root, "wasm32-unknown-unknown", Purpose::Build, &[])?);
    ship.env("CARGO_TARGET_DIR", &workspace.target);
    ship.args(["web", "--quick", "--out"]).arg(&sites).run()?;
    for file in ["index.html", "assets/ship.png"] {
        if !sites.join(NAME).join(file).is_file() {
            return Err(format!("a new game's web build has no {file}").into());
        }
    }

    let library = game.join("src/lib.rs");
    fs::write(&library, read(&library)? + PLANTED)?;
    let linted = cargo("clippy --all-targets").output()?;
    let said = String::from_utf8_lossy(&linted.stderr);
    if linted.status.success() || !said.contains("disallowed method `f32::sin`") {
        return Err(format!("a new game's clippy did not refuse `f32::sin`:\n{said}").into());
    }
    println!("It refused `f32::sin`, as it should.");
    Ok(())
}
