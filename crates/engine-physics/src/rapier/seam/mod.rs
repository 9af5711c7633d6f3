//! The seam between components and Rapier, compiled once for each dimension.
//!
//! The components are the truth. Each step compares them with what Rapier was last told, passes on
//! the differences, and writes the result back. So no change needs a hook, and Rapier's own state
//! is a cache that can be thrown away.

mod body;
mod cache;
mod collider;
mod contacts;
mod crowd;
pub(super) mod form;
mod gauge;
mod joint;
pub(super) mod limits;
mod motion;
mod parts;
mod plugin;
mod probe;
mod sense;
mod space;
mod sync;

pub(super) mod public {
    pub use super::body::{AngularVelocity, RigidBody};
    pub use super::collider::RigidCollider;
    pub use super::contacts::{RigidContact, RigidContactBegan, RigidContactEnded, RigidContacts};
    pub use super::gauge::RigidHit;
    pub use super::joint::Joint;
    pub use super::plugin::{Rapier, RigidGravity};
    pub use super::probe::RigidProbe;
    pub use super::space::{RigidProbeError, RigidSpace};
}

use engine_core::Entity;
pub(super) use joint::Kind;
use rapier::math::Pose;

use super::dimension::{self, Angular, Turn, Vector, rapier};
use super::outline::Outline;

// Rapier has a glam of its own.
pub(super) fn vector_in(vector: Vector) -> rapier::math::Vector {
    vector.to_array().into()
}

pub(super) fn vector_out(vector: rapier::math::Vector) -> Vector {
    vector.to_array().into()
}

pub(super) fn pose_in(position: Vector, rotation: Turn) -> Pose {
    Pose::from_parts(vector_in(position), dimension::turn_in(rotation))
}

/// For `#[serde(default = "..")]`.
fn no_turn() -> Turn {
    dimension::NO_TURN
}

/// Looks in a list that is in the order of a query, and so of the entities' slots.
fn find<T>(list: &[T], entity: Entity, key: impl Fn(&T) -> Entity) -> Option<&T> {
    let place = list.binary_search_by_key(&entity.index(), |item| key(item).index()).ok()?;
    Some(&list[place]).filter(|item| key(item) == entity)
}
