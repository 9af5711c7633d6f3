//! From a `Value` to bytes and back, within limits. Every kind of file is built on this.

pub(crate) mod envelope;

use std::fmt;

use crate::{Error, ErrorKind};

/// The most bytes in a file.
pub(crate) const MAX_BYTES: usize = 256 << 20;

/// What is wrong with some bytes, or with a value that was to become bytes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// They do not begin as this kind of file does.
    Foreign,
    /// They stop after so many.
    Truncated(usize),
    Damaged(String),
    NewerFormat {
        found: u32,
        known: u32,
    },
    TooManyBytes,
}

impl Flaw {
    pub(crate) fn damaged(why: impl fmt::Display) -> Self {
        Self::Damaged(why.to_string())
    }

    /// The error for a file of some kind, such as `"save"`.
    pub(crate) fn in_a(self, noun: &str) -> Error {
        const EARLIER: &str = "Use a backup, or another copy of it.";
        let (kind, cause) = match self {
            Self::Foreign => {
                (ErrorKind::Unsupported, format!("is no {noun} at all. Pick another."))
            }
            Self::Truncated(0) => (ErrorKind::Truncated, format!("is empty. {EARLIER}")),
            Self::Truncated(bytes) => {
                (ErrorKind::Truncated, format!("is cut off after {bytes} bytes. {EARLIER}"))
            }
            Self::Damaged(why) => (ErrorKind::Damaged, format!("is damaged: {why}. {EARLIER}")),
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
        };
        Error::new(kind, format_args!("the {noun} file {cause}"))
    }
}
