//! Cameras that follow a target.
//!
//! The simulation moves the camera's `Position` to where the dead zone and the bounds want it.
//! Presentation draws it trailing behind that.

mod aim;
mod bounds;
mod smooth;

use engine_core::{Entity, Rect, Vec2};
use serde::{Deserialize, Serialize};

pub(crate) use aim::aim;
use bounds::Bounds;
pub(crate) use smooth::smooth;

use crate::ticks::amount;

/// Keeps a camera on a target. It goes beside a `Camera` and a `Position`.
///
/// The camera starts on its target, jumps when that is teleported, and stays where it is if that is
/// despawned. Systems and bots see it without the smoothing, which only a drawn game has.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn spawn_camera(world: &mut World, hero: Entity) {
///     let follow = Follow::new(hero).dead_zone(vec2(32.0, 48.0)).smoothing(0.1).within_map();
///     world.spawn((Position::default(), Camera::pixel_perfect(vec2(320.0, 180.0)), follow));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Follow {
    /// Anything with a `Position`. Change it, and the camera pans there.
    pub target: Entity,
    /// From the target to the point that is followed. Set it to look ahead.
    #[serde(default)]
    pub offset: Vec2,
    /// The size of an area in the middle of the view, in pixels of the world. That point can move
    /// within it, and the camera stays still.
    #[serde(default)]
    pub dead_zone: Vec2,
    /// The seconds of real time in which the picture closes half of its distance to the camera, and
    /// half of a change of zoom. With 0 it is locked to the camera.
    #[serde(default)]
    pub smoothing: f32,
    #[serde(default)]
    bounds: Option<Bounds>,
    /// Whether the camera has been put on the target.
    #[serde(default)]
    placed: bool,
}

impl Follow {
    /// Locked on the target, with no bounds.
    pub const fn new(target: Entity) -> Self {
        let (offset, dead_zone) = (Vec2::ZERO, Vec2::ZERO);
        Self { target, offset, dead_zone, smoothing: 0.0, bounds: None, placed: false }
    }

    /// Sets [`offset`](Self#structfield.offset).
    pub const fn offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Sets [`dead_zone`](Self#structfield.dead_zone).
    pub const fn dead_zone(self, dead_zone: Vec2) -> Self {
        Self { dead_zone, ..self }
    }

    /// Sets [`smoothing`](Self#structfield.smoothing).
    pub const fn smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// Shows nothing outside an area of the world. A view that is larger is centred on it.
    pub const fn within(self, area: Rect) -> Self {
        Self { bounds: Some(Bounds::Rect(area)), ..self }
    }

    /// Like [`Follow::within`] the area of a `Map`: of several, the one nearest to the target.
    /// Until one has loaded there are no bounds.
    pub const fn within_map(self) -> Self {
        Self { bounds: Some(Bounds::Map), ..self }
    }

    /// Takes the bounds away.
    pub const fn anywhere(self) -> Self {
        Self { bounds: None, ..self }
    }

    /// Has the camera jump to its target, instead of panning.
    pub fn cut(&mut self) {
        self.placed = false;
    }

    /// Where a camera that is at `from` has to be, bounds apart. From nowhere it is centred.
    fn drag(&self, from: Option<Vec2>, target: Vec2) -> Vec2 {
        let (point, reach) = (target + self.offset, self.dead_zone * 0.5);
        from.map_or(point, |from| between(from, point - reach, point + reach))
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !self.offset.is_finite() {
            return Err(format!("the offset is {}, and must be finite.", self.offset));
        }
        amount("the dead zone's width", self.dead_zone.x)?;
        amount("the dead zone's height", self.dead_zone.y)?;
        amount("the smoothing", self.smoothing)?;
        self.bounds.map_or(Ok(()), Bounds::check)
    }
}

/// A clamp by comparisons, which agree on the sign of a zero everywhere.
fn between(value: Vec2, least: Vec2, most: Vec2) -> Vec2 {
    Vec2::select(value.cmplt(least), least, Vec2::select(value.cmpgt(most), most, value))
}

/// The event that carries each tick of a smoothed camera to presentation. A frame may span many
/// ticks, and with these it smooths every one of them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CameraMoved {
    camera: Entity,
    /// `None` for a jump.
    by: Option<Vec2>,
    zoom: f32,
    smoothing: f32,
}
