//! Keeps a player's changes to the bindings from run to run.

use engine_core::{Game, GameLoop, Plugin, Rebind};

use super::claims::claim;
use super::messages::{Request, Task};
use crate::store::encode;
use crate::{DocumentStore, Error};

const KEY: &str = "bindings";

/// Stores each [`Rebind`] as the document `"bindings"`, and restores them all at the start.
///
/// It adds no system and no state, so a game hashes the same with it and without.
///
/// ```
/// # use engine_core::*;
/// let bindings = Bindings::new().action("jump", Key::Space);
/// let game = Game::new("Hop").bindings(bindings).plugin(engine_save::KeepBindings);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct KeepBindings;

impl Plugin for KeepBindings {
    fn build(&self, game: Game) -> Game {
        claim(game, KEY, "KeepBindings").attach(Self)
    }
}

/// How far a [`Storage`](crate::Storage) has got with the bindings.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Keeper {
    #[default]
    Unread,
    Read,
    /// To write would lose what could not be read.
    Unreadable,
}

impl Keeper {
    /// Restores the bindings the first time that a game wants them kept. It waits, so that the
    /// first tick has them.
    pub(super) fn open(
        &mut self,
        store: &DocumentStore,
        game_loop: &GameLoop,
    ) -> Result<(), Error> {
        let simulation = game_loop.simulation();
        if *self != Self::Unread || simulation.attached::<KeepBindings>().is_none() {
            return Ok(());
        }
        *self = Self::Unreadable;
        let found = store.clone().version(simulation.identity().version).read(KEY)?;
        found.value.into_iter().for_each(|saved| game_loop.handle().rebind(Rebind::restore(saved)));
        *self = Self::Read;
        Ok(())
    }

    /// The write that is due, if the player has changed a binding.
    pub(super) fn request(self, game_loop: &GameLoop) -> Option<Request> {
        let saved = (self == Self::Read).then(|| game_loop.handle().take_rebound())??;
        Some(Request { key: KEY.into(), task: Task::Write(encode(KEY, &saved)) })
    }
}
