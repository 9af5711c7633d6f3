//! The names that a reference may mean, however an artist's tool wrote it. This touches no file.

use super::File;
use crate::ErrorKind;
use crate::error::Cause;
use crate::origin::{canonical, has_drive};

/// Of a reference, in bytes.
const MAX_LENGTH: usize = 1024;
/// How many steps from the end of a path are looked for, and in how many folders.
const MAX_TAIL: usize = 8;

pub(super) struct Meanings {
    /// What the reference spells, if that is within reach.
    pub(super) exact: Option<String>,
    /// What it may mean if it was written on another machine, likeliest first.
    pub(super) guesses: Vec<String>,
    /// The guess that lies beside the referring file.
    pub(super) beside: Option<String>,
    pub(super) is_absolute: bool,
}

fn refuse<T>(why: &str) -> Result<T, Cause> {
    Err(Cause::said(ErrorKind::BadReference, why))
}

impl File {
    pub(super) fn meanings(&self, reference: &str) -> Result<Meanings, Cause> {
        let path = reference.replace('\\', "/");
        let scheme = path.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        match (scheme.as_deref(), &self.raw.url) {
            _ if path.trim().is_empty() => refuse("that is empty. Name a file."),
            (Some("data"), _) => refuse("that is inline data. Export it as a file of its own."),
            _ if path.len() > MAX_LENGTH => refuse("that is too long to be a path."),
            _ if path.contains(char::is_control) => {
                refuse("that has a control character in it. Write `/` for each `\\`.")
            }
            (Some("file"), None) => Ok(self.nearby(&format!("/{}", unescaped(&path[5..])))),
            (_, None) if path.contains("://") && !has_drive(&path) => {
                refuse("a local file cannot refer to a URL. Put a copy beside this file.")
            }
            (_, None) => Ok(self.nearby(&path)),
            (_, Some(url)) => self.on_server(url, &path, reference.starts_with("\\\\")),
        }
    }

    fn name_in(&self, folder: &str, path: &str) -> Option<String> {
        canonical(&format!("./{folder}/{path}"), self.job.origins.confined).ok()
    }

    fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn nearby(&self, path: &str) -> Meanings {
        let is_absolute = path.starts_with('/') || is_foreign(path);
        let exact = self.name_in(self.folder(), path).filter(|_| !is_absolute);
        let above = |folder: &String| Some(format!("{folder}/.."));
        let folders = std::iter::successors(Some(self.folder().to_owned()), above);
        let (tails, mut guesses) = (tails(path), Vec::new());
        for tail in &tails {
            // A bare file name is too little to go on, far from this file.
            let reach =
                if tail.contains('/') { MAX_TAIL } else { 1 + usize::from(exact.is_none()) };
            for guess in folders.clone().take(reach).filter_map(|it| self.name_in(&it, tail)) {
                if exact.as_ref() != Some(&guess) && !guesses.contains(&guess) {
                    guesses.push(guess);
                }
            }
        }
        let beside = tails.last().and_then(|tail| self.name_in(self.folder(), tail));
        Meanings { exact, guesses, beside, is_absolute }
    }

    /// Every meaning is a URL of the file's own origin, or a name under the file's own mount.
    fn on_server(&self, url: &str, path: &str, is_share: bool) -> Result<Meanings, Cause> {
        let origins = &self.job.origins;
        let is_url = path.contains("://") && !has_drive(path);
        let name_of = |path: &str, is_relative: bool| {
            let is_plain = is_relative && !path.contains(':');
            let name = self.name_in(self.folder(), path.split('?').next().unwrap_or_default());
            let name = name.filter(|name| is_plain && origins.admit(&self.name, url, name));
            name.map_or_else(|| origins.web.join(url, path), Ok)
        };
        let is_foreign = is_share || is_foreign(path);
        let is_absolute = is_foreign || is_url || path.starts_with('/');
        let exact = (!is_foreign).then(|| name_of(path, !is_absolute)).transpose()?;
        // Each guess costs a request, so there are two at most.
        let tails = tails(path).into_iter().rev().take(if is_url { 0 } else { 2 });
        let guesses = tails.filter_map(|tail| name_of(&format!("./{tail}"), true).ok());
        let guesses: Vec<_> = guesses.filter(|guess| exact.as_ref() != Some(guess)).collect();
        Ok(Meanings { exact, beside: guesses.first().cloned(), guesses, is_absolute })
    }
}

/// Whether a path can only be one on somebody's own machine.
fn is_foreign(path: &str) -> bool {
    has_drive(path) || path.starts_with("~/")
}

/// The ends of a path, from the longest to the bare name of its file.
fn tails(path: &str) -> Vec<String> {
    // Tools for the web add a query, to get past caches.
    let path = path.split('?').next().unwrap_or_default();
    let steps = path.rsplit('/').filter(|step| !matches!(*step, "" | "."));
    let steps = steps.take_while(|step| *step != ".." && !has_drive(step));
    let mut steps: Vec<_> = steps.take(MAX_TAIL).collect();
    steps.reverse();
    (0..steps.len()).map(|skipped| steps[skipped..].join("/")).collect()
}

/// The path of a `file:` URL, with a byte for each `%xx`.
pub(crate) fn unescaped(path: &str) -> String {
    let mut parts = path.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
