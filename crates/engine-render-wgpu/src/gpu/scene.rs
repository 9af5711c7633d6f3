//! A layer's quads and records, and the camera, on the GPU.

use engine_core::{Frame, PixelGrid, Rect, ScreenView, UVec2, Vec2, uvec2, vec2};
use wgpu::util::StagingBelt;
use wgpu::{BindGroupLayout, BindingResource, BufferUsages, CommandEncoder, Device, Queue};

use super::resources;
use crate::layer::{Layer, Quad, RECORDS_PER_ROW, Record};

/// As `View` in `quad.wgsl`.
type ViewUniform = [[f32; 2]; 10];

/// A frame's camera at one alpha, on one target.
pub(super) struct Sight {
    pub(super) view: ScreenView,
    /// The camera's position a tick ago and now.
    pub(super) centers: [Vec2; 2],
    pub(super) grid: Option<PixelGrid>,
    /// In physical pixels.
    pub(super) size: Vec2,
    pub(super) alpha: f32,
}

impl Sight {
    pub(super) fn new(frame: &Frame, alpha: f32, logical: Vec2, physical: UVec2) -> Self {
        let alpha = if alpha.is_nan() { 1.0 } else { alpha.clamp(0.0, 1.0) };
        let view = frame.view(alpha, logical);
        let centers = [0.0, 1.0].map(|alpha| frame.view(alpha, logical).center);
        let grid = view.on_display(physical).pixel_grid();
        Self { view, centers, grid, size: physical.as_vec2(), alpha }
    }

    /// The part of the target that the game is drawn in. It may reach past the edges.
    pub(super) fn picture(&self) -> Rect {
        self.grid.map_or(Rect { min: Vec2::ZERO, max: self.size }, |grid| grid.picture)
    }
}

pub(super) struct Scene {
    pub(super) quads: wgpu::Buffer,
    pub(super) group: wgpu::BindGroup,
    /// The queue would map fresh memory for every frame's quads, which costs more than the copy.
    belt: StagingBelt,
    view: wgpu::Buffer,
    sampler: wgpu::Sampler,
    records: wgpu::TextureView,
    /// Of the layer that they hold.
    stamp: u64,
}

impl Scene {
    pub(super) fn new(device: &Device, layout: &BindGroupLayout) -> Self {
        let view =
            resources::buffer(device, "view", size_of::<ViewUniform>(), BufferUsages::UNIFORM);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            lod_max_clamp: 0.0,
            ..Default::default()
        });
        let records = records_texture(device, 1);
        let group = group(device, layout, &view, &sampler, &records);
        let (quads, belt) = quads_buffer(device, 1);
        Self { quads, belt, group, view, sampler, records, stamp: 0 }
    }

    pub(super) fn set_view(&self, queue: &Queue, sight: &Sight) {
        let &Sight { view, centers: [from, to], grid, size, alpha } = sight;
        let picture = sight.picture();
        let density = picture.size() / view.on_screen_size();
        let snaps = grid.is_some() && view.rotation == 0.0;
        let uniform: ViewUniform = [
            view.center,
            to - from,
            Vec2::from_angle(-view.rotation),
            size,
            grid.map_or(size * 0.5, |grid| grid.center),
            picture.min,
            density,
            grid.map_or(density * view.zoom, |grid| Vec2::splat(grid.scale)),
            vec2(1.0 - alpha, snaps.into()),
            Vec2::ZERO,
        ]
        .map(Into::into);
        queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&uniform));
    }

    /// Returns the bytes uploaded: none when the same layer is drawn again.
    pub(super) fn update(
        &mut self,
        device: &Device,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        layout: &BindGroupLayout,
        layer: &Layer,
    ) -> u64 {
        if std::mem::replace(&mut self.stamp, layer.stamp) == layer.stamp {
            return 0;
        }
        self.write_quads(device, encoder, layer);
        self.write_records(device, queue, layout, &layer.records);
        (size_of_val(&layer.quads[..]) + size_of_val(&layer.records[..])) as u64
    }

    /// The size of its buffers and its texture.
    pub(super) fn bytes(&self) -> u64 {
        self.quads.size() + self.view.size() + resources::bytes(self.records.texture())
    }

    fn write_quads(&mut self, device: &Device, encoder: &mut CommandEncoder, layer: &Layer) {
        let Layer { quads, order, .. } = layer;
        let Some(size) = wgpu::BufferSize::new(size_of_val(&quads[..]) as u64) else { return };
        if self.quads.size() < size.get() {
            (self.quads, self.belt) = quads_buffer(device, quads.len().next_power_of_two());
        }
        let room = self.belt.allocate(size, wgpu::BufferSize::MIN);
        // It fails only on a device that is lost or out of memory, which wgpu reports itself.
        let Ok(mut staging) = room.get_mapped_range_mut() else { return };
        encoder.copy_buffer_to_buffer(room.buffer(), room.offset(), &self.quads, 0, size.get());
        if order.is_empty() {
            staging.copy_from_slice(bytemuck::cast_slice(quads));
        } else {
            let (slots, _) = staging.slice(..).into_chunks::<{ size_of::<Quad>() }>();
            slots.write_iter(order.iter().map(|&index| bytemuck::cast(quads[index as usize])));
        }
        drop(staging);
        self.belt.finish_and_recall_on_submit(encoder);
    }

    fn write_records(
        &mut self,
        device: &Device,
        queue: &Queue,
        layout: &BindGroupLayout,
        records: &[Record],
    ) {
        let (width, height) = (RECORDS_PER_ROW as u32, (records.len() / RECORDS_PER_ROW) as u32);
        if height == 0 {
            return;
        }
        if self.records.texture().height() < height {
            self.records = records_texture(device, height.next_power_of_two());
            self.group = group(device, layout, &self.view, &self.sampler, &self.records);
        }
        let bytes_per_row = Some(width * size_of::<Record>() as u32);
        queue.write_texture(
            self.records.texture().as_image_copy(),
            bytemuck::cast_slice(records),
            wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

fn quads_buffer(device: &Device, count: usize) -> (wgpu::Buffer, StagingBelt) {
    let size = count * size_of::<Quad>();
    let buffer = resources::buffer(device, "quads", size, BufferUsages::VERTEX);
    (buffer, StagingBelt::new(device.clone(), size as u64))
}

/// A texture, because WebGL2 has no storage buffers.
fn records_texture(device: &Device, rows: u32) -> wgpu::TextureView {
    let (size, format) = (uvec2(RECORDS_PER_ROW as u32, rows), wgpu::TextureFormat::Rgba32Float);
    resources::texture(device, "records", size, None, format, wgpu::TextureUsages::COPY_DST)
}

fn group(
    device: &Device,
    layout: &BindGroupLayout,
    view: &wgpu::Buffer,
    sampler: &wgpu::Sampler,
    records: &wgpu::TextureView,
) -> wgpu::BindGroup {
    let (sampler, records) =
        (BindingResource::Sampler(sampler), BindingResource::TextureView(records));
    resources::group(device, layout, [view.as_entire_binding(), sampler, records])
}
