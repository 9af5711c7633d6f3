//! From a game's packs to its library, or to the list of all their mistakes.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use super::error::At;
use super::inherit::Resolver;
use super::library::{Library, Plan, Planned};
use super::order::{bases_first, join};
use super::pack::{Titled, asset_table};
use crate::assets::PackAssets;
use crate::hash::StateHasher;
use crate::sort::{sort, sort_by};
use crate::{Name, PrefabError, PrefabMistake, PrefabPack, World};

/// What an entity of a plan counts for against the limit on values.
const ENTITY_WEIGHT: usize = 8;

impl Library {
    /// `world` has all of the game's names and checks.
    pub(crate) fn check(
        packs: &[PrefabPack],
        world: &World,
        headless: bool,
    ) -> Result<Self, PrefabError> {
        let mut mistakes = PrefabError::default();
        let (owners, prefabs): (Vec<_>, Vec<_>) = gather(packs, &mut mistakes).into_iter().unzip();
        let order = bases_first(&prefabs, &mut mistakes);
        if mistakes.is_full() {
            return Err(mistakes);
        }
        let mut resolver = Resolver {
            world,
            headless,
            lenient: false,
            asset_check: None,
            assets: asset_table(packs.iter().flat_map(|pack| &pack.assets)),
            nodes: Vec::new(),
            done: BTreeMap::new(),
            values: 0,
            mistakes,
        };
        let mut roots = vec![0; prefabs.len()];
        for place in order {
            let prefab = prefabs[place];
            resolver.lenient = packs[owners[place]].lenient;
            resolver.asset_check = packs[owners[place]].asset_check.as_deref();
            roots[place] = resolver.node(prefab, None, &join("", &prefab.name), 0);
            resolver.done.insert(prefab.name.clone(), roots[place]);
            if resolver.mistakes.is_full() {
                return Err(resolver.mistakes);
            }
        }

        let mut library = Self { nodes: mem::take(&mut resolver.nodes), ..Self::default() };
        let mut hashes: Vec<_> = packs.iter().map(|_| StateHasher::default()).collect();
        for ((prefab, &root), &owner) in prefabs.iter().zip(&roots).zip(&owners) {
            hashes[owner].add(&(&prefab.name, library.nodes[root].hash));
            let scope = &packs[owner].scope;
            scope.iter().for_each(|scope| hashes[owner].add(scope));
            let plan = library.expand(prefab, root, &mut resolver);
            library.plans.extend(plan.map(|plan| Plan { scope: scope.clone(), ..plan }));
        }
        let names = packs.iter().map(|pack| pack.name.clone());
        library.content = names.zip(hashes.into_iter().map(StateHasher::finish)).collect();
        sort(&mut library.content);
        let mut scopes: Vec<Name> = packs.iter().filter_map(|pack| pack.scope.clone()).collect();
        sort(&mut scopes);
        scopes.dedup();
        let owners = scopes.into_iter().map(Some).chain([None]);
        library.assets = Arc::new(owners.map(|scope| library.assets_of(scope)).collect());
        resolver.mistakes.or(library)
    }

    fn expand(&self, prefab: &Titled, root: usize, resolver: &mut Resolver<'_>) -> Option<Plan> {
        if self.nodes[root].broken {
            return None;
        }
        let mut plan = Plan { name: prefab.name.clone(), scope: None, entities: Vec::new() };
        let mut waiting = vec![(root, prefab.name.clone(), None::<usize>)];
        while let Some((node, path, parent)) = waiting.pop() {
            let here = &self.nodes[node];
            let links = here.decoded().flat_map(|decoded| &decoded.links);
            let weight = links.map(|link| 1 + link.len() / 8).sum::<usize>() + path.len() / 32;
            let weight = ENTITY_WEIGHT + weight + here.slots.len() / 8;
            if !resolver.spend(weight, &prefab.at, &prefab.name) {
                return None;
            }
            let place = plan.entities.len();
            if let Some(parent) = parent {
                plan.entities[parent].children.push(place);
            }
            let children = here.children.iter().rev();
            waiting.extend(
                children
                    .map(|(name, child)| (*child, format!("{path}/{name}").into(), Some(place))),
            );
            plan.entities.push(Planned { node, path, parent, children: vec![], links: vec![] });
        }
        for place in 0..plan.entities.len() {
            plan.entities[place].links = self.links(&plan, place, &mut resolver.mistakes);
        }
        Some(plan)
    }

    fn links(&self, plan: &Plan, place: usize, mistakes: &mut PrefabError) -> Vec<usize> {
        let (entity, mut targets) = (&plan.entities[place], Vec::new());
        for slot in &self.nodes[entity.node].slots {
            let Some(decoded) = slot.decoded().filter(|_| !mistakes.is_full()) else { continue };
            let followed = decoded.links.iter().try_for_each(|link| {
                let target = self.follow(plan, place, link);
                target
                    .map(|target| targets.push(target))
                    .map_err(|why| decoded.blame_link(link, &why))
            });
            if let Err(error) = followed {
                let line = slot.fields.as_ref().and_then(|fields| fields.line_of(error.path()));
                let at = slot.at.on(line.unwrap_or(slot.at.line));
                mistakes.add(PrefabMistake::inside(&at, &entity.path, &slot.name, &error));
            }
        }
        targets
    }

    fn assets_of(&self, scope: Option<Name>) -> PackAssets {
        let (mut named, mut shown, mut has_presentation) = (Vec::new(), Vec::new(), false);
        // Many plans share a node and many nodes a slot, which need be looked into only once.
        let (mut nodes, mut slots) = (BTreeSet::new(), BTreeSet::new());
        let plans = self.plans.iter().filter(|plan| plan.scope == scope);
        for entity in
            plans.flat_map(|plan| &plan.entities).filter(|it| nodes.insert(it.node as u64))
        {
            let node = &self.nodes[entity.node];
            has_presentation |= node.presented.is_some();
            for slot in node.slots.iter().filter(|it| slots.insert(Arc::as_ptr(it).addr() as u64)) {
                if slot.presented { &mut shown } else { &mut named }
                    .extend_from_slice(slot.assets());
            }
        }
        for names in [&mut named, &mut shown] {
            sort(names);
            names.dedup();
        }
        PackAssets::new(scope, named, has_presentation.then_some(shown))
    }
}

/// Every prefab with the place of its pack, sorted by name.
fn gather<'a>(packs: &'a [PrefabPack], mistakes: &mut PrefabError) -> Vec<(usize, &'a Titled)> {
    let mut prefabs = Vec::new();
    for (place, pack) in packs.iter().enumerate() {
        pack.mistakes.mistakes().iter().for_each(|mistake| mistakes.add(mistake.clone()));
        prefabs.extend(pack.prefabs.iter().map(|prefab| (place, prefab)));
    }
    if let Some((_, Titled { at, name, .. })) = prefabs.get(PrefabPack::MAX_PREFABS) {
        let (count, most) = (prefabs.len(), PrefabPack::MAX_PREFABS);
        mistakes.note(at, name, "", || {
            format!(
                "the game has {count} prefabs, and the limit is {most}. Use overrides at spawn."
            )
        });
        return Vec::new();
    }
    sort_by(&mut prefabs, |a: &(_, &Titled), b| a.1.name.cmp(&b.1.name));
    prefabs.dedup_by(|(_, again), (_, first)| {
        if again.name == first.name {
            let At { file, line } = &first.at;
            mistakes.note(&again.at, &again.name, "", || {
                format!("a prefab of this name is already at {file}:{line}. Rename one of them.")
            });
        }
        again.name == first.name
    });
    prefabs
}
