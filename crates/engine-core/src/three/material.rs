//! What a surface is made of.

use serde::{Deserialize, Serialize};

use crate::plain::{Checked, finite, length, refuse};
use crate::{Color, TextureMap, Vec2};

/// What a [`Material3`] does with its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Ignores it.
    #[default]
    Opaque,
    /// Leaves out what has less than this, as for leaves and fences.
    Mask(f32),
    /// Shows what is behind. Such parts are drawn last, from the furthest, and cast no shadow.
    Blend,
}

/// A metallic-roughness material, as glTF has it. Each map multiplies the number of its name.
///
/// Models whose materials differ only in colours and numbers are still drawn in one call.
///
/// ```
/// # use engine_core::*;
/// fn forge(world: &mut World, ctx: &mut Ctx) {
///     let gold = Material3::new(Color::hex(0xffd060)).metallic(1.0).roughness(0.3);
///     world.spawn((Position3(Vec3::Y), Model::sphere(0.5), gold));
///     let wall = Material3::default().color_map(ctx.assets.id("bricks.png"));
///     world.spawn((Position3(Vec3::ZERO), Model::cuboid(Vec3::ONE), wall));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Material3 {
    /// White by default.
    pub color: Color,
    /// From 0, the default, to 1 for bare metal.
    pub metallic: f32,
    /// From 0, a mirror, to 1. It is 0.7 by default.
    pub roughness: f32,
    /// The light that it gives off, which falls on nothing else. Black by default.
    pub emissive: Color,
    /// Multiplies `emissive`.
    pub emissive_strength: f32,
    /// Whether it shows its colour as it is, whatever the light.
    pub unlit: bool,
    /// What it does with the alpha of its colour, its colour map and the mesh's colours.
    pub alpha: AlphaMode,
    /// Whether the backs of triangles are drawn too.
    pub double_sided: bool,
    /// How often its maps repeat, across and down: it multiplies the mesh's UVs.
    pub tiling: Vec2,
    /// In sRGB.
    pub color_map: Option<TextureMap>,
    /// Roughness in its green, and metalness in its blue.
    pub metallic_roughness_map: Option<TextureMap>,
    /// In tangent space, with green for the top of the image.
    pub normal_map: Option<TextureMap>,
    /// Multiplies the slopes of `normal_map`.
    pub normal_scale: f32,
    /// In sRGB.
    pub emissive_map: Option<TextureMap>,
    /// How much ambient light gets there, in its red.
    pub occlusion_map: Option<TextureMap>,
    /// How much `occlusion_map` counts, from 0 to 1.
    pub occlusion_strength: f32,
}

impl Material3 {
    /// Fairly matt, and no metal. With a colour that is not opaque, it is blended.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            metallic: 0.0,
            roughness: 0.7,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            unlit: false,
            alpha: if color.a == u8::MAX { AlphaMode::Opaque } else { AlphaMode::Blend },
            double_sided: false,
            tiling: Vec2::ONE,
            color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            emissive_map: None,
            occlusion_map: None,
            occlusion_strength: 1.0,
        }
    }

    /// Shows this colour as it is, whatever the light.
    pub const fn unlit(color: Color) -> Self {
        Self { unlit: true, ..Self::new(color) }
    }

    /// Sets [`metallic`](Self#structfield.metallic).
    pub const fn metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets [`roughness`](Self#structfield.roughness).
    pub const fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Sets [`emissive`](Self#structfield.emissive) and its strength.
    pub const fn emissive(self, emissive: Color, strength: f32) -> Self {
        Self { emissive, emissive_strength: strength, ..self }
    }

    /// Sets [`alpha`](Self#structfield.alpha).
    pub const fn alpha(self, alpha: AlphaMode) -> Self {
        Self { alpha, ..self }
    }

    /// Sets [`double_sided`](Self#structfield.double_sided).
    pub const fn double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Sets [`tiling`](Self#structfield.tiling).
    pub const fn tiling(self, tiling: Vec2) -> Self {
        Self { tiling, ..self }
    }

    /// Sets [`color_map`](Self#structfield.color_map).
    pub fn color_map(self, map: impl Into<TextureMap>) -> Self {
        Self { color_map: Some(map.into()), ..self }
    }

    /// Sets [`metallic_roughness_map`](Self#structfield.metallic_roughness_map), and both of the
    /// numbers that it multiplies to 1.
    pub fn metallic_roughness_map(self, map: impl Into<TextureMap>) -> Self {
        Self { metallic_roughness_map: Some(map.into()), metallic: 1.0, roughness: 1.0, ..self }
    }

    /// Sets [`normal_map`](Self#structfield.normal_map).
    pub fn normal_map(self, map: impl Into<TextureMap>) -> Self {
        Self { normal_map: Some(map.into()), ..self }
    }

    /// Sets [`emissive_map`](Self#structfield.emissive_map), and an `emissive` that is black to
    /// white.
    pub fn emissive_map(self, map: impl Into<TextureMap>) -> Self {
        let emissive = if self.emissive == Color::BLACK { Color::WHITE } else { self.emissive };
        Self { emissive_map: Some(map.into()), emissive, ..self }
    }

    /// Sets [`occlusion_map`](Self#structfield.occlusion_map).
    pub fn occlusion_map(self, map: impl Into<TextureMap>) -> Self {
        Self { occlusion_map: Some(map.into()), ..self }
    }

    /// What is wrong with it. The world refuses such a one, but not a write through `&mut`.
    #[doc(hidden)]
    pub fn check(&self) -> Checked {
        let fraction = |what, value: f32| match value {
            0.0..=1.0 => Ok(()),
            _ => refuse(what, &value, "from 0 to 1"),
        };
        fraction("the metalness", self.metallic)?;
        fraction("the roughness", self.roughness)?;
        fraction("the occlusion's strength", self.occlusion_strength)?;
        length("the emissive strength", self.emissive_strength)?;
        if let AlphaMode::Mask(cutoff) = self.alpha {
            length("the alpha cutoff", cutoff)?;
        }
        finite("the tiling", self.tiling.element_sum())?;
        finite("the normal scale", self.normal_scale)
    }
}

impl Default for Material3 {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}
