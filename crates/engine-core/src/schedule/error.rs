//! Why a game cannot start.

use std::fmt;

use crate::{Game, PrefabError, Screen, UVec2, WorldError};

/// A setting of a [`Game`] that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameError {
    /// Zero, or above [`Game::MAX_TICK_RATE`].
    TickRate(u32),
    /// A side is zero, or above [`Screen::MAX_SIDE`].
    ScreenSize(UVec2),
    /// The world refused its capacity.
    World(WorldError),
    /// The plugin of this type was added twice.
    DuplicatePlugin(&'static str),
    /// The prefab packs have these mistakes.
    Prefabs(PrefabError),
    /// The reason given to [`Game::refuse`].
    Refused(String),
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TickRate(rate) => write!(
                f,
                "a game cannot have a tick rate of {rate}. Give it 1 to {} ticks a second.",
                Game::MAX_TICK_RATE
            ),
            Self::ScreenSize(UVec2 { x, y }) => write!(
                f,
                "the screen cannot be {x}×{y}. Each side must be from 1 to {}.",
                Screen::MAX_SIDE
            ),
            Self::World(error) => error.fmt(f),
            Self::DuplicatePlugin(name) => write!(
                f,
                "the plugin `{name}` was added twice, so its systems would run twice. Add it once."
            ),
            Self::Prefabs(error) => error.fmt(f),
            Self::Refused(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for GameError {}
