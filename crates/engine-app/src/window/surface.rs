//! The window's pixels, through wgpu.

use std::sync::Arc;

use engine_core::{Frame, UVec2, Vec2};
use wgpu::{CurrentSurfaceTexture, ErrorFilter};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use super::Notice;
use super::lifecycle::Orders;
use super::phone::IS_IOS;
use crate::Error;
use crate::gpu::{self, Gpu};
use crate::live::{Answer, Surface};

/// For testing: the numbers of frames, with commas between.
const LOSE_GPU: &str = "ENGINE_LOSE_GPU";

pub(super) type NewSurface = Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError>;
pub(super) type SurfaceOrders = Orders<NewSurface>;

pub(super) struct WindowSurface {
    /// `None` from when it is lost until there is another.
    surface: Option<wgpu::Surface<'static>>,
    /// Likewise.
    gpu: Option<Gpu>,
    max_side: u32,
    instance: wgpu::Instance,
    /// The frames that have been begun, and those in which [`LOSE_GPU`] has the device destroyed.
    frames: u64,
    doomed: Vec<u64>,
    proxy: EventLoopProxy<Notice>,
    orders: Arc<SurfaceOrders>,
}

impl WindowSurface {
    pub(super) fn new(
        instance: &wgpu::Instance,
        window: Arc<Window>,
        proxy: EventLoopProxy<Notice>,
        orders: Arc<SurfaceOrders>,
    ) -> Result<Self, Error> {
        let surface = instance.create_surface(window).map_err(|cause| {
            tracing::info!("{cause}");
            gpu::no_gpu("no graphics driver can draw in this window")
        })?;
        let list = std::env::var(LOSE_GPU).unwrap_or_default();
        let doomed = list.split_terminator(',').map(str::parse).collect::<Result<_, _>>();
        let doomed = doomed.map_err(|_| {
            Error::new(format_args!("{LOSE_GPU} cannot be {list:?}. List frames, as in 60,120."))
        })?;
        let (instance, gpu) = (instance.clone(), Gpu::new(instance, Some(&surface))?);
        let (surface, max_side) = (Some(surface), gpu.max_side());
        Ok(Self { surface, gpu: Some(gpu), max_side, instance, frames: 0, doomed, proxy, orders })
    }
}

/// Catches the errors of a surface, which need not end the game as the GPU's others do.
fn attempt<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> Result<T, String> {
    let filters = [ErrorFilter::Validation, ErrorFilter::OutOfMemory, ErrorFilter::Internal];
    let scopes = filters.map(|filter| gpu.device.push_error_scope(filter));
    let value = work();
    let errors = scopes.into_iter().rev().map(|scope| gpu::block_on(scope.pop()));
    errors.fold(None, Option::or).map_or(Ok(value), |error| Err(error.to_string()))
}

impl Surface for WindowSurface {
    type Image = wgpu::SurfaceTexture;

    fn max_side(&self) -> u32 {
        self.max_side
    }

    fn configure(&mut self, size: UVec2) -> Result<(), String> {
        let (surface, gpu) = self.surface.as_ref().zip(self.gpu.as_ref()).ok_or("there is none")?;
        let config = gpu.configuration(surface, size)?;
        attempt(gpu, || surface.configure(&gpu.device, &config))
    }

    fn recreate(&mut self) -> Result<(), String> {
        // A window can have only one at a time.
        self.surface = None;
        let surface = self.orders.place(|| self.proxy.send_event(Notice::NewSurface).is_ok());
        let surface = surface.ok_or("the window is closing or suspended")?;
        self.surface = Some(surface.map_err(|cause| cause.to_string())?);
        Ok(())
    }

    fn release(&mut self) -> bool {
        // iOS ends a program that has the GPU work in the background. Elsewhere, dropping the surface
        // waits too, and unlike `poll` does not panic if the device turns out to be lost.
        if let Some(gpu) = self.gpu.as_ref().filter(|gpu| IS_IOS && gpu.loss().is_none()) {
            _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
        }
        // Its view outlasts a suspension, and each new surface would leave one more layer on it.
        if !IS_IOS {
            self.surface = None;
        }
        !IS_IOS
    }

    fn device_loss(&self) -> Option<&str> {
        self.gpu.as_ref()?.loss()
    }

    fn replace_device(&mut self) -> Result<(), String> {
        // Direct3D 12 makes no new device on an adapter while the lost one is held.
        self.gpu = None;
        // The adapter is chosen again, since the old one may have been unplugged.
        let gpu = Gpu::new(&self.instance, self.surface.as_ref()).map_err(|it| it.to_string())?;
        (self.max_side, self.gpu) = (gpu.max_side(), Some(gpu));
        Ok(())
    }

    fn acquire(&mut self) -> Result<Answer<Self::Image>, Error> {
        let (Some(surface), Some(gpu)) = (&self.surface, &self.gpu) else {
            return Ok(Answer::Lost);
        };
        let answer = attempt(gpu, || surface.get_current_texture());
        gpu.check()?;
        Ok(match answer {
            Ok(CurrentSurfaceTexture::Success(image)) => Answer::Fine(image),
            Ok(CurrentSurfaceTexture::Suboptimal(image)) => Answer::Suboptimal(image),
            Ok(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) => Answer::Skip,
            Ok(CurrentSurfaceTexture::Outdated) => Answer::Outdated,
            Ok(CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation) => Answer::Lost,
            Err(cause) => {
                tracing::info!("{cause}");
                Answer::Lost
            }
        })
    }

    fn show(
        &mut self,
        image: Self::Image,
        logical: Vec2,
        frame: &Frame,
        alpha: f32,
    ) -> Result<(), Error> {
        let Some(gpu) = &mut self.gpu else { return Ok(()) };
        if self.doomed.contains(&self.frames) {
            gpu.device.destroy();
            _ = gpu.device.poll(wgpu::PollType::wait_indefinitely());
        }
        self.frames += 1;
        gpu.draw(&image.texture, logical, frame, alpha)?;
        // What went wrong here, the next image's answer says too.
        if let Err(cause) = attempt(gpu, || gpu.queue.present(image)) {
            tracing::info!("{cause}");
        }
        Ok(())
    }
}
