//! The character of three dimensions.

use engine_core::Vec3;
use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::error::Cause;
use super::solids::Hull;
use super::state::{Rules, State, character_methods, check_each};
use super::walk::{self, Motion, Outline};
use super::{Block, CharacterError, Touching3};
use crate::limits::{self, OutOfRange};

/// An axis-aligned box that walks among [`Block`]s, in metres, with y up. It follows the rules of a
/// [`Character`](crate::Character), and the game calls its [`step`](Self::step).
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let level = [Block::new(vec3(0.0, -0.5, 0.0), vec3(40.0, 1.0, 40.0))];
/// let (mut hero, mut motor) = (Character3::new(vec3(0.6, 1.8, 0.6)), Platformer::in_meters());
/// let (mut position, mut velocity, dt) = (vec3(0.0, 3.0, 0.0), Vec3::ZERO, 1.0 / 60.0);
/// for _ in 0..60 {
///     motor.run3(vec3(0.0, 0.0, -1.0));
///     motor.drive3(&mut hero, &mut velocity, dt)?;
///     hero.step(&mut position, &mut velocity, &level, dt)?;
/// }
/// assert!(hero.is_grounded() && (position.y - 0.9).abs() < 1e-4 && position.z < -4.0);
/// # Ok::<(), CharacterError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[must_use = "each setting returns the character with that change"]
pub struct Character3 {
    size: Vec3,
    step_height: f32,
    snap: f32,
    corner_nudge: f32,
    pub(super) floating: bool,
    pub(super) state: State<Vec3, usize>,
}

impl Default for Character3 {
    /// The size of a person: 0.6 m wide and 1.8 m tall.
    fn default() -> Self {
        Self::new(Vec3::new(0.6, 1.8, 0.6))
    }
}

impl Character3 {
    /// A box of this full size around its position, which steps up and snaps down by 0.3 m, and is
    /// nudged round a corner by 0.1 m.
    pub fn new(size: Vec3) -> Self {
        Self {
            size,
            step_height: 0.3,
            snap: 0.3,
            corner_nudge: 0.1,
            floating: false,
            state: State::default(),
        }
    }

    /// Sets its size, to crouch for one. The centre stays where it is.
    pub const fn size(self, size: Vec3) -> Self {
        Self { size, ..self }
    }

    character_methods!(Touching3);

    /// Moves by `velocity` for `dt` seconds, and takes from it what the blocks stop. The result
    /// depends on the arguments alone. Every block is looked at, so pass those that are near.
    ///
    /// # Errors
    /// If a number is out of range or NaN.
    pub fn step(
        &mut self,
        position: &mut Vec3,
        velocity: &mut Vec3,
        blocks: &[Block],
        dt: f32,
    ) -> Result<(), CharacterError> {
        self.check()?;
        for (index, block) in blocks.iter().enumerate() {
            block.check().map_err(|error| CharacterError(Cause::Solid("block", index, error)))?;
        }
        // A block has no slope.
        let rules = Rules::new(self.step_height, 0.0, self.snap, self.corner_nudge, self.floating);
        let hull = Hull { half: self.size * 0.5, radius: 0.0 };
        let (outline, motion) =
            (Outline { hull, offset: Vec3::ZERO }, Motion { position, velocity, dt });
        Ok(walk::step(rules, outline, &mut self.state, motion, &Blocks { blocks, dt })?)
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        check_each(limits::LENGTH, "a part of the size", self.size)?;
        self.check_shared()
    }
}
