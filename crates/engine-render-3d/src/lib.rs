//! Draws a game's 3D frames with wgpu: lit, shadowed and animated models, within WebGL2's limits.
//!
//! It has two halves. The one that [`connect`] adds runs beside the simulation and needs no device:
//! it copies what the world shows into a [`Frame`](engine_core::Frame). A [`Renderer`] blends that
//! between two ticks, culls it and draws it, on any thread and into any texture. It knows no window,
//! so it fits into any wgpu program. A game only turns on the feature `render-3d` of `engine-app`.
//!
//! ```
//! use engine_core::*;
//! use engine_render_3d::{Renderer, Target, connect};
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

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations)]

mod gpu;
mod layer;
mod pack;
mod paint;
mod plan;

pub use gpu::{RenderStats, Renderer, Target};
pub use layer::has_scene;
pub use pack::connect;
/// The version of wgpu whose types a [`Renderer`] takes.
#[doc(no_inline)]
pub use wgpu;
