//! Text: what it says, and how it is set.

use serde::{Deserialize, Serialize};

use super::{Checked, finite, finite_pair, length, middle, positive, white};
use crate::hash::StateHasher;
use crate::{AssetId, Color, Phrase, Vec2};

/// Draws text, placed like a [`Sprite`](crate::Sprite) and ordered among them.
///
/// ```
/// # use engine_core::*;
/// let label = Text::new(format_args!("Score {}", 120)).size(24.0).anchor(Vec2::ZERO);
/// World::new().spawn((Position(vec2(12.0, 12.0)), label, OnScreen));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Text {
    /// What it says. `\n` starts a new line.
    #[serde(default)]
    pub content: Phrase,
    /// The font's size, in pixels.
    #[serde(default = "usual_size")]
    pub size: f32,
    /// Its colour.
    #[serde(default = "white")]
    pub color: Color,
    /// The point that lies on the position: (0, 0) is the top left, and (1, 1) the bottom right.
    /// The text is as wide as its widest line.
    #[serde(default = "middle")]
    pub anchor: Vec2,
    /// Higher is in front.
    #[serde(default)]
    pub z: f32,
    /// Its [`Font`](crate::Font), in place of [the game's](crate::Game::font).
    #[serde(default)]
    pub font: Option<AssetId>,
    /// The width in pixels at which lines are broken.
    #[serde(default)]
    pub wrap: Option<f32>,
    /// How lines are aligned with the widest. Without this they follow the anchor's x.
    #[serde(default)]
    pub align: Option<Align>,
    /// The height of each line, in sizes.
    #[serde(default = "usual_line_height")]
    pub line_height: f32,
}

/// Where the lines of a [`Text`] lie, across its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// Where reading starts: at the left, or at the right in a right-to-left paragraph.
    Start,
    /// In the middle.
    Center,
    /// Where reading ends.
    End,
}

const fn usual_line_height() -> f32 {
    1.25
}

const fn usual_size() -> f32 {
    20.0
}

impl Text {
    /// White, centred text of size 20. It takes a literal, `format_args!` or a `String`;
    /// [`Phrase::new`] copies a `&str` that is only borrowed.
    pub fn new(content: impl Into<Phrase>) -> Self {
        Self {
            content: content.into(),
            size: usual_size(),
            color: white(),
            anchor: middle(),
            z: 0.0,
            font: None,
            wrap: None,
            align: None,
            line_height: usual_line_height(),
        }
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

    /// Sets [`font`](Self#structfield.font).
    pub fn font(self, font: AssetId) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Sets [`wrap`](Self#structfield.wrap). An infinite width breaks no line.
    pub fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width).filter(|&width| width != f32::INFINITY), ..self }
    }

    /// Sets [`align`](Self#structfield.align).
    pub fn align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    /// Sets [`line_height`](Self#structfield.line_height).
    pub fn line_height(self, line_height: f32) -> Self {
        Self { line_height, ..self }
    }

    /// How much of the room that a line leaves is on its left, by its paragraph's direction.
    #[inline]
    #[doc(hidden)]
    pub fn alignment(&self, right_to_left: bool) -> f32 {
        match (self.align, right_to_left) {
            (None, _) => self.anchor.x.clamp(0.0, 1.0),
            (Some(Align::Center), _) => 0.5,
            (Some(Align::Start), false) | (Some(Align::End), true) => 0.0,
            (Some(Align::Start), true) | (Some(Align::End), false) => 1.0,
        }
    }

    /// How it is set counts only where that is unusual, so other texts cost no more to hash.
    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.add(&(&self.content, self.size, self.color, self.anchor, self.z));
        let setting = (self.font, self.wrap, self.align, self.line_height);
        if setting != (None, None, None, usual_line_height()) {
            hasher.add(&setting);
        }
    }

    pub(crate) fn check(&self) -> Checked {
        positive("the font size", self.size)?;
        positive("the line height", self.line_height)?;
        length("the width to wrap at", self.wrap.unwrap_or(0.0))?;
        finite_pair("the anchor", self.anchor)?;
        finite("z", self.z)
    }
}
