//! Draws a packed frame.

mod custom;
mod maps;
mod pages;
mod painter;
mod pipelines;
mod post;
mod resources;
mod scene;
mod sight;

use std::fmt;

use engine_core::{Color, Frame, Rect, Vec2};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use crate::Target;
use crate::layer::Layer;
use maps::Maps;
use pages::Pages;
use painter::{Painter, Part};
use pipelines::{Pipelines, Shader};
use post::{Output, Post, Setting};
use scene::Scene;
use sight::Sight;

const CANVAS_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// What drawing one frame took, and what the renderer then held on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Draw calls for the frame's content. Those for cameras' bars and backgrounds, effects and the
    /// passes that an `Srgb` or float target adds are not counted.
    pub draw_calls: u32,
    /// Passes for effects, of one draw call each. Most of a bloom's are over a few pixels.
    pub effect_passes: u32,
    /// Sprites, shapes and glyphs that were not culled.
    pub quads: u32,
    /// Tiles of maps that were not culled.
    pub tiles: u32,
    /// Bytes of quads, outlines, images and chunks sent to the GPU. Drawing a frame again sends
    /// none.
    pub uploaded_bytes: u64,
    /// The images that it holds.
    pub images: u32,
    /// The pages of 2048×2048 texels that it holds for them.
    pub pages: u32,
    /// The chunks of maps that it holds, each in a buffer.
    pub chunks: u32,
    /// The size of all its textures and buffers, apart from those that uploads pass through.
    pub held_bytes: u64,
}

/// Draws frames on one device. See the [crate's example](crate).
///
/// It holds nothing that a frame cannot give it again: when a device is lost, make another
/// renderer on the new one and carry on.
pub struct Renderer {
    pipelines: Pipelines,
    scene: Scene,
    pages: Pages,
    maps: Maps,
    /// Stands in for a target that would blend in linear light.
    canvas: Option<TextureView>,
    /// From the first frame that has an effect.
    post: Option<Post>,
}

/// One frame, and the texture that it is blended in: the target or its stand-in.
struct Job<'a> {
    device: &'a Device,
    queue: &'a Queue,
    layer: &'a Layer,
    sight: &'a Sight,
    view: &'a TextureView,
    format: TextureFormat,
    /// Nothing if the view's picture is kept.
    clear: Option<wgpu::Color>,
    /// Nothing for an overlay.
    background: Option<wgpu::Color>,
}

impl Renderer {
    /// A renderer for a device that has at least WebGL2's limits. It needs no features.
    pub fn new(device: &Device) -> Self {
        let pipelines = Pipelines::new(device);
        let scene = Scene::new(device, &pipelines.scene);
        Self {
            pipelines,
            scene,
            pages: Pages::default(),
            maps: Maps::default(),
            canvas: None,
            post: None,
        }
    }

    /// Records the drawing of a frame that a [connected](crate::connect) loop filled, `alpha` of the way from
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
        let content = frame.layer::<Layer>().and_then(|layer| {
            let screen = target.logical_size.unwrap_or(layer.screen);
            let has_area = screen.is_finite() && screen.cmpgt(Vec2::ZERO).all();
            has_area.then(|| (layer, Sight::new(frame, alpha, screen, target.size)))
        });
        if let Some((layer, sight)) = &content {
            let Self { pipelines, scene, pages, maps, .. } = self;
            scene.set_views(queue, sight);
            maps.place(device, queue, &pipelines.sheet, &layer.scenery.sheets, sight);
            stats.uploaded_bytes = pages.update(device, queue, &pipelines.pages, &layer.atlas) * 4
                + scene.update(device, queue, encoder, &pipelines.scene, layer)
                + maps.update(device, queue, layer);
            stats.quads = layer.drawn_quads();
            stats.tiles = layer.scenery.meshes.iter().map(|mesh| mesh.tiles.len() as u32).sum();
        }

        let background = target.clear.then(|| premultiplied(frame.background));
        let mut draw = |renderer: &mut Self, encoder: &mut _, (view, format), clear| {
            let Some((layer, sight)) = &content else {
                return drop(resources::pass(encoder, view, clear));
            };
            let job = Job { device, queue, layer, sight, view, format, clear, background };
            (stats.draw_calls, stats.effect_passes) = renderer.draw(encoder, &job);
        };
        let canvas = holds_linear_light(target.format).then(|| self.canvas(device, target));
        if let Some(canvas) = &canvas {
            let readable = target.view.texture().usage().contains(TextureUsages::TEXTURE_BINDING);
            let (clear, finish) = match background {
                Some(_) => (background, Shader::Decode),
                None if readable => (None, Shader::Decode),
                None => (Some(wgpu::Color::TRANSPARENT), Shader::DecodeOver),
            };
            if clear.is_none() {
                self.convert(device, encoder, Shader::Encode, target.view, (canvas, CANVAS_FORMAT));
            }
            draw(self, encoder, (canvas, CANVAS_FORMAT), clear);
            self.convert(device, encoder, finish, canvas, (target.view, target.format));
        } else {
            self.canvas = None;
            draw(self, encoder, (target.view, target.format), background);
        }

        let canvas = self.canvas.as_ref().map_or(0, |view| resources::bytes(view.texture()));
        let between = canvas + self.post.as_ref().map_or(0, Post::bytes);
        RenderStats {
            images: self.pages.images(),
            pages: self.pages.count(),
            chunks: self.maps.chunks(),
            held_bytes: self.pages.bytes() + self.scene.bytes() + self.maps.bytes() + between,
            ..stats
        }
    }

    /// Draws the world, its effects and what is over them. Returns the draw calls and the passes
    /// of effects.
    fn draw(&mut self, encoder: &mut CommandEncoder, job: &Job) -> (u32, u32) {
        let &Job { device, queue, layer, sight, view, format, clear, background } = job;
        let paint = |renderer: &mut Self, pass: wgpu::RenderPass, format, part| {
            let painter = Painter::new(renderer, device, pass.forget_lifetime(), format, layer);
            painter.paint(sight, background.is_some(), part)
        };
        let Rect { min, max } = sight.picture();
        let picture = Rect { min: min.max(Vec2::ZERO), max: max.min(sight.size) };
        if !layer.look.is_on() || picture.size().min_element() < 1.0 {
            self.post.iter_mut().for_each(Post::rest);
            return (paint(self, resources::pass(encoder, view, clear), format, Part::All), 0);
        }

        let mut post = self.post.take().unwrap_or_else(|| Post::new(device));
        let world = post.world(&layer.look, sight.size.as_uvec2());
        let (pass, world_format, clear) = match &world {
            Some(world) => {
                let background = background.or(Some(wgpu::Color::TRANSPARENT));
                (resources::pass(encoder, world, background), CANVAS_FORMAT, clear)
            }
            None => (resources::pass(encoder, view, clear), format, None),
        };
        let calls = paint(self, pass, world_format, Part::World);
        let scale = sight.panes()[Sight::SCREEN].scale.y;
        let output = Output { format, blends: clear.is_none() };
        let setting = Setting { look: &layer.look, picture, scale, alpha: sight.alpha, output };
        let (last, passes) = post.record(queue, encoder, &setting);
        self.post = Some(post);
        let mut pass = resources::pass(encoder, view, clear);
        last.draw(&mut pass, picture);
        (calls + paint(self, pass, format, Part::Over), passes)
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
