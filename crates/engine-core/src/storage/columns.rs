//! A world's columns, behind a typed and safe interface.

#![allow(unsafe_code)]

use std::any::TypeId;

use super::bundle::refusal;
use super::column::Column;
use super::pages::Data;
use super::route::{Destination, Route};
use super::{Check, Component, Entities, Entity, PAGE, Pages, WORDS, for_each_slot};
use crate::type_map::TypeMap;
use crate::{Reserve, WorldError};

/// The types of tuple that a world of fixed capacity can be given without allocating for them.
const USUAL_TUPLES: usize = 128;

#[derive(Default)]
pub(crate) struct Columns {
    /// Each column is stored under the id of its own type, which all the casts here rely on.
    columns: TypeMap<Column>,
    /// For each 64 slots, bit `c % 64` is set if column `c` may have a value there. With it a
    /// despawn visits a few columns, however many the world has.
    nearby: Vec<u64>,
    /// The bits of `nearby` that stand for several columns, or for one whose values need dropping.
    laborious: u64,
    routes: TypeMap<Route>,
    reserved_pages: usize,
}

impl Columns {
    /// Makes each column allocate for `slots` at once, when it is first written to.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.reserved_pages = slots.div_ceil(PAGE);
        self.nearby.resize(self.nearby.len().max(self.reserved_pages * WORDS), 0);
        if slots > 0 {
            self.routes.reserve(USUAL_TUPLES);
        }
    }

    /// Gives each `wanted` column that has memory in `source` all that it has there.
    pub(crate) fn reserve_like(&mut self, source: &Self, wanted: impl Fn(TypeId) -> bool) {
        self.nearby.reserve_for(source.reserved_pages * WORDS);
        for (id, column) in source.columns.iter().filter(|&(id, _)| wanted(id)) {
            let index = self.index_of(id, &|| column.empty_like());
            if column.has_memory() {
                self.columns.values_mut()[index].reserve(source.reserved_pages);
            }
        }
    }

    #[inline]
    pub(crate) fn pages<T: Component>(&self) -> Pages<'_> {
        self.pages_of(TypeId::of::<T>())
    }

    #[inline]
    pub(crate) fn pages_of(&self, id: TypeId) -> Pages<'_> {
        self.columns.get(id).map(Column::pages).unwrap_or_default()
    }

    /// Each column's type, that type's name in Rust, and its pages.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (TypeId, &'static str, Pages<'_>)> {
        self.columns.iter().map(|(id, column)| (id, column.type_name(), column.pages()))
    }

    /// The memory that is held, whether or not it has values now.
    pub(crate) fn bytes(&self) -> usize {
        let columns = self.columns.values().iter().map(Column::bytes).sum::<usize>();
        columns + self.columns.table_bytes() + self.nearby.capacity() * size_of::<u64>()
    }

    /// Runs the check of the value's type, if there is one.
    pub(crate) fn check<T: Component>(&self, value: &T) -> Result<(), String> {
        // SAFETY: the column was found by the id of `T`.
        let check = self.columns.get(TypeId::of::<T>()).and_then(|it| unsafe { it.check::<T>() });
        check.map_or(Ok(()), |check| check(value))
    }

    /// The same columns, checks and capacity, with no values.
    pub(crate) fn empty_like(&self) -> Self {
        let mut empty = Self::default();
        self.columns
            .iter()
            .for_each(|(id, column)| _ = empty.index_of(id, &|| column.empty_like()));
        empty.reserve(self.reserved_pages * PAGE);
        empty
    }

    #[inline]
    fn find<T: Component>(&self, slot: usize) -> Option<*mut T> {
        // SAFETY: the column was found by the id of `T`.
        unsafe { self.columns.get(TypeId::of::<T>())?.pages().find(slot) }
    }

    #[inline]
    pub(crate) fn has<T: Component>(&self, slot: usize) -> bool {
        self.pages::<T>().has(slot)
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, slot: usize) -> Option<&T> {
        // SAFETY: its bit is set, so the value is initialised.
        self.find(slot).map(|value| unsafe { &*value })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, slot: usize) -> Option<&mut T> {
        // SAFETY: its bit is set, so the value is initialised, and `self` is held exclusively.
        self.find(slot).map(|value| unsafe { &mut *value })
    }

    pub(crate) fn index<T: Component>(&mut self) -> usize {
        self.index_of(TypeId::of::<T>(), &Column::new::<T>)
    }

    fn index_of(&mut self, id: TypeId, make: &dyn Fn() -> Column) -> usize {
        let index = self.columns.index_or_insert(id, make);
        if index >= 64 || self.columns.values()[index].needs_drop() {
            self.laborious |= 1 << (index % 64);
        }
        index
    }

    pub(crate) fn set_check<T: Component>(&mut self, check: Check<T>) {
        let index = self.index::<T>();
        self.columns.values_mut()[index].set_check(check);
        self.routes.values_mut().iter_mut().for_each(Route::forget_checks);
    }

    /// The columns of the tuple `B`. `finders` are [`Columns::index`] for each of its types.
    #[inline]
    pub(crate) fn destination<B: 'static>(
        &mut self,
        finders: &[fn(&mut Self) -> usize],
    ) -> Destination<'_> {
        let id = TypeId::of::<B>();
        let index = self.routes.index(id).unwrap_or_else(|| self.add_route(id, finders));
        Destination {
            route: &mut self.routes.values_mut()[index],
            columns: self.columns.values_mut(),
            nearby: &mut self.nearby,
            reserved_pages: self.reserved_pages,
        }
    }

    #[cold]
    fn add_route(&mut self, id: TypeId, finders: &[fn(&mut Self) -> usize]) -> usize {
        let columns =
            std::array::from_fn(|place| finders.get(place).map_or(0, |find| find(self) as u32));
        self.routes.index_or_insert(id, || Route::new(columns))
    }

    #[inline]
    pub(crate) fn take<T: Component>(&mut self, slot: usize) -> Option<T> {
        // SAFETY: the column was found by the id of `T`.
        unsafe { self.columns.get_mut(TypeId::of::<T>())?.take(slot) }
    }

    /// The presence bits of 64 slots, in the column of a type.
    pub(crate) fn word(&self, id: TypeId, word: usize) -> u64 {
        self.columns.get(id).map_or(0, |column| column.word(word))
    }

    /// Stores each value whose entity is alive, until one is refused.
    #[inline]
    pub(crate) fn insert_batch<T: Component>(
        &mut self,
        entities: &Entities,
        pairs: impl Iterator<Item = (Entity, T)>,
    ) -> Result<(), WorldError> {
        let index = self.index::<T>();
        let column = &mut self.columns.values_mut()[index];
        // SAFETY: it is the column of `T`.
        let check = unsafe { column.check::<T>() };
        let mut finish = |column: &mut Column, word: usize, bits: u64| {
            if bits != 0 {
                // SAFETY: each had a value, or has been given one.
                unsafe { column.mark_present(word, bits) };
                mark(&mut self.nearby, word, index);
            }
        };
        let (mut word, mut bits, mut page) = (usize::MAX, 0, Data::NONE);
        for (entity, value) in pairs.filter(|&(entity, _)| entities.contains(entity)) {
            if let Some(Err(reason)) = check.map(|check| check(&value)) {
                finish(column, word, bits);
                return Err(refusal::<T>(reason));
            }
            let slot = entity.slot();
            if slot / 64 != word {
                finish(column, word, bits);
                page = column.allocate(slot / PAGE, self.reserved_pages);
                (word, bits) = (slot / 64, column.word(slot / 64));
            }
            // SAFETY: `page` is that of `slot` in the column of `T`, and `bits` says where it has values.
            unsafe {
                let place = page.at::<T>(slot % PAGE);
                if bits >> (slot % 64) & 1 != 0 {
                    drop(place.replace(value));
                } else {
                    place.write(value);
                }
            }
            bits |= 1 << (slot % 64);
        }
        finish(column, word, bits);
        Ok(())
    }

    /// Drops what the living among `ids` have in the column of a type.
    pub(crate) fn remove_batch(&mut self, id: TypeId, entities: &Entities, ids: &[Entity]) {
        let Some(column) = self.columns.get_mut(id) else { return };
        let (mut word, mut bits) = (0, 0);
        for entity in ids.iter().filter(|&&entity| entities.contains(entity)) {
            if entity.slot() / 64 != word {
                column.discard(word, bits);
                (word, bits) = (entity.slot() / 64, 0);
            }
            bits |= 1 << (entity.slot() % 64);
        }
        column.discard(word, bits);
    }

    /// Drops every component in the slots of `bits`.
    #[inline]
    pub(crate) fn discard(&mut self, word: usize, bits: u64) {
        let Some(nearby) = self.nearby.get_mut(word) else { return };
        let columns = self.columns.values_mut();
        if *nearby & self.laborious != 0 {
            return Self::discard_and_drop(columns, nearby, word, bits);
        }
        for_each_slot(*nearby, |index| {
            if !columns[index].forget(word, bits) {
                *nearby &= !(1 << index);
            }
        });
    }

    #[inline(never)]
    fn discard_and_drop(columns: &mut [Column], nearby: &mut u64, word: usize, bits: u64) {
        for_each_slot(*nearby, |class| {
            let (mut index, mut remains) = (class, false);
            while let Some(column) = columns.get_mut(index) {
                remains |= column.discard(word, bits);
                index += 64;
            }
            if !remains {
                *nearby &= !(1 << class);
            }
        });
    }

    pub(crate) fn clear<T: Component>(&mut self) {
        if let Some(column) = self.columns.get_mut(TypeId::of::<T>()) {
            column.clear();
        }
    }

    /// Becomes a clone of those columns of `source` that are `wanted`; the rest become empty.
    pub(crate) fn copy_from(&mut self, source: &Self, wanted: impl Fn(TypeId) -> bool) {
        let mut same_indices = true;
        for (index, (id, column)) in source.columns.iter().enumerate() {
            let ours = wanted(id).then(|| self.index_of(id, &|| column.empty_like()));
            same_indices &= ours == Some(index);
        }
        self.reserved_pages = source.reserved_pages;
        self.routes.values_mut().iter_mut().for_each(Route::forget_checks);
        if same_indices {
            self.nearby.clone_from(&source.nearby);
        } else {
            self.nearby.fill(0);
        }
        for (index, (id, column)) in self.columns.iter_mut().enumerate() {
            match source.columns.get(id).filter(|_| wanted(id)) {
                Some(from) => column.copy_from(from),
                None => column.copy_from(&column.empty_like()),
            }
            if same_indices {
                continue;
            }
            for number in 0..column.pages().len() {
                let mark = |word| mark(&mut self.nearby, number * WORDS + word, index);
                for_each_slot(column.pages().page(number).summary.into(), mark);
            }
        }
    }
}

#[inline]
pub(super) fn mark(nearby: &mut Vec<u64>, word: usize, column: usize) {
    if word >= nearby.len() {
        nearby.resize((word + 1).next_multiple_of(WORDS), 0);
    }
    nearby[word] |= 1 << (column % 64);
}
