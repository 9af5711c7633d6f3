//! Lights, and the air and sky that they shine in.

use serde::{Deserialize, Serialize};

use crate::plain::{Checked, length, positive, refuse, white};
use crate::{Color, Vec3};

/// How a [`Light`] spreads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LightKind {
    /// From infinitely far, as the sun.
    #[non_exhaustive]
    Directional {
        /// The way that it travels, before the entity's `Rotation3` if that has one.
        direction: Vec3,
    },
    /// From the entity's `Position3`, weaker by the square of the distance.
    #[non_exhaustive]
    Point {
        /// The metres at which it has faded to nothing.
        range: f32,
    },
}

/// Lights the models of a 3D world.
///
/// ```
/// # use engine_core::*;
/// let mut world = World::new();
/// world.spawn((Light::sun(vec3(-1.0, -2.0, -1.0)),));
/// let torch = Light::point(8.0).color(Color::hex(0xffa040)).intensity(5.0);
/// world.spawn((Position3(vec3(0.0, 2.0, 0.0)), torch));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// White by default.
    #[serde(default = "white")]
    pub color: Color,
    /// At 1, a matt surface that faces it shows its own colour: for a point, from a metre away.
    #[serde(default = "one")]
    pub intensity: f32,
    /// Whether it casts shadows. Only the first directional light that asks for them does.
    #[serde(default)]
    pub casts_shadow: bool,
}

const fn one() -> f32 {
    1.0
}

impl Light {
    /// The most directional lights that shine at once: those in the lowest slots.
    pub const MAX_DIRECTIONAL: usize = 4;
    /// The most point lights that shine in one view: the nearest of those that reach into it.
    pub const MAX_POINTS: usize = 32;

    /// Light that travels this way everywhere, and casts no shadows.
    pub const fn directional(direction: Vec3) -> Self {
        let kind = LightKind::Directional { direction };
        Self { kind, color: Color::WHITE, intensity: 1.0, casts_shadow: false }
    }

    /// A directional light that casts shadows.
    pub const fn sun(direction: Vec3) -> Self {
        Self { casts_shadow: true, ..Self::directional(direction) }
    }

    /// Light from a point, which reaches so many metres.
    pub const fn point(range: f32) -> Self {
        Self { kind: LightKind::Point { range }, ..Self::directional(Vec3::ZERO) }
    }

    /// Sets [`color`](Self#structfield.color).
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`intensity`](Self#structfield.intensity).
    pub const fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// What is wrong with it. The world refuses such a one, but not a write through `&mut`.
    #[doc(hidden)]
    pub fn check(&self) -> Checked {
        match self.kind {
            LightKind::Directional { direction } if direction.try_normalize().is_none() => {
                return refuse("the direction", &direction, "finite and not zero");
            }
            LightKind::Directional { .. } => {}
            LightKind::Point { range } => positive("the range", range)?,
        }
        length("the intensity", self.intensity)
    }
}

/// A gradient behind everything. Its colours are shown as they are, whatever the exposure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sky {
    /// Straight up.
    pub zenith: Color,
    /// All around.
    pub horizon: Color,
    /// Straight down.
    pub nadir: Color,
}

/// Haze that thickens evenly with distance from the camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fog {
    /// Shown as it is, so the horizon's colour hides the edge of the world. Its alpha is the most
    /// that it covers.
    pub color: Color,
    /// The metres at which it begins.
    pub start: f32,
    /// And those at which it is thickest.
    pub end: f32,
}

/// How light that is brighter than the screen is brought within its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToneMapping {
    /// It is cut off, channel by channel.
    None,
    /// Colours stay as they were painted up to 70% of white. Brighter ones keep their hue, and pale.
    #[default]
    Soft,
    /// An S-curve through middle grey: more contrast, and room for very bright light.
    Filmic,
}

