//! Where an entity is, in two dimensions or three.

use engine_core::{Entity, Position, Position3, Vec3, View, World};

#[inline]
pub(crate) fn place_of(view: View, entity: Entity) -> Option<Vec3> {
    let solid = || view.get::<Position3>(entity).map(|at| at.0);
    view.get::<Position>(entity).map(|at| at.extend(0.0)).or_else(solid)
}

pub(crate) fn put(world: &mut World, entity: Entity, place: Vec3) {
    if let Some(at) = world.get_mut::<Position>(entity) {
        at.0 = place.truncate();
    } else if let Some(at) = world.get_mut::<Position3>(entity) {
        at.0 = place;
    }
}
