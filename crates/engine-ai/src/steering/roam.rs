//! The behaviours that have no target.

use std::f32::consts::TAU;

use engine_core::Vec2;
use serde::{Deserialize, Serialize};

use super::wishes::{Agent, Behaviour, Checked, one, weighted};
use crate::check;

/// Roams, on a course that drifts at random.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Wander {
    /// How far its course typically drifts in a second, in radians, whatever the tick rate.
    pub drift: f32,
    /// See [`weight`](Self::weight()).
    #[serde(default = "one")]
    pub weight: f32,
    /// It begins as the agent's heading.
    #[serde(default)]
    course: Option<f32>,
}

impl Wander {
    /// With a weight of 1.
    pub const fn new(drift: f32) -> Self {
        Self { drift, weight: 1.0, course: None }
    }
}

weighted!(Wander);

impl Checked for Wander {
    fn check(&self) -> Result<(), String> {
        let course = self.course.map_or(0.0, f32::abs);
        check::amounts([("drift", self.drift), ("weight", self.weight), ("course", course)])
    }
}

impl Behaviour for Wander {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        // A random walk spreads with the root of time, and an even draw from ±√3 has a spread of 1.
        let jolt = (2.0 * agent.rng.unit() - 1.0) * self.drift * (3.0 * agent.dt).sqrt();
        let course = self.course.unwrap_or(agent.heading.0);
        // It comes round to where walls and other behaviours have turned the agent, over a second or so.
        let astray = (agent.heading.0 - course + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0;
        let course = (course + jolt + astray * agent.dt.min(1.0)) % TAU;
        self.course = course.is_finite().then_some(course);
        Vec2::from_angle(course) * self.weight
    }
}

/// A behaviour of the game's own: a wish that its systems write, and that is summed with the others.
/// A length of 1 is the top speed at a weight of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Urge(pub Vec2);

impl Checked for Urge {
    fn check(&self) -> Result<(), String> {
        check::amounts([("length", self.0.length())])
    }
}

impl Behaviour for Urge {
    fn wish(&mut self, _: Agent) -> Vec2 {
        self.0
    }
}
