//! The buffer that every decoder fills. Making one is where the limits are checked.

use engine_core::Image;

use super::Failure;

/// 512 MiB of RGBA.
pub(crate) const MAX_TEXELS: u64 = 1 << 27;

pub(super) struct Canvas {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Four bytes a texel, with straight alpha. It starts out transparent.
    pub(super) rgba: Vec<u8>,
    pub(super) orientation: u8,
    pub(super) animated: bool,
}

impl Canvas {
    pub(super) fn check(width: u32, height: u32) -> Result<(), Failure> {
        if width.max(height) > Image::MAX_SIDE || u64::from(width) * u64::from(height) > MAX_TEXELS
        {
            return Err(Failure::TooLarge(width, height));
        }
        if width == 0 || height == 0 {
            return Err(Failure::damaged(format_args!("it gives its size as {width}×{height}")));
        }
        Ok(())
    }

    pub(super) fn new(width: u32, height: u32) -> Result<Self, Failure> {
        Self::check(width, height)?;
        let (width, height) = (width as usize, height as usize);
        Ok(Self {
            width,
            height,
            rgba: vec![0; width * height * 4],
            orientation: 1,
            animated: false,
        })
    }

    /// Has `decode` write grey, grey and alpha, RGB or RGBA, by the number of `channels`, and
    /// widens that in place.
    pub(super) fn fill<T, E>(
        &mut self,
        channels: usize,
        decode: impl FnOnce(&mut [u8]) -> Result<T, E>,
    ) -> Result<(), E> {
        decode(&mut self.rgba[..self.width * self.height * channels])?;
        match channels {
            1 => self.widen(|[grey]| [grey, grey, grey, 255]),
            2 => self.widen(|[grey, alpha]| [grey, grey, grey, alpha]),
            3 => self.widen(|[r, g, b]| [r, g, b, 255]),
            _ => {}
        }
        Ok(())
    }

    /// Works from the end, so that no texel is overwritten before it is read.
    fn widen<const N: usize>(&mut self, to_rgba: impl Fn([u8; N]) -> [u8; 4]) {
        for index in (0..self.width * self.height).rev() {
            let texel = to_rgba(self.rgba.as_chunks().0[index]);
            self.rgba.as_chunks_mut().0[index] = texel;
        }
    }

    pub(super) fn into_image(mut self) -> Image {
        if self.orientation != 1 {
            self.turn_upright();
        }
        Image::from_rgba(self.width as u32, self.height as u32, self.rgba)
            .expect("a canvas is within the limits of an image")
    }

    fn turn_upright(&mut self) {
        /// A quarter turn reads down columns. Doing so in squares keeps the rows in the cache.
        const BLOCK: usize = 32;

        let stride = self.width as isize;
        let (right, bottom) = (stride - 1, (self.height as isize - 1) * stride);
        // Where the upright image's first texel is stored, and the steps to its right and below it.
        let (first, across, down) = match self.orientation {
            2 => (right, -1, stride),
            3 => (bottom + right, -1, -stride),
            4 => (bottom, 1, -stride),
            5 => (0, stride, 1),
            6 => (bottom, -stride, 1),
            7 => (bottom + right, -stride, -1),
            _ => (right, stride, -1),
        };
        if self.orientation >= 5 {
            (self.width, self.height) = (self.height, self.width);
        }
        let mut upright = vec![0; self.rgba.len()];
        let (from, to) = (self.rgba.as_chunks::<4>().0, upright.as_chunks_mut().0);
        for (band, rows) in to.chunks_mut(BLOCK * self.width).enumerate() {
            for left in (0..self.width).step_by(BLOCK) {
                for (y, row) in (band * BLOCK..).zip(rows.chunks_mut(self.width)) {
                    for (x, texel) in (left..left + BLOCK).zip(&mut row[left..]) {
                        *texel = from[(first + x as isize * across + y as isize * down) as usize];
                    }
                }
            }
        }
        self.rgba = upright;
    }
}