/// The resource that says how a 3D world is lit and drawn, beyond its [`Light`]s. Without it, it is
/// the default.
///
/// ```
/// # use engine_core::*;
/// let haze = Color::hex(0xcfe3f0);
/// let noon = Environment::new().sky(Color::hex(0x3f7fd0), haze, haze).fog(haze, 20.0, 120.0);
/// let game = Game::new("Hills").resource(noon);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Environment {
    /// The light that comes from all of the upper half of the world. Metals mirror it.
    pub ambient_above: Color,
    /// And from the lower.
    pub ambient_below: Color,
    /// Multiplies both: 0.35 by default.
    pub ambient_intensity: f32,
    /// Without one, [`Game::background`](crate::Game::background) is behind everything.
    pub sky: Option<Sky>,
    /// None by default.
    pub fog: Option<Fog>,
    /// Multiplies all light before it is tone mapped: 1 by default.
    pub exposure: f32,
    /// It leaves alone the sky, the fog and what is unlit.
    pub tone_mapping: ToneMapping,
    /// Whether edges are smoothed, by four samples a pixel. They are by default.
    pub msaa: bool,
    /// How far ahead of the camera there are shadows: 40 m. They are sharper if it is less, and
    /// with 0 there are none. An orthographic camera that looks down has them on all the ground in
    /// view, taken to be at y = 0.
    pub shadow_distance: f32,
    /// The texels along a side of the shadow map: 2,048, or as many as the device allows.
    pub shadow_size: u32,
}

impl Environment {
    /// A little white light from above, and nothing else.
    pub const fn new() -> Self {
        Self {
            ambient_above: Color::WHITE,
            ambient_below: Color::hex(0x909090),
            ambient_intensity: 0.35,
            sky: None,
            fog: None,
            exposure: 1.0,
            tone_mapping: ToneMapping::Soft,
            msaa: true,
            shadow_distance: 40.0,
            shadow_size: 2048,
        }
    }

    /// Sets the ambient light.
    pub const fn ambient(self, above: Color, below: Color, intensity: f32) -> Self {
        Self { ambient_above: above, ambient_below: below, ambient_intensity: intensity, ..self }
    }

    /// Sets [`sky`](Self#structfield.sky).
    pub const fn sky(self, zenith: Color, horizon: Color, nadir: Color) -> Self {
        Self { sky: Some(Sky { zenith, horizon, nadir }), ..self }
    }

    /// Sets [`fog`](Self#structfield.fog).
    pub const fn fog(self, color: Color, start: f32, end: f32) -> Self {
        Self { fog: Some(Fog { color, start, end }), ..self }
    }

    /// Sets [`exposure`](Self#structfield.exposure).
    pub const fn exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Sets [`tone_mapping`](Self#structfield.tone_mapping).
    pub const fn tone_mapping(self, tone_mapping: ToneMapping) -> Self {
        Self { tone_mapping, ..self }
    }

    /// Sets [`msaa`](Self#structfield.msaa).
    pub const fn msaa(self, msaa: bool) -> Self {
        Self { msaa, ..self }
    }

    /// Sets [`shadow_distance`](Self#structfield.shadow_distance).
    pub const fn shadow_distance(self, shadow_distance: f32) -> Self {
        Self { shadow_distance, ..self }
    }

    /// Sets [`shadow_size`](Self#structfield.shadow_size).
    pub const fn shadow_size(self, shadow_size: u32) -> Self {
        Self { shadow_size, ..self }
    }

    /// What is wrong with it. A renderer reports that, and uses the default.
    #[doc(hidden)]
    pub fn check(&self) -> Checked {
        length("the ambient intensity", self.ambient_intensity)?;
        length("the exposure", self.exposure)?;
        length("the shadow distance", self.shadow_distance)?;
        if !(16..=8192).contains(&self.shadow_size) {
            return refuse("the shadow size", &self.shadow_size, "from 16 to 8192");
        }
        let Some(Fog { start, end, .. }) = self.fog else { return Ok(()) };
        length("the fog's start", start)?;
        let is_beyond = end > start && end.is_finite();
        if is_beyond {
            Ok(())
        } else {
            refuse("the fog's end", &end, "finite and beyond its start")
        }
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self::new()
    }
}
