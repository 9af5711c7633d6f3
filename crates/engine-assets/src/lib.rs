//! Loads a game's assets, from its `assets` folder, from the binary itself or from a server.
//!
//! A game names what it wants with `ctx.assets.id("ship.png")`. [`Assets`] answers: it reads and
//! decodes each file once, on threads of its own or, in a browser, between frames. Give it to the
//! host with `App::assets`, or to a loop of your own:
//!
//! ```
//! use engine_assets::Assets;
//! use engine_core::*;
//!
//! fn launch(world: &mut World, ctx: &mut Ctx) {
//!     world.spawn((Position(vec2(400.0, 300.0)), Sprite::new(ctx.assets.id("ship.png"))));
//! }
//!
//! let mut game = GameLoop::new(Game::new("Flight").on_start(launch))?;
//! game.set_asset_source(Assets::new());
//! # Ok::<(), GameError>(())
//! ```
//!
//! [`embed!`] puts files into the binary, and [`Assets::load`] loads one without a game.
//! Images, sounds and fonts always load. The features `atlases`, `tiled`, `ldtk`, `gltf` and `prefabs`
//! add formats, `remote` adds URLs, and `reload` has changed files reload into a running game.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations)]

mod assets;
#[cfg(feature = "atlases")]
mod atlas;
mod decode;
mod error;
#[cfg_attr(not(any(target_family = "wasm", test)), path = "fetch/absent.rs")]
mod fetch;
mod file;
mod formats;
mod game;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(any(feature = "atlases", feature = "ldtk", feature = "tiled"))]
mod json;
#[cfg(feature = "ldtk")]
mod ldtk;
mod loading;
mod origin;
#[cfg(feature = "prefabs")]
mod prefabs;
#[cfg(feature = "reload")]
#[cfg_attr(
    any(target_family = "wasm", target_os = "android", target_os = "ios"),
    path = "reload/absent.rs"
)]
mod reload;
#[cfg(feature = "remote")]
#[cfg_attr(target_family = "wasm", path = "remote/browser.rs")]
mod remote;
mod scope;
mod store;
#[cfg(feature = "tiled")]
mod tiled;
mod workers;

pub use assets::Assets;
pub use decode::{ImageFormat, ImageInfo};
pub use error::{Error, ErrorKind};
pub use file::{File, ImageRef};
pub use loading::{Loaded, Loading};
pub use origin::Source;
#[cfg(feature = "prefabs")]
pub use prefabs::parse_prefabs;
#[cfg(feature = "remote")]
pub use remote::Remote;
pub use scope::Scope;

/// An [`Assets`] with the named files of the package's `assets` folder compiled into the binary.
///
/// A file that is missing fails the build. Names that are not listed are still looked for on disk.
/// List what an atlas or a map refers to as well: a warning names any that is read from disk.
///
/// ```
/// let assets = engine_assets::embed!("swatch.png");
/// let swatch = assets.load_any("swatch.png").wait()?;
/// assert_eq!(swatch.path(), None);
/// # Ok::<(), engine_assets::Error>(())
/// ```
#[macro_export]
macro_rules! embed {
    ($($name:literal),+ $(,)?) => {
        $crate::Assets::new()$(.with_bytes(
            $name,
            ::core::include_bytes!(
                ::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/assets/", $name)
            ).as_slice(),
        ))+
    };
}

#[cfg(all(doctest, feature = "prefabs"))]
#[doc = include_str!("../../../docs/prefabs.md")]
struct Manual;

#[cfg(all(doctest, feature = "prefabs", feature = "remote"))]
#[doc = include_str!("../../../docs/assets.md")]
struct AssetsManual;

#[cfg(all(doctest, feature = "atlases"))]
#[doc = include_str!("../../../docs/atlases.md")]
struct AtlasManual;

#[cfg(all(doctest, feature = "remote"))]
#[doc = include_str!("../../../docs/remote.md")]
struct RemoteManual;
