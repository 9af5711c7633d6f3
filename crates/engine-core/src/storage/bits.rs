//! The two-level bitset of one page, and the walk over its set bits.

use std::mem;
use std::ops::Range;

/// Words in a page's bitset.
pub(crate) const WORDS: usize = 16;
/// Slots in a page.
pub(crate) const PAGE: usize = WORDS * 64;

/// A bit for each slot of a page. Bit `w` of `summary` is set exactly when word `w` is not zero.
#[derive(Clone, Copy)]
pub(crate) struct Bits {
    pub(crate) summary: u32,
    pub(crate) words: [u64; WORDS],
}

impl Bits {
    pub(crate) const EMPTY: Self = Self { summary: 0, words: [0; WORDS] };
    pub(crate) const FULL: Self = Self { summary: (1 << WORDS) - 1, words: [!0; WORDS] };

    /// Like the other methods, takes a slot of the world and uses its place in the page.
    #[inline]
    pub(crate) fn has(&self, slot: usize) -> bool {
        self.words[slot / 64 % WORDS] >> (slot % 64) & 1 != 0
    }

    /// Returns whether this is the only bit set in its word and was not set before.
    #[inline]
    pub(crate) fn set(&mut self, slot: usize) -> bool {
        let word = slot / 64 % WORDS;
        let first = self.words[word] == 0;
        self.words[word] |= 1 << (slot % 64);
        if first {
            self.summary |= 1 << word;
        }
        first
    }

    /// Returns whether other bits remain in its word.
    #[inline]
    pub(crate) fn clear(&mut self, slot: usize) -> bool {
        let word = slot / 64 % WORDS;
        self.words[word] &= !(1 << (slot % 64));
        let remains = self.words[word] != 0;
        if !remains {
            self.summary &= !(1 << word);
        }
        remains
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<usize> {
        let word = self.summary.trailing_zeros() as usize;
        Some(word * 64 + self.words.get(word)?.trailing_zeros() as usize)
    }

    /// Calls `visit` with runs that together are the set bits: long ones where there are any.
    #[inline]
    pub(crate) fn for_each_run(&self, mut visit: impl FnMut(Range<usize>)) {
        let mut word = 0;
        while word < WORDS {
            let full = self.words[word..].iter().take_while(|&&bits| bits == !0).count();
            if full > 0 {
                visit(word * 64..(word + full) * 64);
                word += full;
                continue;
            }
            let mut bits = self.words[word];
            if (bits & !(bits << 1)).count_ones() > 4 {
                // Among many short runs, finding where each ends costs more than it saves.
                for_each_slot(mem::take(&mut bits), |bit| {
                    visit(word * 64 + bit..word * 64 + bit + 1)
                });
            }
            while bits != 0 {
                let start = bits.trailing_zeros() as usize;
                let length = (bits >> start).trailing_ones() as usize;
                visit(word * 64 + start..word * 64 + start + length);
                bits &= bits.wrapping_add(1 << start);
            }
            word += 1;
        }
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
