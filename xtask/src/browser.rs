//! `cargo xtask browser`: builds games for browsers, and plays them in headless Chromium.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use crate::platform::Platform;
use crate::shell::{Run, cargo, command, is_set};
use crate::workspace::Workspace;
use crate::{Result, dist, setup};

/// The package of the harness and the tests.
pub(crate) const TESTS: &str = "browser-tests";
const PROBE: &str = "probe";
/// What the tests in the module `demos` play. The first three also replay natively.
const DEMOS: [&str; 5] = ["overrun", "platformer", "courtyard", "painter", "arena"];
/// With the whole workspace's features, the dependencies are those that `cargo xtask test` builds.
const SCOPE: &str = "--workspace --all-features --test browser --bin frame-time";
/// What Overrun's download should be, in gzipped bytes. It is not there yet.
const TARGET_BYTES: u64 = 1_500_000;
/// A little over the figure in docs/performance.md, so that it does not grow unnoticed.
const MOST_BYTES: u64 = 1_950_000;

/// Runs the tests whose names contain one of the `args`, or all. Flags go to the test harness.
pub(crate) fn run(workspace: &Workspace, args: &[&str]) -> Result {
    setup::ensure(&[setup::DEVICES, chromium()].concat())?;
    let listing = tests(workspace, args).arg("--list").read()?;
    let names: Vec<_> = listing.lines().filter_map(|line| line.strip_suffix(": test")).collect();
    if names.is_empty() {
        let filter = args.join(" ");
        return Err(format!("no browser test matches `{filter}`. Give a part of a name.").into());
    }

    let mut games = vec![PROBE];
    if names.iter().any(|name| name.starts_with("demos::")) {
        games.extend(DEMOS);
        let programs = DEMOS[..3].join(" --bin ");
        cargo(&workspace.root, &format!("build {SCOPE} --bin {programs}")).run()?;
    }
    let folder = workspace.target.join("browser");
    dist::sites(workspace, &games, true, &folder)?;
    _ = fs::remove_dir_all(folder.join("failures"));

    tests(workspace, args).run()
}

/// Plays Overrun as it is shipped. The other tests play builds that are quick to make.
pub(crate) fn run_shipped(workspace: &Workspace) -> Result {
    dist::sites(workspace, &["overrun"], false, &workspace.target.join("browser"))?;
    tests(workspace, &["demos::overrun"]).run()
}

fn tests(workspace: &Workspace, args: &[&str]) -> Command {
    let mut tests = cargo(&workspace.root, &format!("test {SCOPE} -- --include-ignored"));
    // A software rasteriser takes every core by itself.
    let threads = env::var_os("RUST_TEST_THREADS").unwrap_or("1".into());
    tests.args(args).env("RUST_TEST_THREADS", threads);
    tests
}

/// Lints the code that only a browser runs: Rust under `cfg`, and JavaScript by its JSDoc types.
pub(crate) fn lint(workspace: &Workspace) -> Result {
    clippy(workspace).and(scripts(workspace))
}

fn scripts(workspace: &Workspace) -> Result {
    setup::ensure(if is_installed("tsc") { &[] } else { setup::TYPESCRIPT })?;
    let check = |project| command("tsc", &workspace.root).args(["--project", project]).run();
    check("xtask/ship/page").and(check("xtask/browser"))
}

/// Clippy also lints the libraries that these depend on, with the features that the probe asks for.
fn clippy(workspace: &Workspace) -> Result {
    let packages = DEMOS.map(|name| format!("--package {name}")).join(" ");
    let cargo = Platform::WASM.prepare(workspace)?;
    let mut clippy = cargo(&format!("clippy {packages} --package {PROBE} --all-features"));
    clippy.args(["--keep-going", "--", "--deny", "warnings"]).run()
}

/// Checks the size of all that Overrun's `dist --web` holds, by another `gzip` than the report's.
pub(crate) fn download_size(workspace: &Workspace) -> Result {
    let bytes = gzipped(&overrun(workspace, &[])?)?;
    println!("Overrun's download is {bytes} bytes gzipped.");
    if bytes > TARGET_BYTES {
        println!("MISSED: that is {} over the target of {TARGET_BYTES}.", bytes - TARGET_BYTES);
    }
    if bytes > MOST_BYTES {
        return Err(format!("Overrun's download has grown past {MOST_BYTES} bytes.").into());
    }
    Ok(())
}

/// `cargo xtask frame-time`. With `--quick` it measures the build that is not fully optimised.
pub(crate) fn frame_time(workspace: &Workspace, options: &[&str]) -> Result<ExitCode> {
    setup::ensure(chromium())?;
    let folder = overrun(workspace, options)?;
    cargo(&workspace.root, &format!("run --package {TESTS} --bin frame-time"))
        .arg(folder)
        .hand_over()
}

fn overrun(workspace: &Workspace, options: &[&str]) -> Result<PathBuf> {
    dist::dist(workspace, "overrun", &[&["--web"], options].concat())?
        .stdout(io::stderr())
        .run()?;
    Ok(workspace.target.join("dist").join("overrun-web"))
}

/// The sum over the files in and below `path`, each compressed alone, as a server sends them.
fn gzipped(path: &Path) -> Result<u64> {
    if path.is_dir() {
        return fs::read_dir(path)?.map(|entry| gzipped(&entry?.path())).sum();
    }
    let output = Command::new("gzip").arg("--best").stdin(fs::File::open(path)?).output()?;
    if !output.status.success() {
        return Err(format!("gzip failed on {} ({})", path.display(), output.status).into());
    }
    Ok(output.stdout.len() as u64)
}

/// Debian's package, unless the machine has a Chromium from elsewhere.
fn chromium() -> &'static [&'static str] {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let is_there = is_set("ENGINE_CHROMIUM") || names.into_iter().any(is_installed);
    if is_there { &[] } else { setup::CHROMIUM }
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success())
}
