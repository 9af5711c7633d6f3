//! A game that comes back as it was left.

use engine_core::{Game, Plugin};

use super::claims::claim;
use crate::Slot;
use crate::store::key;

/// Has the host load a [`Slot`] before the first tick, and save to it every minute and at exit.
/// [`Slot::save`] saves at any other moment. The state that a panic leaves is never saved, and a
/// save that another run has left in the slot is set aside before it is replaced.
///
/// ```
/// # use engine_core::Game;
/// # use engine_save::{Autosave, Slot};
/// let game = Game::new("Garden").plugin(Autosave::new(Slot::new("garden")).every(30.0));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Autosave {
    pub(super) key: String,
    pub(super) seconds: f32,
}

impl Autosave {
    /// Keeps the game in this slot.
    pub fn new(slot: Slot<'_>) -> Self {
        Self { key: slot.key.into(), seconds: 60.0 }
    }

    /// Sets the seconds from one save of the slot to the next. They are counted in ticks, whatever
    /// the time's scale. With `f32::INFINITY` it is saved only at exit and when asked.
    pub fn every(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }
}

impl Plugin for Autosave {
    fn build(&self, game: Game) -> Game {
        let seconds = self.seconds;
        match key::stem(&self.key) {
            Err(error) => game.refuse(format_args!("cannot autosave: {error}")),
            Ok(_) if seconds > 0.0 => claim(game, &self.key, "Autosave").attach(self.clone()),
            Ok(_) => game.refuse(format_args!(
                "a game cannot autosave every {seconds} seconds. Give it a time above zero."
            )),
        }
    }
}
