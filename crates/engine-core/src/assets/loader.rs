//! The loop's side of loading: it asks the source, keeps the pixels and tells the simulation.

use std::collections::BTreeSet;

use crate::{Asset, AssetId, AssetSource, AssetState, AssetTable, Faults, Images, uvec2};

#[derive(Default)]
pub(crate) struct Loader {
    pub(crate) source: Option<Box<dyn AssetSource>>,
    pub(crate) wait: bool,
    /// All that any simulation, prefab or present system has asked for. It outlasts restores and swaps.
    pub(crate) table: AssetTable,
    pub(crate) images: Images,
    in_flight: BTreeSet<AssetId>,
    /// The last table from a save that was seen, and those of its assets that have yet to be
    /// compared with their files: one may have changed its size since, or gone, or come back.
    restored: u64,
    unconfirmed: Vec<AssetId>,
    /// The last set of presentation assets that was seen.
    shown_sum: u64,
}

impl Loader {
    pub(crate) fn set_source(&mut self, source: Box<dyn AssetSource>) {
        self.source = Some(source);
        self.in_flight.clear();
    }

    /// Requests what `wanted` or the loader's own table still lacks, and takes in what is done.
    pub(crate) fn poll(&mut self, wanted: &AssetTable, faults: &mut Faults) {
        self.wait_for(&[], wanted, faults);
    }

    /// Polls, and waits until each of `due` that has been asked for is here or has failed.
    pub(crate) fn wait_for(
        &mut self,
        mut due: &[(AssetId, AssetState)],
        wanted: &AssetTable,
        faults: &mut Faults,
    ) {
        if self.restored != wanted.restored {
            self.restored = wanted.restored;
            let settled = wanted.entries().filter(|&(.., state)| state != AssetState::Loading);
            self.unconfirmed = settled.map(|(_, name, _)| self.table.id(name)).collect();
        }
        let is_confirmed = |id| self.table.state(id) == wanted.state(id);
        self.unconfirmed.retain(|&id| !is_confirmed(id));
        for (_, name) in wanted.loading() {
            self.table.id(name);
        }
        if self.shown_sum != wanted.shown_sum {
            self.shown_sum = wanted.shown_sum;
            wanted.shown().for_each(|name| _ = self.table.id(name));
        }
        self.table.report_collision(faults);
        let Some(source) = &mut self.source else { return };
        for (id, name) in self.table.loading() {
            if self.in_flight.insert(id) {
                source.request(id, name);
            }
        }
        loop {
            due = &due[due.iter().take_while(|(id, _)| !self.in_flight.contains(id)).count()..];
            let wait = !due.is_empty() || (self.wait && !self.in_flight.is_empty());
            let Some((id, result)) = source.next(wait) else { return };
            self.in_flight.remove(&id);
            match result {
                Ok(Asset::Image(image)) => {
                    let size = uvec2(image.width(), image.height()).as_vec2();
                    self.table.settle(id, AssetState::Ready { size });
                    self.images.insert(id, image);
                }
                Err(message) => {
                    self.table.settle(id, AssetState::Failed);
                    self.images.insert_placeholder(id);
                    faults.add(message);
                }
            }
        }
    }

    /// What has been settled here that `wanted` has yet to hear of.
    pub(crate) fn news(&self, wanted: &AssetTable) -> impl Iterator<Item = (AssetId, AssetState)> {
        let ids = wanted.loading().map(|(id, _)| id).chain(self.unconfirmed.iter().copied());
        let states = ids.map(|id| (id, self.table.state(id)));
        states.filter(|&(id, state)| state != AssetState::Loading && state != wanted.state(id))
    }
}
