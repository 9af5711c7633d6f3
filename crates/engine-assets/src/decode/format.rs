//! Tells formats apart by their first bytes.

use std::fmt;

use crate::error::Cause;

/// A format of image file that can be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Every colour type and depth, interlaced or not.
    Png,
    /// Baseline and progressive.
    Jpeg,
    /// Lossy and lossless.
    WebP,
    /// Interlaced or not.
    Gif,
    /// Plain, run-length encoded or with bit fields.
    Bmp,
    /// The Quite OK Image format.
    Qoi,
}

/// Files that are often taken for loadable images: an offset, the bytes there, and what it is.
const FOREIGN: &[(usize, &[u8], &str)] = &[
    (0, b"II*\0", "a TIFF image"),
    (0, b"MM\0*", "a TIFF image"),
    (0, b"8BPS", "a Photoshop document"),
    (0, b"gimp xcf", "a GIMP document"),
    (4, b"\xE0\xA5", "an Aseprite document"),
    (4, b"ftypavi", "an AVIF image"),
    (4, b"ftyphei", "a HEIC image"),
    (0, b"DDS ", "a DDS texture"),
    (0, b"\xABKTX", "a KTX texture"),
    (0, b"<svg", "an SVG drawing"),
    (0, b"<?xml", "an XML or SVG document"),
    (0, b"<!DOCTYPE", "a web page"),
    (0, b"<!doctype", "a web page"),
    (0, b"<html", "a web page"),
    (0, b"\x1F\x8B", "a gzip archive"),
    (0, b"PK\x03\x04", "a ZIP archive"),
];

impl ImageFormat {
    pub(crate) fn of(bytes: &[u8]) -> Result<Self, Cause> {
        let has = |at: usize, magic: &[u8]| bytes.get(at..at + magic.len()) == Some(magic);
        match bytes {
            [] => Err(Cause::Empty),
            [0x89, b'P', b'N', b'G', ..] => Ok(Self::Png),
            [0xFF, 0xD8, ..] => Ok(Self::Jpeg),
            [b'G', b'I', b'F', b'8', ..] => Ok(Self::Gif),
            [b'B', b'M', ..] => Ok(Self::Bmp),
            [b'q', b'o', b'i', b'f', ..] => Ok(Self::Qoi),
            _ if has(0, b"RIFF") && has(8, b"WEBP") => Ok(Self::WebP),
            _ if has(0, crate::origin::LFS_POINTER.as_bytes()) => Err(Cause::LfsPointer),
            _ => {
                let foreign = FOREIGN.iter().find(|(at, magic, _)| has(*at, magic));
                Err(Cause::Unsupported(foreign.map(|(_, _, what)| *what)))
            }
        }
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
            Self::Qoi => "QOI",
        })
    }
}
