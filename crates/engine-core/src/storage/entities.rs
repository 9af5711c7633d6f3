//! Entity ids and the allocation of their slots.

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Bitset, PAGE, WORDS, Words, for_each_slot};
use crate::value::ENTITY;

/// The id of an entity: a slot, and which of that slot's tenants is meant.
///
/// Once its entity is despawned an id is stale for good, and every look-up with it finds nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    /// Always odd: see [`Entities::generations`].
    generation: NonZeroU32,
}

impl Entity {
    /// The name of the newtype, around [`Entity::to_bits`], as which serde sees an id. By it a
    /// format can find the ids in any value.
    #[doc(hidden)]
    pub const SERDE_NAME: &str = ENTITY;

    /// Stale in every world: none has this slot.
    pub const NOWHERE: Self = Self { index: u32::MAX, generation: NonZeroU32::MIN };

    #[inline]
    pub(crate) fn new(slot: usize, generation: u32) -> Self {
        Self { index: slot as u32, generation: NonZeroU32::MIN | generation }
    }

    /// The slot. Slots are reused, lowest first, and queries run in their order.
    #[inline]
    pub fn index(self) -> u32 {
        self.index
    }

    /// A number that is larger for each new tenant of the slot.
    #[inline]
    pub fn generation(self) -> u32 {
        self.generation.get()
    }

    /// The id as one number.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation()) << 32 | u64::from(self.index)
    }

    /// The inverse of [`Entity::to_bits`]; `None` for a number that it never gives.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = (bits >> 32) as u32;
        (generation % 2 == 1).then(|| Self::new(bits as u32 as usize, generation))
    }

    #[inline]
    pub(crate) fn slot(self) -> usize {
        self.index as usize
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ENTITY, &self.to_bits())
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ENTITY, EntityVisitor)
    }
}

struct EntityVisitor;

impl<'de> de::Visitor<'de> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity's id")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inside: D) -> Result<Entity, D::Error> {
        inside.deserialize_u64(self)
    }

    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits).ok_or_else(|| E::custom(format!("{bits} is no entity id")))
    }
}

/// What a query is for, which decides the covered scenes that it sees.
#[derive(Clone, Copy, Default)]
pub(crate) enum Purpose {
    #[default]
    Simulating,
    Drawing,
}

/// Hands out the lowest vacant slot, so the next id follows from `generations` alone and the
/// columns stay dense.
#[derive(Default)]
pub(crate) struct Entities {
    /// One for each slot used so far. A spawn and a despawn each add 1, so odd means alive.
    /// A slot that wraps to 0 is retired: it never becomes vacant again.
    generations: Vec<u32>,
    alive: Bitset,
    vacant: Bitset,
    /// For each [`Purpose`], the living that queries pass over. Empty until there are any.
    skipped: [Bitset; 2],
    /// No word before this one has a vacant slot.
    first_vacant_word: usize,
    len: usize,
}

impl Entities {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn generations(&self) -> &[u32] {
        &self.generations
    }

