//! Stable names for types, and what can be done with a value by its name alone.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tracking::Tracker;
use crate::hash::StateHasher;
use crate::prefab::Library;
use crate::value::{Reading, Writer, suggest};
use crate::{Component, Entity, EventLog, Name, Value, ValueError, World, WorldError};

/// A value of a named type, on its way into a world.
pub(crate) trait Boxed: Any + Send + Sync {
    fn insert(self: Box<Self>, world: &mut World, entity: Entity) -> Result<(), WorldError>;
    fn insert_copy(&self, world: &mut World, entity: Entity) -> Result<(), WorldError>;
    fn copy(&self) -> Box<dyn Boxed>;
    fn insert_as_resource(self: Box<Self>, world: &mut World);
    fn insert_as_event(self: Box<Self>, log: &mut EventLog, turn: u64);
}

impl<T: Component> Boxed for T {
    fn insert(self: Box<Self>, world: &mut World, entity: Entity) -> Result<(), WorldError> {
        world.try_insert(entity, *self)
    }

    fn insert_copy(&self, world: &mut World, entity: Entity) -> Result<(), WorldError> {
        world.try_insert(entity, self.clone())
    }

    fn copy(&self) -> Box<dyn Boxed> {
        Box::new(self.clone())
    }

    fn insert_as_resource(self: Box<Self>, world: &mut World) {
        world.insert_resource(*self);
    }

    fn insert_as_event(self: Box<Self>, log: &mut EventLog, turn: u64) {
        log.push(*self, turn);
    }
}

/// The functions that take a `dyn Any` must be given a value of this type.
#[derive(Clone)]
pub(crate) struct Named {
    pub(crate) name: Name,
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    /// Whether it is the engine's own bookkeeping, which a save holds and no one is to write.
    pub(crate) is_internal: bool,
    pub(crate) may_own_memory: bool,
    pub(crate) hash: fn(&dyn Any, &mut StateHasher),
    pub(crate) write: fn(&dyn Any, &mut Writer<'_>) -> Result<Value, ValueError>,
    pub(crate) read: Read,
    /// Reads it and gives it to an entity, with no box in between.
    pub(crate) read_into: ReadInto,
    /// What is wrong with it as a component.
    pub(crate) check: fn(&World, &dyn Any) -> Result<(), String>,
    /// The component in a slot.
    pub(crate) get: fn(&World, usize) -> Option<&dyn Any>,
    /// Visits every such component, disabled or not, in slot order.
    pub(crate) each: fn(&World, Visit<'_>),
}

type Read = fn(&Value, &mut Reading<'_>) -> Result<Box<dyn Boxed>, ValueError>;
type ReadInto = fn(&Value, &mut Reading<'_>, &mut World, Entity) -> Result<(), WorldError>;
type Visit<'a> = &'a mut dyn FnMut(Entity, &dyn Any);

impl Named {
    pub(crate) fn of<T: Component + Serialize + DeserializeOwned>(name: Name) -> Self {
        Self {
            name,
            id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            is_internal: false,
            may_own_memory: std::mem::needs_drop::<T>(),
            hash: |value, hasher| hasher.add(cast::<T>(value)),
            write: |value, writer| cast::<T>(value).serialize(writer),
            read: |value, reading| Ok(Box::new(reading.read::<T>(value)?)),
            read_into: |value, reading, world, entity| match reading.read::<T>(value) {
                Ok(component) => world.try_insert(entity, component),
                Err(error) => Err(WorldError::Invalid {
                    component: type_name::<T>(),
                    reason: error.to_string(),
                }),
            },
            check: |world, value| {
                if type_name::<T>().starts_with('(') {
                    return Err("its type is a tuple, so it cannot be a component.".into());
                }
                if type_name::<T>().starts_with("core::option::Option<") {
                    return Err("its type is an option, so it cannot be a component.".into());
                }
                world.columns.check(cast::<T>(value))
            },
            get: |world, slot| Some(world.columns.get::<T>(slot)?),
            each: |world, visit| {
                for (entity, value) in world.read::<(Entity, &T)>().including_disabled() {
                    visit(entity, value);
                }
            },
        }
    }
}

pub(crate) fn cast<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a name's functions are given that name's type")
}

/// What a world knows of its types. It is code rather than state, so copies of a world share it.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    /// Sorted by name, so that the order of registration changes nothing.
    pub(crate) names: Vec<Named>,
    /// The types that cannot be a prefab's presentation.
    pub(crate) simulation_only: Vec<TypeId>,
    pub(super) trackers: Vec<Tracker>,
    pub(crate) prefabs: Arc<Library>,
}

impl Registry {
    pub(crate) fn by_name(&self, name: &str) -> Option<&Named> {
        let place = self.names.binary_search_by(|named| named.name.as_str().cmp(name));
        Some(&self.names[place.ok()?])
    }

    pub(crate) fn by_type(&self, id: TypeId) -> Option<&Named> {
        self.names.iter().find(|named| named.id == id)
    }

    /// The names that a person may write.
    pub(crate) fn public_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter(|named| !named.is_internal).map(|named| named.name.as_str())
    }

    /// The end of a message about a name that is not here.
    pub(crate) fn suggest(&self, name: &str) -> String {
        suggest(name, self.public_names())
    }
}

impl World {
    /// Gives a component, resource or event type a name that lasts, such as `"breakout.score"`.
    /// Only named types count towards [`World::state_hash`], are saved, and can appear in prefab
    /// files. Repeating a registration is harmless.
    ///
    /// # Panics
    /// If the name belongs to another type, or the type has another name.
    #[track_caller]
    pub fn register<T: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.add_name(Named::of::<T>(name.into()));
    }

    /// The name that a type has been [given](World::register).
    pub fn name_of<T: Component>(&self) -> Option<&Name> {
        self.registry.by_type(TypeId::of::<T>()).map(|named| &named.name)
    }

    pub(crate) fn simulation_only<T: Component>(&mut self) {
        Arc::make_mut(&mut self.registry).simulation_only.push(TypeId::of::<T>());
    }

    #[track_caller]
    pub(crate) fn add_name(&mut self, new: Named) {
        if let Some(old) = self.registry.by_name(&new.name).or(self.registry.by_type(new.id)) {
            assert!(
                old.name == new.name && old.id == new.id,
                "cannot name `{}` \"{}\": `{}` is already named \"{}\". Give each type one name of its own.",
                new.type_name,
                new.name,
                old.type_name,
                old.name
            );
            return;
        }
        let names = &mut Arc::make_mut(&mut self.registry).names;
        names.insert(names.partition_point(|old| old.name < new.name), new);
    }
}
