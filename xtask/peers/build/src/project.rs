//! A contender's game, laid out as a standalone project, and what can be measured of it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use harness::Sample;
use serde_json::Value;

use crate::Result;

/// Where a game comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// A demo of ours, which gets the manifest that a user would write for it.
    Demo(&'static str),
    /// A project in `games/`.
    Peer(&'static str),
}

/// A copy of a game, which can be edited, with a target folder of its own.
pub(crate) struct Project {
    folder: PathBuf,
}

impl Project {
    /// Copies the game into `folder`, keeping what was built there before.
    pub(crate) fn lay_out(source: Source, folder: PathBuf) -> Result<Self> {
        let suite = Path::new(env!("CARGO_MANIFEST_DIR"));
        match source {
            Source::Peer(name) => {
                copy(&suite.join("games").join(name), &folder)?;
                copy(&suite.join("games/assets"), &folder.join("assets"))?;
            }
            Source::Demo(name) => {
                let root = suite.join("../../..");
                copy(&root.join("demos").join(name), &folder)?;
                fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
                fs::write(folder.join("Cargo.toml"), standalone_manifest(&root, name)?)?;
            }
        }
        Ok(Self { folder })
    }

    /// Changes with the compiler, the dependencies and the game's code.
    pub(crate) fn fingerprint(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        output(Command::new("rustc").arg("-vV").current_dir(&self.folder))?.hash(&mut hasher);
        for file in ["Cargo.toml", "Cargo.lock", "src/main.rs"] {
            fs::read(self.folder.join(file))?.hash(&mut hasher);
        }
        Ok(format!("{:016x}", hasher.finish()))
    }

    /// The CPU seconds of a build from nothing, downloads apart.
    pub(crate) fn cold(&self) -> Result<Sample> {
        output(&mut self.cargo("fetch"))?;
        output(&mut self.cargo("clean"))?;
        Ok(Sample::new(self.build()?.cpu))
    }

    /// The seconds that a developer waits after changing a line of `main`.
    pub(crate) fn rebuild(&self) -> Result<Sample> {
        self.build()?;
        let path = self.folder.join("src/main.rs");
        fs::write(&path, edited(&fs::read_to_string(&path)?)?)?;
        let Seconds { wall, cpu } = self.build()?;
        Ok(Sample::new(wall).quality("cpu_seconds", cpu))
    }

    /// The size of the stripped program, in millions of bytes.
    pub(crate) fn binary(&self) -> Result<Sample> {
        self.build()?;
        let program = format!("target/release/game{}", env::consts::EXE_SUFFIX);
        Ok(Sample::new(fs::metadata(self.folder.join(program))?.len() as f64 / 1e6))
    }

    /// How many crates the build compiles for this platform, the game among them.
    pub(crate) fn crates(&self) -> Result<Sample> {
        let tree = output(self.cargo("tree").args(["--edges=normal,build", "--prefix=none"]))?;
        let names_and_versions = tree.lines().map(|line| line.split(' ').take(2).collect());
        Ok(Sample::new(names_and_versions.collect::<BTreeSet<Vec<_>>>().len() as f64))
    }

    fn build(&self) -> Result<Seconds> {
        let (start, cpu_before) = (Instant::now(), children_cpu_seconds()?);
        output(self.cargo("build").arg("--release"))?;
        Ok(Seconds {
            wall: start.elapsed().as_secs_f64(),
            cpu: children_cpu_seconds()? - cpu_before,
        })
    }

    /// Cargo with the same settings for every contender: no compiler cache, no LTO, stripped.
    fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = Command::new("cargo");
        cargo.args([subcommand, "--quiet"]).current_dir(&self.folder);
        cargo.env("CARGO_TARGET_DIR", self.folder.join("target")).env("RUSTC_WRAPPER", "");
        cargo.env("CARGO_PROFILE_RELEASE_STRIP", "true").env("CARGO_PROFILE_RELEASE_LTO", "false");
        cargo
    }
}

struct Seconds {
    wall: f64,
    cpu: f64,
}

/// The program with one more statement at the top of `main`, which the optimiser has to keep.
fn edited(program: &str) -> Result<String> {
    let main = program.find("fn main(").ok_or("the game has no `fn main`")?;
    let body = main + program[main..].find('{').ok_or("`fn main` has no body")? + 1;
    let (head, tail) = program.split_at(body);
    Ok(format!("{head} std::hint::black_box({});{tail}", program.len()))
}

/// A manifest with the demo's dependencies and nothing else from the workspace.
fn standalone_manifest(root: &Path, demo: &str) -> Result<String> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--format-version=1", "--no-deps"]).current_dir(root);
    let metadata: Value = serde_json::from_str(&output(&mut cargo)?)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == demo).ok_or("no such demo")?;

    let mut manifest =
        "[package]\nname = \"game\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n"
            .to_owned();
    let dependencies = package["dependencies"].as_array().into_iter().flatten();
    for dependency in dependencies.filter(|dependency| dependency["kind"].is_null()) {
        // JSON's strings, booleans and arrays are TOML too.
        let from = match &dependency["path"] {
            Value::Null => format!("version = {}", dependency["req"]),
            path => format!("path = {path}"),
        };
        manifest += &format!(
            "{} = {{ {from}, default-features = {}, features = {} }}\n",
            dependency["name"], dependency["uses_default_features"], dependency["features"],
        );
    }
    Ok(manifest)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).map_err(|error| format!("{}: {error}", from.display()))? {
        let entry = entry?;
        let destination = to.join(entry.file_name());
        if !entry.file_type()?.is_dir() {
            fs::copy(entry.path(), destination)?;
        } else if entry.file_name() != "target" {
            copy(&entry.path(), &destination)?;
        }
    }
    Ok(())
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} ended with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// User and system time of all the processes that have been waited for, and of their descendants.
#[cfg(unix)]
fn children_cpu_seconds() -> Result<f64> {
    // SAFETY: `rusage` is plain integers, for which all zeroes is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live `rusage`, which the call only writes.
    if unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) } != 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Ok(seconds(usage.ru_utime) + seconds(usage.ru_stime))
}

#[cfg(not(unix))]
fn children_cpu_seconds() -> Result<f64> {
    Err("the compiler's CPU time is read with `getrusage`: run this suite on Linux or macOS".into())
}
