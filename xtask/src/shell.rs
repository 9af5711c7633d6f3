//! Runs other programs, with errors that name them.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use crate::Result;

/// A program that runs in `folder`, as it would from the user's shell.
pub(crate) fn command(program: impl AsRef<OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    // `cargo run` describes xtask itself in these. Build scripts that watch them would run again
    // whenever the user went from plain cargo to xtask or back.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// Cargo, with arguments that are separated by spaces.
pub(crate) fn cargo(folder: &Path, args: &str) -> Command {
    let mut cargo = command("cargo", folder);
    cargo.args(args.split_whitespace());
    cargo
}

/// The ways to run a [`Command`]. In all of them its standard error reaches the user.
pub(crate) trait Run {
    /// Runs it, and fails if it does.
    fn run(&mut self) -> Result;
    /// Runs it and returns its standard output.
    fn read(&mut self) -> Result<String>;
    /// Runs a program that speaks for itself, and returns its exit status.
    fn hand_over(&mut self) -> Result<ExitCode>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let status = self.status().map_err(|error| not_started(self, &error))?;
        succeeded(self, status)
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| not_started(self, &error))?;
        succeeded(self, output.status)?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn hand_over(&mut self) -> Result<ExitCode> {
        let status = self.status().map_err(|error| not_started(self, &error))?;
        match status.code().and_then(|code| u8::try_from(code).ok()) {
            Some(code) => Ok(code.into()),
            None => succeeded(self, status).map(|()| ExitCode::SUCCESS),
        }
    }
}

/// The command as the user would type it.
pub(crate) fn typed(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let quoted = words
        .map(OsStr::to_string_lossy)
        .map(|word| if word.contains(' ') { format!("'{word}'") } else { word.into_owned() });
    quoted.collect::<Vec<_>>().join(" ")
}

/// Whether an environment variable has a value.
pub(crate) fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn succeeded(command: &Command, status: ExitStatus) -> Result {
    if status.success() {
        return Ok(());
    }
    Err(format!("`{}` failed ({status})", typed(command)).into())
}

fn not_started(command: &Command, error: &std::io::Error) -> String {
    let program = command.get_program().display();
    format!("cannot start `{program}`: {error}. Install it, or add its folder to PATH.")
}
