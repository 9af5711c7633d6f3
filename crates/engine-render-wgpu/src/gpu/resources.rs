//! Short ways to make wgpu's objects, with the settings that are the same throughout.

use engine_core::UVec2;
use wgpu::{BindingResource, BindingType, Device, TextureFormat, TextureUsages};

/// A texture that shaders read. With `layers` it is an array, even of one.
pub(super) fn texture(
    device: &Device,
    label: &str,
    size: UVec2,
    layers: Option<u32>,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let dimension = layers.map(|_| wgpu::TextureViewDimension::D2Array);
    let depth_or_array_layers = layers.unwrap_or(1);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: dimension,
    });
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// The size of a texture's texels, without what a driver adds.
pub(super) fn bytes(texture: &wgpu::Texture) -> u64 {
    texture.format().theoretical_memory_footprint(texture.size())
}

pub(super) fn buffer(
    device: &Device,
    label: &str,
    size: usize,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

pub(super) fn texture_binding(
    view_dimension: wgpu::TextureViewDimension,
    filterable: bool,
) -> BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// Bindings are numbered from 0.
pub(super) fn group_layout<const N: usize>(
    device: &Device,
    bindings: [BindingType; N],
) -> wgpu::BindGroupLayout {
    let entries: [_; N] = std::array::from_fn(|index| wgpu::BindGroupLayoutEntry {
        binding: index as u32,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty: bindings[index],
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub(super) fn group<const N: usize>(
    device: &Device,
    layout: &wgpu::BindGroupLayout,
    resources: [BindingResource; N],
) -> wgpu::BindGroup {
    let entries: [_; N] = std::array::from_fn(|index| wgpu::BindGroupEntry {
        binding: index as u32,
        resource: resources[index].clone(),
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A pass that clears the view to a colour, or else keeps what it holds.
pub(super) fn pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("2D"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}
