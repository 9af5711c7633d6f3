//! The dependencies of one package, on every platform.
//!
//! `cargo metadata` unites the features of the whole workspace, so one 3D demo would seem to give
//! every game the 3D renderer. `cargo tree --package` resolves them for that package alone.

use std::collections::BTreeMap;

use crate::Result;
use crate::shell::{Run, cargo};
use crate::workspace::{Kind, Package, Workspace};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edges {
    /// What a user of the package compiles.
    Shipped,
    /// That, and the package's own dev-dependencies.
    WithTests,
}

/// Crates with their depths, each after the crate that depends on it. The package comes first.
pub(super) struct Tree(Vec<(usize, String)>);

impl Tree {
    /// A library with all of its features, or a demo with those that it chooses.
    pub(super) fn resolve(workspace: &Workspace, package: &Package, edges: Edges) -> Result<Self> {
        let mut tree = cargo(&workspace.root, "tree --quiet --target=all --prefix=depth");
        tree.args(["--color=never", "--format= {p}", "--package", &package.name]);
        tree.arg(match edges {
            Edges::Shipped => "--edges=normal,build",
            Edges::WithTests => "--edges=normal,build,dev",
        });
        if matches!(package.kind, Kind::Library) {
            tree.arg("--all-features");
        }

        let listing = tree.read()?;
        let nodes = listing.lines().filter(|line| !line.is_empty()).map(|line| {
            let mut words = line.split(' ');
            Some((words.next()?.parse().ok()?, words.next()?.to_owned()))
        });
        match nodes.collect::<Option<Vec<_>>>() {
            Some(nodes) if nodes.first() == Some(&(0, package.name.clone())) => Ok(Self(nodes)),
            _ => Err(format!("cannot read the output of `cargo tree`:\n{listing}").into()),
        }
    }

    /// Each crate that draws an objection, with the objection and a path to the crate. What such
    /// a crate brings along is left out.
    pub(super) fn paths_to<T>(
        &self,
        objection: impl Fn(&str) -> Option<T>,
    ) -> BTreeMap<String, (T, String)> {
        let mut found = Vec::new();
        let mut path: Vec<&str> = Vec::new();
        let mut culprit_depth = usize::MAX;
        for (depth, name) in &self.0 {
            if *depth > culprit_depth {
                continue;
            }
            culprit_depth = usize::MAX;
            path.truncate(*depth);
            path.push(name);
            if let Some(why) = objection(name).filter(|_| name != path[0]) {
                found.push((*depth, name.clone(), (why, path.join(" -> "))));
                culprit_depth = *depth;
            }
        }
        // The last entry for a name stays in the map: let it be the shortest.
        found.sort_by_key(|(depth, ..)| std::cmp::Reverse(*depth));
        found.into_iter().map(|(_, name, finding)| (name, finding)).collect()
    }
}
