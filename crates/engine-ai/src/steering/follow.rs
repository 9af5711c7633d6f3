//! The behaviours that follow a way which has been found.

use engine_core::{Entity, Vec2};
use serde::{Deserialize, Serialize};

use super::wishes::{Agent, Behaviour, Checked, one, weighted};
use crate::{FlowField, check};

/// Goes from point to point, and stops at the last or goes round again.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// # let mut world = World::new();
/// let beat = FollowPath::new([vec2(0.0, 0.0), vec2(200.0, 0.0), vec2(200.0, 90.0)]).looping();
/// world.spawn((Position(Vec2::ZERO), Steering::new(60.0, 5.0), beat));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct FollowPath {
    /// Where it goes.
    pub points: Vec<Vec2>,
    /// The place among them of the one that it is heading for.
    #[serde(default)]
    pub next: u32,
    /// How near it has to come to a point. More cuts corners. With none it is what the agent covers
    /// in 0.03 seconds, up to 4. It widens up to eightfold while a crowd keeps the agent from a point.
    #[serde(default)]
    pub reach: Option<f32>,
    /// Whether the first point follows the last.
    #[serde(default)]
    pub is_looping: bool,
    /// See [`weight`](Self::weight()).
    #[serde(default = "one")]
    pub weight: f32,
    /// The nearest that it has come to the next point, and the seconds since.
    #[serde(default)]
    held: Option<(f32, f32)>,
}

impl FollowPath {
    /// From a [`Path`](crate::Path), or any points.
    pub fn new(points: impl Into<Vec<Vec2>>) -> Self {
        Self {
            points: points.into(),
            next: 0,
            reach: None,
            is_looping: false,
            weight: 1.0,
            held: None,
        }
    }

    /// Sets [`is_looping`](Self::is_looping).
    pub fn looping(self) -> Self {
        Self { is_looping: true, ..self }
    }

    /// Sets [`reach`](Self#structfield.reach).
    pub fn reach(self, reach: f32) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// Whether it has reached its last point, or has none.
    pub fn is_finished(&self) -> bool {
        self.next as usize >= self.points.len()
    }
}

impl Checked for FollowPath {
    fn check(&self) -> Result<(), String> {
        check::amounts([("reach", self.reach.unwrap_or(0.0)), ("weight", self.weight)])?;
        let wrong = self.points.iter().find(|point| !point.is_finite());
        wrong.map_or(Ok(()), |point| Err(format!("a point is {point}, and must be finite.")))
    }
}

impl Behaviour for FollowPath {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        let (count, Some(&last)) = (self.points.len(), self.points.last()) else {
            return Vec2::ZERO;
        };
        // One that is fast could else step over a point.
        let speed = agent.steering.speed;
        let reach =
            self.reach.unwrap_or((0.03 * speed).min(4.0)).max(0.6 * speed * agent.dt).max(0.1);
        for _ in 0..count {
            let Some(point) = self.points.get(self.next as usize) else { break };
            let distance = point.distance(agent.at);
            let (nearest, waited) =
                self.held.filter(|it| it.0 - 0.1 * reach < distance).unwrap_or((distance, 0.0));
            // Half a second is allowed for turning.
            if distance > reach * (8.0 * (waited - 0.5)).clamp(1.0, 8.0) {
                self.held = Some((nearest, waited + agent.dt)).filter(|it| it.0.is_finite());
                break;
            }
            (self.next, self.held) = (self.next + 1, None);
            if self.is_looping && self.is_finished() {
                self.next = 0;
            }
        }
        let point = self.points.get(self.next as usize).copied().unwrap_or(last);
        let is_last = !self.is_looping && self.next as usize + 1 >= count;
        // With a limit on its acceleration it slows for corners, or it would skid past them.
        let [slowing, beyond] = if is_last { [2.0 * reach, 0.0] } else { [0.0, 2.0 * reach] };
        agent.approach(point - agent.at, slowing, beyond) * self.weight
    }
}

/// Goes where a [`FlowField`] leads. Where it leads nowhere, this wishes to stand still.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct FollowFlow {
    /// The entity that has the field as a component. With none, as by default, it is the resource.
    pub field: Option<Entity>,
    /// See [`weight`](Self::weight()).
    pub weight: f32,
}

impl FollowFlow {
    /// Follows the field that an entity has, so that each team can have its own.
    pub const fn of(field: Entity) -> Self {
        Self { field: Some(field), weight: 1.0 }
    }
}

impl Default for FollowFlow {
    fn default() -> Self {
        Self { field: None, weight: 1.0 }
    }
}

impl Checked for FollowFlow {
    fn check(&self) -> Result<(), String> {
        check::amounts([("weight", self.weight)])
    }
}

impl Behaviour for FollowFlow {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        let field = match self.field {
            Some(entity) => agent.world.get::<FlowField>(entity),
            None => agent.world.get_resource(),
        };
        let wish = field.and_then(|field| match field.goal_at(agent.at) {
            Some((goal, cell_size)) => Some(agent.approach(goal - agent.at, 0.5 * cell_size, 0.0)),
            None => field.direction(agent.at),
        });
        wish.unwrap_or_default() * self.weight
    }
}

weighted!(FollowPath, FollowFlow);
