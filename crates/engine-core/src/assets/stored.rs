//! The table as a record holds it.

use super::{is_secret, stray};
use crate::{AssetId, AssetState, AssetTable, Name};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StoredAssets {
    pub(crate) states: Vec<(Name, AssetState)>,
    /// A scope, or `None` for the game, and an asset that it holds. The game also holds each asset
    /// that is not here. One that has no state is only shown.
    pub(crate) holds: Vec<(Option<Name>, Name)>,
    /// Those of atlases and maps, which are loaded through them.
    pub(crate) images: Vec<Name>,
}

impl AssetTable {
    pub(crate) fn store(&self) -> StoredAssets {
        let mut stored = StoredAssets::default();
        for entry in &self.entries {
            stored.states.push((entry.name.clone(), entry.state));
            if entry.kept && entry.scopes > 0 {
                stored.holds.push((None, entry.name.clone()));
            }
        }
        for (scope, id) in &self.holds {
            stored.holds.extend(self.entry(*id).map(|it| (Some(scope.clone()), it.name.clone())));
        }
        // Without this, a load would take them for the scope's alone.
        let shared = self.shown.0.iter().filter(|(id, _)| self.scoped_name(*id).is_some());
        let shared = shared.filter(|(id, _)| self.entry(*id).is_none());
        stored.holds.extend(shared.map(|(_, name)| (None, name.clone())));
        stored.images.extend(self.images.0.iter().map(|(_, name)| name.clone()));
        stored.states.retain(|(name, _)| !is_secret(name));
        stored.holds.retain(|(_, name)| !is_secret(name));
        stored.images.retain(|name| !is_secret(name));
        stored
    }

    /// The table that takes this one's place. It has the content that this one has, and a loader
    /// brings the rest. Of two states for one asset, the first counts.
    pub(crate) fn restore(
        &self,
        stored: &StoredAssets,
        admits: &mut dyn FnMut(&Name) -> bool,
    ) -> Self {
        let mut table = self.given.clone().map_or_else(Self::default, Self::new);
        table.retries = self.retries;
        // No record has these, so they stay as they are.
        table.entries.extend(self.entries.iter().filter(|it| is_secret(&it.name)).cloned());
        table.holds = self.holds.iter().filter(|it| table.entry(it.1).is_some()).cloned().collect();
        for (name, state) in &stored.states {
            let id = AssetId::of(name);
            // A URL that the game has asked for itself is one of its own.
            if table.entry(id).is_some() || !(self.entry(id).is_some() || admits(name)) {
                continue;
            }
            if table.enter(id, name).content.is_none() {
                let content = self.content(id).filter(|content| content.state() == *state);
                table.settle(id, *state, content.cloned());
            }
        }
        for (scope, name) in &stored.holds {
            match (scope, table.find(AssetId::of(name))) {
                (Some(scope), Ok(_)) => table.hold_one(scope, name),
                (None, Ok(at)) => table.entries[at].kept = true,
                (None, Err(_)) if stray(name).is_none() => _ = table.shown.add(name),
                (_, Err(_)) => {}
            }
        }
        table.entries.iter_mut().for_each(|entry| entry.kept |= entry.scopes == 0);
        let images = stored.images.iter().filter(|name| stray(name).is_none());
        images.for_each(|name| _ = table.images.add(name));
        table.touch();
        table
    }

    /// Asks for an asset that a value of a record names, unless it comes with an atlas or a map.
    pub(crate) fn mention(&mut self, name: &str) {
        if self.images.get(AssetId::of(name)).is_none() {
            self.id(name);
        }
    }
}
