//! Named rectangles over an atlas's frames.

use super::among;
use crate::plain::{Checked, extent, finite_pair};
use crate::{Name, Rect, Vec2};

/// A rectangle that the artist drew over the frames: a hit box, a muzzle or a panel to cut out.
/// It may move from frame to frame.
///
/// ```
/// # use engine_core::*;
/// let fist = Rect { min: vec2(12.0, 4.0), max: vec2(16.0, 8.0) };
/// let punch = Slice::new("punch", [SliceKey::new(2, fist), SliceKey::new(4, Rect::default())]);
/// assert!(punch.at(1).is_none() && punch.at(4).is_none());
/// assert_eq!(punch.at(3).unwrap().bounds, fist);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// No other slice of the atlas has it.
    pub name: Name,
    /// In the order of their frames. Each holds until the next.
    pub keys: Vec<SliceKey>,
    /// The text that the artist attached to it.
    pub data: Name,
}

/// Where a [`Slice`] is, in texels from the top left of the untrimmed frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The index of the first frame that it holds for.
    pub frame: u32,
    /// The rectangle. With a side under one texel, the slice is absent from this frame on.
    pub bounds: Rect,
    /// The middle of a nine-patch: the part that stretches both ways.
    pub nine_patch: Option<Rect>,
    /// The point that it turns about or hangs from.
    pub pivot: Option<Vec2>,
}

impl Slice {
    /// A slice with these keys.
    pub fn new(name: impl Into<Name>, keys: impl IntoIterator<Item = SliceKey>) -> Self {
        Self { name: name.into(), keys: keys.into_iter().collect(), data: Name::default() }
    }

    /// Where it is on the frame of an index, if it is there at all.
    pub fn at(&self, frame: u32) -> Option<&SliceKey> {
        let begun = &self.keys[..self.keys.partition_point(|key| key.frame <= frame)];
        begun.last().filter(|key| !key.is_empty())
    }

    pub(super) fn check(&self, atlas_frames: usize) -> Checked {
        let mut earliest = 0;
        for key in &self.keys {
            among(key.frame, atlas_frames)?;
            if key.frame < earliest {
                return Err("its keys are out of order. Give one a frame, earliest first.".into());
            }
            earliest = key.frame + 1;
            extent(key.bounds.size())?;
            extent(key.nine_patch.unwrap_or_default().size())?;
            finite_pair("the pivot", key.pivot.unwrap_or_default())?;
        }
        Ok(())
    }
}

impl SliceKey {
    /// A plain rectangle, from a frame on.
    pub const fn new(frame: u32, bounds: Rect) -> Self {
        Self { frame, bounds, nine_patch: None, pivot: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bounds.size().min_element() < 1.0
    }
}
