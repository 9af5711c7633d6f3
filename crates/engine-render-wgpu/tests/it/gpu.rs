//! The devices, and the way to read what they drew.

use std::sync::{LazyLock, Mutex, PoisonError};

use engine_core::{Frame, UVec2, Vec2, uvec2};
use engine_render_wgpu::{RenderStats, Renderer, Target};
use wgpu::{Backends, TextureFormat, TextureUsages};

/// RGBA in rows from the top.
#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) size: UVec2,
    pub(crate) pixels: Vec<[u8; 4]>,
    pub(crate) stats: RenderStats,
}

impl Picture {
    pub(crate) fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size.x + x) as usize]
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| (x, y)))
    }

    /// The left, top, right and bottom edges of all that is not black.
    pub(crate) fn bounds(&self) -> Option<[u32; 4]> {
        let lit = self.places().filter(|&(x, y)| self.at(x, y)[..3] != [0; 3]);
        lit.map(|(x, y)| [x, y, x + 1, y + 1])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    /// The sum of the red channel, in pixels' worth.
    pub(crate) fn area(&self) -> f32 {
        self.pixels.iter().map(|pixel| f32::from(pixel[0])).sum::<f32>() / 255.0
    }

    #[track_caller]
    pub(crate) fn expect(&self, tolerance: u8, expected: impl Fn(u32, u32) -> [u8; 4]) {
        for (x, y) in self.places() {
            let (found, expected) = (self.at(x, y), expected(x, y));
            let close = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
            assert!(close, "pixel ({x}, {y}) is {found:?}, not {expected:?} ± {tolerance}");
        }
    }
}

/// How a frame is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    pub(crate) size: UVec2,
    pub(crate) logical_size: Option<Vec2>,
    pub(crate) alpha: f32,
    pub(crate) format: TextureFormat,
    pub(crate) usage: TextureUsages,
    /// The bytes of a pixel that fills the target beforehand, to be drawn over.
    pub(crate) over: Option<[u8; 4]>,
}

impl Shot {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let (size, format) = (uvec2(width, height), TextureFormat::Rgba8Unorm);
        let usage = TextureUsages::empty();
        Self { size, logical_size: None, alpha: 1.0, format, usage, over: None }
    }

    /// Draws on every back end. The tests share renderers, which so see many unrelated games.
    pub(crate) fn take(self, frame: &Frame) -> Picture {
        static GPUS: LazyLock<Mutex<Vec<Gpu>>> = LazyLock::new(|| Mutex::new(Gpu::all()));
        let mut gpus = GPUS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pictures = gpus.iter_mut().map(|gpu| gpu.draw(frame, self));
        let first = pictures.next().unwrap();
        pictures.for_each(|other| other.expect(1, |x, y| first.at(x, y)));
        first
    }
}

pub(crate) struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

impl Gpu {
    fn all() -> Vec<Self> {
        let second = cfg!(target_os = "linux").then_some(Backends::GL);
        [Some(Backends::PRIMARY), second].into_iter().flatten().map(Self::new).collect()
    }

    pub(crate) fn new(backends: Backends) -> Self {
        let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..defaults });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        let adapter = adapter.unwrap_or_else(|error| panic!("no GPU for {backends:?}: {error}"));
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { renderer: Renderer::new(&device), device, queue }
    }

    /// Loses the device, and goes on drawing as a host does until it hears of that.
    pub(crate) fn lose_and_draw(&mut self, frame: &Frame) -> RenderStats {
        let Self { device, queue, renderer } = self;
        let texture = target_texture(device, Shot::new(8, 8));
        let view = texture.create_view(&Default::default());
        device.destroy();
        device.poll(wgpu::PollType::wait_indefinitely()).ok();
        let mut encoder = device.create_command_encoder(&Default::default());
        let target = Target::new(&view, texture.format(), uvec2(8, 8));
        let stats = renderer.render(device, queue, &mut encoder, &target, frame, 1.0);
        queue.submit([encoder.finish()]);
        stats
    }

    pub(crate) fn draw(&mut self, frame: &Frame, shot: Shot) -> Picture {
        let Self { device, queue, renderer } = self;
        let (Shot { size, format, .. }, stored) = (shot, shot.size.max(UVec2::ONE));
        let texture = target_texture(device, shot);
        let pixel_bytes = format.block_copy_size(None).unwrap();
        let row = (stored.x * pixel_bytes).next_multiple_of(256);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let view = texture.create_view(&Default::default());
        let mut target = Target::new(&view, format, size);
        if let Some(size) = shot.logical_size {
            target = target.logical_size(size);
        }
        if let Some(pixel) = shot.over {
            let bytes = pixel.repeat((row * stored.y / 4) as usize);
            queue.write_texture(texture.as_image_copy(), &bytes, layout, texture.size());
            target = target.overlay();
        }

        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row * stored.y),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let stats = renderer.render(device, queue, &mut encoder, &target, frame, shot.alpha);
        let into = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

        let bytes = buffer.get_mapped_range(..).unwrap();
        let rows = bytes.chunks(row as usize).take(size.y as usize);
        let pixels = rows.flat_map(|row| row.chunks(pixel_bytes as usize).take(size.x as usize));
        Picture { size, pixels: pixels.map(|pixel| as_shown(format, pixel)).collect(), stats }
    }
}

fn target_texture(device: &wgpu::Device, shot: Shot) -> wgpu::Texture {
    let stored = shot.size.max(UVec2::ONE);
    let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: stored.x, height: stored.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: shot.format,
        usage: TextureUsages::RENDER_ATTACHMENT | copies | shot.usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// The sRGB bytes that a screen shows for a pixel.
fn as_shown(format: TextureFormat, bytes: &[u8]) -> [u8; 4] {
    match format.remove_srgb_suffix() {
        TextureFormat::Bgra8Unorm => [bytes[2], bytes[1], bytes[0], bytes[3]],
        TextureFormat::Rgba16Float => std::array::from_fn(|channel| {
            let half = u16::from_le_bytes([bytes[channel * 2], bytes[channel * 2 + 1]]);
            // Moves the exponent and fraction to their places in an f32, and corrects the bias.
            let light = f32::from_bits(u32::from(half) << 13) * 2f32.powi(112);
            let value = match light {
                _ if channel == 3 => light,
                ..0.003_130_8 => light * 12.92,
                _ => 1.055 * light.powf(1.0 / 2.4) - 0.055,
            };
            (value * 255.0).round() as u8
        }),
        _ => bytes.try_into().unwrap(),
    }
}
