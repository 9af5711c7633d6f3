//! A camera at one moment: its projection, and what lies in front of it.

use engine_core::{Lens, Mat4, Rect, Vec2, Vec3, View3, vec2, vec3, vec4};

pub(super) struct Sight {
    pub(super) view: View3,
    /// In the target's pixels, and within it.
    pub(super) area: Rect,
    /// From the camera's own picture to the target, both from -1 to 1: a scale and a shift.
    pub(super) framing: [Vec2; 2],
    pub(super) forward: Vec3,
    /// The x, y and z of the normals of its six planes, which face inwards, and their offsets. The
    /// last two repeat, so that a row is whole SIMD registers.
    planes: [[f32; 8]; 4],
}

impl Sight {
    /// `view.screen` is the target's size, and `shake` a fraction of that. There is none for a camera
    /// that covers no pixel.
    pub(super) fn new(view: View3, shake: Vec2) -> Option<Self> {
        let (port, size) = (view.viewport(), view.screen);
        let area = Rect { min: port.min.round().max(Vec2::ZERO), max: port.max.round().min(size) };
        if area.size().min_element() < 1.0 {
            return None;
        }
        let shake = if shake.is_finite() { shake } else { Vec2::ZERO };
        let scale = port.size() / size;
        let shift = ((port.min + port.max) / size - 1.0 + shake * 2.0) * vec2(1.0, -1.0);
        // A picture that is shaken shows a little of what lies beside it.
        let wider = 1.0 + shake.abs() * 2.0 / scale;
        let base = view.half_size_at(0.0) * wider;
        let slope = view.half_size_at(1.0) * wider - base;
        let planes = [
            (vec3(1.0, 0.0, -slope.x), base.x),
            (vec3(-1.0, 0.0, -slope.x), base.x),
            (vec3(0.0, 1.0, -slope.y), base.y),
            (vec3(0.0, -1.0, -slope.y), base.y),
            (Vec3::NEG_Z, -view.camera.near),
            (Vec3::Z, view.camera.far),
        ];
        let planes = planes
            .map(|(normal, offset)| (view.rotation * normal).extend(offset) / normal.length());
        let planes = std::array::from_fn(|row| std::array::from_fn(|plane| planes[plane % 6][row]));
        Some(Self {
            view,
            area,
            framing: [scale, shift],
            forward: view.rotation * Vec3::NEG_Z,
            planes,
        })
    }

    pub(super) fn is_perspective(&self) -> bool {
        matches!(self.view.camera.lens, Lens::Perspective { .. })
    }

    /// Whether a point is within each plane, once that has moved out by its normal's `slack`.
    #[inline(always)]
    fn is_within(&self, point: Vec3, slack: impl Fn(Vec3) -> f32) -> bool {
        let [x, y, z, offset] = &self.planes;
        (0..8).fold(true, |all, plane| {
            let normal = vec3(x[plane], y[plane], z[plane]);
            all & (normal.dot(point) + offset[plane] + slack(normal) >= 0.0)
        })
    }

    /// Whether a box may be in view.
    #[inline(always)]
    pub(super) fn touches(&self, center: Vec3, half: Vec3) -> bool {
        self.is_within(center, |normal| normal.abs().dot(half))
    }

    /// Whether all of a ball is in view.
    #[inline(always)]
    pub(super) fn holds(&self, center: Vec3, radius: f32) -> bool {
        self.is_within(center, |_| -radius)
    }

    /// A number that grows with a point's distance. Under perspective it does not change as the
    /// camera turns, so neither does the order of what is blended.
    pub(super) fn order(&self, point: Vec3) -> f32 {
        if self.is_perspective() { point.length_squared() } else { point.dot(self.forward) }
    }

    /// Depth runs from 1 at the near plane to 0 at the far one, where floats are densest.
    pub(super) fn projection(&self) -> Mat4 {
        let (near, far) = (self.view.camera.near, self.view.camera.far);
        let ([scale, shift], depth) = (self.framing, far - near);
        let (z, w) = match self.is_perspective() {
            true => (vec2(near / depth, near * (far / depth)), vec2(-1.0, 0.0)),
            false => (vec2(1.0, far) / depth, vec2(0.0, 1.0)),
        };
        let zoom = scale / self.view.half_size_at(1.0);
        let lens = Mat4::from_cols(
            vec4(zoom.x, 0.0, 0.0, 0.0),
            vec4(0.0, zoom.y, 0.0, 0.0),
            (shift * w.x).extend(z.x).extend(w.x),
            (shift * w.y).extend(z.y).extend(w.y),
        );
        lens * Mat4::from_quat(self.view.rotation.conjugate())
    }
}
