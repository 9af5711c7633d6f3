//! Follows a reference from one file to another.

use engine_core::{Color, Name, UVec2};

use super::meaning::Meanings;
use super::{File, Input, Job};
use crate::decode::measure;
use crate::error::Cause;
use crate::origin::{KEY, MAX_BYTES, Place, Stamp, composed, label, split_key};
use crate::{Error, ErrorKind, Source};

/// Files that refer to one another in a row.
const MAX_DEPTH: usize = 16;
/// Holds the header of any image but one with much metadata.
const HEADER_BYTES: u64 = 4 << 10;

/// An image that a file refers to. Its texels are loaded apart, and only if the game is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImageRef {
    /// The asset to draw.
    pub name: Name,
    /// From its header. An image that is missing or damaged has none.
    pub size: Option<UVec2>,
}

impl ImageRef {
    /// The same image with the texels of one colour made transparent.
    #[must_use]
    pub fn keyed(self, Color { r, g, b, .. }: Color) -> Self {
        let name = format!("{}{KEY}{r:02x}{g:02x}{b:02x}", split_key(&self.name).0);
        Self { name: Name::new(&name), ..self }
    }
}

/// What a reference led to.
enum Target<T> {
    Found(String, T),
    /// With the name that it would have.
    Missing(String, Cause),
}

impl File {
    /// Reads a file that this one refers to, by a path from this one's folder.
    ///
    /// Either slash works, and case need not match. A path that is absolute or leads nowhere is
    /// looked for by its last steps, from this file's folder and those above it. A cycle is an
    /// error, and so is a reference to another origin.
    ///
    /// In a browser the error may be [`ErrorKind::Pending`]. Return it: the loader is run again.
    pub fn open(&self, reference: &str) -> Result<File, Error> {
        let refuse = |cause| self.bad_reference(reference, &cause);
        let mut chain = self.referrers.clone();
        chain.push(self.name.clone());
        let read = |name: &str, place: &Place| {
            if let Some(first) = chain.iter().position(|earlier| earlier == name) {
                let ring: String = chain[first..].iter().map(|it| label(it) + " → ").collect();
                let why =
                    format_args!("that is a cycle: {ring}{}. Remove a reference.", label(name));
                return Err(Cause::said(ErrorKind::BadReference, why));
            } else if chain.len() >= MAX_DEPTH {
                let why = format_args!(
                    "references go more than {MAX_DEPTH} files deep. Look for a cycle among them."
                );
                return Err(Cause::said(ErrorKind::BadReference, why));
            }
            self.job.read(place, MAX_BYTES)
        };
        match self.follow(reference, read).map_err(refuse)? {
            Target::Found(name, raw) => Ok(self.job.file(name, raw, chain)),
            Target::Missing(_, cause) => Err(refuse(cause)),
        }
    }

    /// Finds an image that this file refers to, as [`open`](Self::open) does, and reads its size.
    ///
    /// One that is missing or damaged is only a warning, so that a server needs no images.
    pub fn image(&self, reference: &str) -> Result<ImageRef, Error> {
        self.image_or(reference, &|| None)
    }

    /// `stand_in` may give another reference, for an image that is missing.
    pub(crate) fn image_or(
        &self,
        reference: &str,
        stand_in: &dyn Fn() -> Option<String>,
    ) -> Result<ImageRef, Error> {
        let key = (self.name.clone(), reference.to_owned());
        if let Some(image) = self.job.images.lock().get(&key) {
            return Ok(image.clone());
        }
        let target = self.follow(reference, |_, place| self.job.measure(place));
        if matches!(target, Err(Cause::Pending)) {
            // This run is in vain, but goes on so that its other images are fetched at once too.
            return Ok(ImageRef { name: Name::new(reference), size: None });
        }
        let (name, size) = match target.map_err(|cause| self.bad_reference(reference, &cause))? {
            Target::Found(name, size) => (name, size),
            Target::Missing(name, cause) => match stand_in() {
                Some(other) => {
                    let image = self.image(&other)?;
                    self.warn_of_guess(reference, &image.name);
                    return Ok(image);
                }
                None => (name, Err(cause)),
            },
        };
        let size = size.inspect_err(|cause| self.warn_of(reference, cause)).ok();
        let image = ImageRef { name: Name::new(&name), size };
        self.job.images.lock().insert(key, image.clone());
        Ok(image)
    }

