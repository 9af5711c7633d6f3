//! A world's columns, behind a typed and safe interface.

#![allow(unsafe_code)]

use std::any::TypeId;
use std::marker::PhantomData;

use super::column::Column;
use super::{Check, Component, PAGE, Page, WORDS, for_each_slot};
use crate::type_map::TypeMap;

/// The column of `T` in the one [`Columns`] that gave this out. It saves a second look-up.
pub(crate) struct ColumnOf<T>(usize, PhantomData<fn(T) -> T>);

#[derive(Default)]
pub(crate) struct Columns {
    /// Each column is stored under the id of its own type, which all the casts here rely on.
    columns: TypeMap<Column>,
    /// For each 64 slots, bit `c % 64` is set if column `c` may have a value there. With it a
    /// despawn visits a few columns, however many the world has.
    nearby: Vec<u64>,
    reserved_pages: usize,
}

impl Columns {
    /// Makes each column allocate for `slots` at once, when it is first written to.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.reserved_pages = slots.div_ceil(PAGE);
        self.nearby.resize(self.nearby.len().max(self.reserved_pages * WORDS), 0);
    }

    #[inline]
    pub(crate) fn pages<T: Component>(&self) -> &[Page] {
        self.columns.get(TypeId::of::<T>()).map_or(&[], Column::pages)
    }

    #[inline]
    fn find<T: Component>(&self, slot: usize) -> Option<*mut T> {
        let page = self.pages::<T>().get(slot / PAGE)?;
        page.bits.has(slot).then(|| page.at(slot))
    }

    #[inline]
    pub(crate) fn has<T: Component>(&self, slot: usize) -> bool {
        self.find::<T>(slot).is_some()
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

    #[inline]
    fn index<T: Component>(&mut self) -> usize {
        self.columns.index_or_insert(TypeId::of::<T>(), Column::new::<T>)
    }

    pub(crate) fn set_check<T: Component>(&mut self, check: Check<T>) {
        let index = self.index::<T>();
        self.columns.values_mut()[index].set_check(check);
    }

    /// Checks a value, and finds the column that it will go to.
    #[inline]
    pub(crate) fn admit<T: Component>(&mut self, value: &T) -> Result<ColumnOf<T>, String> {
        let index = self.index::<T>();
        // SAFETY: the column was found by the id of `T`.
        if let Some(check) = unsafe { self.columns.values()[index].check::<T>() } {
            check(value)?;
        }
        Ok(ColumnOf(index, PhantomData))
    }

    /// # Safety
    /// `column` came from `admit` on these same columns.
    #[inline]
    pub(crate) unsafe fn put<T: Component>(&mut self, column: ColumnOf<T>, slot: usize, value: T) {
        let ColumnOf(index, _) = column;
        let first_in_word = || mark(&mut self.nearby, slot / 64, index);
        let column = &mut self.columns.values_mut()[index];
        // SAFETY: `admit` found the column by the id of `T`, and indices never change.
        drop(unsafe { column.insert(slot, value, self.reserved_pages, first_in_word) });
    }

    #[inline]
    pub(crate) fn take<T: Component>(&mut self, slot: usize) -> Option<T> {
        // SAFETY: the column was found by the id of `T`.
        unsafe { self.columns.get_mut(TypeId::of::<T>())?.take(slot) }
    }

    /// Drops every component of a slot.
    #[inline]
    pub(crate) fn discard(&mut self, slot: usize) {
        let Some(nearby) = self.nearby.get_mut(slot / 64) else { return };
        let columns = self.columns.values_mut();
        for_each_slot(*nearby, |class| {
            let (mut index, mut remains) = (class, false);
            while let Some(column) = columns.get_mut(index) {
                remains |= column.discard(slot);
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
        for (id, column) in source.columns.iter().filter(|&(id, _)| wanted(id)) {
            self.columns.index_or_insert(id, || column.empty_like());
        }
        self.reserved_pages = source.reserved_pages;
        self.nearby.fill(0);
        for (index, (id, column)) in self.columns.iter_mut().enumerate() {
            match source.columns.get(id).filter(|_| wanted(id)) {
                Some(from) => column.copy_from(from),
                None => column.copy_from(&column.empty_like()),
            }
            for (number, page) in column.pages().iter().enumerate() {
                let mark = |word| mark(&mut self.nearby, number * WORDS + word, index);
                for_each_slot(page.bits.summary.into(), mark);
            }
        }
    }
}

#[inline]
fn mark(nearby: &mut Vec<u64>, word: usize, column: usize) {
    if word >= nearby.len() {
        nearby.resize((word + 1).next_multiple_of(WORDS), 0);
    }
    nearby[word] |= 1 << (column % 64);
}
