//! All the values of one component type, with the type erased.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::mem::{self, MaybeUninit};
use std::{ptr, slice};

use super::slabs::Slabs;
use super::{Bits, Component, PAGE, WORDS, for_each_slot};

/// Says what is wrong with a component, if anything is.
pub(crate) type Check<T> = fn(&T) -> Result<(), String>;

/// A value is initialised exactly where its bit is set. `data` is null until the first is stored.
pub(crate) struct Page {
    pub(crate) bits: Bits,
    pub(crate) data: *mut u8,
}

impl Page {
    pub(crate) const EMPTY: Self = Self { bits: Bits::EMPTY, data: ptr::null_mut() };

    /// Where the value of `slot` is, or would be. Only valid to use once `data` is allocated.
    #[inline]
    pub(crate) fn at<T>(&self, slot: usize) -> *mut T {
        self.data.cast::<T>().wrapping_add(slot % PAGE)
    }

    fn allocate(&mut self, slabs: &mut Slabs) {
        if self.data.is_null() {
            self.data = slabs.page();
        }
    }
}

// SAFETY: a page owns its values, and every component is `Send`.
unsafe impl Send for Page {}
// SAFETY: every component is `Sync`, and values are written through a shared page only by a query,
// which holds the world exclusively.
unsafe impl Sync for Page {}

/// What the erased column needs to know of its type.
#[derive(Clone, Copy)]
struct Kind {
    id: TypeId,
    size: usize,
    drop: Option<unsafe fn(*mut u8)>,
    clone_page: unsafe fn(&mut Page, &Page),
}

pub(crate) struct Column {
    /// Never shortened, and a page that has been allocated stays so.
    pages: Vec<Page>,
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
        let page_layout = Layout::array::<T>(PAGE).and_then(|layout| layout.align_to(64));
        let kind = Kind {
            id: TypeId::of::<T>(),
            size: size_of::<T>(),
            drop: mem::needs_drop::<T>().then_some(drop_value::<T>),
            clone_page: clone_page::<T>,
        };
        let slabs =
            Slabs::new(page_layout.expect("a component is too large to store: box its data"));
        Self { pages: Vec::new(), slabs, kind, check: None }
    }

    pub(crate) fn empty_like(&self) -> Self {
        Self {
            pages: Vec::new(),
            slabs: self.slabs.empty_like(),
            kind: self.kind,
            check: self.check,
        }
    }

    #[inline]
    pub(crate) fn pages(&self) -> &[Page] {
        &self.pages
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
    /// `T` is the column's type, and the page of `slot` has been allocated.
    #[inline]
    pub(crate) unsafe fn insert<T>(
        &mut self,
        slot: usize,
        value: T,
        first_in_word: impl FnOnce(),
    ) -> Option<T> {
        // SAFETY: as the caller promises.
        let page = unsafe { self.pages.get_unchecked_mut(slot / PAGE) };
        if page.bits.has(slot) {
            // SAFETY: the bit is set, so a `T` is there.
            return Some(unsafe { page.at::<T>(slot).replace(value) });
        }
        // SAFETY: the page is allocated for `PAGE` values of `T`.
        unsafe { page.at::<T>(slot).write(value) };
        if page.bits.set(slot) {
            first_in_word();
        }
        None
    }

    /// Allocates a page if need be, and with it the first `reserved_pages`.
    pub(crate) fn allocate(&mut self, page: usize, reserved_pages: usize) {
        if self.pages.get(page).is_some_and(|page| !page.data.is_null()) {
            return;
        }
        let count = self.pages.len().max(page + 1).max(reserved_pages);
        self.pages.resize_with(count, || Page::EMPTY);
        for index in (0..reserved_pages).chain([page]) {
            self.pages[index].allocate(&mut self.slabs);
        }
    }

    /// # Safety
    /// `T` is the column's type.
    #[inline]
    pub(crate) unsafe fn take<T>(&mut self, slot: usize) -> Option<T> {
        let page = self.pages.get_mut(slot / PAGE).filter(|page| page.bits.has(slot))?;
        page.bits.clear(slot);
        // SAFETY: the bit was set, and with it cleared nothing reads the value again.
        Some(unsafe { page.at::<T>(slot).read() })
    }

    /// Like [`Column::discard`], but leaks a value that needs dropping.
    #[inline]
    pub(crate) fn forget(&mut self, slot: usize) -> bool {
        self.pages.get_mut(slot / PAGE).is_some_and(|page| page.bits.clear(slot))
    }

    /// Drops the value of `slot`, if any, and returns whether others remain in its word.
    #[inline]
    pub(crate) fn discard(&mut self, slot: usize) -> bool {
        let Some(page) = self.pages.get_mut(slot / PAGE) else { return false };
        if page.bits.has(slot) {
            page.bits.clear(slot);
            if let Some(drop) = self.kind.drop {
                // SAFETY: the bit was set, and with it cleared nothing reads the value again.
                unsafe { drop(page.data.add(slot % PAGE * self.kind.size)) };
            }
        }
        page.bits.words[slot / 64 % WORDS] != 0
    }

    /// Drops every value and keeps the memory.
    pub(crate) fn clear(&mut self) {
        for page in &mut self.pages {
            clear_page(page, &self.kind);
        }
    }

    /// Becomes a clone of `source`, in the memory that it already has.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        assert_eq!(self.kind.id, source.kind.id);
        self.check = source.check;
        if self.pages.len() < source.pages.len() {
            self.pages.resize_with(source.pages.len(), || Page::EMPTY);
        }
        for (index, page) in self.pages.iter_mut().enumerate() {
            match source.pages.get(index).filter(|from| from.bits.summary != 0) {
                Some(from) => {
                    page.allocate(&mut self.slabs);
                    // SAFETY: both pages are allocated, and hold the type of `kind`.
                    unsafe { (self.kind.clone_page)(page, from) };
                }
                None => clear_page(page, &self.kind),
            }
        }
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        self.clear();
    }
}

