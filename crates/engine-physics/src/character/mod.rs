//! The character controller.

use engine_core::{Ctx, Game, Vec2, World};
use serde::{Deserialize, Serialize};

/// An entity that walks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Character {
    moved: Vec2,
}

impl Character {
    /// How far its `Position` was moved in this tick.
    pub(crate) fn moved(&self) -> Vec2 {
        self.moved
    }
}

/// Names and checks the components.
pub(crate) fn register(game: Game) -> Game {
    game.register::<Character>("engine.character").simulation_only::<Character>()
}

/// Moves every character. The step calls it first, in a tick that is not frozen.
pub(crate) fn run(world: &mut World, _: &mut Ctx) {
    world.query::<&mut Character>().for_each(|character| character.moved = Vec2::ZERO);
}
