//! Finds and reads the files of a folder.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::name::{fold, pick};
use crate::error::Cause;

/// What tells one version of a file from the next, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    /// None for what is missing or is no plain file.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(Metadata::is_file)?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// The folders that one load has looked into: their entries, by folded name.
#[derive(Default)]
pub(crate) struct Listings(BTreeMap<PathBuf, BTreeMap<String, Vec<String>>>);

impl Listings {
    /// `name` as the folder spells it. Asking the system whether a path exists would give one
    /// answer on Linux and another on Windows, and an asset's id follows from its name.
    pub(super) fn spell(&mut self, folder: &Path, name: &str) -> Result<Option<String>, Cause> {
        let (mut path, mut spelt) = (folder.to_owned(), Vec::new());
        for step in name.split('/') {
            let entries = self.0.entry(path.clone()).or_insert_with(|| list(&path));
            let alike = entries.get(&fold(step)).into_iter().flatten();
            let step = match pick(step, alike.map(String::as_str))? {
                Some(entry) => entry,
                // A folder may be open to those who know a name in it, and still not be listed.
                None if step == ".." || entries.is_empty() && path.join(step).exists() => step,
                None => return Ok(None),
            };
            path.push(step);
            spelt.push(step.to_owned());
        }
        Ok(Some(spelt.join("/")))
    }
}

fn list(folder: &Path) -> BTreeMap<String, Vec<String>> {
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Ok(name) = entry.file_name().into_string() {
            entries.entry(fold(&name)).or_default().push(name);
        }
    }
    entries
}

/// The first `wanted` bytes of a file that is within `limit`.
pub(super) fn read(path: &Path, limit: u64, wanted: u64) -> Result<Vec<u8>, Cause> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::NoFile(lookalike(path)),
        _ => Cause::Unreadable(error.to_string()),
    };
    // Before opening it, since opening a pipe can block for ever.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Cause::NotAFile(if metadata.is_dir() { "folder" } else { "device or a pipe" }));
    }
    if metadata.len() > limit {
        return Err(Cause::FileTooLarge(metadata.len(), limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(wanted) as usize);
    let file = File::open(path).map_err(failed)?;
    file.take(limit.min(wanted)).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// The file or folder that a missing path was probably meant to name: it differs at the first
/// step that is not there by case, by extension or by a slip of the fingers.
pub(super) fn lookalike(path: &Path) -> Option<String> {
    let missing = path.ancestors().find(|step| step.parent().is_some_and(Path::is_dir))?;
    let wanted = missing.file_name()?.to_str()?;
    let lower = wanted.to_lowercase();
    let names = fs::read_dir(missing.parent()?).ok()?.flatten();
    let names = names.filter_map(|entry| entry.file_name().into_string().ok());
    let letters = |text: &str| Vec::from_iter(text.chars());
    let near = names.filter(|name| name != wanted).filter_map(|name| {
        let other = name.to_lowercase();
        let edits = engine_core::edit_distance(&letters(&lower), &letters(&other));
        let same_stem = Path::new(&lower).file_stem() == Path::new(&other).file_stem();
        (same_stem || edits <= (lower.len() / 4).min(2)).then_some((!same_stem, edits, name))
    });
    Some(near.min()?.2)
}
