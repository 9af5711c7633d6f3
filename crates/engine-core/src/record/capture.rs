//! From a running game, or a subtree of its world, to a record.

use std::any::{Any, TypeId};

use super::problems::{Place, Problems};
use super::{EntityRecord, EventRecord, Record, Run};
use crate::assets::StoredAssets;
use crate::run::State;
use crate::schedule::Inbox;
use crate::sort::sort;
use crate::value::{Reading, Writer, quoted};
use crate::world::{Named, Presented};
use crate::{
    AssetId, AssetState, AssetTable, Entity, EventLog, Name, RecordError, SaveId, Simulation,
    Value, World, WorldError,
};

/// How deep in a record's own value a component lies.
const DEPTH: usize = 4;

struct Capture<'a> {
    world: &'a World,
    writer: Writer<'a>,
    problems: Problems,
    /// The types of which one value has been read back.
    proven: Vec<TypeId>,
}

impl<'a> Capture<'a> {
    fn new(world: &'a World, assets: &'a AssetTable) -> Self {
        let writer = Writer::new(Some(assets), DEPTH);
        Self { world, writer, problems: Problems::default(), proven: Vec::new() }
    }

    /// Refuses what loading would, so that a bad record never takes the place of a good one.
    fn write(&mut self, named: &'a Named, value: &dyn Any, place: Place<'_>) -> (Name, Value) {
        if place.entity.is_some()
            && let Err(reason) = (named.check)(self.world, value)
        {
            self.problems.add(place, reason);
        }
        let mark = place.entity.and_then(|entity| self.world.get::<Presented>(entity));
        self.writer.is_presenting = mark.is_some_and(|mark| mark.components.contains(&named.name));
        let is_first = !self.proven.iter().rev().any(|&id| id == named.id);
        self.proven.extend(is_first.then_some(named.id));
        let written = (named.write)(value, &mut self.writer).inspect(|written| {
            if is_first && let Err(error) = (named.read)(written, &mut Reading::default()) {
                self.problems.add(place, format_args!("it would not load again: {error}"));
            }
        });
        let written = written.inspect_err(|error| self.problems.add(place, error));
        (named.name.clone(), written.unwrap_or_default())
    }

    fn bare(&self, id: Entity) -> EntityRecord {
        EntityRecord {
            children: self.world.children(id).collect(),
            disabled: self.world.is_disabled_itself(id),
            ..EntityRecord::new(id)
        }
    }

    /// Adds the events of a scene's inbox, or else the common ones.
    fn events(
        &mut self,
        state: &State,
        inbox: Option<(&'static str, &Inbox)>,
        events: &mut Vec<EventRecord>,
    ) {
        let mut log = EventLog::default();
        log.append(inbox.map_or(&state.events, |(_, inbox)| &inbox.log), 0);
        if inbox.is_none_or(|(_, inbox)| inbox.listens()) {
            state.world.copy_changes(&mut log, state.last_turn());
        }
        let first_turn = state.first_turn(state.time.tick());
        for named in &self.world.registry.names {
            log.each(named, &mut |turn, event| {
                let (name, value) = self.write(named, event, Place::named("event", &named.name));
                let scene = inbox.map(|(scene, _)| scene.into());
                events.push(EventRecord { name, value, sender: (turn - first_turn) as u32, scene });
            });
        }
    }

    fn all_entities(&mut self) -> Vec<EntityRecord> {
        let world = self.world;
        let mut entities = Vec::with_capacity(world.len());
        let mut places = vec![0_u32; world.entities.generations().len()];
        for id in world.read::<Entity>().including_disabled() {
            places[id.slot()] = entities.len() as u32;
            let scene = world.scene_of(id).filter(|_| world.parent(id).is_none()).map(Name::from);
            entities.push(EntityRecord { scene, ..self.bare(id) });
        }
        for named in &world.registry.names {
            (named.each)(world, &mut |id, value| {
                let component = self.write(named, value, Place::component(&named.name, id));
                entities[places[id.slot()] as usize].components.push(component);
                self.writer.entities.clear();
            });
        }
        entities
    }
}

fn too_many(count: usize) -> Result<(), RecordError> {
    let most = Record::MAX_ENTITIES;
    let reason = || {
        format!(
            "a record holds up to {most} entities, and this needs {count}. Save parts of the world as subtrees."
        )
    };
    if count <= most { Ok(()) } else { Err(RecordError::general(reason())) }
}

impl Simulation {
    /// The whole state, by stable names. [Loading](Simulation::load) it gives a game that goes on
    /// to the same hash, unless something is in [`Record::left_out`].
    ///
    /// It fails on what could not be loaded again, such as a NaN position.
    pub fn record(&self) -> Result<Record, RecordError> {
        let (state, world) = (&self.state, &self.state.world);
        too_many(world.entities.generations().len())?;
        let mut capture = Capture::new(world, &state.assets);
        let mut record = Record { entities: capture.all_entities(), ..Record::default() };

        let mut removed = Vec::new();
        for named in &world.registry.names {
            let name = &named.name;
            if let Some(resource) = world.resources.get(named.id) {
                record.resources.push(capture.write(
                    named,
                    resource,
                    Place::named("resource", name),
                ));
            } else if self.code.first_resources.get(named.id).is_some() {
                removed.push(name.clone());
            }
        }
        capture.events(state, None, &mut record.events);
        for inbox in state.inboxes_in_use() {
            capture.events(state, Some(inbox), &mut record.events);
        }
        capture.problems.check()?;

        let systems = state.systems.names.iter().zip(&state.systems.enabled);
        record.run = Some(Run {
            time: state.time,
            rng: state.rng.clone(),
            screen: state.screen.size(),
            scenes: state.scenes.stack.iter().map(|&name| name.into()).collect(),
            idle: state.inboxes_in_use().map(|(name, _)| name.into()).collect(),
            systems: systems.map(|(&name, &on)| (name.into(), on)).collect(),
            removed,
            slots: world.entities.generations().to_vec(),
            held: self.desk.held.clone(),
        });
        record.assets = state.assets.store();
        record.left_out = state.unnamed().iter().map(ToString::to_string).collect();
        Ok(record)
    }
}

impl World {
    /// An entity and its descendants, by stable names, for [`World::graft`]. They stay in the world.
    ///
    /// A reference to an entity outside them is kept if that entity has a [`SaveId`]. Otherwise it
    /// will load as a stale id, and is listed in [`Record::left_out`].
    ///
    /// ```
    /// # use engine_core::*;
    /// fn copy_the_first_shape(world: &mut World, ctx: &mut Ctx) {
    ///     let Some(original) = world.read::<Entity>().with::<Shape>().first() else { return };
    ///     let copy = world.extract(original, ctx.assets);
    ///     if let Err(error) = copy.and_then(|it| world.graft(&it, ctx.assets, &Load::strict())) {
    ///         ctx.faults.report(error);
    ///     }
    /// }
    /// ```
    pub fn extract(&self, root: Entity, assets: &AssetTable) -> Result<Record, RecordError> {
        self.extract_all(&[root], assets)
    }

