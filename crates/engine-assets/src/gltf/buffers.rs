//! The bytes of a document: in the GLB, in a data URI, or in a file beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{self, Index};

use super::{Source, label};
use crate::file::unescaped;
use crate::{Error, File};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A GLB's own buffer.
pub(super) type Chunk<'a> = Option<Cow<'a, [u8]>>;

enum Bytes {
    Inline(Vec<u8>),
    Beside(File),
}

/// Each is read when it is first needed, so an image's load reads only its own.
pub(super) struct Buffers<'a> {
    chunk: Chunk<'a>,
    read: Vec<OnceCell<Bytes>>,
    /// How many numbers have been taken out of them.
    pub(super) spent: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(count: usize, chunk: Chunk<'a>) -> Self {
        Self { chunk, read: (0..count).map(|_| OnceCell::new()).collect(), spent: Cell::new(0) }
    }
}

/// The path that a URI spells, unless it holds its data itself.
pub(super) fn path_of(uri: &str) -> Option<String> {
    let is_data = uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
    (!is_data).then(|| if uri.contains("://") { uri.to_owned() } else { unescaped(uri) })
}

impl Source<'_> {
    /// The bytes of a view, and its stride.
    pub(super) fn view(
        &self,
        at: &str,
        index: Index<json::buffer::View>,
    ) -> Result<(&[u8], Option<usize>), Error> {
        let view = self.get(at, index)?;
        let at = label("buffer view", index.value(), &view.name);
        let (buffer, start) =
            (self.buffer(&at, view.buffer)?, view.byte_offset.map_or(0, |it| it.0));
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            let (index, length) = (view.buffer.value(), buffer.len());
            let why = format_args!("it reaches byte {end}, but buffer {index} has {length}.");
            return Err(self.damaged(&at, why));
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&buffer[start as usize..end as usize], stride))
    }

    fn buffer(&self, at: &str, index: Index<json::Buffer>) -> Result<&[u8], Error> {
        let (buffer, index) = (self.get(at, index)?, index.value());
        let mut at = label("buffer", index, &buffer.name);
        let bytes = match (&buffer.uri, &self.buffers.chunk) {
            (Some(uri), _) => {
                let cell = &self.buffers.read[index];
                let bytes = match (cell.get(), path_of(uri)) {
                    (Some(bytes), _) => bytes,
                    (None, path) => {
                        let fresh = match path {
                            Some(path) => Bytes::Beside(self.file.open(&path)?),
                            None => Bytes::Inline(self.inline(&at, uri)?),
                        };
                        cell.get_or_init(|| fresh)
                    }
                };
                match bytes {
                    Bytes::Inline(bytes) => bytes,
                    Bytes::Beside(file) => {
                        at = label("buffer", index, &Some(file.name().to_owned()));
                        file.bytes()
                    }
                }
            }
            (None, Some(chunk)) if index == 0 => chunk,
            _ => {
                return Err(
                    self.damaged(&at, "it has no `uri`, and the file no binary chunk for it.")
                );
            }
        };
        let (promised, length) = (buffer.byte_length.0, bytes.len());
        if promised > length as u64 {
            let why = format_args!("it should have {promised} bytes, but has {length}.");
            return Err(self.damaged(&at, why));
        }
        Ok(bytes)
    }

    fn inline(&self, at: &str, uri: &str) -> Result<Vec<u8>, Error> {
        let (_, data) = (uri.split_once(";base64,"))
            .ok_or_else(|| self.damaged(at, "its data URI is not in base64."))?;
        let broken = |error: base64::DecodeError| {
            let why = error.to_string();
            self.damaged(at, format_args!("its base64 is broken: {}.", why.trim_end_matches('.')))
        };
        BASE64.decode(data.trim()).map_err(broken)
    }

    /// The file of an image that the document holds itself.
    pub(super) fn image_bytes(
        &self,
        at: &str,
        image: &json::Image,
    ) -> Result<Cow<'_, [u8]>, Error> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => Ok(self.inline(at, uri)?.into()),
            (None, Some(view)) => Ok(self.view(at, view)?.0.into()),
            (None, None) => Err(self.damaged(at, "it has neither a `uri` nor a `bufferView`.")),
        }
    }
}
