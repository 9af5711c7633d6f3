//! Matches inside one process.

mod link;
mod virtual_match;

pub use link::{Conditions, Impairments, Link};
pub use virtual_match::Match;
