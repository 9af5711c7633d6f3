//! The images that a model's materials show. Their texels are assets of their own, which are loaded
//! only if the game is drawn.

use std::collections::BTreeMap;

use engine_core::{AssetId, ModelAsset, Name, Texture};
use gltf::json::{Image, Index};

use super::buffers::path_of;
use super::{Source, label};
use crate::decode::{decode_texture, measure};
use crate::error::Cause;
use crate::origin::TEXTURE;
use crate::{Error, ErrorKind, File};

/// Stands for the image of a texture that has only one in a format that we lack.
pub(super) const NO_IMAGE: u32 = u32::MAX - 1;
const MAX_IMAGES: usize = 1024;
/// Of all of them: 2 GiB.
const MAX_TEXELS: u64 = 1 << 29;

/// An image that a model's file holds, still encoded. The model's load leaves it for the image's,
/// which so need not read or download the model again.
pub(crate) struct Encoded {
    label: String,
    bytes: Vec<u8>,
}

impl Encoded {
    pub(crate) fn decode(&self) -> Result<Texture, Cause> {
        decode_texture(&self.bytes).map_err(|cause| within(&self.label, &cause))
    }
}

fn within(at: &str, cause: &Cause) -> Cause {
    Cause::said(cause.kind(), format_args!("{at}: {cause}"))
}

/// An image file as a model's map, or else the image of this index inside a model's file.
pub(crate) fn load_texture(file: &File, inside: Option<u32>) -> Result<Texture, Error> {
    let texture = match inside {
        Some(index) => Source::open(file)?.encoded("the name", Index::new(index))?.decode(),
        None => decode_texture(file.bytes()),
    };
    texture.map_err(|cause| file.fail(cause))
}

impl Source<'_> {
    fn encoded(&self, at: &str, index: Index<Image>) -> Result<Encoded, Error> {
        let image = self.get(at, index)?;
        let label = label("image", index.value(), &image.name);
        let bytes = self.image_bytes(&label, image)?;
        // Many images can name one view.
        self.spend(&label, bytes.len() as u64 / 8)?;
        Ok(Encoded { bytes: bytes.into_owned(), label })
    }
}

/// Those that have been named so far.
#[derive(Default)]
pub(super) struct Images {
    known: BTreeMap<usize, AssetId>,
    texels: u64,
}

impl Images {
    pub(super) fn get(
        &mut self,
        source: &Source,
        at: &str,
        index: Index<Image>,
        model: &mut ModelAsset,
    ) -> Result<AssetId, Error> {
        let file = source.file;
        if let Some(&id) = self.known.get(&index.value()) {
            return Ok(id);
        } else if index.value() == NO_IMAGE as usize {
            let why =
                format_args!("{at} has no PNG, JPEG or WebP image. Export it with one of those.");
            return Err(file.error(ErrorKind::Unsupported, None, why));
        }
        let (name, size) = match source.get(at, index)?.uri.as_deref().and_then(path_of) {
            Some(path) => file.image(&path).map(|it| (format!("{}{TEXTURE}", it.name), it.size))?,
            None => {
                let image = source.encoded(at, index)?;
                let size = measure(&image.bytes)
                    .map_err(|cause| file.fail(within(&image.label, &cause)))?;
                let name = format!("{}{TEXTURE}={}", file.name(), index.value());
                file.job.encoded.lock().insert(name.clone(), image);
                (name, Some(size))
            }
        };
        let (count, id) = (model.images().len(), model.add_image(Name::new(&name)));
        self.known.insert(index.value(), id);
        let size = size.filter(|_| model.images().len() > count).unwrap_or_default();
        self.texels += u64::from(size.x) * u64::from(size.y);
        if self.known.len() > MAX_IMAGES || self.texels > MAX_TEXELS {
            let why = format_args!(
                "{at}: with it the model has over {MAX_IMAGES} images, or over {MAX_TEXELS} texels. \
                 Scale them down, or split it."
            );
            return Err(file.error(ErrorKind::TooLarge, None, why));
        }
        Ok(id)
    }
}
