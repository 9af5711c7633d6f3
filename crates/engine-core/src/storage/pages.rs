//! A column as queries and look-ups read it.

#![allow(unsafe_code)]

use std::hint::assert_unchecked;
use std::ptr;

use super::bits::{self, Bitset};
use super::{PAGE, WORDS, Words};

/// The memory of one page of values, or null until the first is stored.
#[derive(Clone, Copy)]
pub(crate) struct Data(pub(super) *mut u8);

// SAFETY: a column owns its values, and every component is `Send`.
unsafe impl Send for Data {}
// SAFETY: every component is `Sync`, and values are written through a shared column only by a
// query, which holds the world exclusively.
unsafe impl Sync for Data {}

impl Data {
    pub(super) const NONE: Self = Self(ptr::null_mut());

    /// Where the value at `place` is, or would be.
    ///
    /// # Safety
    /// The page is allocated for values of `T`, and `place` is below [`PAGE`].
    #[inline]
    pub(crate) unsafe fn at<T>(self, place: usize) -> *mut T {
        // SAFETY: as the caller promises. The hint spares an `Option` of the reference a test.
        unsafe {
            let value = self.0.cast::<T>().add(place);
            assert_unchecked(!value.is_null());
            value
        }
    }
}

/// The pages of a column. A value is initialised exactly where its bit is set, and the three
/// slices are of one length. Public only because query terms name it.
#[derive(Clone, Copy, Default)]
#[expect(missing_debug_implementations, reason = "no other crate can name it")]
pub struct Pages<'w> {
    words: &'w [Words],
    summaries: &'w [u32],
    data: &'w [Data],
}

/// One of those pages. The copy of `data` stays in a register while a loop writes through it.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "no other crate can name it")]
pub struct Page<'w> {
    pub(crate) words: &'w Words,
    pub(crate) summary: u32,
    pub(crate) data: Data,
}

impl<'w> Pages<'w> {
    /// # Safety
    /// They are those of one column.
    #[inline]
    pub(super) unsafe fn new(present: &'w Bitset, data: &'w [Data]) -> Self {
        Self { words: present.words(), summaries: present.summaries(), data }
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.words.len()
    }

    /// Past the end, every page is empty.
    #[inline]
    pub(crate) fn page(self, number: usize) -> Page<'w> {
        let Some(words) = self.words.get(number) else {
            return Page { words: &[0; WORDS], summary: 0, data: Data::NONE };
        };
        // SAFETY: the slices are of one length.
        let (summary, data) =
            unsafe { (*self.summaries.get_unchecked(number), *self.data.get_unchecked(number)) };
        Page { words, summary, data }
    }

    #[inline]
    pub(crate) fn has(self, slot: usize) -> bool {
        bits::has(self.words, slot)
    }

    /// Where the value of `slot` is, if it has one.
    ///
    /// # Safety
    /// `T` is the column's type.
    #[inline]
    pub(crate) unsafe fn find<T>(self, slot: usize) -> Option<*mut T> {
        // SAFETY: its bit is set, so its page is there and allocated.
        self.has(slot).then(|| unsafe { self.data.get_unchecked(slot / PAGE).at(slot % PAGE) })
    }
}
