//! From the bytes of an image file to upright, premultiplied RGBA.

mod canvas;
mod codecs;
mod exif;
mod format;

use std::panic;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use canvas::MAX_TEXELS;
use engine_core::Image;
pub use format::ImageFormat;

use crate::error::Cause;

/// A loaded image, and what its file said of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageFile {
    /// The pixels, turned upright.
    pub image: Arc<Image>,
    /// Known by the file's content, whatever its extension.
    pub format: ImageFormat,
    /// The file that was read. An embedded image has none.
    pub path: Option<PathBuf>,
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

pub(crate) fn decode(bytes: &[u8]) -> Result<ImageFile, Cause> {
    let format = ImageFormat::of(bytes)?;
    let decoder = match format {
        ImageFormat::Png => codecs::png,
        ImageFormat::Jpeg => codecs::jpeg,
        ImageFormat::WebP => codecs::webp,
        ImageFormat::Gif => codecs::gif,
        ImageFormat::Bmp => codecs::bmp,
        ImageFormat::Qoi => codecs::qoi,
    };
    // A codec that trips over a bad file must not leave the game waiting for an answer.
    let canvas = panic::catch_unwind(|| decoder(bytes))
        .unwrap_or_else(|_| Err(Failure::damaged("its decoder panicked")));
    let canvas = canvas.map_err(|failure| match failure {
        Failure::Truncated => Cause::Truncated(format, bytes.len()),
        Failure::Damaged(why) => Cause::Damaged(format, why),
        Failure::Unsupported(what) => Cause::Unsupported(Some(what)),
        Failure::TooLarge(width, height) => Cause::ImageTooLarge(width, height),
    })?;
    let (orientation, animated) = (canvas.orientation, canvas.animated);
    Ok(ImageFile {
        image: Arc::new(canvas.into_image()),
        format,
        path: None,
        orientation,
        animated,
    })
}
