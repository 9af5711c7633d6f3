//! Which components were added and removed. The world keeps a journal, which becomes events.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::digest::Presented;
use super::registry::Named;
use crate::{Component, Entity, EventLog, Name, World};

/// The event that a `T` was added to an entity, or else removed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "", transparent)]
pub(crate) struct Changed<T, const ADDED: bool>(pub(crate) Entity, #[serde(skip)] PhantomData<T>);

#[derive(Clone)]
pub(super) struct Tracker {
    id: TypeId,
    /// Known once the game starts.
    name: Option<Name>,
    /// For a removal, and for an addition.
    send: [fn(&mut EventLog, Entity, u64); 2],
    name_event: [fn(Name) -> Named; 2],
}

/// A line of the journal.
#[derive(Clone, Copy)]
pub(super) struct Change {
    entity: Entity,
    tracker: u8,
    added: bool,
}

fn send<T: Component, const ADDED: bool>(log: &mut EventLog, entity: Entity, turn: u64) {
    log.push(Changed::<T, ADDED>(entity, PhantomData), turn);
}

/// The names of the events that a type was removed, and added.
pub(crate) fn change_names(name: &str) -> [Name; 2] {
    [format!("removed:{name}").into(), format!("added:{name}").into()]
}

impl World {
    /// A word has a bit for each.
    pub(crate) const MAX_TRACKED: usize = 64;

    /// Returns false if there are too many.
    pub(crate) fn track<T: Component>(&mut self) -> bool {
        if !self.tracks::<T>() && self.registry.trackers.len() < Self::MAX_TRACKED {
            Arc::make_mut(&mut self.registry).trackers.push(Tracker {
                id: TypeId::of::<T>(),
                name: None,
                send: [send::<T, false>, send::<T, true>],
                name_event: [Named::of::<Changed<T, false>>, Named::of::<Changed<T, true>>],
            });
            (self.tracking, self.watchful) = (true, true);
        }
        self.tracks::<T>()
    }

    pub(crate) fn tracks<T: Component>(&self) -> bool {
        self.registry.tracks::<T>()
    }

    /// Names the events of each tracked type that has a name, once all names are in.
    pub(crate) fn name_changes(&mut self) {
        for place in 0..self.registry.trackers.len() {
            let Tracker { id, name_event, .. } = self.registry.trackers[place];
            let Some(name) = self.registry.by_type(id).map(|named| named.name.clone()) else {
                continue;
            };
            let [removed, added] = change_names(&name);
            self.add_name(Named { is_internal: true, ..name_event[0](removed) });
            self.add_name(Named { is_internal: true, ..name_event[1](added) });
            Arc::make_mut(&mut self.registry).trackers[place].name = Some(name);
        }
    }

    /// A bit for each tracked type that a living entity has. Pass it to [`World::note_changes`].
    #[inline]
    pub(super) fn tracked_on(&self, entity: Entity) -> u64 {
        if self.tracking { self.find_tracked(entity) } else { 0 }
    }

    #[cold]
    fn find_tracked(&self, entity: Entity) -> u64 {
        let presented = self.get::<Presented>(entity).map_or(&[][..], |mark| &mark.components);
        let counts = |tracker: &Tracker| {
            self.columns.pages_of(tracker.id).has(entity.slot())
                && !tracker.name.as_ref().is_some_and(|name| presented.contains(name))
        };
        let trackers = self.registry.trackers.iter().enumerate();
        trackers.fold(0, |bits, (place, tracker)| bits | u64::from(counts(tracker)) << place)
    }

    #[inline]
    pub(super) fn note_changes(&mut self, entity: Entity, before: u64) {
        if self.tracking {
            self.write_journal(entity, before, self.find_tracked(entity));
        }
    }

    /// For a component that is about to be taken off a living entity.
    #[cold]
    pub(super) fn note_removal(&mut self, entity: Entity, id: TypeId) {
        if let Some(place) = self.registry.trackers.iter().position(|tracker| tracker.id == id) {
            self.write_journal(entity, self.find_tracked(entity) & 1 << place, 0);
        }
    }

    pub(super) fn note_despawn(&mut self, entity: Entity) {
        self.write_journal(entity, self.tracked_on(entity), 0);
    }

    #[inline(never)]
    fn write_journal(&mut self, entity: Entity, before: u64, after: u64) {
        crate::storage::for_each_slot(before ^ after, |place| {
            self.journal.push(Change {
                entity,
                tracker: place as u8,
                added: after >> place & 1 != 0,
            });
        });
    }

    /// Adds what the journal holds to `log`, as sent in `turn`.
    pub(crate) fn copy_changes(&self, log: &mut EventLog, turn: u64) {
        for &Change { entity, tracker, added } in &self.journal {
            self.registry.trackers[usize::from(tracker)].send[usize::from(added)](
                log, entity, turn,
            );
        }
    }

    pub(crate) fn forget_changes(&mut self) {
        self.journal.clear();
    }
}

impl super::Registry {
    pub(super) fn tracked_types(&self) -> impl Iterator<Item = TypeId> {
        self.trackers.iter().map(|tracker| tracker.id)
    }

    pub(crate) fn tracks<T: Component>(&self) -> bool {
        self.tracked_types().any(|id| id == TypeId::of::<T>())
    }
}
