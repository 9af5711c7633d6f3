use hecs::{
    Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, With, Without, World,
};

use super::Ecs;
use crate::scene::*;

#[derive(Default)]
pub(crate) struct Hecs {
    world: World,
    ids: Vec<Entity>,
    free: Vec<Entity>,
    columns: Copies,
}

fn save<T: Component + Copy>(world: &World, saved: &mut Vec<T>) {
    saved.clear();
    world
        .archetypes()
        .filter_map(Archetype::get::<&T>)
        .for_each(|all| saved.extend_from_slice(&all));
}

fn load<T: Component + Copy>(batch: &ColumnBatchBuilder, saved: &[T]) {
    let mut writer = batch.writer().expect("the batch has this column");
    saved.iter().for_each(|&value| _ = writer.push(value));
}

impl Ecs for Hecs {
    type Id = Entity;

    fn new() -> Self {
        Self::default()
    }

    fn spawn(&mut self, rows: impl ExactSizeIterator<Item = Row>, ids: &mut Vec<Entity>) {
        ids.extend(self.world.spawn_batch(rows));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().rev().for_each(|&id| _ = self.world.despawn(id));
    }

    fn mark<const N: u8>(&mut self, id: Entity) {
        _ = self.world.insert_one(id, Mark::<N>);
    }

    fn remove_velocity(&mut self, id: Entity) {
        _ = self.world.remove_one::<Vel>(id);
    }

    fn tag(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.insert_one(id, Tag(0)));
    }

    fn untag(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.remove_one::<Tag>(id));
    }

    fn integrate(&mut self) {
        let moving = self.world.query_mut::<(&mut Pos, &Vel)>().into_iter();
        moving.for_each(|(pos, vel)| integrate(pos, vel));
    }

    fn other_queries(&mut self) -> u32 {
        let world = &mut self.world;
        world.query_mut::<With<&mut Vel, &Tag>>().into_iter().for_each(slow);
        world.query_mut::<&mut Health>().into_iter().for_each(heal);
        world.query_mut::<(&mut Look, &Health)>().into_iter().for_each(|(l, h)| fade(l, h));
        world.query_mut::<Without<&Pos, &Tag>>().into_iter().fold(0, add)
    }

    fn look_up(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.world.view_mut::<&Pos>();
        ids.iter().filter_map(|&id| positions.get(id)).fold(0, add)
    }

    fn snapshot(&mut self) {
        self.ids.clear();
        self.world.query_mut::<Entity>().into_iter().for_each(|id| self.ids.push(id));
        self.free.clear();
        self.free.extend(self.world.freelist());
        let (pos, vel, health, look, tag) = &mut self.columns;
        save(&self.world, pos);
        save(&self.world, vel);
        save(&self.world, health);
        save(&self.world, look);
        save(&self.world, tag);
    }

    fn restore(&mut self) {
        let mut kinds = ColumnBatchType::new();
        kinds.add_bundle::<Row>();
        let batch = kinds.into_batch(self.ids.len() as u32);
        load(&batch, &self.columns.0);
        load(&batch, &self.columns.1);
        load(&batch, &self.columns.2);
        load(&batch, &self.columns.3);
        self.world.clear();
        self.world.spawn_column_batch_at(&self.ids, batch.build().expect("every column is full"));
        self.world.set_freelist(&self.free);
    }

    fn digest(&mut self) -> u32 {
        let rows = self.world.query_mut::<(&Pos, &Health, &Look, Option<&Tag>)>().into_iter();
        rows.fold(0, |sum, (p, h, l, tag)| sum.wrapping_add(digest(p, h, l, tag.is_some())))
    }
}
