//! Loads a subtree into a living world, under new ids.

use super::problems::Place;
use super::stage::Stage;
use super::{Load, LoadReport, Record};
use crate::sort::sort;
use crate::value::quoted;
use crate::{AssetTable, Entity, RecordError, SaveId, Value, World, WorldError};

impl World {
    /// Adds a subtree that was [extracted](World::extract), and asks for its assets. Its entities
    /// get new ids, and its references to them follow. On an error nothing has changed.
    pub fn graft(
        &mut self,
        record: &Record,
        assets: &mut AssetTable,
        options: &Load,
    ) -> Result<LoadReport, RecordError> {
        if !record.is_subtree() {
            let reason = "this is a whole world, not a subtree. Load it with `Simulation::load`.";
            return Err(RecordError::general(reason));
        }
        let mut stage = Stage::new(self, options);
        let leaving = self.check_placing(record, options, &mut stage);
        let outside = self.match_save_ids(record, &leaving, options.allows_absent, &mut stage);
        let (index, ids) =
            (stage.index(&record.entities), self.entities.upcoming(record.entities.len()));
        let mut resolver = |value: &Value| {
            let Value::Entity(old) = value else {
                return Err("an entity's id belongs here.".into());
            };
            let linked = || Some(outside[outside.binary_search_by_key(old, |it| it.0).ok()?].1);
            let new = index.get(*old).map(|place| ids[place]).or_else(linked);
            Ok(new.unwrap_or(Entity::NOWHERE))
        };
        let staged = stage.entities(&record.entities, &index, Some(&mut resolver));
        if staged.roots.first() != Some(&0) {
            stage.errors.general("a subtree must have a root, which comes first.");
        }
        if !(record.resources.is_empty() && record.events.is_empty()) {
            stage.lose(Place::default(), "a subtree cannot hold resources or events.");
        }
        let listed = record.assets.states.iter().map(|(name, _)| name);
        let listed: Vec<_> = listed.filter(|name| stage.admits_asset(name)).collect();
        stage.errors.check()?;
        let (named, shown, notes) = (stage.assets, stage.shown, stage.notes.into_list());

        let parent = options.parent.or(options.replaced.and_then(|old| self.parent(old)));
        let scene = options.replaced.map_or(self.spawning_for, |old| self.scene_of(old));
        let sibling = options.replaced.and_then(|old| self.next_sibling(old));
        // The new entities come before the old ones go, or they would not get the ids foreseen.
        for &id in &ids {
            assert_eq!(self.entities.allocate(), id, "ids are handed out as they were foreseen");
        }
        options.replaced.map(|old| self.despawn(old));
        let roots = Vec::from_iter(staged.roots.iter().map(|&place| ids[place as usize]));
        roots.iter().for_each(|&root| self.set_scene(root, scene));
        staged.enter(self, &record.entities, &ids);
        for &root in &roots {
            if options.disabled {
                self.disable(root);
            }
            match parent {
                Some(parent) if self.fits_under(parent, root) => self.adopt(parent, root),
                Some(parent) => {
                    self.set_parent(root, parent).expect("a new subtree closes no cycle")
                }
                None => self.remove_offsets(root),
            }
            sibling.into_iter().for_each(|sibling| self.move_before(root, sibling));
        }
        listed.into_iter().chain(&named).for_each(|name| _ = assets.id(name));
        shown.iter().for_each(|name| assets.show(name));
        Ok(LoadReport { roots, notes })
    }

    /// Gives the entities that are to be replaced, sorted.
    fn check_placing(&self, record: &Record, options: &Load, stage: &mut Stage<'_>) -> Vec<Entity> {
        for entity in [options.parent, options.replaced].into_iter().flatten() {
            if !self.contains(entity) {
                stage.errors.general(WorldError::Stale(entity));
            }
        }
        let replaced = options.replaced.filter(|&old| self.contains(old));
        let mut leaving: Vec<Entity> =
            replaced.into_iter().flat_map(|old| self.subtree(old)).collect();
        sort(&mut leaving);
        if options.parent.is_some_and(|parent| leaving.binary_search(&parent).is_ok()) {
            stage.errors.general("a subtree cannot go under an entity that it replaces.");
        }
        let total = self.len() - leaving.len() + record.entities.len();
        if let Some(capacity) = self.capacity().filter(|&capacity| total > capacity) {
            stage.errors.general(WorldError::Full { capacity });
        }
        leaving
    }

    /// Checks that the subtree's save ids are free, and finds the entities that it refers to by theirs:
    /// each one's old id and its new one, sorted.
    fn match_save_ids(
        &self,
        record: &Record,
        leaving: &[Entity],
        allows_absent: bool,
        stage: &mut Stage<'_>,
    ) -> Vec<(Entity, Entity)> {
        let own =
            record.entities.iter().filter_map(|it| Some((it.id, it.get(SaveId::NAME)?.as_str()?)));
        let own: Vec<(Entity, &str)> = own.collect();
        let mut holders = Vec::new();
        if !(own.is_empty() && record.outside.is_empty()) {
            for (entity, id) in self.read::<(Entity, &SaveId)>().including_disabled() {
                if leaving.binary_search(&entity).is_err() {
                    holders.push((id.0.as_str(), entity));
                }
            }
        }
        sort(&mut holders);
        let holder_of = |id: &str| {
            let first = holders.get(holders.partition_point(|&(other, _)| other < id));
            first.filter(|&&(other, _)| other == id).map(|&(_, holder)| holder)
        };
        for (entity, id) in own {
            if let Some(holder) = holder_of(id) {
                let id = quoted(id);
                let reason = format_args!(
                    "its save id {id} is taken by entity {holder}. Load it `replacing` that one."
                );
                stage.lose(Place::entity(entity), reason);
            }
        }
        let found = record.outside.iter().filter_map(|(old, id)| {
            let holder = holder_of(id);
            if holder.is_none() {
                let reason = "the subtree refers to it, and no entity has it. Load that one first.";
                match allows_absent {
                    true => stage.notes.add(Place::named("save id", id), reason),
                    false => stage.lose(Place::named("save id", id), reason),
                }
            }
            Some((*old, holder?))
        });
        let mut found: Vec<_> = found.collect();
        sort(&mut found);
        found
    }
}
