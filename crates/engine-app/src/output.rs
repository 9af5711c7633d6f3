//! A file that appears whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process;

use crate::Error;

/// It is written under another name, so a run that fails leaves an older file as it was.
pub(crate) struct Output {
    path: PathBuf,
    draft: PathBuf,
    file: File,
}

impl Output {
    pub(crate) fn create(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Err(cannot_write(path, "it is a folder"));
        }
        let draft = path.with_added_extension(format!("{}.part", process::id()));
        let file = File::create(&draft).map_err(|cause| cannot_write(path, cause))?;
        Ok(Self { path: path.to_owned(), draft, file })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        cannot_write(&self.path, cause)
    }

    pub(crate) fn keep(&self) -> Result<(), Error> {
        self.keep_as(&self.path)
    }

    pub(crate) fn keep_as(&self, path: &Path) -> Result<(), Error> {
        let kept = self.file.sync_all().and_then(|()| fs::rename(&self.draft, path));
        kept.map_err(|cause| cannot_write(path, cause))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // After `keep` there is nothing to remove.
        _ = fs::remove_file(&self.draft);
    }
}

fn cannot_write(path: &Path, cause: impl Display) -> Error {
    Error::new(format_args!(
        "cannot write {path:?}: {cause}. Name a file in a folder that exists, is writable and has \
         room."
    ))
}
