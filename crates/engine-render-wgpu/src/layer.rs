//! The 2D layer of a frame: what `pack` writes and the GPU reads. It suits every device, so the
//! renderer only has to copy it.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use engine_core::Vec2;

use crate::atlas::{Layout, PAGES_PER_TEXTURE};

/// As many quads as fit in the largest buffer that every device allows, 256 MiB.
pub(crate) const MAX_QUADS: usize = (256 << 20) / size_of::<Quad>();
/// The width of the texture that holds [`Layer::records`]. `shapes.wgsl` has it too.
pub(crate) const RECORDS_PER_ROW: usize = 2048;
/// As many records as fit in the largest texture that every device allows.
pub(crate) const MAX_RECORDS: usize = RECORDS_PER_ROW * 2048;

/// One texel of geometry. A shape or glyph is three of them, and then any of its own:
/// its bounds; the direction of its x axis and half of its stroke's width; its kind's parameters.
pub(crate) type Record = [f32; 4];

#[derive(Default)]
pub(crate) struct Layer {
    /// Differs from that of every other filling of any layer.
    pub(crate) stamp: u64,
    /// The logical size that it was culled for.
    pub(crate) screen: Vec2,
    pub(crate) quads: Vec<Quad>,
    /// Indices of `quads` from back to front, or nothing if they are in that order already.
    pub(crate) order: Vec<u32>,
    pub(crate) batches: Vec<Batch>,
    /// Whole rows of them.
    pub(crate) records: Vec<Record>,
    pub(crate) atlas: Arc<Layout>,
}

/// A sprite, shape or glyph: one instance, and one cache line. Pairs are a tick ago and now.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Quad {
    pub(crate) position: [[f32; 2]; 2],
    /// Pixels for each unit of the quad's own space, in which a sprite is the unit square.
    pub(crate) size: [[f32; 2]; 2],
    pub(crate) rotation: [f32; 2],
    /// The point of its own space that lies on the position.
    pub(crate) anchor: [f32; 2],
    /// A sprite's x, y, width and height in its page, or the colour of a shape's stroke.
    pub(crate) texels: [u16; 4],
    pub(crate) color: [u8; 4],
    /// A sprite's page or a shape's first record, the flags below, and a [`Kind`].
    pub(crate) source: u32,
}

impl Quad {
    const INDEX: u32 = (1 << 22) - 1;
    pub(crate) const NEAREST: u32 = 1 << 22;
    pub(crate) const ON_SCREEN: u32 = 1 << 23;
    /// The first of four bits, for the left, top, right and bottom, each set where the sprite goes
    /// on in another piece of a large image. With any of them, the quad's own space is in texels.
    pub(crate) const JOINED: u32 = 1 << 24;
    const KIND_SHIFT: u32 = 28;

    /// The atlas texture that a sprite samples. Shapes and glyphs sample none.
    pub(crate) fn texture(&self) -> Option<u32> {
        let is_sprite = self.source >> Self::KIND_SHIFT == 0;
        is_sprite.then_some((self.source & Self::INDEX) / PAGES_PER_TEXTURE)
    }
}

/// What a quad that is not a sprite holds. `shapes.wgsl` has the same numbers.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    SharpRect = 1,
    /// Circles and lines too.
    RoundRect,
    Ellipse,
    Arc,
    Polygon,
    Glyph,
}

impl Kind {
    /// The [`Quad::source`] of one whose records start at `first`.
    pub(crate) fn at(self, first: usize) -> u32 {
        (self as u32) << Quad::KIND_SHIFT | first as u32
    }
}

/// One draw call.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// Places in the sorted quads.
    pub(crate) quads: Range<u32>,
    /// The atlas texture of its sprites, if it has any.
    pub(crate) texture: Option<u32>,
    /// Whether it has shapes or glyphs, which need the slower shader.
    pub(crate) shapes: bool,
}
