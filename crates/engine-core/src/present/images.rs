//! The retained store through which images reach the renderers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{AssetId, Image};

/// One image of the store.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageEntry {
    /// Differs from that of every other image in the program, past or present.
    pub version: u64,
    /// `None` if it failed to load, and a placeholder is to be drawn.
    pub image: Option<Arc<Image>>,
}

/// Every image that can be drawn. Each frame holds all of them, at the cost of one reference, so
/// a renderer that skips frames misses no upload. An image that is still loading is not here.
#[derive(Clone, Debug, Default)]
pub struct Images {
    entries: Arc<BTreeMap<AssetId, ImageEntry>>,
    version: u64,
}

impl Images {
    /// Changes whenever an image is added, replaced or removed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The image of an id.
    pub fn get(&self, id: AssetId) -> Option<&ImageEntry> {
        self.entries.get(&id)
    }

    /// All of them, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (AssetId, &ImageEntry)> {
        self.entries.iter().map(|(&id, entry)| (id, entry))
    }

    /// Adds or replaces an image. [`AssetId::of`] makes an id without loading a file.
    pub fn insert(&mut self, id: AssetId, image: impl Into<Arc<Image>>) {
        self.put(id, Some(image.into()));
    }

    /// Has a placeholder drawn for an id.
    pub fn insert_placeholder(&mut self, id: AssetId) {
        self.put(id, None);
    }

    /// Frees an image. Its sprites are no longer drawn.
    pub fn remove(&mut self, id: AssetId) {
        if self.entries.contains_key(&id) {
            self.edit().remove(&id);
        }
    }

    fn put(&mut self, id: AssetId, image: Option<Arc<Image>>) {
        let entry = ImageEntry { version: fresh_version(), image };
        self.edit().insert(id, entry);
    }

    fn edit(&mut self) -> &mut BTreeMap<AssetId, ImageEntry> {
        self.version = fresh_version();
        Arc::make_mut(&mut self.entries)
    }
}

/// Unique across stores, so that one renderer can draw the frames of several games.
pub(crate) fn fresh_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
