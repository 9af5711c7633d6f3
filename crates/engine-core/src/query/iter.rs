//! The walk over a query's matches.

#![allow(unsafe_code)]

use std::iter::FusedIterator;

use super::Terms;
use crate::World;
use crate::storage::{Bitset, WORDS, Words};

/// The matches of a [`Query`](crate::Query), in slot order.
///
/// `for_each`, `fold`, `sum` and the like run full stretches as plain loops, which the compiler
/// vectorises. A `for` loop takes one entity at a time.
pub struct Iter<'w, Q: Terms> {
    columns: Q::Columns<'w>,
    alive: &'w Bitset,
    skipped: &'w [Words],
    next_page: usize,
    end: usize,
    page: Q::Page<'w>,
    page_alive: &'w Words,
    page_skipped: &'w Words,
    /// The words of `page` that are still to come.
    summary: u32,
    word: usize,
    /// The matches in `word` that are still to come.
    bits: u64,
}

impl<'w, Q: Terms> Iter<'w, Q> {
    /// # Safety
    /// For `'w`, nothing else refers to what `Q` writes or writes what it reads, `Q` does not
    /// alias itself, and `columns` are those of `world`.
    #[inline]
    pub(super) unsafe fn new(
        world: &'w World,
        columns: Q::Columns<'w>,
        skipped: &'w [Words],
    ) -> Self {
        let alive = world.entities.alive();
        let (end, page) = (Q::end(columns).min(alive.words().len()), Q::page(columns, 0));
        let (page_alive, page_skipped) = (&[0; WORDS], &[0; WORDS]);
        Self {
            columns,
            alive,
            skipped,
            next_page: 0,
            end,
            page,
            page_alive,
            page_skipped,
            summary: 0,
            word: 0,
            bits: 0,
        }
    }

    #[inline]
    fn matches(&self, word: usize) -> u64 {
        let alive = if Q::REQUIRES { !0 } else { self.page_alive[word % WORDS] };
        Q::word(self.page, word) & alive & !self.page_skipped[word % WORDS]
    }

    /// Moves to the next word that may have a match.
    #[inline]
    fn next_word(&mut self) -> Option<()> {
        while self.summary == 0 {
            if self.next_page >= self.end {
                return None;
            }
            self.page = Q::page(self.columns, self.next_page);
            self.page_alive = &self.alive.words()[self.next_page];
            self.page_skipped = self.skipped.get(self.next_page).unwrap_or(&[0; WORDS]);
            self.summary = Q::summary(self.page) & self.alive.summaries()[self.next_page];
            self.next_page += 1;
        }
        self.word = self.summary.trailing_zeros() as usize;
        self.summary &= self.summary - 1;
        self.bits = self.matches(self.word);
        Some(())
    }

    /// # Safety
    /// `bits` is not zero.
    #[inline]
    unsafe fn take_match(&mut self) -> Q::Item<'w> {
        // SAFETY: as the caller promises.
        unsafe { std::hint::assert_unchecked(self.bits != 0) };
        let place = self.word * 64 + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        // SAFETY: the slot matches, and with its bit gone it is handed out only this once.
        unsafe { Q::item(self.page, place) }
    }
}

impl<'w, Q: Terms> Iterator for Iter<'w, Q> {
    type Item = Q::Item<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.bits == 0 {
            self.next_word()?;
        }
        // SAFETY: `bits` is not zero.
        Some(unsafe { self.take_match() })
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut folded: B, mut step: F) -> B {
        loop {
            if self.bits == !0 {
                let whole_page = self.word == 0
                    && (0..WORDS).fold(!0, |all, word| all & self.matches(word)) == !0;
                let mut end = if whole_page { WORDS } else { self.word + 1 };
                while end < WORDS && self.matches(end) == !0 {
                    end += 1;
                }
                let page = self.page;
                for place in self.word * 64..end * 64 {
                    // SAFETY: all of these slots match, and their words are struck off below.
                    folded = step(folded, unsafe { Q::item(page, place) });
                }
                self.summary &= !0 << end;
            } else {
                // A counted loop's end is known early, which makes mispredicting it cheaper.
                for _ in 0..self.bits.count_ones() {
                    // SAFETY: each turn takes one of the bits that were counted.
                    folded = step(folded, unsafe { self.take_match() });
                }
            }
            if self.next_word().is_none() {
                return folded;
            }
        }
    }

    #[inline]
    fn count(mut self) -> usize {
        let mut count = self.bits.count_ones() as usize;
        while self.next_word().is_some() {
            count += self.bits.count_ones() as usize;
        }
        count
    }
}

impl<Q: Terms> FusedIterator for Iter<'_, Q> {}

impl<Q: Terms> std::fmt::Debug for Iter<'_, Q> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Iter").finish_non_exhaustive()
    }
}
