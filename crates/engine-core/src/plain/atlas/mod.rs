//! Sprite sheets: named frames in one or more images, and the clips and slices over them.

mod clip;
mod frame;
mod grid;
mod slice;

use std::collections::BTreeMap;
use std::fmt;

pub use clip::{Clip, ClipDirection};
pub use frame::AtlasFrame;
pub use grid::GridSheet;
pub use slice::{Slice, SliceKey};

use super::Checked;
use crate::value::quoted;
use crate::{AssetId, Name, Sprite};

/// Frames in one or more images. It is an asset that the simulation can read, and holds no pixels.
///
/// `engine-assets` loads one from the JSON of Aseprite or TexturePacker, and [`Atlas::grid`] makes
/// one for a sheet that has no such file.
///
/// ```
/// # use engine_core::*;
/// let atlas = Atlas::grid("hero.png", GridSheet::new(uvec2(16, 24), 8).columns(4))
///     .with_clip(Clip::new("run", 4..8).fps(12.0));
///
/// let first = atlas.clip("run").unwrap().frames[0];
/// let sprite = atlas.frames()[first as usize].sprite();
/// assert_eq!(sprite.frame, Some(Region::new(0, 24, 16, 24)));
/// assert_eq!(atlas.sprite("4"), Some(sprite));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    images: Vec<Name>,
    frames: Vec<AtlasFrame>,
    clips: Vec<Clip>,
    slices: Vec<Slice>,
    frame_places: Places,
    clip_places: Places,
    slice_places: Places,
}

type Places = BTreeMap<Name, usize>;

/// A frame, clip or slice that an [`Atlas`] refused. Its message names it and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AtlasError(String);

impl Atlas {
    /// The asset names of its images.
    pub fn images(&self) -> &[Name] {
        &self.images
    }

    /// Its frames, in the file's order.
    pub fn frames(&self) -> &[AtlasFrame] {
        &self.frames
    }

    /// The frame of a name.
    pub fn frame(&self, name: &str) -> Option<&AtlasFrame> {
        Some(&self.frames[self.frame_index(name)? as usize])
    }

    /// Where the frame of a name is among [`Atlas::frames`], which is how clips and slices know it.
    pub fn frame_index(&self, name: &str) -> Option<u32> {
        self.frame_places.get(name).map(|&place| place as u32)
    }

    /// Its clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The clip of a name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clip_places.get(name).map(|&place| &self.clips[place])
    }

    /// Its slices, in the file's order.
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    /// The slice of a name.
    pub fn slice(&self, name: &str) -> Option<&Slice> {
        self.slice_places.get(name).map(|&place| &self.slices[place])
    }

    /// A sprite of the frame of a name, or else of what the slice of that name first covers.
    pub fn sprite(&self, name: &str) -> Option<Sprite> {
        self.frame(name).map(AtlasFrame::sprite).or_else(|| {
            let key = self.slice(name)?.keys.iter().find(|key| !key.is_empty())?;
            Some(self.frames[key.frame as usize].cut(key).sprite())
        })
    }

    /// Adds a clip to an atlas that is made in code.
    ///
    /// # Panics
    /// If [`Atlas::add_clip`] refuses it.
    #[must_use]
    #[track_caller]
    pub fn with_clip(mut self, clip: Clip) -> Self {
        if let Err(error) = self.add_clip(clip) {
            panic!("{error}");
        }
        self
    }

    /// Adds an image by its asset name, unless it is there, and gives the id for its frames.
    ///
    /// This and the other `add_` methods are for loaders, which start from `Atlas::default()`.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut atlas = Atlas::default();
    /// let image = atlas.add_image("coins.png");
    /// let gold = atlas.add_frame(AtlasFrame::new("gold", image, Region::new(0, 0, 8, 8)))?;
    /// atlas.add_clip(Clip::new("still", [gold]))?;
    /// assert!(atlas.add_clip(Clip::new("spin", 0..2)).is_err());
    /// # Ok::<(), AtlasError>(())
    /// ```
    pub fn add_image(&mut self, name: impl Into<Name>) -> AssetId {
        let name = name.into();
        let id = AssetId::of(&name);
        if !self.has_image(id) {
            self.images.push(name);
        }
        id
    }

    /// Frames come image by image, so the last is the likeliest.
    fn has_image(&self, id: AssetId) -> bool {
        self.images.iter().rev().any(|name| AssetId::of(name) == id)
    }

    /// Adds a frame and gives its index. Its name has to be new, and its image added.
    pub fn add_frame(&mut self, frame: AtlasFrame) -> Result<u32, AtlasError> {
        let checked = match self.has_image(frame.image) {
            true => frame.check(),
            false => Err("its image is not one of the atlas's. Call `add_image` first.".into()),
        };
        enter(&mut self.frame_places, "frame", &frame.name, checked)?;
        self.frames.push(frame);
        Ok(self.frames.len() as u32 - 1)
    }

    /// Adds a clip. Its name has to be new, and its frames added.
    pub fn add_clip(&mut self, clip: Clip) -> Result<(), AtlasError> {
        enter(&mut self.clip_places, "clip", &clip.name, clip.check(self.frames.len()))?;
        self.clips.push(clip);
        Ok(())
    }

    /// Adds a slice. Its name has to be new, and the frames of its keys added.
    pub fn add_slice(&mut self, slice: Slice) -> Result<(), AtlasError> {
        enter(&mut self.slice_places, "slice", &slice.name, slice.check(self.frames.len()))?;
        self.slices.push(slice);
        Ok(())
    }
}

/// Gives the next place to a name, if it is new and what it names is sound.
fn enter(places: &mut Places, what: &str, name: &Name, checked: Checked) -> Result<(), AtlasError> {
    let why = match checked {
        Err(why) => why,
        Ok(()) if places.contains_key(name) => {
            "there is already one of that name. Rename it.".into()
        }
        Ok(()) => {
            places.insert(name.clone(), places.len());
            return Ok(());
        }
    };
    Err(AtlasError(format!("{what} {}: {why}", quoted(name))))
}

fn among(frame: u32, count: usize) -> Checked {
    if (frame as usize) < count {
        return Ok(());
    }
    Err(format!("it has frame {frame}, but the atlas has {count}. Count them from 0."))
}

impl fmt::Display for AtlasError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for AtlasError {}
