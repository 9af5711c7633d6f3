//! What tells one game, and one run of it, from another.

use serde::{Deserialize, Serialize};

use crate::hash::StateHasher;
use crate::{Name, UVec2, uvec2};

/// The settings of a [`Game`](crate::Game) that decide how it plays. Two runs that agree on these,
/// on their code and on their inputs, agree on everything.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// The game's name.
    pub name: String,
    /// See [`Game::version`](crate::Game::version).
    pub version: u32,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The seed of the random numbers.
    pub seed: u64,
    /// The size of the screen at the start.
    pub screen: UVec2,
    /// A hash of each prefab pack and other [content](crate::Game::content), sorted by name.
    pub content: Vec<(Name, u64)>,
}

impl Identity {
    pub(super) fn new(name: String) -> Self {
        Self { name, version: 1, tick_rate: 60, seed: 0, screen: uvec2(800, 600), content: vec![] }
    }

    /// Data under a name that is already there adds to that name's hash.
    pub(crate) fn add_content(&mut self, name: Name, data: &(impl Serialize + ?Sized)) {
        let place = self.content.binary_search_by(|(other, _)| other.cmp(&name));
        let place = place.unwrap_or_else(|place| {
            self.content.insert(place, (name, 0));
            place
        });
        let mut hasher = StateHasher::default();
        hasher.add(&(self.content[place].1, data));
        self.content[place].1 = hasher.finish();
    }
}
