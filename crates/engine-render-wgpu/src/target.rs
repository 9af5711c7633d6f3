//! Where a frame is drawn.

use engine_core::{UVec2, Vec2};

/// The texture that a frame is drawn into.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Target<'a> {
    pub(crate) view: &'a wgpu::TextureView,
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) size: UVec2,
    pub(crate) logical_size: Option<Vec2>,
    pub(crate) clear: bool,
}

impl<'a> Target<'a> {
    /// A view of `size` physical pixels, to be cleared to the frame's background. `format` is the
    /// view's own. It must not be multisampled.
    ///
    /// Every format gives the same colours, but an `Srgb` or float one costs another pass over the
    /// screen. Where there is a choice, prefer `Bgra8Unorm` or `Rgba8Unorm`.
    pub fn new(view: &'a wgpu::TextureView, format: wgpu::TextureFormat, size: UVec2) -> Self {
        Self { view, format, size, logical_size: None, clear: true }
    }

    /// The size of the game's screen, which is stretched over the view. By default it is the
    /// size that the screen had when the frame was filled. A size that is not above zero draws
    /// only the background.
    pub fn logical_size(self, logical_size: Vec2) -> Self {
        Self { logical_size: Some(logical_size), ..self }
    }

    /// Draws over the picture that the view holds, and leaves out the frame's background.
    ///
    /// To blend exactly over an `Srgb` or float view the renderer has to read it, so give its
    /// texture the usage `TEXTURE_BINDING`. Without that, translucent colours are exact over black
    /// and approximate over the rest.
    pub fn overlay(self) -> Self {
        Self { clear: false, ..self }
    }
}
