//! A chunk's entities: which they are, and how they enter and leave the world.

use engine_core::{Ctx, Entity, Load, Record, World};

use super::marks::{Home, place_of};
use super::plugin::Maker;
use super::{Chunks, Observer, Scenery, Site, StoredChunk, Streamed, Streaming};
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
        world.insert(entity, Home(home));
        // If it left with a scene, its chunk would be stored without it.
        if world.parent(entity).is_none() && world.scene_of(entity).is_some() {
            world.keep_across_scenes(entity);
        }
    }
    is_any_streamed
}

/// An entity belongs to the last loaded chunk that it stood in. Scenery stays with its first.
pub(super) fn rehome(world: &mut World) {
    let (homes, rest) = world.query::<(Entity, &mut Home)>().including_disabled().with_rest();
    let chunks = rest.resource::<Chunks>();
    homes.for_each(|(entity, Home(home))| {
        if home.is_some() && !rest.has::<Streamed>(entity) {
            return;
        }
        let here = place_of(rest, entity, chunks.grid).map(|at| chunks.grid.chunk_at(at));
        if here != *home {
            *home = here.into_iter().chain(*home).find(|&chunk| chunks.is_loaded(chunk));
        }
    });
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
                world.insert(root, Home(Some(chunk)));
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
    maker(world, ctx, &mut Site { chunk, rect: grid.rect(chunk), corner: grid.corner(chunk), rng });
    ctx.commands.apply(world).into_iter().for_each(|error| ctx.faults.report(error));
    adopt(world, Some(chunk))
}

/// Gives what has to be kept of the chunk. On an error nothing has changed.
pub(super) fn leave(
    (world, ctx): (&mut World, &mut Ctx),
    chunk: Chunk,
    has_past: bool,
) -> Result<Option<StoredChunk>, String> {
    let homes = world.read::<(Entity, &Home)>().including_disabled().into_iter();
    let own = Vec::from_iter(homes.filter(|it| it.1.0 == Some(chunk)).map(|it| it.0));
    let observes = |root| world.descendants(root).chain([root]).any(|it| world.has::<Observer>(it));
    let roots = own.iter().copied().filter(|&it| world.parent(it).is_none() && !observes(it));
    let (kept, rest): (Vec<_>, Vec<_>) = roots.partition(|&it| world.has::<Streamed>(it));

    let mut record = Record::default();
    if !kept.is_empty() {
        record = world.extract_all(&kept, ctx.assets).map_err(|error| error.to_string())?;
        for loss in record.left_out() {
            ctx.faults.report(format_args!("a chunk is unloaded without all that it had: {loss}"));
        }
        // The state has to be the same drawn or headless.
        record.strip_presentation();
        record.entities.iter_mut().for_each(|it| _ = it.remove(Home::NAME));
    }
    let scenery = Vec::from_iter(rest.into_iter().filter(|&it| world.has::<Scenery>(it)));
    kept.iter().chain(&scenery).for_each(|&entity| _ = world.despawn(entity));
    own.into_iter().for_each(|stayed| _ = world.remove::<Home>(stayed));
    Ok((has_past || !kept.is_empty()).then(|| StoredChunk::new(record, ctx.identity().version)))
}
