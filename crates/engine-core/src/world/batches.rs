//! Spawning, despawning, inserting and removing many at a time.
//!
//! Each call leaves the world as a loop of single calls would. It is faster because it finds its
//! columns once, and changes the presence bits of up to 64 neighbouring slots together.

use std::any::TypeId;
use std::mem;

use super::hierarchy::Links;
use super::refused;
use crate::storage::{Batch, Sealed};
use crate::{Bundle, Component, Entity, Reserve, World};

/// Gives the entities of a batch their scene and their events, even if its iterator panics.
struct Arrivals<'a>(&'a mut World);

impl Drop for Arrivals<'_> {
    fn drop(&mut self) {
        if self.0.watchful {
            (0..self.0.batch.len()).for_each(|place| self.0.welcome(self.0.batch[place]));
        }
    }
}

impl World {
    /// Does what [`World::spawn`] does for each tuple, faster, and returns the ids in order.
    ///
    /// ```
    /// # use engine_core::*;
    /// # let mut world = World::new();
    /// let row = (0..100).map(|x| (Position(vec2(x as f32, 0.0)), Velocity(Vec2::Y)));
    /// let drops = world.spawn_batch(row).to_vec();
    ///
    /// world.remove_batch::<Velocity>(&drops[..10]);
    /// world.despawn_batch(&drops[50..]);
    /// assert_eq!(world.read::<&Velocity>().count(), 40);
    /// ```
    ///
    /// # Panics
    /// At the first that does not fit or is invalid. Those before it have been spawned. If
    /// the iterator or a check panics, the last 63 or fewer may be leaked instead.
    #[track_caller]
    pub fn spawn_batch(&mut self, bundles: impl IntoIterator<Item: Bundle>) -> &[Entity] {
        self.batch.clear();
        self.batch.reserve_for(self.room());
        let arrivals = Arrivals(self);
        let Self { entities, columns, capacity, batch: ids, .. } = &mut *arrivals.0;
        let batch = Batch { entities, columns, capacity: *capacity, ids };
        let outcome = Sealed::store_batch(bundles.into_iter(), batch);
        drop(arrivals);
        match outcome {
            Ok(()) => &self.batch,
            Err(error) => refused("spawn", error),
        }
    }

    /// Does what [`World::despawn`] does for each. It is fastest for ids in the order of a query.
    pub fn despawn_batch(&mut self, entities: &[Entity]) {
        let (mut word, mut plain, mut involved) = (usize::MAX, 0, 0);
        for &entity in entities {
            if entity.slot() / 64 != word {
                self.despawn_word(word, mem::take(&mut plain));
                word = entity.slot() / 64;
                involved = if self.watchful { self.linked_or_tracked(word) } else { 0 };
            }
            let bit = 1 << (entity.slot() % 64);
            if involved & bit != 0 {
                self.despawn(entity);
            } else if self.contains(entity) {
                plain |= bit;
            }
        }
        self.despawn_word(word, plain);
    }

    /// Of 64 slots, those whose despawn reaches other entities or sends an event.
    fn linked_or_tracked(&self, word: usize) -> u64 {
        let types = self.registry.tracked_types().chain([TypeId::of::<Links>()]);
        types.fold(0, |bits, id| bits | self.columns.word(id, word))
    }

    #[inline]
    fn despawn_word(&mut self, word: usize, bits: u64) {
        if bits != 0 {
            self.columns.discard(word, bits);
            self.entities.free_word(word, bits);
        }
    }

    /// Does what [`World::insert`] does for each pair. It is fastest for ids in the order of a query.
    ///
    /// # Panics
    /// At the first component that is invalid. Those before it have been inserted. If the
    /// iterator or a check panics, the last 64 or fewer may be leaked instead.
    #[track_caller]
    pub fn insert_batch<T: Component>(&mut self, pairs: impl IntoIterator<Item = (Entity, T)>) {
        if self.tracks::<T>() {
            for (entity, component) in pairs {
                self.insert(entity, component);
            }
        } else if let Err(error) = self.columns.insert_batch(&self.entities, pairs.into_iter()) {
            refused("insert", error);
        }
    }

    /// Drops the `T` of each entity that has one. It is fastest for ids in the order of a query.
    pub fn remove_batch<T: Component>(&mut self, entities: &[Entity]) {
        if self.tracks::<T>() {
            entities.iter().for_each(|&entity| _ = self.remove::<T>(entity));
        } else {
            self.columns.remove_batch(TypeId::of::<T>(), &self.entities, entities);
        }
    }
}
