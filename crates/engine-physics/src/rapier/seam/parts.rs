//! Where the components put each collider, and whether Rapier knows that yet.

use engine_core::{Entity, View};
use serde::{Deserialize, Serialize};

use super::body::RigidBody;
use super::cache::Sets;
use super::collider::{Look, RigidCollider};
use super::limits::{self, Flaw};
use super::motion::Place;
use super::rapier::math::Pose;
use super::rapier::parry::bounding_volume::Aabb;
use super::rapier::parry::shape::Shape;
use super::{dimension, vector_out};

/// A collider as Rapier is told of it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Fit {
    pub(super) body: Option<Entity>,
    /// On its body, or without one in the world.
    pub(super) pose: Pose,
    pub(super) look: Look,
}

/// A collider that is within the limits, at its place in the world.
#[derive(Clone, Copy)]
pub(super) struct Placed<'w> {
    pub(super) entity: Entity,
    pub(super) collider: &'w RigidCollider,
    pub(super) shape: &'w dyn Shape,
    pub(super) body: Option<Entity>,
    pub(super) pose: Pose,
}

impl Placed<'_> {
    pub(super) fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&self.pose)
    }

    pub(super) fn shares_body_with(&self, other: &Self) -> bool {
        self.entity == other.entity || self.body.is_some() && self.body == other.body
    }
}

pub(super) struct Part<'w> {
    pub(super) placed: Placed<'w>,
    pub(super) fit: Fit,
    /// Neither it nor its body has been added, moved or reshaped since the last step.
    pub(super) settled: bool,
}

impl<'w> Part<'w> {
    pub(super) fn of(
        view: View<'w>,
        sets: Option<&Sets>,
        entity: Entity,
        collider: &'w RigidCollider,
    ) -> Result<Self, Flaw<'w>> {
        let shape = collider.checked()?;
        let (root, local) = carrier(view, entity, collider.local_pose())?;
        let place = Place::of(view, root)?;
        let body = view.has::<RigidBody>(root).then_some(root);
        let pose = if body.is_some() { local } else { place.pose() * local };
        let fit = Fit { body, pose, look: collider.look() };

        let stepped = sets.and_then(|sets| {
            let link = sets.collider_links.get(&entity).filter(|link| link.fit == fit)?;
            let is_in_place = |body| sets.body_links[&body].motion.place == place;
            body.is_none_or(is_in_place).then(|| *sets.colliders[link.handle].position())
        });
        let pose = stepped.unwrap_or_else(|| place.pose() * local);
        let placed = Placed { entity, collider, shape, body, pose };
        Ok(Self { placed, fit, settled: stepped.is_some() })
    }

    /// The entity that stands or falls with it: its body, or else its own.
    pub(super) fn holder(&self) -> Entity {
        self.fit.body.unwrap_or(self.placed.entity)
    }
}

/// The entity whose position places a collider, and the collider's pose as that one sees it.
fn carrier(
    view: View,
    mut entity: Entity,
    mut pose: Pose,
) -> Result<(Entity, Pose), Flaw<'static>> {
    for _ in 0..=limits::GENERATIONS {
        let link = dimension::follows(view, entity).filter(|_| !view.has::<RigidBody>(entity));
        let Some((parent, offset)) = link else {
            limits::vector(limits::LOCAL, "the offset", vector_out(pose.translation))?;
            if !pose.is_finite() {
                return Err(Flaw::Said("the rotation of its offset is not finite."));
            }
            return Ok((entity, pose));
        };
        (entity, pose) = (parent, offset * pose);
    }
    Err(Flaw::Said("it is over 64 generations below its body. Make the tree shallower."))
}
