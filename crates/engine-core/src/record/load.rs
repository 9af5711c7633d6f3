//! Loads a whole simulation: a new state is built beside the old one, and then takes its place.

use super::problems::Place;
use super::schedule::load_schedule;
use super::stage::Stage;
use super::{Load, LoadReport, Record, Run};
use crate::assets::label;
use crate::input::is_screen_size;
use crate::run::State;
use crate::schedule::Inbox;
use crate::value::quoted;
use crate::{
    AssetState, AssetTable, Entity, EventLog, RecordError, Scenes, Screen, Simulation, Vec2, World,
    WorldError,
};

impl Simulation {
    /// Replaces the whole state with a record's, or [grafts](World::graft) a subtree. On an error
    /// nothing has changed. No start system or scene hook runs.
    ///
    /// A named resource that the game has gained since starts as it was given to
    /// [`Game::resource`](crate::Game::resource). One with no name stays as it is.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn scatter(world: &mut World, ctx: &mut Ctx) {
    ///     world.spawn((Position(ctx.rng.direction()),));
    /// }
    /// let game = || Game::new("Scatter").system(Phase::Update, scatter);
    ///
    /// let (mut first, mut second) = (Simulation::new(game())?, Simulation::new(game())?);
    /// first.run(10);
    /// second.load(&first.record()?, &Load::strict())?;
    ///
    /// first.run(50);
    /// second.run(50);
    /// assert_eq!(first.state_hash(), second.state_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(&mut self, record: &Record, options: &Load) -> Result<LoadReport, RecordError> {
        let Some(run) = &record.run else {
            self.desk.edits += 1;
            return self.state.world.graft(record, &mut self.state.assets, options);
        };
        let (state, loaded) = self.build(record, run, options)?;
        self.state = state;
        self.desk.stop = false;
        self.desk.edits += 1;
        self.desk.held.clone_from(&run.held);
        self.desk.is_newly_loaded = true;
        Ok(loaded)
    }

    /// Whether the record is of a whole world that [`Simulation::load`] would take. Finding out
    /// costs as much as loading it.
    #[doc(hidden)]
    pub fn would_load(&self, record: &Record, options: &Load) -> bool {
        record.run.as_ref().is_some_and(|run| self.build(record, run, options).is_ok())
    }

    fn build(
        &self,
        record: &Record,
        run: &Run,
        options: &Load,
    ) -> Result<(State, LoadReport), RecordError> {
        let mut stage = Stage::new(&self.state.world, options);
        if options.parent.or(options.replaced).is_some() {
            let reason = "a whole world cannot go under an entity or replace one. Save a subtree.";
            stage.errors.general(reason);
        }
        if !run.held.is_sane() {
            stage.errors.general("`run.held` is not what any players could hold. Remove it.");
        }
        let mut state = self.empty_state(run, &mut stage);
        let generations = generations(record, run, &state.world, &mut stage);
        let index = stage.index(&record.entities);
        let staged = stage.entities(&record.entities, &index, None);
        let scenes = scenes_of_entities(record, &state.scenes, &mut stage);
        self.load_resources(record, run, &mut state.world, &mut stage);
        state.show_scenes(&self.code);
        load_schedule(record, run, &mut state, &mut stage);
        load_assets(record, &self.state.assets, &mut state, &mut stage);
        stage.errors.check()?;

        let world = &mut state.world;
        world.entities.restore(generations);
        let ids: Vec<Entity> = record.entities.iter().map(|entity| entity.id).collect();
        scenes.into_iter().for_each(|(id, scene)| world.set_scene(id, Some(scene)));
        let roots = staged.roots.iter().map(|&place| &record.entities[place as usize]);
        let roots: Vec<Entity> = roots.filter(|root| !root.disabled).map(|root| root.id).collect();
        staged.enter(world, &record.entities, &ids);
        if options.disabled {
            roots.iter().for_each(|&root| _ = world.disable(root));
        }
        // The record's events already say what was added and removed.
        world.forget_changes();
        Ok((state, LoadReport { roots, notes: stage.notes.into_list() }))
    }

    /// A state with the run's clocks, random numbers, screen and scene stack.
    fn empty_state(&self, run: &Run, stage: &mut Stage<'_>) -> State {
        let (then, now) = (run.time.tick_rate(), self.time().tick_rate());
        if then != now {
            stage.notes.general(format_args!(
                "it was made at {then} ticks a second and the game has {now}, so clocks and timers \
                 that were running are off by that ratio."
            ));
        }
        let time = run.time.at_rate(now).unwrap_or_else(|| {
            stage.errors.general("its clocks are beyond what any game can reach.");
            *self.time()
        });
        if !is_screen_size(run.screen) {
            stage.errors.general(format_args!("no screen has the size {}.", run.screen));
        }
        let mut scenes = Scenes { known: self.scenes().known.clone(), ..Scenes::default() };
        for name in &run.scenes {
            match scenes.try_find(name) {
                Ok(name) if !scenes.stack.contains(&name) => scenes.stack.push(name),
                Ok(name) => stage.errors.general(format_args!("{name:?} is on the stack twice.")),
                Err(reason) => stage.errors.general(reason),
            }
            if stage.errors.is_full() {
                break;
            }
        }
        State {
            world: self.world().empty_like(),
            time,
            rng: run.rng.clone(),
            screen: Screen(run.screen),
            events: EventLog::default(),
            systems: self.state.systems.clone(),
            inboxes: scenes.known.iter().map(|_| Inbox::default()).collect(),
            scenes,
            assets: AssetTable::default(),
        }
    }

    fn load_resources(&self, record: &Record, run: &Run, world: &mut World, stage: &mut Stage<'_>) {
        let registry = &self.world().registry;
        world.resources.add_from(&self.world().resources, |id| registry.by_type(id).is_none());
        world.resources.add_from(&self.code.first_resources, |id| {
            registry.by_type(id).is_some_and(|named| !run.removed.contains(&named.name))
        });
        stage.refuse_repeats(&record.resources, |name| Place::named("resource", name));
        for (name, value) in &record.resources {
            if let Some(resource) = stage.read(Place::named("resource", name), value, None) {
                resource.insert_as_resource(world);
            }
        }
    }
}

