//! Places every image in pages of one size, so that sprites of any images can share a draw call.
//!
//! The size is one that every device supports, so the layout is made without a device and a
//! renderer can rebuild its textures from any frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use engine_core::{AssetId, Image, Images, Region, UVec2, uvec2};
use etagere::{AllocId, AtlasAllocator, size2};

use crate::layer::{Quad, fresh_stamp};

/// The side of a page: WebGL2's least texture size. `quad.wgsl` has it too.
pub(crate) const PAGE_SIDE: u32 = 2048;
/// The layers of one array texture, which makes it 256 MiB. `quad.wgsl` has it too.
pub(crate) const PAGES_PER_TEXTURE: u32 = 16;
/// 4 GiB of them.
pub(crate) const MAX_PAGES: usize = 256;

/// The parts of the image that has no id: the placeholder, and a texel for plain colours.
pub(crate) const CHECKS: Region = Region::new(0, 0, 2, 2);
pub(crate) const WHITE: Region = Region::new(2, 0, 1, 1);

/// Where the images are.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// The placeholder has no id.
    pub(crate) images: BTreeMap<Option<AssetId>, Arc<Placed>>,
    pub(crate) pages: u32,
}

pub(crate) struct Placed {
    version: u64,
    /// Differs from that of every other placing of any image.
    pub(crate) stamp: u64,
    pub(crate) image: Arc<Image>,
    /// One, unless the image is larger than a page.
    pub(crate) pieces: Vec<Piece>,
}

/// What one piece shows of a frame.
pub(crate) struct Part {
    /// Where it starts in the frame.
    pub(crate) start: UVec2,
    /// As in a [`Quad`].
    pub(crate) texels: [u16; 4],
    /// The page, and the sides on which the frame goes on in another part.
    pub(crate) source: u32,
}

impl Placed {
    pub(crate) fn size(&self) -> UVec2 {
        uvec2(self.image.width(), self.image.height())
    }

    /// The whole image, as a frame.
    pub(crate) fn whole(&self) -> Region {
        Region::new(0, 0, self.image.width() as u16, self.image.height() as u16)
    }

    /// A part for each piece that the frame touches.
    pub(crate) fn parts(&self, frame: Region) -> impl Iterator<Item = Part> {
        let (start, end) = corners(frame);
        self.pieces.iter().filter_map(move |piece| {
            let (shown_start, shown_end) = corners(piece.shown);
            let (from, to) = (start.max(shown_start), end.min(shown_end));
            from.cmplt(to).all().then(|| {
                let joined = from.cmpne(start).bitmask() | to.cmpne(end).bitmask() << 2;
                let at = UVec2::from(piece.at.map(u32::from)) + from - corners(piece.stored).0;
                let texels = [at.x, at.y, to.x - from.x, to.y - from.y].map(|texel| texel as u16);
                Part { start: from - start, texels, source: piece.page | (joined * Quad::JOINED) }
            })
        })
    }
}

#[inline(always)]
fn corners(region: Region) -> (UVec2, UVec2) {
    let start = uvec2(region.x.into(), region.y.into());
    (start, start + uvec2(region.width.into(), region.height.into()))
}

/// Whether the frame has texels, and an image of this size has them all.
#[inline(always)]
pub(crate) fn lies_within(frame: Region, size: UVec2) -> bool {
    let (start, end) = corners(frame);
    (start.cmplt(end) & end.cmple(size)).all()
}

pub(crate) struct Piece {
    /// The part of the image that this piece draws.
    pub(crate) shown: Region,
    /// `shown` and, where another piece adjoins it, one texel more to filter with.
    pub(crate) stored: Region,
    pub(crate) page: u32,
    /// Where `stored` starts in the page.
    pub(crate) at: [u16; 2],
    allocation: AllocId,
}

#[derive(Default)]
pub(crate) struct Atlas {
    pub(crate) layout: Arc<Layout>,
    pages: Vec<AtlasAllocator>,
}

