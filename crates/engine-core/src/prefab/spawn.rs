//! Puts a prefab's entities into a world, all of them or none.

use std::borrow::Cow;

use super::decode::{Decoded, Decoder};
use super::inherit::no_component;
use super::library::{Library, Plan, Planned};
use crate::value::{Reading, quoted, suggest};
use crate::world::{Presented, refused};
use crate::{
    AssetTable, Bundle, Commands, Entity, Faults, Name, PathStep, Value, ValueError, World,
    WorldError,
};

/// Which prefab to spawn, and how. Where one is wanted, the prefab's name alone will do.
///
/// ```
/// # use engine_core::*;
/// let pack = PrefabPack::new("signs").prefab("sign", Prefab::new().with(Text::new("?").size(32.0)));
/// let mut simulation = Simulation::new(Game::new("Signs").prefabs(pack))?;
///
/// // As a map editor might give it: {"engine.text": {"content": "Exit"}}.
/// let (mut text, mut fields) = (Value::None, Value::None);
/// text.set("content", "Exit");
/// fields.set("engine.text", text);
///
/// let world = simulation.world_mut();
/// let sign = world.try_spawn_prefab(Spawn::of("sign").fields(fields).disabled(), ())?;
/// assert_eq!(world.get(sign), Some(&Text::new("Exit").size(32.0)));
/// assert!(!world.is_enabled(sign));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "give it to `World::spawn_prefab`"]
pub struct Spawn<'a> {
    prefab: Cow<'a, str>,
    fields: Value,
    parent: Option<Entity>,
    disabled: bool,
}

impl<'a> Spawn<'a> {
    /// The prefab of this name, as it is.
    pub fn of(prefab: impl Into<Cow<'a, str>>) -> Self {
        Self { prefab: prefab.into(), fields: Value::None, parent: None, disabled: false }
    }

    /// Changes single fields of the root. `fields` is a map like a file's `components`, and merges
    /// in the same way. Its `Entity` fields may hold ids as well as paths.
    ///
    /// A mistake refuses the spawn, unless it is in a component of the presentation, which a
    /// headless world never reads. That component stays the prefab's, and a fault is reported.
    pub fn fields(self, fields: Value) -> Self {
        Self { fields, ..self }
    }

    /// Makes the root a child, as [`World::spawn_child`] does.
    pub fn under(self, parent: Entity) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Has it start [disabled](World::disable).
    pub fn disabled(self) -> Self {
        Self { disabled: true, ..self }
    }

    fn refusal(&self, reason: impl ToString) -> WorldError {
        WorldError::Prefab { prefab: Name::new(&self.prefab), reason: reason.to_string() }
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Spawn<'a> {
    fn from(prefab: &'a T) -> Self {
        Self::of(prefab.as_ref())
    }
}

impl From<String> for Spawn<'_> {
    fn from(prefab: String) -> Self {
        Self::of(prefab)
    }
}

/// Reading a spawn's fields stops at this many.
const MAX_MISTAKES: usize = 16;

/// A component of the root with a spawn's fields merged in.
struct Changed {
    decoded: Decoded,
    /// Where its `Entity` fields lead.
    links: Vec<usize>,
    presented: bool,
}

/// What a spawn's fields come to.
#[derive(Default)]
struct Changes {
    made: Vec<Changed>,
    /// The mistakes in those for presentation.
    ignored: Vec<String>,
}

/// What spawns leave to be done when the system's turn ends.
#[derive(Default)]
pub(crate) struct Aftermath {
    assets: Vec<Name>,
    shown: Vec<Name>,
    faults: Vec<String>,
}

impl Aftermath {
    fn add(&mut self, library: &Library, plan: &Plan, changes: Changes) {
        // Its scope may not be held.
        if plan.scope.is_some() {
            for slot in plan.entities.iter().flat_map(|it| &library.nodes[it.node].slots) {
                if slot.presented { &mut self.shown } else { &mut self.assets }
                    .extend_from_slice(slot.assets());
            }
        }
        for Changed { decoded, presented, .. } in changes.made {
            if presented { &mut self.shown } else { &mut self.assets }.extend(decoded.assets);
        }
        if !changes.ignored.is_empty() {
            let (prefab, mistakes) = (quoted(&plan.name), changes.ignored.join(" "));
            let fault =
                format!("prefab {prefab} was spawned with its own presentation: {mistakes}");
            self.faults.push(fault);
        }
    }

    pub(crate) fn deliver(&mut self, assets: &mut AssetTable, faults: &mut Faults) {
        self.assets.drain(..).for_each(|name| _ = assets.id(&name));
        self.shown.drain(..).for_each(|name| assets.show(&name));
        self.faults.drain(..).for_each(|fault| faults.report(fault));
    }
}

/// Scratch: the entities made so far, by their places in the plan.
#[derive(Default)]
struct Made(Vec<Entity>);

