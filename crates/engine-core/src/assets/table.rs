//! The assets that a game has asked for, and how far each has come.

use serde::{Deserialize, Serialize};

use super::id::Normalised;
use crate::hash::StateHasher;
use crate::sort::sort_by;
use crate::{AssetId, Faults, Name, Vec2};

/// How far an asset has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AssetState {
    /// Not here yet, and not drawn.
    Loading,
    /// Loaded.
    #[non_exhaustive]
    Ready {
        /// Of an image, in texels.
        size: Vec2,
    },
    /// Missing or unreadable. It is drawn as a placeholder, and its error is reported once.
    Failed,
}

#[derive(Clone, Debug)]
struct Entry {
    id: AssetId,
    name: Name,
    state: AssetState,
}

/// Turns names into ids, and so asks for their assets.
#[derive(Debug, Default)]
pub struct AssetTable {
    /// Sorted by id.
    entries: Vec<Entry>,
    loading: usize,
    collision: Option<String>,
    /// Stands for the entries that came from a save, which a loader may not have heard of.
    pub(super) restored: u64,
    /// The names that only prefabs' presentation holds, sorted by id, for the loader and for saves.
    /// A headless game lacks them, so nothing that a system can call may look here.
    shown: Vec<(AssetId, Name)>,
    /// Stands for those names, so that a loader need not go over them at every poll.
    pub(super) shown_sum: u64,
}

impl AssetTable {
    /// The id of an asset, such as `"art/hero.png"`. The first call starts loading it, and later
    /// ones are cheap enough to make every tick.
    pub fn id(&mut self, name: &str) -> AssetId {
        let id = AssetId::of(name);
        self.enter(id, name);
        id
    }

    fn enter(&mut self, id: AssetId, name: &str) {
        match self.find(id) {
            Ok(at) if Normalised::new(name).eq(self.entries[at].name.bytes()) => {}
            Ok(at) => {
                let first = &self.entries[at].name;
                self.collision = Some(format!(
                    "asset {name:?} was refused: it has the same id as {first:?}. Rename one of them."
                ));
            }
            Err(at) => {
                let name = normalised(name);
                self.entries.insert(at, Entry { id, name, state: AssetState::Loading });
                self.loading += 1;
            }
        }
    }

    /// Has an asset loaded for drawing alone. The simulation never hears of it.
    pub(crate) fn show(&mut self, name: &str) {
        let id = AssetId::of(name);
        if let Err(at) = self.find_shown(id) {
            self.shown.insert(at, (id, normalised(name)));
            self.shown_sum = self.shown_sum.wrapping_add(id.to_bits());
        }
    }

    fn find_shown(&self, id: AssetId) -> Result<usize, usize> {
        self.shown.binary_search_by_key(&id, |entry| entry.0)
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = &Name> {
        self.shown.iter().map(|(_, name)| name)
    }

    pub(crate) fn shown_name(&self, id: AssetId) -> Option<Name> {
        Some(self.shown[self.find_shown(id).ok()?].1.clone())
    }

    fn find(&self, id: AssetId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id)
    }

    /// The normalised name of an asset that has been asked for.
    pub fn name(&self, id: AssetId) -> Option<&str> {
        Some(&self.entries[self.find(id).ok()?].name)
    }

    /// A table of these entries. Of two for one asset, the first counts.
    pub(crate) fn restored(entries: impl Iterator<Item = (Name, AssetState)>) -> Self {
        let entry = |(name, state): (Name, _)| Entry {
            id: AssetId::of(&name),
            name: normalised(&name),
            state,
        };
        let mut entries: Vec<Entry> = entries.map(entry).collect();
        sort_by(&mut entries, |a, b| a.id.cmp(&b.id));
        entries.dedup_by_key(|entry| entry.id);
        let loading = entries.iter().filter(|entry| entry.state == AssetState::Loading).count();
        let restored =
            entries.iter().fold(0, |all, entry| StateHasher::of(&(all, entry.id, entry.state)));
        Self { entries, loading, restored, ..Self::default() }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (AssetId, &Name, AssetState)> {
        self.entries.iter().map(|entry| (entry.id, &entry.name, entry.state))
    }

    pub(crate) fn shared_name(&self, id: AssetId) -> Option<Name> {
        Some(self.entries[self.find(id).ok()?].name.clone())
    }

    /// How far an asset has come. One that nobody asked for stays `Loading`.
    pub fn state(&self, id: AssetId) -> AssetState {
        self.find(id).map_or(AssetState::Loading, |at| self.entries[at].state)
    }

    /// The size of an image, once it has loaded.
    pub fn size(&self, id: AssetId) -> Option<Vec2> {
        if let AssetState::Ready { size } = self.state(id) { Some(size) } else { None }
    }

    /// The assets that have been asked for and have neither arrived nor failed.
    pub fn loading(&self) -> impl Iterator<Item = (AssetId, &str)> {
        let loading = self.entries.iter().filter(|entry| entry.state == AssetState::Loading);
        loading.take(self.loading).map(|entry| (entry.id, &*entry.name))
    }

    pub(crate) fn settle(&mut self, id: AssetId, state: AssetState) {
        if let Ok(at) = self.find(id) {
            self.loading -= usize::from(self.entries[at].state == AssetState::Loading);
            self.loading += usize::from(state == AssetState::Loading);
            self.entries[at].state = state;
        }
    }

    pub(crate) fn report_collision(&mut self, faults: &mut Faults) {
        if let Some(collision) = self.collision.take() {
            faults.report(collision);
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        (self.loading, self.restored) = (source.loading, source.restored);
        if self.shown_sum != source.shown_sum {
            self.shown.clone_from(&source.shown);
            self.shown_sum = source.shown_sum;
        }
    }
}

fn normalised(name: &str) -> Name {
    let bytes: Vec<u8> = Normalised::new(name).collect();
    Name::new(&String::from_utf8_lossy(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_name_with_the_same_id_is_refused_and_both_are_named() {
        let (mut table, mut faults) = (AssetTable::default(), Faults::default());
        let id = table.id("a.png");
        table.id("./a.png");
        table.report_collision(&mut faults);
        assert_eq!(faults.take(), []);

        table.enter(id, "b.png");
        table.report_collision(&mut faults);
        let message = faults.take()[0].to_string();
        assert!(message.contains("\"a.png\"") && message.contains("\"b.png\""), "{message}");
        assert_eq!(table.name(id), Some("a.png"));
    }
}
