//! The textures that are drawn into: the picture, its samples, its depth, and the sun's.
//!
//! The picture is always ours, and in sRGB, so that blending and the resolving of samples are in
//! linear light whatever the target's format.

use engine_core::UVec2;
use wgpu::{BindGroup, BindingResource, CommandEncoder, Device, LoadOp, RenderPass, StoreOp};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::pipelines::Layouts;
use super::resources::{bytes, flat, group, view};

pub(super) const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The one count above 1 that every device has.
const SAMPLES: u32 = 4;

pub(super) struct Attachments {
    picture: (TextureView, BindGroup),
    samples: Option<TextureView>,
    depth: TextureView,
    shadows: (TextureView, BindGroup),
}

fn size_of(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

fn attachment(
    device: &Device,
    label: &'static str,
    size: UVec2,
    format: TextureFormat,
    sample_count: u32,
) -> TextureView {
    let plain = flat(label, size, format, TextureUsages::RENDER_ATTACHMENT);
    view(device, &wgpu::TextureDescriptor { sample_count, ..plain })
}

/// One that is drawn into and then read.
fn readable(
    device: &Device,
    (label, size, format): (&'static str, UVec2, TextureFormat),
    layout: &wgpu::BindGroupLayout,
    sampler: &wgpu::Sampler,
) -> (TextureView, BindGroup) {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let view = view(device, &flat(label, size, format, usage));
    let group = group(
        device,
        layout,
        [BindingResource::TextureView(&view), BindingResource::Sampler(sampler)],
    );
    (view, group)
}

fn picture(device: &Device, layouts: &Layouts, size: UVec2) -> (TextureView, BindGroup) {
    readable(device, ("3D picture", size, COLOR), &layouts.picture, &layouts.exact)
}

fn shadows(device: &Device, layouts: &Layouts, side: u32) -> (TextureView, BindGroup) {
    readable(device, ("shadows", UVec2::splat(side), DEPTH), &layouts.shadows, &layouts.comparing)
}

impl Attachments {
    pub(super) fn new(device: &Device, layouts: &Layouts) -> Self {
        Self {
            picture: picture(device, layouts, UVec2::ONE),
            samples: None,
            depth: attachment(device, "depth", UVec2::ONE, DEPTH, 1),
            shadows: shadows(device, layouts, 1),
        }
    }

    pub(super) fn fit(&mut self, device: &Device, layouts: &Layouts, size: UVec2, msaa: bool) {
        if self.size() != size || self.samples.is_some() != msaa {
            self.picture = picture(device, layouts, size);
            self.samples = msaa.then(|| attachment(device, "samples", size, COLOR, SAMPLES));
            self.depth = attachment(device, "depth", size, DEPTH, self.samples());
        }
    }

    pub(super) fn fit_shadows(&mut self, device: &Device, layouts: &Layouts, side: u32) {
        if size_of(&self.shadows.0).x != side {
            self.shadows = shadows(device, layouts, side);
        }
    }

    pub(super) fn size(&self) -> UVec2 {
        size_of(&self.depth)
    }

    pub(super) fn samples(&self) -> u32 {
        if self.samples.is_some() { SAMPLES } else { 1 }
    }

    pub(super) fn picture(&self) -> &BindGroup {
        &self.picture.1
    }

    pub(super) fn shadows(&self) -> &BindGroup {
        &self.shadows.1
    }

    pub(super) fn bytes(&self) -> u64 {
        [&self.picture.0, &self.depth, &self.shadows.0]
            .into_iter()
            .chain(&self.samples)
            .map(bytes)
            .sum()
    }

    /// A camera's. Depth and samples that nothing needs again are dropped, so a phone's GPU never
    /// writes them to memory.
    pub(super) fn pass<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        load: LoadOp<wgpu::Color>,
        is_last: bool,
    ) -> RenderPass<'a> {
        let resolves = is_last && self.samples.is_some();
        let color = wgpu::RenderPassColorAttachment {
            view: self.samples.as_ref().unwrap_or(&self.picture.0),
            depth_slice: None,
            resolve_target: resolves.then_some(&self.picture.0),
            ops: wgpu::Operations {
                load,
                store: if resolves { StoreOp::Discard } else { StoreOp::Store },
            },
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("3D"),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth(&self.depth, 0.0, StoreOp::Discard),
            ..Default::default()
        })
    }

    pub(super) fn shadow_pass(&self, encoder: &mut CommandEncoder) -> RenderPass<'static> {
        let depth_stencil_attachment = depth(&self.shadows.0, 1.0, StoreOp::Store);
        let pass = wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment,
            ..Default::default()
        };
        encoder.begin_render_pass(&pass).forget_lifetime()
    }
}

fn depth(
    view: &TextureView,
    far: f32,
    store: StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(far), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
