//! Finds a game's `assets` folder, however the game was started.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

#[derive(Debug)]
pub(crate) enum Folder {
    At(PathBuf),
    /// There is none in any of these places.
    Missing(Vec<PathBuf>),
}

impl Folder {
    pub(crate) fn at(folder: PathBuf) -> Self {
        // The parent of a bare file name is the empty path, which `absolute` refuses.
        let folder = Path::new(".").join(folder);
        Self::At(path::absolute(&folder).unwrap_or(folder))
    }

    /// `source` is a file of the game's code, as the compiler was given it.
    pub(crate) fn find(source: &Path) -> Self {
        let start = Start {
            executable: env::current_exe().ok(),
            running_package: env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from),
            working_directory: env::current_dir().ok(),
        };
        start.find(source)
    }
}

/// What a process knows of how it was started.
#[derive(Default)]
struct Start {
    executable: Option<PathBuf>,
    running_package: Option<PathBuf>,
    working_directory: Option<PathBuf>,
}

impl Start {
    fn find(&self, source: &Path) -> Folder {
        let beside = self.executable.as_deref().and_then(Path::parent);
        let bundle = beside.filter(|folder| folder.ends_with("Contents/MacOS"));
        let homes = [
            beside.map(Path::to_owned),
            bundle.map(|folder| folder.with_file_name("Resources")),
            self.package_of(source),
            self.running_package.clone(),
            self.working_directory.clone(),
        ];
        let mut tried = Vec::new();
        for folder in homes.into_iter().flatten().map(|home| home.join("assets")) {
            if folder.is_dir() {
                return Folder::At(folder);
            }
            if !tried.contains(&folder) {
                tried.push(folder);
            }
        }
        Folder::Missing(tried)
    }

    /// Cargo gives the compiler paths from the workspace's root, which is mostly above the
    /// executable. When the target folder is elsewhere, cargo's list of sources tells.
    fn package_of(&self, source: &Path) -> Option<PathBuf> {
        let above = [&self.executable, &self.running_package, &self.working_directory];
        let roots = above.into_iter().flatten().flat_map(|path| path.ancestors());
        let listed = self.sources().into_iter().filter(|file| file.ends_with(source));
        let packages: Vec<_> = (listed.chain(roots.map(|root| root.join(source))))
            .filter(|file| file.is_file())
            .filter_map(|file| {
                Some(file.ancestors().find(|up| up.join("Cargo.toml").is_file())?.to_owned())
            })
            .collect();
        // A path such as `src/lib.rs` also matches the libraries that the game is built on.
        let with_assets = packages.iter().find(|package| package.join("assets").is_dir());
        with_assets.or(packages.first()).cloned()
    }

    /// From the `NAME.d` that cargo writes beside an executable: one rule in make's syntax.
    fn sources(&self) -> Vec<PathBuf> {
        let read = |executable: &PathBuf| fs::read_to_string(executable.with_extension("d")).ok();
        let rule = self.executable.as_ref().and_then(read).unwrap_or_default().replace("\\ ", "\0");
        let files = rule.split([' ', '\r', '\n']).skip(1).filter(|file| !file.is_empty());
        let mut files: Vec<PathBuf> = files.map(|file| file.replace('\0', " ").into()).collect();
        // The workspace's own files are the nearest to the root among those that end alike.
        files.sort_by_key(|file| file.components().count());
        files
    }
}
