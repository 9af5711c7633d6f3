//! The 3D shapes, as they are stored and as Rapier takes them.

use std::sync::Arc;

use engine_core::{Vec2, Vec3, vec3};
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, HeightFieldFlags, SharedShape, TriMeshFlags};
use rapier3d::parry::utils::Array2;
use serde::{Deserialize, Serialize};

use super::RigidCollider;
use super::seam::form::{self, Primitive};
use super::seam::{limits, vector_in};
use crate::limits::OutOfRange;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Outline {
    Ball { radius: f32 },
    Cuboid { size: Vec3 },
    Capsule { radius: f32, length: f32 },
    Convex { points: Arc<[Vec3]> },
    Mesh { points: Arc<[Vec3]>, triangles: Arc<[[u32; 3]]> },
    Heightfield { size: Vec2, columns: u32, heights: Arc<[f32]> },
}

impl RigidCollider {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Outline::Ball { radius })
    }

    /// A box of this full size.
    pub fn cuboid(size: Vec3) -> Self {
        Self::new(Outline::Cuboid { size })
    }

    /// A surface of triangles, each three indices into `points`. It is solid from both sides, and
    /// has no inside. There may be 1,048,576 points and twice as many triangles.
    pub fn mesh(points: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self::new(Outline::Mesh { points: points.into(), triangles: triangles.into() })
    }

    /// Ground through a grid of up to 4,194,304 heights, spread evenly over `size` along x and z and
    /// centred on the position. Each row has `columns` heights along x, and rows follow along z.
    pub fn heightfield(size: Vec2, columns: u32, heights: impl Into<Arc<[f32]>>) -> Self {
        Self::new(Outline::Heightfield { size, columns, heights: heights.into() })
    }
}

impl Outline {
    /// The shape, if it is one of those that take no memory.
    pub(super) fn primitive(&self) -> Option<Primitive> {
        Some(match *self {
            Self::Ball { radius } => Primitive::Ball(Ball::new(radius)),
            Self::Cuboid { size } => Primitive::Cuboid(Cuboid::new(vector_in(size / 2.0))),
            Self::Capsule { radius, length } => {
                Primitive::Capsule(Capsule::new_y(length / 2.0, radius))
            }
            _ => return None,
        })
    }

    /// Checks all but the lists.
    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        match *self {
            Self::Ball { radius } => limits::LENGTH.check("the radius", radius),
            Self::Cuboid { size } => limits::each(limits::LENGTH, "a side", size.to_array()),
            Self::Capsule { radius, length } => form::check_capsule(radius, length),
            Self::Heightfield { size, .. } => {
                limits::LENGTH.check_pair(["the width", "the depth"], size)
            }
            Self::Convex { .. } | Self::Mesh { .. } => Ok(()),
        }
    }

    /// Builds a shape that is no primitive.
    pub(super) fn build(&self) -> Option<Result<SharedShape, String>> {
        Some(match self {
            Self::Convex { points } => form::hull(points),
            Self::Mesh { points, triangles } => mesh(points, triangles),
            Self::Heightfield { size, columns, heights } => {
                heightfield(*size, *columns as usize, heights)
            }
            _ => return None,
        })
    }
}

fn mesh(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<SharedShape, String> {
    let points = form::points(points, 3..=limits::MESH_POINTS)?;
    form::check_count("triangles", triangles.len(), 1..=2 * limits::MESH_POINTS)?;
    let mut kept = Vec::with_capacity(triangles.len());
    for (number, triangle) in triangles.iter().enumerate() {
        let [Some(&a), Some(&b), Some(&c)] = triangle.map(|index| points.get(index as usize))
        else {
            let count = points.len();
            return Err(format!(
                "triangle {number} is {triangle:?}, and the mesh has {count} points. \
                 Indices count from 0."
            ));
        };
        // Exported meshes often have a few without area, which have no normal either.
        if (b - a).cross(c - a).length() >= limits::LENGTH.0 * limits::LENGTH.0 {
            kept.push(*triangle);
        }
    }
    if kept.is_empty() {
        return Err("no triangle of the mesh has an area. Spread its points out.".into());
    }
    SharedShape::trimesh_with_flags(points, kept, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
        .map_err(|error| format!("the mesh cannot be built: {error}"))
}

fn heightfield(size: Vec2, columns: usize, heights: &[f32]) -> Result<SharedShape, String> {
    form::check_heights(heights)?;
    let count = heights.len();
    if columns < 2 || !count.is_multiple_of(columns) || count / columns < 2 {
        return Err(format!(
            "there are {count} heights in rows of {columns}. Give at least 2 whole rows of at least 2."
        ));
    }
    // Rapier stores a column at a time.
    let rows = count / columns;
    let grid = (0..count).map(|n| heights[n % rows * columns + n / rows]).collect();
    let (grid, scale) = (Array2::new(rows, columns, grid), vector_in(vec3(size.x, 1.0, size.y)));
    Ok(SharedShape::heightfield_with_flags(grid, scale, HeightFieldFlags::FIX_INTERNAL_EDGES))
}
