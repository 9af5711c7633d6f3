//! Measures from one shape, which stays put or is cast, to others.

use engine_core::Entity;

use super::parts::Placed;
use super::rapier::math::{self, Pose};
use super::rapier::parry::bounding_volume::{Aabb, BoundingVolume};
use super::rapier::parry::query::{self, Ray, RayCast, ShapeCastOptions};
use super::rapier::parry::shape::Shape;
use super::{Vector, vector_out};

/// A collider that a [`RigidProbe`](super::public::RigidProbe) found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigidHit {
    /// The entity that has the collider.
    pub entity: Entity,
    /// The body that it is part of. Unless it is a child of one, that is `entity`.
    pub body: Entity,
    /// Where it was touched, or is nearest. Of a ray that starts inside, the start.
    pub point: Vector,
    /// The unit vector out of it at that point. For a ray that starts inside, back along the ray.
    pub normal: Vector,
    /// How far a cast travelled, or the gap to a probe that stays put. In an overlap, 0.
    pub distance: f32,
}

impl RigidHit {
    /// The bits of a float that is not negative sort as it does.
    pub(super) fn rank(&self) -> (u32, u32) {
        (self.distance.to_bits(), self.entity.index())
    }
}

pub(super) struct Gauge<'s> {
    shape: &'s dyn Shape,
    pose: Pose,
    bounds: Aabb,
    /// The unit direction of a cast.
    way: Option<math::Vector>,
}

/// A distance, a point and a normal, in the world.
type Measure = (f32, math::Vector, math::Vector);

impl<'s> Gauge<'s> {
    pub(super) fn new(shape: &'s dyn Shape, pose: Pose, way: Option<math::Vector>) -> Self {
        Self { shape, pose, bounds: shape.compute_aabb(&pose), way }
    }

    /// Whether something within these bounds could be hit.
    pub(super) fn may_reach(&self, bounds: &Aabb, reach: f32) -> bool {
        match self.way {
            Some(way) => self.entry(bounds, way, reach).is_some(),
            None => self.bounds.loosened(reach).intersects(bounds),
        }
    }

    /// How far a cast goes before its bounds meet these.
    fn entry(&self, bounds: &Aabb, way: math::Vector, reach: f32) -> Option<f32> {
        let half = self.bounds.half_extents();
        let grown = Aabb::new(bounds.mins - half, bounds.maxs + half);
        grown.cast_local_ray(&Ray::new(self.bounds.center(), way), reach, true)
    }

    pub(super) fn hit(&self, other: &Placed, reach: f32) -> Option<RigidHit> {
        let (distance, point, normal) = match self.way {
            Some(way) => self.cast(other, way, reach)?,
            None => {
                let found = query::contact(&other.pose, other.shape, &self.pose, self.shape, reach);
                found.ok()?.map(|contact| (contact.dist, contact.point1, contact.normal1))?
            }
        };
        let back = self.way.map_or(Vector::Y, |way| -vector_out(way));
        (distance <= reach && point.is_finite()).then(|| RigidHit {
            entity: other.entity,
            body: other.body.unwrap_or(other.entity),
            point: vector_out(point),
            normal: vector_out(normal).normalize_or(back),
            distance: if distance > 0.0 { distance } else { 0.0 },
        })
    }

    fn cast(&self, other: &Placed, way: math::Vector, reach: f32) -> Option<Measure> {
        // Only the stretch near the other's bounds is searched. That keeps a cast from afar precise,
        // and short over a heightfield, whose cells are walked.
        let bounds = other.bounds();
        let size = bounds.extents().length() + self.bounds.extents().length();
        let skipped = self.entry(&bounds.loosened(size * 0.01), way, reach)?;
        let start = self.pose.append_translation(way * skipped);
        let reach = (reach - skipped).min(size * 2.0);

        if self.bounds.mins == self.bounds.maxs {
            let ray = Ray::new(start.translation, way);
            let hit = other.shape.cast_ray_and_get_normal(&other.pose, &ray, reach, true)?;
            let (distance, point) =
                (skipped + hit.time_of_impact, ray.point_at(hit.time_of_impact));
            // A line or a triangle can be hit from behind.
            let normal = if hit.normal.dot(way) > 0.0 { -hit.normal } else { hit.normal };
            return Some((distance, point, if distance == 0.0 { -way } else { normal }));
        }
        let (still, options) =
            (math::Vector::ZERO, ShapeCastOptions::with_max_time_of_impact(reach));
        let hit =
            query::cast_shapes(&other.pose, still, other.shape, &start, way, self.shape, options);
        let hit = hit.ok()??.transform1_by(&other.pose);
        Some((skipped + hit.time_of_impact, hit.witness1, hit.normal1))
    }
}
