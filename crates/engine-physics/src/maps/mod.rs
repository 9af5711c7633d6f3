//! Gives each `Map` its terrain, as children of its entity, and keeps that up to date.
//!
//! The terrains are ordinary state, so a loaded game has its ground before the map's file is back.

mod build;
mod figure;
mod fit;
mod kinds;
mod lattice;

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::{Ctx, Entity, FitToObject, Map, MapObject, MapView, Offset, Position, World};
use serde::{Deserialize, Serialize};

use self::build::{Build, Key, Made};
use crate::Collider;

/// Beside a `Map`: its terrains, and what they were made from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MapTerrain {
    /// From `MapView::digest`.
    source: u64,
    /// From `Map::revision`.
    revision: u64,
    /// Likewise for each chunk that has changes, in all layers together.
    chunks: Arc<BTreeMap<[i32; 2], u64>>,
    terrains: Arc<BTreeMap<Key, Entity>>,
}

#[inline]
pub(crate) fn run(world: &mut World, ctx: &mut Ctx) {
    if !world.read::<&Map>().is_empty() || !world.read::<&MapTerrain>().is_empty() {
        follow_maps(world, ctx);
    }
}

#[inline(never)]
fn follow_maps(world: &mut World, ctx: &mut Ctx) {
    let is_stale = |&(entity, built): &(Entity, Option<&MapTerrain>)| {
        world.map(entity, ctx.assets).is_some_and(|view| {
            built.is_none_or(|it| (it.source, it.revision) != (view.digest(), view.map.revision()))
        })
    };
    let maps = world.read::<(Entity, Option<&MapTerrain>)>().with::<Map>().into_iter();
    for entity in maps.filter(is_stale).map(|it| it.0).collect::<Vec<_>>() {
        renew(world, ctx, entity);
    }
    for (entity, built) in world.read::<(Entity, &MapTerrain)>().without::<Map>() {
        built.terrains.values().for_each(|&terrain| ctx.commands.despawn(terrain));
        ctx.commands.remove::<MapTerrain>(entity);
    }
    let fitting = world.query::<(Entity, &MapObject, &mut Collider)>().with::<FitToObject>();
    for (entity, object, collider) in fitting {
        *collider = Some(collider.resized(object.size))
            .filter(|it| it.check().is_ok())
            .unwrap_or(*collider);
        ctx.commands.remove::<FitToObject>(entity);
    }
}

fn changed_chunks(view: MapView<'_>) -> BTreeMap<[i32; 2], u64> {
    let mut chunks = BTreeMap::<_, u64>::new();
    for layer in view.layers() {
        for chunk in layer.changed_chunks() {
            let sum = chunks.entry(chunk.into()).or_default();
            *sum = sum.wrapping_add(layer.chunk_revision(chunk));
        }
    }
    chunks
}

#[cold]
fn renew(world: &mut World, ctx: &mut Ctx, entity: Entity) {
    let old = world.remove::<MapTerrain>(entity);
    let Some(view) = world.map(entity, ctx.assets) else { return };
    let (source, revision, chunks) = (view.digest(), view.map.revision(), changed_chunks(view));
    let (made, problems) = match old.as_ref().filter(|old| old.source == source) {
        Some(old) => {
            let all = old.chunks.keys().chain(chunks.keys()).copied();
            let changed: Vec<_> = all.filter(|it| old.chunks.get(it) != chunks.get(it)).collect();
            Build::chunks(world, view, &old.terrains, &changed)
        }
        None => {
            let (mut made, problems) = Build::everything(world, view);
            let before = old.iter().flat_map(|old| old.terrains.keys());
            before.for_each(|&key| _ = made.entry(key).or_default());
            (made, problems)
        }
    };
    let label = ctx.assets.label(view.map.asset);
    problems.iter().for_each(|problem| ctx.faults.report(format_args!("map {label:?}: {problem}")));
    let mut terrains = old.unwrap_or_default().terrains;
    if let Err(error) = place(world, entity, made, Arc::make_mut(&mut terrains)) {
        ctx.faults.report(format_args!("map {label:?}: only a part of it collides: {error}"));
    }
    world.insert(entity, MapTerrain { source, revision, chunks: Arc::new(chunks), terrains });
}

/// Brings the map's children into line with what was made.
fn place(
    world: &mut World,
    map: Entity,
    made: Made,
    terrains: &mut BTreeMap<Key, Entity>,
) -> Result<(), engine_core::WorldError> {
    let mut outcome = Ok(());
    for (key, terrain) in made {
        let old = terrains.remove(&key).filter(|&old| world.parent(old) == Some(map));
        let Some((at, terrain)) = terrain else {
            old.into_iter().for_each(|old| _ = world.despawn(old));
            continue;
        };
        let offset = Offset::at(at);
        let parts = (Position(offset.placed_by(world.view().pose(map)).position), offset, terrain);
        let placed = match old {
            Some(old) => world.try_insert_all(old, parts).map(|()| old),
            None => world.try_spawn_child(map, parts),
        };
        terrains.extend(placed.as_ref().ok().or(old.as_ref()).map(|&entity| (key, entity)));
        outcome = outcome.and(placed.map(drop));
    }
    outcome
}
