//! Decoded pixels.

use std::fmt;

/// RGBA pixels in rows from the top: 8 bits a channel, sRGB, with alpha premultiplied.
///
/// ```
/// # use engine_core::Image;
/// let image = Image::from_rgba(1, 1, vec![255, 100, 0, 128])?;
/// assert_eq!(image.pixels(), [128, 50, 0, 128]);
/// # Ok::<(), engine_core::ImageError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<u8>,
}

/// Pixels that do not make an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageError {
    width: u32,
    height: u32,
    /// Given when the size itself is valid.
    bytes: Option<usize>,
}

impl Image {
    /// The longest side that an image can have.
    pub const MAX_SIDE: u32 = 16_384;

    /// Takes pixels whose alpha is not premultiplied, as files hold them.
    pub fn from_rgba(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, ImageError> {
        let mut image = Self::checked(width, height, pixels)?;
        for [r, g, b, a] in image.pixels.as_chunks_mut().0 {
            if *a != 255 {
                let scale = |channel: u8| ((channel as u16 * *a as u16 + 127) / 255) as u8;
                (*r, *g, *b) = (scale(*r), scale(*g), scale(*b));
            }
        }
        Ok(image)
    }

    /// Takes the pixels as they are.
    pub(crate) fn checked(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, ImageError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(ImageError { width, height, bytes: None });
        }
        if pixels.len() != width as usize * height as usize * 4 {
            return Err(ImageError { width, height, bytes: Some(pixels.len()) });
        }
        Ok(Self { width, height, pixels })
    }

    /// In texels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In texels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Four bytes a texel, with no padding between rows.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}×{})", self.width, self.height)
    }
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, bytes } = self;
        match bytes {
            Some(bytes) => write!(
                f,
                "an image of {width}×{height} was given {bytes} bytes. Give four for each texel."
            ),
            None => write!(
                f,
                "an image cannot be {width}×{height}. Each side must be from 1 to {}.",
                Image::MAX_SIDE
            ),
        }
    }
}

impl std::error::Error for ImageError {}
