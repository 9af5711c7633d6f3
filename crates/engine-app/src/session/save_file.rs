//! The file of `--save`.

use std::io::Write;
use std::path::{Path, PathBuf};

use engine_core::{Identity, Simulation};
use engine_save::Save;

use super::paths::{self, about};
use crate::output::Output;
use crate::{Error, console};

pub(super) struct SaveFile {
    path: PathBuf,
    output: Output,
    encode: fn(&Save) -> Result<Vec<u8>, engine_save::Error>,
}

impl SaveFile {
    pub(super) fn create(path: &Path, game: &Identity) -> Result<Self, Error> {
        let encode = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            false => Save::to_bytes,
            #[cfg(feature = "save-json")]
            true => |save: &Save| save.to_json().map(String::into_bytes),
            #[cfg(not(feature = "save-json"))]
            true => {
                let why = "this program cannot write JSON. Give another name for the binary form, \
                           or build it with engine-app's `save-json` feature.";
                return Err(about(path, why));
            }
        };
        paths::claim_for_save(path, game)?;
        Ok(Self { path: path.to_owned(), output: Output::create(&paths::resolved(path))?, encode })
    }

    pub(super) fn write(self, simulation: &Simulation) -> Result<(), Error> {
        let Self { path, output, encode } = self;
        let save = Save::of(simulation).map_err(|error| about(&path, error))?;
        save.left_out().iter().for_each(|part| console::note(about(&path, part)));
        let bytes = encode(&save).map_err(|error| about(&path, error))?;
        output.file().write_all(&bytes).map_err(|cause| output.error(cause))?;
        output.keep()
    }
}
