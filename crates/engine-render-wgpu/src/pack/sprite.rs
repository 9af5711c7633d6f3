//! Sprites into quads.

use engine_core::{Color, Filter, Region, Sprite, UVec2, Vec2, uvec2, vec2};

use super::Packer;
use super::pose::Pose;
use super::problem::{Problem, Rule};
use crate::atlas::Placed;
use crate::layer::Quad;

/// The size of a placeholder whose sprite has neither a size nor a frame.
const PLACEHOLDER_SIZE: Vec2 = Vec2::splat(32.0);

impl Packer<'_> {
    /// The hot path: a valid sprite of an image that is in one piece. Returns whether it was one.
    #[inline(always)]
    pub(super) fn plain_sprite(&mut self, sprite: &Sprite, pose: Pose) -> bool {
        let Some(image) = self.catalog.find(sprite.image) else { return true };
        let mut texels = image.texels;
        if let Some(frame) = sprite.frame {
            if !lies_within(frame, uvec2(texels[2].into(), texels[3].into())) {
                return false;
            }
            texels = [texels[0] + frame.x, texels[1] + frame.y, frame.width, frame.height];
        }
        let size = sprite.size.unwrap_or(vec2(texels[2].into(), texels[3].into()));
        let sum = (pose.sum() + (size + sprite.anchor)).element_sum() + sprite.z;
        if !sum.is_finite() || texels[2] == 0 {
            return false;
        }
        if self.in_view(&pose, reach(size, sprite.anchor)) {
            let (size, anchor) = flip(sprite, size);
            let (color, source) = (bytes(sprite.tint), image.page | self.flags(sprite));
            self.push(Quad { texels, color, source, ..pose.quad(size, anchor) }, sprite.z);
        }
        true
    }

    /// Any sprite whose image is in the store.
    #[cold]
    pub(super) fn sprite(&mut self, sprite: &Sprite, pose: Pose) {
        let Some(pose) = self.check_sprite(sprite, pose) else { return };
        let images = &self.catalog.layout().images;
        if let Some(placed) = images.get(&Some(sprite.image)) {
            let size = uvec2(placed.image.width(), placed.image.height());
            let frame = sprite.frame.unwrap_or(Region::new(0, 0, size.x as u16, size.y as u16));
            if lies_within(frame, size) {
                return self.pieces(sprite, &pose, placed, frame);
            }
            self.report(Problem::FrameOutside { image: sprite.image, size, frame });
        }
        // Untinted, so that no tint can hide it.
        let size = sprite.size.or(sprite.frame.map(Region::size)).unwrap_or(PLACEHOLDER_SIZE);
        let sprite = sprite.size(size).tint(Color::WHITE).filter(Filter::Nearest);
        let placeholder = &images[&None];
        self.pieces(&sprite, &pose, placeholder, placeholder.pieces[0].shown);
    }

    fn check_sprite(&mut self, sprite: &Sprite, pose: Pose) -> Option<Pose> {
        self.require(&pose, "size", sprite.size.unwrap_or_default(), Rule::Finite)?;
        self.require(&pose, "anchor", sprite.anchor, Rule::Finite)?;
        self.check_pose(pose, sprite.z)
    }

    /// One quad for each piece of the image that the frame touches.
    fn pieces(&mut self, sprite: &Sprite, pose: &Pose, placed: &Placed, frame: Region) {
        let size = sprite.size.unwrap_or(frame.size());
        if !self.in_view(pose, reach(size, sprite.anchor)) {
            return;
        }
        let (size, anchor) = flip(sprite, size);
        // With few enough bits that whole texels subtract exactly, neighbours get the very same
        // corners and no crack opens between them.
        let anchor_texel = (anchor * frame.size() * 256.0).round() / 256.0;
        let (start, end) = corners(frame);
        for piece in &placed.pieces {
            let (shown_start, shown_end) = corners(piece.shown);
            let (from, to) = (start.max(shown_start), end.min(shown_end));
            if from.cmpge(to).any() {
                continue;
            }
            let joined = from.cmpne(start).bitmask() | to.cmpne(end).bitmask() << 2;
            let quad = match joined {
                0 => pose.quad(size, anchor),
                _ => pose.quad(size / frame.size(), anchor_texel - (from - start).as_vec2()),
            };
            let at = UVec2::from(piece.at.map(u32::from)) + from - corners(piece.stored).0;
            let texels = [at.x, at.y, to.x - from.x, to.y - from.y].map(|texel| texel as u16);
            let source = piece.page | self.flags(sprite) | (joined * Quad::JOINED);
            self.push(Quad { texels, color: bytes(sprite.tint), source, ..quad }, sprite.z);
        }
    }

    #[inline(always)]
    fn flags(&self, sprite: &Sprite) -> u32 {
        let nearest = sprite.filter.unwrap_or(self.filter) == Filter::Nearest;
        self.space | if nearest { Quad::NEAREST } else { 0 }
    }
}

#[inline(always)]
pub(super) fn bytes(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a]
}

/// How far a rectangle extends from its anchor.
#[inline(always)]
pub(super) fn reach(size: Vec2, anchor: Vec2) -> Vec2 {
    size.abs() * ((anchor - 0.5).abs() + 0.5)
}

/// The size and anchor that mirror a sprite within its rectangle.
#[inline(always)]
fn flip(sprite: &Sprite, mut size: Vec2) -> (Vec2, Vec2) {
    let mut anchor = sprite.anchor;
    if sprite.flip_x {
        (size.x, anchor.x) = (-size.x, 1.0 - anchor.x);
    }
    if sprite.flip_y {
        (size.y, anchor.y) = (-size.y, 1.0 - anchor.y);
    }
    (size, anchor)
}

#[inline(always)]
fn corners(region: Region) -> (UVec2, UVec2) {
    let start = uvec2(region.x.into(), region.y.into());
    (start, start + uvec2(region.width.into(), region.height.into()))
}

#[inline(always)]
fn lies_within(frame: Region, size: UVec2) -> bool {
    let (start, end) = corners(frame);
    (start.cmplt(end) & end.cmple(size)).all()
}
