//! A chunk's entities: which they are, and how they enter and leave the world.

use engine_core::{Ctx, Entity, Load, Record, World};

use super::chunks::Need;
use super::marks::Home;
use super::plugin::Maker;
use super::roaming::{observes, stands_in};
use super::{Chunks, Scenery, Site, StoredChunk, Streamed, Streaming};
use crate::Chunk;

/// Gives each entity that has a mark and no home this one. Says whether any of them is [`Streamed`].
pub(super) fn adopt(world: &mut World, home: Option<Chunk>) -> bool {
    let mut homeless = world.lend_scratch::<Vec<Entity>>();
    homeless.clear();
    homeless
        .extend(world.read::<Entity>().with::<Streamed>().without::<Home>().including_disabled());
    let is_any_streamed = !homeless.is_empty();
    homeless
        .extend(world.read::<Entity>().with::<Scenery>().without::<Home>().including_disabled());
    for &entity in &*homeless {
        world.insert(entity, Home::of(home));
        // If it left with a scene, its chunk would be stored without it.
        if world.parent(entity).is_none() && world.scene_of(entity).is_some() {
            world.keep_across_scenes(entity);
        }
    }
    is_any_streamed
}

/// Says whether the chunk has a past. On an error nothing has changed.
pub(super) fn enter(
    settings: &Streaming,
    (world, ctx): (&mut World, &mut Ctx),
    chunk: Chunk,
    stored: Option<&StoredChunk>,
) -> Result<bool, String> {
    let mut has_past = stored.is_some();
    if let Some(stored) = stored {
        let version = ctx.identity().version;
        let mut record = stored.open(version)?;
        if let Some(migrate) = settings.migrate.as_ref().filter(|_| stored.version < version) {
            migrate(&mut record, stored.version);
        }
        if !record.entities.is_empty() {
            let loaded = world.graft(&record, ctx.assets, &Load::strict().allowing_absent());
            for &root in loaded.map_err(|error| error.to_string())?.roots() {
                world.insert(root, Home::of(Some(chunk)));
            }
            // Their descendants that have marks, which are not the makers' doing.
            adopt(world, None);
        }
    } else {
        has_past |= make(&settings.generate, (world, ctx), chunk, "generate");
    }
    make(&settings.decorate, (world, ctx), chunk, "decorate");
    Ok(has_past)
}

fn make(
    maker: &Option<Maker>,
    (world, ctx): (&mut World, &mut Ctx),
    chunk: Chunk,
    label: &str,
) -> bool {
    let Some(maker) = maker else { return false };
    let (grid, rng) =
        (world.resource::<Chunks>().grid, ctx.rng.fork(("engine.chunk", label, chunk)));
    maker(
        world,
        ctx,
        &mut Site { chunk, rect: grid.rect(chunk), corner: grid.corner_of(chunk), rng },
    );
    ctx.commands.apply(world).into_iter().for_each(|error| ctx.faults.report(error));
    adopt(world, Some(chunk))
}

/// Gives what has to be kept of the chunk. On an error nothing has changed.
pub(super) fn leave(
    (world, ctx): (&mut World, &mut Ctx),
    chunk: Chunk,
    has_past: bool,
    wanted: &[(Need, Chunk)],
) -> Result<Option<StoredChunk>, String> {
    let homes = world.read::<(Entity, &Home)>().including_disabled().into_iter();
    let own = Vec::from_iter(homes.filter(|it| it.1.chunk == Some(chunk)).map(|it| it.0));
    let roots =
        own.iter().copied().filter(|&it| world.parent(it).is_none() && !observes(world, it));
    let (mut kept, mut scenery): (Vec<_>, Vec<_>) =
        roots.partition(|&it| world.has::<Streamed>(it));
    scenery.retain(|&it| world.has::<Scenery>(it));
    // One that has strayed over the border goes too, unless the chunk there is on its way. One that
    // is further off would be out of reach, whichever of the two chunks a player was in.
    kept.retain(|&entity| {
        let Some(there) = stands_in(world, entity).filter(|&it| it != chunk) else { return true };
        let is_coming = world.resource::<Chunks>().slots.0.contains_key(&there)
            || wanted.iter().any(|it| it.1 == there);
        let mut steps = <[i32; 3]>::from(there).into_iter().zip(<[i32; 3]>::from(chunk));
        !is_coming && steps.all(|(a, b)| a.abs_diff(b) <= 1)
    });

    let record = if kept.is_empty() { Record::default() } else { record((&*world, ctx), &kept)? };
    kept.iter().chain(&scenery).for_each(|&entity| _ = world.despawn(entity));
    own.into_iter()
        .for_each(|it| world.get_mut::<Home>(it).into_iter().for_each(|it| it.chunk = None));
    let (version, tick) = (ctx.identity().version, ctx.time.tick());
    Ok((has_past || !kept.is_empty()).then(|| StoredChunk::new(record, version, tick)))
}

fn record((world, ctx): (&World, &mut Ctx), roots: &[Entity]) -> Result<Record, String> {
    let mut record = world.extract_all(roots, ctx.assets).map_err(|error| error.to_string())?;
    // A reference to another chunk goes stale in the normal course of things, as by a despawn.
    for loss in record.unnamed() {
        ctx.faults.report(format_args!("a chunk is unloaded without all that it had: {loss}"));
    }
    // The state has to be the same drawn or headless.
    record.strip_presentation();
    record.remove_entities(|it| it.get(Scenery::NAME).is_some() && !world.has::<Streamed>(it.id));
    for entity in &mut record.entities {
        entity.remove(Home::NAME);
        entity.disabled &= !world.get::<Home>(entity.id).is_some_and(|it| it.is_resting);
    }
    Ok(record)
}
