use sparsey::component::Component;
use sparsey::{Entity, World};

use super::Ecs;
use crate::scene::*;

/// A group makes iteration faster and changes slower, so it runs both with and without one.
pub(crate) struct Sparsey<const GROUPED: bool> {
    world: World,
    ids: Vec<Entity>,
    columns: Copies,
}

/// Leaves out which entity owns each value, in the peer's favour.
fn save<T: Component + Copy>(world: &World, saved: &mut Vec<T>) {
    world.borrow::<T>().as_slice().clone_into(saved);
}

impl<const GROUPED: bool> Ecs for Sparsey<GROUPED> {
    type Id = Entity;

    fn new() -> Self {
        let mut builder = World::builder();
        builder.register::<Pos>().register::<Vel>().register::<Health>().register::<Look>();
        if GROUPED {
            builder.add_group::<(Pos, Vel)>().add_group::<(Health, Look)>();
        }
        let world = builder.register::<Tag>().build();
        Self { world, ids: Vec::new(), columns: Default::default() }
    }

    fn spawn(&mut self, rows: impl ExactSizeIterator<Item = Row>, ids: &mut Vec<Entity>) {
        ids.extend_from_slice(self.world.extend(rows));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().rev().for_each(|&id| _ = self.world.destroy(id));
    }

    fn mark<const N: u8>(&mut self, id: Entity) {
        self.world.register::<Mark<N>>();
        self.world.insert(id, (Mark::<N>,));
    }

    fn remove_velocity(&mut self, id: Entity) {
        self.world.delete::<(Vel,)>(id);
    }

    fn tag(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.insert(id, (Tag(0),)));
    }

    fn untag(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.world.delete::<(Tag,)>(id));
    }

    fn integrate(&mut self) {
        self.world.for_each::<(&mut Pos, &Vel)>(|(pos, vel)| integrate(pos, vel));
    }

    fn other_queries(&mut self) -> u32 {
        self.world.query_all::<&mut Vel>().include::<&Tag>().for_each(slow);
        self.world.for_each::<&mut Health>(heal);
        self.world.for_each::<(&mut Look, &Health)>(|(look, health)| fade(look, health));
        self.world.query_all::<&Pos>().exclude::<&Tag>().iter().fold(0, add)
    }

    fn look_up(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.world.borrow::<Pos>();
        ids.iter().filter_map(|&id| positions.get(id)).fold(0, add)
    }

    fn snapshot(&mut self) {
        self.world.entities().clone_into(&mut self.ids);
        let (pos, vel, health, look, tag) = &mut self.columns;
        save(&self.world, pos);
        save(&self.world, vel);
        save(&self.world, health);
        save(&self.world, look);
        save(&self.world, tag);
    }

    /// It cannot spawn at an id, but after a reset it hands out the same ones again.
    fn restore(&mut self) {
        let (pos, vel, health, look, _) = &self.columns;
        let rows = pos.iter().zip(vel).zip(health.iter().zip(look));
        self.world.reset();
        self.world.extend(rows.map(|((&pos, &vel), (&health, &look))| (pos, vel, health, look)));
    }

    fn digest(&mut self) -> u32 {
        let mut rows = self.world.query_all::<(&Pos, &Health, &Look, Option<&Tag>)>();
        rows.iter().fold(0, |sum, (p, h, l, tag)| sum.wrapping_add(digest(p, h, l, tag.is_some())))
    }
}
