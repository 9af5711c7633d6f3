//! A sparse grid of numbers with no edge, at about a byte a cell.

use std::collections::BTreeMap;
use std::fmt;

use crate::hash::StateHasher;
use crate::{IVec2, ivec2};

/// The side of a chunk, in cells.
pub(super) const SIDE: i32 = 32;
const AREA: usize = (SIDE * SIDE) as usize;

/// The chunk that holds a cell.
#[inline]
pub(super) fn chunk_of(cell: IVec2) -> IVec2 {
    ivec2(cell.x.div_euclid(SIDE), cell.y.div_euclid(SIDE))
}

#[inline]
pub(super) fn place_in_chunk(cell: IVec2) -> usize {
    (cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as usize
}

/// Sorts chunks row by row.
#[inline]
pub(super) fn key(chunk: IVec2) -> (i32, i32) {
    (chunk.y, chunk.x)
}

/// Zero is in every cell that was never written, and takes no memory.
#[derive(Clone, Default)]
pub(super) struct Cells(BTreeMap<(i32, i32), Chunk>);

#[derive(Clone)]
enum Chunk {
    Uniform(u32),
    /// Up to 256 different numbers, and for each cell the place of its own among them.
    Few(Vec<u32>, Box<[u8; AREA]>),
    Many(Box<[u32; AREA]>),
}

impl Chunk {
    fn pack(numbers: &[u32; AREA]) -> Self {
        let (mut kinds, mut places) = (Vec::new(), [0; AREA]);
        // An open-addressed table of places among the kinds, which is never over half full.
        let mut table = [None::<u8>; 512];
        for (place, &number) in places.iter_mut().zip(numbers) {
            let mut slot = (number.wrapping_mul(0x9E37_79B9) >> 23) as usize;
            while table[slot].is_some_and(|kind| kinds[usize::from(kind)] != number) {
                slot = (slot + 1) % table.len();
            }
            *place = match (table[slot], u8::try_from(kinds.len())) {
                (Some(kind), _) => kind,
                (None, Ok(kind)) => {
                    kinds.push(number);
                    *table[slot].insert(kind)
                }
                (None, Err(_)) => return Self::Many(Box::new(*numbers)),
            };
        }
        kinds.shrink_to_fit();
        if let [only] = kinds[..] { Self::Uniform(only) } else { Self::Few(kinds, places.into()) }
    }

    fn unpack(&self) -> [u32; AREA] {
        match self {
            Self::Uniform(number) => [*number; AREA],
            Self::Few(kinds, places) => places.map(|place| kinds[usize::from(place)]),
            Self::Many(numbers) => **numbers,
        }
    }

    #[inline]
    fn get(&self, place: usize) -> u32 {
        match self {
            Self::Uniform(number) => *number,
            Self::Few(kinds, places) => kinds[usize::from(places[place])],
            Self::Many(numbers) => numbers[place],
        }
    }

    fn set(&mut self, place: usize, number: u32) {
        match self {
            Self::Many(numbers) => return numbers[place] = number,
            Self::Few(kinds, places) => {
                let kind = kinds.iter().position(|&kind| kind == number).unwrap_or(kinds.len());
                if let Ok(small) = u8::try_from(kind) {
                    kinds.resize(kinds.len().max(kind + 1), number);
                    return places[place] = small;
                }
            }
            Self::Uniform(_) => {}
        }
        let mut numbers = self.unpack();
        numbers[place] = number;
        *self = Self::pack(&numbers);
    }
}

impl Cells {
    #[inline]
    pub(super) fn get(&self, cell: IVec2) -> u32 {
        self.0.get(&key(chunk_of(cell))).map_or(0, |chunk| chunk.get(place_in_chunk(cell)))
    }

    pub(super) fn set(&mut self, cell: IVec2, number: u32) {
        if self.get(cell) != number {
            let chunk = self.0.entry(key(chunk_of(cell))).or_insert(Chunk::Uniform(0));
            chunk.set(place_in_chunk(cell), number);
        }
    }

    /// Writes the cells from `first` up to `end`, chunk by chunk.
    pub(super) fn fill(&mut self, first: IVec2, end: IVec2, number: &mut dyn FnMut(IVec2) -> u32) {
        if !first.cmplt(end).all() {
            return;
        }
        let (low, high) = (chunk_of(first), chunk_of(end - 1));
        for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y))) {
            let mut numbers = self.chunk(at);
            let (from, to) = (first.max(at * SIDE), (end - 1).min(at * SIDE + (SIDE - 1)));
            for y in from.y..=to.y {
                let row = &mut numbers[place_in_chunk(ivec2(from.x, y))..];
                for (x, cell) in (from.x..=to.x).zip(row) {
                    *cell = number(IVec2 { x, y });
                }
            }
            match Chunk::pack(&numbers) {
                Chunk::Uniform(0) => self.0.remove(&key(at)),
                chunk => self.0.insert(key(at), chunk),
            };
        }
    }

    /// A chunk's numbers, row by row.
    pub(super) fn chunk(&self, at: IVec2) -> [u32; AREA] {
        self.0.get(&key(at)).map_or([0; AREA], Chunk::unpack)
    }

    pub(super) fn has_chunk(&self, at: IVec2) -> bool {
        self.0.contains_key(&key(at))
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.add(&(self.0.len() as u64));
        for (key, chunk) in &self.0 {
            hasher.add(key);
            match chunk {
                Chunk::Uniform(number) => hasher.add(number),
                Chunk::Many(numbers) => hasher.add(&numbers[..]),
                Chunk::Few(kinds, places) => {
                    hasher.add(&kinds[..]);
                    places.as_chunks().0.iter().for_each(|it| hasher.add(&u64::from_le_bytes(*it)));
                }
            }
        }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = (i32, i32)> {
        self.0.keys().copied()
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} chunks", self.0.len())
    }
}
