//! The way from a tuple of components to its columns.

#![allow(unsafe_code)]

use super::PAGE;
use super::column::Column;
use super::columns::mark;
use super::pages::Data;

/// Where the components of one tuple type go, so that a spawn looks up one thing and not each.
pub(crate) struct Route {
    columns: [u32; 16],
    /// The page that was last stored to, and its memory in each of those columns, which never moves.
    ready_page: usize,
    data: [Data; 16],
    /// Whether it is known that none of them has a check.
    unchecked: bool,
}

impl Route {
    pub(super) fn new(columns: [u32; 16]) -> Self {
        Self { columns, ready_page: usize::MAX, data: [Data::NONE; 16], unchecked: false }
    }

    /// To be called when a column's check may have changed.
    pub(super) fn forget_checks(&mut self) {
        (self.ready_page, self.unchecked) = (usize::MAX, false);
    }

    #[cold]
    fn turn_to(&mut self, page: usize, length: usize, columns: &mut [Column], reserved: usize) {
        let indices = self.columns[..length].iter().map(|&index| index as usize);
        self.unchecked = !indices.clone().any(|index| columns[index].has_check());
        for (data, index) in self.data.iter_mut().zip(indices) {
            *data = columns[index].allocate(page, reserved);
        }
        self.ready_page = page;
    }
}

/// A tuple's columns, open for it to be stored.
pub(crate) struct Destination<'a> {
    pub(super) route: &'a mut Route,
    pub(super) columns: &'a mut [Column],
    pub(super) nearby: &'a mut Vec<u64>,
    pub(super) reserved_pages: usize,
}

impl Destination<'_> {
    #[inline]
    pub(crate) fn may_have_checks(&self) -> bool {
        !self.route.unchecked
    }

    /// # Safety
    /// `T` is the type at `place` in the tuple.
    #[inline]
    pub(crate) unsafe fn check<T>(&self, place: usize, value: &T) -> Result<(), String> {
        // SAFETY: the route holds the index of the column of `T`, and indices never change.
        let check =
            unsafe { self.columns.get_unchecked(self.route.columns[place] as usize).check() };
        check.map_or(Ok(()), |check| check(value))
    }

    /// Allocates room at `slot` for a tuple of `length` components.
    #[inline]
    pub(crate) fn prepare(&mut self, length: usize, slot: usize) {
        if self.route.ready_page != slot / PAGE {
            self.route.turn_to(slot / PAGE, length, self.columns, self.reserved_pages);
        }
    }

    /// The page that was prepared, in each of the tuple's columns.
    #[inline]
    pub(super) fn pages(&self) -> [Data; 16] {
        self.route.data
    }

    /// # Safety
    /// The slots of `bits` have just been written, in all of the tuple's `length` columns.
    #[inline]
    pub(super) unsafe fn mark_present(&mut self, length: usize, word: usize, bits: u64) {
        for &index in &self.route.columns[..length] {
            // SAFETY: as the caller promises.
            unsafe { self.columns[index as usize].mark_present(word, bits) };
            mark(self.nearby, word, index as usize);
        }
    }

    /// # Safety
    /// `T` is the type at `place` in the tuple, all of which was prepared for `slot`.
    #[inline]
    pub(crate) unsafe fn put<T>(&mut self, place: usize, slot: usize, value: T) {
        let (index, page) = (self.route.columns[place] as usize, self.route.data[place]);
        let first_in_word = || mark(self.nearby, slot / 64, index);
        // SAFETY: it is the column of `T`, and its page is allocated.
        drop(unsafe {
            self.columns.get_unchecked_mut(index).insert(page, slot, value, first_in_word)
        });
    }
}
