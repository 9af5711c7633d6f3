//! Writes and deletions that fail, or lose their power, at each byte and at each step.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use super::DocumentStore;
use super::backend::{Backend, Files, Memory};
use super::folder::Folder;
use crate::ErrorKind;

/// A change to the names in a folder.
#[derive(Clone)]
enum Change {
    Create(String, Vec<u8>),
    Rename(String, String),
    Remove(String),
}

#[derive(Default)]
struct Fuse {
    /// A byte written costs one, and so does every other step.
    left: usize,
    /// Whether the steps after the failure work again, as after an error and unlike after a crash.
    recovers: bool,
    /// The changes, with `None` for each flush.
    log: Vec<Option<Change>>,
}

impl Fuse {
    fn burn(&mut self, cost: usize) -> io::Result<()> {
        let left = self.left.checked_sub(cost);
        self.left = left.unwrap_or(if self.recovers { usize::MAX } else { 0 });
        left.map(drop).ok_or(io::ErrorKind::StorageFull.into())
    }
}

/// A backend, or its files, that works until the fuse burns out.
struct Failing<T>(T, Arc<Mutex<Fuse>>);

impl Backend for Failing<Arc<dyn Backend>> {
    fn lock(&self, create: bool) -> io::Result<Option<Box<dyn Files + '_>>> {
        self.1.lock().unwrap().burn(1)?;
        Ok(self.0.lock(create)?.map(|files| Box::new(Failing(files, self.1.clone())) as _))
    }
}

impl<T> Failing<T> {
    fn step(&self, change: Option<Change>) -> io::Result<()> {
        let mut fuse = self.1.lock().unwrap();
        fuse.burn(1).map(|()| fuse.log.push(change))
    }
}

impl Files for Failing<Box<dyn Files + '_>> {
    fn read(&self, name: &str, limit: usize) -> io::Result<Option<Vec<u8>>> {
        self.1.lock().unwrap().burn(1)?;
        self.0.read(name, limit)
    }

    fn create(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.step(Some(Change::Create(name.into(), bytes.into())))?;
        let mut fuse = self.1.lock().unwrap();
        self.0.create(name, &bytes[..bytes.len().min(fuse.left)])?;
        fuse.burn(bytes.len() + 1)
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        self.step(Some(Change::Rename(from.into(), to.into())))?;
        self.0.rename(from, to)
    }

    fn remove(&mut self, name: &str) -> io::Result<()> {
        self.step(Some(Change::Remove(name.into())))?;
        self.0.remove(name)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.step(None)?;
        self.0.sync()
    }

    fn names(&self) -> io::Result<Vec<String>> {
        self.1.lock().unwrap().burn(1)?;
        self.0.names()
    }
}

fn failing(store: &DocumentStore, fuse: Fuse) -> (DocumentStore, Arc<Mutex<Fuse>>) {
    let fuse = Arc::new(Mutex::new(fuse));
    (DocumentStore::on(Failing(store.backend.clone(), fuse.clone())), fuse)
}

const OLD: &str = "the old document";
const NEW: &str = "the new document, which is longer";
const JUNK: &[u8] = b"what was left of a document";

