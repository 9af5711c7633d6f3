//! The licences of the crates that a game is built from, which ask to travel with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::cargo::{Built, Cargo, selection};
use crate::project::Game;
use crate::{Result, files};

const FILE: &str = "LICENSES.txt";
/// How far below a crate's root the licence of something that it embeds, such as a font, may be.
const DEPTH: usize = 3;
/// What is in these is not in the game.
const NOT_SHIPPED: &[&str] = &["tests", "examples", "benches", "target"];

/// Writes the notices of `game`, built for `target` or else this machine, into `folder`.
pub(crate) fn write(
    cargo: &Cargo,
    game: &Game,
    built: &Built,
    target: Option<&str>,
    folder: &Path,
) -> Result {
    let folders: BTreeMap<_, _> = built.folders.iter().map(|(id, at)| (label(id), at)).collect();
    let mut list = String::from("The Rust standard library: MIT OR Apache-2.0\n");
    // Many crates have the same text but for its line breaks.
    let mut texts = BTreeMap::<String, (String, BTreeSet<&str>)>::new();
    let crates = crates(cargo, game, target)?;
    for (name, terms) in &crates {
        list += &format!("{name}: {}\n", if terms.is_empty() { "see its notice" } else { terms });
        let paths = folders.get(name).map(|root| notices_of(root, terms)).unwrap_or_default();
        for path in paths {
            let text = String::from_utf8_lossy(&files::read(&path)?).replace('\r', "");
            let words = text.split_whitespace().collect();
            texts.entry(words).or_insert((text, BTreeSet::new())).1.insert(name);
        }
    }

    let mut all = format!("{} is built with the work of others:\n\n{list}", game.title);
    for (text, owners) in texts.into_values() {
        let (rule, owners) = ("-".repeat(80), Vec::from_iter(owners).join(", "));
        all += &format!("\n{rule}\n{owners}\n{rule}\n\n{}\n", text.trim_matches('\n'));
    }
    files::write(&folder.join(FILE), all)
}

/// `name version` and the licence expression of each crate that is linked into the game.
fn crates(cargo: &Cargo, game: &Game, target: Option<&str>) -> Result<BTreeMap<String, String>> {
    let selection: Vec<_> = selection(game).collect();
    let mut args = vec!["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--color=never"];
    args.push("--format={p}\t{l}\t");
    args.extend(selection.iter().map(String::as_str));
    args.extend(target.into_iter().flat_map(|target| ["--target", target]));
    let tree = cargo.read(&args)?;
    let crates = tree.lines().skip(1).filter_map(|line| {
        let mut columns = line.split('\t');
        let mut words = columns.next()?.split(' ');
        let (name, version) = (words.next()?, words.next()?.strip_prefix('v')?);
        Some((format!("{name} {version}"), columns.next()?.to_owned()))
    });
    Ok(crates.collect())
}

/// `name version`, from a package id: `URL#name@version`, or `URL/name#version`.
fn label(id: &str) -> String {
    let (url, fragment) = id.rsplit_once('#').unwrap_or_default();
    let path = url.split('?').next().unwrap_or(url);
    let implied = (path.rsplit('/').next().unwrap_or(path), fragment);
    let (name, version) = fragment.split_once('@').unwrap_or(implied);
    format!("{name} {version}")
}

/// The files to quote for the crate at `root`, whose licence expression is `terms`.
fn notices_of(root: &Path, terms: &str) -> Vec<PathBuf> {
    let mut own = notices_in(root, 0);
    // A member of a workspace mostly leaves them at the workspace's root. A published crate is alone.
    if own.is_empty() && !root.join("Cargo.toml.orig").exists() {
        let workspace = root.ancestors().find(|folder| folder.join("Cargo.lock").exists());
        own = workspace.map(|folder| notices_in(folder, 0)).unwrap_or_default();
    }
    // Where there is a choice, the shortest licence will do.
    let is = |path: &PathBuf, licence| upper_name(path).contains(licence);
    if terms.contains("MIT") && !terms.contains(" AND ") && own.iter().any(|path| is(path, "MIT")) {
        own.retain(|path| !["APACHE", "ZLIB", "UNLICENSE"].iter().any(|other| is(path, other)));
    }
    let embedded = notices_in(root, DEPTH).into_iter().filter(|path| path.parent() != Some(root));
    own.into_iter().chain(embedded).collect()
}

fn notices_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = upper_name(&path);
        if path.is_dir() {
            let is_apart = NOT_SHIPPED.iter().any(|it| path.ends_with(it))
                || name.starts_with('.')
                || path.join("Cargo.toml").exists();
            if depth > 0 && !is_apart {
                found.extend(notices_in(&path, depth - 1));
            }
        } else if !name.ends_with(".RS")
            && (name.contains("LICENSE")
                || name.contains("LICENCE")
                || ["COPYING", "COPYRIGHT", "NOTICE", "OFL"].iter().any(|it| name.starts_with(it)))
        {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn upper_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_package_id_gives_a_name_and_a_version() {
        for id in [
            "registry+https://example.org/index#glam@0.3.1",
            "path+file:///src/glam#0.3.1",
            "git+https://example.org/glam?branch=a/b#0.3.1",
            "git+ssh://git@example.org/maths.git#glam@0.3.1",
        ] {
            assert_eq!(label(id), "glam 0.3.1", "{id}");
        }
    }
}