    /// The name of the asset that a reference means, found as [`open`](Self::open) finds it. The
    /// file is not read, and need not exist.
    pub fn resolve(&self, reference: &str) -> Result<Name, Error> {
        self.name_of(reference).map_err(|cause| self.bad_reference(reference, &cause))
    }

    /// For a caller that gets over a failure, and so need not have its line looked for.
    pub(crate) fn name_of(&self, reference: &str) -> Result<Name, Cause> {
        let (Target::Found(name, ()) | Target::Missing(name, _)) =
            self.follow(reference, |_, place| self.job.origins.probe(place))?;
        Ok(Name::new(&name))
    }

    /// The size of the image that a reference leads to, if any, for a loader that has to guess.
    #[cfg(feature = "atlases")]
    pub(crate) fn image_size(&self, reference: &str) -> Option<UVec2> {
        // What is on its way may make the guess needless.
        if self.job.haul.is_lacking() {
            return None;
        }
        match self.follow(reference, |_, place| self.job.measure(place)) {
            Ok(Target::Found(_, size)) => size.ok(),
            _ => None,
        }
    }

    /// In a browser, has the files that are about to be opened fetched at once, and not in turn.
    #[cfg(any(feature = "atlases", feature = "gltf", feature = "ldtk", feature = "tiled"))]
    pub(crate) fn expect<'a, R: IntoIterator<Item = &'a str>>(
        &self,
        references: impl FnOnce() -> R,
    ) {
        let (origins, haul) = (&self.job.origins, &self.job.haul);
        if origins.downloads.is_none() {
            return;
        }
        let references = std::collections::BTreeSet::from_iter(references());
        for reference in references.into_iter().take(super::job::MAX_REFERENCES) {
            let Ok(Meanings { exact, guesses, .. }) = self.meanings(reference) else { continue };
            let find = |name: &String| origins.find(name, &mut self.job.listings.lock()).ok()?;
            if let Some((_, place)) = exact.iter().chain(&guesses).find_map(find) {
                // Opening it will tell what is wrong.
                _ = origins.read(&place, (MAX_BYTES, 0), haul);
            }
        }
    }

    /// Has `read` try the places that a reference may mean, until one is there.
    fn follow<T>(
        &self,
        reference: &str,
        read: impl Fn(&str, &Place) -> Result<T, Cause>,
    ) -> Result<Target<T>, Cause> {
        self.job.count_reference()?;
        let (origins, mut absence) = (&self.job.origins, None);
        let Meanings { exact, guesses, beside, is_absolute } = self.meanings(reference)?;
        let find = |name| (name, origins.find(name, &mut self.job.listings.lock()));
        let unlisted = exact.iter().filter_map(|name| {
            Some((&**name, Ok(Some((composed(name), origins.unlisted(name)?)))))
        });
        let names = exact.iter().chain(&guesses).map(String::as_str);
        for (name, found) in names.map(find).chain(unlisted) {
            let Some((spelt, place)) = found? else {
                // Where the file is likely to be put, for a reload then.
                let is_likely = [&exact, &beside].contains(&&Some(name.to_owned()));
                if let Some(path) = origins.path_of(name).filter(|_| is_likely) {
                    self.job.depend(Input { path, stamp: None, size: None });
                }
                continue;
            };
            // Some servers refuse a file that they lack, so as not to tell which they have. Others
            // give their front page, as they would for the artist's own path.
            let is_absent = |kind| match (kind, &place) {
                (ErrorKind::NotFound, _) | (ErrorKind::Unreadable, Place::Web(_)) => true,
                (ErrorKind::Unreadable, Place::Home(_)) => origins.downloads.is_some(),
                (ErrorKind::Unsupported, Place::Web(_)) => {
                    is_absolute && exact.as_deref() == Some(name)
                }
                _ => false,
            };
            let content = match read(&spelt, &place) {
                Err(cause) if is_absent(cause.kind()) => {
                    if let Place::Web(url) = &place {
                        origins.web.note_absence(url);
                    }
                    absence.get_or_insert(cause);
                    continue;
                }
                content => content?,
            };
            if !is_absolute && exact.as_ref().is_some_and(|exact| exact != name) {
                self.warn_of_guess(reference, &spelt);
            }
            if self.raw.source == Source::Embedded
                && matches!(place, Place::Disk(_) | Place::Home(_))
            {
                let what = format_args!("that is not embedded. Embed \"{spelt}\" too, or ship it.");
                self.warn_of(reference, &what);
            }
            return Ok(Target::Found(spelt, content));
        }
        let cause = match &exact {
            Some(name) => absence.unwrap_or_else(|| self.job.missing(name)),
            None => Cause::said(
                ErrorKind::NotFound,
                "that is outside the game's assets, and no file of its name is near this one. \
                 Copy it beside this file.",
            ),
        };
        let name = exact.or(beside).ok_or_else(|| cause.clone())?;
        Ok(Target::Missing(name, cause))
    }

