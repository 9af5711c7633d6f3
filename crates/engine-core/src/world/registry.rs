//! Stable names for types, and the hash of the state that has them.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::hash::StateHasher;
use crate::{Component, Entity, World};

#[derive(Clone)]
pub(crate) struct Named {
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    type_name: &'static str,
    pub(crate) hash_value: fn(&dyn Any, &mut StateHasher),
    hash_column: fn(&World, &str, &mut StateHasher),
}

/// Sorted by name, so that the order of registration changes nothing.
#[derive(Clone, Default)]
pub(crate) struct Registry(pub(crate) Vec<Named>);

impl World {
    /// Gives a component, resource or event type a name that lasts, such as `"breakout.score"`.
    /// Only named types count towards [`World::state_hash`]. Repeating a registration is harmless.
    ///
    /// # Panics
    /// If the name belongs to another type, or the type has another name.
    #[track_caller]
    pub fn register<T: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.add_name(Named {
            name,
            id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            hash_value: |value, hasher| hasher.add(&value.downcast_ref::<T>()),
            hash_column: |world, name, hasher| {
                let count = world.read::<&T>().count();
                if count > 0 {
                    hasher.add(&(name, count));
                    for (entity, value) in world.read::<(Entity, &T)>() {
                        hasher.add(&entity.index());
                        hasher.add(value);
                    }
                }
            },
        });
    }

    #[track_caller]
    fn add_name(&mut self, new: Named) {
        if let Some(old) =
            self.registry.0.iter().find(|old| old.name == new.name || old.id == new.id)
        {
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
        let names = &mut Arc::make_mut(&mut self.registry).0;
        names.insert(names.partition_point(|old| old.name < new.name), new);
    }

    /// A hash of the entities and of every named component and resource. It is the same on every
    /// platform. It detects divergence, and is no defence against someone who wants a collision.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.add(self.entities.generations());
        for named in &self.registry.0 {
            (named.hash_column)(self, named.name, &mut hasher);
            if let Some(resource) = self.resources.get(named.id) {
                hasher.add(named.name);
                (named.hash_value)(resource, &mut hasher);
            }
        }
        hasher.finish()
    }
}
