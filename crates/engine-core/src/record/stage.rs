//! The first half of loading: all of a record is read and checked, and no world is touched.

use std::any::Any;
use std::fmt::Display;

use super::problems::{Place, Problems};
use super::{EntityRecord, Load};
use crate::assets::{label, names_in, stray};
use crate::sort::sort;
use crate::type_map::cast_mut;
use crate::value::{Reading, Resolver, quoted};
use crate::world::{Boxed, Presented};
use crate::{Entity, Name, Value, World};

pub(super) struct Stage<'a> {
    /// Asked only for its names and checks.
    world: &'a World,
    lenient: bool,
    pub(super) errors: Problems,
    pub(super) notes: Problems,
    /// The assets that values named: the simulation's, and those of prefabs' presentation.
    pub(super) assets: Vec<Name>,
    pub(super) shown: Vec<Name>,
    /// What was said of each unknown name, since finding the nearest takes time.
    unknown: Vec<(Name, String)>,
}

/// A record's entities, ready to enter a world. They are known by their places in the record.
pub(super) struct Staged {
    /// Each entity's components, one entity after another.
    components: Vec<Box<dyn Boxed>>,
    counts: Vec<u32>,
    /// Each child and its parent. A parent's own link comes before its children's.
    links: Vec<(u32, u32)>,
    pub(super) roots: Vec<u32>,
}

/// Finds an entity's place in a record by its id.
pub(super) struct Index(Vec<(Entity, u32)>);

impl Index {
    pub(super) fn of(entities: &[EntityRecord]) -> Self {
        let mut ids: Vec<_> = entities.iter().map(|entity| entity.id).zip(0..).collect();
        sort(&mut ids);
        Self(ids)
    }

    pub(super) fn get(&self, id: Entity) -> Option<usize> {
        let found = self.0.binary_search_by_key(&id, |&(id, _)| id);
        Some(self.0[found.ok()?].1 as usize)
    }
}

impl<'a> Stage<'a> {
    pub(super) fn new(world: &'a World, options: &Load) -> Self {
        let (errors, notes, assets, shown, unknown) = Default::default();
        Self { world, lenient: options.lenient, errors, notes, assets, shown, unknown }
    }

    /// Reports what only a lenient load can do without.
    pub(super) fn lose(&mut self, place: Place<'_>, reason: impl Display) {
        if self.lenient { &mut self.notes } else { &mut self.errors }.add(place, reason);
    }

    /// Reads the component, resource or event that `place` names.
    pub(super) fn read(
        &mut self,
        place: Place<'_>,
        value: &Value,
        resolver: Option<Resolver<'_>>,
    ) -> Option<Box<dyn Boxed>> {
        self.read_as(place, value, resolver, false)
    }

    fn read_as(
        &mut self,
        place: Place<'_>,
        value: &Value,
        resolver: Option<Resolver<'_>>,
        is_presentation: bool,
    ) -> Option<Box<dyn Boxed>> {
        let (_, name) = place.subject.filter(|_| !self.errors.is_full())?;
        let Some(named) = self.world.registry.by_name(name) else {
            self.report_unknown(place, name);
            return None;
        };
        let mut reading = resolver.map_or_else(Reading::default, Reading::resolving);
        let outcome = (named.read)(value, &mut reading);
        reading.unknown_fields.into_iter().for_each(|field| self.lose(place, field));
        let boxed = outcome.inspect_err(|error| self.errors.add(place, error)).ok()?;
        if is_presentation {
            // A record lists only the simulation's assets, so these must all be found here.
            for asset in names_in(named, &*boxed, value) {
                if self.shown.last() != Some(&asset) && self.admits_asset(&asset) {
                    self.shown.push(asset);
                }
            }
        } else {
            for asset in reading.assets {
                if self.assets.last() != Some(&asset) && self.admits_asset(&asset) {
                    self.assets.push(asset);
                }
            }
        }
        if place.entity.is_some() {
            let check = (named.check)(self.world, &*boxed as &dyn Any);
            check.inspect_err(|reason| self.errors.add(place, reason)).ok()?;
        }
        Some(boxed)
    }

    #[cold]
    fn report_unknown(&mut self, place: Place<'_>, name: &Name) {
        if self.notes.is_full() {
            return;
        }
        let known = self.unknown.iter().position(|(other, _)| other == name).unwrap_or_else(|| {
            let hint = self.world.registry.suggest(name);
            let fix = "A migration can rename or remove it.";
            self.unknown
                .push((name.clone(), format!("the game has no type of that name. {hint} {fix}")));
            self.unknown.len() - 1
        });
        let reason = self.unknown[known].1.clone();
        self.lose(place, reason);
    }

    pub(super) fn index(&mut self, entities: &[EntityRecord]) -> Index {
        let index = Index::of(entities);
        for pair in index.0.windows(2).filter(|pair| pair[0].0.slot() == pair[1].0.slot()) {
            let reason = "another entity has the same slot. Give each an id of its own.";
            self.errors.add(Place::entity(pair[1].0), reason);
        }
        index
    }

