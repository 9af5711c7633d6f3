//! From a `Value` to bytes and back, within limits. Every kind of file is built on this.

pub(crate) mod binary;
pub(crate) mod envelope;
#[cfg(feature = "json")]
pub(crate) mod json;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use std::fmt;

use engine_core::Value;

use crate::{Error, ErrorKind};

/// The most bytes in a file.
pub(crate) const MAX_BYTES: usize = 256 << 20;
/// The most values in a file, counting those in lists and maps at every level.
pub(crate) const MAX_VALUES: usize = 1 << 24;
/// The most lists and maps inside each other: the deepest value, and a file's own around it.
pub(crate) const MAX_DEPTH: usize = Value::MAX_DEPTH + 16;

/// The values that a file may still hold. Writers and readers of both forms count alike, so what
/// is written can be read.
struct Budget(usize);

impl Budget {
    /// With the outermost value counted.
    fn new() -> Self {
        Self(MAX_VALUES - 1)
    }

    /// Counts the contents of a list or map, which has `depth` others around it.
    fn open(&mut self, length: usize, depth: usize) -> Result<(), Flaw> {
        if depth >= MAX_DEPTH {
            return Err(Flaw::TooDeep);
        }
        self.0 = self.0.checked_sub(length).ok_or(Flaw::TooManyValues)?;
        Ok(())
    }
}

fn in_range(int: i128) -> Result<i128, Flaw> {
    let fits = (i64::MIN.into()..=u64::MAX.into()).contains(&int);
    if fits { Ok(int) } else { Err(Flaw::WideInt(int)) }
}

/// What is wrong with some bytes, or with a value that was to become bytes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// They do not begin as this kind of file does.
    Foreign,
    /// They stop after so many.
    Truncated(usize),
    Damaged(String),
    /// Text that breaks a rule. The reason gives the line.
    #[cfg(feature = "json")]
    Misspelt(String),
    /// Text that stops at this line, with something still open.
    #[cfg(feature = "json")]
    Unfinished(usize),
    NewerFormat {
        found: u32,
        known: u32,
    },
    TooManyBytes,
    TooManyValues,
    TooDeep,
    WideInt(i128),
}

impl Flaw {
    pub(crate) fn damaged(why: impl fmt::Display) -> Self {
        Self::Damaged(why.to_string())
    }

    /// The error for a file of some kind, such as `"save"`.
    pub(crate) fn in_a(self, noun: &str) -> Error {
        const EARLIER: &str = "Use a backup, or another copy of it.";
        let (kind, cause) = match self {
            Self::Foreign => (
                ErrorKind::Unsupported,
                format!("does not begin as a {noun} does. Check that it is the right file."),
            ),
            Self::Truncated(0) => (ErrorKind::Truncated, format!("is empty. {EARLIER}")),
            Self::Truncated(bytes) => {
                (ErrorKind::Truncated, format!("is cut off after {bytes} bytes. {EARLIER}"))
            }
            Self::Damaged(why) => (ErrorKind::Damaged, format!("is damaged: {why}. {EARLIER}")),
            #[cfg(feature = "json")]
            Self::Misspelt(why) => {
                (ErrorKind::Damaged, format!("has a mistake: {why}. Correct it, or use a backup."))
            }
            #[cfg(feature = "json")]
            Self::Unfinished(line) => (
                ErrorKind::Truncated,
                format!("is cut off at line {line}. Close what is still open, or use a backup."),
            ),
            Self::NewerFormat { found, known } => (
                ErrorKind::NewerFormat,
                format!(
                    "has format {found}, and this build reads up to format {known}. \
                     Update the game."
                ),
            ),
            Self::TooManyBytes => (
                ErrorKind::TooLarge,
                format!("is over the limit of {} MiB. Keep less in it.", MAX_BYTES >> 20),
            ),
            Self::TooManyValues => (
                ErrorKind::TooLarge,
                format!("is over the limit of {MAX_VALUES} values. Keep less in it."),
            ),
            Self::TooDeep => (
                ErrorKind::TooLarge,
                format!("is over the limit of {MAX_DEPTH} levels of nesting. Flatten the data."),
            ),
            Self::WideInt(int) => (
                ErrorKind::TooLarge,
                format!("cannot hold {int}, which needs over 64 bits. Keep such a number as text."),
            ),
        };
        Error::new(kind, format_args!("the {noun} file {cause}"))
    }
}
