//! From the bytes of an image file to upright, premultiplied RGBA.

mod canvas;
mod codecs;
mod exif;
mod format;
mod header;
mod media;
mod mend;

use std::panic::{self, UnwindSafe};

pub(crate) use canvas::MAX_TEXELS;
use engine_core::{Image, UVec2, uvec2};
pub use format::ImageFormat;
pub(crate) use media::media;

use crate::error::Cause;

/// What an image's file said of it. See [`Loaded::image_info`](crate::Loaded::image_info).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageInfo {
    /// In texels, once upright.
    pub size: UVec2,
    /// Known by the file's content, whatever its extension.
    pub format: ImageFormat,
    /// The EXIF orientation that was applied, from 1 (none) to 8.
    pub orientation: u8,
    /// Whether the file holds further frames. Only its first image is loaded.
    pub animated: bool,
}

/// Why a decoder gave up.
enum Failure {
    Truncated,
    Damaged(String),
    Unsupported(&'static str),
    TooLarge(u32, u32),
}

impl Failure {
    fn damaged(why: impl ToString) -> Self {
        Self::Damaged(why.to_string().trim().trim_matches(['"', '.']).to_owned())
    }
}

fn canvas(bytes: &[u8]) -> Result<(canvas::Canvas, ImageFormat), Cause> {
    let format = ImageFormat::of(bytes)?;
    let decoder = match format {
        ImageFormat::Png => codecs::png,
        ImageFormat::Jpeg => codecs::jpeg,
        ImageFormat::WebP => codecs::webp,
        ImageFormat::Gif => codecs::gif,
        ImageFormat::Bmp => codecs::bmp,
        ImageFormat::Qoi => codecs::qoi,
    };
    Ok((guarded(format, bytes, decoder)?, format))
}

/// The texels as they are stored: not premultiplied, and with no EXIF orientation, as glTF has it.
#[cfg(feature = "gltf")]
pub(crate) fn decode_texture(bytes: &[u8]) -> Result<engine_core::Texture, Cause> {
    let (canvas::Canvas { width, height, rgba, .. }, _) = canvas(bytes)?;
    let texture = engine_core::Texture::from_rgba(width as u32, height as u32, rgba);
    Ok(texture.expect("a canvas is within the limits of an image"))
}

/// Texels of the colour `key` become transparent.
pub(crate) fn decode(bytes: &[u8], key: Option<[u8; 3]>) -> Result<(Image, ImageInfo), Cause> {
    let (mut canvas, format) = canvas(bytes)?;
    if let Some([r, g, b]) = key {
        let texels = canvas.rgba.as_chunks_mut().0.iter_mut();
        texels.filter(|texel| **texel == [r, g, b, 255]).for_each(|texel| texel[3] = 0);
    }
    let (orientation, animated) = (canvas.orientation, canvas.animated);
    let image = canvas.into_image();
    let size = uvec2(image.width(), image.height());
    Ok((image, ImageInfo { size, format, orientation, animated }))
}

/// The size that [`decode`] would give, without the texels.
pub(crate) fn measure(bytes: &[u8]) -> Result<UVec2, Cause> {
    let format = ImageFormat::of(bytes)?;
    guarded(format, bytes, |bytes| header::size(format, bytes))
}

/// A codec that trips over a bad file has found it damaged.
fn guarded<T>(
    format: ImageFormat,
    bytes: &[u8],
    codec: impl FnOnce(&[u8]) -> Result<T, Failure> + UnwindSafe,
) -> Result<T, Cause> {
    let result = panic::catch_unwind(|| codec(bytes))
        .unwrap_or_else(|_| Err(Failure::damaged("its decoder panicked")));
    result.map_err(|failure| match failure {
        Failure::Truncated => Cause::Truncated(format, bytes.len()),
        Failure::Damaged(why) => Cause::Damaged(format, why),
        Failure::Unsupported(what) => Cause::Unsupported(Some(what)),
        Failure::TooLarge(width, height) => Cause::ImageTooLarge(width, height),
    })
}