type File = (&'static str, Vec<u8>);

/// The files that a key may have when a write begins, and the document that they come to.
fn beginnings() -> Vec<(Vec<File>, Option<&'static str>)> {
    let sealed = |text| super::copies::seal(0, &super::encode("k", &text).unwrap()).unwrap();
    vec![
        (vec![], None),
        (vec![("k.data", sealed(OLD))], Some(OLD)),
        (vec![("k.data", sealed(OLD)), ("k.backup", sealed("older"))], Some(OLD)),
        (vec![("k.new", sealed("lost")), ("k.backup", sealed(OLD))], Some(OLD)),
        (vec![("k.data", JUNK.into()), ("k.backup", sealed(OLD))], Some(OLD)),
    ]
}

fn holding(backend: impl Backend + 'static, files: &[(impl AsRef<str>, Vec<u8>)]) -> DocumentStore {
    let mut locked = backend.lock(true).unwrap().unwrap();
    files.iter().for_each(|(name, bytes)| locked.create(name.as_ref(), bytes).unwrap());
    drop(locked);
    DocumentStore::on(backend)
}

fn document(store: &DocumentStore) -> Option<String> {
    store.read("k").unwrap().value
}

fn write_or_delete(store: &DocumentStore, new: Option<&str>) -> Result<(), crate::Error> {
    new.map_or_else(|| store.delete("k"), |new| store.write("k", &new))
}

/// Has the change fail after each amount of work, on a real disk, until it gets through.
fn fail_everywhere(new: Option<&str>) {
    for ((files, old), recovers) in beginnings().iter().flat_map(|it| [(it, false), (it, true)]) {
        for left in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let store = holding(Folder(folder.path().into()), files);
            let (frail, _) = failing(&store, Fuse { left, recovers, log: Vec::new() });
            let result = write_or_delete(&frail, new);

            let found = document(&store);
            let is_new = found.as_deref() == new;
            assert!(is_new || (result.is_err() && found.as_deref() == *old), "{left}: {found:?}");
            if files.iter().any(|(_, bytes)| bytes == JUNK) {
                assert_eq!(std::fs::read(folder.path().join("k.refused-1")).unwrap(), JUNK);
            }
            let Err(error) = result else {
                assert!(left > new.map_or(5, str::len), "it took only {left} steps");
                break;
            };
            assert_eq!(error.kind(), ErrorKind::Io);
            store.write("k", &"the next").unwrap();
            assert_eq!(document(&store).as_deref(), Some("the next"));
        }
    }
}

#[test]
fn a_write_that_fails_at_any_byte_or_step_leaves_the_old_document_or_the_new() {
    fail_everywhere(Some(NEW));
}

#[test]
fn a_deletion_that_fails_at_any_step_never_brings_back_the_backup() {
    fail_everywhere(None);
}

/// A power cut keeps the changes up to the last flush, and any choice of those after it.
#[test]
fn a_power_cut_leaves_the_old_document_or_the_new_and_after_success_the_new() {
    for ((files, old), new) in beginnings().iter().flat_map(|it| [(it, Some(NEW)), (it, None)]) {
        let store = holding(Memory::default(), files);
        let (watched, fuse) = failing(&store, Fuse { left: usize::MAX, ..Fuse::default() });
        write_or_delete(&watched, new).unwrap();
        let log = &fuse.lock().unwrap().log;

        for cut in 0..=log.len() {
            let flushed = log[..cut].iter().rposition(Option::is_none).map_or(0, |it| it + 1);
            for choice in 0..1 << (cut - flushed) {
                let lasts = |step: usize| step < flushed || choice >> (step - flushed) & 1 == 1;
                let disk = after(files, &log[..cut], lasts);
                let found = document(&holding(Memory::default(), &disk));
                let may_be_old = cut < log.len() && found.as_deref() == *old;
                assert!(found.as_deref() == new || may_be_old, "{cut}, {choice:b}: {found:?}");
            }
        }
    }
}

/// The files on a disk that only some of the changes reached. A rename that did names the file
/// that was renamed, whether or not the changes before it got there.
fn after(
    files: &[File],
    log: &[Option<Change>],
    lasts: impl Fn(usize) -> bool,
) -> Vec<(String, Vec<u8>)> {
    let mut cached: BTreeMap<_, _> =
        files.iter().map(|(name, bytes)| (name.to_string(), bytes.clone())).collect();
    let mut disk = cached.clone();
    for (step, change) in log.iter().enumerate() {
        let (gone, come) = match change.clone() {
            Some(Change::Create(name, bytes)) => (None, Some((name, bytes))),
            Some(Change::Rename(from, to)) => {
                (Some(from.clone()), Some((to, cached[&from].clone())))
            }
            Some(Change::Remove(name)) => (Some(name), None),
            None => (None, None),
        };
        for files in [Some(&mut cached), lasts(step).then_some(&mut disk)].into_iter().flatten() {
            gone.iter().for_each(|name| _ = files.remove(name));
            files.extend(come.clone());
        }
    }
    disk.into_iter().collect()
}
