//! A moving rectangle, to pick out the parts of a terrain that are worth a closer look.

use engine_core::{Rect, Vec2};

/// It is a little larger than asked for, to cover rounding, and is measured from the terrain's
/// position once it has been placed.
pub(super) struct Sweep {
    min: [f64; 2],
    max: [f64; 2],
    pub(super) motion: [f64; 2],
    /// The times between which it can touch the terrain.
    pub(super) start: f64,
    pub(super) end: f64,
}

/// More than the distance at which a cast counts as touching, in pixels.
const MARGIN: f64 = 1e-3;

impl Sweep {
    pub(super) fn new(area: Rect, motion: Vec2, max_time: f32) -> Self {
        let [min, max, motion] = [area.min, area.max, motion].map(|v| v.to_array().map(f64::from));
        Self { min, max, motion, start: 0.0, end: max_time.into() }
    }

    /// Says whether it touches a terrain with these bounds at all.
    pub(super) fn place(&mut self, position: Vec2, bounds: Rect) -> bool {
        let far = (position.abs() + bounds.min.abs().max(bounds.max.abs())).max_element();
        let margin = MARGIN + f64::from(2.0 * f32::EPSILON * far);
        for axis in 0..2 {
            self.min[axis] -= f64::from(position[axis]) + margin;
            self.max[axis] -= f64::from(position[axis]) - margin;
        }
        let is_sane =
            |axis: usize| self.min[axis] <= self.max[axis] && self.motion[axis].is_finite();
        if !(is_sane(0) && is_sane(1) && self.end >= 0.0) {
            return false;
        }
        let Some(times) = self.during(bounds) else { return false };
        (self.start, self.end) = times;
        true
    }

    /// Takes the answer of a visitor.
    #[inline]
    pub(super) fn shorten(&mut self, max_time: f32) {
        // A hit that rounds to the same time may still be the one that the caller prefers.
        self.end = self.end.min(max_time.next_up().into());
    }

    /// When it first and last touches a rectangle.
    #[inline]
    pub(super) fn during(&self, Rect { min, max }: Rect) -> Option<(f64, f64)> {
        let x = self.level_with(0, min.x.into(), max.x.into())?;
        let y = self.level_with(1, min.y.into(), max.y.into())?;
        Some((x.0.max(y.0), x.1.min(y.1))).filter(|(first, last)| first <= last)
    }

    /// When it first and last reaches into a stretch of one axis.
    #[inline]
    pub(super) fn level_with(&self, axis: usize, low: f64, high: f64) -> Option<(f64, f64)> {
        let (ahead, behind, motion) =
            (low - self.max[axis], high - self.min[axis], self.motion[axis]);
        let times = if motion == 0.0 {
            (ahead <= 0.0 && behind >= 0.0).then_some((self.start, self.end))?
        } else {
            let (a, b) = (ahead / motion, behind / motion);
            (a.min(b).max(self.start), a.max(b).min(self.end))
        };
        (times.0 <= times.1).then_some(times)
    }

    /// The stretch of an axis that it covers between two times.
    #[inline]
    pub(super) fn cover(&self, axis: usize, (first, last): (f64, f64)) -> (f64, f64) {
        let motion = self.motion[axis];
        let (a, b) = if motion == 0.0 { (0.0, 0.0) } else { (motion * first, motion * last) };
        (self.min[axis] + a.min(b), self.max[axis] + a.max(b))
    }
}
