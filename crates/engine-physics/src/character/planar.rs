//! The character of two dimensions.

use engine_core::{Entity, Vec2};
use serde::{Deserialize, Serialize};

use super::bodies::{Nearby, Pusher};
use super::error::Cause;
use super::pieces::{Level, Pieces};
use super::solids::{Hull, Vector};
use super::state::{Rules, State, character_methods, check_each};
use super::walk::{self, Motion, Outline};
use super::{Barrier, CharacterError, Touching};
use crate::limits::{self, OutOfRange};
use crate::{Collider, Space};

/// Makes an entity with a `Position` and a [`Collider`] walk: it moves by its `Velocity`, slides
/// along walls, climbs steps and slopes, and rides platforms. It needs no [`Body`](crate::Body).
///
/// A [`Platformer`](crate::Platformer) or a [`TopDown`](crate::TopDown) beside it sets the velocity
/// from the player's input. Without one the game does, gravity included.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// # let mut simulation = Simulation::new(Game::new("Walk").plugin(Physics::default()))?;
/// # let world = simulation.world_mut();
/// world.spawn((Position(vec2(0.0, 110.0)), Collider::rect(vec2(400.0, 20.0))));
/// let outline = Collider::rect(vec2(12.0, 24.0));
/// let hero = world.spawn((Position::default(), outline, Character::default(), Platformer::default()));
/// simulation.run(60);
/// assert!(simulation.world().get::<Character>(hero).unwrap().is_grounded());
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use = "each setting returns the character with that change"]
pub struct Character {
    step_height: f32,
    max_slope: f32,
    snap: f32,
    corner_nudge: f32,
    pub(super) floating: bool,
    pub(super) solid_bodies: bool,
    pub(super) manual: bool,
    pub(super) state: State<Vec2, Entity>,
    /// How far its steps have taken it since the solver last looked, and what the solver then saw.
    unseen: Vec2,
    moved: Vec2,
}

impl Default for Character {
    /// It steps up and snaps down by 4 pixels, is nudged round a corner by 3, and walks on slopes
    /// of up to 50°.
    fn default() -> Self {
        Self {
            step_height: 4.0,
            max_slope: 50_f32.to_radians(),
            snap: 4.0,
            corner_nudge: 3.0,
            floating: false,
            solid_bodies: false,
            manual: false,
            state: State::default(),
            unseen: Vec2::ZERO,
            moved: Vec2::ZERO,
        }
    }
}

impl Character {
    /// Sets the steepest slope that it can stand on and walk up, in radians, up to 1.5.
    pub const fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Makes dynamic bodies solid to it: it stands on a crate, pushes one at its own speed, and is
    /// stopped by one that cannot give way. Its steps then depend on the solver, which prediction
    /// does not re-run.
    pub const fn solid_bodies(self, solid_bodies: bool) -> Self {
        Self { solid_bodies, ..self }
    }

    /// Has the plugin leave its steps to the game: see [`step_character`](crate::step_character).
    pub const fn manual(self, manual: bool) -> Self {
        Self { manual, ..self }
    }

    character_methods!(Touching);

    /// Moves by `velocity` for `dt` seconds, and takes from it what the solids stop. Kinematic
    /// bodies are taken to be where `space` has them, and about to move for the same time.
    ///
    /// The result depends on the arguments alone. The geometry is a concrete type that holds only
    /// our own colliders and terrain, so nothing that a step does can reach Rapier or the world:
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_physics::*;
    /// # let (world, mut hero, outline) = (World::new(), Character::default(), Collider::circle(8.0));
    /// # let (mut at, mut velocity) = (Vec2::ZERO, Vec2::ZERO);
    /// hero.step(&mut at, &mut velocity, &outline, &Space::of(&world), 0.02).unwrap();
    /// ```
    /// ```compile_fail,E0308
    /// # use engine_core::*;
    /// # use engine_physics::*;
    /// # let (world, mut hero, outline) = (World::new(), Character::default(), Collider::circle(8.0));
    /// # let (mut at, mut velocity) = (Vec2::ZERO, Vec2::ZERO);
    /// hero.step(&mut at, &mut velocity, &outline, &world, 0.02).unwrap();
    /// ```
    ///
    /// # Errors
    /// If a number is out of range or NaN.
    pub fn step(
        &mut self,
        position: &mut Vec2,
        velocity: &mut Vec2,
        collider: &Collider,
        space: &Space,
        dt: f32,
    ) -> Result<(), CharacterError> {
        self.step_in(Level::Space(space), collider, Motion { position, velocity, dt })
    }

    /// The same [`step`](Self::step) with no world. Every [`Barrier`] is looked at.
    ///
    /// # Errors
    /// If a number is out of range or NaN.
    pub fn step_among(
        &mut self,
        position: &mut Vec2,
        velocity: &mut Vec2,
        collider: &Collider,
        barriers: &[Barrier],
        dt: f32,
    ) -> Result<(), CharacterError> {
        for (index, barrier) in barriers.iter().enumerate() {
            let refuse = |error| CharacterError(Cause::Solid("barrier", index, error));
            barrier.check().map_err(refuse)?;
        }
        self.step_in(Level::Barriers(barriers), collider, Motion { position, velocity, dt })
    }

    fn step_in(
        &mut self,
        level: Level,
        collider: &Collider,
        Motion { position, velocity, dt }: Motion<Vec2>,
    ) -> Result<(), CharacterError> {
        self.check()?;
        collider.check()?;
        let rules = Rules::new(
            self.step_height,
            self.max_slope,
            self.snap,
            self.corner_nudge,
            self.floating,
        );
        let shape = collider.placed(Vec2::ZERO, 0.0);
        let half = if shape.radius > 0.0 { Vec2::ZERO } else { collider.size() * 0.5 };
        let outline = Outline {
            hull: Hull { half: half.extend(0.0), radius: shape.radius },
            offset: shape.min.midpoint(shape.max).lift(),
        };
        let (start, surface) = (*position, collider.surface());
        let bodies = match level {
            Level::Space(space) if self.solid_bodies => {
                check_each(limits::COORDINATE, "a part of its position", start)?;
                walk::check_pace(*velocity, dt)?;
                let carry = self.state.ground.map_or(self.state.drift, |ground| ground.velocity);
                // A slope lengthens a move.
                let reach = 2.0 * (velocity.length() + carry.length()) * dt + 1.0;
                let (shape, is_grounded) = (collider.placed(start, 0.0), self.is_grounded());
                Some(Nearby::find(space, &Pusher { shape, surface, rules, is_grounded, reach }))
            }
            _ => None,
        };
        let pieces = Pieces { level, surface, bodies: bodies.as_ref(), dt };
        walk::step(rules, outline, &mut self.state, Motion { position, velocity, dt }, &pieces)?;
        self.unseen = (self.unseen + (*position - start)).map(|x| limits::COORDINATE.clamp(x));
        Ok(())
    }

    /// How far its `Position` was moved in this tick.
    pub(crate) fn moved(&self) -> Vec2 {
        self.moved
    }

    /// Passes its steps since the last call on to [`moved`](Self::moved).
    pub(super) fn hand_over(&mut self) {
        self.moved = std::mem::take(&mut self.unseen);
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        limits::SLOPE.check("the steepest slope, in radians,", self.max_slope)?;
        check_each(limits::COORDINATE, "a part of its last move", self.unseen)?;
        check_each(limits::COORDINATE, "a part of its last move", self.moved)?;
        self.check_shared()
    }
}
