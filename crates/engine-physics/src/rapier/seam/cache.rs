//! Rapier's own state, and how it takes part in snapshots, saves and the hash.

use std::collections::BTreeMap;

use engine_core::{Entity, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::body::RigidBody;
use super::joint::Joint;
use super::motion::Motion;
use super::parts::Fit;
use super::rapier::math::Rotation;
use super::rapier::parry::partitioning::Bvh;
use super::rapier::parry::query::DefaultQueryDispatcher;
use super::rapier::prelude::{
    BroadPhaseBvh, ColliderHandle, ColliderSet, ImpulseJointHandle, ImpulseJointSet, IslandManager,
    NarrowPhase, QueryFilter, RigidBodyHandle, RigidBodySet,
};
use super::{Vector, rapier};

/// Counts the changes to [`Sets`], and to the types in it.
const LAYOUT: u32 = 1;

/// A resource. A snapshot clones it, and a save holds it as bytes.
#[derive(Clone, Default)]
pub(super) struct Cache {
    pub(super) sets: Sets,
    /// It came damaged from a save, and the next step is to say so.
    pub(super) damaged: bool,
}

/// All that Rapier keeps from step to step, and what it was last told of each entity.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Sets {
    pub(super) islands: IslandManager,
    pub(super) broad_phase: BroadPhaseBvh,
    pub(super) narrow_phase: NarrowPhase,
    pub(super) bodies: RigidBodySet,
    pub(super) colliders: ColliderSet,
    pub(super) joints: ImpulseJointSet,
    pub(super) gravity: Vector,
    pub(super) body_links: BTreeMap<Entity, BodyLink>,
    pub(super) collider_links: BTreeMap<Entity, ColliderLink>,
    pub(super) joint_links: BTreeMap<Entity, JointLink>,
    /// By the index of a collider's handle, which is also its leaf in the tree.
    pub(super) owners: Vec<Entity>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BodyLink {
    pub(super) handle: RigidBodyHandle,
    pub(super) settings: RigidBody,
    /// As the components had it. If they now differ, the game has written to them.
    pub(super) motion: Motion,
    /// Rapier's form of the rotation in `motion`.
    pub(super) rotation: Rotation,
    /// Its numbers overflowed, so it is to be made anew.
    pub(super) broken: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ColliderLink {
    pub(super) handle: ColliderHandle,
    pub(super) fit: Fit,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JointLink {
    pub(super) handle: ImpulseJointHandle,
    pub(super) joint: Joint,
}

impl Sets {
    /// The bounds of the colliders as the last step left them.
    pub(super) fn tree(&self) -> &Bvh {
        let (dispatcher, filter) = (&DefaultQueryDispatcher, QueryFilter::new());
        self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, filter).bvh
    }

    pub(super) fn owner(&self, collider: ColliderHandle) -> Entity {
        self.owners[collider.into_raw_parts().0 as usize]
    }
}

fn version() -> String {
    format!("{}+{LAYOUT}", rapier::VERSION)
}

impl Serialize for Cache {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Saves are made of `Value`s, which count as readable, so this is the state hash. It can do
        // without the cache: what differs there shows in the components as soon as it matters.
        if !serializer.is_human_readable() {
            return serializer.serialize_unit();
        }
        let bytes = postcard::to_allocvec(&self.sets).map_err(serde::ser::Error::custom)?;
        let checksum = Value::Int(crc32fast::hash(&bytes).into());
        let fields = [
            ("version".into(), Value::Text(version().into())),
            ("checksum".into(), checksum),
            ("bytes".into(), Value::Bytes(bytes)),
        ];
        Value::Map(fields.into()).serialize(serializer)
    }
}

/// Takes anything, since a game can go on without its cache.
impl<'de> Deserialize<'de> for Cache {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Value::deserialize(deserializer)?;
        if stored.get("version").and_then(Value::as_str).is_some_and(|it| it != version()) {
            return Ok(Self::default());
        }
        let sets = unpack(&stored);
        Ok(Self { damaged: sets.is_none(), sets: sets.unwrap_or_default() })
    }
}

/// Rapier trusts the indices in its sets, so it gets no byte that the checksum does not vouch for.
fn unpack(stored: &Value) -> Option<Sets> {
    stored.get("version")?.as_str()?;
    let Value::Bytes(bytes) = stored.get("bytes")? else { return None };
    if stored.get("checksum")?.as_int()? != i64::from(crc32fast::hash(bytes)) {
        return None;
    }
    let (sets, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(sets)
}
