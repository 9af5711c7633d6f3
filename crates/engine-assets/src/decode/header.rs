//! An image's size from its header alone, for a map or an atlas that is loaded without texels.

use std::io::Cursor;

use engine_core::{UVec2, uvec2};
use image::ImageDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::canvas::Canvas;
use super::{Failure, ImageFormat, exif, mend};

/// Once upright.
pub(super) fn size(format: ImageFormat, bytes: &[u8]) -> Result<UVec2, Failure> {
    let ((width, height), orientation) = match format {
        ImageFormat::Png => {
            let mut decoder = png::Decoder::new(Cursor::new(bytes));
            decoder.set_ignore_text_chunk(true);
            decoder.set_ignore_iccp_chunk(true);
            let size = decoder.read_header_info()?.size();
            Canvas::check(size.0, size.1)?;
            (size, exif::orientation(decoder.read_info()?.info().exif_metadata.as_deref()))
        }
        ImageFormat::Jpeg => {
            let options = DecoderOptions::default().set_strict_mode(false);
            let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
            let mut decoder =
                zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
            decoder.decode_headers()?;
            let (width, height) = decoder.dimensions().unwrap_or_default();
            ((width as u32, height as u32), exif::orientation(decoder.exif().map(Vec::as_slice)))
        }
        ImageFormat::WebP => {
            let mut decoder = image_webp::WebPDecoder::new(Cursor::new(mend::webp(bytes)))?;
            decoder.set_memory_limit(bytes.len());
            let exif = decoder.exif_metadata().ok().flatten();
            (decoder.dimensions(), exif::orientation(exif.as_deref()))
        }
        ImageFormat::Gif => {
            let mut decoder = gif::DecodeOptions::new().read_info(bytes)?;
            let screen = uvec2(decoder.width().into(), decoder.height().into());
            let reach = |start: u16, length: u16| u32::from(start) + u32::from(length);
            let frame = decoder.next_frame_info()?.map_or(screen, |frame| {
                uvec2(reach(frame.left, frame.width), reach(frame.top, frame.height))
            });
            (screen.max(frame).into(), 1)
        }
        ImageFormat::Bmp => {
            (image::codecs::bmp::BmpDecoder::new(Cursor::new(bytes))?.dimensions(), 1)
        }
        ImageFormat::Qoi => {
            let header = qoi::decode_header(bytes)?;
            ((header.width, header.height), 1)
        }
    };
    Canvas::check(width, height)?;
    Ok(if orientation >= 5 { uvec2(height, width) } else { uvec2(width, height) })
}