    pub(super) fn entities(
        &mut self,
        entities: &[EntityRecord],
        index: &Index,
        mut resolver: Option<Resolver<'_>>,
    ) -> Staged {
        let (links, roots) = self.links(entities, index);
        let mut components: Vec<Box<dyn Boxed>> =
            Vec::with_capacity(entities.iter().map(|it| it.components.len()).sum());
        let mut counts = Vec::with_capacity(entities.len());
        for entity in entities {
            let before = components.len();
            self.refuse_repeats(&entity.components, |name| Place::component(name, entity.id));
            let mark = entity.get(Presented::NAME).and_then(|mark| mark.to::<Presented>().ok());
            // A headless game need not have named what is only presentation.
            let world = self.world;
            let is_covered =
                |name: &Name| mark.as_ref().is_some_and(|it| it.components.contains(name));
            let is_spared = |name: &Name| {
                world.headless && is_covered(name) && world.registry.by_name(name).is_none()
            };
            for (name, value) in entity.components.iter().filter(|(name, _)| !is_spared(name)) {
                let resolver = resolver.as_mut().map(|resolver| &mut **resolver as Resolver<'_>);
                let place = Place::component(name, entity.id);
                components.extend(self.read_as(place, value, resolver, is_covered(name)));
            }
            // The mark goes on first, so that the components which it covers are not tracked.
            let is_mark = |boxed: &dyn Any| boxed.is::<Presented>();
            if let Some(mark) = components[before..].iter().position(|it| is_mark(&**it)) {
                components[before..=before + mark].rotate_right(1);
                let mark = cast_mut::<Presented>(&mut *components[before]);
                mark.left_out |= entity.components.iter().any(|(name, _)| is_spared(name));
                let missing = self.reveal(mark, entity);
                components.extend(missing);
            }
            counts.push((components.len() - before) as u32);
        }
        Staged { components, counts, links, roots }
    }

    /// The presentation that a drawn world gives an entity which was recorded without it.
    fn reveal(&mut self, mark: &mut Presented, entity: &EntityRecord) -> Vec<Box<dyn Boxed>> {
        if self.world.headless || !mark.left_out {
            return Vec::new();
        }
        let Some(presentation) = self.world.registry.prefabs.reveal(mark) else {
            let origin = quoted(&mark.origin);
            let reason = format_args!("it has no presentation: the game has no prefab {origin}.");
            self.notes.add(Place::entity(entity.id), reason);
            return Vec::new();
        };
        let missing = presentation.filter(|(name, ..)| entity.get(name).is_none());
        let missing = missing.inspect(|(.., assets)| self.shown.extend_from_slice(assets));
        missing.map(|(_, component, _)| component).collect()
    }

    /// Whether an asset that the record names is one of the game's own. Any other is not asked for.
    pub(super) fn admits_asset(&mut self, name: &Name) -> bool {
        let why = stray(name);
        if let Some(why) = why {
            self.notes.add(
                Place::named("asset", &label(name).into()),
                format_args!("it is not loaded: it {why}"),
            );
        }
        why.is_none()
    }

    pub(super) fn refuse_repeats<'n>(
        &mut self,
        entries: &'n [(Name, Value)],
        place: impl Fn(&'n Name) -> Place<'n>,
    ) {
        if entries.is_sorted_by(|a, b| a.0 < b.0) {
            return;
        }
        let mut names: Vec<&Name> = entries.iter().map(|(name, _)| name).collect();
        sort(&mut names);
        for pair in names.windows(2).filter(|pair| pair[0] == pair[1]) {
            self.errors.add(place(pair[0]), "it is given twice. Keep one.");
        }
    }

    fn links(&mut self, entities: &[EntityRecord], index: &Index) -> (Vec<(u32, u32)>, Vec<u32>) {
        let mut parents = vec![None; entities.len()];
        for (parent, entity) in (0..).zip(entities) {
            for &child in &entity.children {
                let reason = match index.get(child) {
                    None => "it is listed as a child, and is not in the record.",
                    Some(place) if parents[place].is_some() => "it is listed as a child twice.",
                    Some(place) => {
                        parents[place] = Some(parent);
                        continue;
                    }
                };
                self.errors.add(Place::entity(child), reason);
            }
        }
        let roots: Vec<u32> =
            (0..).zip(&parents).filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let (mut links, mut waiting) = (Vec::new(), roots.clone());
        while let Some(parent) = waiting.pop() {
            for child in entities[parent as usize].children.iter().filter_map(|&it| index.get(it)) {
                if parents[child].take_if(|listed| *listed == parent).is_some() {
                    links.push((child as u32, parent));
                    waiting.push(child as u32);
                }
            }
        }
        for (entity, _) in entities.iter().zip(parents).filter(|(_, parent)| parent.is_some()) {
            self.errors.add(Place::entity(entity.id), "its ancestors form a cycle.");
        }
        (links, roots)
    }
}

impl Staged {
    /// The second half, which cannot fail. `ids` are those of living, empty entities.
    pub(super) fn enter(self, world: &mut World, entities: &[EntityRecord], ids: &[Entity]) {
        let mut components = self.components.into_iter();
        for ((entity, &id), count) in entities.iter().zip(ids).zip(self.counts) {
            for component in components.by_ref().take(count as usize) {
                component.insert(world, id).expect("it was checked when it was staged");
            }
            if entity.disabled {
                world.disable(id);
            }
        }
        for (child, parent) in self.links {
            world.link(ids[parent as usize], ids[child as usize]);
        }
    }
}
