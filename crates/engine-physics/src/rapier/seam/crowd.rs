//! Holds back bodies that arrive where too many are.
//!
//! Rapier keeps a record of every pair whose bounds overlap: for 10,000 bodies on one point, 50
//! million. So a collider that is new, moved or reshaped gets in only if few others cover its
//! centre. Its body waits where it is, and tries again in each step.

use std::collections::BTreeSet;

use engine_core::{Entity, View};

use super::body::{Kind, RigidBody};
use super::cache::Sets;
use super::find;
use super::parts::{Part, Placed};
use super::rapier::parry::bounding_volume::{Aabb, BoundingVolume};
use super::rapier::parry::partitioning::Bvh;

/// The most colliders over one point, if none meets another.
const ROOM: u32 = 1024;
/// What Rapier adds around bounds, in length units.
const MARGIN: f32 = 0.05;

/// The bodies, and the colliders without one, that are to wait.
pub(super) fn held_back(view: View, sets: &Sets, parts: &[Part], unit: f32) -> BTreeSet<Entity> {
    let (mut held, mut arrived) = (BTreeSet::new(), Bvh::new());
    for (number, part) in parts.iter().enumerate().filter(|(_, part)| !part.settled) {
        let bounds = part.placed.bounds();
        let centre = Aabb::new(bounds.center(), bounds.center());
        let owners = sets.tree().intersect_aabb(&centre).map(|leaf| sets.owners[leaf as usize]);
        let settled = owners.filter_map(|owner| find(parts, owner, |part| part.placed.entity));
        let newcomers = arrived.intersect_aabb(&centre).map(|leaf| &parts[leaf as usize]);

        let mut taken = 0;
        let is_full = newcomers.chain(settled.filter(|other| other.settled)).any(|other| {
            taken += room_taken(view, &part.placed, &other.placed);
            taken >= ROOM
        });
        if is_full {
            held.insert(part.holder());
        } else {
            arrived.insert(bounds.loosened(MARGIN * unit), number as u32);
        }
    }
    held
}

/// By what the pair will cost: a contact to solve, an overlap to test, or a look at their masks.
fn room_taken(view: View, newcomer: &Placed, other: &Placed) -> u32 {
    let body = || other.body.and_then(|body| view.get::<RigidBody>(body));
    if !newcomer.collider.meets(other.collider) || newcomer.shares_body_with(other) {
        1
    } else if newcomer.collider.sensor || other.collider.sensor {
        ROOM / 256
    } else if body().is_some_and(|body| body.kind != Kind::Fixed) {
        ROOM / 64
    } else {
        1
    }
}
