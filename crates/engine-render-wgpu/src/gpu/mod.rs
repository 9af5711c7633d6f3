//! Draws a packed frame.

mod pages;
mod pipelines;
mod resources;
mod scene;

use std::fmt;

use engine_core::{Color, Frame, Vec2};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use crate::Target;
use crate::layer::{Batch, Layer};
use pages::Pages;
use pipelines::{Pipelines, Shader};
use scene::Scene;

const CANVAS_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// What drawing one frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Draw calls for the frame's content. The passes that an `Srgb` or float target adds are not
    /// counted.
    pub draw_calls: u32,
    /// Sprites, shapes and glyphs that were not culled.
    pub quads: u32,
    /// Bytes of quads, outlines and images sent to the GPU. Drawing a frame again sends none.
    pub uploaded_bytes: u64,
}

/// Draws frames on one device. See the [crate's example](crate).
///
/// It holds nothing that a frame cannot give it again: when a device is lost, make another
/// renderer on the new one and carry on.
pub struct Renderer {
    pipelines: Pipelines,
    scene: Scene,
    pages: Pages,
    /// Stands in for a target that would blend in linear light.
    canvas: Option<TextureView>,
}

impl Renderer {
    /// A renderer for a device that has at least WebGL2's limits. It needs no features.
    pub fn new(device: &Device) -> Self {
        let pipelines = Pipelines::new(device);
        let scene = Scene::new(device, &pipelines.scene);
        Self { pipelines, scene, pages: Pages::default(), canvas: None }
    }

    /// Records the drawing of a frame that [`pack`](crate::pack()) filled, `alpha` of the way from
    /// its previous poses (0) to its current ones (1).
    ///
    /// Some of its data goes through the queue, so submit the encoder before it draws again.
    /// Two pictures in one submission need two renderers.
    pub fn render(
        &mut self,
        device: &Device,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        target: &Target,
        frame: &Frame,
        alpha: f32,
    ) -> RenderStats {
        let mut stats = RenderStats::default();
        if target.size.min_element() == 0 {
            return stats;
        }
        let mut batches: &[Batch] = &[];
        if let Some(layer) = frame.layer::<Layer>() {
            let screen = target.logical_size.unwrap_or(layer.screen);
            if screen.is_finite() && screen.cmpgt(Vec2::ZERO).all() {
                let alpha = if alpha.is_nan() { 1.0 } else { alpha.clamp(0.0, 1.0) };
                self.scene.set_view(queue, frame.view(alpha, screen), target.size.as_vec2(), alpha);
                let texels = self.pages.update(device, queue, &self.pipelines.pages, &layer.atlas);
                let bytes = self.scene.update(device, queue, encoder, &self.pipelines.scene, layer);
                batches = &layer.batches;
                stats.uploaded_bytes = texels * 4 + bytes;
                stats.draw_calls = batches.len() as u32;
                stats.quads = layer.quads.len() as u32;
            }
        }

        let background = target.clear.then(|| premultiplied(frame.background));
        if !holds_linear_light(target.format) {
            self.canvas = None;
            let pass = resources::pass(encoder, target.view, background);
            self.draw(device, pass, target.format, batches);
            return stats;
        }

        let canvas = self.canvas(device, target);
        let readable = target.view.texture().usage().contains(TextureUsages::TEXTURE_BINDING);
        let (clear, finish) = match background {
            Some(_) => (background, Shader::Decode),
            None if readable => (None, Shader::Decode),
            None => (Some(wgpu::Color::TRANSPARENT), Shader::DecodeOver),
        };
        if clear.is_none() {
            self.convert(device, encoder, Shader::Encode, target.view, (&canvas, CANVAS_FORMAT));
        }
        self.draw(device, resources::pass(encoder, &canvas, clear), CANVAS_FORMAT, batches);
        self.convert(device, encoder, finish, &canvas, (target.view, target.format));
        stats
    }

    fn draw(
        &mut self,
        device: &Device,
        mut pass: wgpu::RenderPass,
        format: TextureFormat,
        batches: &[Batch],
    ) {
        pass.set_bind_group(0, &self.scene.group, &[]);
        pass.set_vertex_buffer(0, self.scene.quads.slice(..));
        for batch in batches {
            let shader = if batch.shapes { Shader::Shapes } else { Shader::Sprites };
            pass.set_pipeline(self.pipelines.get(device, shader, format));
            pass.set_bind_group(
                1,
                &self.pages.textures[batch.texture.unwrap_or(0) as usize].1,
                &[],
            );
            pass.draw(0..4, batch.quads.clone());
        }
    }

    fn canvas(&mut self, device: &Device, &Target { size, .. }: &Target) -> TextureView {
        self.canvas.take_if(|old| (old.texture().width(), old.texture().height()) != size.into());
        let usage = TextureUsages::RENDER_ATTACHMENT;
        let make = || resources::texture(device, "canvas", size, None, CANVAS_FORMAT, usage);
        self.canvas.get_or_insert_with(make).clone()
    }

    fn convert(
        &mut self,
        device: &Device,
        encoder: &mut CommandEncoder,
        shader: Shader,
        from: &TextureView,
        (to, format): (&TextureView, TextureFormat),
    ) {
        let picture = [wgpu::BindingResource::TextureView(from)];
        let clear = (shader != Shader::DecodeOver).then_some(wgpu::Color::TRANSPARENT);
        let mut pass = resources::pass(encoder, to, clear);
        pass.set_bind_group(0, &resources::group(device, &self.pipelines.picture, picture), &[]);
        pass.set_pipeline(self.pipelines.get(device, shader, format));
        pass.draw(0..4, 0..1);
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}

/// The GPU blends such a target's values as light, but 2D art is blended as sRGB values.
fn holds_linear_light(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.has_srgb_suffix() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}

fn premultiplied(Color { r, g, b, a }: Color) -> wgpu::Color {
    let [r, g, b, a] = [r, g, b, a].map(|channel| f64::from(channel) / 255.0);
    wgpu::Color { r: r * a, g: g * a, b: b * a, a }
}
