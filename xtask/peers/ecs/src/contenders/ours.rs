use engine_core::{Entity, World};

use super::Ecs;
use crate::scene::*;

/// With the calls for batches, or with one call for each entity.
pub(crate) struct Ours<const BATCHES: bool = true> {
    world: World,
    saved: World,
}

impl Ours {
    /// The look-up that needs no query.
    pub(crate) fn get_each(&mut self, ids: &[Entity]) -> u32 {
        ids.iter().filter_map(|&id| self.world.get(id)).fold(0, add)
    }
}

impl<const BATCHES: bool> Ecs for Ours<BATCHES> {
    type Id = Entity;

    fn new() -> Self {
        Self { world: World::new(), saved: World::new() }
    }

    fn spawn(&mut self, rows: impl ExactSizeIterator<Item = Row>, ids: &mut Vec<Entity>) {
        if BATCHES {
            ids.extend_from_slice(self.world.spawn_batch(rows));
        } else {
            ids.extend(rows.map(|row| self.world.spawn(row)));
        }
    }

    fn despawn(&mut self, ids: &[Entity]) {
        if BATCHES {
            self.world.despawn_batch(ids);
        } else {
            ids.iter().rev().for_each(|&id| _ = self.world.despawn(id));
        }
    }

    fn mark<const N: u8>(&mut self, id: Entity) {
        self.world.insert(id, Mark::<N>);
    }

    fn remove_velocity(&mut self, id: Entity) {
        self.world.remove::<Vel>(id);
    }

    fn tag(&mut self, ids: &[Entity]) {
        if BATCHES {
            self.world.insert_batch(ids.iter().map(|&id| (id, Tag(0))));
        } else {
            ids.iter().for_each(|&id| _ = self.world.insert(id, Tag(0)));
        }
    }

    fn untag(&mut self, ids: &[Entity]) {
        if BATCHES {
            self.world.remove_batch::<Tag>(ids);
        } else {
            ids.iter().for_each(|&id| _ = self.world.remove::<Tag>(id));
        }
    }

    fn integrate(&mut self) {
        self.world.query::<(&mut Pos, &Vel)>().for_each(|(pos, vel)| integrate(pos, vel));
    }

    fn other_queries(&mut self) -> u32 {
        self.world.query::<&mut Vel>().with::<Tag>().for_each(slow);
        self.world.query::<&mut Health>().for_each(heal);
        self.world.query::<(&mut Look, &Health)>().for_each(|(look, health)| fade(look, health));
        self.world.read::<&Pos>().without::<Tag>().into_iter().fold(0, add)
    }

    fn look_up(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.world.read::<&Pos>();
        ids.iter().filter_map(|&id| positions.get(id)).fold(0, add)
    }

    fn snapshot(&mut self) {
        self.saved.clone_from(&self.world);
    }

    fn restore(&mut self) {
        self.world.clone_from(&self.saved);
    }

    fn digest(&mut self) -> u32 {
        let rows = self.world.read::<(&Pos, &Health, &Look, Option<&Tag>)>().into_iter();
        rows.fold(0, |sum, (p, h, l, tag)| sum.wrapping_add(digest(p, h, l, tag.is_some())))
    }
}
