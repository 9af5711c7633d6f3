//! All the values of one component type, with the type erased.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::mem::{self, MaybeUninit};
use std::slice;

use super::bits::for_each_run;
use super::pages::Data;
use super::slabs::Slabs;
use super::{Bitset, Component, PAGE, Pages, WORDS, for_each_slot};

/// Says what is wrong with a component, if anything is.
pub(crate) type Check<T> = fn(&T) -> Result<(), String>;

/// What the erased column needs to know of its type.
#[derive(Clone, Copy)]
struct Kind {
    id: TypeId,
    name: &'static str,
    size: usize,
    drop: Option<unsafe fn(*mut u8)>,
    clone_page: unsafe fn(&mut Column, &Column, usize),
}

pub(crate) struct Column {
    /// A value is initialised exactly where its bit is set.
    present: Bitset,
    /// One for each page of `present`. Never shortened, and a page that is allocated stays so.
    data: Vec<Data>,
    slabs: Slabs,
    kind: Kind,
    /// A [`Check`] of the column's type.
    check: Option<fn()>,
}

impl Column {
    pub(crate) fn new<T: Component>() -> Self {
        let name = type_name::<T>();
        assert!(
            !name.starts_with('('),
            "the tuple `{name}` was given as one component, where no query for its parts would \
             find it. Use `insert_all` to add several components, and do not nest tuples."
        );
        assert!(
            !name.starts_with("core::option::Option<"),
            "`{name}` was given as a component, where no query for what it holds would find it. \
             `insert` that if there is one, or wrap the option in a type of your own."
        );
        let page_layout = Layout::array::<T>(PAGE).and_then(|layout| layout.align_to(64));
        let kind = Kind {
            id: TypeId::of::<T>(),
            name,
            size: size_of::<T>(),
            drop: mem::needs_drop::<T>().then_some(drop_value::<T>),
            clone_page: clone_page::<T>,
        };
        let slabs =
            Slabs::new(page_layout.expect("a component is too large to store: box its data"));
        Self { present: Bitset::default(), data: Vec::new(), slabs, kind, check: None }
    }

    pub(crate) fn empty_like(&self) -> Self {
        Self {
            present: Bitset::default(),
            data: Vec::new(),
            slabs: self.slabs.empty_like(),
            kind: self.kind,
            check: self.check,
        }
    }

