//! Streams of bits, lowest first, and the code that makes small numbers short.

use crate::error::Malformed;

/// A number is so many 1s, a 0 unless that is all seven, and then the bits of that class.
const WIDTHS: [u32; 8] = [0, 1, 4, 8, 12, 16, 22, 32];

/// The least class for a number, by its highest bit.
const CLASSES: [u8; 32] = {
    let (mut classes, mut bit, mut class) = ([0; 32], 0, 0);
    while bit < 32 {
        class += (WIDTHS[class] <= bit as u32) as usize;
        classes[bit] = class as u8;
        bit += 1;
    }
    classes
};

#[derive(Clone, Debug, Default)]
pub(crate) struct BitWriter {
    full: Vec<u64>,
    last: u64,
    /// The bits of `last` that are used, which is fewer than 64.
    used: u32,
}

impl BitWriter {
    pub(crate) fn clear(&mut self) {
        self.full.clear();
        (self.last, self.used) = (0, 0);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.full.len() * 64 + self.used as usize
    }

    /// `value` has no bit set beyond the `count`, of at most 64.
    #[inline]
    pub(crate) fn put(&mut self, value: u64, count: u32) {
        self.last |= value << self.used;
        self.used += count;
        if self.used >= 64 {
            self.full.push(self.last);
            self.used -= 64;
            self.last = value.checked_shr(count - self.used).unwrap_or(0);
        }
    }

    #[inline]
    pub(crate) fn flag(&mut self, flag: bool) -> bool {
        self.put(flag.into(), 1);
        flag
    }

    #[inline]
    pub(crate) fn number(&mut self, number: u32) {
        let (class, value): (u32, u32) = match number {
            0 => return self.put(0, 1),
            1..=2 => (1, number - 1),
            _ => (CLASSES[number.ilog2() as usize].into(), number),
        };
        let prefix = (class + 1).min(7);
        self.put(u64::from(value) << prefix | ((1 << class) - 1), prefix + WIDTHS[class as usize]);
    }

    /// As the numbers 0, 1, 2, 3 for 0, -1, 1, -2.
    #[inline]
    pub(crate) fn signed(&mut self, word: u32) {
        self.number(word << 1 ^ (word as i32 >> 31) as u32);
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        bytes.iter().for_each(|&byte| self.put(byte.into(), 8));
    }

    /// Adds the first so many bits of words that [`BitWriter::words`] gave.
    #[inline]
    pub(crate) fn append(&mut self, words: &[u64], mut count: u32) {
        for &word in words {
            self.put(word, count.min(64));
            count = count.saturating_sub(64);
        }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = u64> {
        self.full.iter().copied().chain((self.used > 0).then_some(self.last))
    }

    pub(crate) fn copy_to(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        self.words().for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
        bytes.truncate(self.len().div_ceil(8));
    }
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub(crate) fn left(&self) -> usize {
        self.bytes.len() * 8 - self.at
    }

    /// The next 57 bits or more, with 0s past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.at / 8..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        u64::from_le_bytes(word) >> (self.at % 8)
    }

    /// At most 32 bits.
    #[inline]
    pub(crate) fn get(&mut self, count: u32) -> Result<u32, Malformed> {
        Malformed::unless(count as usize <= self.left(), "a packet is cut short")?;
        let value = self.peek() & ((1 << count) - 1);
        self.at += count as usize;
        Ok(value as u32)
    }

    #[inline]
    pub(crate) fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.get(1)? == 1)
    }

    #[inline]
    pub(crate) fn number(&mut self) -> Result<u32, Malformed> {
        let class = self.peek().trailing_ones().min(7);
        self.get((class + 1).min(7))?;
        Ok(self.get(WIDTHS[class as usize])? + u32::from(class == 1))
    }

    #[inline]
    pub(crate) fn signed(&mut self) -> Result<u32, Malformed> {
        let number = self.number()?;
        Ok(number >> 1 ^ (number & 1).wrapping_neg())
    }

    pub(crate) fn bytes(&mut self) -> Result<Vec<u8>, Malformed> {
        let length = self.number()? as usize;
        Malformed::unless(length <= self.left() / 8, "a packet is cut short")?;
        (0..length).map(|_| Ok(self.get(8)? as u8)).collect()
    }
}
