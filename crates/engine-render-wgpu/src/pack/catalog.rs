//! Finds an image's place in the atlas from its id, once for every sprite of every frame.

use std::sync::Arc;

use engine_core::{AssetId, AssetTable, Faults, Images};

use super::problem::ImageName;
use crate::atlas::{Atlas, Layout, MAX_PAGES, PAGE_SIDE};

/// An image of the store.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    id: AssetId,
    /// Its x, y, width and height in its page. All zero if it is in pieces, or has no pixels.
    pub(super) texels: [u16; 4],
    pub(super) page: u32,
}

#[derive(Default)]
pub(super) struct Catalog {
    atlas: Atlas,
    /// Of the store, when it was last read.
    version: Option<u64>,
    /// An open-addressed table. Ids are hashes already, and it is kept so sparse that the first
    /// probe nearly always hits, which the branch predictor needs when images come in any order.
    entries: Vec<Option<Entry>>,
}

impl Catalog {
    pub(super) fn update(&mut self, images: &Images, assets: &AssetTable, faults: &mut Faults) {
        if self.version.replace(images.version()) == Some(images.version()) {
            return;
        }
        for id in self.atlas.update(images) {
            faults.report(format_args!(
                "there is no room for {}: the images fill {MAX_PAGES} pages of \
                 {PAGE_SIDE}×{PAGE_SIDE}. Remove those that are not in use, or make them smaller.",
                ImageName(id, assets)
            ));
        }

        let slots = (images.iter().count() * 8).next_power_of_two().max(256);
        self.entries.clear();
        self.entries.resize(slots, None);
        for (id, _) in images.iter() {
            let mut entry = Entry { id, texels: [0; 4], page: 0 };
            if let Some([piece]) = self.layout().images.get(&Some(id)).map(|it| &it.pieces[..]) {
                entry.texels = [piece.at[0], piece.at[1], piece.shown.width, piece.shown.height];
                entry.page = piece.page;
            }
            let mut slot = id.to_bits() as usize % slots;
            while self.entries[slot].is_some() {
                slot = (slot + 1) % slots;
            }
            self.entries[slot] = Some(entry);
        }
    }

    /// Nothing while the image is still loading.
    #[inline(always)]
    pub(super) fn find(&self, id: AssetId) -> Option<&Entry> {
        let mut slot = id.to_bits() as usize;
        loop {
            let entry = self.entries.get(slot & self.entries.len().wrapping_sub(1))?.as_ref()?;
            if entry.id == id {
                return Some(entry);
            }
            slot = slot.wrapping_add(1);
        }
    }

    pub(super) fn layout(&self) -> &Arc<Layout> {
        &self.atlas.layout
    }
}
