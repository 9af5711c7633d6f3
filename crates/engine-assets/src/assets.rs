//! The loader that a game is given: it knows where each name lives, and loads it once.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use engine_core::{Asset, AssetId, AssetSource};
use parking_lot::Mutex;

use crate::folder::Folder;
use crate::origin::{Origin, canonical};
use crate::workers::Workers;
use crate::{Error, ImageFile};

/// Where a game's assets come from: bytes in the binary first, and then a folder.
///
/// Each image is loaded once, however many ask for it, and kept for as long as this value lives.
///
/// ```
/// let assets = engine_assets::Assets::new();
/// let swatch = assets.load_image("swatch.png")?;
/// assert_eq!((swatch.image.width(), swatch.image.height()), (3, 2));
/// # Ok::<(), engine_assets::Error>(())
/// ```
pub struct Assets {
    folder: Arc<Folder>,
    embedded: BTreeMap<String, Arc<Cow<'static, [u8]>>>,
    loads: Mutex<BTreeMap<String, Arc<Load>>>,
    workers: Workers<(AssetId, Result<Asset, String>)>,
}

/// The loading of one name. Whoever needs it first does the work, and the others wait for that.
struct Load {
    name: String,
    origin: Origin,
    result: OnceLock<Result<ImageFile, Error>>,
}

impl Load {
    fn finish(&self) -> Result<ImageFile, Error> {
        self.result.get_or_init(|| self.origin.load(&self.name)).clone()
    }

    fn has_failed(&self) -> bool {
        matches!(self.result.get(), Some(Err(_)))
    }
}

impl Assets {
    /// Loads from the game's `assets` folder, which is the first of these that exists:
    ///
    /// 1. the one beside the executable, or in the `Resources` of its macOS bundle;
    /// 2. the one beside the `Cargo.toml` of the package that makes this call;
    /// 3. the one of the package that cargo is running;
    /// 4. the one in the working directory.
    #[track_caller]
    pub fn new() -> Self {
        Self::of(Folder::find(Location::caller().file().as_ref()))
    }

    /// Loads from a folder of your choice. A relative path starts at the working directory as it
    /// is now.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self::of(Folder::at(folder.into()))
    }

    fn of(folder: Folder) -> Self {
        Self {
            folder: Arc::new(folder),
            embedded: BTreeMap::new(),
            loads: Mutex::default(),
            workers: Workers::new(),
        }
    }

    /// Has `name` load from these bytes of a file, and not from the folder.
    /// [`embed!`](crate::embed) does this for files that are compiled in.
    ///
    /// # Panics
    ///
    /// If `name` is one that could never be loaded: empty, absolute, or leading out of the folder.
    #[must_use]
    #[track_caller]
    pub fn with_bytes(mut self, name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let name = match canonical(name) {
            Ok(name) => name,
            Err(error) => panic!("{error}"),
        };
        self.loads.get_mut().remove(&name);
        self.embedded.insert(name, Arc::new(bytes.into()));
        self
    }

    /// Loads an image and waits for it: for tools, tests and set-up, not for systems.
    ///
    /// The load is shared with other threads and with the game. One that failed is tried again.
    pub fn load_image(&self, name: &str) -> Result<ImageFile, Error> {
        self.load_of(name)?.finish()
    }

    /// Reads a prefab pack from a RON or JSON file, for [`Game::prefabs`](engine_core::Game::prefabs).
    ///
    /// This finds mistakes of syntax. The rest are listed when the game starts.
    ///
    /// ```
    /// # use engine_assets::Assets;
    /// # use engine_core::*;
    /// let game = Game::new("Lamps").prefabs(Assets::new().load_prefabs("lamps.ron")?);
    /// # game.headless(false).check()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "prefabs")]
    pub fn load_prefabs(&self, name: &str) -> Result<engine_core::PrefabPack, Error> {
        use crate::prefabs::{MAX_BYTES, parse};
        let name = canonical(name)?;
        Ok(self.origin_of(&name).open(&name, MAX_BYTES, |bytes| parse(&name, bytes))?.0)
    }

    fn origin_of(&self, name: &str) -> Origin {
        match self.embedded.get(name) {
            Some(bytes) => Origin::Bytes(bytes.clone()),
            None => Origin::Folder(self.folder.clone()),
        }
    }

    /// Touches no file, so the simulation's thread may call it.
    fn load_of(&self, name: &str) -> Result<Arc<Load>, Error> {
        let name = canonical(name)?;
        let mut loads = self.loads.lock();
        if let Some(load) = loads.get(&name).filter(|load| !load.has_failed()) {
            return Ok(load.clone());
        }
        let origin = self.origin_of(&name);
        let load = Arc::new(Load { name: name.clone(), origin, result: OnceLock::new() });
        loads.insert(name, load.clone());
        Ok(load)
    }
}

impl Default for Assets {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl AssetSource for Assets {
    fn request(&mut self, id: AssetId, name: &str) {
        let load = self.load_of(name);
        self.workers.start(move || {
            let file = load.and_then(|load| load.finish());
            (id, file.map(|file| Asset::shared(file.image)).map_err(|error| error.to_string()))
        });
    }

    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)> {
        self.workers.next(wait)
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assets")
            .field("folder", &self.folder)
            .field("embedded", &self.embedded.keys())
            .finish_non_exhaustive()
    }
}
