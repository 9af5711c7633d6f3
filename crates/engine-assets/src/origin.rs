//! From a name to the bytes of a file, and from those to what it holds.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::decode::decode;
use crate::error::Cause;
use crate::folder::Folder;
use crate::{Error, ImageFile};

const MAX_IMAGE_BYTES: u64 = 512 << 20;

/// How the file that Git LFS leaves in place of another starts.
pub(crate) const LFS_POINTER: &str = "version https://git-lfs";

pub(crate) enum Origin {
    Bytes(Arc<Cow<'static, [u8]>>),
    Folder(Arc<Folder>),
}

impl Origin {
    /// `name` is [`canonical`].
    pub(crate) fn load(&self, name: &str) -> Result<ImageFile, Error> {
        let (file, path) = self.open(name, MAX_IMAGE_BYTES, decode)?;
        tracing::debug!(name, ?path, image = ?file.image, "loaded");
        Ok(ImageFile { path, ..file })
    }

    /// What `parse` makes of the bytes, and the file that they came from.
    pub(crate) fn open<T>(
        &self,
        name: &str,
        limit: u64,
        parse: impl FnOnce(&[u8]) -> Result<T, Cause>,
    ) -> Result<(T, Option<PathBuf>), Error> {
        let (parsed, path) = match self {
            Self::Bytes(bytes) => (parse(bytes), None),
            Self::Folder(folder) => match &**folder {
                Folder::Missing(tried) => (Err(Cause::NoFolder(tried.clone())), None),
                Folder::At(folder) => {
                    let path = folder.join(name);
                    (read(&path, limit).and_then(|bytes| parse(&bytes)), Some(path))
                }
            },
        };
        match parsed {
            Ok(parsed) => Ok((parsed, path)),
            Err(cause) => Err(Error::new(name, path, cause)),
        }
    }
}

/// The one spelling of a name. A name may come from a save or from another player, so one that
/// leads out of the folder is refused.
pub(crate) fn canonical(name: &str) -> Result<String, Error> {
    let refuse = |why| Err(Error::new(name, None, Cause::BadName(why)));
    if name.contains("://") {
        return refuse("is a URL");
    }
    let mut steps = Vec::new();
    for step in Path::new(&name.replace('\\', "/")).components() {
        match step {
            Component::Normal(step) => steps.push(step.to_string_lossy().into_owned()),
            Component::CurDir => {}
            Component::ParentDir if steps.pop().is_some() => {}
            Component::ParentDir => return refuse("leads out of the assets folder"),
            Component::RootDir | Component::Prefix(_) => return refuse("is an absolute path"),
        }
    }
    // On Windows, joining `C:x` to a folder replaces the folder. `./C:x` hides it from the above.
    let is_drive = |step: &String| matches!(step.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', ..]);
    match steps.first() {
        None => refuse("is empty"),
        Some(first) if is_drive(first) => refuse("starts with a drive letter"),
        Some(_) => Ok(steps.join("/")),
    }
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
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
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = File::open(path).map_err(failed)?;
    file.take(limit).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// The file or folder that a missing path was probably meant to name: it differs at the first
/// step that is not there by case, by extension or by a slip of the fingers.
fn lookalike(path: &Path) -> Option<String> {
    let missing = path.ancestors().find(|step| step.parent().is_some_and(Path::is_dir))?;
    let wanted = missing.file_name()?.to_str()?;
    let lower = wanted.to_lowercase();
    let names = fs::read_dir(missing.parent()?).ok()?.flatten();
    let names = names.filter_map(|entry| entry.file_name().into_string().ok());
    let near = names.filter(|name| name != wanted).filter_map(|name| {
        let other = name.to_lowercase();
        let edits = edits(&lower, &other);
        let same_stem = Path::new(&lower).file_stem() == Path::new(&other).file_stem();
        (same_stem || edits <= (lower.len() / 4).min(2)).then_some((!same_stem, edits, name))
    });
    Some(near.min()?.2)
}

/// Levenshtein's distance, a row at a time.
fn edits(a: &str, b: &str) -> usize {
    let mut row: Vec<_> = (0..=b.chars().count()).collect();
    for (i, a) in a.chars().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in b.chars().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[row.len() - 1]
}
