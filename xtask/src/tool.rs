//! Programs that only a few commands need.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use crate::Result;
use crate::shell::{Run, command};
use crate::workspace::Workspace;

/// The user's own, or else that of conda-forge's package of the same name.
pub(crate) fn find(workspace: &Workspace, program: &str) -> Result<PathBuf> {
    if Command::new(program).arg("--help").output().is_ok() {
        return Ok(program.into());
    }
    let folder = from_conda(workspace, program);
    Ok(folder.map_err(|error| format!("{program} is not on PATH, and {error}"))?.join(program))
}

/// The folder of a conda-forge package's programs. It is kept in the target folder.
pub(crate) fn from_conda(workspace: &Workspace, package: &str) -> Result<PathBuf> {
    let prefix = workspace.target.join("tools").join(package.replace('=', "-"));
    if !prefix.join("bin").exists() {
        let mut install = command("micromamba", &workspace.root);
        install.args(["create", "--yes", "--quiet", "--channel=conda-forge", package]);
        install.arg("--prefix").arg(&prefix).stdout(io::stderr()).run()?;
    }
    Ok(prefix.join("bin"))
}
