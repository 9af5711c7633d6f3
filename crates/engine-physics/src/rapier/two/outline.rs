//! The 2D shapes, as they are stored and as Rapier takes them.

use std::sync::Arc;

use engine_core::{Vec2, vec2};
use rapier2d::parry::shape::{Ball, Capsule, Cuboid, SharedShape};
use serde::{Deserialize, Serialize};

use super::RigidCollider;
use super::seam::form::{self, Primitive};
use super::seam::{limits, vector_in};
use crate::limits::OutOfRange;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Outline {
    Circle { radius: f32 },
    Rect { size: Vec2 },
    Capsule { radius: f32, length: f32 },
    Convex { points: Arc<[Vec2]> },
    Polyline { points: Arc<[Vec2]> },
    Heightfield { width: f32, heights: Arc<[f32]> },
}

impl RigidCollider {
    /// A circle.
    pub fn circle(radius: f32) -> Self {
        Self::new(Outline::Circle { radius })
    }

    /// A box of this full width and height.
    pub fn rect(size: Vec2) -> Self {
        Self::new(Outline::Rect { size })
    }

    /// A line through 2 to 1,048,576 points, solid from both sides. To close it, repeat the first.
    pub fn polyline(points: impl Into<Arc<[Vec2]>>) -> Self {
        Self::new(Outline::Polyline { points: points.into() })
    }

    /// Ground through 2 to 4,194,304 heights, spread evenly from left to right over a width that is
    /// centred on the position. A height counts upwards from there, so towards -y.
    pub fn heightfield(width: f32, heights: impl Into<Arc<[f32]>>) -> Self {
        Self::new(Outline::Heightfield { width, heights: heights.into() })
    }
}

impl Outline {
    /// The shape, if it is one of those that take no memory.
    pub(super) fn primitive(&self) -> Option<Primitive> {
        Some(match *self {
            Self::Circle { radius } => Primitive::Ball(Ball::new(radius)),
            Self::Rect { size } => Primitive::Cuboid(Cuboid::new(vector_in(size / 2.0))),
            Self::Capsule { radius, length } => {
                Primitive::Capsule(Capsule::new_y(length / 2.0, radius))
            }
            _ => return None,
        })
    }

    /// Checks all but the lists.
    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        match *self {
            Self::Circle { radius } => limits::LENGTH.check("the radius", radius),
            Self::Rect { size } => limits::LENGTH.check_pair(["the width", "the height"], size),
            Self::Capsule { radius, length } => form::check_capsule(radius, length),
            Self::Heightfield { width, .. } => limits::LENGTH.check("the width", width),
            Self::Convex { .. } | Self::Polyline { .. } => Ok(()),
        }
    }

    /// Builds a shape that is no primitive.
    pub(super) fn build(&self) -> Option<Result<SharedShape, String>> {
        Some(match self {
            Self::Convex { points } => form::hull(points),
            Self::Polyline { points } => polyline(points),
            Self::Heightfield { width, heights } => form::check_heights(heights).map(|()| {
                let heights = heights.iter().map(|height| -height).collect();
                SharedShape::heightfield(heights, vector_in(vec2(*width, 1.0)))
            }),
            _ => return None,
        })
    }
}

fn polyline(points: &[Vec2]) -> Result<SharedShape, String> {
    let mut points = form::points(points, 2..=limits::MESH_POINTS)?;
    points.dedup_by(|next, last| next.distance(*last) < limits::LENGTH.0);
    if points.len() < 2 {
        return Err("the polyline's points are all in one place. Spread them out.".into());
    }
    Ok(SharedShape::polyline(points, None))
}
