//! What a loader is handed: one file, and the way to those that it refers to.

mod job;
mod meaning;
mod reference;
pub(crate) mod text;

use std::any::Any;
use std::fmt::{self, Display};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

pub(crate) use job::{Input, Job};
#[cfg(feature = "gltf")]
pub(crate) use meaning::unescaped;
pub use reference::ImageRef;

use crate::error::Cause;
use crate::origin::{LFS_POINTER, Raw, label};
use crate::{Error, ErrorKind, formats};

/// A file that is being loaded. See [`Assets::with_loader`](crate::Assets::with_loader).
///
/// ```
/// use engine_assets::{Assets, ErrorKind, File};
///
/// let assets = Assets::new().with_bytes("waves.txt", &b"3\r\nmany\r\n"[..]).with_loader(
///     "waves.txt",
///     |file: &File| {
///         let (text, mut waves) = (file.text()?, Vec::new());
///         for line in text.lines() {
///             let complain = |_| file.error(ErrorKind::Damaged, text.find(line), "give a number.");
///             waves.push(line.parse::<u32>().map_err(complain)?);
///         }
///         Ok(waves)
///     },
/// );
/// let error = assets.load::<Vec<u32>>("waves.txt").wait().unwrap_err();
/// assert_eq!(error.to_string(), "asset \"waves.txt\": line 2, column 1: give a number.");
/// ```
pub struct File {
    name: String,
    pub(crate) raw: Raw,
    /// As far as it is text, and whether that is to its end.
    text: OnceLock<(String, bool)>,
    /// The files whose references led here, outermost first.
    referrers: Vec<String>,
    pub(crate) job: Arc<Job>,
    /// Whether one of the game's loaders has been handed it.
    pub(crate) is_claimed: AtomicBool,
}

impl File {
    /// Its name as an asset: a path in the assets folder, or a URL.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All of it, as it is stored.
    pub fn bytes(&self) -> &[u8] {
        &self.raw.bytes
    }

    /// Its text, from UTF-8, UTF-16 or UTF-32, with no byte order mark and with `\n` for every
    /// line's end. A file with nothing in it is an error.
    pub fn text(&self) -> Result<&str, Error> {
        match self.decoded() {
            (text, false) => {
                let why = "this is not Unicode text. Save the file as UTF-8.";
                Err(self.error(ErrorKind::Damaged, Some(text.len()), why))
            }
            (text, _) if text.trim_start().is_empty() => Err(self.fail(Cause::Empty)),
            (text, _) if text.starts_with(LFS_POINTER) => Err(self.fail(Cause::LfsPointer)),
            (text, _) => Ok(text),
        }
    }

    pub(crate) fn decoded(&self) -> &(String, bool) {
        self.text.get_or_init(|| {
            let (text, whole) = text::decode(self.bytes());
            (text::unix_lines(text), whole)
        })
    }

    /// Loads a file from [`open`](Self::open) as an asset of its name would be, or the loader's own
    /// file as a built-in format. So a loader can build on an image, an atlas or another's type.
    pub fn load<T: Any + Send + Sync>(&self) -> Result<Arc<T>, Error> {
        let (asset, _) = formats::load(self, None)?;
        asset.share().ok_or_else(|| self.fail(formats::wrong_type::<T>(&asset)))
    }

    /// An error that names this file. `at` is an offset in [`text`](Self::text), which is shown as
    /// a line and a column. `why` gives the cause and the fix.
    pub fn error(&self, kind: ErrorKind, at: Option<usize>, why: impl Display) -> Error {
        let error = self.fail(Cause::said(kind, why));
        let Some(at) = at else { return error };
        let text = &self.decoded().0;
        error.after(&text[..text.floor_char_boundary(at)])
    }

    /// Notes something that does not stop the load, for [`Loaded::warnings`](crate::Loaded::warnings)
    /// and the log. The same words about the same file are noted once.
    pub fn warn(&self, at: Option<usize>, what: impl Display) {
        let what = what.to_string();
        self.job.warn(&self.name, &what, || self.error(ErrorKind::Unsupported, at, &what));
    }

    pub(crate) fn fail(&self, cause: Cause) -> Error {
        // The name of a file in the cache would tell its reader nothing.
        let path = self.raw.path.clone().filter(|_| self.raw.url.is_none());
        Error::new(&self.name, path, cause).referred_by(self.referrers.last().map(String::as_str))
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "File({:?}, {} bytes)", label(&self.name), self.bytes().len())
    }
}
