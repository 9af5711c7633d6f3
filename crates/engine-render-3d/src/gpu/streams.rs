//! What is sent anew for every picture: the views, the instances and the joints.

use engine_core::{Camera3, uvec2};
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, Device, Queue, TextureUsages, TextureView,
};

use wgpu::util::StagingBelt;

use super::pipelines::Layouts;
use super::resources::{self, buffer, flat, group};
use crate::plan::{Instance, JOINTS_PER_ROW, MAX_INSTANCES, Plan, Scene};

/// Every device allows offsets that are multiples of 256.
const SCENE_STRIDE: usize = size_of::<Scene>().next_multiple_of(256);

pub(super) struct Streams {
    scenes: Buffer,
    instances: Buffer,
    /// The queue would map fresh memory for every picture, which costs more than the copy.
    belt: StagingBelt,
    /// A texture, since WebGL2 has no storage buffers.
    joints: (TextureView, BindGroup),
}

fn instances(device: &Device, count: usize) -> (Buffer, StagingBelt) {
    let room = count.next_power_of_two().min(MAX_INSTANCES);
    let buffer = buffer(device, "instances", room * size_of::<Instance>(), BufferUsages::VERTEX);
    let belt = StagingBelt::new(device.clone(), buffer.size());
    (buffer, belt)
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
        let (instances, belt) = instances(device, 256);
        Self { joints: joints(device, layouts, &scenes, 1), instances, belt, scenes }
    }

    pub(super) fn write(&mut self, device: &Device, queue: &Queue, layouts: &Layouts, plan: &Plan) {
        for (place, shot) in plan.shots.iter().enumerate() {
            queue.write_buffer(
                &self.scenes,
                (place * SCENE_STRIDE) as u64,
                bytemuck::bytes_of(&shot.scene),
            );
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

    pub(super) fn write_instances(
        &mut self,
        device: &Device,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
    ) {
        let count = plan.instance_count();
        let Some(size) = wgpu::BufferSize::new((count * size_of::<Instance>()) as u64) else {
            return;
        };
        if size.get() > self.instances.size() {
            (self.instances, self.belt) = instances(device, count);
        }
        let room = self.belt.allocate(size, wgpu::BufferSize::MIN);
        // A device that is lost maps nothing, and says so itself.
        if let Ok(mut staging) = room.get_mapped_range_mut() {
            for (place, run) in plan.runs() {
                let start = place * size_of::<Instance>();
                staging
                    .slice(start..start + size_of_val(run))
                    .copy_from_slice(bytemuck::cast_slice(run));
            }
        }
        encoder.copy_buffer_to_buffer(room.buffer(), room.offset(), &self.instances, 0, size.get());
        self.belt.finish_and_recall_on_submit(encoder);
    }

    pub(super) fn bind(&self, pass: &mut wgpu::RenderPass, view: usize) {
        pass.set_bind_group(0, &self.joints.1, &[(view * SCENE_STRIDE) as u32]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
    }

    pub(super) fn bytes(&self) -> u64 {
        self.scenes.size() + self.instances.size() + resources::bytes(&self.joints.0)
    }
}
