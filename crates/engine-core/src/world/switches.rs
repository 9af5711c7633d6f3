//! The two reasons for which queries pass over an entity: it is disabled, or its scene is covered.

use crate::storage::Purpose;
use crate::{Bundle, Entity, SceneVisit, World};

/// On an entity that is disabled, itself or through an ancestor.
#[derive(Clone, Copy)]
pub(super) struct Off {
    pub(super) itself: bool,
}

/// On an entity that belongs to a scene. All the entities of one tree have the same.
#[derive(Clone, Copy)]
pub(super) struct InScene(pub(super) &'static str);

/// A scene that is on the stack, and what it is doing now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OpenScene {
    pub(crate) name: &'static str,
    pub(crate) updates: bool,
    pub(crate) draws: bool,
    pub(crate) visit: SceneVisit,
}

impl OpenScene {
    /// The world gives it a visit as it is opened.
    pub(crate) fn new(name: &'static str, is_active: bool) -> Self {
        Self { name, updates: is_active, draws: is_active, visit: SceneVisit(0) }
    }
}

/// Scratch.
#[derive(Default)]
struct Members(Vec<Entity>);

impl World {
    /// Spawns an entity that is [disabled](World::disable), as its children will be.
    ///
    /// # Panics
    /// Where [`World::spawn`] does.
    #[track_caller]
    pub fn spawn_disabled(&mut self, components: impl Bundle) -> Entity {
        let entity = self.spawn(components);
        self.disable(entity);
        entity
    }

    /// Has queries, and so physics and drawing, pass over an entity and its descendants. They stay
    /// alive, and [`World::get`] still reaches them. Returns whether that changed anything.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut world = World::new();
    /// let level = world.spawn_disabled(());
    /// world.spawn_child(level, (Position(vec2(8.0, 0.0)),));
    /// assert_eq!(world.read::<&Position>().count(), 0);
    ///
    /// world.enable(level);
    /// assert_eq!(world.read::<&Position>().count(), 1);
    /// ```
    pub fn disable(&mut self, entity: Entity) -> bool {
        let changes = self.contains(entity) && !self.is_disabled_itself(entity);
        if changes {
            self.watchful = true;
            self.spread_disabling(entity, true);
        }
        changes
    }

    /// Undoes [`World::disable`] on this entity. A descendant that was disabled itself stays so.
    /// Returns whether that changed anything.
    pub fn enable(&mut self, entity: Entity) -> bool {
        let changes = self.is_disabled_itself(entity);
        if changes {
            self.spread_disabling(entity, false);
            self.place_subtree(entity);
        }
        changes
    }

    /// Whether the entity is alive, and neither it nor any ancestor is disabled.
    pub fn is_enabled(&self, entity: Entity) -> bool {
        self.contains(entity) && !self.has::<Off>(entity)
    }

    pub(crate) fn is_disabled_itself(&self, entity: Entity) -> bool {
        self.get::<Off>(entity).is_some_and(|off| off.itself)
    }

    /// For an entity whose parent has changed.
    pub(super) fn inherit_disabling(&mut self, entity: Entity) {
        self.spread_disabling(entity, self.is_disabled_itself(entity));
    }

    fn spread_disabling(&mut self, root: Entity, root_itself: bool) {
        self.walk(root, |world, entity| {
            let itself =
                if entity == root { root_itself } else { world.is_disabled_itself(entity) };
            let was_off = world.has::<Off>(entity);
            let is_off = itself || world.parent(entity).is_some_and(|it| world.has::<Off>(it));
            if is_off {
                world.insert(entity, Off { itself });
            } else {
                world.remove::<Off>(entity);
            }
            world.update_skipping(entity);
            is_off != was_off
        });
    }

    /// The [`Scene`](crate::Scene) with which an entity leaves: the one whose system or hook
    /// spawned it, or its parent's.
    pub fn scene_of(&self, entity: Entity) -> Option<&'static str> {
        self.get::<InScene>(entity).map(|scene| scene.0)
    }

    /// Has an entity outlast every scene, along with the rest of its tree.
    pub fn keep_across_scenes(&mut self, entity: Entity) {
        self.set_scene(self.ancestors(entity).last().unwrap_or(entity), None);
    }

    /// Gives an entity, along with the rest of its tree, to a scene on the stack. Returns whether
    /// there is such an entity and such a scene.
    pub fn move_to_scene(&mut self, entity: Entity, scene: &str) -> bool {
        let Some(scene) = self.open_scene(scene) else { return false };
        self.set_scene(self.ancestors(entity).last().unwrap_or(entity), Some(scene.name));
        self.contains(entity)
    }

    pub(crate) fn set_scene(&mut self, root: Entity, scene: Option<&'static str>) {
        if self.scene_of(root) == scene || !self.contains(root) {
            return;
        }
        self.walk(root, |world, entity| {
            match scene {
                Some(name) => _ = world.insert(entity, InScene(name)),
                None => _ = world.remove::<InScene>(entity),
            }
            world.update_skipping(entity);
            true
        });
    }

    /// The scene on top of the stack, for a HUD, a bot or a test. A system has [`Ctx::scenes`](crate::Ctx::scenes).
    pub fn current_scene(&self) -> Option<&'static str> {
        self.scenes.last().map(|scene| scene.name)
    }

    pub(crate) fn open_scene(&self, name: &str) -> Option<OpenScene> {
        self.scenes.iter().copied().find(|scene| scene.name == name)
    }

    /// Takes on a new scene stack, and despawns the entities of scenes that are not in it.
    pub(crate) fn set_open_scenes(&mut self, scenes: impl Iterator<Item = OpenScene>) {
        let mut depth = 0;
        for scene in scenes {
            match self.scenes.get_mut(depth).filter(|old| old.name == scene.name) {
                Some(old) => *old = OpenScene { visit: old.visit, ..scene },
                None => {
                    self.visits = self.visits.wrapping_add(1);
                    self.scenes.truncate(depth);
                    self.scenes.push(OpenScene { visit: SceneVisit(self.visits), ..scene });
                }
            }
            depth += 1;
        }
        self.scenes.truncate(depth);
        self.watchful |= !self.scenes.is_empty();
        self.with_scratch(|world, Members(members)| {
            members.clear();
            members.extend(world.read::<Entity>().with::<InScene>().including_disabled());
            for &entity in members.iter() {
                match world.scene_of(entity).map(|name| world.open_scene(name)) {
                    Some(Some(_)) => world.update_skipping(entity),
                    _ => _ = world.despawn(entity),
                }
            }
        });
    }

    fn update_skipping(&mut self, entity: Entity) {
        let scene = self.scene_of(entity).and_then(|name| self.open_scene(name));
        let (updates, draws) = scene.map_or((true, true), |scene| (scene.updates, scene.draws));
        let off = self.has::<Off>(entity);
        self.entities.set_skipped(entity.slot(), [off || !updates, off || !draws]);
    }

    /// Lends out the world as present systems see it, with the scenes that are drawn.
    pub(crate) fn for_drawing<R>(&mut self, work: impl FnOnce(&Self) -> R) -> R {
        struct Restore<'a>(&'a mut World);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.purpose = Purpose::Simulating;
            }
        }
        self.purpose = Purpose::Drawing;
        work(Restore(self).0)
    }
}
