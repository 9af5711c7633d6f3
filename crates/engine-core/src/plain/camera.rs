//! The screen, and the cameras that show the world on it.

use serde::{Deserialize, Serialize};

use super::{Checked, check_viewport, positive};
use crate::hash::StateHasher;
use crate::{Color, Rect, Vec2};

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

/// Shows the world around its entity's [`Position`](crate::Position), turned by its
/// [`Rotation`](crate::Rotation) if it has one.
///
/// With no camera the world's origin is the screen's top left. Several are drawn by their `order`
/// and then by slot. Of those that have the same viewport, order and mask, only the first is.
///
/// ```
/// # use engine_core::*;
/// // An 800×600 playfield, all of it in view in a window of any size.
/// let field = vec2(800.0, 600.0);
/// let mut world = World::new();
/// world.spawn((Position(field / 2.0), Camera::fit(field)));
///
/// // And a small map of all around it, in the top right corner.
/// let corner = Rect { min: vec2(0.75, 0.0), max: vec2(1.0, 0.25) };
/// let map = Camera::fit(field * 4.0).viewport(corner).order(1).background(Color::BLACK);
/// world.spawn((Position(field / 2.0), map));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Camera {
    /// Screen pixels for each pixel of the world. It multiplies the zoom that `fit` finds.
    pub zoom: f32,
    /// An area that is zoomed to just fit the viewport.
    pub fit: Option<Vec2>,
    /// Whether a pixel of the world is a whole number of the display's, and things are drawn on
    /// those. It then shows no more than `fit`. For a first camera that fills the screen, that is
    /// also the space of what is [`OnScreen`](crate::OnScreen).
    pub pixel_perfect: bool,
    /// Where it is drawn, from (0, 0) at the screen's top left to (1, 1). It may reach a screen
    /// past each edge. A camera whose viewport is empty is off.
    pub viewport: Rect,
    /// Higher is in front.
    pub order: i32,
    /// Drawn behind what it shows. With none, the cameras behind it show through, and behind them
    /// [`Game::background`](crate::Game::background).
    pub background: Option<Color>,
    /// It shows what has any of these bits among its [`ViewLayers`].
    pub mask: u32,
    /// Whether pointers pass through it, to the cameras behind.
    pub click_through: bool,
    /// Whether it is spared the shaking of the screen, as a minimap should be.
    pub steady: bool,
}

impl Camera {
    /// The most that are drawn at once: those in the lowest slots.
    pub const MAX: usize = 8;

    const PLAIN: Self = Self {
        zoom: 1.0,
        fit: None,
        pixel_perfect: false,
        viewport: Rect { min: Vec2::ZERO, max: Vec2::ONE },
        order: 0,
        background: None,
        mask: u32::MAX,
        click_through: false,
        steady: false,
    };

    /// A camera that just shows all of an area of this size, whatever the screen's.
    pub const fn fit(size: Vec2) -> Self {
        Self { fit: Some(size), ..Self::PLAIN }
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

    /// Sets [`viewport`](Self#structfield.viewport).
    pub const fn viewport(self, viewport: Rect) -> Self {
        Self { viewport, ..self }
    }

    /// Sets [`order`](Self#structfield.order).
    pub const fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Sets [`background`](Self#structfield.background).
    pub const fn background(self, background: Color) -> Self {
        Self { background: Some(background), ..self }
    }

    /// Sets [`mask`](Self#structfield.mask).
    pub const fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets [`click_through`](Self#structfield.click_through).
    pub const fn click_through(self, click_through: bool) -> Self {
        Self { click_through, ..self }
    }

    /// Sets [`steady`](Self#structfield.steady).
    pub const fn steady(self, steady: bool) -> Self {
        Self { steady, ..self }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.add(&(self.zoom, self.fit));
        if self.pixel_perfect {
            hasher.add(&u64::MAX);
        }
        let Self { zoom, fit, pixel_perfect, viewport, order, background, mask, .. } = *self;
        if *self != (Self { zoom, fit, pixel_perfect, ..Self::PLAIN }) {
            hasher.add(&(viewport, order, background, mask, self.click_through, self.steady));
        }
    }

    pub(crate) fn check(&self) -> Checked {
        if let Some(size) = self.fit {
            positive("the width to fit", size.x)?;
            positive("the height to fit", size.y)?;
        }
        check_viewport(self.viewport)?;
        positive("the zoom", self.zoom)
    }

    pub(crate) fn is_on(&self) -> bool {
        self.viewport.min.cmplt(self.viewport.max).all() && self.check().is_ok()
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// The layers that an entity or a map is on, a bit for each. A camera shows it if its
/// [`mask`](Camera#structfield.mask) has one of them. With no such component it is on layer 1,
/// whatever its parent is on.
///
/// ```
/// # use engine_core::*;
/// const BLIPS: u32 = 2;
/// let mut world = World::new();
/// world.spawn((Position(Vec2::ZERO), Camera::default().mask(!BLIPS)));
/// world.spawn((Position(Vec2::ZERO), Shape::circle(40.0), ViewLayers(BLIPS)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewLayers(pub u32);

impl Default for ViewLayers {
    fn default() -> Self {
        Self(1)
    }
}
