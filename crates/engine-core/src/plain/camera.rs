//! The screen, and which part of the world it shows.

use serde::{Deserialize, Serialize};

use super::{Checked, positive};
use crate::{Position, Rect, Rotation, Vec2, World};

/// The size of what the player sees, in logical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen(pub(crate) Vec2);

impl Screen {
    /// The longest side that a game can ask for.
    pub const MAX_SIDE: u32 = 16_384;

    /// Width and height, both above zero.
    pub fn size(self) -> Vec2 {
        self.0
    }

    /// The middle.
    pub fn center(self) -> Vec2 {
        self.0 * 0.5
    }
}

/// Centres the screen on its entity's [`Position`], turned by its [`Rotation`] if it has one.
///
/// With no camera the world's origin is the screen's top left. Of several, the lowest slot counts.
///
/// ```
/// # use engine_core::*;
/// // An 800×600 playfield, all of it in view in a window of any size.
/// let field = vec2(800.0, 600.0);
/// World::new().spawn((Position(field / 2.0), Camera::fit(field)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Camera {
    /// Screen pixels for each pixel of the world. It multiplies the zoom that `fit` finds.
    pub zoom: f32,
    /// An area that is zoomed to just fit the screen.
    pub fit: Option<Vec2>,
}

impl Camera {
    /// A camera that just shows all of an area of this size, whatever the screen's.
    pub const fn fit(size: Vec2) -> Self {
        Self { zoom: 1.0, fit: Some(size) }
    }

    /// Sets [`zoom`](Self#structfield.zoom).
    pub const fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        if let Some(size) = self.fit {
            positive("the width to fit", size.x)?;
            positive("the height to fit", size.y)?;
        }
        positive("the zoom", self.zoom)
    }

    pub(crate) fn view(self, center: Vec2, rotation: f32, size: Vec2) -> ScreenView {
        let zoom = self.zoom * self.fit.map_or(1.0, |fit| (size / fit).min_element());
        let view = ScreenView { center, zoom, rotation, size };
        if view.is_usable() { view } else { ScreenView::new(size) }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, fit: None }
    }
}

/// The mapping between the world and a screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScreenView {
    /// The point of the world in the middle of the screen.
    pub center: Vec2,
    /// Logical pixels for each pixel of the world.
    pub zoom: f32,
    /// How the camera is turned: radians, clockwise. The world seems to turn the other way.
    pub rotation: f32,
    /// Of the screen, in logical pixels.
    pub size: Vec2,
}

impl ScreenView {
    /// The view with no camera, in which the world and the screen coincide.
    pub fn new(size: Vec2) -> Self {
        Self { center: size * 0.5, zoom: 1.0, rotation: 0.0, size }
    }

    /// What the world's camera shows on a screen of this size.
    pub fn of(world: &World, size: Vec2) -> Self {
        match world.read::<(&Camera, &Position, Option<&Rotation>)>().drawn().first() {
            Some((camera, at, turn)) => camera.view(at.0, turn.map_or(0.0, |turn| turn.0), size),
            None => Self::new(size),
        }
    }

    pub(crate) fn is_usable(&self) -> bool {
        let finite = self.center.is_finite() && self.size.is_finite() && self.rotation.is_finite();
        finite && self.zoom > 0.0 && self.zoom.is_normal()
    }

    /// The point of the world that is under a point of the screen.
    pub fn to_world(&self, on_screen: Vec2) -> Vec2 {
        self.center
            + Vec2::from_angle(self.rotation).rotate(on_screen - self.size * 0.5) / self.zoom
    }

    /// Where a point of the world appears.
    pub fn to_screen(&self, in_world: Vec2) -> Vec2 {
        self.size * 0.5
            + Vec2::from_angle(-self.rotation).rotate(in_world - self.center) * self.zoom
    }

    /// The smallest rectangle of the world that holds all that is in view.
    pub fn bounds(&self) -> Rect {
        let turn = Vec2::from_angle(self.rotation).abs();
        let size = Vec2::new(turn.dot(self.size), turn.dot(Vec2::new(self.size.y, self.size.x)));
        Rect::centered(self.center, size / self.zoom)
    }
}
