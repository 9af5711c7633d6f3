//! What the simulation knows of assets, and the seam at which a loader plugs in.

mod asset;
mod id;
mod loader;
mod name;
mod packs;
mod scopes;
mod stored;
mod table;

pub use asset::Asset;
pub(crate) use asset::Contents;
pub use id::AssetId;
pub(crate) use loader::Loader;
pub(crate) use name::{is_secret, label, names_in, stray};
pub(crate) use packs::PackAssets;
pub use scopes::Progress;
pub(crate) use stored::StoredAssets;
pub(crate) use table::Given;
pub use table::{AssetState, AssetTable};

/// Loads assets by name, for a [`GameLoop`](crate::GameLoop). `engine-assets` has one.
pub trait AssetSource: Send {
    /// Starts loading, without blocking. The loop asks for an id again only after it has failed
    /// or been released.
    fn request(&mut self, id: AssetId, name: &str);

    /// The game no longer holds an asset whose request has been answered.
    fn release(&mut self, _id: AssetId, _name: &str) {}

    /// From now on, answers again when an asset's file changes, if it can tell.
    fn watch(&mut self) {}

    /// A finished request: the asset, or a message that names the file, the cause and the fix.
    /// With `wait`, it blocks until there is one, unless every request has been answered.
    ///
    /// A second answer is a reload. If that is an error, the game keeps what it has. An answer
    /// that holds a [`PrefabPack`](crate::PrefabPack) replaces the game's pack of that name, and
    /// needs no request.
    fn next(&mut self, wait: bool) -> Option<(AssetId, Result<Asset, String>)>;
}
