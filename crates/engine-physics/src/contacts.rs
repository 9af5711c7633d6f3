//! What touched what in the last step. The solver starts the next one from the same list.

use engine_core::{Entity, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One entity's side of a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it touched, which may have been despawned since.
    pub other: Entity,
    /// The unit direction in which `other` pushes it. On a floor that is up, (0, -1).
    pub normal: Vec2,
    /// How hard it was pushed along `normal` in this tick: mass times change of speed.
    pub impulse: f32,
}

/// A resource that lists what touched in the last physics step, however briefly: a bounce counts.
///
/// While game time is frozen, or their scene is covered, the contacts stay, with no impulse.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// #[derive(Clone)]
/// struct Player { grounded: bool }
///
/// fn find_ground(world: &mut World, _: &mut Ctx) {
///     let (players, rest) = world.query::<(Entity, &mut Player)>().with_rest();
///     for (entity, player) in players {
///         let mut contacts = rest.resource::<Contacts>().of(entity);
///         player.grounded = contacts.any(|contact| contact.normal.y < -0.7);
///     }
/// }
///
/// let game = Game::new("Jump").plugin(Physics::default()).system(Phase::Late, find_ground);
/// ```
#[derive(Debug, Default)]
pub struct Contacts {
    /// Sorted by `a`, then `b`.
    list: Vec<Touch>,
    /// Chains through `list` of those whose `b` is alike in its low bits. Derived from `list`.
    heads: Vec<u32>,
    next: Vec<u32>,
}

const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub(crate) a: Entity,
    pub(crate) b: Entity,
    /// From `a` towards `b`.
    pub(crate) normal: Vec2,
    pub(crate) impulse: f32,
    /// Along the normal and across it, when the step ended. Unlike an impulse, a force is still
    /// right for a next step of another length.
    pub(crate) force: Vec2,
}

impl Touch {
    fn seen_by_a(&self) -> Contact {
        Contact { other: self.b, normal: Vec2::ZERO - self.normal, impulse: self.impulse }
    }

    fn seen_by_b(&self) -> Contact {
        Contact { other: self.a, normal: self.normal, impulse: self.impulse }
    }
}

impl Contacts {
    /// All that an entity touched, in an order that is the same in every run.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Contact> {
        let from = &self.list[self.list.partition_point(|touch| touch.a < entity)..];
        let as_a = from.iter().take_while(move |touch| touch.a == entity);
        let follow = |place: Option<&u32>| place.filter(|&&p| p != END).map(|&p| p as usize);
        let head = follow(self.heads.get(self.chain_of(entity)));
        let chain = std::iter::successors(head, move |&place| follow(self.next.get(place)));
        let as_b = chain.map(|place| &self.list[place]).filter(move |touch| touch.b == entity);
        as_b.map(Touch::seen_by_b).chain(as_a.map(Touch::seen_by_a))
    }

    /// `entity`'s side of its contact with `other`, if they touched.
    pub fn between(&self, entity: Entity, other: Entity) -> Option<Contact> {
        let find = |pair| {
            let place = self.list.binary_search_by_key(&pair, |touch| (touch.a, touch.b));
            place.ok().map(|place| &self.list[place])
        };
        let as_a = find((entity, other)).map(Touch::seen_by_a);
        as_a.or_else(|| find((other, entity)).map(Touch::seen_by_b))
    }

    /// Every contact once, as one of its entities and that entity's side of it. A fixed body is
    /// always the `other`.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, Contact)> {
        self.list.iter().map(|touch| (touch.a, touch.seen_by_a()))
    }

    pub(crate) fn touches(&self) -> &[Touch] {
        &self.list
    }

    /// Replaces the contacts with those that `fill` adds, in order, to an empty list, and keeps
    /// `room` for that many.
    pub(crate) fn refill(&mut self, room: usize, fill: impl FnOnce(&mut Vec<Touch>)) {
        self.list.clear();
        self.list.reserve(room);
        self.heads.clear();
        self.heads.reserve(room.next_power_of_two());
        self.next.clear();
        self.next.reserve(room);
        fill(&mut self.list);
        self.heads.resize(self.list.len().next_power_of_two(), END);
        self.next.resize(self.list.len(), END);
        for (place, touch) in self.list.iter().enumerate().rev() {
            let chain = self.chain_of(touch.b);
            self.next[place] = std::mem::replace(&mut self.heads[chain], place as u32);
        }
    }

    /// Adds contacts that the last step knew nothing of.
    pub(crate) fn put_back(&mut self, touches: &mut Vec<Touch>) {
        if !touches.is_empty() {
            touches.extend_from_slice(&self.list);
            touches.sort_unstable_by_key(|touch| (touch.a, touch.b));
            self.refill(0, |list| list.append(touches));
        }
    }

    pub(crate) fn freeze(&mut self) {
        self.list.iter_mut().for_each(|touch| touch.impulse = 0.0);
    }

    #[inline]
    fn chain_of(&self, entity: Entity) -> usize {
        entity.index() as usize & self.heads.len().wrapping_sub(1)
    }
}

impl Clone for Contacts {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), heads: self.heads.clone(), next: self.next.clone() }
    }

    // The derived one would allocate for every snapshot.
    fn clone_from(&mut self, source: &Self) {
        self.list.clone_from(&source.list);
        self.heads.clone_from(&source.heads);
        self.next.clone_from(&source.next);
    }
}

impl Serialize for Contacts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Contacts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let touches = Vec::<Touch>::deserialize(deserializer)?;
        let sorted = touches.is_sorted_by(|one, next| (one.a, one.b) < (next.a, next.b));
        let finite = |t: &Touch| t.normal.is_finite() && t.force.is_finite() && t.impulse >= 0.0;
        if !sorted || !touches.iter().all(finite) {
            return Err(serde::de::Error::custom(
                "the physics contacts are out of order or not finite, so the data is damaged",
            ));
        }
        let mut contacts = Self::default();
        contacts.refill(0, |list| *list = touches);
        Ok(contacts)
    }
}
