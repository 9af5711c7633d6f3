//! From a name to the bytes of a file: in the binary, on a server or in the game's home.

mod disk;
#[cfg_attr(target_family = "wasm", expect(dead_code))]
mod folder;
mod home;
#[cfg(any(feature = "remote", target_family = "wasm", test))]
mod html;
mod name;
mod reader;
#[cfg_attr(not(feature = "remote"), path = "no_web.rs")]
mod web;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use disk::{Listings, Stamp};
use folder::Folder;
pub(crate) use home::Home;
#[cfg(any(feature = "remote", target_family = "wasm", test))]
pub(crate) use html::is_stray_page;
pub(crate) use name::{KEY, canonical, composed, fold, has_drive, is_url, label, pick, split_key};
#[cfg(feature = "gltf")]
pub(crate) use name::{TEXTURE, split_texture};

use crate::error::Cause;
use crate::fetch::{Downloads, Haul};
use crate::workers::aside;

/// Of any one file.
pub(crate) const MAX_BYTES: u64 = 512 << 20;

/// How the file that Git LFS leaves in place of another starts.
pub(crate) const LFS_POINTER: &str = "version https://git-lfs";

pub(crate) type Bytes = Arc<Cow<'static, [u8]>>;

/// Where an asset came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The program itself: [`embed!`](crate::embed), or bytes or a value that it gave.
    Embedded,
    /// The assets folder, wherever the platform keeps it.
    File,
    /// A server, or the disk cache's copy of its answer.
    Url,
}

/// The places in which one loader looks.
#[derive(Clone)]
pub(crate) struct Origins {
    pub(crate) home: Arc<Home>,
    /// In a browser, where no load can wait for its files.
    pub(crate) downloads: Option<Arc<Downloads>>,
    /// Whether names must stay inside the folder.
    pub(crate) confined: bool,
    pub(crate) web: web::Web,
    /// By folded name, and then by name.
    embedded: BTreeMap<String, BTreeMap<String, Bytes>>,
}

/// Where a name's bytes are.
pub(crate) enum Place {
    Embedded(Bytes),
    Disk(PathBuf),
    /// A name in a home that is no folder. Only reading it tells whether it is there.
    Home(String),
    Web(String),
}

/// A file that has been read.
pub(crate) struct Raw {
    pub(crate) bytes: Bytes,
    pub(crate) source: Source,
    pub(crate) path: Option<PathBuf>,
    /// After redirects.
    pub(crate) url: Option<String>,
    pub(crate) warning: Option<String>,
}

impl Raw {
    pub(crate) fn new(bytes: Bytes, source: Source) -> Self {
        Self { bytes, source, path: None, url: None, warning: None }
    }
}

impl Origins {
    pub(crate) fn new(home: Home, downloads: Option<Arc<Downloads>>) -> Self {
        let (web, embedded) = Default::default();
        Self { home: Arc::new(home), downloads, confined: true, web, embedded }
    }

    /// `name` is [`canonical`], here and below.
    pub(crate) fn embed(&mut self, name: String, bytes: Bytes) {
        self.embedded.entry(fold(&name)).or_default().insert(name, bytes);
    }

    pub(crate) fn embedded(&self) -> impl Iterator<Item = &String> {
        self.embedded.values().flat_map(BTreeMap::keys)
    }

    /// The URL that a name stands for, if it is remote. This touches no file.
    pub(crate) fn url_of(&self, name: &str) -> Option<String> {
        if is_url(name) {
            return Some(name.to_owned());
        }
        self.mount_of(name).and_then(|_| self.web.mounted_url(name))
    }

    /// The mount that a name is loaded from. Embedded files come first.
    pub(crate) fn mount_of(&self, name: &str) -> Option<&(String, String)> {
        self.web.mount_of(name).filter(|_| !self.embedded.contains_key(&fold(name)))
    }

    /// Whether a name is under the mount of `referrer`, which `url` served. If so, it cannot be
    /// redirected to another origin from now on.
    pub(crate) fn admit(&self, referrer: &str, url: &str, name: &str) -> bool {
        let (name, mount) = (split_key(name).0, self.mount_of(referrer));
        let is_under = mount.is_some() && self.mount_of(name) == mount;
        if is_under {
            self.web.confine(url, name);
        }
        is_under
    }

