//! Draws a game's 2D frames with wgpu.

mod target;

use engine_core::{Frame, Present, World};
pub use target::Target;

/// Fills the frame's 2D layer. Give it to `GameLoop::add_renderer`.
pub fn pack(_world: &World, _present: &mut Present) {}

/// What drawing one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Draw calls.
    pub draw_calls: u32,
    /// Sprites, shapes and glyphs sent to the GPU.
    pub quads: u32,
}

/// Draws frames on one device.
#[derive(Debug)]
pub struct Renderer {}

impl Renderer {
    /// A renderer for a device with at least WebGL2's limits.
    pub fn new(_device: &wgpu::Device) -> Self {
        Self {}
    }

    /// Records the drawing of a frame, `alpha` of the way from its previous poses to its current.
    pub fn render(
        &mut self,
        _device: &wgpu::Device,
        _queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        frame: &Frame,
        _alpha: f32,
    ) -> RenderStats {
        let _ = (target.format, target.size, target.logical_size);
        let [r, g, b] = [frame.background.r, frame.background.g, frame.background.b]
            .map(|channel| f64::from(channel) / 255.0);
        let clear = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        let load = if target.clear { clear } else { wgpu::LoadOp::Load };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        RenderStats::default()
    }
}