    #[inline]
    pub(crate) fn alive(&self) -> &Bitset {
        &self.alive
    }

    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.generations.get(entity.slot()) == Some(&entity.generation())
    }

    #[inline]
    pub(crate) fn skipped(&self, purpose: Purpose) -> &[Words] {
        self.skipped[purpose as usize].words()
    }

    pub(crate) fn set_skipped(&mut self, slot: usize, by_purpose: [bool; 2]) {
        for (bits, skipped) in self.skipped.iter_mut().zip(by_purpose) {
            if skipped {
                bits.grow(slot / PAGE + 1, false);
                bits.set(slot);
            } else {
                bits.clear(slot);
            }
        }
    }

    pub(crate) fn reserve(&mut self, slots: usize) {
        let pages = slots.div_ceil(PAGE);
        self.generations.reserve(slots.saturating_sub(self.generations.len()));
        self.alive.reserve(pages);
        self.vacant.reserve(pages);
        self.skipped.iter_mut().for_each(|bits| bits.reserve(pages));
    }

    #[inline]
    pub(crate) fn allocate(&mut self) -> Entity {
        if self.vacant.word(self.first_vacant_word) == 0 {
            self.find_vacancy();
        }
        let word = self.first_vacant_word;
        let slot = word * 64 + self.vacant.word(word).trailing_zeros() as usize % 64;
        self.vacant.clear(slot);
        self.alive.set(slot);
        if slot == self.generations.len() {
            self.generations.push(0);
        }
        let generation = self.generations[slot] + 1;
        self.generations[slot] = generation;
        self.len += 1;
        Entity::new(slot, generation)
    }

    /// The first word that has vacant slots, and the lowest of them: at least one, and at `most` so many.
    #[inline]
    pub(crate) fn lowest_vacancies(&mut self, most: usize) -> (usize, u64) {
        if self.vacant.word(self.first_vacant_word) == 0 {
            self.find_vacancy();
        }
        let vacant = self.vacant.word(self.first_vacant_word);
        let beyond =
            if most < 64 { (0..most).fold(vacant, |it, _| it & it.wrapping_sub(1)) } else { 0 };
        (self.first_vacant_word, vacant ^ beyond)
    }

    /// Takes some of [`Entities::lowest_vacancies`], lowest first, and adds their ids to `ids`.
    pub(crate) fn allocate_word(&mut self, word: usize, bits: u64, ids: &mut Vec<Entity>) {
        self.vacant.clear_in(word, bits);
        self.alive.set_in(word, bits);
        let (first, end) = (word * 64, word * 64 + 64 - bits.leading_zeros() as usize);
        self.generations.resize(self.generations.len().max(end), 0);
        let generations = &mut self.generations[first..end];
        let take = |bit: usize, generation: &mut u32| {
            *generation += 1;
            Entity::new(first + bit, *generation)
        };
        if bits == !0 {
            ids.extend(generations.iter_mut().enumerate().map(|(bit, it)| take(bit, it)));
        } else {
            for_each_slot(bits, |bit| ids.push(take(bit, &mut generations[bit])));
        }
        self.len += bits.count_ones() as usize;
    }

    #[cold]
    fn find_vacancy(&mut self) {
        let found = self.vacant.first_word_from(self.first_vacant_word / WORDS);
        self.first_vacant_word = found.unwrap_or_else(|| {
            let pages = self.alive.summaries().len();
            assert!(pages < u32::MAX as usize / PAGE, "the world has used up its entity ids");
            self.alive.grow(pages + 1, false);
            self.vacant.grow(pages + 1, true);
            pages * WORDS
        });
    }

    /// The ids that so many more calls of [`Entities::allocate`] will give.
    pub(crate) fn upcoming(&self, count: usize) -> Vec<Entity> {
        let (mut ids, mut word) = (Vec::with_capacity(count + 64), self.first_vacant_word);
        while ids.len() < count {
            let vacant = self.vacant.words().as_flattened().get(word).copied().unwrap_or(!0);
            for_each_slot(vacant, |bit| {
                let slot = word * 64 + bit;
                ids.push(Entity::new(slot, self.generations.get(slot).map_or(1, |last| last + 1)));
            });
            word += 1;
        }
        ids.truncate(count);
        ids
    }

    /// Takes on the generations of another world. This one has never had an entity.
    pub(crate) fn restore(&mut self, generations: Vec<u32>) {
        let pages = generations.len().div_ceil(PAGE);
        self.alive.grow(pages, false);
        self.vacant.grow(pages, true);
        for (slot, &generation) in generations.iter().enumerate() {
            if generation % 2 == 1 {
                self.alive.set(slot);
                self.len += 1;
            }
            if generation % 2 == 1 || generation == 0 {
                self.vacant.clear(slot);
            }
        }
        self.generations.extend(generations);
    }

    /// `entity` must be alive.
    #[inline]
    pub(crate) fn free(&mut self, entity: Entity) {
        let slot = entity.slot();
        let next = entity.generation().wrapping_add(1);
        self.generations[slot] = next;
        self.alive.clear(slot);
        self.len -= 1;
        if next != 0 {
            self.vacant.set(slot);
            self.first_vacant_word = self.first_vacant_word.min(slot / 64);
        }
    }

    /// Frees the slots of `bits`, which must be alive.
    #[inline]
    pub(crate) fn free_word(&mut self, word: usize, bits: u64) {
        let mut vacated = bits;
        for_each_slot(bits, |bit| {
            let generation = &mut self.generations[word * 64 + bit];
            *generation = generation.wrapping_add(1);
            if *generation == 0 {
                vacated ^= 1 << bit;
            }
            self.len -= 1;
        });
        self.alive.clear_in(word, bits);
        self.skipped.iter_mut().for_each(|skipped| _ = skipped.clear_in(word, bits));
        if vacated != 0 {
            self.vacant.set_in(word, vacated);
            self.first_vacant_word = self.first_vacant_word.min(word);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let sets = self.skipped.iter().chain([&self.alive, &self.vacant]);
        self.generations.capacity() * size_of::<u32>() + sets.map(Bitset::bytes).sum::<usize>()
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.generations.clone_from(&source.generations);
        self.alive.copy_from(&source.alive);
        self.vacant.copy_from(&source.vacant);
        self.skipped.iter_mut().zip(&source.skipped).for_each(|(to, from)| to.copy_from(from));
        self.first_vacant_word = source.first_vacant_word;
        self.len = source.len;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_never_alive_again_after_its_generation_wraps() {
        wraps(Entities::free);
        wraps(|entities, entity| entities.free_word(0, 1 << entity.slot()));
    }

    fn wraps(free: fn(&mut Entities, Entity)) {
        let mut entities = Entities::default();
        let kept = entities.allocate();
        free(&mut entities, kept);
        entities.generations[0] = u32::MAX - 5;

        let mut stale = vec![kept];
        for _ in 0..10 {
            let entity = entities.allocate();
            assert!(stale.iter().all(|&old| !entities.contains(old)));
            free(&mut entities, entity);
            stale.push(entity);
        }
        // Three odd generations were left, and then the slot was retired.
        let slots: Vec<u32> = stale[1..].iter().map(|entity| entity.index()).collect();
        assert_eq!(slots, [0, 0, 0, 1, 1, 1, 1, 1, 1, 1]);
    }
}
