//! What touches what, and the events of its beginning and its end.

use engine_core::{Entity, Events};
use serde::{Deserialize, Serialize};

use super::Vector;

/// One entity's side of a contact. The entities are those of the colliders, which may be children
/// of their bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigidContact {
    /// What it touched, which may have been despawned since.
    pub other: Entity,
    /// Where, in the world. Of several points it is the middle.
    pub point: Vector,
    /// The unit direction in which `other` pushes it. On a floor that is up.
    pub normal: Vector,
    /// How hard it was pushed along `normal` in this tick: mass times change of speed. It is 0 for
    /// a sensor.
    pub impulse: f32,
}

/// A resource that lists what touched in the last step, however briefly: a bounce counts.
///
/// While game time is frozen or their scene is covered, the contacts stay, with no impulse. So do
/// those of sleeping bodies.
///
#[doc = example!()]
/// let is_grounded = |world: &World, player: Entity| {
///     let mut contacts = world.resource::<RigidContacts>().of(player);
///     contacts.any(|contact| contact.normal.dot(down) < -0.7)
/// };
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Touch>", into = "Vec<Touch>")]
pub struct RigidContacts {
    /// Sorted by key, with no key twice.
    list: Vec<Touch>,
    /// The places in `list` of the contacts between solids, sorted by `other`.
    by_other: Vec<u32>,
}

/// Between solids `entity` is the lesser id. Otherwise it is the sensor that is told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Touch {
    pub(super) entity: Entity,
    pub(super) other: Entity,
    pub(super) point: Vector,
    pub(super) normal: Vector,
    pub(super) impulse: f32,
    pub(super) sensor: bool,
}

impl Touch {
    fn key(&self) -> (Entity, Entity, bool) {
        (self.entity, self.other, self.sensor)
    }

    pub(super) fn flipped(self) -> Self {
        Self { entity: self.other, other: self.entity, normal: -self.normal, ..self }
    }

    fn contact(self) -> RigidContact {
        let Self { other, point, normal, impulse, .. } = self;
        RigidContact { other, point, normal, impulse }
    }

    fn of(self, entity: Entity) -> Option<RigidContact> {
        if entity == self.entity {
            return Some(self.contact());
        }
        (entity == self.other && !self.sensor).then(|| self.flipped().contact())
    }
}

impl RigidContacts {
    /// All that an entity touched, or that a sensor senses, in an order that is the same in every
    /// run. What a sensor senses is not told.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = RigidContact> {
        let own = &self.list[self.list.partition_point(|touch| touch.entity < entity)..];
        let touch = |&place: &u32| &self.list[place as usize];
        let rest = &self.by_other[self.by_other.partition_point(|it| touch(it).other < entity)..];
        let own = own.iter().take_while(move |touch| touch.entity == entity).copied();
        let rest = rest.iter().map(touch).take_while(move |touch| touch.other == entity);
        own.chain(rest.map(|touch| touch.flipped())).map(Touch::contact)
    }

    /// `entity`'s side of its contact with `other`, if they touched.
    pub fn between(&self, entity: Entity, other: Entity) -> Option<RigidContact> {
        let solids = (entity.min(other), entity.max(other), false);
        self.get(solids).or(self.get((entity, other, true)))?.of(entity)
    }

    /// Every contact once, as one of its entities and that entity's side of it.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, RigidContact)> {
        self.list.iter().map(|touch| (touch.entity, touch.contact()))
    }

    fn get(&self, key: (Entity, Entity, bool)) -> Option<&Touch> {
        Some(&self.list[self.list.binary_search_by_key(&key, Touch::key).ok()?])
    }

    pub(super) fn touches(&self) -> &[Touch] {
        &self.list
    }

    pub(super) fn freeze(&mut self) {
        self.list.iter_mut().for_each(|touch| touch.impulse = 0.0);
    }

    /// The events are the difference between two lists, and not Rapier's own. So they come in pairs
    /// whatever becomes of a collider or of the cache.
    pub(super) fn replace(&mut self, touches: Vec<Touch>, events: &mut Events) {
        let now = Self::from(touches);
        for &touch in self.list.iter().filter(|touch| now.get(touch.key()).is_none()) {
            events.send(RigidContactEnded::new(Touch { impulse: 0.0, ..touch }));
        }
        for &touch in now.list.iter().filter(|touch| self.get(touch.key()).is_none()) {
            events.send(RigidContactBegan::new(touch));
        }
        *self = now;
    }
}

impl From<Vec<Touch>> for RigidContacts {
    fn from(mut list: Vec<Touch>) -> Self {
        list.sort_by_key(Touch::key);
        list.dedup_by_key(|touch| touch.key());
        let solids = (0..list.len() as u32).filter(|&place| !list[place as usize].sensor);
        let mut by_other: Vec<_> = solids.collect();
        by_other.sort_by_key(|&place| list[place as usize].other);
        Self { list, by_other }
    }
}

impl From<RigidContacts> for Vec<Touch> {
    fn from(contacts: RigidContacts) -> Self {
        contacts.list
    }
}

macro_rules! event {
    ($(#[$doc:meta])* $Name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $Name {
            /// One of two solids, or the sensor that is told.
            pub entity: Entity,
            /// What it touches.
            pub other: Entity,
            /// As in [`RigidContact`].
            pub point: Vector,
            /// The unit direction in which `other` pushes `entity`.
            pub normal: Vector,
            /// As in [`RigidContact`].
            pub impulse: f32,
            /// Whether `entity` is a sensor.
            pub sensor: bool,
        }

        impl $Name {
            fn new(Touch { entity, other, point, normal, impulse, sensor }: Touch) -> Self {
                Self { entity, other, point, normal, impulse, sensor }
            }

            /// The side of one entity, if it is one of the two solids or is the sensor.
            pub fn of(&self, side: Entity) -> Option<RigidContact> {
                let Self { entity, other, point, normal, impulse, sensor } = *self;
                Touch { entity, other, point, normal, impulse, sensor }.of(side)
            }
        }
    };
}

event! {
    /// An event: two solids have met, or a sensor has noticed something. Any number of systems can
    /// read it.
    ///
    #[doc = example!()]
    /// fn shatter(world: &mut World, ctx: &mut Ctx) {
    ///     for hit in ctx.events.read::<RigidContactBegan>() {
    ///         if hit.impulse > 5000.0 {
    ///             world.despawn(hit.other);
    ///         }
    ///     }
    /// }
    /// ```
    RigidContactBegan
}

event! {
    /// An event: a contact is over, because the two have parted or one was despawned, disabled or
    /// changed. It has the contact's last point and normal, and no impulse.
    RigidContactEnded
}
