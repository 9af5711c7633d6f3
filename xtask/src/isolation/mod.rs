//! `cargo xtask check-isolation`: each crate reaches only what its layer allows.

mod graph;
mod layers;
mod source;
mod tokens;

use crate::Result;
use crate::workspace::{Kind, Package, Workspace};

use graph::{Edges, Tree};
use layers::{CORE, Layer};

pub(crate) fn check(workspace: &Workspace) -> Result {
    let core = workspace.package(CORE).ok_or(format!("this workspace has no {CORE}"))?;
    let mut violations = Vec::new();
    let mut checked = 0;
    for package in &workspace.packages {
        if let Some(layer) = Layer::of(package) {
            violations.extend(dependency_violations(workspace, package, layer)?);
            checked += 1;
        }
    }
    violations.extend(source::violations(&core.folder.join("src"), &workspace.root)?);

    if violations.is_empty() {
        println!("Isolation holds: the dependencies of {checked} packages, and {CORE}'s source.");
        return Ok(());
    }
    Err(format!("isolation is broken\n\n{}", violations.join("\n\n")).into())
}

fn dependency_violations(
    workspace: &Workspace,
    package: &Package,
    layer: Layer,
) -> Result<Vec<String>> {
    // A demo's tests may use anything: they are no part of the game.
    let graphs: &[Edges] = match package.kind {
        Kind::Library => &[Edges::Shipped, Edges::WithTests],
        _ => &[Edges::Shipped],
    };
    let (mut violations, mut reported) = (Vec::new(), Vec::new());
    for &edges in graphs {
        let tree = Tree::resolve(workspace, package, edges)?;
        let objection =
            |name: &str| layer.objection(name, workspace.package(name).is_some(), edges);
        for (culprit, (why, path)) in tree.paths_to(objection) {
            if !reported.contains(&culprit) {
                let how = if edges == Edges::WithTests { " in its dev-dependencies" } else { "" };
                let name = &package.name;
                violations.push(format!("{name} reaches {culprit}{how}, but {why}:\n    {path}"));
                reported.push(culprit);
            }
        }
    }
    Ok(violations)
}
