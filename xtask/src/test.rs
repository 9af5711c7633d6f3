//! `cargo xtask test`: every native test, those that plain `cargo test` ignores included.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::lacks::{CORPUS_VARIABLE, Skipped};
use crate::shell::{Run, cargo, command, is_set};
use crate::workspace::{Kind, Workspace, names};
use crate::{Result, browser, setup};

/// Tests `packages`, or with none the whole workspace.
pub(crate) fn run(workspace: &Workspace, packages: &[&str]) -> Result {
    run_with(workspace, packages, &[], true)
}

/// The same, with these variables in cargo's environment.
pub(crate) fn run_with(
    workspace: &Workspace,
    packages: &[&str],
    variables: &[(&str, PathBuf)],
    wants_doctests: bool,
) -> Result {
    let mut has_doctests = packages.is_empty();
    for name in packages {
        let package = workspace.package(name).ok_or_else(|| {
            format!("no package `{name}`. The packages: {}", names(&workspace.packages))
        })?;
        if *name == browser::TESTS {
            return Err(format!("`{name}` is run by `cargo xtask browser`.").into());
        }
        has_doctests |= matches!(package.kind, Kind::Library);
    }
    let corpus = corpus(workspace)?;
    let decoders = [setup::PILLOW, setup::SOUND_DECODERS].concat();
    let decoders = if corpus.is_some() { &decoders[..] } else { &[] };
    let tiled =
        if packages.is_empty() || packages.contains(&"viewer") { setup::TILED } else { &[] };
    setup::ensure(
        &[
            setup::DRAWING,
            setup::WINDOW,
            setup::DEVICES,
            setup::VIRTUAL_DISPLAY,
            setup::FONTS,
            decoders,
            tiled,
        ]
        .concat(),
    )?;

    let scope = scope(workspace, packages);
    let test = format!("test {scope} --all-features --no-fail-fast");
    let cargo_test = |args: &str| {
        let mut cargo = cargo(&workspace.root, &format!("{test} {args}"));
        cargo.envs(variables.iter().cloned());
        cargo
    };

    let mut tests = with_display(workspace);
    tests.envs(variables.iter().cloned());
    tests.args(cargo_test("--tests -- --include-ignored --exact").get_args());
    let skipped = Skipped::find(corpus.is_some(), cargo_test)?;
    tests.envs(corpus.map(|folder| (CORPUS_VARIABLE, folder)));
    let tests = tests.args(skipped.tests().flat_map(|name| ["--skip", name])).run();
    // Apart, because an `ignore` on a doctest means that it cannot run anywhere.
    let doctests = if has_doctests && wants_doctests { cargo_test("--doc").run() } else { Ok(()) };

    print!("{skipped}");
    tests.and(doctests)?;
    println!("All tests {}passed.", if skipped.is_empty() { "" } else { "that ran " });
    Ok(())
}

/// Cargo's arguments for testing `packages`.
pub(crate) fn scope(workspace: &Workspace, packages: &[&str]) -> String {
    match packages {
        [] if workspace.package(browser::TESTS).is_some() => {
            format!("--workspace --exclude {}", browser::TESTS)
        }
        [] => "--workspace".to_owned(),
        _ => format!("--package {}", packages.join(" --package ")),
    }
}

/// The folder of files from real tools, which is not part of the repository.
fn corpus(workspace: &Workspace) -> Result<Option<PathBuf>> {
    if !is_set(CORPUS_VARIABLE) {
        let beside = workspace.root.with_file_name("shared").join("corpus");
        return Ok(beside.is_dir().then_some(beside));
    }
    // Absolute, because each test runs in the folder of its package.
    let folder = std::path::absolute(env::var_os(CORPUS_VARIABLE).unwrap_or_default())?;
    if !folder.is_dir() {
        let problem = format!("{CORPUS_VARIABLE} is {}, which is no folder", folder.display());
        return Err(format!("{problem}. Correct it, or unset it to skip the corpus tests.").into());
    }
    Ok(Some(folder))
}

/// Cargo on a display of its own, so that the tests' keys and clicks never reach the user's desktop.
fn with_display(workspace: &Workspace) -> Command {
    if !cfg!(target_os = "linux") {
        return cargo(&workspace.root, "");
    }
    let mut xvfb = command("xvfb-run", &workspace.root);
    // Without -noreset the server restarts when a test closes the last window, and the next test
    // fails to connect.
    xvfb.args(["--auto-servernum", "--server-args=-screen 0 1920x1080x24 -noreset", "cargo"]);
    xvfb.env_remove("WAYLAND_DISPLAY");
    xvfb
}
