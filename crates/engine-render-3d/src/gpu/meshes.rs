//! The buffers of meshes. Each is made when it is first seen, and lasts as long as its mesh.

use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use engine_core::{Mesh, Vec4};
use rustc_hash::FxHashMap;
use wgpu::{Buffer, BufferUsages, Device, IndexFormat, Queue, VertexBufferLayout, VertexStepMode};

use super::resources::buffer;
use crate::paint::fraction;
use crate::plan::Instance;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    normal: [i16; 4],
    uv: [f32; 2],
    color: [u16; 4],
    /// Zero if the mesh has none.
    tangent: [i8; 4],
}

/// Of the instances, the vertices, and the joints and weights that only a skin has.
pub(super) const LAYOUTS: [Option<VertexBufferLayout>; 3] = [
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Unorm16x4, 9 => Float32x4,
            10 => Unorm16x4, 11 => Float32x2, 12 => Uint32,
        ],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Snorm16x4, 2 => Float32x2, 3 => Unorm16x4, 4 => Snorm8x4,
        ],
    }),
    Some(VertexBufferLayout {
        array_stride: 16,
        step_mode: VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![13 => Uint16x4, 14 => Unorm16x4],
    }),
];

#[derive(Clone)]
pub(super) struct Buffers {
    vertices: Buffer,
    skin: Option<Buffer>,
    indices: Buffer,
    format: IndexFormat,
    count: u32,
}

impl Buffers {
    fn new(device: &Device, queue: &Queue, mesh: &Mesh) -> Self {
        let filled = |label, usage, bytes: &[u8]| {
            let buffer = buffer(device, label, bytes.len().max(4), usage);
            queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        let vertex = |at: usize| {
            let tangent =
                mesh.tangents().get(at).map(|it| it.truncate().normalize_or_zero().extend(it.w));
            let tangent =
                tangent.filter(|it| it.truncate() != engine_core::Vec3::ZERO).unwrap_or_default();
            Vertex {
                position: mesh.positions()[at].into(),
                normal: (mesh.normals()[at].extend(0.0) * 32_767.0)
                    .round()
                    .to_array()
                    .map(|it| it as i16),
                uv: mesh.uvs().get(at).copied().unwrap_or_default().into(),
                color: mesh.colors().get(at).unwrap_or(&Vec4::ONE).to_array().map(fraction),
                tangent: (tangent * 127.0).round().to_array().map(|it| it as i8),
            }
        };
        let vertices = Vec::from_iter((0..mesh.positions().len()).map(vertex));
        let skin = mesh.joints().iter().zip(mesh.weights());
        let skin = Vec::from_iter(
            skin.map(|(&joints, weights)| [joints, weights.to_array().map(fraction)]),
        );
        // WebGL2 takes the highest index of either width for the end of a strip.
        let (format, indices) = if vertices.len() <= usize::from(u16::MAX) {
            let mut short = Vec::from_iter(mesh.indices().iter().map(|&index| index as u16));
            short.resize(short.len().next_multiple_of(2), 0);
            (
                IndexFormat::Uint16,
                filled("indices", BufferUsages::INDEX, bytemuck::cast_slice(&short)),
            )
        } else {
            (
                IndexFormat::Uint32,
                filled("indices", BufferUsages::INDEX, bytemuck::cast_slice(mesh.indices())),
            )
        };
        Self {
            vertices: filled("vertices", BufferUsages::VERTEX, bytemuck::cast_slice(&vertices)),
            skin: (!skin.is_empty())
                .then(|| filled("skin", BufferUsages::VERTEX, bytemuck::cast_slice(&skin))),
            indices,
            format,
            count: mesh.indices().len() as u32,
        }
    }

    fn bytes(&self) -> u64 {
        [&self.vertices, &self.indices].into_iter().chain(&self.skin).map(Buffer::size).sum()
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        self.skin.iter().for_each(|skin| pass.set_vertex_buffer(2, skin.slice(..)));
        pass.set_index_buffer(self.indices.slice(..), self.format);
        pass.draw_indexed(0..self.count, 0, instances);
    }
}

/// By the mesh's address, which the weak reference keeps from any other.
#[derive(Default)]
pub(super) struct Meshes(FxHashMap<usize, (Weak<Mesh>, Buffers)>);

impl Meshes {
    pub(super) fn get(&mut self, device: &Device, queue: &Queue, mesh: &Arc<Mesh>) -> Buffers {
        let make = || (Arc::downgrade(mesh), Buffers::new(device, queue, mesh));
        self.0.entry(Arc::as_ptr(mesh).addr()).or_insert_with(make).1.clone()
    }

    pub(super) fn sweep(&mut self) {
        self.0.retain(|_, (mesh, _)| mesh.strong_count() > 0);
    }

    pub(super) fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.values().map(|(_, buffers)| buffers.bytes()).sum()
    }
}