impl World {
    /// Spawns a prefab and returns its root, which takes `overrides` in place of its own components
    /// of those types. See [`Spawn`] for the other ways to do it.
    ///
    /// ```
    /// # use engine_core::*;
    /// let tank = Prefab::new().child("turret", Prefab::new().with(Offset::at(vec2(0.0, -8.0))));
    /// let game = Game::new("Tanks").prefabs(PrefabPack::new("units").prefab("tank", tank));
    /// let mut simulation = Simulation::new(game)?;
    ///
    /// let world = simulation.world_mut();
    /// let tank = world.spawn_prefab("tank", (Position(vec2(100.0, 50.0)),));
    /// let turret = world.children(tank).next().unwrap();
    /// assert_eq!(world.get(turret), Some(&Position(vec2(100.0, 42.0))));
    /// # Ok::<(), GameError>(())
    /// ```
    ///
    /// # Panics
    /// If there is no such prefab, an override is invalid, or the world has no room for it all.
    /// For a name or fields from outside the program, use [`World::try_spawn_prefab`].
    #[track_caller]
    pub fn spawn_prefab<'a>(
        &mut self,
        prefab: impl Into<Spawn<'a>>,
        overrides: impl Bundle,
    ) -> Entity {
        match self.try_spawn_prefab(prefab, overrides) {
            Ok(root) => root,
            Err(error) => refused("spawn", error),
        }
    }

    /// Spawns a prefab, or says why not and changes nothing.
    pub fn try_spawn_prefab<'a>(
        &mut self,
        prefab: impl Into<Spawn<'a>>,
        overrides: impl Bundle,
    ) -> Result<Entity, WorldError> {
        let (spawn, library) = (prefab.into(), self.registry.prefabs.clone());
        let (plan, changes) = self.admit(&library, &spawn, 0)?;
        let root = self.spawn_marked(overrides, self.mark(&library, &plan.entities[0]))?;
        self.furnish(&library, plan, root, &spawn, &changes.made)?;
        self.spawned.add(&library, plan, changes);
        Ok(root)
    }

    /// The names of the game's prefabs, in order.
    pub fn prefabs(&self) -> impl Iterator<Item = &str> {
        self.registry.prefabs.plans.iter().map(|plan| plan.name.as_str())
    }

    /// The first half of a spawn: a root with only its overrides, to which others can now refer.
    pub(crate) fn begin_prefab(
        &mut self,
        prefab: &str,
        overrides: impl Bundle,
    ) -> Result<Entity, WorldError> {
        let library = self.registry.prefabs.clone();
        let (plan, _) = self.admit(&library, &Spawn::of(prefab), 0)?;
        self.spawn_marked(overrides, self.mark(&library, &plan.entities[0]))
    }

    /// What would keep a root that was begun from being finished in this way.
    pub(crate) fn check_prefab(&self, spawn: &Spawn<'_>) -> Result<(), WorldError> {
        self.admit(&self.registry.prefabs, spawn, 1).map(drop)
    }

    /// The second half.
    pub(crate) fn finish_prefab(
        &mut self,
        root: Entity,
        spawn: &Spawn<'_>,
    ) -> Result<(), WorldError> {
        let library = self.registry.prefabs.clone();
        let (plan, changes) = self.admit(&library, spawn, 1)?;
        self.furnish(&library, plan, root, spawn, &changes.made)?;
        self.spawned.add(&library, plan, changes);
        Ok(())
    }

    /// Finds all that could go wrong, but for the typed overrides. `begun` entities exist already.
    fn admit<'l>(
        &self,
        library: &'l Library,
        spawn: &Spawn<'_>,
        begun: usize,
    ) -> Result<(&'l Plan, Changes), WorldError> {
        let Some(plan) = library.plan(&spawn.prefab) else {
            let hint = suggest(&spawn.prefab, self.prefabs());
            return Err(spawn.refusal(format_args!("there is no prefab of this name. {hint}")));
        };
        if let Some(parent) = spawn.parent.filter(|&parent| !self.contains(parent)) {
            return Err(WorldError::Stale(parent));
        }
        let needed = self.len() + plan.entities.len() - begun;
        if let Some(capacity) = self.capacity().filter(|&capacity| needed > capacity) {
            return Err(WorldError::Full { capacity });
        }
        let entries = spawn.fields.as_map().or(spawn.fields.is_empty().then_some(&[]));
        let entries =
            entries.ok_or_else(|| spawn.refusal("its fields must be a map of components."))?;
        let root = &library.nodes[plan.entities[0].node];
        let (mut changes, mut mistakes) = (Changes::default(), Vec::new());
        for (name, fields) in entries {
            let slot = root.slot_place(name).ok().map(|place| &*root.slots[place]);
            if slot.is_some_and(|slot| slot.decoded().is_none()) {
                continue;
            }
            let presented = slot.is_some_and(|slot| slot.presented);
            let earlier = changes.made.iter().position(|it| it.decoded.named.name == *name);
            let base = earlier.map(|place| &changes.made[place].decoded.value);
            let base = base.or(slot.and_then(|slot| slot.content.value())).unwrap_or(&Value::None);
            match self.change(library, plan, name, presented, base, fields) {
                Ok(changed) => {
                    earlier.map(|place| changes.made.swap_remove(place));
                    changes.made.push(changed);
                }
                // A headless world never reads presentation, so that cannot stop a spawn.
                Err(errors) => if presented { &mut changes.ignored } else { &mut mistakes }.extend(
                    errors.into_iter().map(|it| it.inside(PathStep::Key(name.clone())).to_string()),
                ),
            }
            changes.ignored.truncate(MAX_MISTAKES);
            if mistakes.len() >= MAX_MISTAKES {
                break;
            }
        }
        if mistakes.is_empty() {
            Ok((plan, changes))
        } else {
            Err(spawn.refusal(mistakes.join(" ")))
        }
    }

    fn change(
        &self,
        library: &Library,
        plan: &Plan,
        name: &str,
        presented: bool,
        base: &Value,
        fields: &Value,
    ) -> Result<Changed, Vec<ValueError>> {
        let named = self.registry.by_name(name).filter(|it| !it.is_internal);
        let named = named.ok_or_else(|| vec![no_component(self, name)])?;
        let decoder = Decoder { world: self, named, takes_ids: true };
        let decoded = decoder.whole(decoder.merge(base, fields.clone()))?;
        let decoded = if presented { decoded.for_presentation()? } else { decoded };
        let links = decoded.links.iter().map(|link| {
            library.follow(plan, 0, link).map_err(|why| vec![decoded.blame_link(link, &why)])
        });
        let links = links.collect::<Result<_, _>>()?;
        Ok(Changed { decoded, links, presented })
    }

    fn mark(&self, library: &Library, entity: &Planned) -> Option<Presented> {
        let components = library.nodes[entity.node].presented.clone()?;
        Some(Presented { origin: entity.path.clone(), components, left_out: self.headless })
    }

    fn furnish(
        &mut self,
        library: &Library,
        plan: &Plan,
        root: Entity,
        spawn: &Spawn<'_>,
        changed: &[Changed],
    ) -> Result<(), WorldError> {
        let outcome = if plan.entities.len() == 1 {
            self.fill(library, plan, &[root], spawn, changed)
        } else {
            self.with_scratch(|world, Made(made)| {
                made.clear();
                made.push(root);
                for entity in &plan.entities[1..] {
                    let child = world.spawn_marked((), world.mark(library, entity));
                    made.push(child.expect("there is room, and nothing to check"));
                }
                let outcome = world.fill(library, plan, made, spawn, changed);
                if outcome.is_err() {
                    made.iter().for_each(|&entity| _ = world.despawn(entity));
                }
                outcome
            })
        };
        // Only a check that looks at an entity's id, or one added since the start, can fail here.
        outcome.inspect_err(|_| _ = self.despawn(root))
    }

    fn fill(
        &mut self,
        library: &Library,
        plan: &Plan,
        made: &[Entity],
        spawn: &Spawn<'_>,
        changed: &[Changed],
    ) -> Result<(), WorldError> {
        for Changed { decoded, links, .. } in changed {
            self.give(made[0], decoded, links, made)?;
        }
        for (planned, &entity) in plan.entities.iter().zip(made) {
            let (node, mut links) = (&library.nodes[planned.node], &planned.links[..]);
            for decoded in node.decoded() {
                let own = links.split_off(..decoded.links.len()).unwrap_or_default();
                self.give(entity, decoded, own, made)?;
            }
            // A parent has its pose by now, and has been placed by its own parent.
            if let Some(parent) = planned.parent.map(|parent| made[parent]).or(spawn.parent) {
                self.adopt(parent, entity);
            }
            if node.disabled || spawn.disabled && planned.parent.is_none() {
                self.disable(entity);
            }
        }
        Ok(())
    }

    /// Adds a component, unless an override has taken its place.
    fn give(
        &mut self,
        entity: Entity,
        decoded: &Decoded,
        links: &[usize],
        made: &[Entity],
    ) -> Result<(), WorldError> {
        if entity == made[0] && (decoded.named.get)(self, entity.slot()).is_some() {
            return Ok(());
        } else if links.is_empty() {
            return (*decoded.boxed).insert_copy(self, entity);
        }
        let mut targets = links.iter().map(|&place| made[place]);
        let mut resolver = |value: &Value| match value {
            Value::Entity(entity) => Ok(*entity),
            path => targets.next().ok_or_else(|| format!("{path:?} is read differently now.")),
        };
        let mut reading = Reading::resolving(&mut resolver);
        (decoded.named.read_into)(&decoded.value, &mut reading, self, entity)
    }
}

impl Commands {
    /// Queues [`World::spawn_prefab`].
    pub fn spawn_prefab(&mut self, prefab: impl Into<Spawn<'static>>, overrides: impl Bundle) {
        let spawn = prefab.into();
        self.push(|world| world.try_spawn_prefab(spawn, overrides).map(drop));
    }
}
