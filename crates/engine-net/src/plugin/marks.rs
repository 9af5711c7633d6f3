//! The components that say who gets an entity, and whose it is.

use engine_core::{Entity, PlayerId, World};
use serde::{Deserialize, Serialize};

/// Has an entity sent to clients, with those of its components that [`Net`](crate::Net) names.
/// Its owner always gets it. One that is disabled is not sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Replicated {
    pub(crate) reach: Reach,
    pub(crate) priority: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reach {
    Near,
    Everywhere,
    Owner,
}

impl Replicated {
    /// To the players whose [interest](crate::Net::interest) covers its `Position` or `Position3`.
    /// With neither it goes to all.
    pub const fn near() -> Self {
        Self { reach: Reach::Near, priority: 1.0 }
    }

    /// To every player, however far away.
    pub const fn everywhere() -> Self {
        Self { reach: Reach::Everywhere, ..Self::near() }
    }

    /// To its [`Owner`] alone.
    pub const fn owner_only() -> Self {
        Self { reach: Reach::Owner, ..Self::near() }
    }

    /// Sets how often it is sent, beside others, when a client's bandwidth is short. The default is
    /// 1. An [`Avatar`] counts eight times, as anything does to its owner. It is kept within 0.01 and 100.
    pub const fn priority(self, priority: f32) -> Self {
        Self { priority, ..self }
    }
}

impl Default for Replicated {
    fn default() -> Self {
        Self::near()
    }
}

/// The player who always gets this entity, and alone gets its
/// [owner-only](crate::Sent::owner_only) components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner(pub PlayerId);

/// The one entity that a player moves and sees from. They own it, the game's
/// [step](crate::Net::predict) gives it their input, and it is despawned a tick after they have left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avatar(pub PlayerId);

/// Marks what a step has spawned. With its owner, it names that spawn on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Launched {
    /// The low half of the server's.
    pub(crate) tick: u32,
    /// Stands for the entity whose step it was.
    pub(crate) source: u32,
    pub(crate) ordinal: u32,
}

impl Launched {
    /// The `source` of what an entity spawns in its turn. An avatar's is 0.
    pub(crate) fn as_source(launched: Option<Self>) -> u32 {
        launched.map_or(0, |it| super::digest(it) as u32 | 1)
    }
}

/// And whether it is that player's avatar.
#[inline]
pub(crate) fn owner_of(world: &World, entity: Entity) -> (Option<PlayerId>, bool) {
    match world.get::<Avatar>(entity) {
        Some(avatar) => (Some(avatar.0), true),
        None => (world.get::<Owner>(entity).map(|owner| owner.0), false),
    }
}
