//! A layer's quads and records, and its views, on the GPU.

use engine_core::{Color, uvec2, vec2};
use wgpu::util::StagingBelt;
use wgpu::{BindGroupLayout, BindingResource, BufferUsages, CommandEncoder, Device, Queue};

use super::resources;
use super::sight::Sight;
use crate::layer::{Layer, Quad, RECORDS_PER_ROW, Record};

/// As `View` in `quad.wgsl`.
type ViewUniform = [[f32; 2]; 10];
/// From one uniform to the next: the coarsest alignment that a device may ask for.
pub(super) const STRIDE: usize = 256;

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
            resources::buffer(device, "views", Sight::MAX_PANES * STRIDE, BufferUsages::UNIFORM);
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

    pub(super) fn set_views(&self, queue: &Queue, sight: &Sight) {
        let mut bytes = [0; Sight::MAX_PANES * STRIDE];
        for (pane, room) in sight.panes().iter().zip(bytes.chunks_mut(STRIDE)) {
            let Color { r, g, b, a } = pane.background.unwrap_or(Color::CLEAR);
            let uniform: ViewUniform = [
                vec2(r.into(), g.into()) / 255.0,
                vec2(b.into(), a.into()) / 255.0,
                pane.center,
                pane.centers[1] - pane.centers[0],
                pane.turn,
                sight.size,
                pane.middle,
                pane.scale,
                vec2(1.0 - sight.alpha, pane.snaps.is_some().into()),
                vec2(sight.seconds, 0.0),
            ]
            .map(Into::into);
            room[..size_of::<ViewUniform>()].copy_from_slice(bytemuck::bytes_of(&uniform));
        }
        queue.write_buffer(&self.view, 0, &bytes[..sight.panes().len() * STRIDE]);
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
        ((layer.quads.len() + layer.crowds.len()) * size_of::<Quad>()
            + size_of_val(&layer.records[..])) as u64
    }

    /// The size of its buffers and its texture.
    pub(super) fn bytes(&self) -> u64 {
        self.quads.size() + self.view.size() + resources::bytes(self.records.texture())
    }

    fn write_quads(&mut self, device: &Device, encoder: &mut CommandEncoder, layer: &Layer) {
        let Layer { quads, order, crowds, .. } = layer;
        let (count, sorted) = (quads.len() + crowds.len(), size_of_val(&quads[..]));
        let Some(size) = wgpu::BufferSize::new((count * size_of::<Quad>()) as u64) else { return };
        if self.quads.size() < size.get() {
            (self.quads, self.belt) = quads_buffer(device, count.next_power_of_two());
        }
        let room = self.belt.allocate(size, wgpu::BufferSize::MIN);
        // It fails only on a device that is lost or out of memory, which wgpu reports itself.
        let Ok(mut staging) = room.get_mapped_range_mut() else { return };
        encoder.copy_buffer_to_buffer(room.buffer(), room.offset(), &self.quads, 0, size.get());
        if order.is_empty() {
            staging.slice(..sorted).copy_from_slice(bytemuck::cast_slice(quads));
        } else {
            let (slots, _) = staging.slice(..sorted).into_chunks::<{ size_of::<Quad>() }>();
            slots.write_iter(order.iter().map(|&index| bytemuck::cast(quads[index as usize])));
        }
        staging.slice(sorted..).copy_from_slice(bytemuck::cast_slice(crowds));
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
    let size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
    let view = BindingResource::Buffer(wgpu::BufferBinding { buffer: view, offset: 0, size });
    resources::group(device, layout, [view, sampler, records])
}
