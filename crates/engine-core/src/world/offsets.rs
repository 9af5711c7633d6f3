//! The arithmetic of offsets, in two dimensions and in three.

use crate::{Component, Entity, Offset, Position, Rotation, Scale, Vec2, View, World};
use crate::{Offset3, Position3, Quat, Rotation3, Scale3, Vec3};

/// A pose, in the world or as a parent sees it.
pub(super) trait Placement: Component + Copy + Default {
    /// Whether the entity has a position in this kind of space.
    fn is_in(world: &World, entity: Entity) -> bool;
    fn read(view: View, entity: Entity) -> Self;
    fn write(self, world: &mut World, entity: Entity);
    fn under(self, parent: Self) -> Self;
    /// The inverse of `under`. No offset undoes a scale of zero, so on such an axis the child keeps
    /// what it has.
    fn seen_from(self, parent: Self) -> Self;
}

impl View<'_> {
    /// An entity's `Position`, `Rotation` and `Scale`, as its offset from the world's origin. One
    /// that is missing or hidden counts as its default.
    pub fn pose(self, entity: Entity) -> Offset {
        Offset {
            position: self.get::<Position>(entity).map_or(Vec2::ZERO, |position| position.0),
            rotation: self.get::<Rotation>(entity).map_or(0.0, |rotation| rotation.0),
            scale: self.get::<Scale>(entity).map_or(Vec2::ONE, |scale| scale.0),
        }
    }

    /// Likewise, its `Position3`, `Rotation3` and `Scale3`.
    pub fn pose3(self, entity: Entity) -> Offset3 {
        Offset3 {
            position: self.get::<Position3>(entity).map_or(Vec3::ZERO, |position| position.0),
            rotation: self.get::<Rotation3>(entity).map_or(Quat::IDENTITY, |rotation| rotation.0),
            scale: self.get::<Scale3>(entity).map_or(Vec3::ONE, |scale| scale.0),
        }
    }
}

impl Offset {
    /// The pose that [`World::place_children`] gives a child at this offset from a parent with
    /// that [pose](View::pose), to the bit.
    ///
    /// ```
    /// # use engine_core::*;
    /// let (mut world, offset) = (World::new(), Offset::at(vec2(0.0, -8.0)));
    /// let tank = world.spawn((Position(vec2(100.0, 50.0)), Scale::uniform(2.0)));
    /// assert_eq!(offset.placed_by(world.view().pose(tank)).position, vec2(100.0, 34.0));
    /// ```
    pub fn placed_by(self, parent: Self) -> Self {
        Self {
            position: parent.position + turn(self.position * parent.scale, parent.rotation),
            rotation: parent.rotation + self.rotation * handedness(parent.scale),
            scale: parent.scale * self.scale,
        }
    }
}

impl Placement for Offset {
    fn is_in(world: &World, entity: Entity) -> bool {
        world.has::<Position>(entity)
    }

    fn read(view: View, entity: Entity) -> Self {
        view.pose(entity)
    }

    fn write(self, world: &mut World, entity: Entity) {
        world.write(entity, Position(self.position), None);
        world.write(entity, Rotation(self.rotation), Some(Rotation::default()));
        world.write(entity, Scale(self.scale), Some(Scale::default()));
    }

    fn under(self, parent: Self) -> Self {
        self.placed_by(parent)
    }

    fn seen_from(self, parent: Self) -> Self {
        let scale = Vec2::select(parent.scale.cmpeq(Vec2::ZERO), Vec2::ONE, parent.scale);
        Self {
            position: turn(self.position - parent.position, -parent.rotation) / scale,
            rotation: (self.rotation - parent.rotation) * handedness(scale),
            scale: self.scale / scale,
        }
    }
}

fn turn(vector: Vec2, radians: f32) -> Vec2 {
    if radians == 0.0 { vector } else { Vec2::from_angle(radians).rotate(vector) }
}

/// In a mirror, what turns clockwise turns the other way.
fn handedness(scale: Vec2) -> f32 {
    if (scale.x < 0.0) == (scale.y < 0.0) { 1.0 } else { -1.0 }
}

impl Offset3 {
    /// As [`Offset::placed_by`], with the parent's [`pose3`](View::pose3).
    pub fn placed_by(self, parent: Self) -> Self {
        let turn = parent.rotation.normalize();
        Self {
            position: parent.position + turn * (self.position * parent.scale),
            rotation: turn * mirrored(self.rotation, parent.scale),
            scale: parent.scale * self.scale,
        }
    }
}

impl Placement for Offset3 {
    fn is_in(world: &World, entity: Entity) -> bool {
        world.has::<Position3>(entity)
    }

    fn read(view: View, entity: Entity) -> Self {
        view.pose3(entity)
    }

    fn write(self, world: &mut World, entity: Entity) {
        world.write(entity, Position3(self.position), None);
        world.write(entity, Rotation3(self.rotation), Some(Rotation3::default()));
        world.write(entity, Scale3(self.scale), Some(Scale3::default()));
    }

    fn under(self, parent: Self) -> Self {
        self.placed_by(parent)
    }

    fn seen_from(self, parent: Self) -> Self {
        let scale = Vec3::select(parent.scale.cmpeq(Vec3::ZERO), Vec3::ONE, parent.scale);
        let back = parent.rotation.normalize().conjugate();
        Self {
            position: back * (self.position - parent.position) / scale,
            rotation: mirrored(back * self.rotation, scale),
            scale: self.scale / scale,
        }
    }
}

/// A turn as the mirrors of a scale show it: each mirror reverses the turns about the two axes that
/// lie in it.
fn mirrored(turn: Quat, scale: Vec3) -> Quat {
    let [x, y, z] = scale.to_array().map(|it| if it < 0.0 { -1.0 } else { 1.0 });
    Quat::from_xyzw(turn.x * y * z, turn.y * x * z, turn.z * x * y, turn.w)
}
