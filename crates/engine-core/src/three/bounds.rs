//! Boxes and rays.

use serde::{Deserialize, Serialize};

use crate::{Affine3, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds3 {
    /// The corner with the least of each coordinate.
    pub min: Vec3,
    /// The opposite one.
    pub max: Vec3,
}

impl Bounds3 {
    /// By its middle and its full extent.
    pub fn centered(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// The smallest that holds the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Its middle.
    #[inline]
    pub fn center(self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Its full extent.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec3::select(other.min.cmplt(self.min), other.min, self.min),
            max: Vec3::select(other.max.cmpgt(self.max), other.max, self.max),
        }
    }

    /// The smallest that holds this one once it is moved, turned and stretched.
    #[inline]
    #[must_use]
    pub fn transformed(self, by: &Affine3) -> Self {
        let (center, half) = (by.transform_point3(self.center()), self.size() * 0.5);
        let half = by.matrix3.abs() * half;
        Self { min: center - half, max: center + half }
    }
}

/// A half line. [`View3::ray`](crate::View3::ray) gives the one under a pointer.
///
/// ```
/// # use engine_core::*;
/// let ray = Ray3 { origin: vec3(1.0, 5.0, 0.0), direction: Vec3::NEG_Y };
/// assert_eq!(ray.on_ground(0.0), Some(vec3(1.0, 0.0, 0.0)));
/// assert_eq!(ray.hit_bounds(Bounds3::centered(Vec3::ZERO, Vec3::splat(4.0))), Some(3.0));
/// assert_eq!(ray.hit_sphere(vec3(1.0, 0.0, 0.0), 0.5), Some(4.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray3 {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

impl Ray3 {
    /// The point so far along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it crosses the level plane at this height.
    pub fn on_ground(self, height: f32) -> Option<Vec3> {
        Some(self.at(self.hit_plane(Vec3::Y * height, Vec3::Y)?).with_y(height))
    }

    /// How far it is to the plane through `point`, from either side.
    pub fn hit_plane(self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..=f32::MAX).contains(&distance).then_some(distance)
    }

    /// How far it is to a ball: 0 from inside.
    pub fn hit_sphere(self, center: Vec3, radius: f32) -> Option<f32> {
        let nearest = (center - self.origin).dot(self.direction);
        let half_chord = (radius * radius - self.at(nearest).distance_squared(center)).sqrt();
        let entry = if nearest > half_chord { nearest - half_chord } else { 0.0 };
        (nearest + half_chord >= 0.0).then_some(entry)
    }

    /// How far it is to a box: 0 from inside.
    pub fn hit_bounds(self, Bounds3 { min, max }: Bounds3) -> Option<f32> {
        let (mut entry, mut exit) = (0.0, f32::MAX);
        for axis in 0..3 {
            let (from, step) = (self.origin[axis], self.direction[axis]);
            if step == 0.0 {
                (min[axis]..=max[axis]).contains(&from).then_some(())?;
                continue;
            }
            let [a, b] = [min[axis], max[axis]].map(|face| (face - from) / step);
            let (near, far) = if a.partial_cmp(&b)?.is_lt() { (a, b) } else { (b, a) };
            entry = if near > entry { near } else { entry };
            exit = if far < exit { far } else { exit };
        }
        (entry <= exit).then_some(entry)
    }
}