    /// Where a reference stands in the text, if that can be told.
    fn offset_of(&self, reference: &str) -> Option<usize> {
        let text = &self.text.get()?.0;
        let escaped = reference.replace('\\', "\\\\");
        let spellings = [reference, &escaped, &escaped.replace('/', "\\/")];
        let quoted = spellings.iter().find_map(|it| text.find(&format!("\"{it}\"")));
        // With other escapes, such as `\u00e9` or `&amp;`, its last word is mostly still plain.
        let last =
            reference.rsplit(|it: char| !it.is_ascii() || "/\\&<>'\"".contains(it)).next()?;
        let plain = |part: &str| text.find(part).filter(|_| !part.is_empty());
        let only = |part| plain(part).filter(|&at| text.rfind(part) == Some(at));
        quoted.or_else(|| plain(reference)).or_else(|| only(last))
    }

    fn bad_reference(&self, reference: &str, cause: &Cause) -> Error {
        // On a server a relative reference is a URL too, and may hold secrets.
        let shown = match (&self.raw.url, reference.strip_prefix("//")) {
            (None, _) => label(reference),
            (Some(_), Some(rest)) => label(&format!("://{rest}")).replacen(':', "", 1),
            (Some(_), None) => label(reference).split('?').next().unwrap_or_default().to_owned(),
        };
        let why = format_args!("it refers to \"{shown}\": {cause}");
        self.error(cause.kind(), self.offset_of(reference), why)
    }

    fn warn_of_guess(&self, reference: &str, used: &str) {
        let used = label(used);
        self.warn_of(reference, &format_args!("there is no such file, so \"{used}\" is used."));
    }

    fn warn_of(&self, reference: &str, what: &dyn std::fmt::Display) {
        let cause = Cause::said(ErrorKind::NotFound, what);
        self.job.warn(&self.name, &format!("{reference} {cause}"), || {
            self.bad_reference(reference, &cause)
        });
    }
}

impl Job {
    /// The inner error is that of a file that could be read, and is no image that loads.
    pub(crate) fn measure(&self, place: &Place) -> Result<Result<UVec2, Cause>, Cause> {
        let stamped = place.path().map(|path| (Stamp::of(&path), path));
        let mut raw = self.read_start(place, MAX_BYTES, HEADER_BYTES)?;
        let mut size = measure(&raw.bytes);
        // WebP keeps its orientation at the end.
        let needs_more = size.is_err() || raw.bytes.starts_with(b"RIFF");
        if needs_more && raw.source == Source::File && raw.bytes.len() as u64 == HEADER_BYTES {
            raw = self.origins.read(place, (MAX_BYTES, u64::MAX), &self.haul)?;
            size = measure(&raw.bytes);
        }
        if let Some((stamp, path)) = stamped {
            self.depend(Input { path, stamp, size: size.as_ref().ok().copied() });
        }
        Ok(size)
    }
}
