//! Why terrain was refused.

use std::fmt;

/// Why a chain, a curve or a grid could not be made, or a tile could not be set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TerrainError(String);

impl TerrainError {
    /// `thing` is what was refused, such as "the curve".
    pub(super) fn new(thing: &str, cause: impl fmt::Display) -> Self {
        Self(format!("{thing} was refused: {cause}"))
    }
}

impl fmt::Display for TerrainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TerrainError {}
