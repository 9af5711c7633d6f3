//! The component that tweens an entity, and its event.

use engine_core::{Color, Entity, Vec2};
use serde::{Deserialize, Serialize};

use super::Tween;

/// The tweens that run on an entity, each by its own time. One that finishes leaves its last value,
/// sends [`TweenFinished`] and is taken out. Set a field to start or cancel one among the others.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn pop(world: &mut World, coin: Entity) {
///     let rise = Tween::new(Vec2::ZERO, vec2(0.0, -24.0), 0.4).ease(Ease::QuadOut);
///     let fade = Tween::new(Color::WHITE, Color::WHITE.opacity(0.0), 0.2).delay(0.2);
///     world.insert(coin, Tweens::default().shift(rise).tint(fade).then_despawn());
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Tweens {
    /// Sets its `Position`.
    pub position: Option<Tween<Vec2>>,
    /// Moves it by as much as the value changes, on top of whatever else moves it. So one plan
    /// serves wherever it is spawned, as for a coin that bobs.
    pub shift: Option<Tween<Vec2>>,
    /// Sets the position in a child's `Offset`.
    pub offset: Option<Tween<Vec2>>,
    /// Sets its `Scale`, or the scale in a child's `Offset`.
    pub scale: Option<Tween<Vec2>>,
    /// Sets its `Rotation`, or the rotation in a child's `Offset`. From 0 to 2π is a full turn.
    pub rotation: Option<Tween<f32>>,
    /// Sets the tint of its `Sprite`, the colour of its `Text`, and the fill of its `Shape`, or the
    /// stroke of one that has only that.
    pub tint: Option<Tween<Color>>,
    /// Sets the zoom of its `Camera`.
    pub zoom: Option<Tween<f32>>,
    /// Whether the entity is despawned in the tick after the last of them has finished.
    pub then_despawn: bool,
}

impl Tweens {
    /// Sets [`position`](Self#structfield.position).
    pub fn position(self, tween: Tween<Vec2>) -> Self {
        Self { position: Some(tween), ..self }
    }

    /// Sets [`shift`](Self#structfield.shift).
    pub fn shift(self, tween: Tween<Vec2>) -> Self {
        Self { shift: Some(tween), ..self }
    }

    /// Sets [`offset`](Self#structfield.offset).
    pub fn offset(self, tween: Tween<Vec2>) -> Self {
        Self { offset: Some(tween), ..self }
    }

    /// Sets [`scale`](Self#structfield.scale).
    pub fn scale(self, tween: Tween<Vec2>) -> Self {
        Self { scale: Some(tween), ..self }
    }

    /// Sets [`rotation`](Self#structfield.rotation).
    pub fn rotation(self, tween: Tween<f32>) -> Self {
        Self { rotation: Some(tween), ..self }
    }

    /// Sets [`tint`](Self#structfield.tint).
    pub fn tint(self, tween: Tween<Color>) -> Self {
        Self { tint: Some(tween), ..self }
    }

    /// Sets [`zoom`](Self#structfield.zoom).
    pub fn zoom(self, tween: Tween<f32>) -> Self {
        Self { zoom: Some(tween), ..self }
    }

    /// Sets [`then_despawn`](Self#structfield.then_despawn).
    pub fn then_despawn(self) -> Self {
        Self { then_despawn: true, ..self }
    }

    /// Whether none is left.
    pub fn is_finished(&self) -> bool {
        *self == Self { then_despawn: self.then_despawn, ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let Self { position, shift, offset, scale, rotation, zoom, .. } = self;
        for (what, pair) in
            [("position", position), ("shift", shift), ("offset", offset), ("scale", scale)]
        {
            check_ends(what, pair, "finite", Vec2::is_finite)?;
        }
        check_ends("rotation", rotation, "finite", f32::is_finite)?;
        check_ends("zoom", zoom, "finite and above zero", |zoom| zoom > 0.0 && zoom.is_finite())
    }
}

fn check_ends<T: Copy + std::fmt::Display>(
    what: &str,
    tween: &Option<Tween<T>>,
    wanted: &str,
    is_valid: fn(T) -> bool,
) -> Result<(), String> {
    match *tween {
        Some(Tween { from, to, .. }) if !(is_valid(from) && is_valid(to)) => {
            Err(format!("the {what} goes from {from} to {to}, and both must be {wanted}."))
        }
        _ => Ok(()),
    }
}

/// One of the fields of [`Tweens`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tweened {
    /// [`Tweens::position`](Tweens#structfield.position).
    Position,
    /// [`Tweens::shift`](Tweens#structfield.shift).
    Shift,
    /// [`Tweens::offset`](Tweens#structfield.offset).
    Offset,
    /// [`Tweens::scale`](Tweens#structfield.scale).
    Scale,
    /// [`Tweens::rotation`](Tweens#structfield.rotation).
    Rotation,
    /// [`Tweens::tint`](Tweens#structfield.tint).
    Tint,
    /// [`Tweens::zoom`](Tweens#structfield.zoom).
    Zoom,
}

/// The event that one of an entity's [`Tweens`] has ended.
///
/// ```
/// # use engine_anim::*;
/// # use engine_core::*;
/// fn hide_the_faded(world: &mut World, ctx: &mut Ctx) {
///     for finished in ctx.events.read::<TweenFinished>() {
///         if finished.what == Tweened::Tint {
///             world.disable(finished.entity);
///         }
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TweenFinished {
    /// What has the tweens.
    pub entity: Entity,
    /// Which of them.
    pub what: Tweened,
}