    #[inline]
    pub(crate) fn pages(&self) -> Pages<'_> {
        // SAFETY: both are this column's.
        unsafe { Pages::new(&self.present, &self.data) }
    }

    pub(crate) fn type_name(&self) -> &'static str {
        self.kind.name
    }

    pub(crate) fn bytes(&self) -> usize {
        let pages = self.data.capacity() * size_of::<Data>();
        size_of::<Self>() + pages + self.present.bytes() + self.slabs.bytes()
    }

    pub(crate) fn has_check(&self) -> bool {
        self.check.is_some()
    }

    pub(crate) fn needs_drop(&self) -> bool {
        self.kind.drop.is_some()
    }

    pub(crate) fn set_check<T: Component>(&mut self, check: Check<T>) {
        assert_eq!(self.kind.id, TypeId::of::<T>());
        // SAFETY: one function pointer becomes another, and is turned back before it is called.
        self.check = Some(unsafe { mem::transmute::<Check<T>, fn()>(check) });
    }

    /// # Safety
    /// `T` is the column's type.
    #[inline]
    pub(crate) unsafe fn check<T>(&self) -> Option<Check<T>> {
        // SAFETY: `set_check` stored a `Check` of the column's type.
        self.check.map(|check| unsafe { mem::transmute::<fn(), Check<T>>(check) })
    }

    /// Stores `value`, and returns the one that it replaces. Calls `first_in_word` when none of the
    /// 64 slots around had a value.
    ///
    /// # Safety
    /// `T` is the column's type, and `page` is what [`Column::allocate`] gave for `slot`.
    #[inline]
    pub(crate) unsafe fn insert<T>(
        &mut self,
        page: Data,
        slot: usize,
        value: T,
        first_in_word: impl FnOnce(),
    ) -> Option<T> {
        // SAFETY: as the caller promises.
        let place = unsafe { page.at::<T>(slot % PAGE) };
        let word = self.present.set(slot);
        if word >> (slot % 64) & 1 != 0 {
            // SAFETY: the bit was set, so a `T` is there.
            return Some(unsafe { place.replace(value) });
        }
        // SAFETY: the page is allocated for `PAGE` values of `T`.
        unsafe { place.write(value) };
        if word == 0 {
            first_in_word();
        }
        None
    }

    /// The presence bits of 64 slots.
    #[inline]
    pub(crate) fn word(&self, word: usize) -> u64 {
        self.present.word(word)
    }

    /// # Safety
    /// `bits` is not 0, and each of its slots holds a value.
    #[inline]
    pub(crate) unsafe fn mark_present(&mut self, word: usize, bits: u64) {
        self.present.set_in(word, bits);
    }

    pub(crate) fn has_memory(&self) -> bool {
        !self.data.is_empty()
    }

    /// Allocates the first `pages`.
    pub(crate) fn reserve(&mut self, pages: usize) {
        (0..pages).for_each(|page| _ = self.allocate(page, pages));
    }

    /// Allocates a page if need be, and with it the first `reserved_pages`.
    #[inline]
    pub(crate) fn allocate(&mut self, page: usize, reserved_pages: usize) -> Data {
        let found = self.data.get(page).copied().filter(|data| !data.0.is_null());
        found.unwrap_or_else(|| self.add_page(page, reserved_pages))
    }

    #[cold]
    fn add_page(&mut self, page: usize, reserved_pages: usize) -> Data {
        let count = self.data.len().max(page + 1).max(reserved_pages);
        self.data.resize(count, Data::NONE);
        self.present.grow(count, false);
        for index in (0..reserved_pages).chain([page]) {
            if self.data[index].0.is_null() {
                self.data[index] = Data(self.slabs.page());
            }
        }
        self.data[page]
    }

    /// # Safety
    /// `T` is the column's type.
    #[inline]
    pub(crate) unsafe fn take<T>(&mut self, slot: usize) -> Option<T> {
        // SAFETY: as the caller promises.
        let value = unsafe { self.pages().find::<T>(slot) }?;
        self.present.clear(slot);
        // SAFETY: the bit was set, and with it cleared nothing reads the value again.
        Some(unsafe { value.read() })
    }

    /// Like [`Column::discard`], but leaks values that need dropping.
    #[inline]
    pub(crate) fn forget(&mut self, word: usize, bits: u64) -> bool {
        self.present.clear_in(word, bits)
    }

    /// Drops any values in the slots of `bits`, and returns whether others remain in their word.
    #[inline]
    pub(crate) fn discard(&mut self, word: usize, bits: u64) -> bool {
        let gone = self.present.word(word) & bits;
        let remains = self.forget(word, bits);
        if let Some(drop) = self.kind.drop {
            for_each_slot(gone, |bit| {
                let place = word % WORDS * 64 + bit;
                // SAFETY: the bit was set, and with it cleared nothing reads the value again.
                unsafe { drop(self.data[word / WORDS].0.add(place * self.kind.size)) };
            });
        }
        remains
    }

    /// Drops every value and keeps the memory.
    pub(crate) fn clear(&mut self) {
        (0..self.data.len()).for_each(|page| self.clear_page(page));
    }

    fn clear_page(&mut self, page: usize) {
        if self.present.summaries().get(page).is_none_or(|&summary| summary == 0) {
            return;
        }
        // The bits go first: if a drop panics, the rest leak and none is dropped twice.
        let (words, data, size) = (self.present.take_page(page), self.data[page], self.kind.size);
        if let Some(drop) = self.kind.drop {
            // SAFETY: each of these places held a value of the column's type.
            for_each_run(&words, |run| run.for_each(|at| unsafe { drop(data.0.add(at * size)) }));
        }
    }

    /// Becomes a clone of `source`, in the memory that it already has.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        assert_eq!(self.kind.id, source.kind.id);
        self.check = source.check;
        for page in 0..self.data.len().max(source.data.len()) {
            if source.pages().page(page).summary == 0 {
                self.clear_page(page);
                continue;
            }
            self.allocate(page, 0);
            // SAFETY: the page is allocated in both, and both hold the type of `kind`.
            unsafe { (self.kind.clone_page)(self, source, page) };
        }
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        self.clear();
    }
}

/// # Safety
/// `value` points to a `T` that is not used again.
unsafe fn drop_value<T>(value: *mut u8) {
    // SAFETY: as the caller promises.
    unsafe { value.cast::<T>().drop_in_place() }
}

/// # Safety
/// Both columns hold `T`, and have the page allocated.
unsafe fn clone_page<T: Clone>(to: &mut Column, from: &Column, page: usize) {
    let (target, source) = (to.data[page], from.pages().page(page));
    if !mem::needs_drop::<T>() {
        // Old values are simply overwritten, and for plain data a run becomes one `memcpy`.
        for_each_run(source.words, |run| {
            // SAFETY: the run lies within both pages, and is initialised in the source.
            let (target, values) = unsafe {
                let target = target.at::<MaybeUninit<T>>(run.start);
                let values = slice::from_raw_parts(source.data.at::<T>(run.start), run.len());
                (slice::from_raw_parts_mut(target, run.len()), values)
            };
            match values {
                [value] => _ = target[0].write(value.clone()),
                _ => _ = target.write_clone_of_slice(values),
            }
        });
        to.present.copy_page_from(&from.present, page);
        return;
    }
    for word in 0..WORDS {
        for_each_slot(to.present.words()[page][word] | source.words[word], |bit| {
            let place = word * 64 + bit;
            let slot = page * PAGE + place;
            // SAFETY: a value is used only where its bit is set. Bits follow each step, so a
            // panic in `clone` or `drop` leaves the page sound.
            unsafe {
                let (old, new) = (target.at::<T>(place), source.data.at::<T>(place));
                if !from.present.has(slot) {
                    to.present.clear(slot);
                    old.drop_in_place();
                } else if to.present.has(slot) {
                    (*old).clone_from(&*new);
                } else {
                    old.write((*new).clone());
                    to.present.set(slot);
                }
            }
        });
    }
}
