//! A step of `ci --full`: actionlint on the workflows of GitHub Actions.

use crate::shell::{Run, command};
use crate::workspace::Workspace;
use crate::{Result, tool};

pub(crate) fn lint(workspace: &Workspace) -> Result {
    // Named, because actionlint finds them by itself only in a git checkout.
    let folder = workspace.root.join(".github/workflows");
    let entries = folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))?;
    let files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    command(tool::find(workspace, "actionlint")?, &workspace.root).args(&files).run()?;
    println!("actionlint found nothing wrong.");
    Ok(())
}
