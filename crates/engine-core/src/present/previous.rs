//! The poses of one tick ago.

use std::any::TypeId;

use crate::storage::Purpose;
use crate::{Camera, Component, Entity, Position, Query, Rotation, Scale, Teleported, World};

/// Each entity's [`Position`], [`Rotation`], [`Scale`] and [`Camera`] before the last tick. With the
/// `3d` feature, their 3D kin and its `Posture` too.
///
/// An entity that was spawned or teleported in that tick, or disabled before it, is not here, and is drawn where it is.
#[derive(Debug)]
pub struct Previous {
    poses: World,
    /// The tick that `poses` are from, while they are of use.
    tick: Option<u64>,
}

impl Previous {
    /// One of those components, to look up by entity or to walk in slot order.
    #[inline]
    pub fn of<T: Component>(&self) -> Query<'_, &T> {
        self.world().read()
    }

    /// Several of them at once, as a world that holds nothing else.
    #[inline]
    pub fn world(&self) -> &World {
        if self.tick.is_some() { &self.poses } else { World::nothing() }
    }

    pub(crate) fn new() -> Self {
        let mut poses = World::bare();
        poses.purpose = Purpose::Drawing;
        Self { poses, tick: None }
    }

    pub(crate) fn remember(&mut self, world: &World, tick: u64) {
        let kept = [
            TypeId::of::<Position>(),
            TypeId::of::<Rotation>(),
            TypeId::of::<Scale>(),
            TypeId::of::<Camera>(),
            #[cfg(feature = "3d")]
            TypeId::of::<crate::Position3>(),
            #[cfg(feature = "3d")]
            TypeId::of::<crate::Rotation3>(),
            #[cfg(feature = "3d")]
            TypeId::of::<crate::Scale3>(),
            #[cfg(feature = "3d")]
            TypeId::of::<crate::Camera3>(),
            #[cfg(feature = "3d")]
            TypeId::of::<crate::Posture>(),
        ];
        self.poses.copy_entities_from(world, |id| kept.contains(&id));
        self.tick = Some(tick);
    }

    pub(crate) fn forget(&mut self) {
        self.tick = None;
    }

    /// Keeps only what can be blended with `world`, which is at `tick`.
    pub(crate) fn align(&mut self, world: &World, tick: u64) {
        self.tick = self.tick.filter(|&previous| previous + 1 == tick);
        for entity in world.read::<Entity>().with::<Teleported>() {
            self.poses.despawn(entity);
        }
    }
}
