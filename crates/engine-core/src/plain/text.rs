//! Text in the default font.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Checked, finite, finite_pair, middle, positive, white};
use crate::{Color, Vec2};

/// Draws text, placed like a [`Sprite`](crate::Sprite) and ordered among them.
///
/// ```
/// # use engine_core::*;
/// let label = Text::new(format!("Score {}", 120)).size(24.0).anchor(Vec2::ZERO);
/// World::new().spawn((Position(vec2(12.0, 12.0)), label, OnScreen));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Text {
    /// What it says. `\n` starts a new line.
    #[serde(default)]
    pub content: Arc<str>,
    /// The font's size, in pixels.
    #[serde(default = "usual_size")]
    pub size: f32,
    /// Its colour.
    #[serde(default = "white")]
    pub color: Color,
    /// The point that lies on the position: (0, 0) is the top left, and (1, 1) the bottom right.
    /// Its x also aligns the lines with one another.
    #[serde(default = "middle")]
    pub anchor: Vec2,
    /// Higher is in front.
    #[serde(default)]
    pub z: f32,
}

const fn usual_size() -> f32 {
    20.0
}

impl Text {
    /// White, centred text of size 20.
    pub fn new(content: impl Into<Arc<str>>) -> Self {
        let content = content.into();
        Self { content, size: usual_size(), color: white(), anchor: middle(), z: 0.0 }
    }

    /// Sets [`size`](Self#structfield.size).
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`color`](Self#structfield.color).
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`anchor`](Self#structfield.anchor).
    pub fn anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`z`](Self#structfield.z).
    pub fn z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        positive("the font size", self.size)?;
        finite_pair("the anchor", self.anchor)?;
        finite("z", self.z)
    }
}
