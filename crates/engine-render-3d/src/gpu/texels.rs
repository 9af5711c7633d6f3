//! A map's texels, as the GPU is given them.

use std::borrow::Cow;

use engine_core::{UVec2, uvec2};

use crate::layer::Pixels;
use crate::paint::LIGHT;

/// What a map is read as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    /// sRGB, with no regard for alpha.
    Color,
    /// sRGB of light that is premultiplied, which filters without fringes.
    Coverage,
    /// Plain numbers.
    Data,
}

/// One that has a side over `max_side` is halved until it fits.
pub(super) fn prepare(pixels: &Pixels, reading: Reading, max_side: u32) -> (UVec2, Cow<'_, [u8]>) {
    let (mut size, bytes, is_premultiplied) = match pixels {
        Pixels::Image(it) => (uvec2(it.width(), it.height()), it.pixels(), true),
        Pixels::Texture(it) => (uvec2(it.width(), it.height()), it.pixels(), false),
    };
    let mut bytes = Cow::Borrowed(bytes);
    let is_converted = is_premultiplied || reading == Reading::Coverage;
    if is_converted && bytes.as_chunks::<4>().0.iter().any(|texel| texel[3] < 255) {
        for [color @ .., alpha] in
            bytes.to_mut().as_chunks_mut::<4>().0.iter_mut().filter(|it| it[3] < 255)
        {
            for value in color {
                *value = if is_premultiplied { divided(*value, *alpha) } else { *value };
                *value = if reading == Reading::Coverage { dimmed(*value, *alpha) } else { *value };
            }
        }
    }
    while size.max_element() > max_side {
        (size, bytes) = halved(size, bytes.as_chunks().0);
    }
    (size, bytes)
}

fn divided(value: u8, alpha: u8) -> u8 {
    let (value, alpha) = (u32::from(value), u32::from(alpha));
    (value * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255) as u8
}

/// The sRGB value whose light is nearest to this share of another's.
fn dimmed(value: u8, alpha: u8) -> u8 {
    let table = &*LIGHT;
    let light = (u32::from(table[usize::from(value)]) * u32::from(alpha) / 255) as u16;
    let above = table.partition_point(|&it| it < light);
    (above - usize::from(above > 0 && light - table[above - 1] < table[above] - light)) as u8
}

fn halved(size: UVec2, texels: &[[u8; 4]]) -> (UVec2, Cow<'static, [u8]>) {
    let half = (size + 1) / 2;
    let at = |x: u32, y: u32| texels[(y.min(size.y - 1) * size.x + x.min(size.x - 1)) as usize];
    let mean = |x: u32, y: u32| -> [u8; 4] {
        let four = [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        std::array::from_fn(|channel| {
            ((four.iter().map(|it| u32::from(it[channel])).sum::<u32>() + 2) / 4) as u8
        })
    };
    (half, (0..half.y).flat_map(|y| (0..half.x).flat_map(move |x| mean(2 * x, 2 * y))).collect())
}
