//! The painter, used from outside and judged by its pixels.

#[cfg(target_os = "linux")]
#[path = "../../../../crates/engine-app/tests/it/desktop.rs"]
#[allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a wait needs a clock")]
mod desktop;
mod headless;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

/// The painter, with its data in a folder of the test's.
fn painter(arguments: &str, data: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_painter"));
    command.args(arguments.split_whitespace()).arg("--data").arg(data);
    command
}

/// The middle of a cell, on a screen of 800×600.
fn middle_of(x: usize, y: usize) -> (usize, usize) {
    (152 + 16 * x, 56 + 16 * y)
}
