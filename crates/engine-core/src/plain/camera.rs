//! The screen, and which part of the world it shows.

use serde::{Deserialize, Serialize};

use super::{Checked, positive};
use crate::hash::StateHasher;
use crate::{Position, Rect, Rotation, UVec2, Vec2, World};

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
    /// Whether a pixel of the world is a whole number of the display's, and things are drawn on
    /// those. The screen then shows no more than `fit`, which is also the space of what is
    /// [`OnScreen`](crate::OnScreen).
    pub pixel_perfect: bool,
}

impl Camera {
    /// A camera that just shows all of an area of this size, whatever the screen's.
    pub const fn fit(size: Vec2) -> Self {
        Self { zoom: 1.0, fit: Some(size), pixel_perfect: false }
    }

    /// A camera for pixel art. It shows an area of this size and no more, enlarged by the greatest
    /// whole number of physical pixels that fits the screen, with black bars around it.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut world = World::new();
    /// world.spawn((Position(Vec2::ZERO), Camera::pixel_perfect(vec2(320.0, 180.0))));
    /// assert_eq!(ScreenView::of(&world, vec2(1024.0, 768.0)).zoom, 3.0);
    /// ```
    pub const fn pixel_perfect(size: Vec2) -> Self {
        Self { pixel_perfect: true, ..Self::fit(size) }
    }

    /// Sets [`zoom`](Self#structfield.zoom).
    pub const fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.add(&(self.zoom, self.fit));
        if self.pixel_perfect {
            hasher.add(&u64::MAX);
        }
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
        let mut view = ScreenView { center, zoom, rotation, size, grid: None };
        if self.pixel_perfect && view.is_usable() {
            let grid = Grid { fit: self.fit, zoom: self.zoom, pixels: None };
            (view.zoom, view.grid) = (grid.scales(size, size).1, Some(grid));
        }
        if view.is_usable() { view } else { ScreenView::new(size) }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, fit: None, pixel_perfect: false }
    }
}

/// What a pixel-perfect camera asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    fit: Option<Vec2>,
    zoom: f32,
    pixels: Option<PixelGrid>,
}

impl Grid {
    /// The size of the picture in physical pixels, and how many of them a pixel of the world is.
    fn scales(self, logical: Vec2, physical: Vec2) -> (Vec2, f32) {
        let (picture, scale) = match self.fit {
            Some(fit) => {
                let scale = (physical / fit).min_element().floor().max(1.0);
                ((fit * scale).round(), scale)
            }
            None => (physical, (physical / logical).max_element()),
        };
        // Up, so that no display shows more of the world than the game allows for.
        (picture, (scale * self.zoom - 1.0 / 256.0).ceil().max(1.0))
    }
}

/// How a pixel-perfect camera's picture lies on a display, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelGrid {
    /// The side of a pixel of the world: a whole number.
    pub scale: f32,
    /// Where the picture is. Its edges are whole numbers, and lie outside a display that is too
    /// small for it.
    pub picture: Rect,
    /// The corner between pixels on which the camera's position is drawn.
    pub center: Vec2,
}

impl PixelGrid {
    /// A position in the world as whole physical pixels from its origin. Art is often placed on
    /// halves, so the step lies a little above them, where no rounding error reaches it.
    pub fn snap(&self, position: Vec2) -> Vec2 {
        (position * self.scale + 15.0 / 32.0).floor()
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
    pub(crate) grid: Option<Grid>,
}

impl ScreenView {
    /// The view with no camera, in which the world and the screen coincide.
    pub fn new(size: Vec2) -> Self {
        Self { center: size * 0.5, zoom: 1.0, rotation: 0.0, size, grid: None }
    }

    /// What the world's camera shows on a screen of this size.
    pub fn of(world: &World, size: Vec2) -> Self {
        match world.read::<(&Camera, &Position, Option<&Rotation>)>().drawn().first() {
            Some((camera, at, turn)) => camera.view(at.0, turn.map_or(0.0, |turn| turn.0), size),
            None => Self::new(size),
        }
    }

    /// The view as it is drawn on so many physical pixels. Only a pixel-perfect camera's depends
    /// on them. A host maps pointers through this.
    #[must_use]
    pub fn on_display(self, physical: UVec2) -> Self {
        let Some(grid) = self.grid.filter(|_| physical.min_element() > 0) else { return self };
        let physical = physical.as_vec2();
        let (size, scale) = grid.scales(self.size, physical);
        let min = ((physical - size) * 0.5).floor();
        let picture = Rect { min, max: min + size };
        let pixels = PixelGrid { scale, picture, center: min + (size * 0.5).floor() };
        let off_center = Vec2::from_angle(self.rotation).rotate(physical * 0.5 - pixels.center);
        let view = Self {
            center: (pixels.snap(self.center) + off_center) / scale,
            zoom: scale * self.size.x / physical.x,
            grid: Some(Grid { pixels: Some(pixels), ..grid }),
            ..self
        };
        if view.is_usable() { view } else { self }
    }

    /// The size of the space in which what is [`OnScreen`](crate::OnScreen) lies: the screen's,
    /// or that of a pixel-perfect camera's picture.
    pub fn on_screen_size(&self) -> Vec2 {
        self.grid.and_then(|grid| grid.fit).unwrap_or(self.size)
    }

    /// For a renderer: the grid that [`on_display`](Self::on_display) found, if the camera is
    /// pixel-perfect.
    pub fn pixel_grid(&self) -> Option<PixelGrid> {
        self.grid?.pixels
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

    /// The smallest rectangle of the world that holds all that is in view, on any display.
    pub fn bounds(&self) -> Rect {
        let turn = Vec2::from_angle(self.rotation).abs();
        let (size, zoom) = match self.grid {
            Some(Grid { fit, zoom, .. }) => (fit.unwrap_or(self.size), zoom),
            None => (self.size, self.zoom),
        };
        let size = Vec2::new(turn.dot(size), turn.dot(Vec2::new(size.y, size.x)));
        Rect::centered(self.center, size / zoom)
    }
}
