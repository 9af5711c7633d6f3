//! Why a run failed.

use std::fmt;

use engine_core::GameError;

/// Why a game could not run, in words for its player.
///
/// Its `Debug` form is that message too, so returning it from `main` prints plain text and exits
/// with status 1. Any other error becomes one by `.map_err(Error::new)?`.
pub struct Error(String);

impl Error {
    /// An error of the game's own. Name the thing, the cause and the fix.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl From<GameError> for Error {
    fn from(error: GameError) -> Self {
        Self::new(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

#[cfg(feature = "save")]
impl From<engine_save::Error> for Error {
    fn from(error: engine_save::Error) -> Self {
        Self::new(error)
    }
}

#[cfg(feature = "assets")]
impl From<engine_assets::Error> for Error {
    fn from(error: engine_assets::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(target_family = "wasm")]
        crate::browser::loader::keep_report(&self.0);
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
