//! Draws a game's 2D frames with wgpu: maps, sprites, shapes and text, within WebGL2's limits.
//!
//! It has two halves. The one that [`connect`] adds runs beside the simulation and needs no device:
//! it measures text, and culls and sorts what the world shows into a [`Frame`](engine_core::Frame).
//! A [`Renderer`] draws that frame, on any thread and as often as it likes, into any texture. It
//! knows no window, so it fits into any wgpu program.
//!
//! ```
//! use engine_core::*;
//! use engine_render_wgpu::{Renderer, Target, connect};
//!
//! fn screenshot(game: Game, device: &wgpu::Device, queue: &wgpu::Queue, into: &wgpu::Texture) {
//!     let mut game_loop = GameLoop::new(game).unwrap();
//!     connect(&mut game_loop);
//!     let mut frame = Frame::default();
//!     game_loop.present(&mut frame);
//!
//!     let view = into.create_view(&Default::default());
//!     let target = Target::new(&view, into.format(), uvec2(into.width(), into.height()));
//!     let mut encoder = device.create_command_encoder(&Default::default());
//!     Renderer::new(device).render(device, queue, &mut encoder, &target, &frame, 1.0);
//!     queue.submit([encoder.finish()]);
//! }
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

mod atlas;
mod font;
mod gpu;
mod layer;
mod pack;
mod shaken;
mod target;
mod wgsl;

pub use font::{FontError, FontInfo};
pub use gpu::{RenderStats, Renderer};
pub use pack::connect;
pub use target::Target;
/// The version of wgpu whose types a [`Renderer`] takes.
#[doc(no_inline)]
pub use wgpu;

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/effects.md")]
#[doc = include_str!("../../../docs/text.md")]
#[doc = include_str!("../../../docs/materials.md")]
struct Manual;
