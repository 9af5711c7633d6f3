//! Short ways to make wgpu's objects, with the settings that are the same throughout.

use engine_core::UVec2;
use wgpu::{BindGroup, BindGroupLayout, BindingResource, Device, TextureFormat, TextureUsages};

/// One that has no mipmaps, and one sample a texel.
pub(super) fn flat(
    label: &'static str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        format,
        usage,
        dimension: wgpu::TextureDimension::D2,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub(super) fn view(device: &Device, descriptor: &wgpu::TextureDescriptor) -> wgpu::TextureView {
    device.create_texture(descriptor).create_view(&Default::default())
}

/// The size of all of its texels, without what a driver adds.
pub(super) fn bytes(view: &wgpu::TextureView) -> u64 {
    let texture = view.texture();
    let level = |level| texture.size().mip_level_size(level, texture.dimension());
    let levels = (0..texture.mip_level_count())
        .map(|it| texture.format().theoretical_memory_footprint(level(it)));
    levels.sum::<u64>() * u64::from(texture.sample_count())
}

pub(super) fn buffer(
    device: &Device,
    label: &str,
    bytes: usize,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let (label, usage) = (Some(label), usage | wgpu::BufferUsages::COPY_DST);
    device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size: bytes as u64,
        usage,
        mapped_at_creation: false,
    })
}

/// Bindings are numbered from 0.
pub(super) fn group<'a>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> BindGroup {
    let entries =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &Vec::from_iter(entries),
    })
}

/// Replaces the top rows of a texture, with no padding between them.
pub(super) fn write_rows(queue: &wgpu::Queue, texture: &wgpu::Texture, rows: u32, bytes: &[u8]) {
    let bytes_per_row = Some(bytes.len() as u32 / rows);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    queue.write_texture(
        texture.as_image_copy(),
        bytes,
        layout,
        wgpu::Extent3d { height: rows, ..texture.size() },
    );
}
