//! A character that a client moves ahead of its server.

use engine_core::{Entity, World};
use serde::{Deserialize, Serialize};

use super::{Character, CharacterError, step_character};
use crate::Space;

/// Marks a character that has had its whole turn, until the plugin has passed it over.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Moved;

/// Takes a character's one step of this tick, for prediction. The plugin then neither moves it nor
/// changes its [`Character`], so a client that runs no physics gets the server's very bits.
///
/// Only what stands still or is kinematic stops it: neither dynamic bodies nor other characters.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// fn walk(world: &mut World, hero: Entity, input: &Input, dt: f32) -> Result<(), CharacterError> {
///     world.get_mut::<TopDown>(hero).into_iter().for_each(|it| it.run(input.stick("move")));
///     predict_character(world, hero, dt)
/// }
/// ```
///
/// # Errors
/// As [`step_character`].
pub fn predict_character(world: &mut World, entity: Entity, dt: f32) -> Result<(), CharacterError> {
    let space = Space::for_characters(world, false);
    step_character(world, entity, &space, dt)?;
    if dt > 0.0 {
        world.get_mut::<Character>(entity).into_iter().for_each(Character::hand_over);
        world.insert(entity, Moved);
    }
    Ok(())
}
