//! What the files of one load share: its limits, its warnings, and the list of what it has read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use engine_core::UVec2;
use parking_lot::Mutex;

use super::{File, ImageRef};
use crate::error::Cause;
use crate::fetch::Haul;
use crate::formats::Loaders;
use crate::origin::{Listings, Origins, Place, Raw, Stamp, label};
use crate::{Error, ErrorKind};

/// References that one load may follow, of every kind.
pub(super) const MAX_REFERENCES: usize = 20_000;
/// Of all that one load reads.
const MAX_TOTAL_BYTES: u64 = 1 << 30;
const MAX_WARNINGS: usize = 100;

pub(crate) struct Job {
    pub(crate) origins: Arc<Origins>,
    pub(crate) loaders: Arc<Loaders>,
    pub(super) haul: Arc<Haul>,
    pub(super) listings: Mutex<Listings>,
    /// By the name of the file that refers, and its words.
    pub(super) images: Mutex<BTreeMap<(String, String), ImageRef>>,
    /// The images inside a model, by their names as assets.
    #[cfg(feature = "gltf")]
    pub(crate) encoded: Mutex<BTreeMap<String, crate::gltf::Encoded>>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    references: usize,
    absences: usize,
    bytes: u64,
    warned: BTreeSet<(String, String)>,
    warnings: Vec<String>,
    inputs: BTreeMap<PathBuf, Input>,
    /// The URLs that files were asked for at, by their names as an error gives them.
    downloads: BTreeMap<String, String>,
}

/// A path on which the result of a load depends, and what was there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) stamp: Option<Stamp>,
    /// Given for an image of which nothing else was used.
    pub(crate) size: Option<UVec2>,
}

impl Job {
    pub(crate) fn new(origins: Arc<Origins>, loaders: Arc<Loaders>, haul: Arc<Haul>) -> Arc<Self> {
        let (listings, images, tally) = Default::default();
        Arc::new(Self {
            origins,
            loaders,
            haul,
            listings,
            images,
            tally,
            #[cfg(feature = "gltf")]
            encoded: Mutex::default(),
        })
    }

    /// The file that was asked for.
    pub(crate) fn open(self: &Arc<Self>, name: &str, limit: u64) -> Result<File, Error> {
        let place = self.origins.locate(name).map_err(|cause| Error::new(name, None, cause))?;
        let raw =
            self.read(&place, limit).map_err(|cause| Error::new(name, place.path(), cause))?;
        Ok(self.file(name.to_owned(), raw, Vec::new()))
    }

    pub(super) fn file(self: &Arc<Self>, name: String, raw: Raw, referrers: Vec<String>) -> File {
        self.tally.lock().downloads.extend(self.origins.url_of(&name).map(|it| (label(&name), it)));
        File {
            name,
            raw,
            text: OnceLock::new(),
            referrers,
            job: self.clone(),
            is_claimed: false.into(),
        }
    }

    pub(super) fn read(&self, place: &Place, limit: u64) -> Result<Raw, Cause> {
        // Stamped first, so that a write during the read shows as a change.
        if let Some(path) = place.path() {
            self.depend(Input { stamp: Stamp::of(&path), path, size: None });
        }
        self.read_start(place, limit, u64::MAX)
    }

    /// Counts the bytes against the total, and leaves noting the input to the caller.
    pub(super) fn read_start(&self, place: &Place, limit: u64, wanted: u64) -> Result<Raw, Cause> {
        let left = MAX_TOTAL_BYTES.saturating_sub(self.tally.lock().bytes);
        let raw =
            self.origins.read(place, (limit.min(left), wanted), &self.haul).map_err(|cause| {
                let why =
                    "with it the asset's files pass the limit of 1 GiB in all. Split the asset.";
                let is_total = cause.kind() == ErrorKind::TooLarge && left < limit;
                if is_total { Cause::said(ErrorKind::TooLarge, why) } else { cause }
            })?;
        self.tally.lock().bytes += raw.bytes.len() as u64;
        if let (Place::Web(url), Some(what)) = (place, &raw.warning) {
            self.warn(url, what, || Error::new(url, None, Cause::said(ErrorKind::Network, what)));
        }
        Ok(raw)
    }

    pub(super) fn count_reference(&self) -> Result<(), Cause> {
        let mut tally = self.tally.lock();
        tally.references += 1;
        if tally.references <= MAX_REFERENCES {
            return Ok(());
        }
        let why = format_args!("the asset has more than {MAX_REFERENCES} references. Split it.");
        Err(Cause::said(ErrorKind::TooLarge, why))
    }

    /// Looking for a name that is alike takes a while, so it is done no more often than is told.
    pub(super) fn missing(&self, name: &str) -> Cause {
        let mut tally = self.tally.lock();
        tally.absences += 1;
        if tally.absences <= MAX_WARNINGS {
            self.origins.missing(name)
        } else {
            Cause::NoFile(None)
        }
    }

    pub(super) fn depend(&self, input: Input) {
        let (mut tally, size) = (self.tally.lock(), input.size);
        let first = tally.inputs.entry(input.path.clone()).or_insert(input);
        first.size = first.size.and(size);
    }

    /// `placed` is called only for a warning that is kept, since finding a line takes a while.
    pub(super) fn warn(&self, file: &str, what: &str, placed: impl FnOnce() -> Error) {
        let mut tally = self.tally.lock();
        let count = tally.warnings.len();
        if count <= MAX_WARNINGS && tally.warned.insert((file.to_owned(), what.to_owned())) {
            tally.warnings.push(match count {
                MAX_WARNINGS => format!("only the first {MAX_WARNINGS} warnings are listed."),
                _ => placed().to_string(),
            });
        }
    }

    /// Gives the warnings and the inputs. A download that did not parse leaves the disk cache, so
    /// that a retry asks the server.
    pub(crate) fn finish(&self, error: Option<&Error>) -> (Vec<String>, Vec<Input>) {
        use ErrorKind::{Damaged, Truncated, Unsupported};
        let tally = std::mem::take(&mut *self.tally.lock());
        let error = error.filter(|it| matches!(it.kind(), Damaged | Truncated | Unsupported));
        if let Some(url) = error.and_then(|error| tally.downloads.get(error.name())) {
            self.origins.web.forget(url);
        }
        (tally.warnings, tally.inputs.into_values().collect())
    }
}
