//! The file of `--record` or `--resume`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use engine_core::{Identity, Simulation};
use engine_save::Recorder;

use super::paths::{self, about};
use crate::Error;
use crate::output::Output;

/// It is written under another name until it is published, so an older file is safe until then.
pub(super) struct Recording {
    recorder: Recorder<File>,
    place: Place,
}

struct Place {
    path: PathBuf,
    draft: Option<Output>,
    keeps_previous: bool,
}

impl Recording {
    pub(super) fn create(
        path: &Path,
        game: &Identity,
        keeps_previous: bool,
    ) -> Result<Self, Error> {
        let draft = Output::create(&paths::resolved(path))?;
        let file = draft.file().try_clone().map_err(|cause| draft.error(cause))?;
        // It tells other runs that the file is in use. Windows would keep readers out too.
        #[cfg(unix)]
        let _ = file.try_lock();
        let recorder = Recorder::new(file, game).map_err(|error| about(path, error))?;
        let place = Place { path: path.to_owned(), draft: Some(draft), keeps_previous };
        Ok(Self { recorder, place })
    }

    pub(super) fn write(
        &mut self,
        write: impl FnOnce(&mut Recorder<File>) -> Result<(), engine_save::Error>,
    ) -> Result<(), Error> {
        write(&mut self.recorder).map_err(|error| about(&self.place.path, error))
    }

    /// Gives the file its name, unless it has it. Recording goes on into it.
    pub(super) fn publish(&mut self) -> Result<(), Error> {
        if self.place.draft.is_some() {
            self.write(Recorder::flush)?;
        }
        self.place.publish()
    }

    /// With no simulation, the run has panicked.
    pub(super) fn finish(self, simulation: Option<&Simulation>) -> Result<PathBuf, Error> {
        let Self { recorder, mut place } = self;
        let file = match simulation {
            Some(simulation) => recorder.finish(simulation),
            None => recorder.finish_after_panic(),
        };
        let file = file.map_err(|error| about(&place.path, error))?;
        file.sync_all().map_err(|cause| about(&place.path, cause))?;
        place.publish().map(|()| place.path)
    }
}

impl Place {
    /// At every moment the path holds a whole recording: the old one, or the new.
    fn publish(&mut self) -> Result<(), Error> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        if self.keeps_previous {
            let copy = Output::create(&paths::resolved(&paths::previous(&self.path)))?;
            let copied =
                File::open(&self.path).and_then(|mut old| io::copy(&mut old, &mut copy.file()));
            copied.map_err(|cause| copy.error(cause))?;
            copy.keep()?;
        }
        draft.keep()
    }
}