    /// Where the file of exactly this name would be.
    pub(crate) fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.home.on_disk().filter(|_| self.url_of(name).is_none()).map(|folder| folder.join(name))
    }

    /// The name as its origin spells it, and its place. Whether a server has a file is not asked.
    pub(crate) fn find(
        &self,
        name: &str,
        listings: &mut Listings,
    ) -> Result<Option<(String, Place)>, Cause> {
        if let Some(url) = self.url_of(name) {
            return Ok(Some((name.to_owned(), Place::Web(url))));
        }
        if let Some(alike) = self.embedded.get(&fold(name))
            && let Some(name) = pick(name, alike.keys().map(String::as_str))?
        {
            return Ok(Some((composed(name), Place::Embedded(alike[name].clone()))));
        }
        let spelt = match (&*self.home, self.home.on_disk()) {
            (_, Some(folder)) => {
                let spelt = listings.spell(folder, name)?;
                return Ok(spelt.map(|name| (composed(&name), Place::Disk(folder.join(name)))));
            }
            (Home::Folder(_), None) => None,
            (Home::Reader(_), _) => Some(name.to_owned()),
            (Home::Page(page), _) => page.spell(name)?,
        };
        Ok(spelt.map(|name| (composed(&name), Place::Home(name))))
    }

    /// Where a name that was not found may be after all: a page's list can be older than its folder.
    pub(crate) fn unlisted(&self, name: &str) -> Option<Place> {
        let has_list = matches!(&*self.home, Home::Page(page) if page.has_list());
        (has_list && self.url_of(name).is_none()).then(|| Place::Home(name.to_owned()))
    }

    /// Fails if the file at a place that was found is not there, and that is quick to tell.
    pub(crate) fn probe(&self, place: &Place) -> Result<(), Cause> {
        match (&*self.home, place) {
            (Home::Reader(reader), Place::Home(name)) => reader.read(name, 0, 0).map(drop),
            _ => Ok(()),
        }
    }

    /// As [`Self::find`], without the cost of listing folders if the name is spelt right.
    pub(crate) fn locate(&self, name: &str) -> Result<Place, Cause> {
        match self.path_of(name) {
            Some(path) if !self.embedded.contains_key(&fold(name)) && path.exists() => {
                Ok(Place::Disk(path))
            }
            path => match (self.find(name, &mut Listings::default())?, path) {
                (Some((_, place)), _) => Ok(place),
                // Reading it will tell why it cannot be read.
                (None, Some(path)) => Ok(Place::Disk(path)),
                (None, None) => self.unlisted(name).ok_or_else(|| self.missing(name)),
            },
        }
    }

    /// What to say of a name that was not found.
    pub(crate) fn missing(&self, name: &str) -> Cause {
        match &*self.home {
            Home::Folder(Folder::Missing(tried)) => Cause::NoFolder(tried.clone()),
            home => Cause::NoFile(home.on_disk().and_then(|it| disk::lookalike(&it.join(name)))),
        }
    }

    /// At least the first `wanted` bytes of a file that is within `limit`.
    pub(crate) fn read(
        &self,
        place: &Place,
        (limit, wanted): (u64, u64),
        haul: &Haul,
    ) -> Result<Raw, Cause> {
        let file = |bytes: Vec<u8>| Raw::new(Arc::new(bytes.into()), Source::File);
        match (place, &*self.home) {
            (Place::Embedded(bytes), _) if bytes.len() as u64 > limit => {
                Err(Cause::FileTooLarge(bytes.len() as u64, limit))
            }
            (Place::Embedded(bytes), _) => Ok(Raw::new(bytes.clone(), Source::Embedded)),
            (Place::Disk(path), _) => {
                Ok(Raw { path: Some(path.clone()), ..file(disk::read(path, limit, wanted)?) })
            }
            (Place::Home(name), Home::Reader(reader)) => reader.read(name, limit, wanted).map(file),
            (Place::Home(name), Home::Page(page)) => page.read(name, limit, haul),
            (Place::Home(name), Home::Folder(_)) => Err(self.missing(name)),
            (Place::Web(url), _) => aside(|| self.web.get(url, limit, self, haul)),
        }
    }
}

impl Place {
    pub(crate) fn path(&self) -> Option<PathBuf> {
        if let Self::Disk(path) = self { Some(path.clone()) } else { None }
    }
}
