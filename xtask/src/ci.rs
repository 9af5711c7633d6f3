//! `cargo xtask ci`: all that a change has to pass. A failed step does not stop the later ones.

use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;

use crate::platform::Platform;
use crate::shell::{Run, cargo, command};
use crate::workspace::{Package, Workspace, read, rust_files};
use crate::{
    Result, browser, cross, hashes, isolation, manual, new, release, setup, soak, workflows,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Usual,
    Full,
}

type Step = (&'static str, fn(&Workspace) -> Result);

const USUAL: &[Step] = &[
    ("format", format),
    ("clippy", |workspace| clippy(&workspace.root, "--workspace --all-targets --all-features")),
    ("docs", docs),
    ("isolation", isolation::check),
    ("tests", readme_tests),
    ("demos", demos),
];

const SLOW: &[Step] =
    &[("features", each_feature_alone), ("wasm", rapier_on_wasm), ("peers", peers)];

/// For a workspace that has browser tests.
const BROWSER: &[Step] =
    &[("web-lints", browser::lint), ("browser", |workspace| browser::run(workspace, &[]))];
const SLOW_BROWSER: &[Step] = &[
    ("download", browser::download_size),
    ("shipped", browser::run_shipped),
    #[cfg(target_os = "linux")]
    ("dist", crate::dist::read_only::check),
];

/// For a workspace that games are started from.
const SLOW_KIT: &[Step] = &[
    ("cross", |workspace| cross::check(workspace, &[])),
    ("workflows", workflows::lint),
    ("new", new::trial::run),
    ("licences", release::licences),
    ("release", release::run),
];

/// For a workspace that has a server to load.
const SOAK: &[Step] = &[("soak", |workspace| soak::run(workspace, "600"))];

/// Those of `extent` that the workspace has a use for, in order.
fn steps(workspace: &Workspace, extent: Extent) -> Vec<Step> {
    let slow = if extent == Extent::Full { SLOW } else { &[] };
    let hashes: Step = match extent {
        Extent::Usual => ("hashes", |workspace| hashes::check(workspace, Extent::Usual)),
        Extent::Full => ("hashes", |workspace| hashes::check(workspace, Extent::Full)),
    };
    let web = match (workspace.package(browser::TESTS), extent) {
        (None, _) => Vec::new(),
        (Some(_), Extent::Usual) => BROWSER.to_vec(),
        (Some(_), Extent::Full) => [BROWSER, SLOW_BROWSER].concat(),
    };
    let has_starter = workspace.package(new::STARTER).is_some();
    let kit = if extent == Extent::Full && has_starter { SLOW_KIT } else { &[] };
    let has_server = workspace.package(soak::SERVER).is_some();
    let soak = if extent == Extent::Full && has_server { SOAK } else { &[] };
    [USUAL, &[hashes], &web, slow, kit, soak].concat()
}

/// Runs the steps that `only` names, or all of them if it is empty.
pub(crate) fn run(workspace: &Workspace, extent: Extent, only: &[&str]) -> Result {
    let mut steps = steps(workspace, extent);
    let names: Vec<_> = steps.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = only.iter().find(|name| !names.contains(name)) {
        let more = if extent == Extent::Usual { "; `--full` has more" } else { "" };
        return Err(format!("no step `{unknown}`. There are: {}{more}", names.join(", ")).into());
    }
    steps.retain(|(name, _)| only.is_empty() || only.contains(name));
    setup::ensure(setup::DEVICES)?;
    let (mut summary, mut failed) = (String::new(), Vec::new());
    for (name, step) in &steps {
        println!("\n== {name}");
        let start = Instant::now();
        let outcome = step(workspace);
        if let Err(error) = &outcome {
            eprintln!("error: {error}");
            failed.push(*name);
        }
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        summary += &format!("\n{name:<10} {verdict:<6} {:>5} s", start.elapsed().as_secs());
    }
    println!("{summary}");
    if failed.is_empty() {
        return Ok(());
    }
    Err(format!("failed steps: {}", failed.join(", ")).into())
}

fn format(workspace: &Workspace) -> Result {
    let ours = cargo(&workspace.root, "fmt --all --check").run();
    // By file, since some of the peers' games belong to no workspace.
    let mut rustfmt = command("rustfmt", &workspace.root);
    rustfmt.args(["--check", "--edition=2024"]).args(rust_files(&workspace.peers_folder())?);
    ours.and(rustfmt.run())
}

fn clippy(folder: &Path, scope: &str) -> Result {
    cargo(folder, &format!("clippy {scope} --keep-going -- --deny warnings")).run()
}

/// `--examples` has features resolved with the dev-dependencies, as for clippy. Otherwise Rapier and
/// wgpu would be checked a second time.
fn docs(workspace: &Workspace) -> Result {
    let scope = "--workspace --all-features --lib --examples";
    let mut doc = cargo(&workspace.root, &format!("doc {scope} --no-deps --keep-going"));
    doc.env("RUSTDOCFLAGS", "--deny warnings --deny missing_docs")
        .run()
        .and(manual::write(workspace))
}

/// Runs the very command that the README gives, so that the README cannot go stale.
fn readme_tests(workspace: &Workspace) -> Result {
    let readme = read(&workspace.root.join("README.md"))?;
    let args = test_command(&readme)
        .ok_or("README.md gives no test command. Put `cargo xtask test` in a `sh` code block.")?;
    println!("From README.md: cargo {args}");
    cargo(&workspace.root, args).run()
}

/// Cargo's arguments in the first test command of a `sh` code block.
fn test_command(readme: &str) -> Option<&str> {
    let blocks = readme.split("```").skip(1).step_by(2);
    let scripts = blocks.filter(|block| block.lines().next() == Some("sh"));
    let commands = scripts.flat_map(str::lines).filter_map(|line| line.split('#').next());
    commands.filter_map(|line| line.trim().strip_prefix("cargo ")).find(|args| {
        let words: Vec<_> = args.split_whitespace().collect();
        matches!(words[..], ["test", ..] | ["xtask", "test", ..])
    })
}

/// Plays each demo for a moment. A missing asset is no failure to a game, but it is one here.
fn demos(workspace: &Workspace) -> Result {
    cargo(&workspace.root, "build --workspace --all-features --tests --bins").run()?;
    let built = workspace.target.join("debug");
    for (package, demo) in workspace.demos() {
        let mut play = Command::new(built.join(&package.name));
        play.args(["--ticks", "30"]).env("ENGINE_LOG", "error");
        if demo.window {
            play.arg("--screenshot").arg(built.join(&package.name).with_extension("png"));
        }
        let Output { status, stderr, .. } = play.output()?;
        let complaints = String::from_utf8_lossy(&stderr);
        if !status.success() || complaints.contains("error at tick") {
            return Err(format!("`{}` ended with {status}:\n{complaints}", package.name).into());
        }
        println!("{} played 30 ticks.", package.name);
    }
    Ok(())
}

/// Without test targets, whose dependencies could switch on what the library forgot to.
fn each_feature_alone(workspace: &Workspace) -> Result {
    for library in workspace.libraries() {
        let bare = format!("--package {} --no-default-features", library.name);
        clippy(&workspace.root, &bare)?;
        for feature in &library.features {
            clippy(&workspace.root, &format!("{bare} --features {feature}"))?;
        }
    }
    Ok(())
}

/// The scenes of `hashes` cover the rest of the simulation there. They leave Rapier out, which
/// would be built four times more.
fn rapier_on_wasm(workspace: &Workspace) -> Result {
    let has_rapier =
        |library: &&Package| library.features.iter().any(|it| it.starts_with("rapier"));
    for library in workspace.libraries().filter(has_rapier) {
        let cargo = Platform::WASM.prepare(workspace)?;
        cargo(&format!("check --package {} --all-features", library.name)).run()?;
    }
    Ok(())
}

/// With default features, which leave out Bevy.
fn peers(workspace: &Workspace) -> Result {
    let peers = workspace.peers_folder();
    clippy(&peers, "--workspace --all-targets")?;
    cargo(&peers, "test --package harness").run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_test_command_comes_from_a_sh_block_and_loses_its_comment() {
        let readme = "cargo test --prose\n```text\ncargo test --text\n```\ncargo test --between\n\
            ```sh\ncargo xtask demo # or test\ncargo xtask test  # everything\n```\n";
        assert_eq!(test_command(readme), Some("xtask test"));
        assert_eq!(test_command("```sh\n# cargo test\ncargo xtask tests\n```"), None);
    }
}
