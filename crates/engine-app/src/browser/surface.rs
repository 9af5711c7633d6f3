//! The canvas's pixels, through WebGPU or else WebGL2.

use std::cell::Cell;
use std::rc::Rc;

use engine_core::{Frame, UVec2, Vec2};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext};
use wgpu::{Backends, CurrentSurfaceTexture, SurfaceTarget};

use super::{dom, query};
use crate::Error;
use crate::gpu::{self, Gpu};
use crate::live::{Answer, Surface};

/// A lost GPU is asked for again this often, in milliseconds.
const RETRY: i32 = 100;
/// After this many tries in a visible page, half a minute of them, it is not coming back.
const MAX_TRIES: u32 = 300;

/// A canvas keeps the first that it is given for good.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backend {
    WebGpu,
    WebGl2,
}

impl Backend {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::WebGpu => "webgpu",
            Self::WebGl2 => "webgl2",
        }
    }

    /// Those to try, the best first.
    fn wanted() -> Result<&'static [Self], Error> {
        match query::variable("WGPU_BACKEND").as_deref() {
            None => Ok(&[Self::WebGpu, Self::WebGl2]),
            Some("webgpu") => Ok(&[Self::WebGpu]),
            Some("gl" | "gles" | "webgl2") => Ok(&[Self::WebGl2]),
            Some(other) => Err(Error::new(format_args!(
                "WGPU_BACKEND cannot be {other:?} in a browser. Make it webgpu or gl."
            ))),
        }
    }
}

/// A browser gives a new device only in its own time, so a lost one is not the painter's to replace.
/// The surface skips its frames and raises `is_lost`, and the host opens another.
pub(super) struct CanvasSurface {
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    /// wgpu does not notice that it is lost.
    context: Option<WebGl2RenderingContext>,
    pub(super) backend: Backend,
    pub(super) is_lost: Rc<Cell<bool>>,
}

impl CanvasSurface {
    pub(super) async fn first(canvas: &HtmlCanvasElement) -> Result<Self, Error> {
        for &backend in Backend::wanted()? {
            match Self::open(canvas, backend).await {
                Ok(surface) => return Ok(surface),
                Err(_)
                    if backend == Backend::WebGl2
                        && webgl2(canvas).is_some_and(|it| it.is_context_lost()) =>
                {
                    return Self::wait_for(canvas, backend).await;
                }
                Err(cause) => tracing::info!("cannot draw with {}: {cause}", backend.name()),
            }
        }
        Err(gpu::no_gpu(match Backend::wanted()? {
            [only] => {
                format!("WGPU_BACKEND asks for {}, which this browser does not offer", only.name())
            }
            _ => "this browser offers neither WebGPU nor WebGL2".to_owned(),
        }))
    }

    /// Until the browser gives back the GPU that it has taken.
    pub(super) async fn wait_for(
        canvas: &HtmlCanvasElement,
        backend: Backend,
    ) -> Result<Self, Error> {
        let mut tries = 0;
        loop {
            dom::sleep(RETRY).await;
            // A phone takes the GPU from a page in the background, and keeps it until that is back.
            if dom::document().hidden() {
                continue;
            }
            tries += 1;
            match Self::open(canvas, backend).await {
                Ok(surface) => return Ok(surface),
                Err(cause) if tries < MAX_TRIES => tracing::debug!("no GPU yet: {cause}"),
                Err(_) => {
                    return Err(gpu::failed("the browser took it away, and has not given it back"));
                }
            }
        }
    }

    async fn open(canvas: &HtmlCanvasElement, backend: Backend) -> Result<Self, Error> {
        let instance = |backends| {
            let plain = wgpu::InstanceDescriptor::new_without_display_handle();
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..plain })
        };
        let surface = |instance: &wgpu::Instance| {
            instance.create_surface(SurfaceTarget::Canvas(canvas.clone())).map_err(Error::new)
        };
        let (surface, gpu, context) = match backend {
            // The device comes first, so that a failure leaves the canvas free for WebGL2.
            Backend::WebGpu => {
                let instance = instance(Backends::BROWSER_WEBGPU);
                let gpu = Gpu::open(&instance, None).await?;
                (surface(&instance)?, gpu, None)
            }
            Backend::WebGl2 => {
                let context = webgl2(canvas).filter(|it| !it.is_context_lost());
                let context = context.ok_or_else(|| Error::new("there is no context"))?;
                let instance = instance(Backends::GL);
                let surface = surface(&instance)?;
                let gpu = Gpu::open(&instance, Some(&surface)).await?;
                (surface, gpu, Some(context))
            }
        };
        Ok(Self { surface, gpu, context, backend, is_lost: Rc::default() })
    }

    fn notice_loss(&self) -> bool {
        let is_context_lost = self.context.as_ref().is_some_and(|it| it.is_context_lost());
        self.is_lost.set(self.is_lost.get() || is_context_lost || self.gpu.loss().is_some());
        self.is_lost.get()
    }
}

/// The canvas's context. It is made here, and wgpu then finds it, because wgpu's
/// own would let the page show through and have a depth buffer that nothing draws to.
fn webgl2(canvas: &HtmlCanvasElement) -> Option<WebGl2RenderingContext> {
    let options = js_sys::Object::new();
    for name in ["alpha", "antialias", "depth"] {
        _ = js_sys::Reflect::set(&options, &name.into(), &false.into());
    }
    let context = canvas.get_context_with_context_options("webgl2", &options).ok()??;
    Some(context.unchecked_into())
}

impl Surface for CanvasSurface {
    type Image = wgpu::SurfaceTexture;

    fn max_side(&self) -> u32 {
        self.gpu.max_side()
    }

    fn configure(&mut self, size: UVec2) -> Result<(), String> {
        if !self.notice_loss() {
            self.surface.configure(&self.gpu.device, &self.gpu.configuration(&self.surface, size)?);
        }
        Ok(())
    }

    /// A canvas has one context, which configuring renews.
    fn recreate(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn device_loss(&self) -> Option<&str> {
        None
    }

    fn replace_device(&mut self) -> Result<(), String> {
        Err("only the host can wait for a device".into())
    }

    fn acquire(&mut self) -> Result<Answer<Self::Image>, Error> {
        if self.notice_loss() {
            return Ok(Answer::Skip);
        }
        self.gpu.check()?;
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(image) => Answer::Fine(image),
            CurrentSurfaceTexture::Suboptimal(image) => Answer::Suboptimal(image),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Answer::Skip,
            CurrentSurfaceTexture::Outdated => Answer::Outdated,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => Answer::Lost,
        })
    }

    fn show(
        &mut self,
        image: Self::Image,
        logical: Vec2,
        frame: &Frame,
        alpha: f32,
    ) -> Result<(), Error> {
        let drawn = self.gpu.draw(&image.texture, logical, frame, alpha);
        if self.notice_loss() {
            // Whatever else went wrong followed from that.
            return Ok(());
        }
        drawn.map(|()| self.gpu.queue.present(image))
    }
}
