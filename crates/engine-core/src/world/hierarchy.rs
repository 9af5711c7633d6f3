//! Parents and children. Every walk follows links and keeps no stack, so depth costs nothing.

use std::iter::successors;

use crate::{Bundle, Entity, Offset, Offset3, World, WorldError};

/// An entity's place in a tree. Only one that has a parent or a child has this.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Links {
    pub(super) parent: Option<Entity>,
    pub(super) next: Option<Entity>,
    previous: Option<Entity>,
    first: Option<Entity>,
    last: Option<Entity>,
}

impl World {
    /// Spawns the last child of `parent`. If the parent has a `Position`, the child follows it at
    /// an [`Offset`]: the one among the components, or else one made of their `Position`,
    /// `Rotation` and `Scale`. Under a `Position3` it has an [`Offset3`] likewise.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut world = World::new();
    /// let tank = world.spawn((Position(vec2(100.0, 50.0)), Scale::uniform(2.0)));
    /// let turret = world.spawn_child(tank, (Offset::at(vec2(0.0, -8.0)), Shape::circle(4.0)));
    /// assert_eq!(world.get::<Position>(turret), Some(&Position(vec2(100.0, 34.0))));
    ///
    /// world.despawn(tank);
    /// assert!(world.is_empty());
    /// ```
    ///
    /// # Panics
    /// If the parent has been despawned, and where [`World::spawn`] does.
    #[track_caller]
    pub fn spawn_child(&mut self, parent: Entity, components: impl Bundle) -> Entity {
        match self.try_spawn_child(parent, components) {
            Ok(child) => child,
            Err(error) => super::refused("spawn a child", error),
        }
    }

    /// Spawns a child, or says why not.
    pub fn try_spawn_child(
        &mut self,
        parent: Entity,
        components: impl Bundle,
    ) -> Result<Entity, WorldError> {
        self.require(parent)?;
        let child = self.try_spawn(components)?;
        self.adopt(parent, child);
        Ok(child)
    }

    /// Makes a child of an entity that has no parent and is no ancestor of `parent`, taking its
    /// pose as relative to the parent's.
    pub(crate) fn adopt(&mut self, parent: Entity, child: Entity) {
        self.link(parent, child);
        self.take_pose_as_offset::<Offset>(parent, child);
        self.take_pose_as_offset::<Offset3>(parent, child);
        self.place_subtree(child);
    }

    /// Moves an entity, with its descendants, to be the last child of `parent`. It stays where it
    /// is in the world and follows from there, and it joins its parent's scene.
    pub fn set_parent(&mut self, child: Entity, parent: Entity) -> Result<(), WorldError> {
        self.require(child)?;
        self.require(parent)?;
        if self.parent(child) == Some(parent) {
            return Ok(());
        }
        // The way up from `parent` to `child` is no longer than the subtree is large. Stopping at
        // either's end keeps a long chain quick to build, from its top or from its bottom.
        let upwards = successors(Some(parent), |&entity| self.parent(entity));
        if upwards.zip(self.subtree(child)).any(|(ancestor, _)| ancestor == child) {
            return Err(WorldError::Cycle { child, parent });
        }
        self.catch_up(child);
        self.catch_up(parent);
        self.unlink(child);
        self.link(parent, child);
        if self.keep_pose_by_offset::<Offset>(parent, child)
            | self.keep_pose_by_offset::<Offset3>(parent, child)
        {
            self.place_subtree(child);
        }
        Ok(())
    }

    /// Takes an entity from its parent, and leaves it where it is. Returns whether it had one.
    pub fn detach(&mut self, child: Entity) -> bool {
        let had_parent = self.parent(child).is_some();
        if had_parent {
            self.catch_up(child);
            self.unlink(child);
            self.remove_offsets(child);
            self.inherit_disabling(child);
        }
        had_parent
    }

