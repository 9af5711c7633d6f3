//! What a file turned out to hold.

use std::any::{Any, type_name};
use std::fmt;
use std::sync::Arc;

use crate::{AssetState, Atlas, Image, Name, Tilemap, Vec2, uvec2};

/// A loaded asset of any type. Clones share the value.
///
/// ```
/// # use engine_core::*;
/// let asset = Asset::new(String::from("Mind the gap."));
/// assert_eq!(asset.get::<String>().unwrap(), "Mind the gap.");
/// assert!(asset.get::<Image>().is_none());
/// ```
#[derive(Clone)]
pub struct Asset {
    value: Arc<dyn Any + Send + Sync>,
    type_name: &'static str,
    images: Arc<[Name]>,
}

impl Asset {
    /// Wraps a value, which must not have interior mutability: snapshots share it.
    pub fn new<T: Any + Send + Sync>(value: T) -> Self {
        Self::shared(Arc::new(value))
    }

    /// Wraps a value that is shared already.
    pub fn shared<T: Any + Send + Sync>(value: Arc<T>) -> Self {
        Self::of(value, type_name::<T>())
    }

    fn of(value: Arc<dyn Any + Send + Sync>, type_name: &'static str) -> Self {
        if let Some(asset) = value.downcast_ref::<Self>() {
            return asset.clone();
        }
        let atlas = value.downcast_ref().map(Atlas::images);
        #[cfg(feature = "3d")]
        let atlas = atlas.or(value.downcast_ref().map(crate::ModelAsset::images));
        let images = atlas.or(value.downcast_ref().map(Tilemap::images)).unwrap_or_default().into();
        Self { value, type_name, images }
    }

    /// Adds images that are loaded with this asset when the game is drawn, and freed with it.
    /// An atlas, a map or a model lists its own.
    #[must_use]
    pub fn with_images(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let more = names.into_iter().map(|name| Name::new(name.as_ref()));
        Self { images: self.images.iter().cloned().chain(more).collect(), ..self }
    }

    /// The names of the images that it shows.
    pub fn images(&self) -> &[Name] {
        &self.images
    }

    /// The value, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }

    /// The value to keep, if it is a `T`.
    pub fn share<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.value.clone().downcast().ok()
    }

    /// The name of the value's type, for messages.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value)
    }

    pub(super) fn state(&self) -> AssetState {
        let size = |image: &Image| uvec2(image.width(), image.height()).as_vec2();
        AssetState::Ready { size: self.get().map_or(Vec2::ZERO, size) }
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Asset({})", self.type_name)
    }
}

/// What the assets that arrive in a tick hold, in their order. It is not stored: a replay loads
/// the files again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents(pub(crate) Vec<Option<Asset>>);

/// So that an input equals itself read back.
impl PartialEq for Contents {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
