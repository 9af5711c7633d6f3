//! A texture to draw into and read back.

use std::sync::mpsc;

use engine_core::{Frame, UVec2, uvec2};

use crate::Error;
use crate::gpu::{self, Gpu};

/// Red, green, blue, and a fourth byte that pictures leave out.
pub(super) type Pixel = [u8; 4];

/// The picture is read back in bands of about this many bytes, however large it is.
const BAND_BYTES: u32 = 4 << 20;

pub(super) struct Canvas {
    gpu: Gpu,
    texture: wgpu::Texture,
    band: wgpu::Buffer,
    band_rows: u32,
    /// The bytes from one row of the band to the next.
    stride: u32,
}

impl Canvas {
    pub(super) fn new(size: UVec2) -> Result<Self, Error> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let gpu = Gpu::new(&wgpu::Instance::new(descriptor), None)?;
        let (UVec2 { x: width, y: height }, limit) = (size, gpu.max_side());
        if size.max_element() > limit {
            return Err(Error::new(format_args!(
                "cannot draw a picture of {width}×{height}: this GPU draws at most {limit} pixels \
                 a side. Give a smaller --size."
            )));
        }
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("capture"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = (BAND_BYTES / stride).clamp(1, height);
        let band = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("capture"),
            size: (stride * band_rows).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        gpu.check()?;
        Ok(Self { gpu, texture, band, band_rows, stride })
    }

    pub(super) fn size(&self) -> UVec2 {
        uvec2(self.texture.width(), self.texture.height())
    }

    /// Draws the frame as its last tick left it.
    pub(super) fn draw(&mut self, frame: &Frame) -> Result<(), Error> {
        let logical = self.size().as_vec2();
        self.gpu.draw(&self.texture, logical, frame, 1.0)
    }

    /// Hands over the rows of the picture, from the top.
    pub(super) fn read(
        &self,
        take_row: &mut dyn FnMut(&[Pixel]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let UVec2 { x: width, y: height } = self.size();
        for top in (0..height).step_by(self.band_rows as usize) {
            let rows = self.band_rows.min(height - top);
            self.fetch_band(top, rows)?;
            let bytes = self.band.get_mapped_range(..).map_err(gpu::failed)?;
            let taken = (bytes.chunks(self.stride as usize).take(rows as usize))
                .try_for_each(|row| take_row(&row.as_chunks().0[..width as usize]));
            drop(bytes);
            self.band.unmap();
            taken?;
        }
        Ok(())
    }

    fn fetch_band(&self, top: u32, rows: u32) -> Result<(), Error> {
        let Gpu { device, queue, .. } = &self.gpu;
        let mut encoder = device.create_command_encoder(&Default::default());
        let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
        let bytes_per_row = Some(self.stride);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &self.band, layout },
            wgpu::Extent3d { height: rows, ..self.texture.size() },
        );
        queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        self.band.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(gpu::failed)?;
        self.gpu.check()?;
        mapped.try_recv().map_err(gpu::failed)?.map_err(gpu::failed)
    }
}
