//! Changes to a record, as migrations make them.

use std::collections::BTreeSet;

use super::stage::Index;
use super::{EntityRecord, EventRecord, Record};
use crate::world::{Presented, change_names};
use crate::{Entity, Name, Value};

impl Record {
    /// Adds an entity with no components. In a subtree, list it among some entity's children.
    pub fn add_entity(&mut self) -> &mut EntityRecord {
        // In a slot that was never used, so that no old reference can reach it.
        let slot = match &mut self.run {
            Some(run) => {
                run.slots.push(1);
                run.slots.len() - 1
            }
            None => {
                let last = self.entities.last().map(|entity| entity.id.slot());
                last.filter(|&slot| slot >= Self::ADDED).map_or(Self::ADDED, |slot| slot + 1)
            }
        };
        self.entities.push_mut(EntityRecord::new(Entity::new(slot, 1)))
    }

    /// The first slot of those added to a subtree: past any that a world can have in memory.
    const ADDED: usize = 1 << 31;

    /// Removes the entities for which `unwanted` holds, and their descendants.
    pub fn remove_entities(&mut self, mut unwanted: impl FnMut(&EntityRecord) -> bool) {
        let mut waiting: Vec<_> =
            self.entities.iter().filter(|it| unwanted(it)).map(|it| it.id).collect();
        let (index, mut gone) = (Index::of(&self.entities), BTreeSet::new());
        while let Some(id) = waiting.pop() {
            if let Some(place) = index.get(id).filter(|_| gone.insert(id.to_bits())) {
                waiting.extend(&self.entities[place].children);
            }
        }
        self.entities.retain_mut(|entity| {
            entity.children.retain(|child| !gone.contains(&child.to_bits()));
            !gone.contains(&entity.id.to_bits())
        });
    }

    /// Renames a type wherever the record speaks of it: as a component, resource or event, in the
    /// news that one was added or removed, and in what a prefab presents.
    pub fn rename_type(&mut self, from: &str, to: impl Into<Name>) {
        let to = to.into();
        for (from, to) in event_names(from).into_iter().zip(event_names(&to)) {
            let events = self.events.iter_mut().filter(|event| event.name == from);
            events.for_each(|event| event.name.clone_from(&to));
        }
        let rename = |name: &mut Name| {
            if *name == from {
                name.clone_from(&to);
            }
        };
        self.resources.iter_mut().for_each(|(name, _)| rename(name));
        self.run.iter_mut().flat_map(|run| &mut run.removed).for_each(rename);
        for entity in &mut self.entities {
            entity.components.iter_mut().for_each(|(name, _)| rename(name));
            let mark = entity.get_mut(Presented::NAME);
            if let Some(Value::List(names)) = mark.and_then(|mark| mark.get_mut("components")) {
                let names = names.iter_mut().filter(|name| name.as_str() == Some(from));
                names.for_each(|name| *name = to.clone().into());
            }
        }
    }

    /// Removes every component, resource and event of a type, and the news of it.
    pub fn remove_type(&mut self, name: &str) {
        let lists = self.entities.iter_mut().map(|entity| &mut entity.components);
        lists.chain([&mut self.resources]).for_each(|list| list.retain(|(own, _)| own != name));
        let names = event_names(name);
        self.events.retain(|event| !names.contains(&event.name));
    }

    /// Takes out what prefabs present, so that a drawn game's record equals a headless one's. A
    /// drawn game that loads it gets those components from the prefabs again.
    #[doc(hidden)]
    pub fn strip_presentation(&mut self) {
        for entity in &mut self.entities {
            let Some(mark) = entity.get_mut(Presented::NAME) else { continue };
            let Ok(Presented { components, .. }) = mark.to() else { continue };
            mark.set("left_out", true);
            entity.components.retain(|(name, _)| !components.contains(name));
        }
    }

    /// Renames a scene, wherever the record speaks of it.
    pub fn rename_scene(&mut self, from: &str, to: impl Into<Name>) {
        let stack = self.run.iter_mut().flat_map(|run| run.scenes.iter_mut().chain(&mut run.idle));
        let (to, stack) =
            (to.into(), stack.chain(self.events.iter_mut().flat_map(|it| &mut it.scene)));
        let names = stack.chain(self.entities.iter_mut().filter_map(|it| it.scene.as_mut()));
        names.filter(|name| **name == from).for_each(|name| name.clone_from(&to));
    }
}

/// Those of the type itself, and of its removal and addition.
fn event_names(name: &str) -> [Name; 3] {
    let [removed, added] = change_names(name);
    [Name::new(name), removed, added]
}

impl EntityRecord {
    pub(super) fn new(id: Entity) -> Self {
        Self { id, components: Vec::new(), children: Vec::new(), disabled: false, scene: None }
    }

    /// The component of this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.components.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// The component of this name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.components.iter_mut().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    /// Adds a component, or replaces the one of this name.
    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Value>) {
        let name = name.into();
        match self.get_mut(&name) {
            Some(old) => *old = value.into(),
            None => self.components.push((name, value.into())),
        }
    }

    /// Takes a component off it.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let place = self.components.iter().position(|(own, _)| own == name)?;
        Some(self.components.remove(place).1)
    }
}

impl EventRecord {
    /// An event that every system sees in the tick after loading.
    pub fn new(name: impl Into<Name>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), sender: u32::MAX, scene: None }
    }
}
