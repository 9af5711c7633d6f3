//! A sorted list of contacts that can be searched from either side.

use engine_core::{Entity, Vec2, impl_reserve};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::USUAL_CONTACTS;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Touch {
    /// A dynamic solid, or a sensor.
    pub(crate) a: Entity,
    pub(crate) b: Entity,
    pub(crate) point: Vec2,
    /// From `a` towards `b`.
    pub(crate) normal: Vec2,
    pub(crate) impulse: f32,
    /// Along the normal and across it, when the step ended. Unlike an impulse, a force is still
    /// right for a next step of another length.
    pub(crate) force: Vec2,
    /// The fraction of the tick at which they met. It is read only in the step that finds it.
    #[serde(skip)]
    pub(crate) time: f32,
}

impl Touch {
    /// One that holds nothing up. Adding zero makes a negative zero positive, on every processor.
    #[inline]
    pub(crate) fn new((a, b): (Entity, Entity), point: Vec2, normal: Vec2, impulse: f32) -> Self {
        let (point, normal, impulse) = (point + 0.0, normal + 0.0, impulse + 0.0);
        Self { a, b, point, normal, impulse, force: Vec2::ZERO, time: 0.0 }
    }

    #[inline]
    pub(crate) fn pair(&self) -> (Entity, Entity) {
        (self.a, self.b)
    }

    /// Orders pairs as their entities would, in one comparison.
    #[inline]
    pub(crate) fn key((a, b): (Entity, Entity)) -> u128 {
        let key = |it: Entity| u128::from(it.index()) << 32 | u128::from(it.generation());
        key(a) << 64 | key(b)
    }
}

/// Merges `more` into `list`, both in order, without allocating if there is room.
pub(crate) fn merge(list: &mut Vec<Touch>, more: &[Touch]) {
    let mut own = list.len();
    list.extend_from_slice(more);
    for (left, touch) in more.iter().enumerate().rev() {
        while own > 0 && list[own - 1].pair() > touch.pair() {
            list[own + left] = list[own - 1];
            own -= 1;
        }
        list[own + left] = *touch;
    }
}

#[derive(Debug, Default)]
pub(crate) struct List {
    /// Sorted by `a`, then `b`. A pair with a terrain can have several.
    touches: Vec<Touch>,
    /// Chains through `touches` of those whose `b` is alike in its low bits. Derived from them.
    heads: Vec<u32>,
    next: Vec<u32>,
}

impl_reserve!(List { touches * USUAL_CONTACTS, heads * 2 * USUAL_CONTACTS, next * USUAL_CONTACTS });

const END: u32 = u32::MAX;

impl List {
    #[inline]
    pub(crate) fn all(&self) -> &[Touch] {
        &self.touches
    }

    pub(crate) fn with_a(&self, entity: Entity) -> impl Iterator<Item = &Touch> {
        let from = &self.touches[self.touches.partition_point(|touch| touch.a < entity)..];
        from.iter().take_while(move |touch| touch.a == entity)
    }

    pub(crate) fn with_b(&self, entity: Entity) -> impl Iterator<Item = &Touch> {
        let follow = |place: Option<&u32>| place.filter(|&&p| p != END).map(|&p| p as usize);
        let head = follow(self.heads.get(self.chain_of(entity)));
        let chain = std::iter::successors(head, move |&place| follow(self.next.get(place)));
        chain.map(|place| &self.touches[place]).filter(move |touch| touch.b == entity)
    }

    pub(crate) fn with_pair(&self, pair: (Entity, Entity)) -> &[Touch] {
        let from = &self.touches[self.touches.partition_point(|touch| touch.pair() < pair)..];
        &from[..from.iter().take_while(|touch| touch.pair() == pair).count()]
    }

    /// Lets `change` at the contacts, which it has to leave in order.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Vec<Touch>)) {
        change(&mut self.touches);
        let room = self.touches.capacity();
        self.heads.clear();
        self.heads.reserve(room.next_power_of_two());
        self.heads.resize(self.touches.len().next_power_of_two(), END);
        // Each is about to be written.
        self.next.reserve(room.saturating_sub(self.next.len()));
        self.next.resize(self.touches.len(), END);
        for (place, touch) in self.touches.iter().enumerate().rev() {
            let chain = self.chain_of(touch.b);
            self.next[place] = std::mem::replace(&mut self.heads[chain], place as u32);
        }
    }

    pub(super) fn freeze(&mut self) {
        self.touches.iter_mut().for_each(|touch| touch.impulse = 0.0);
    }

    #[inline]
    fn chain_of(&self, entity: Entity) -> usize {
        entity.index() as usize & self.heads.len().wrapping_sub(1)
    }
}

clone_in_place!(List { ; touches, heads, next });

impl Serialize for List {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.touches.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let touches = Vec::<Touch>::deserialize(deserializer)?;
        let finite = |t: &Touch| {
            (t.point + t.force).is_finite() && t.normal.length() < 1.01 && t.impulse >= 0.0
        };
        if !touches.is_sorted_by_key(Touch::pair) || !touches.iter().all(finite) {
            return Err(serde::de::Error::custom(
                "the physics contacts are out of order or not finite, so the data is damaged",
            ));
        }
        let mut list = Self::default();
        list.edit(|empty| *empty = touches);
        Ok(list)
    }
}
