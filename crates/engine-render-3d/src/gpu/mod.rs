//! Draws a planned frame.

mod attachments;
mod meshes;
mod pipelines;
mod resources;
mod streams;
mod texels;
mod textures;

use std::fmt;

use engine_core::{Frame, Rect, UVec2};
use wgpu::{CommandEncoder, Device, LoadOp, Queue, RenderPass, TextureFormat, TextureView};

use crate::layer::{Batch, Layer};
use crate::plan::{Call, Plan, Shot};
use attachments::Attachments;
use meshes::Meshes;
use pipelines::{Pipelines, Screen, Variant};
use streams::Streams;
use textures::Textures;

/// The texture that a frame is drawn into.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Target<'a> {
    view: &'a TextureView,
    format: TextureFormat,
    size: UVec2,
}

impl<'a> Target<'a> {
    /// A view of `size` physical pixels, all of which are replaced. `format` is the view's own, and
    /// every format gives the same colours. It must not be multisampled.
    pub fn new(view: &'a TextureView, format: TextureFormat, size: UVec2) -> Self {
        Self { view, format, size }
    }
}

/// What drawing one frame took, and what the renderer then held on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Draw calls for what the cameras see. The sky and the copy to the target are not counted.
    pub draw_calls: u32,
    /// Those for what the sun sees.
    pub shadow_draw_calls: u32,
    /// The parts of models that the cameras see.
    pub instances: u32,
    /// Their triangles.
    pub triangles: u64,
    /// Bytes of meshes and textures sent to the GPU. Each is sent once, when it is first seen.
    pub uploaded_bytes: u64,
    /// The meshes that it holds.
    pub meshes: u32,
    /// The textures that it holds for maps.
    pub textures: u32,
    /// The size of all its textures and buffers, apart from those that uploads pass through.
    pub held_bytes: u64,
}

/// Draws frames on one device. See the [crate's example](crate).
///
/// It holds nothing that a frame cannot give it again: when a device is lost, make another
/// renderer on the new one and carry on.
pub struct Renderer {
    plan: Plan,
    pipelines: Pipelines,
    attachments: Attachments,
    streams: Streams,
    meshes: Meshes,
    textures: Textures,
    /// What each of the layer's batches is drawn with, if it is in view.
    bound: Vec<Option<(meshes::Buffers, wgpu::BindGroup)>>,
}

impl Renderer {
    /// A renderer for a device that has at least WebGL2's limits. It needs no features.
    pub fn new(device: &Device) -> Self {
        let pipelines = Pipelines::new(device);
        Self {
            plan: Plan::default(),
            attachments: Attachments::new(device, &pipelines.layouts),
            streams: Streams::new(device, &pipelines.layouts),
            meshes: Meshes::default(),
            textures: Textures::new(device),
            bound: Vec::new(),
            pipelines,
        }
    }

    /// Records the drawing of a frame that a [connected](crate::connect) loop filled, `alpha` of the
    /// way from its previous poses (0) to its current ones (1). One with no
    /// [scene](crate::has_scene) gives its background.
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
        let nothing = Layer::default();
        let layer = frame.layer::<Layer>().unwrap_or(&nothing);
        let shadow_size =
            layer.environment.shadow_size.min(device.limits().max_texture_dimension_2d);
        let alpha = if alpha.is_nan() { 1.0 } else { alpha.clamp(0.0, 1.0) };
        self.plan.fill(frame, alpha, target.size, shadow_size);
        let has_sun = self.plan.shots.iter().any(|shot| shot.shadows.is_some());
        let layouts = &self.pipelines.layouts;
        self.attachments.fit(device, layouts, target.size, layer.environment.msaa);
        self.attachments.fit_shadows(device, layouts, if has_sun { shadow_size } else { 1 });
        self.streams.write(device, queue, layouts, &self.plan);
        self.streams.write_instances(device, encoder, &self.plan);
        stats.uploaded_bytes = self.bind(device, queue, encoder, layer);

        let light = frame.background.to_linear();
        let [r, g, b, a] = (light.with_w(1.0) * light.w).to_array().map(f64::from);
        let background = LoadOp::Clear(wgpu::Color { r, g, b, a });
        let shots = std::mem::take(&mut self.plan.shots);
        for (place, shot) in shots.iter().enumerate() {
            let load = if place == 0 { background } else { LoadOp::Load };
            let job = Job { device, layer, place, shot };
            self.cast_shadows(encoder, &job, &mut stats);
            let pass = self.attachments.pass(encoder, load, place + 1 == shots.len());
            self.draw_view(pass.forget_lifetime(), &job, &mut stats);
        }
        if shots.is_empty() {
            drop(self.attachments.pass(encoder, background, true));
        }
        self.plan.shots = shots;