/// The record's entities are alive and no others, so a migration need not keep the slots in step.
fn generations(record: &Record, run: &Run, world: &World, stage: &mut Stage<'_>) -> Vec<u32> {
    if let Some(capacity) = world.capacity().filter(|&capacity| record.entities.len() > capacity) {
        stage.errors.general(WorldError::Full { capacity });
    }
    let slots = run.slots.iter().take(Record::MAX_ENTITIES);
    let mut generations: Vec<u32> = slots.map(|slot| slot.wrapping_add(slot % 2)).collect();
    let end = Record::MAX_ENTITIES.min(run.slots.len() + record.entities.len());
    for id in record.entities.iter().map(|entity| entity.id) {
        if id.slot() >= end {
            stage.errors.add(Place::entity(id), "its slot is beyond the end of the world.");
            continue;
        }
        // A slot that is skipped over becomes vacant, where generation 0 would retire it.
        generations.resize(generations.len().max(id.slot() + 1), 2);
        generations[id.slot()] = id.generation();
    }
    generations
}

fn scenes_of_entities(
    record: &Record,
    scenes: &Scenes,
    stage: &mut Stage<'_>,
) -> Vec<(Entity, &'static str)> {
    let members = record.entities.iter().filter_map(|it| Some((it.id, it.scene.as_ref()?)));
    let found = members.filter_map(|(id, scene)| {
        let open = scenes.stack.iter().find(|name| scene == name);
        if open.is_none() {
            let reason = format_args!("its scene {} is not on the stack.", quoted(scene));
            stage.errors.add(Place::entity(id), reason);
        }
        Some((id, *open?))
    });
    found.collect()
}

fn load_assets(record: &Record, old: &AssetTable, state: &mut State, stage: &mut Stage<'_>) {
    for (name, state) in &record.assets.states {
        if matches!(*state, AssetState::Ready { size } if size != Vec2::ZERO && !is_screen_size(size))
        {
            let reason = "no image has the size that it gives.";
            stage.errors.add(Place::named("asset", &label(name).into()), reason);
        }
    }
    state.assets = old.restore(&record.assets, &mut |name| stage.admits_asset(name));
    state.world.registry.prefabs.ask_for_assets(&mut state.assets);
    stage.assets.iter().for_each(|name| state.assets.mention(name));
    stage.shown.iter().for_each(|name| state.assets.show(name));
}
