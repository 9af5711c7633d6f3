//! What is sent anew for every picture: the views, the instances and the joints.

use engine_core::{Camera3, uvec2};
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, Device, Queue, TextureUsages, TextureView,
};

use super::pipelines::Layouts;
use super::resources::{self, buffer, flat, group};
use crate::plan::{Instance, JOINTS_PER_ROW, MAX_INSTANCES, Plan, Scene};

/// Every device allows offsets that are multiples of 256.
const SCENE_STRIDE: usize = size_of::<Scene>().next_multiple_of(256);

pub(super) struct Streams {
    scenes: Buffer,
    instances: Buffer,
    /// A texture, since WebGL2 has no storage buffers.
    joints: (TextureView, BindGroup),
}

fn instances(device: &Device, count: usize) -> Buffer {
    let room = count.next_power_of_two().min(MAX_INSTANCES);
    buffer(device, "instances", room * size_of::<Instance>(), BufferUsages::VERTEX)
}

fn joints(
    device: &Device,
    layouts: &Layouts,
    scenes: &Buffer,
    rows: u32,
) -> (TextureView, BindGroup) {
    let size = uvec2(JOINTS_PER_ROW as u32 * 3, rows.next_power_of_two());
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let view =
        resources::view(device, &flat("joints", size, wgpu::TextureFormat::Rgba32Float, usage));
    let scene = wgpu::BufferBinding {
        buffer: scenes,
        offset: 0,
        size: wgpu::BufferSize::new(size_of::<Scene>() as u64),
    };
    let group = group(
        device,
        &layouts.scene,
        [BindingResource::Buffer(scene), BindingResource::TextureView(&view)],
    );
    (view, group)
}

impl Streams {
    pub(super) fn new(device: &Device, layouts: &Layouts) -> Self {
        let scenes = buffer(device, "views", SCENE_STRIDE * Camera3::MAX, BufferUsages::UNIFORM);
        Self {
            joints: joints(device, layouts, &scenes, 1),
            instances: instances(device, 256),
            scenes,
        }
    }

    pub(super) fn write(&mut self, device: &Device, queue: &Queue, layouts: &Layouts, plan: &Plan) {
        for (place, shot) in plan.shots.iter().enumerate() {
            queue.write_buffer(
                &self.scenes,
                (place * SCENE_STRIDE) as u64,
                bytemuck::bytes_of(&shot.scene),
            );
        }
        let bytes: &[u8] = bytemuck::cast_slice(plan.instances());
        if bytes.len() as u64 > self.instances.size() {
            self.instances = instances(device, plan.instances().len());
        }
        if !bytes.is_empty() {
            queue.write_buffer(&self.instances, 0, bytes);
        }
        let rows = (plan.joints.len() / JOINTS_PER_ROW) as u32;
        if rows > self.joints.0.texture().height() {
            self.joints = joints(device, layouts, &self.scenes, rows);
        }
        if rows > 0 {
            resources::write_rows(
                queue,
                self.joints.0.texture(),
                rows,
                bytemuck::cast_slice(&plan.joints),
            );
        }
    }

    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass, view: usize) {
        pass.set_bind_group(0, &self.joints.1, &[(view * SCENE_STRIDE) as u32]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
    }

    pub(super) fn bytes(&self) -> u64 {
        self.scenes.size() + self.instances.size() + resources::bytes(&self.joints.0)
    }
}