    /// Several subtrees as one record, so that their references to each other are kept. There has
    /// to be a root, and none may be given twice or lie under another.
    pub fn extract_all(
        &self,
        roots: &[Entity],
        assets: &AssetTable,
    ) -> Result<Record, RecordError> {
        if let Some(&stale) = roots.iter().find(|&&root| !self.contains(root)) {
            return Err(RecordError::general(WorldError::Stale(stale)));
        } else if roots.is_empty() {
            return Err(RecordError::general("there is nothing to extract. Give a root."));
        }
        let mut members: Vec<Entity> = roots.iter().flat_map(|&root| self.subtree(root)).collect();
        too_many(members.len())?;
        let mut capture = Capture::new(self, assets);
        let mut entities: Vec<_> = members.iter().map(|&id| capture.bare(id)).collect();
        sort(&mut members);
        if let Some([twice, _]) = members.array_windows().find(|[a, b]| a == b) {
            return Err(RecordError::general(format_args!(
                "entity {twice} would be extracted twice. Give roots whose subtrees are apart."
            )));
        }

        let (mut outside, mut left_out) = (Vec::new(), Vec::new());
        for named in &self.registry.names {
            let mut lost = None;
            for EntityRecord { id, components, .. } in &mut entities {
                let Some(value) = (named.get)(self, id.slot()) else { continue };
                components.push(capture.write(named, value, Place::component(&named.name, *id)));
                let targets = capture.writer.entities.drain(..);
                for target in targets.filter(|target| members.binary_search(target).is_err()) {
                    match self.get::<SaveId>(target) {
                        Some(name) => outside.push((target, name.0.clone())),
                        None if self.contains(target) => lost = lost.or(Some(target)),
                        None => {}
                    }
                }
            }
            left_out.extend(lost.map(|target| {
                format!(
                    "the component {} refers to entity {target}, which is outside the subtree, so \
                     that reference is not saved. Give the entity a `SaveId`.",
                    quoted(&named.name)
                )
            }));
        }
        capture.problems.check()?;

        let lost_references = left_out.len();
        let mut unnamed = self.unnamed_components(Some(&members));
        sort(&mut unnamed);
        left_out.extend(unnamed.iter().map(ToString::to_string));
        let names = capture
            .writer
            .assets
            .iter()
            .filter_map(|&id| assets.shared_name(AssetId::from_bits(id)));
        let states = names.map(|name| (name.clone(), AssetState::Loading)).collect();
        let assets = StoredAssets { states, ..StoredAssets::default() };
        sort(&mut outside);
        outside.dedup();
        Ok(Record { entities, assets, outside, left_out, lost_references, ..Record::default() })
    }
}
