//! The two-level bitset over slots, and walks over its set bits.

use std::mem;
use std::ops::Range;

/// Words in a page's bitset.
pub(crate) const WORDS: usize = 16;
/// Slots in a page.
pub(crate) const PAGE: usize = WORDS * 64;

/// A bit for each slot of a page.
pub(crate) type Words = [u64; WORDS];

/// A bit for each slot, in whole pages. The words lie end to end, so one slot is one load away.
#[derive(Default)]
pub(crate) struct Bitset {
    words: Vec<u64>,
    /// One for each page. Bit `w` is set exactly when the page's word `w` is not zero.
    summaries: Vec<u32>,
}

impl Bitset {
    /// The words of each page.
    #[inline]
    pub(crate) fn words(&self) -> &[Words] {
        self.words.as_chunks().0
    }

    /// As many as there are pages.
    #[inline]
    pub(crate) fn summaries(&self) -> &[u32] {
        &self.summaries
    }

    pub(crate) fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>() + self.summaries.capacity() * size_of::<u32>()
    }

    /// Makes room for `pages` in all, without adding them.
    pub(crate) fn reserve(&mut self, pages: usize) {
        let more = pages.saturating_sub(self.summaries.len());
        self.words.reserve(more * WORDS);
        self.summaries.reserve(more);
    }

    /// Adds pages, with all bits `set` or none, until there are at least `pages`.
    pub(crate) fn grow(&mut self, pages: usize, set: bool) {
        let (pages, word) = (pages.max(self.summaries.len()), if set { !0 } else { 0 });
        self.words.resize(pages * WORDS, word);
        self.summaries.resize(pages, word as u32 & ((1 << WORDS) - 1));
    }

    #[inline]
    pub(crate) fn has(&self, slot: usize) -> bool {
        has(self.words(), slot)
    }

    /// Returns its word as it was. The slot's page must be there.
    #[inline]
    pub(crate) fn set(&mut self, slot: usize) -> u64 {
        self.set_in(slot / 64, 1 << (slot % 64))
    }

    /// Like [`Bitset::set`], for one or more `bits` of a word.
    #[inline]
    pub(crate) fn set_in(&mut self, word: usize, bits: u64) -> u64 {
        let stored = &mut self.words[word];
        let old = mem::replace(stored, *stored | bits);
        if old == 0 {
            self.summaries[word / WORDS] |= 1 << (word % WORDS);
        }
        old
    }

    /// Returns whether other bits remain in its word.
    #[inline]
    pub(crate) fn clear(&mut self, slot: usize) -> bool {
        self.clear_in(slot / 64, 1 << (slot % 64))
    }

    /// Like [`Bitset::clear`], for any `bits` of a word.
    #[inline]
    pub(crate) fn clear_in(&mut self, word: usize, bits: u64) -> bool {
        let Some(stored) = self.words.get_mut(word) else { return false };
        *stored &= !bits;
        let remains = *stored != 0;
        if !remains {
            self.summaries[word / WORDS] &= !(1 << (word % WORDS));
        }
        remains
    }

    /// A word's bits: none, past the end.
    #[inline]
    pub(crate) fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    /// The first word that is not zero, on this page or a later one.
    pub(crate) fn first_word_from(&self, page: usize) -> Option<usize> {
        let page = page + self.summaries.get(page..)?.iter().position(|&summary| summary != 0)?;
        Some(page * WORDS + self.summaries[page].trailing_zeros() as usize)
    }

    /// Clears a page, and returns its words as they were.
    pub(crate) fn take_page(&mut self, page: usize) -> Words {
        self.summaries[page] = 0;
        mem::take(&mut self.words.as_chunks_mut().0[page])
    }

    pub(crate) fn copy_page_from(&mut self, source: &Self, page: usize) {
        self.words.as_chunks_mut().0[page] = source.words()[page];
        self.summaries[page] = source.summaries[page];
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.summaries.clone_from(&source.summaries);
    }
}

#[inline]
pub(crate) fn has(words: &[Words], slot: usize) -> bool {
    words.as_flattened().get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
}

/// Calls `visit` with runs that together are a page's set bits: long ones where there are any.
#[inline]
pub(crate) fn for_each_run(words: &Words, mut visit: impl FnMut(Range<usize>)) {
    let mut word = 0;
    while word < WORDS {
        let full = words[word..].iter().take_while(|&&bits| bits == !0).count();
        if full > 0 {
            visit(word * 64..(word + full) * 64);
            word += full;
            continue;
        }
        let (mut bits, first) = (words[word], word * 64);
        if (bits & !(bits << 1)).count_ones() > 4 {
            // Among many short runs, finding where each ends costs more than it saves.
            for_each_slot(mem::take(&mut bits), |bit| visit(first + bit..first + bit + 1));
        }
        while bits != 0 {
            let start = bits.trailing_zeros() as usize;
            let length = (bits >> start).trailing_ones() as usize;
            visit(first + start..first + start + length);
            bits &= bits.wrapping_add(1 << start);
        }
        word += 1;
    }
}

/// Calls `visit` with the place of each set bit, lowest first.
#[inline]
pub(crate) fn for_each_slot(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}
