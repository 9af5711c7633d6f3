//! Downloads, from servers that each test starts on loopback, into a cache of its own.

mod cache;
mod failures;
mod processes;
mod references;
mod secrets;
mod server;

use std::fs;
use std::path::PathBuf;

use engine_assets::{Assets, Error, Loaded, Remote};
use engine_core::Image;

use crate::{encode_png, scratch};

/// A PNG that is told from others by its width.
fn picture(width: u32) -> Vec<u8> {
    encode_png(width, 1, &vec![255; 4 * width as usize], None)
}

/// A player's machine. Each load is made by new `Assets`, as if the game had been started again.
struct Machine {
    folder: PathBuf,
    remote: Remote,
}

impl Machine {
    fn new(test: &str) -> Self {
        let folder = scratch(&format!("remote-{test}"));
        Self { remote: Remote::new().retries(0).cache_folder(folder.join("cache")), folder }
    }

    fn with(&self, change: impl FnOnce(Remote) -> Remote) -> Self {
        Self { folder: self.folder.clone(), remote: change(self.remote.clone()) }
    }

    fn offline(&self) -> Self {
        self.with(|remote| remote.offline(true))
    }

    fn assets(&self) -> Assets {
        Assets::in_folder(&self.folder).with_remote(self.remote.clone())
    }

    fn load(&self, url: &str) -> Result<Loaded<Image>, Error> {
        self.assets().load::<Image>(url).wait()
    }

    #[track_caller]
    fn width(&self, url: &str) -> u32 {
        self.load(url).unwrap().width()
    }

    #[track_caller]
    fn error(&self, url: &str) -> Error {
        self.load(url).unwrap_err()
    }

    fn cached_files(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.folder.join("cache")).into_iter().flatten();
        files.map(|file| file.unwrap().path()).collect()
    }
}
