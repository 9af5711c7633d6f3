//! `cargo xtask bench`: runs a suite of the peers' workspace.

use std::process::ExitCode;

use crate::shell::{Run, cargo};
use crate::workspace::{Package, Workspace};
use crate::{Result, setup};

/// The suites that open a window or draw.
const DRAWING_SUITES: &[&str] = &["meshes", "sprites"];
/// Leaves out of a suite its only peer, which is slow to build.
const ALONE: &str = "--alone";

pub(crate) fn run(workspace: &Workspace, args: &[&str]) -> Result<ExitCode> {
    let peers = Workspace::at(&workspace.peers_folder())?;
    let suites: Vec<_> = peers.packages.iter().filter_map(as_suite).collect();
    let chosen = args.first().and_then(|name| suites.iter().find(|(suite, _)| suite == name));
    let Some((name, package)) = chosen else {
        let problem = args.first().map_or("name a suite".into(), |a| format!("no suite `{a}`"));
        let suites: Vec<_> = suites.iter().map(|(name, _)| *name).collect();
        return Err(format!("{problem}. The suites: {}", suites.join(", ")).into());
    };
    if DRAWING_SUITES.contains(name) {
        setup::ensure(&[setup::DRAWING, setup::WINDOW, setup::VIRTUAL_DISPLAY].concat())?;
    }

    let args = &args[1..];
    let mut cargo = cargo(&package.folder, "run --release");
    // A peer that is slow to build sits behind a feature, which the flag of its name turns on.
    for feature in &package.features {
        let is_only_peer = *name == "meshes" && !args.contains(&ALONE);
        if is_only_peer || args.iter().any(|arg| arg.strip_prefix("--") == Some(feature)) {
            cargo.args(["--features", feature]);
        }
    }
    cargo.arg("--").args(args).hand_over()
}

/// A suite is a program, named after its folder.
fn as_suite(package: &Package) -> Option<(&str, &Package)> {
    let name = package.folder.file_name()?.to_str()?;
    package.folder.join("src/main.rs").exists().then_some((name, package))
}
