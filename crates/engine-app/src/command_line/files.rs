//! The flags that name replays, saves and the data folder.

use std::path::{Path, PathBuf};

use crate::{Args, Error};

/// Pairs of flags that cannot be given together, and why.
const CONFLICTS: &[(&str, &str, &str)] = &[
    ("--resume", "--record", "--resume records too, to the file that it names"),
    ("--resume", "--replay", "a run has one past. To watch the file, give --replay alone"),
    ("--resume", "--load", "both say where the game starts. Give one of them"),
    ("--replay", "--bot", "the replay holds all the input, a bot's too. Leave out --bot"),
    ("--restore", "--replay", "a replay uses no stored data. Give one of them"),
    ("--restore", "--resume", "both say where the game starts. Give one of them"),
    ("--restore", "--load", "both say where the game starts. Give one of them"),
];

pub(crate) struct Files {
    pub(crate) record: Option<PathBuf>,
    pub(crate) replay: Option<PathBuf>,
    pub(crate) resume: Option<PathBuf>,
    pub(crate) save: Option<PathBuf>,
    pub(crate) load: Option<PathBuf>,
    pub(crate) data: Option<PathBuf>,
    pub(crate) restore: Option<PathBuf>,
}

impl Files {
    /// Whether no flag makes or plays a replay, which a file that reloads would spoil.
    pub(crate) fn is_unrecorded(&self) -> bool {
        self.record.is_none() && self.replay.is_none() && self.resume.is_none()
    }

    pub(super) fn parse(args: &mut Args) -> Result<Self, Error> {
        let mut path = |flag| match args.raw_value(flag)? {
            Some(path) if path.is_empty() => {
                Err(Error::new(format_args!("{flag} needs a value. See --help.")))
            }
            path => Ok(path.map(PathBuf::from)),
        };
        Ok(Self {
            record: path("--record")?,
            replay: path("--replay")?,
            resume: path("--resume")?,
            save: path("--save")?,
            load: path("--load")?,
            data: path("--data")?,
            restore: path("--restore")?,
        })
    }

    /// The flags that were given.
    pub(crate) fn named(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let Self { record, replay, resume, save, load, data, restore } = self;
        let flags = ["--record", "--replay", "--resume", "--save", "--load", "--data", "--restore"];
        let paths = flags.into_iter().zip([record, replay, resume, save, load, data, restore]);
        paths.filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
    }

    pub(super) fn check(&self, bot: bool) -> Result<(), Error> {
        let has = |flag| (bot && flag == "--bot") || self.named().any(|(given, _)| given == flag);
        match CONFLICTS.iter().find(|&&(one, other, _)| has(one) && has(other)) {
            Some((one, other, why)) => {
                Err(Error::new(format_args!("{one} cannot go with {other}: {why}.")))
            }
            None => Ok(()),
        }
    }
}
