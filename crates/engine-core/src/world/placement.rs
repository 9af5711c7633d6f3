//! Children follow their parents: from an offset to a pose in the world, and back.

use super::hierarchy::Links;
use super::offsets::Placement;
use crate::{Component, Entity, Offset, Offset3, Reserve, Teleported, World};

/// Scratch.
#[derive(Default)]
struct Entities(Vec<Entity>);

impl World {
    /// Sets the position, rotation and scale of every child that has an [`Offset`] or an
    /// [`Offset3`]. Each tick ends with this, so call it only to see children where their parents
    /// have just moved.
    pub fn place_children(&mut self) {
        if self.read::<&Offset>().including_disabled().is_empty()
            && self.read::<&Offset3>().including_disabled().is_empty()
        {
            return;
        }
        self.with_scratch(|world, Entities(roots)| {
            let linked = world.read::<(Entity, &Links)>().including_disabled().into_iter();
            roots.clear();
            roots.reserve_for(world.room());
            roots.extend(linked.filter(|(_, links)| links.parent.is_none()).map(|(root, _)| root));
            roots.iter().for_each(|&root| world.place_subtree(root));
        });
    }

    /// Stops at what is disabled, whose children are placed when it is enabled.
    pub(crate) fn place_subtree(&mut self, root: Entity) {
        self.walk(root, |world, entity| {
            world.place(entity);
            world.is_enabled(entity)
        });
    }

    /// Places an entity by where its ancestors now are. It looks only so far up, or building a long
    /// chain would take quadratic time.
    pub(super) fn catch_up(&mut self, entity: Entity) {
        let (mut chain, mut length) = ([entity; 32], 0);
        let upwards = std::iter::once(entity).chain(self.ancestors(entity));
        let follows = |&it: &Entity| self.has::<Offset>(it) || self.has::<Offset3>(it);
        for (place, follower) in chain.iter_mut().zip(upwards.take_while(follows)) {
            (*place, length) = (follower, length + 1);
        }
        chain[..length].iter().rev().for_each(|&follower| self.place(follower));
    }

    fn place(&mut self, child: Entity) {
        let Some(parent) = self.parent(child) else { return };
        let follows =
            self.place_by::<Offset>(parent, child) | self.place_by::<Offset3>(parent, child);
        if follows && self.has::<Teleported>(parent) {
            self.insert(child, Teleported);
        }
    }

    fn place_by<P: Placement>(&mut self, parent: Entity, child: Entity) -> bool {
        let Some(&offset) = self.get::<P>(child) else { return false };
        offset.under(P::read(self.view(), parent)).write(self, child);
        true
    }

    /// Adds a component only if it says more than its absence does.
    pub(super) fn write<T: Component + PartialEq>(
        &mut self,
        entity: Entity,
        value: T,
        implied: Option<T>,
    ) {
        match self.get_mut(entity) {
            Some(old) => *old = value,
            // What is not finite is refused here, and reported by whatever reads the parent.
            None if implied.as_ref() != Some(&value) => _ = self.try_insert(entity, value),
            None => {}
        }
    }

    /// Whether the child has an offset that the parent gives a meaning to.
    pub(crate) fn fits_under(&self, parent: Entity, child: Entity) -> bool {
        self.has::<Offset>(child) && Offset::is_in(self, parent)
            || self.has::<Offset3>(child) && Offset3::is_in(self, parent)
    }

    pub(crate) fn remove_offsets(&mut self, child: Entity) {
        self.remove::<Offset>(child);
        self.remove::<Offset3>(child);
    }

    pub(super) fn take_pose_as_offset<P: Placement>(&mut self, parent: Entity, child: Entity) {
        if P::is_in(self, parent) && !self.has::<P>(child) {
            _ = self.try_insert(child, P::read(self.view(), child));
        }
    }

    /// Returns whether the child had no place, and has yet to be given one.
    pub(super) fn keep_pose_by_offset<P: Placement>(
        &mut self,
        parent: Entity,
        child: Entity,
    ) -> bool {
        if !P::is_in(self, parent) {
            self.remove::<P>(child);
            return false;
        }
        if !P::is_in(self, child) {
            self.take_pose_as_offset::<P>(parent, child);
            return true;
        }
        let offset = P::read(self.view(), child).seen_from(P::read(self.view(), parent));
        if self.try_insert(child, offset).is_err() {
            self.insert(child, P::default());
        }
        false
    }
}
