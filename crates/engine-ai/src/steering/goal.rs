//! The behaviours that go towards something, or away from it.

use engine_core::{Entity, Position, Vec2, Velocity};
use serde::{Deserialize, Serialize};

use super::wishes::{Agent, Behaviour, Checked, one, weighted};
use super::{Steering, facing};
use crate::check;

/// A point, or an entity. Either converts into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// Nothing.
    #[default]
    None,
    /// A point of the world.
    Point(Vec2),
    /// An entity's `Position`. While it has none, or is gone, this is nothing.
    Entity(Entity),
}

impl From<Vec2> for Goal {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for Goal {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl Goal {
    pub(super) fn check(self) -> Result<(), String> {
        match self {
            Self::Point(point) if !point.is_finite() => {
                Err(format!("the target is {point}, and must be finite."))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn place(self, position_of: impl Fn(Entity) -> Option<Vec2>) -> Option<Vec2> {
        match self {
            Self::None => None,
            Self::Point(point) => Some(point),
            Self::Entity(entity) => position_of(entity),
        }
    }
}

impl Agent<'_> {
    fn offset(&self, target: Goal) -> Option<Vec2> {
        Some(target.place(|entity| Some(self.world.get::<Position>(entity)?.0))? - self.at)
    }

    fn velocity_of(&self, target: Goal) -> Vec2 {
        let Goal::Entity(entity) = target else { return Vec2::ZERO };
        self.world.get::<Velocity>(entity).map_or(Vec2::ZERO, |it| it.0)
    }

    /// To where a target will be when this agent can be there, but at most `lead` seconds on.
    fn offset_ahead(&self, target: Goal, lead: f32) -> Option<Vec2> {
        let (offset, velocity) = (self.offset(target)?, self.velocity_of(target));
        // They meet when |offset + velocity·t| = speed·t. This form of the first root holds for equal
        // speeds too. With none, the target is getting away, and is aimed at as if it took its time.
        let (speed, away) = (self.steering.speed, offset.dot(velocity));
        let gap = offset.length_squared();
        let closing =
            (away * away + gap * (speed * speed - velocity.length_squared())).sqrt() - away;
        let time = if closing > 0.0 { gap / closing } else { gap.sqrt() / speed };
        Some(offset + velocity * time.min(lead))
    }

    /// The wish that takes it to a point. It eases off over `slowing`, and can stop `beyond` the point.
    pub(super) fn approach(&self, offset: Vec2, slowing: f32, beyond: f32) -> Vec2 {
        let (Steering { speed, turn_rate, acceleration, .. }, distance) =
            (*self.steering, offset.length());
        if distance < ARRIVED {
            return Vec2::ZERO;
        }
        let (way, room) = (offset / distance, distance + beyond);
        // Braking with less than all that it has leaves room for the tick that it reacts late by.
        let braking = acceleration.map_or(speed, |most| (1.2 * most * room).sqrt());
        // The circle that leads to the point has a radius of distance / 2 sin(angle). Any faster
        // than half of what that allows, and it may go round the point for ever.
        let turning =
            turn_rate * distance / (4.0 * facing(self.heading).perp_dot(way).abs()).max(1e-6);
        let most = braking.min(turning).min(room / self.dt);
        way * (room / slowing.abs()).sqrt().min(most / speed).min(1.0)
    }

    /// Away from a threat whose place is at `now`, and that will be at `soon`.
    fn escape(&self, now: Vec2, soon: Vec2, range: f32) -> Vec2 {
        // It fades over the last fifth, or an agent at the edge would start and stop each tick.
        let alarm = (5.0 * (range - now.length()) / range).clamp(0.0, 1.0);
        (-soon).try_normalize().unwrap_or_else(|| facing(self.heading)) * alarm
    }
}

/// Nearer than this, in pixels, an agent has arrived.
const ARRIVED: f32 = 0.05;

macro_rules! behaviours {
    ($(
        $(#[$doc:meta])*
        $Name:ident { $($(#[$field_doc:meta])* $field:ident)? }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        #[must_use]
        pub struct $Name {
            /// While it is nothing, this wishes for nothing.
            #[serde(default)]
            pub target: Goal,
            $($(#[$field_doc])* pub $field: f32,)?
            /// See [`weight`](Self::weight()).
            #[serde(default = "one")]
            pub weight: f32,
        }

        impl $Name {
            /// With a weight of 1.
            pub fn new(target: impl Into<Goal> $(, $field: f32)?) -> Self {
                Self { target: target.into(), $($field,)? weight: 1.0 }
            }
        }

        impl Checked for $Name {
            fn check(&self) -> Result<(), String> {
                check::amounts([("weight", self.weight) $(, (stringify!($field), self.$field))?])?;
                self.target.check()
            }
        }

        weighted!($Name);
    )*};
}

behaviours! {
    /// Goes straight for a target, at full speed.
    Seek {}

    /// Goes to a target, and stops on it.
    ///
    /// ```
    /// # use engine_ai::*;
    /// # use engine_core::*;
    /// # let mut world = World::new();
    /// world.spawn((Position(Vec2::ZERO), Steering::new(120.0, 8.0), Arrive::new(vec2(300.0, 80.0), 40.0)));
    /// ```
    Arrive {
        /// How far from the target it begins to slow down. It begins sooner if its acceleration needs that.
        slowing
    }

    /// Runs from a target while that is near.
    Flee {
        /// Further off than this it is calm.
        range
    }

    /// Heads a target off, by its `Velocity`.
    Pursue {
        /// The most seconds that it looks ahead.
        lead
    }

    /// Gets out of the way of a target, by its `Velocity`, while that is near.
    Evade {
        /// Further off than this it is calm.
        range
    }
}

impl Behaviour for Seek {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        agent.offset(self.target).unwrap_or_default().normalize_or_zero() * self.weight
    }
}

impl Behaviour for Arrive {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        agent.approach(agent.offset(self.target).unwrap_or_default(), self.slowing, 0.0)
            * self.weight
    }
}

impl Behaviour for Flee {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        agent
            .offset(self.target)
            .map_or(Vec2::ZERO, |it| agent.escape(it, it, self.range) * self.weight)
    }
}

impl Behaviour for Pursue {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        agent.offset_ahead(self.target, self.lead).unwrap_or_default().normalize_or_zero()
            * self.weight
    }
}

impl Behaviour for Evade {
    fn wish(&mut self, agent: Agent) -> Vec2 {
        let Some(now) = agent.offset(self.target) else { return Vec2::ZERO };
        // The faster it comes, the less use running is, and the more it steps out of its line instead.
        let (line, speed) = agent.velocity_of(self.target).normalize_and_length();
        let share = if speed > 0.0 { speed / (speed + agent.steering.speed) } else { 0.0 };
        let side = line.perp() * if line.perp_dot(now) > 0.0 { 1.0 } else { -1.0 };
        let soon = now + (line + side) * (-now.dot(line)).max(0.0) * share;
        agent.escape(now, soon, self.range) * self.weight
    }
}
