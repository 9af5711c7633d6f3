//! What the simulation knows of assets, and the seam at which a loader plugs in.

mod id;
mod loader;
mod name;
mod table;

use std::sync::Arc;

pub use id::AssetId;
pub(crate) use loader::Loader;
pub(crate) use name::{names_in, stray};
pub use table::{AssetState, AssetTable};

use crate::Image;

/// What a file turned out to hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Asset {
    /// Pixels.
    Image(Arc<Image>),
}

/// Loads assets by name, for a [`GameLoop`](crate::GameLoop). `engine-assets` has one.
pub trait AssetSource: Send {
    /// Starts loading, without blocking. The loop asks only once for each id.
    fn request(&mut self, id: AssetId, name: &str);

    /// A finished request: the asset, or a message that names the file, the cause and the fix.
    /// With `wait`, it blocks until there is one, unless every request has been answered.
    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)>;
}
