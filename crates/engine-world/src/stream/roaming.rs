//! Entities that move from chunk to chunk, and off the loaded ground.

use engine_core::{Entity, Vec3, World};

use super::marks::{Home, place_of};
use super::{Chunks, Observer, Streamed};
use crate::Chunk;

pub(super) fn stands_in(world: &World, entity: Entity) -> Option<Chunk> {
    let grid = world.resource::<Chunks>().grid;
    place_of(world.view(), entity, grid).map(|at| grid.chunk_at(at))
}

pub(super) fn observes(world: &World, root: Entity) -> bool {
    world.descendants(root).chain([root]).any(|it| world.has::<Observer>(it))
}

/// An entity belongs to the last loaded chunk that it stood in, and rests while it is off the loaded
/// ground. Scenery stays with its first chunk.
pub(super) fn follow(world: &mut World, margin: f32) {
    let mut changing = world.lend_scratch::<Vec<Entity>>();
    changing.clear();
    let (homes, rest) = world.query::<(Entity, &mut Home)>().including_disabled().with_rest();
    let chunks = rest.resource::<Chunks>();
    homes.for_each(|(entity, home)| {
        let is_streamed = rest.has::<Streamed>(entity);
        let mut is_off = false;
        if (is_streamed || home.chunk.is_none())
            && let Some(at) = place_of(rest, entity, chunks.grid)
        {
            let here = chunks.grid.chunk_at(at);
            if home.chunk != Some(here) && chunks.is_loaded(here) {
                home.chunk = Some(here);
            }
            is_off = is_streamed && (home.chunk != Some(here) || is_near_edge(chunks, at, margin));
        }
        changing.extend((is_off != home.is_resting).then_some(entity));
    });
    for &entity in &*changing {
        let is_resting = world.get::<Home>(entity).is_some_and(|it| it.is_resting);
        // What the game has disabled itself is left for the game to enable.
        if is_resting {
            world.enable(entity);
        } else if world.is_enabled(entity)
            && world.parent(entity).is_none()
            && !observes(world, entity)
        {
            world.disable(entity);
        } else {
            continue;
        }
        world.get_mut::<Home>(entity).into_iter().for_each(|it| it.is_resting = !is_resting);
    }
}

fn is_near_edge(chunks: &Chunks, at: Vec3, margin: f32) -> bool {
    if margin == 0.0 {
        return false;
    }
    let [low, high] = [at - margin, at + margin].map(|it| chunks.grid.chunk_at(it));
    let is_missing = |x, y| (low.z..=high.z).any(|z| !chunks.is_loaded(Chunk { x, y, z }));
    low != high && (low.x..=high.x).any(|x| (low.y..=high.y).any(|y| is_missing(x, y)))
}