        let step = if holds_linear_light(target.format) { Screen::Copy } else { Screen::Encode };
        self.pipelines.copy(
            device,
            encoder,
            step,
            self.attachments.picture(),
            (target.view, target.format),
        );
        self.holding(stats)
    }

    /// Frees the meshes and textures that the game has let go of, as [`Renderer::render`] does. Call
    /// it in its place for a frame that has no [scene](crate::has_scene).
    pub fn idle(&mut self) -> RenderStats {
        self.bound.clear();
        self.meshes.sweep();
        self.textures.sweep();
        self.holding(RenderStats::default())
    }

    fn holding(&self, stats: RenderStats) -> RenderStats {
        let held = [
            self.attachments.bytes(),
            self.streams.bytes(),
            self.meshes.bytes(),
            self.textures.bytes(),
        ];
        let (meshes, textures) = (self.meshes.count(), self.textures.count());
        RenderStats { meshes, textures, held_bytes: held.iter().sum(), ..stats }
    }

    /// Uploads what is seen for the first time, frees what the game has let go of, and returns the
    /// bytes that it sent.
    fn bind(
        &mut self,
        device: &Device,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        layer: &Layer,
    ) -> u64 {
        let Self { plan, pipelines, meshes, textures, bound, .. } = self;
        meshes.sweep();
        textures.sweep();
        let before = meshes.bytes() + textures.bytes();
        bound.clear();
        bound.resize(layer.batches.len(), None);
        for call in &plan.calls {
            let batch = &layer.batches[call.batch as usize];
            bound[call.batch as usize].get_or_insert_with(|| {
                (
                    meshes.get(device, queue, &batch.mesh),
                    textures.get(device, queue, encoder, pipelines, batch),
                )
            });
        }
        meshes.bytes() + textures.bytes() - before
    }

    fn cast_shadows(&mut self, encoder: &mut CommandEncoder, job: &Job, stats: &mut RenderStats) {
        let Some(calls) = job.shot.shadows.clone() else { return };
        let mut pass = self.attachments.shadow_pass(encoder);
        self.streams.bind(&mut pass, job.place);
        stats.shadow_draw_calls += calls.len() as u32;
        self.draw_calls(&mut pass, job, calls, Variant::for_sun);
    }

    fn draw_view(&mut self, mut pass: RenderPass, job: &Job, stats: &mut RenderStats) {
        let (&Job { device, layer, place, shot }, samples) = (job, self.attachments.samples());
        let Rect { min, max } = shot.area;
        pass.set_scissor_rect(
            min.x as u32,
            min.y as u32,
            (max.x - min.x) as u32,
            (max.y - min.y) as u32,
        );
        self.streams.bind(&mut pass, place);
        pass.set_bind_group(2, self.attachments.shadows(), &[]);
        let variant = |batch: &Batch, mirrored| Variant::for_camera(batch, mirrored, samples);
        self.draw_calls(&mut pass, job, shot.solid.clone(), variant);
        // After what is solid, so that it is worked out only where it shows. A camera in front of
        // another has its background drawn so too.
        if !shot.is_overlay && (layer.environment.sky.is_some() || place > 0) {
            pass.set_pipeline(self.pipelines.screen(
                device,
                Screen::Sky(samples),
                attachments::COLOR,
            ));
            pass.draw(0..3, 0..1);
        }
        self.draw_calls(&mut pass, job, shot.blended.clone(), variant);
        // OpenGL resolves only the samples that the last scissor lets through.
        let size = self.attachments.size();
        pass.set_scissor_rect(0, 0, size.x, size.y);
        for call in &self.plan.calls[shot.solid.start..shot.blended.end] {
            let triangles = layer.batches[call.batch as usize].mesh.indices().len() as u64 / 3;
            stats.draw_calls += 1;
            stats.instances += call.instances.len() as u32;
            stats.triangles += triangles * call.instances.len() as u64;
        }
    }

    fn draw_calls(
        &mut self,
        pass: &mut RenderPass,
        job: &Job,
        calls: std::ops::Range<usize>,
        variant: impl Fn(&Batch, bool) -> Variant,
    ) {
        let mut last = None;
        for Call { batch, mirrored, instances } in &self.plan.calls[calls] {
            let Some((buffers, maps)) = &self.bound[*batch as usize] else { continue };
            let variant = variant(&job.layer.batches[*batch as usize], *mirrored);
            if last.replace(variant) != Some(variant) {
                pass.set_pipeline(self.pipelines.model(job.device, variant));
            }
            pass.set_bind_group(1, maps, &[]);
            buffers.draw(pass, instances.clone());
        }
    }
}

/// One camera of one frame.
struct Job<'a> {
    device: &'a Device,
    layer: &'a Layer,
    place: usize,
    shot: &'a Shot,
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}

fn holds_linear_light(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.has_srgb_suffix() || [Rgba16Float, Rgba32Float, Rg11b10Ufloat].contains(&format)
}
