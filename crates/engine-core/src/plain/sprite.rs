//! An image, or a frame of one, drawn at an entity's position.

use serde::{Deserialize, Serialize};

use super::{Checked, extent, finite, finite_pair, middle, refuse, white};
use crate::{AssetId, Color, Region, Vec2};

/// How texels are sampled when an image is not drawn at its own size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// With hard edges, for pixel art.
    Nearest,
}

/// Draws an image at the entity's [`Position`](crate::Position), turned by its
/// [`Rotation`](crate::Rotation) and stretched by its [`Scale`](crate::Scale) if it has them.
///
/// ```
/// # use engine_core::*;
/// fn spawn_hero(world: &mut World, ctx: &mut Ctx) {
///     let sprite = Sprite::new(ctx.assets.id("hero.png")).frame(Region::new(32, 0, 16, 16));
///     world.spawn((Position(vec2(40.0, 90.0)), sprite.anchor(vec2(0.5, 1.0)).z(2.0)));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Sprite {
    /// From [`AssetTable::id`](crate::AssetTable::id).
    pub image: AssetId,
    /// The part of the image to draw, or else all of it.
    pub frame: Option<Region>,
    /// The size in pixels, or else one pixel a texel.
    pub size: Option<Vec2>,
    /// Multiplies every texel.
    #[serde(default = "white")]
    pub tint: Color,
    /// The point that lies on the position: (0, 0) is the top left, and (1, 1) the bottom right.
    #[serde(default = "middle")]
    pub anchor: Vec2,
    /// Mirrors the picture left to right, within the same rectangle.
    #[serde(default)]
    pub flip_x: bool,
    /// Mirrors the picture top to bottom, within the same rectangle.
    #[serde(default)]
    pub flip_y: bool,
    /// Higher is in front. Among equals, the entity in the higher slot is.
    #[serde(default)]
    pub z: f32,
    /// Overrides [`Game::filter`](crate::Game::filter).
    pub filter: Option<Filter>,
}

impl Sprite {
    /// The whole image at its own size, centred.
    pub const fn new(image: AssetId) -> Self {
        Self {
            image,
            frame: None,
            size: None,
            tint: Color::WHITE,
            anchor: middle(),
            flip_x: false,
            flip_y: false,
            z: 0.0,
            filter: None,
        }
    }

    /// Sets [`frame`](Self#structfield.frame).
    pub const fn frame(self, frame: Region) -> Self {
        Self { frame: Some(frame), ..self }
    }

    /// Sets [`size`](Self#structfield.size).
    pub const fn size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets [`tint`](Self#structfield.tint).
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`anchor`](Self#structfield.anchor).
    pub const fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`flip_x`](Self#structfield.flip_x).
    pub const fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Sets [`flip_y`](Self#structfield.flip_y).
    pub const fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Sets [`z`](Self#structfield.z).
    pub const fn z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// Sets [`filter`](Self#structfield.filter).
    pub const fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        if let Some(frame) = self.frame.filter(|frame| frame.width == 0 || frame.height == 0) {
            return refuse("the frame's size", &frame.size(), "at least one texel each way");
        }
        self.size.map_or(Ok(()), extent)?;
        finite_pair("the anchor", self.anchor)?;
        finite("z", self.z)
    }
}
