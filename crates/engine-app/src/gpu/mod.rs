//! Finds a GPU, draws with it, and turns its failures into advice.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod platform;
mod renderers;

use std::sync::{Arc, OnceLock};

use engine_core::{Frame, UVec2, Vec2};
use wgpu::TextureFormat;

pub(crate) use self::platform::*;
use self::renderers::Renderers;
#[cfg(feature = "inspector")]
pub(crate) use self::renderers::Stats;
pub(crate) use self::renderers::connect;
use crate::Error;

pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    renderers: Renderers,
    /// The first error. Those after it are mostly its consequences.
    failure: Arc<OnceLock<String>>,
    /// Why the device is lost, if it is.
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    pub(crate) async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, Error> {
        let adapter = find_adapter(instance, surface).await?;
        let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
        tracing::info!("drawing with {name} on {backend}");
        let limits = adapter.limits();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits {
                max_buffer_size: limits.max_buffer_size,
                ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(limits)
            },
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|cause| no_gpu(format_args!("{name} could not be opened ({cause})")))?;

        // Left to itself, wgpu panics on an error.
        let (failure, loss) = (Arc::new(OnceLock::new()), Arc::new(OnceLock::new()));
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&loss));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |reason, cause| {
            on_loss.get_or_init(|| if cause.is_empty() { format!("{reason:?}") } else { cause });
        });
        let gpu =
            Self { renderers: Renderers::new(&device), adapter, device, queue, failure, loss };
        gpu.check()?;
        Ok(gpu)
    }

    /// The longest side of a texture or a surface.
    pub(crate) fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// How a surface is best set up for the renderer.
    pub(crate) fn configuration(
        &self,
        surface: &wgpu::Surface<'_>,
        size: UVec2,
    ) -> Result<wgpu::SurfaceConfiguration, &'static str> {
        let mut config = (surface.get_default_config(&self.adapter, size.x, size.y))
            .ok_or("the GPU can no longer draw on it")?;
        // The renderer blends in sRGB space, which is cheapest where the hardware converts nothing.
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&self.adapter).formats;
        config.format = formats.into_iter().find(|it| plain.contains(it)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::Fifo;
        Ok(config)
    }

    /// Draws a screen of `logical` pixels over the whole of a texture.
    pub(crate) fn draw(
        &mut self,
        texture: &wgpu::Texture,
        logical: Vec2,
        frame: &Frame,
        alpha: f32,
    ) -> Result<(), Error> {
        #[cfg(feature = "inspector")]
        let began = crate::clock::Instant::now();
        let _stats = self.renderers.draw(&self.device, &self.queue, texture, logical, frame, alpha);
        #[cfg(feature = "inspector")]
        crate::inspector::note_drawn(frame, _stats, began);
        self.check()
    }

    /// Fails if anything that was asked of the GPU has.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(cause) = self.loss() {
            return Err(failed(format_args!("the device was lost ({cause})")));
        }
        self.failure.get().map_or(Ok(()), |cause| Err(failed(cause.trim_end())))
    }

    /// Why the device is lost, if it is. Nothing that it made is of any more use then.
    pub(crate) fn loss(&self) -> Option<&str> {
        self.loss.get().map(String::as_str)
    }
}

async fn find_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, Error> {
    #[cfg(not(target_family = "wasm"))]
    if let Some(named) = named_adapter(instance, surface) {
        return named;
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    instance.request_adapter(&options).await.map_err(|cause| {
        tracing::info!("{cause}");
        no_gpu("no graphics driver offered one")
    })
}