    /// The entity's parent, if it is alive and has one.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.links(entity).parent
    }

    /// Its children, in the order that they became so.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(self.links(entity).first, |&child| self.links(child).next)
    }

    /// Its parent, that one's parent, and so on.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(self.parent(entity), |&entity| self.parent(entity))
    }

    /// Its children, each followed by its own descendants.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.subtree(entity).skip(1)
    }

    pub(crate) fn subtree(&self, root: Entity) -> impl Iterator<Item = Entity> {
        successors(Some(root), move |&entity| self.after(entity, root, true))
    }

    /// Visits a subtree, parents first. `visit` says whether to go on into an entity's children,
    /// and must not change the links.
    pub(crate) fn walk(&mut self, root: Entity, mut visit: impl FnMut(&mut Self, Entity) -> bool) {
        let mut next = Some(root);
        while let Some(entity) = next {
            let enter = visit(self, entity);
            next = self.after(entity, root, enter);
        }
    }

    fn after(&self, mut entity: Entity, root: Entity, enter: bool) -> Option<Entity> {
        let mut links = self.links(entity);
        if enter && links.first.is_some() {
            return links.first;
        }
        while entity != root {
            if links.next.is_some() {
                return links.next;
            }
            entity = links.parent?;
            links = self.links(entity);
        }
        None
    }

    fn links(&self, entity: Entity) -> Links {
        self.get(entity).copied().unwrap_or_default()
    }

    fn relink(&mut self, entity: Entity, change: impl FnOnce(&mut Links)) {
        let mut links = self.links(entity);
        change(&mut links);
        if links == Links::default() {
            self.remove::<Links>(entity);
        } else {
            self.insert(entity, links);
        }
    }

    /// Like [`World::adopt`], but leaves every pose alone.
    pub(crate) fn link(&mut self, parent: Entity, child: Entity) {
        self.watchful = true;
        self.splice(parent, child, None);
        self.set_scene(child, self.scene_of(parent));
        self.inherit_disabling(child);
    }

    /// Moves a child to just before one of its siblings.
    pub(crate) fn move_before(&mut self, child: Entity, sibling: Entity) {
        if let Some(parent) = self.parent(child).filter(|&it| self.parent(sibling) == Some(it)) {
            self.unlink(child);
            self.splice(parent, child, Some(sibling));
        }
    }

    pub(crate) fn next_sibling(&self, entity: Entity) -> Option<Entity> {
        self.links(entity).next
    }

    fn splice(&mut self, parent: Entity, child: Entity, next: Option<Entity>) {
        let previous = next.map_or(self.links(parent).last, |next| self.links(next).previous);
        self.relink(child, |links| {
            (links.parent, links.previous, links.next) = (Some(parent), previous, next)
        });
        self.close_gap(parent, [previous, next], [Some(child); 2]);
    }

    /// Has the sibling before a gap lead on to `forward`, and the one after it back to `back`.
    /// At either end of the row it is the parent that does.
    fn close_gap(
        &mut self,
        parent: Entity,
        [previous, next]: [Option<Entity>; 2],
        [forward, back]: [Option<Entity>; 2],
    ) {
        match previous {
            Some(previous) => self.relink(previous, |links| links.next = forward),
            None => self.relink(parent, |links| links.first = forward),
        }
        match next {
            Some(next) => self.relink(next, |links| links.previous = back),
            None => self.relink(parent, |links| links.last = back),
        }
    }

    fn unlink(&mut self, child: Entity) {
        let Links { parent: Some(parent), previous, next, .. } = self.links(child) else { return };
        self.relink(child, |links| (links.parent, links.previous, links.next) = (None, None, None));
        self.close_gap(parent, [previous, next], [next, previous]);
    }

    /// Despawns leaves until the root is one.
    #[cold]
    pub(super) fn despawn_subtree(&mut self, root: Entity) {
        let mut entity = root;
        loop {
            while let Some(child) = self.links(entity).first {
                entity = child;
            }
            let parent = self.parent(entity);
            self.unlink(entity);
            self.note_despawn(entity);
            self.entities.set_skipped(entity.slot(), [false; 2]);
            self.despawn_alone(entity);
            match parent {
                Some(parent) if entity != root => entity = parent,
                _ => return,
            }
        }
    }
}
