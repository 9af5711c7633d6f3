//! Our side, through the API that a host uses, all on one thread.

use engine_core::{Frame, GameLoop};
use harness::{thread_cpu_time, wall_time};

use crate::{HEIGHT, Run, WARM_UP, WIDTH};

/// A device, and a texture to draw into.
#[expect(missing_docs, reason = "each is what its type says")]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub view: wgpu::TextureView,
}

impl Gpu {
    /// On these back ends, or else wgpu's own choice.
    pub fn new(backends: Option<wgpu::Backends>) -> Self {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends = backends.unwrap_or(descriptor.backends);
        let instance = wgpu::Instance::new(descriptor);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        let adapter = adapter.expect("no GPU, real or in software");
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).expect("no device");
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Self { view: texture.create_view(&Default::default()), device, queue }
    }

    /// Times so many frames of one tick each. `draw` returns its draw calls.
    pub fn play(
        &self,
        mut game_loop: GameLoop,
        frames: usize,
        mut draw: impl FnMut(&mut wgpu::CommandEncoder, &Frame) -> u32,
    ) -> Run {
        let Self { device, queue, view } = self;
        let (mut run, mut frame) = (Run::default(), Frame::default());
        for _ in 0..WARM_UP + frames {
            let mut cpu = Default::default();
            let whole = wall_time(|| {
                cpu = thread_cpu_time(|| {
                    game_loop.step();
                    game_loop.present(&mut frame);
                    let mut encoder = device.create_command_encoder(&Default::default());
                    run.draw_calls = Some(draw(&mut encoder, &frame));
                    queue.submit([encoder.finish()]);
                });
                device.poll(wgpu::PollType::wait_indefinitely()).expect("the device was lost");
            });
            run.frames.push((cpu, whole));
        }
        Run { pixels: read(device, queue, view.texture()), ..run }
    }
}

fn read(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Vec<u8> {
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(WIDTH * HEIGHT * 4),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(WIDTH * 4), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let into = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |mapped| mapped.expect("mapped"));
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).expect("the device was lost");
    buffer.get_mapped_range(..).expect("mapped").to_vec()
}
