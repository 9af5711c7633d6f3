//! One picture of an atlas.

use super::SliceKey;
use crate::plain::{Checked, extent, length};
use crate::{AssetId, Name, Rect, Region, Sprite, Trim, UVec2, Vec2};

/// A picture in an [`Atlas`](crate::Atlas), and how it was packed.
///
/// ```
/// # use engine_core::*;
/// fn open_doors(world: &mut World, ctx: &mut Ctx) {
///     let Some(props) = ctx.assets.load::<Atlas>("props.json") else { return };
///     let Some(open) = props.frame("door_open.png") else { return };
///     world.query::<&mut Sprite>().for_each(|sprite| open.show(sprite));
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasFrame {
    /// No other frame of the atlas has it.
    pub name: Name,
    /// The id of one of the atlas's [`images`](crate::Atlas::images).
    pub image: AssetId,
    /// Where it lies in that image. It has no area if all of the picture was trimmed away.
    pub region: Region,
    /// Whether it lies there turned a quarter clockwise.
    pub rotated: bool,
    /// What was cut off around it.
    pub trim: Trim,
    /// Texels for each pixel: the scale that it was exported at.
    pub density: f32,
    /// The [`anchor`](Sprite#structfield.anchor) that the artist gave it.
    pub pivot: Option<Vec2>,
    /// The part that stretches both ways, in texels of the untrimmed picture.
    pub nine_patch: Option<Rect>,
    /// How long the artist had it show.
    pub duration_ms: Option<f32>,
}

impl AtlasFrame {
    /// A frame that is upright and untrimmed.
    pub fn new(name: impl Into<Name>, image: AssetId, region: Region) -> Self {
        Self {
            name: name.into(),
            image,
            region,
            rotated: false,
            trim: Trim::NONE,
            density: 1.0,
            pivot: None,
            nine_patch: None,
            duration_ms: None,
        }
    }

    /// The width and height of the upright, untrimmed picture, in texels.
    pub fn size(&self) -> UVec2 {
        self.trim.around(self.kept()).as_uvec2()
    }

    fn kept(&self) -> Vec2 {
        let stored = self.region.size();
        if self.rotated { Vec2::new(stored.y, stored.x) } else { stored }
    }

    /// A new sprite of it.
    pub fn sprite(&self) -> Sprite {
        let mut sprite = Sprite::new(self.image);
        self.show(&mut sprite);
        sprite
    }

    /// Has a sprite show it. The sprite keeps its size, tint, flips, z and filter, and its anchor
    /// too unless the frame has a pivot.
    #[inline]
    pub fn show(&self, sprite: &mut Sprite) {
        sprite.image = self.image;
        sprite.frame = Some(self.region);
        sprite.rotated = self.rotated;
        sprite.trim = self.trim;
        sprite.density = self.density;
        sprite.anchor = self.pivot.unwrap_or(sprite.anchor);
    }

    /// The frame of what a slice covers.
    pub(super) fn cut(&self, key: &SliceKey) -> Self {
        let size = key.bounds.size();
        let start = Vec2::new(self.trim.left.into(), self.trim.top.into());
        let kept = self.kept();
        // The slice's corners among the texels that are kept, and then those texels in the slice.
        let within = |corner: Vec2| (corner - start).clamp(Vec2::ZERO, kept);
        let (min, max) = (within(key.bounds.min), within(key.bounds.max));
        let before = (min + start - key.bounds.min).clamp(Vec2::ZERO, size);
        let after = size - before - (max - min);
        let (at, stored) = match self.rotated {
            true => (Vec2::new(kept.y - max.y, min.x), Vec2::new(max.y - min.y, max.x - min.x)),
            false => (min, max - min),
        };
        let at = at + Vec2::new(self.region.x.into(), self.region.y.into());
        let (left, top) = (before.x as u16, before.y as u16);
        Self {
            region: Region::new(at.x as u16, at.y as u16, stored.x as u16, stored.y as u16),
            trim: Trim { left, top, right: after.x as u16, bottom: after.y as u16 },
            pivot: key.pivot.map(|pivot| (pivot - key.bounds.min) / size),
            ..self.clone()
        }
    }

    pub(super) fn check(&self) -> Checked {
        extent(self.nine_patch.unwrap_or_default().size())?;
        length("the duration", self.duration_ms.unwrap_or_default())?;
        self.sprite().check()
    }
}
