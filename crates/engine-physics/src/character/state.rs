//! The settings and the memory that characters have in both 2D and 3D.

use engine_core::{Vec3, math};
use serde::{Deserialize, Serialize};

use super::solids::Vector;
use crate::limits::{self, Limit, OutOfRange};

/// A surface that was touched, in either number of dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Touch<V, Id> {
    pub(super) other: Id,
    pub(super) normal: V,
    pub(super) velocity: V,
    pub(super) one_way: bool,
}

/// What one step leaves for the game and for the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "V: Default + Deserialize<'de>, Id: Deserialize<'de>"))]
pub(super) struct State<V, Id> {
    pub(super) ground: Option<Touch<V, Id>>,
    pub(super) wall: Option<Touch<V, Id>>,
    pub(super) ceiling: Option<Touch<V, Id>>,
    /// The horizontal velocity of the platform that it left, which carries it until it lands.
    pub(super) drift: V,
    pub(super) crushed: bool,
    /// Whether it is to drop through its ground in the next step.
    pub(super) dropping: bool,
}

impl<V: Default, Id> Default for State<V, Id> {
    fn default() -> Self {
        let drift = V::default();
        Self { ground: None, wall: None, ceiling: None, drift, crushed: false, dropping: false }
    }
}

impl<V: Vector, Id: Copy> State<V, Id> {
    pub(super) fn convert<W: Vector>(&self) -> State<W, Id> {
        let vector = |vector: V| W::lower(vector.lift());
        let touching = |Touch { other, normal, velocity, one_way }| Touch {
            other,
            normal: vector(normal),
            velocity: vector(velocity),
            one_way,
        };
        State {
            ground: self.ground.map(touching),
            wall: self.wall.map(touching),
            ceiling: self.ceiling.map(touching),
            drift: vector(self.drift),
            crushed: self.crushed,
            dropping: self.dropping,
        }
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        check_each(limits::SPEED, "a part of the drift", self.drift)?;
        [self.ground, self.wall, self.ceiling].into_iter().flatten().try_for_each(|touching| {
            check_each(limits::NORMAL, "a part of a surface's normal", touching.normal)?;
            check_each(limits::SPEED, "a part of a surface's velocity", touching.velocity)
        })
    }
}

/// Checks each coordinate of a vector.
pub(super) fn check_each(
    limit: Limit,
    what: &'static str,
    vector: impl Vector,
) -> Result<(), OutOfRange> {
    vector.coordinates().into_iter().try_for_each(|value| limit.check(what, value))
}

/// The settings, as a step uses them.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) step_height: f32,
    pub(super) snap: f32,
    pub(super) corner_nudge: f32,
    pub(super) floating: bool,
    /// The cosine of the steepest walkable slope, less what rounding can take off a normal.
    upright: f32,
}

impl Rules {
    pub(super) fn new(
        step_height: f32,
        max_slope: f32,
        snap: f32,
        corner_nudge: f32,
        floating: bool,
    ) -> Self {
        Self { step_height, snap, corner_nudge, floating, upright: math::cos(max_slope) - 1e-4 }
    }

    pub(super) fn is_floor(&self, normal: Vec3) -> bool {
        !self.floating && normal.y >= self.upright
    }

    pub(super) fn is_ceiling(&self, normal: Vec3) -> bool {
        self.is_floor(-normal)
    }

    /// The rise over the run of the steepest walkable slope.
    pub(super) fn gradient(&self) -> f32 {
        (1.0 - self.upright * self.upright).sqrt() / self.upright
    }
}

/// The methods of a type with the fields `step_height`, `snap`, `corner_nudge`, `floating` and `state`.
macro_rules! character_methods {
    ($Touching:ty) => {
        /// Sets the height of the tallest step that it walks up without jumping.
        pub const fn step_height(self, step_height: f32) -> Self {
            Self { step_height, ..self }
        }

        /// Sets how far down it reaches to stay on the ground, as on a staircase. It follows a
        /// walkable slope at any speed. With 0 it does neither, and flies off each crest.
        pub const fn snap(self, snap: f32) -> Self {
            Self { snap, ..self }
        }

        /// Sets how far aside it is moved to clear the corner of a ceiling that it jumps into, and
        /// so keep its jump. A circle needs none: it slides past.
        pub const fn corner_nudge(self, corner_nudge: f32) -> Self {
            Self { corner_nudge, ..self }
        }

        /// Gives it no up or down, to swim, to fly or to be seen from above: every surface is a
        /// wall. A motor sets this as it needs.
        pub const fn floating(self, floating: bool) -> Self {
            Self { floating, ..self }
        }

        /// Whether it is standing on something.
        pub const fn is_grounded(&self) -> bool {
            self.state.ground.is_some()
        }

        /// What it is standing on.
        pub fn ground(&self) -> Option<$Touching> {
            self.state.ground.map(<$Touching>::new)
        }

        /// The wall, or the slope too steep to walk on, that it last ran into or was pushed by in
        /// its last step. To stand beside one is not enough.
        pub fn wall(&self) -> Option<$Touching> {
            self.state.wall.map(<$Touching>::new)
        }

        /// The ceiling that it hit in its last step.
        pub fn ceiling(&self) -> Option<$Touching> {
            self.state.ceiling.map(<$Touching>::new)
        }

        /// Whether there was no room for it in its last step, so that something solid is inside it
        /// or went through it. It is never squeezed through a wall: the game decides its fate.
        pub const fn is_crushed(&self) -> bool {
            self.state.crushed
        }

        /// Has it fall through in its next step, if it is standing on a one-way platform.
        pub const fn drop_through(&mut self) {
            self.state.dropping = true;
        }

        /// Forgets what it touched and the speed that a platform gave it, as after a teleport.
        pub fn reset(&mut self) {
            self.state = Default::default();
        }

        fn check_shared(&self) -> Result<(), $crate::limits::OutOfRange> {
            $crate::limits::DISTANCE.check("the step height", self.step_height)?;
            $crate::limits::DISTANCE.check("the snap", self.snap)?;
            $crate::limits::DISTANCE.check("the corner nudge", self.corner_nudge)?;
            self.state.check()
        }
    };
}

pub(super) use character_methods;
