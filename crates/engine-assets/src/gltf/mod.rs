//! glTF 2.0: separate, embedded and binary.
//!
//! The `gltf` crate gives the container and the document's types. Its readers index without checks,
//! so a damaged file would panic there: accessors are read here, with every index looked up.

mod accessor;
mod animation;
mod buffers;
mod document;
mod images;
mod material;
mod mesh;
mod nodes;

use std::fmt::Display;

use engine_core::ModelAsset;
use gltf::json::{Index, Root};

use crate::{Error, ErrorKind, File};
use buffers::Buffers;
pub(crate) use images::{Encoded, load_texture};

/// Whether the bytes are those of a GLB.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
}

/// Whether the text is that of a `.gltf` file, under whatever name.
pub(crate) fn recognises(text: &str) -> bool {
    let words = ["\"asset\"", "\"accessors\"", "\"bufferViews\""];
    text.trim_start().starts_with('{') && words.iter().all(|word| text.contains(word))
}

pub(crate) fn load(file: &File) -> Result<ModelAsset, Error> {
    let source = Source::open(file)?;
    let Root { buffers, images, .. } = &source.root;
    let uris = buffers.iter().map(|it| &it.uri).chain(images.iter().map(|it| &it.uri)).flatten();
    let paths = Vec::from_iter(uris.filter_map(|uri| buffers::path_of(uri)));
    file.expect(|| paths.iter().map(String::as_str));
    document::warn_of_what_is_ignored(&source);

    let mut model = ModelAsset::default();
    let tree = nodes::add_nodes(&source, &mut model)?;
    nodes::add_parts(&source, &tree, &mut model)?;
    animation::add_clips(&source, &tree, &mut model)?;
    Ok(model)
}

/// A parsed file, and the way to its data.
struct Source<'a> {
    file: &'a File,
    root: Root,
    buffers: Buffers<'a>,
}

/// What a document has a list of.
trait Listed: Sized {
    const WHAT: &str;

    fn list(root: &Root) -> &[Self];
}

macro_rules! listed {
    ($($Type:ty: $field:ident $what:literal),*) => {$(
        impl Listed for $Type {
            const WHAT: &str = $what;

            fn list(root: &Root) -> &[Self] {
                &root.$field
            }
        }
    )*};
}

listed!(
    gltf::json::Accessor: accessors "accessor",
    gltf::json::Buffer: buffers "buffer",
    gltf::json::buffer::View: buffer_views "buffer view",
    gltf::json::Image: images "image",
    gltf::json::Material: materials "material",
    gltf::json::Mesh: meshes "mesh",
    gltf::json::Node: nodes "node",
    gltf::json::texture::Sampler: samplers "sampler",
    gltf::json::Scene: scenes "scene",
    gltf::json::Skin: skins "skin",
    gltf::json::Texture: textures "texture"
);

impl<'a> Source<'a> {
    fn open(file: &'a File) -> Result<Self, Error> {
        let (root, chunk) = document::parse(file)?;
        Ok(Self { file, buffers: Buffers::new(root.buffers.len(), chunk), root })
    }

    /// What an index leads to. `at` is what holds that index.
    fn get<T: Listed>(&self, at: &str, index: Index<T>) -> Result<&T, Error> {
        let (list, what, index) = (T::list(&self.root), T::WHAT, index.value());
        list.get(index).ok_or_else(|| {
            let count = list.len();
            self.damaged(at, format_args!("{what} {index} is out of range: there are {count}."))
        })
    }

    fn damaged(&self, at: &str, why: impl Display) -> Error {
        self.file.error(ErrorKind::Damaged, None, format_args!("{at}: {why} {AGAIN}"))
    }

    fn warn(&self, what: impl Display) {
        self.file.warn(None, what);
    }
}

const AGAIN: &str = "Correct the model, or export it again.";

/// What a message calls an item of one of the document's lists.
fn label(what: &str, index: usize, name: &Option<String>) -> String {
    match name.as_deref().filter(|name| !name.is_empty()) {
        Some(name) => format!("{what} {index} \"{}\"", crate::origin::label(name)),
        None => format!("{what} {index}"),
    }
}
