//! A game to put things in, and the picture that every back end draws of it.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use engine_core::*;
use engine_render_3d::{RenderStats, Renderer, Target, connect};
use wgpu::{Backends, TextureFormat, TextureUsages};

/// Of every picture. A row is then 256 bytes, as a copy needs.
pub(crate) const SIDE: u32 = 64;
pub(crate) const RED: Color = Color::hex(0xff0000);
pub(crate) const GREEN: Color = Color::hex(0x00ff00);
pub(crate) const BLUE: Color = Color::hex(0x0000ff);
/// Turns a plane to face the camera, with its map upright.
pub(crate) const UPRIGHT: Rotation3 =
    Rotation3(Quat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2));
/// No light but the test's own, and nothing between that and the pixels.
pub(crate) const DARK: Environment = Environment::new()
    .ambient(Color::BLACK, Color::BLACK, 0.0)
    .tone_mapping(ToneMapping::None)
    .msaa(false);

/// The sRGB value of so much light, by the standard's formula.
pub(crate) fn shown(light: f32) -> u8 {
    ((1.055 * light.powf(1.0 / 2.4) - 0.055) * 255.0).round() as u8
}

pub(crate) fn grey(light: f32) -> Color {
    Color::rgb(shown(light), shown(light), shown(light))
}

pub(crate) struct Stage {
    pub(crate) game_loop: GameLoop,
    pub(crate) frame: Frame,
    pub(crate) camera: Entity,
}

impl Stage {
    /// An orthographic camera 10 m up the z axis, for which a metre is 8 pixels.
    pub(crate) fn of(game: Game) -> Self {
        let mut game_loop = GameLoop::new(game.screen_size(SIDE, SIDE).resource(DARK)).unwrap();
        connect(&mut game_loop);
        let camera = (Position3(Vec3::Z * 10.0), Camera3::orthographic(8.0));
        let camera = game_loop.simulation_mut().world_mut().spawn(camera);
        Self { game_loop, frame: Frame::default(), camera }
    }

    pub(crate) fn new() -> Self {
        Self::of(Game::new("Stage"))
    }

    /// With an asset that has been asked for, and its id.
    pub(crate) fn with(asset: impl std::any::Any + Send + Sync) -> (Self, AssetId) {
        let game = Game::new("Stage").asset("it", asset).on_start(|_, ctx| _ = ctx.assets.id("it"));
        (Self::of(game), AssetId::of("it"))
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.game_loop.simulation_mut().world_mut()
    }

    /// A square that faces the camera.
    pub(crate) fn wall(&mut self, at: Vec3, side: f32, material: Material3) -> Entity {
        self.world().spawn((Position3(at), UPRIGHT, Model::plane(Vec2::splat(side)), material))
    }

    pub(crate) fn picture(&mut self) -> Picture {
        self.picture_at(1.0)
    }

    /// The tests share renderers, which so see many unrelated games.
    #[track_caller]
    pub(crate) fn picture_at(&mut self, alpha: f32) -> Picture {
        self.game_loop.present(&mut self.frame);
        let mut gpus = gpus();
        let pictures = Vec::from_iter(
            gpus.iter_mut().map(|gpu| gpu.draw(&self.frame, alpha, TextureFormat::Rgba8Unorm)),
        );
        let [first, last] = [&pictures[0], &pictures[pictures.len() - 1]];
        // Back ends may differ on which side of an edge has a pixel.
        let apart =
            first.pixels.iter().zip(&last.pixels).filter(|(a, b)| distance(**a, **b) > 3).count();
        assert!(apart <= 2 * SIDE as usize, "the back ends differ in {apart} pixels");
        Picture { pixels: first.pixels.clone(), other: last.pixels.clone(), stats: first.stats }
    }
}

fn distance(a: Color, b: Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b))
}

#[derive(PartialEq)]
pub(crate) struct Picture {
    pub(crate) pixels: Vec<Color>,
    /// Those of the other back end.
    other: Vec<Color>,
    pub(crate) stats: RenderStats,
}

impl Picture {
    pub(crate) fn at(&self, x: u32, y: u32) -> Color {
        self.pixels[(y * SIDE + x) as usize]
    }

    #[track_caller]
    pub(crate) fn expect(&self, [x, y]: [u32; 2], expected: Color, tolerance: u8) {
        for found in [self.at(x, y), self.other[(y * SIDE + x) as usize]] {
            assert!(
                distance(found, expected) <= tolerance,
                "({x}, {y}) is {found:?}, not {expected:?}"
            );
        }
    }

    /// The left, top, right and bottom edges of all that has this colour.
    pub(crate) fn bounds(&self, color: Color) -> Option<[u32; 4]> {
        let places = (0..SIDE * SIDE).filter(|&it| distance(self.pixels[it as usize], color) <= 1);
        let boxes = places.map(|it| [it % SIDE, it / SIDE, it % SIDE + 1, it / SIDE + 1]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }
}

pub(crate) fn gpus() -> MutexGuard<'static, Vec<Gpu>> {
    static GPUS: LazyLock<Mutex<Vec<Gpu>>> = LazyLock::new(|| {
        let second = cfg!(target_os = "linux").then_some(Backends::GL);
        Mutex::new([Backends::PRIMARY].into_iter().chain(second).map(Gpu::new).collect())
    });
    GPUS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Gpu(wgpu::Device, wgpu::Queue, pub(crate) Renderer);

impl Gpu {
    pub(crate) fn new(backends: Backends) -> Self {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = backends;
        let adapter = pollster::block_on(
            wgpu::Instance::new(descriptor).request_adapter(&Default::default()),
        );
        let limited = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.unwrap().request_device(&limited)).unwrap();
        let renderer = Renderer::new(&device);
        Self(device, queue, renderer)
    }

    pub(crate) fn draw(&mut self, frame: &Frame, alpha: f32, format: TextureFormat) -> Picture {
        let Self(device, queue, renderer) = self;
        let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            dimension: wgpu::TextureDimension::D2,
            sample_count: 1,
            mip_level_count: 1,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let bytes = u64::from(SIDE * SIDE * 4);
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes,
            usage,
            mapped_at_creation: false,
        });
        let (view, mut encoder) = (
            texture.create_view(&Default::default()),
            device.create_command_encoder(&Default::default()),
        );
        let stats = renderer.render(
            device,
            queue,
            &mut encoder,
            &Target::new(&view, format, UVec2::splat(SIDE)),
            frame,
            alpha,
        );
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = buffer.get_mapped_range(..).unwrap();
        let pixels =
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&[r, g, b, a]| Color::rgba(r, g, b, a)));
        Picture { other: pixels.clone(), pixels, stats }
    }
}
