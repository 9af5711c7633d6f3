//! The world: entities, their components, and resources.

mod batches;
mod digest;
mod error;
mod hierarchy;
mod offsets;
mod peek;
mod placement;
mod registry;
mod resources;
mod scratch;
mod switches;
mod tracking;
mod visit;

use std::any::TypeId;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

pub(crate) use digest::{Part, Presented, Unnamed};
pub use error::WorldError;
pub(crate) use error::short_name;
use parking_lot::Mutex;
pub use peek::Peek;
pub(crate) use registry::{Boxed, Named, Registry, cast};
pub(crate) use resources::Resources;
pub use scratch::ScratchLoan;
pub(crate) use switches::OpenScene;
use tracking::Change;
pub(crate) use tracking::{Changed, change_names};
pub use visit::SceneVisit;

use crate::storage::{Columns, Entities, Purpose, Sealed, Target};
use crate::{Bundle, Component, Entity, Reserve, Store};

/// Entities, their components, and resources. Cloning a world takes a snapshot of it, and
/// `clone_from` does so, or restores one, in memory that is already there.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone, Debug, PartialEq)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// let hero = world.spawn((Position(vec2(4.0, 2.0)), Health(3)));
/// let before = world.clone();
///
/// world.despawn(hero);
/// assert_eq!(world.get::<Health>(hero), None);
///
/// world.clone_from(&before);
/// assert_eq!(world.get::<Health>(hero), Some(&Health(3)));
/// ```
pub struct World {
    pub(crate) entities: Entities,
    pub(crate) columns: Columns,
    pub(crate) registry: Arc<Registry>,
    pub(crate) resources: Resources,
    /// Locked only to make a loan, which a shared world can do.
    scratch: Mutex<Store>,
    /// The first component that a [`View`](crate::View) was asked for and hides. It is not state.
    pub(crate) misread: OnceLock<&'static str>,
    capacity: Option<usize>,
    /// What [`World::spawn_batch`] last returned. It is not state.
    batch: Vec<Entity>,
    /// The scene stack, from the bottom.
    scenes: Vec<OpenScene>,
    /// How many scenes have been entered. It is neither hashed nor saved.
    visits: u32,
    /// Changes to tracked components that are not yet events.
    journal: Vec<Change>,
    /// Whether any type is tracked, and whether there is that or any other reason for a spawn or a
    /// despawn to do more than store and drop. A plain world pays one branch for it all.
    tracking: bool,
    watchful: bool,
    /// The scene whose system is running.
    pub(crate) spawning_for: Option<&'static str>,
    pub(crate) purpose: Purpose,
    /// Whether prefabs leave out their presentation section.
    pub(crate) headless: bool,
    pub(crate) spawned: crate::prefab::Aftermath,
}

impl World {
    /// The largest fixed capacity. A world that grows is limited only by memory.
    pub const MAX_CAPACITY: usize = 1 << 26;

    /// An empty world that grows as needed.
    pub fn new() -> Self {
        let mut world = Self::bare();
        crate::plain::declare(&mut world);
        crate::tilemap::declare(&mut world);
        world.add_name(Presented::named());
        world.register::<crate::SaveId>(crate::SaveId::NAME);
        world.simulation_only::<crate::SaveId>();
        world
    }

    /// An empty world that holds at most `capacity` entities. The ids are allocated now, and each
    /// component's whole column when the first of its type is added. See also [`World::room`].
    pub fn with_capacity(capacity: usize) -> Result<Self, WorldError> {
        let mut world = Self::new();
        world.fix_capacity(capacity)?;
        Ok(world)
    }

    /// A world that knows nothing even of the engine's own components.
    pub(crate) fn bare() -> Self {
        Self {
            entities: Entities::default(),
            columns: Columns::default(),
            registry: Arc::default(),
            resources: Resources::default(),
            scratch: Mutex::default(),
            misread: OnceLock::new(),
            capacity: None,
            batch: Vec::new(),
            scenes: Vec::new(),
            visits: 0,
            journal: Vec::new(),
            tracking: false,
            watchful: false,
            spawning_for: None,
            purpose: Purpose::default(),
            headless: false,
            spawned: Default::default(),
        }
    }