fn clear_page(page: &mut Page, kind: &Kind) {
    if page.bits.summary == 0 {
        return;
    }
    // The bits go first: if a drop panics, the rest leak and none is dropped twice.
    let bits = mem::replace(&mut page.bits, Bits::EMPTY);
    if let Some(drop) = kind.drop {
        // SAFETY: each of these slots held a value of the type of `kind`.
        bits.for_each_run(|run| run.for_each(|at| unsafe { drop(page.data.add(at * kind.size)) }));
    }
}

/// # Safety
/// `value` points to a `T` that is not used again.
unsafe fn drop_value<T>(value: *mut u8) {
    // SAFETY: as the caller promises.
    unsafe { value.cast::<T>().drop_in_place() }
}

/// # Safety
/// Both pages are allocated and hold `T`.
unsafe fn clone_page<T: Clone>(to: &mut Page, from: &Page) {
    if !mem::needs_drop::<T>() {
        // Old values are simply overwritten, and for plain data a run becomes one `memcpy`.
        from.bits.for_each_run(|run| {
            // SAFETY: the run lies within both pages, and is initialised in `from`.
            unsafe {
                let target = to.at::<MaybeUninit<T>>(run.start);
                let values = slice::from_raw_parts(from.at::<T>(run.start), run.len());
                match values {
                    [value] => _ = (*target).write(value.clone()),
                    _ => {
                        _ = slice::from_raw_parts_mut(target, run.len())
                            .write_clone_of_slice(values)
                    }
                }
            }
        });
        to.bits = from.bits;
        return;
    }
    for word in 0..WORDS {
        for_each_slot(to.bits.words[word] | from.bits.words[word], |bit| {
            let slot = word * 64 + bit;
            let (old, new) = (to.at::<T>(slot), from.at::<T>(slot));
            // SAFETY: a value is used only where its bit is set. Bits follow each step, so a
            // panic in `clone` or `drop` leaves the page sound.
            unsafe {
                if !from.bits.has(slot) {
                    to.bits.clear(slot);
                    old.drop_in_place();
                } else if to.bits.has(slot) {
                    (*old).clone_from(&*new);
                } else {
                    old.write((*new).clone());
                    to.bits.set(slot);
                }
            }
        });
    }
}
