//! A call on each format's codec. Each reads its header, makes a canvas, and only then goes on.

use std::io::{self, Cursor};

use image::codecs::bmp::BmpDecoder;
use image::{ImageDecoder, ImageError};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::canvas::Canvas;
use super::{Failure, exif};

pub(super) fn png(bytes: &[u8]) -> Result<Canvas, Failure> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    // These are compressed, so a small one could unpack to any size.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info()?.size();
    let mut canvas = Canvas::new(width, height)?;
    let mut reader = decoder.read_info()?;
    let info = reader.info();
    if info.frame_control.is_some_and(|frame| (frame.width, frame.height) != (width, height)) {
        return Err(Failure::damaged("its first frame is not the size of the image"));
    }
    canvas.orientation = exif::orientation(info.exif_metadata.as_deref());
    canvas.animated = info.animation_control.is_some_and(|animation| animation.num_frames > 1);
    canvas.fill(reader.output_color_type().0.samples(), |texels| reader.next_frame(texels))?;
    Ok(canvas)
}

pub(super) fn jpeg(bytes: &[u8]) -> Result<Canvas, Failure> {
    // Cameras write sloppy headers, so those are read leniently. The scans are not, or a file that
    // is cut short would load with a grey bottom.
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(false));
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let mut canvas = Canvas::new(width as u32, height as u32)?;
    canvas.orientation = exif::orientation(decoder.exif().map(Vec::as_slice));
    let output = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr) => ColorSpace::RGBA,
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        _ => ColorSpace::RGB,
    };
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(output));
    canvas.fill(output.num_components(), |texels| decoder.decode_into(texels))?;
    Ok(canvas)
}

pub(super) fn webp(bytes: &[u8]) -> Result<Canvas, Failure> {
    // The codec takes a stream that ends early for a corrupt one, or pads it.
    let declared = bytes[4..].first_chunk().map_or(0, |size| u32::from_le_bytes(*size));
    if bytes.len() - 8 < declared as usize {
        return Err(Failure::Truncated);
    }
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(super::mend::webp(bytes)))?;
    decoder.set_memory_limit(bytes.len());
    let (width, height) = decoder.dimensions();
    let mut canvas = Canvas::new(width, height)?;
    canvas.orientation = exif::orientation(decoder.exif_metadata().ok().flatten().as_deref());
    canvas.animated = decoder.num_frames() > 1;
    canvas.fill(if decoder.has_alpha() { 4 } else { 3 }, |texels| decoder.read_image(texels))?;
    Ok(canvas)
}

pub(super) fn gif(bytes: &[u8]) -> Result<Canvas, Failure> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes)?;
    let screen = [decoder.width(), decoder.height()].map(usize::from);
    let frame = decoder.next_frame_info()?.ok_or_else(|| Failure::damaged("it has no frame"))?;
    let [left, top, width, height] =
        [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    if width == 0 || height == 0 {
        return Err(Failure::damaged("its first frame is empty"));
    }
    // As in browsers, a first frame that overhangs the screen enlarges it.
    let size = [screen[0].max(left + width), screen[1].max(top + height)];
    let mut canvas = Canvas::new(size[0] as u32, size[1] as u32)?;
    if size == [width, height] {
        decoder.read_into_buffer(&mut canvas.rgba)?;
    } else {
        let mut patch = vec![0; width * height * 4];
        decoder.read_into_buffer(&mut patch)?;
        let rows = canvas.rgba.chunks_mut(canvas.width * 4).skip(top);
        for (row, part) in rows.zip(patch.chunks(width * 4)) {
            row[left * 4..][..part.len()].copy_from_slice(part);
        }
    }
    canvas.animated = matches!(decoder.next_frame_info(), Ok(Some(_)));
    Ok(canvas)
}

pub(super) fn bmp(bytes: &[u8]) -> Result<Canvas, Failure> {
    // The codec refuses some sizes without naming them. All headers but OS/2's first have them here.
    if let [header, width, height, ..] = *bytes.get(14..).unwrap_or_default().as_chunks().0
        && u32::from_le_bytes(header) >= 40
    {
        let [width, height] = [width, height].map(i32::from_le_bytes);
        Canvas::check(width.max(0).unsigned_abs(), height.unsigned_abs())?;
    }
    let decoder = BmpDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    let mut canvas = Canvas::new(width, height)?;
    canvas
        .fill(decoder.color_type().channel_count().into(), |texels| decoder.read_image(texels))?;
    // Many programs declare alpha and leave it zero. Nobody means an invisible image.
    let texels = canvas.rgba.as_chunks_mut::<4>().0;
    if texels.iter().all(|texel| texel[3] == 0) {
        texels.iter_mut().for_each(|texel| texel[3] = 255);
    }
    Ok(canvas)
}

pub(super) fn qoi(bytes: &[u8]) -> Result<Canvas, Failure> {
    let bytes = super::mend::qoi(bytes);
    let mut decoder = qoi::Decoder::new(&bytes)?;
    let mut canvas = Canvas::new(decoder.header().width, decoder.header().height)?;
    canvas.fill(decoder.channels().as_u8().into(), |texels| decoder.decode_to_buf(texels))?;
    Ok(canvas)
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::damaged(error),
        }
    }
}

impl From<png::DecodingError> for Failure {
    fn from(error: png::DecodingError) -> Self {
        match error {
            png::DecodingError::IoError(error) => error.into(),
            error => Self::damaged(error),
        }
    }
}

impl From<DecodeErrors> for Failure {
    fn from(error: DecodeErrors) -> Self {
        match error {
            error if error.is_recoverable_eof() => Self::Truncated,
            DecodeErrors::Unsupported(_) => {
                Self::Unsupported("an arithmetic-coded or hierarchical JPEG")
            }
            error => Self::damaged(error),
        }
    }
}

impl From<image_webp::DecodingError> for Failure {
    fn from(error: image_webp::DecodingError) -> Self {
        Self::damaged(error)
    }
}

impl From<gif::DecodingError> for Failure {
    fn from(error: gif::DecodingError) -> Self {
        match error {
            gif::DecodingError::UnexpectedEof => Self::Truncated,
            gif::DecodingError::Io(error) => error.into(),
            error => Self::damaged(error),
        }
    }
}

impl From<ImageError> for Failure {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Unsupported(_) => Self::Unsupported("a BMP of a rare kind"),
            error => Self::damaged(std::error::Error::source(&error).unwrap_or(&error)),
        }
    }
}

impl From<qoi::Error> for Failure {
    fn from(error: qoi::Error) -> Self {
        match error {
            qoi::Error::UnexpectedBufferEnd => Self::Truncated,
            qoi::Error::InvalidImageDimensions { width, height } if width.min(height) > 0 => {
                Self::TooLarge(width, height)
            }
            error => Self::damaged(error),
        }
    }
}
