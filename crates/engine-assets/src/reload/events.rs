//! What the system tells of the folders that assets lie in.
//!
//! Folders are watched, and not files, since many editors save by renaming a new file over the old.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Note;
use crate::origin::fold;

/// Only these systems tell when a writer closes its file.
const TELLS_OF_CLOSING: bool = cfg!(any(target_os = "linux", target_os = "android"));
/// A writer that keeps its file open is taken to be done after this long a pause.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Events {
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// Since the last look at the files. These paths are folded, as a name need not match in case.
    touched: BTreeSet<String>,
    /// When each file that is still open was last written to.
    open: BTreeMap<String, Instant>,
}

impl Events {
    pub(super) fn new(notes: Sender<Note>) -> Self {
        let pass_on =
            move |event: notify::Result<_>| _ = event.map(|it| notes.send(Note::Event(it)).is_ok());
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(pass_on, Config::default().with_event_kinds(kinds));
        let watcher = watcher.inspect_err(|error| tracing::debug!(%error, "files are polled")).ok();
        let (folders, touched, open) = Default::default();
        Self { watcher, folders, touched, open }
    }

    pub(super) fn listen(&mut self, folder: &Path) {
        if let Some(watcher) = &mut self.watcher
            && !self.folders.contains(folder)
            && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
        {
            self.folders.insert(folder.to_owned());
        }
    }

    pub(super) fn take_in(&mut self, event: &Event) {
        for path in &event.paths {
            match event.kind {
                EventKind::Access(AccessKind::Close(AccessMode::Write)) => {
                    self.open.remove(&key(path));
                    continue;
                }
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)) => continue,
                EventKind::Modify(ModifyKind::Data(_)) if TELLS_OF_CLOSING => {
                    self.open.insert(key(path), Instant::now());
                }
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                    self.open.remove(&key(path));
                    // A folder that comes back is another, and needs a watch of its own.
                    self.stop_listening(path);
                }
                _ => {}
            }
            self.touched.insert(key(path));
        }
    }

    pub(super) fn was_touched(&self, path: &Path) -> bool {
        !self.touched.is_empty() && self.touched.contains(&key(path))
    }

    pub(super) fn is_being_written(&self, path: &Path) -> bool {
        self.open.contains_key(&key(path))
    }

    /// Forgets what was touched, and listens to just these folders from now on.
    pub(super) fn start_over(&mut self, wanted: &BTreeSet<&Path>) {
        self.touched.clear();
        self.open.retain(|_, written| written.elapsed() < PATIENCE);
        let unwanted = self.folders.iter().filter(|folder| !wanted.contains(folder.as_path()));
        for folder in Vec::from_iter(unwanted.cloned()) {
            self.stop_listening(&folder);
        }
        wanted.iter().for_each(|folder| self.listen(folder));
    }

    fn stop_listening(&mut self, folder: &Path) {
        if let (true, Some(watcher)) = (self.folders.remove(folder), &mut self.watcher) {
            _ = watcher.unwatch(folder);
        }
    }
}

fn key(path: &Path) -> String {
    fold(&path.to_string_lossy().replace('\\', "/"))
}
