//! A place for the files of one test.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::{Outcome, Program, outcome};

/// An empty folder, in which the game runs and keeps its temporary files.
pub(crate) struct Folder(pub(crate) PathBuf);

impl Folder {
    pub(crate) fn new(name: &str) -> Self {
        let name = format!("{name}-{}", std::process::id());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub(crate) fn run(
        &self,
        game: &Program,
        arguments: &str,
        variables: &[(&str, &str)],
    ) -> Outcome {
        let mut command = game.command(arguments);
        outcome(command.current_dir(&self.0).env("TMPDIR", &self.0).envs(variables.iter().copied()))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
