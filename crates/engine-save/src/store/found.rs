//! What a read came back with, and what it met on the way.

use serde::{Deserialize, Serialize};

use crate::Error;

/// What was read from a [`DocumentStore`](crate::DocumentStore), and whether it is the newest that
/// was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found<T> {
    /// What was read.
    pub value: T,
    /// Whether it came from the backup, because the newest copy was refused or a write was cut
    /// short.
    pub from_backup: bool,
    /// The files that were refused, the newer first.
    pub set_aside: Vec<SetAside>,
}

impl<T> Found<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        let Self { value, from_backup, set_aside } = self;
        Found { value: change(value), from_backup, set_aside }
    }
}

/// A file that was refused or displaced. It was given a new name, and stays as it is until
/// [`DocumentStore::restore`](crate::DocumentStore::restore) brings it back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetAside {
    /// Its name now, in the store's folder.
    pub file: String,
    /// Why it was set aside.
    pub reason: Error,
}
