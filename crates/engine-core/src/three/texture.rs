//! The pictures on a surface, and how they are sampled.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{AssetId, Filter, Image, ImageError};

/// What a map shows outside of the coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Itself, mirrored every other time.
    Mirror,
    /// Its edge.
    Clamp,
}

/// How a map's texels become pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sampling {
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Where texels are larger than pixels.
    pub magnify: Filter,
    /// Where they are smaller.
    pub minify: Filter,
    /// Between the ever smaller copies that keep it from shimmering. With none, those are not used.
    pub mipmaps: Option<Filter>,
    /// The most samples, up to 16, that keep a slanted surface sharp: 1 by default. It counts only
    /// if all three filters are linear, and the device can do it.
    pub anisotropy: u8,
}

impl Default for Sampling {
    fn default() -> Self {
        let smooth = Filter::Linear;
        Self {
            wrap: [Wrap::Repeat; 2],
            magnify: smooth,
            minify: smooth,
            mipmaps: Some(smooth),
            anisotropy: 1,
        }
    }
}

/// An image on a [`Material3`](crate::Material3). An [`AssetId`] converts to one that is smooth,
/// repeats and has mipmaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct TextureMap {
    /// An [`Image`] or a [`Texture`].
    pub image: AssetId,
    /// How it is sampled.
    #[serde(default)]
    pub sampling: Sampling,
}

impl TextureMap {
    /// Smooth, repeating, and with mipmaps.
    pub fn new(image: AssetId) -> Self {
        Self { image, sampling: Sampling::default() }
    }

    /// Sets how it looks from close by: `Nearest` for pixel art.
    pub const fn filter(mut self, filter: Filter) -> Self {
        self.sampling.magnify = filter;
        self
    }

    /// Keeps it sharp at a slant, as on a floor, for up to so many samples a pixel.
    pub const fn anisotropy(mut self, anisotropy: u8) -> Self {
        self.sampling.anisotropy = anisotropy;
        self
    }

    /// Sets the wrap of both axes.
    pub const fn wrap(mut self, wrap: Wrap) -> Self {
        self.sampling.wrap = [wrap; 2];
        self
    }
}

impl From<AssetId> for TextureMap {
    fn from(image: AssetId) -> Self {
        Self::new(image)
    }
}

/// The pixels of a model's map. Unlike an [`Image`]'s they are not premultiplied, since an opaque
/// material shows the colour of a clear texel, and a 2D renderer spends no memory on them.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture(Image);

impl Texture {
    /// Takes RGBA in rows from the top, within the limits of an [`Image`].
    pub fn from_rgba(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, ImageError> {
        Image::checked(width, height, pixels).map(Self)
    }

    /// In texels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// In texels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Four bytes a texel, as they were given.
    pub fn pixels(&self) -> &[u8] {
        self.0.pixels()
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}×{})", self.width(), self.height())
    }
}
