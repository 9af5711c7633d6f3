//! Runs a game in a window, offscreen or headless, as its command line asks.
//!
//! ```no_run
//! use engine_app::{App, Error};
//! use engine_core::*;
//!
//! fn drop_balls(world: &mut World, ctx: &mut Ctx) {
//!     for at in ctx.input.taps() {
//!         world.spawn((Position(at), Sprite::new(ctx.assets.id("ball.png"))));
//!     }
//! }
//!
//! fn main() -> Result<(), Error> {
//!     App::new(Game::new("Balls").system(Phase::Update, drop_balls)).run()
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | run a game, with the standard flags | [`App`] |
//! | take arguments of the game's own | [`Args`] |
//! | look into a running game | the `inspector` feature, and F12 |
//! | draw in 3D | the `render-3d` feature, and `gltf` for models |
//! | fill the display | [`Fullscreen`] |
//! | set dead zones, or give each gamepad a player | [`Gamepads`] |
//! | keep a streamed world on disk | the `world` feature, and `ChunkFiles` |
//! | start on Android | `entry_point!` |
//! | show a frame counter | [`FrameRate`] |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

mod allocations;
#[cfg(all(target_os = "android", feature = "render-2d"))]
#[doc(hidden)]
pub mod android;
mod app;
mod bell;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(all(feature = "render-2d", not(target_family = "wasm")))]
mod capture;
#[cfg(feature = "world")]
mod chunk_files;
#[cfg(feature = "render-2d")]
mod clock;
mod command_line;
mod console;
#[cfg(feature = "render-2d")]
mod entry;
mod error;
mod gamepads;
#[cfg(feature = "render-2d")]
mod gpu;
mod headless;
#[cfg(feature = "render-2d")]
mod input;
#[cfg(feature = "inspector")]
mod inspector;
#[cfg(feature = "render-2d")]
mod live;
#[cfg(any(feature = "audio", feature = "render-2d", feature = "save"))]
mod output;
mod run;
mod seam;
#[cfg_attr(not(feature = "save"), path = "no_session.rs")]
mod session;
#[cfg_attr(not(feature = "audio"), path = "no_sound.rs")]
mod sound;
#[cfg(all(feature = "render-2d", not(target_family = "wasm")))]
mod window;

pub use allocations::CountingAllocator;
pub use app::App;
#[cfg(feature = "world")]
pub use chunk_files::ChunkFiles;
pub use command_line::Args;
pub use error::Error;
pub use gamepads::Gamepads;
#[cfg(feature = "inspector")]
pub use inspector::Inspector;
pub use seam::{FrameRate, Fullscreen};

/// Compiles the examples of the README and runs those of the guide.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/guide.md")]
#[cfg_attr(all(feature = "audio", feature = "inspector"), doc = include_str!("../../../docs/cheat-sheet.md"))]
#[doc = include_str!("../../../docs/input.md")]
#[doc = include_str!("../../../docs/world.md")]
#[cfg_attr(all(feature = "render-2d", feature = "save"), doc = include_str!("../../../docs/phones.md"))]
#[cfg_attr(feature = "inspector", doc = include_str!("../../../docs/inspector.md"))]
#[doc = include_str!("../../../docs/models.md")]
#[doc = include_str!("../../../docs/rendering-3d.md")]
struct Manual;
