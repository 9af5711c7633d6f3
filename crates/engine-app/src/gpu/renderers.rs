//! The renderers that the features bring, which know nothing of each other: 3D first, and 2D over it.

use engine_core::{Frame, GameLoop, Vec2, uvec2};
use engine_render_wgpu::{Renderer, Target};
use wgpu::{Device, Queue, Texture};

/// Has a loop fill the layer of each.
pub(crate) fn connect(game_loop: &mut GameLoop) {
    #[cfg(feature = "render-3d")]
    engine_render_3d::connect(game_loop);
    engine_render_wgpu::connect(game_loop);
}

/// What each took to draw a frame.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "inspector"), expect(dead_code))]
pub(crate) struct Stats {
    pub(crate) flat: engine_render_wgpu::RenderStats,
    #[cfg(feature = "render-3d")]
    pub(crate) scene: Option<engine_render_3d::RenderStats>,
}

pub(super) struct Renderers {
    flat: Renderer,
    /// From the first frame that has a 3D scene.
    #[cfg(feature = "render-3d")]
    scene: Option<engine_render_3d::Renderer>,
}

impl Renderers {
    pub(super) fn new(device: &Device) -> Self {
        Self {
            flat: Renderer::new(device),
            #[cfg(feature = "render-3d")]
            scene: None,
        }
    }

    pub(super) fn draw(
        &mut self,
        device: &Device,
        queue: &Queue,
        texture: &Texture,
        logical: Vec2,
        frame: &Frame,
        alpha: f32,
    ) -> Stats {
        let view = texture.create_view(&Default::default());
        let (format, size) = (texture.format(), uvec2(texture.width(), texture.height()));
        let target = Target::new(&view, format, size).logical_size(logical);
        let mut encoder = device.create_command_encoder(&Default::default());
        #[cfg(feature = "render-3d")]
        let scene = engine_render_3d::has_scene(frame).then(|| {
            let renderer =
                self.scene.get_or_insert_with(|| engine_render_3d::Renderer::new(device));
            let target = engine_render_3d::Target::new(&view, format, size);
            renderer.render(device, queue, &mut encoder, &target, frame, alpha)
        });
        #[cfg(feature = "render-3d")]
        let target = if scene.is_some() {
            target.overlay()
        } else {
            self.scene.as_mut().map(engine_render_3d::Renderer::idle);
            target
        };
        let flat = self.flat.render(device, queue, &mut encoder, &target, frame, alpha);
        queue.submit([encoder.finish()]);
        Stats {
            flat,
            #[cfg(feature = "render-3d")]
            scene,
        }
    }
}
