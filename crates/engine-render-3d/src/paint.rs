//! A material in two halves: the numbers that each instance carries, and what a draw call shares.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use engine_core::{AlphaMode, Color, Material3, TextureMap, Vec3};

/// Colour, metallic-roughness, normal, emissive and occlusion, in that order everywhere.
pub(crate) const MAPS: usize = 5;

/// The light of each sRGB value, out of 65,535.
pub(crate) static LIGHT: LazyLock<[u16; 256]> = LazyLock::new(|| {
    std::array::from_fn(|value| fraction(Color::rgb(value as u8, 0, 0).to_linear().x))
});

#[inline]
pub(crate) fn fraction(value: f32) -> u16 {
    (value * 65_535.0 + 0.5) as u16
}

pub(crate) fn light(color: Color) -> Vec3 {
    let table = &*LIGHT;
    Vec3::from([color.r, color.g, color.b].map(|it| f32::from(table[usize::from(it)]) / 65_535.0))
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paint {
    /// Linear light, and how much it covers if it is blended.
    pub(crate) color: [u16; 4],
    /// The light that it gives off, and the scale of its normal map.
    glow: [f32; 4],
    /// Metalness, roughness, the strength of occlusion, and half of the alpha that a mask cuts at.
    finish: [u16; 4],
    tiling: [f32; 2],
}

impl Paint {
    pub(crate) fn of(material: &Material3) -> Self {
        let Material3 { metallic, roughness, occlusion_strength, .. } = *material;
        let (cover, cutoff) = match material.alpha {
            AlphaMode::Blend => (material.color.a, 0.0),
            // The shader compares what the maps and the mesh give, and leaves the cover to a tint.
            AlphaMode::Mask(cutoff) => (u8::MAX, cutoff * 255.0 / f32::from(material.color.a)),
            _ => (u8::MAX, 0.0),
        };
        let glow = light(material.emissive) * material.emissive_strength.min(1e6);
        let [metallic, roughness, occlusion] =
            [metallic, roughness, occlusion_strength].map(fraction);
        Self {
            color: linear(Color { a: cover, ..material.color }),
            glow: glow.extend(material.normal_scale).into(),
            // Rounded down, since an alpha that equals the cutoff is kept.
            finish: [metallic, roughness, occlusion, (cutoff * 0.5 * 65_535.0) as u16],
            tiling: material.tiling.into(),
        }
    }

    #[inline]
    pub(crate) fn tinted(self, tint: [u16; 4]) -> Self {
        let product = |at: usize| (u32::from(self.color[at]) * (u32::from(tint[at]) + 1)) >> 16;
        Self { color: std::array::from_fn(|at| product(at) as u16), ..self }
    }
}

#[inline]
pub(crate) fn linear(Color { r, g, b, a }: Color) -> [u16; 4] {
    let table = &*LIGHT;
    [table[usize::from(r)], table[usize::from(g)], table[usize::from(b)], u16::from(a) * 257]
}

/// What the alpha of a colour map and of a mesh does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Coverage {
    Ignored,
    Cuts,
    Fades,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub(crate) maps: [Option<TextureMap>; MAPS],
    pub(crate) coverage: Coverage,
    /// By its material, or by a tint.
    pub(crate) blends: bool,
    pub(crate) unlit: bool,
    pub(crate) double_sided: bool,
}

impl Style {
    pub(crate) fn of(material: &Material3) -> Self {
        let coverage = match material.alpha {
            AlphaMode::Blend => Coverage::Fades,
            AlphaMode::Mask(_) => Coverage::Cuts,
            _ => Coverage::Ignored,
        };
        let Material3 { color_map, unlit, double_sided, .. } = *material;
        let lit = |map: Option<TextureMap>| map.filter(|_| !unlit);
        let maps = [
            color_map,
            lit(material.metallic_roughness_map),
            lit(material.normal_map),
            lit(material.emissive_map),
            lit(material.occlusion_map),
        ];
        Self { maps, coverage, blends: coverage == Coverage::Fades, unlit, double_sided }
    }
}