    /// A world with the same names, checks and capacity, and nothing in it.
    pub(crate) fn empty_like(&self) -> Self {
        let mut empty = Self {
            columns: self.columns.empty_like(),
            registry: Arc::clone(&self.registry),
            capacity: self.capacity,
            tracking: self.tracking,
            watchful: self.tracking,
            headless: self.headless,
            ..Self::bare()
        };
        empty.entities.reserve(self.capacity.unwrap_or(0));
        empty
    }

    pub(crate) fn nothing() -> &'static Self {
        static NOTHING: LazyLock<World> = LazyLock::new(World::bare);
        &NOTHING
    }

    pub(crate) fn fix_capacity(&mut self, capacity: usize) -> Result<(), WorldError> {
        if !(1..=Self::MAX_CAPACITY).contains(&capacity) {
            return Err(WorldError::Capacity(capacity));
        }
        self.capacity = Some(capacity);
        self.entities.reserve(capacity);
        self.columns.reserve(capacity);
        // In one turn each entity may go, and another come.
        self.journal.reserve_for(2 * self.room());
        Ok(())
    }

    /// The most entities that the world can hold, or `None` if it grows.
    pub fn capacity(&self) -> Option<usize> {
        self.capacity
    }

    /// How many entities to [`Reserve`] working memory for: 0 in a world that grows, or else its
    /// capacity, up to 131,072, and 128 more for what even a small world needs.
    #[inline]
    pub fn room(&self) -> usize {
        self.capacity.map_or(0, |capacity| capacity.min(1 << 17) + 128)
    }

    /// Allocates the columns that `source` has, if its capacity is fixed.
    pub(crate) fn reserve_like(&mut self, source: &Self, wanted: impl Fn(TypeId) -> bool) {
        if let Some(capacity) = source.capacity {
            self.entities.reserve(capacity);
            self.columns.reserve_like(&source.columns, wanted);
        }
    }

    /// The number of living entities.
    #[inline]
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.contains(entity)
    }

    /// Creates an entity from a tuple of components.
    ///
    /// # Panics
    /// If the world is full or a component is invalid, such as a NaN position. For data from
    /// outside the program, use [`World::try_spawn`].
    #[inline]
    #[track_caller]
    pub fn spawn(&mut self, components: impl Bundle) -> Entity {
        match self.try_spawn(components) {
            Ok(entity) => entity,
            Err(error) => refused("spawn", error),
        }
    }

    /// Creates an entity, or says why not.
    #[inline]
    pub fn try_spawn(&mut self, components: impl Bundle) -> Result<Entity, WorldError> {
        if let Some(capacity) = self.capacity.filter(|&capacity| self.len() >= capacity) {
            return Err(WorldError::Full { capacity });
        }
        let entity = components.store(self, Target(None))?;
        if self.watchful {
            self.welcome(entity);
        }
        Ok(entity)
    }

    /// Spawns with the mark on from the first, so that what it covers is never tracked. There is room.
    #[inline]
    pub(crate) fn spawn_marked(
        &mut self,
        components: impl Bundle,
        mark: Option<Presented>,
    ) -> Result<Entity, WorldError> {
        let entity = components.store(self, Target(None))?;
        if let Some(mark) = mark {
            Sealed::store((mark,), self, Target(Some(entity)))?;
        }
        if self.watchful {
            self.welcome(entity);
        }
        Ok(entity)
    }

    #[cold]
    fn welcome(&mut self, entity: Entity) {
        self.note_changes(entity, 0);
        self.set_scene(entity, self.spawning_for);
    }

    /// Drops an entity and its components, and its descendants and theirs. Returns whether it was alive.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) -> bool {
        let alive = self.contains(entity);
        match (alive, self.watchful) {
            (true, false) => self.despawn_alone(entity),
            (true, true) => self.despawn_subtree(entity),
            (false, _) => {}
        }
        alive
    }

    #[inline]
    fn despawn_alone(&mut self, entity: Entity) {
        self.columns.discard(entity.slot() / 64, 1 << (entity.slot() % 64));
        self.entities.free(entity);
    }

    #[inline]
    fn require(&self, entity: Entity) -> Result<(), WorldError> {
        if self.contains(entity) { Ok(()) } else { Err(WorldError::Stale(entity)) }
    }

    /// Despawns every entity. Resources stay, and old ids stay stale.
    pub fn clear(&mut self) {
        for slot in 0..self.entities.generations().len() {
            self.despawn(Entity::new(slot, self.entities.generations()[slot]));
        }
    }

    /// Adds a component, or replaces the one of its type. Returns whether the entity was alive.
    ///
    /// # Panics
    /// If the component is invalid. [`World::try_insert`] does not.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, entity: Entity, component: impl Component) -> bool {
        self.insert_all(entity, (component,))
    }

    /// Adds a component, or says why not.
    #[inline]
    pub fn try_insert(
        &mut self,
        entity: Entity,
        component: impl Component,
    ) -> Result<(), WorldError> {
        self.try_insert_all(entity, (component,))
    }

    /// Like [`World::insert`], for a tuple of components.
    #[inline]
    #[track_caller]
    pub fn insert_all(&mut self, entity: Entity, components: impl Bundle) -> bool {
        let alive = self.contains(entity);
        if alive && let Err(error) = self.store(entity, components) {
            refused("insert", error);
        }
        alive
    }

    /// Adds all of the components, or none of them and says why.
    #[inline]
    pub fn try_insert_all(
        &mut self,
        entity: Entity,
        components: impl Bundle,
    ) -> Result<(), WorldError> {
        self.require(entity)?;
        self.store(entity, components)
    }

    /// `entity` is alive.
    #[inline]
    fn store(&mut self, entity: Entity, components: impl Bundle) -> Result<(), WorldError> {
        let before = self.tracked_on(entity);
        components.store(self, Target(Some(entity)))?;
        self.note_changes(entity, before);
        Ok(())
    }

    /// Takes a component off an entity.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        if !self.contains(entity) {
            return None;
        }
        if self.tracking {
            self.note_removal(entity, TypeId::of::<T>());
        }
        self.columns.take(entity.slot())
    }

    /// Whether the entity is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.contains(entity) && self.columns.has::<T>(entity.slot())
    }

    /// The entity's `T`, if it is alive and has one.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        if self.contains(entity) { self.columns.get(entity.slot()) } else { None }
    }

    /// The entity's `T`, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        if self.contains(entity) { self.columns.get_mut(entity.slot()) } else { None }
    }

    /// Has every `T` checked when it is spawned or inserted, in place of any earlier check.
    /// Changes made through `&mut T` are not checked.
    pub fn validate<T: Component>(&mut self, check: fn(&T) -> Result<(), String>) {
        self.columns.set_check(check);
    }

    /// Becomes a clone of the entities of `source`, with only the `wanted` components.
    pub(crate) fn copy_entities_from(&mut self, source: &Self, wanted: impl Fn(TypeId) -> bool) {
        // If a clone panics, components are left on dead slots. Queries must never see those.
        struct EmptyOnPanic<'a>(&'a mut World);
        impl Drop for EmptyOnPanic<'_> {
            fn drop(&mut self) {
                (self.0.entities, self.0.columns) = Default::default();
            }
        }
        let guard = EmptyOnPanic(self);
        guard.0.entities.copy_from(&source.entities);
        guard.0.columns.copy_from(&source.columns, &wanted);
        guard.0.reserve_like(source, wanted);
        std::mem::forget(guard);
    }
}

#[cold]
#[track_caller]
pub(crate) fn refused(action: &str, error: WorldError) -> ! {
    panic!("cannot {action}: {error}")
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut world = Self::bare();
        world.clone_from(self);
        world
    }

    fn clone_from(&mut self, source: &Self) {
        self.copy_entities_from(source, |_| true);
        self.resources.copy_from(&source.resources);
        self.registry.clone_from(&source.registry);
        self.scenes.clone_from(&source.scenes);
        self.visits = source.visits;
        self.journal.clone_from(&source.journal);
        (self.capacity, self.headless) = (source.capacity, source.headless);
        (self.tracking, self.watchful) = (source.tracking, source.watchful);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).finish_non_exhaustive()
    }
}
