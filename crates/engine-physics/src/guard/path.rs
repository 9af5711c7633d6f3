//! The way that a body took within a step.

use engine_core::Vec2;

use crate::bodies::Bodies;

/// A straight part of a path. Times are fractions of the tick.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) start: f32,
    pub(crate) end: f32,
    /// From where the body began the tick, as the leg starts.
    pub(crate) from: Vec2,
    /// In pixels a tick.
    pub(crate) pace: Vec2,
}

impl Leg {
    #[inline]
    pub(crate) fn straight(moved: Vec2) -> Self {
        Self { start: 0.0, end: 1.0, from: Vec2::ZERO, pace: moved }
    }

    #[inline]
    pub(crate) fn at(&self, time: f32) -> Vec2 {
        self.from + self.pace * (time - self.start)
    }

    /// The solver keeps no path, but one deflection shows in its result: with a pace of `before`
    /// until time `t` and `after` from then on, `moved = before × t + after × (1 - t)`. Where no
    /// `t` explains the move to within `slop`, the first leg is empty and the second is straight.
    pub(crate) fn pair(bodies: &Bodies, body: u32, slop: f32, dt: f32) -> [Self; 2] {
        let (velocity, moved) = bodies.motion(body);
        let (before, after) = (bodies.solids[body as usize].travel, velocity * dt);
        let change = before - after;
        let time = (moved - after).dot(change) / change.length_squared();
        let fits = time > 0.0 && time < 0.999 && (after + change * time).distance(moved) <= slop;
        let time = if fits { time } else { 0.0 };
        let from = before * time;
        let second = Self { start: time, end: 1.0, from, pace: (moved - from) / (1.0 - time) };
        [Self { end: time, ..Self::straight(before) }, second]
    }
}
