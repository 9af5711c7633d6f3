//! The files of one key, and the order of the steps that lets a crash come between any two.
//!
//! The document is `KEY.data` if that is sound, and otherwise `KEY.backup`. Neither is ever opened
//! for writing: a file gets those names only once it is whole and on the disk.

use std::io;

use super::backend::Files;
use super::{Found, SetAside};
use crate::coding::envelope::Envelope;
use crate::coding::{Flaw, MAX_BYTES};
use crate::{Error, ErrorKind};

pub(super) const CURRENT: &str = "data";
pub(super) const BACKUP: &str = "backup";
const UNFINISHED: &str = "new";

/// Its body is the game's version and then the contents.
const ENVELOPE: Envelope = Envelope { magic: *b"\x89DOCU\0\r\n", format: 1 };

pub(super) fn seal(version: u32, contents: &[u8]) -> Result<Vec<u8>, Error> {
    let sealed = ENVELOPE.seal(|file| {
        file.extend(version.to_le_bytes());
        file.extend(contents);
        Ok(())
    });
    sealed.map_err(|flaw| flaw.in_a("document"))
}

fn unseal(file: &[u8], ours: u32) -> Result<&[u8], Error> {
    let body = ENVELOPE.open(file).map_err(|flaw| flaw.in_a("document"))?;
    let (version, contents) = body
        .split_first_chunk()
        .ok_or_else(|| Flaw::damaged("it has no version").in_a("document"))?;
    let theirs = u32::from_le_bytes(*version);
    if ours != 0 && theirs > ours {
        let why = format_args!(
            "the document is from version {theirs} of the game, and this is version {ours}. \
             Update the game."
        );
        return Err(Error::new(ErrorKind::NewerGame, why));
    }
    Ok(contents)
}

/// The files of one key, with the store locked.
pub(super) struct Copies<'a> {
    pub(super) files: Box<dyn Files + 'a>,
    pub(super) stem: String,
    /// The game's, or 0 to accept any.
    pub(super) version: u32,
    /// What has been refused since the lock was taken.
    pub(super) set_aside: Vec<SetAside>,
}

impl Copies<'_> {
    /// The newest copy that `accept` takes. Those before it are set aside.
    pub(super) fn read<T>(
        &mut self,
        mut accept: impl FnMut(&[u8]) -> Result<T, Error>,
    ) -> io::Result<Found<Option<T>>> {
        let current = self.try_copy(CURRENT, &mut accept)?;
        let backup = if current.is_none() { self.try_copy(BACKUP, &mut accept)? } else { None };
        let (from_backup, set_aside) = (backup.is_some(), self.set_aside.clone());
        Ok(Found { value: current.or(backup), from_backup, set_aside })
    }

    /// Makes a sealed file the document, and the document so far its backup.
    pub(super) fn write(&mut self, file: &[u8]) -> io::Result<()> {
        let unfinished = self.name(UNFINISHED);
        self.files.remove(&unfinished)?;
        let written = self.files.create(&unfinished, file).and_then(|()| self.promote());
        if written.is_err() {
            // It may be what filled the disk. If it stays, the next write removes it.
            _ = self.files.remove(&unfinished);
        }
        written
    }

    fn promote(&mut self) -> io::Result<()> {
        let current = self.name(CURRENT);
        if self.vet()? {
            self.files.rename(&current, &self.name(BACKUP))?;
        }
        self.files.rename(&self.name(UNFINISHED), &current)?;
        self.files.sync()
    }

    /// The backup goes first, or a crash could bring back an older document.
    pub(super) fn delete(&mut self) -> io::Result<()> {
        self.vet()?;
        self.files.remove(&self.name(UNFINISHED))?;
        for ending in [BACKUP, CURRENT] {
            self.files.remove(&self.name(ending))?;
            self.files.sync()?;
        }
        Ok(())
    }

    /// Sets aside each copy that a read would refuse, before it can be replaced unseen. Returns
    /// whether there is a current one.
    fn vet(&mut self) -> io::Result<bool> {
        let current = self.try_copy(CURRENT, |_| Ok(()))?;
        self.try_copy(BACKUP, |_| Ok(()))?;
        Ok(current.is_some())
    }

    /// A file that cannot be read at all is an error, not a refusal: it may be perfectly sound.
    fn try_copy<T>(
        &mut self,
        ending: &str,
        accept: impl FnOnce(&[u8]) -> Result<T, Error>,
    ) -> io::Result<Option<T>> {
        let name = self.name(ending);
        let verdict = match self.files.read(&name, MAX_BYTES) {
            Ok(None) => return Ok(None),
            Ok(Some(file)) => unseal(&file, self.version).and_then(accept),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                Err(Flaw::TooManyBytes.in_a("document"))
            }
            Err(error) => return Err(error),
        };
        verdict.map(Some).or_else(|reason| self.refuse(&name, reason).map(|()| None))
    }

    fn refuse(&mut self, name: &str, reason: Error) -> io::Result<()> {
        let mut taken = self.files.names()?;
        // A name in capitals is the same file on some systems.
        taken.iter_mut().for_each(|name| name.make_ascii_lowercase());
        taken.sort();
        let file = (1..=taken.len() + 1)
            .map(|number| self.name(&format!("refused-{number}")))
            .find(|file| taken.binary_search(file).is_err())
            .expect("there are more numbers than names");
        self.files.rename(name, &file)?;
        self.set_aside.push(SetAside { file, reason });
        self.files.sync()
    }

    fn name(&self, ending: &str) -> String {
        format!("{}.{ending}", self.stem)
    }
}
