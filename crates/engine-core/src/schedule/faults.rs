//! Problems that the game survives, each reported once.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

/// A problem that the game survived, such as a missing image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    tick: u64,
    message: String,
}

impl Fault {
    /// The tick in or after which it first happened.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// Collects problems for the host to show. It is not part of the state.
#[derive(Debug, Default)]
pub struct Faults {
    pub(crate) tick: u64,
    seen: BTreeSet<String>,
    fresh: Vec<Fault>,
    text: String,
}

impl Faults {
    /// The most different messages that one game reports.
    pub const MAX: usize = 256;

    /// Reports a problem, unless these same words were reported before. Name the thing, the cause
    /// and the fix.
    pub fn report(&mut self, message: impl Display) {
        if self.seen.len() > Self::MAX {
            return;
        }
        self.text.clear();
        // Writing to a string fails only if `message` does, and then the part written is kept.
        _ = write!(self.text, "{message}");
        if self.seen.contains(&self.text) {
            return;
        }
        if self.seen.len() == Self::MAX {
            self.text = format!("{} problems have been reported, and no more will be.", Self::MAX);
        }
        self.seen.insert(self.text.clone());
        self.fresh.push(Fault { tick: self.tick, message: self.text.clone() });
    }

    pub(crate) fn take(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.fresh)
    }

    /// Takes over what the game before this one had yet to hand out.
    pub(crate) fn inherit(&mut self, older: &mut Self) {
        self.fresh.splice(..0, older.take());
    }
}
