use bevy_ecs::prelude::*;

use super::Ecs;
use crate::scene::*;

/// The tag in a sparse set, which is faster to add and slower to query than in a table.
#[derive(Clone, Copy, Component, Default)]
#[component(storage = "SparseSet")]
pub(crate) struct SparseTag(#[expect(dead_code, reason = "it weighs what `Tag` does")] u32);

/// Its queries are cached, and run over whole slices without change detection where they can.
pub(crate) struct Bevy<T: Component> {
    world: World,
    moving: QueryState<(&'static mut Pos, &'static Vel)>,
    tagged: QueryState<&'static mut Vel, With<T>>,
    living: QueryState<&'static mut Health>,
    fading: QueryState<(&'static mut Look, &'static Health)>,
    untagged: QueryState<&'static Pos, Without<T>>,
    positions: QueryState<&'static Pos>,
    rows: QueryState<(Entity, &'static Pos, &'static Vel, &'static Health, &'static Look)>,
    tags: QueryState<(Entity, &'static T)>,
    saved: Saved<T>,
}

#[derive(Default)]
struct Saved<T> {
    ids: Vec<Entity>,
    columns: (Vec<Pos>, Vec<Vel>, Vec<Health>, Vec<Look>),
    tags: Vec<(Entity, T)>,
}

const DENSE: &str = "these components are in tables";

impl<T: Component + Copy + Default> Ecs for Bevy<T> {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        Self {
            moving: world.query(),
            tagged: world.query_filtered(),
            living: world.query(),
            fading: world.query(),
            untagged: world.query_filtered(),
            positions: world.query(),
            rows: world.query(),
            tags: world.query(),
            saved: Saved::default(),
            world,
        }
    }

    fn spawn(&mut self, rows: impl ExactSizeIterator<Item = Row>, ids: &mut Vec<Entity>) {
        ids.extend(self.world.spawn_batch(rows));
        self.world.clear_trackers();
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().rev().for_each(|&id| _ = self.world.despawn(id));
    }

    fn mark<const N: u8>(&mut self, id: Entity) {
        self.world.entity_mut(id).insert(Mark::<N>);
    }

    fn remove_velocity(&mut self, id: Entity) {
        self.world.entity_mut(id).remove::<Vel>();
    }

    fn tag(&mut self, ids: &[Entity]) {
        self.world.insert_batch(ids.iter().map(|&id| (id, T::default())));
    }

    fn untag(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.entity_mut(id).remove::<T>());
        self.world.clear_trackers();
    }

    fn integrate(&mut self) {
        for (mut pos, vel) in self.moving.contiguous_iter_mut(&mut self.world).expect(DENSE) {
            pos.bypass_change_detection().iter_mut().zip(vel).for_each(|(p, v)| integrate(p, v));
        }
    }

    fn other_queries(&mut self) -> u32 {
        let world = &mut self.world;
        self.tagged.iter_mut(world).for_each(|mut vel| slow(vel.bypass_change_detection()));
        for mut health in self.living.contiguous_iter_mut(world).expect(DENSE) {
            health.bypass_change_detection().iter_mut().for_each(heal);
        }
        for (mut look, health) in self.fading.contiguous_iter_mut(world).expect(DENSE) {
            look.bypass_change_detection().iter_mut().zip(health).for_each(|(l, h)| fade(l, h));
        }
        self.untagged.iter(world).fold(0, add)
    }

    fn look_up(&mut self, ids: &[Entity]) -> u32 {
        self.positions.iter_many(&self.world, ids).flatten().fold(0, add)
    }

    fn snapshot(&mut self) {
        let Saved { ids, columns: (pos, vel, health, look), tags } = &mut self.saved;
        _ = (ids.clear(), pos.clear(), vel.clear(), health.clear(), look.clear(), tags.clear());
        for table in self.rows.contiguous_iter(&self.world).expect(DENSE) {
            ids.extend_from_slice(table.0);
            pos.extend_from_slice(table.1);
            vel.extend_from_slice(table.2);
            health.extend_from_slice(table.3);
            look.extend_from_slice(table.4);
        }
        self.tags.iter(&self.world).for_each(|(id, &tag)| tags.push((id, tag)));
    }

    /// By id, since rows may have moved. It is excused from reviving and despawning entities.
    fn restore(&mut self) {
        let (pos, vel, health, look) = &self.saved.columns;
        let rows = pos.iter().zip(vel).zip(health.iter().zip(look));
        let rows = rows.map(|((&pos, &vel), (&health, &look))| (pos, vel, health, look));
        self.world.insert_batch(self.saved.ids.iter().copied().zip(rows));
    }

    fn digest(&mut self) -> u32 {
        let mut rows = self.world.query::<(&Pos, &Health, &Look, Has<T>)>();
        rows.iter(&self.world).fold(0, |sum, (p, h, l, tag)| sum.wrapping_add(digest(p, h, l, tag)))
    }
}
