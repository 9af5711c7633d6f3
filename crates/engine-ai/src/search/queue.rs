//! A priority queue for keys that only rise, and never by much: a ring with a list for each key.

/// More than a key can be ahead of the last one taken. In A* that is a step and a change of the guess.
const RING: usize = 8192;
const _: () = assert!(RING as u32 > 2 * super::DEAREST_STEP);
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    place: u32,
    total: u32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// The first node of each list, or [`NONE`].
    heads: Vec<u32>,
    /// A bit for each list that may have one.
    used: Vec<u64>,
    nodes: Vec<Node>,
    /// The first of the nodes that are free.
    free: u32,
    len: u32,
    /// The list that was last taken from.
    now: usize,
}

impl Queue {
    /// Empties it. No key will be less than `least`.
    pub(super) fn start(&mut self, least: u32) {
        if self.len > 0 || self.heads.is_empty() {
            self.heads.clear();
            self.heads.resize(RING, NONE);
            self.used.clear();
            self.used.resize(RING / 64, 0);
        }
        self.nodes.clear();
        (self.free, self.len, self.now) = (NONE, 0, least as usize % RING);
    }

    #[inline]
    pub(super) fn push(&mut self, key: u32, place: usize, total: u32) {
        let list = key as usize % RING;
        let node = Node { place: place as u32, total, next: self.heads[list] };
        if let Some(free) = self.nodes.get_mut(self.free as usize) {
            (self.heads[list], self.free) = (self.free, free.next);
            *free = node;
        } else {
            self.heads[list] = self.nodes.len() as u32;
            self.nodes.push(node);
        }
        self.used[list / 64] |= 1 << (list % 64);
        self.len += 1;
    }

    /// The place with the least key, and of those the newest. It passes over any that has been
    /// reached more cheaply since.
    #[inline]
    pub(super) fn pop(&mut self, totals: &[u32]) -> Option<usize> {
        while self.len > 0 {
            let number = self.heads[self.now];
            let Some(node) = self.nodes.get_mut(number as usize) else {
                self.move_on();
                continue;
            };
            self.heads[self.now] = std::mem::replace(&mut node.next, self.free);
            (self.free, self.len) = (number, self.len - 1);
            if totals[node.place as usize] == node.total {
                return Some(node.place as usize);
            }
        }
        None
    }

    /// Leaves a list that is empty, for the next whose bit is set.
    fn move_on(&mut self) {
        let mut word = self.now / 64;
        self.used[word] &= !(1 << (self.now % 64));
        let mut bits = self.used[word] & u64::MAX << (self.now % 64);
        while bits == 0 {
            word = (word + 1) % (RING / 64);
            bits = self.used[word];
        }
        self.now = word * 64 + bits.trailing_zeros() as usize;
    }
}
