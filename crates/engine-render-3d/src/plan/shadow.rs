//! What the sun sees: one square map over the nearer part of a camera's view.

use engine_core::{Lens, Mat3, Mat4, Rotation3, Vec3, View3, vec2, vec3};

use super::Scene;

pub(super) struct Shadow {
    /// Which of the directional lights it is.
    sun: usize,
    /// From the world to the sun's space, where z points at the sun; and its absolute value.
    turn: Mat3,
    reach: Mat3,
    /// Of the ball that is covered, in that space.
    center: Vec3,
    radius: f32,
    /// How far from the centre the caster nearest to the sun reaches.
    top: f32,
    distance: f32,
    size: f32,
}

impl Shadow {
    pub(super) fn new(view: &View3, sun: usize, toward: Vec3, distance: f32, size: u32) -> Self {
        let (size, slant) = (size as f32, -(view.rotation * Vec3::NEG_Z).y);
        let (ahead, radius, distance) = match view.camera.lens {
            // Its own distance means nothing, so the ball is around the ground that it shows, with
            // room for what stands there.
            Lens::Orthographic { .. } if slant > 0.2 => {
                let footprint = view.half_size_at(0.0) / vec2(1.0, slant);
                (view.position.y / slant, footprint.length() * 1.2, 1e30)
            }
            // The smallest ball around the view up to that distance is as far from the near corners
            // as from the far ones. A ball keeps its size as the camera turns.
            _ => {
                let distance = distance.min(view.camera.far).max(1e-3);
                let [near, far] =
                    [0.0, distance].map(|depth| view.half_size_at(depth).length_squared());
                let ahead = ((distance * distance + far - near) / (2.0 * distance)).min(distance);
                (ahead, (far + (distance - ahead).powi(2)).sqrt(), distance)
            }
        };
        let radius = radius * (1.0 + 4.0 / size);
        let turn = Mat3::from_quat(Rotation3::looking(-toward).conjugate());
        // It moves by whole texels of the world, so that edges do not crawl.
        let (eye, texel) = (turn * view.position, 2.0 * radius / size);
        let center =
            ((eye + turn * (view.rotation * vec3(0.0, 0.0, -ahead))) / texel).round() * texel - eye;
        Self { sun, turn, reach: turn.abs(), center, radius, top: radius, distance, size }
    }

    /// Whether a box may cast a shadow into the ball.
    #[inline(always)]
    pub(super) fn admit(&mut self, center: Vec3, half: Vec3) -> bool {
        self.admit_turned(center, self.reach * half)
    }

    #[inline(always)]
    pub(super) fn admit_ball(&mut self, center: Vec3, radius: f32) -> bool {
        self.admit_turned(center, Vec3::splat(radius))
    }

    /// `half` is along the sun's axes.
    #[inline(always)]
    fn admit_turned(&mut self, center: Vec3, half: Vec3) -> bool {
        let at = self.turn * center - self.center;
        let is_in = (at.abs() - half).truncate().max_element() <= self.radius
            && at.z + half.z >= -self.radius;
        if is_in && at.z + half.z > self.top {
            self.top = at.z + half.z;
        }
        is_in
    }

    /// Depth runs from 0 near the sun to 1. The shader flattens what is nearer still onto 0.
    pub(super) fn describe(&self, scene: &mut Scene) {
        let top = self.top.min(self.radius * 16.0);
        let scale = vec3(1.0 / self.radius, 1.0 / self.radius, -1.0 / (top + self.radius));
        let from_top = Mat4::from_translation(-self.center - Vec3::Z * top);
        scene.sun_projection =
            (Mat4::from_scale(scale) * from_top * Mat4::from_mat3(self.turn)).to_cols_array();
        scene.shadow =
            [2.0 * self.radius / self.size, 1.0 / self.size, self.distance, self.sun as f32];
    }
}
