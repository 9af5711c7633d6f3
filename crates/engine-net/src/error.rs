//! What can go wrong.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that was asked of this crate and could not be done, with its cause and the fix.
///
/// Its `Debug` form is that message too, so returning it from `main` prints plain text.
#[derive(Clone, PartialEq, Eq)]
pub struct NetError(String);

impl NetError {
    /// An error of a transport's or a game's own.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NetError {}

impl From<engine_core::GameError> for NetError {
    fn from(error: engine_core::GameError) -> Self {
        Self::new(error)
    }
}

impl serde::ser::Error for NetError {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for NetError {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

/// Why a client's part in a match is over. Its `Display` form is for the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// The player chose to go.
    Left,
    /// The two programs differ, as this says.
    Mismatch(String),
    /// The server did not accept the player's name or token.
    Refused(String),
    /// The match has all the players that it can take.
    Full,
    /// The server has shut down, or is about to.
    Closed,
    /// The game sent the player away.
    Kicked(String),
    /// The same player has connected again from elsewhere.
    Replaced,
    /// One side broke a limit, or sent what the protocol does not allow.
    Broken(String),
    /// The server could not be reached, or reached again.
    Unreachable(String),
    /// The player came back, but had been removed meanwhile, or the match was over.
    Lapsed,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Left => f.write_str("You have left the match."),
            Self::Mismatch(what) => {
                write!(f, "This game differs from the server's: {what}. Use the same release.")
            }
            Self::Refused(why) => write!(f, "The server refused to let you in: {why}"),
            Self::Full => f.write_str("The match is full. Try again later."),
            Self::Closed => f.write_str("The server has closed. Join another."),
            Self::Kicked(why) => write!(f, "You were removed from the match: {why}"),
            Self::Replaced => f.write_str("You have joined this match again from elsewhere."),
            Self::Broken(why) => write!(f, "The connection was ended: {why}."),
            Self::Unreachable(why) => write!(f, "The server cannot be reached: {why}."),
            Self::Lapsed => f.write_str("You lost your place in the match while you were away."),
        }
    }
}

/// A packet that the protocol does not allow, and what is wrong with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed(pub(crate) &'static str);

impl Malformed {
    pub(crate) fn unless(holds: bool, flaw: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self(flaw)) }
    }
}