impl Atlas {
    /// Follows the store, and returns the images for which there is no room. Those that stay do
    /// not move, unless that frees most of the pages.
    pub(crate) fn update(&mut self, images: &Images) -> Vec<AssetId> {
        let Self { layout, pages } = self;
        let layout = Arc::make_mut(layout);
        layout.images.retain(|id, placed| {
            let Some(id) = id else { return true };
            let stays = images.get(*id).is_some_and(|entry| entry.version == placed.version);
            if !stays {
                free(pages, &placed.pieces);
            }
            stays
        });
        layout.images.entry(None).or_insert_with(|| {
            place(pages, 0, &Arc::new(placeholder())).expect("the placeholder is placed first")
        });

        let absent = images.iter().filter(|(id, _)| !layout.images.contains_key(&Some(*id)));
        let mut fresh: Vec<_> = absent
            .filter_map(|(id, entry)| Some((id, entry.version, entry.image.as_ref()?)))
            .collect();
        // Shelves waste least when the tallest come first.
        fresh.sort_by_key(|(_, _, image)| Reverse(image.height()));
        let mut refused = Vec::new();
        for (id, version, image) in fresh {
            match place(pages, version, image) {
                Some(placed) => _ = layout.images.insert(Some(id), placed),
                None => refused.push(id),
            }
        }
        while pages.pop_if(|page| page.is_empty()).is_some() {}
        // Pages in the middle of a texture cannot be given back, so close the gaps.
        if pages.iter().filter(|page| page.is_empty()).count() * 2 > pages.len() {
            *self = Self::default();
            return self.update(images);
        }
        layout.pages = pages.len() as u32;
        refused
    }
}

fn place(pages: &mut Vec<AtlasAllocator>, version: u64, image: &Arc<Image>) -> Option<Arc<Placed>> {
    let region = |x: &Range<u16>, y: &Range<u16>| {
        Region::new(x.start, y.start, x.end - x.start, y.end - y.start)
    };
    let mut pieces = Vec::new();
    for (rows, stored_rows) in cuts(image.height()) {
        for (columns, stored_columns) in cuts(image.width()) {
            let (shown, stored) = (region(&columns, &rows), region(&stored_columns, &stored_rows));
            let Some((page, room)) = allocate(pages, stored) else {
                free(pages, &pieces);
                return None;
            };
            let at = room.rectangle.min.to_array().map(|start| start as u16);
            pieces.push(Piece { shown, stored, page, at, allocation: room.id });
        }
    }
    Some(Arc::new(Placed { version, stamp: fresh_stamp(), image: image.clone(), pieces }))
}

/// The texels that each piece shows, and those that it stores, along one side of an image.
fn cuts(side: u32) -> impl Iterator<Item = (Range<u16>, Range<u16>)> {
    let step = if side <= PAGE_SIDE { PAGE_SIDE } else { PAGE_SIDE - 2 } as u16;
    let side = side as u16;
    (0..side).step_by(step.into()).map(move |start| {
        let end = side.min(start + step);
        (start..end, start.saturating_sub(1)..side.min(end + 1))
    })
}

fn allocate(pages: &mut Vec<AtlasAllocator>, region: Region) -> Option<(u32, etagere::Allocation)> {
    (0..MAX_PAGES).find_map(|number| {
        if number == pages.len() {
            pages.push(AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)));
        }
        let room = pages[number].allocate(size2(region.width.into(), region.height.into()))?;
        Some((number as u32, room))
    })
}

fn free(pages: &mut [AtlasAllocator], pieces: &[Piece]) {
    pieces.iter().for_each(|piece| pages[piece.page as usize].deallocate(piece.allocation));
}

/// Four checks of magenta and black, with white beside them.
fn placeholder() -> Image {
    let (magenta, black, white) = ([255, 0, 255, 255], [0, 0, 0, 255], [255; 4]);
    let texels = [magenta, black, white, black, magenta, white];
    Image::from_rgba(3, 2, texels.concat()).expect("it has six texels")
}
