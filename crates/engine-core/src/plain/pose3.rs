//! Where an entity is in a 3D world: metres, y up, right-handed. What is not turned faces -z.

use serde::{Deserialize, Serialize};

use super::pose::wraps;
use super::{Checked, finite_triple, refuse};
use crate::{Entity, Quat, Teleported, Vec3, World};

/// The centre of an entity in a 3D world: metres, y up, right-handed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position3(pub Vec3);

/// Metres a second, beside a [`Position3`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocity3(pub Vec3);

/// How an entity with a [`Position3`] is turned: a unit quaternion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rotation3(pub Quat);

/// How an entity with a [`Position3`] is stretched when drawn. A negative factor mirrors it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale3(pub Vec3);

wraps!(Position3: Vec3, Velocity3: Vec3, Rotation3: Quat, Scale3: Vec3);

impl Rotation3 {
    /// Has -z point along `direction`, with no roll. That is the way a camera looks. A glTF model's
    /// front is +z, so give it the opposite. With no direction it is not turned.
    ///
    /// ```
    /// # use engine_core::*;
    /// let (eye, target) = (vec3(0.0, 3.0, 4.0), Vec3::ZERO);
    /// let turn = Rotation3::looking(target - eye);
    /// assert!((*turn * Vec3::NEG_Z).abs_diff_eq(vec3(0.0, -0.6, -0.8), 1e-6));
    /// ```
    #[inline]
    pub fn looking(direction: Vec3) -> Self {
        let Some(Vec3 { x, y, z }) = direction.try_normalize() else { return Self::default() };
        let level = (x * x + z * z).sqrt();
        let yaw = if level > 0.0 { crate::math::atan2(-x, -z) } else { 0.0 };
        Self(Quat::from_rotation_y(yaw) * Quat::from_rotation_x(crate::math::atan2(y, level)))
    }
}

impl Scale3 {
    /// The same factor on all axes.
    pub const fn uniform(factor: f32) -> Self {
        Self(Vec3::splat(factor))
    }
}

impl Default for Scale3 {
    fn default() -> Self {
        Self(Vec3::ONE)
    }
}

/// A child's pose as its parent sees it: an [`Offset`](crate::Offset) for 3D. At the end of each
/// tick the child's [`Position3`], [`Rotation3`] and [`Scale3`] are set from it.
///
/// ```
/// # use engine_core::*;
/// let mut world = World::new();
/// let tank = world.spawn((Position3(vec3(10.0, 0.0, 0.0)), Scale3::uniform(2.0)));
/// let turret = world.spawn_child(tank, (Offset3::at(Vec3::Y),));
/// assert_eq!(world.get(turret), Some(&Position3(vec3(10.0, 2.0, 0.0))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Offset3 {
    /// From the parent's position, before the parent's scale and rotation.
    pub position: Vec3,
    /// Applied before the parent's.
    pub rotation: Quat,
    /// Multiplies the parent's, axis by axis: a turned child of a stretched parent is not skewed.
    pub scale: Vec3,
}

impl Offset3 {
    /// At this distance from the parent, neither turned nor stretched.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// Sets [`rotation`](Self#structfield.rotation).
    pub const fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`scale`](Self#structfield.scale).
    pub const fn scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        finite_triple("the position", self.position)?;
        unit(self.rotation)?;
        finite_triple("the scale", self.scale)
    }
}

impl Default for Offset3 {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

/// Loose enough for a quaternion that was typed with one digit.
pub(super) fn unit(turn: Quat) -> Checked {
    match turn.length() {
        0.9..=1.1 => Ok(()),
        other => refuse("the length of the rotation's quaternion", &other, "from 0.9 to 1.1"),
    }
}

impl World {
    /// Sets an entity's [`Position3`] and marks it [`Teleported`]. Returns whether it was alive.
    ///
    /// # Panics
    /// If the position is not finite.
    #[inline]
    #[track_caller]
    pub fn teleport3(&mut self, entity: Entity, to: Vec3) -> bool {
        self.insert_all(entity, (Position3(to), Teleported))
    }
}
