//! Who holds an asset, and for how long.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::table::Entry;
use crate::{Asset, AssetId, AssetState, AssetTable, Game, Name};

/// How far the assets of a scope have come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Those that have loaded. In a game that is drawn, an atlas or a map from a file has loaded
    /// when its images have loaded or failed. For a present system, any asset waits for its images.
    pub ready: usize,
    /// Those that did not load. For a present system, also those with an image that did not.
    pub failed: usize,
    /// All that the scope holds.
    pub total: usize,
}

impl Progress {
    /// Progress of a group that is counted elsewhere.
    pub const fn new(ready: usize, failed: usize, total: usize) -> Self {
        Self { ready, failed, total }
    }

    /// The share that has loaded or failed, from 0 to 1.
    pub fn fraction(self) -> f32 {
        if self.is_finished() { 1.0 } else { (self.ready + self.failed) as f32 / self.total as f32 }
    }

    /// Whether each has loaded or failed.
    pub fn is_finished(self) -> bool {
        self.ready + self.failed >= self.total
    }

    pub(super) fn count(&mut self, state: AssetState) {
        self.total += 1;
        match state {
            AssetState::Loading => {}
            AssetState::Ready { .. } => self.ready += 1,
            AssetState::Failed => self.failed += 1,
        }
    }
}

impl AssetTable {
    /// Starts loading assets, and has a scope hold them until it is [released](Self::release).
    /// A scope that is named after a scene is released when that scene is left, but not when it
    /// replaces itself. It also holds what its [prefab packs](crate::PrefabPack::scope) name.
    ///
    /// ```
    /// # use engine_core::*;
    /// fn wait_for_the_cave(_: &mut World, ctx: &mut Ctx) {
    ///     ctx.assets.hold("cave", ["cave.tmx", "bat.json", "drip.ogg"]);
    ///     if ctx.assets.progress("cave").is_finished() {
    ///         ctx.scenes.replace("cave");
    ///     }
    /// }
    /// ```
    pub fn hold(&mut self, scope: &str, names: impl IntoIterator<Item = impl AsRef<str>>) {
        self.hold_packs(scope);
        names.into_iter().for_each(|name| self.hold_one(scope, name.as_ref()));
    }

    pub(super) fn hold_one(&mut self, scope: &str, name: &str) {
        let id = AssetId::of(name);
        let held = self.holds.binary_search_by(|it| (&*it.0, it.1).cmp(&(scope, id)));
        self.enter(id, name).scopes += u32::from(held.is_err());
        if let Err(at) = held {
            self.holds.insert(at, (Name::new(scope), id));
            self.touch();
        }
    }

    /// How far a scope's assets have come. One that holds nothing is done. A present system also
    /// sees the scopes of the simulation, as of its last tick, and learns of their images too.
    pub fn progress(&self, scope: &str) -> Progress {
        let held = &self.holds[self.holds_of(scope)];
        let lent = self.lent_scopes.iter().find(|it| it.0 == scope);
        let mut progress = lent.map_or_else(Progress::default, |it| it.1);
        held.iter().for_each(|&(_, id)| progress.count(self.state_with_images(id)));
        progress
    }

    /// In a table with pixels, the state of an asset together with the images that it shows.
    pub(super) fn state_with_images(&self, id: AssetId) -> AssetState {
        self.images_of(id).map(|image| self.state(image)).fold(self.state(id), together)
    }

    pub(super) fn images_of(&self, id: AssetId) -> impl Iterator<Item = AssetId> {
        let entry = self.entry(id).filter(|_| self.has_pixels);
        entry.map_or(&[][..], Entry::images).iter().map(|name| AssetId::of(name))
    }

    /// Lets go of a scope's assets. Those that nothing holds at the end of the tick are freed, on
    /// the GPU too, and their sprites are no longer drawn.
    pub fn release(&mut self, scope: &str) {
        let held = self.holds_of(scope);
        if held.is_empty() {
            return;
        }
        for place in held.clone() {
            if let Ok(at) = self.find(self.holds[place].1) {
                self.entries[at].scopes -= 1;
            }
        }
        self.holds.drain(held);
        self.showing.retain(|it| it.scope != scope);
        self.unswept = true;
        self.touch();
    }

    pub(super) fn holds_of(&self, scope: &str) -> Range<usize> {
        let start = self.holds.partition_point(|it| &*it.0 < scope);
        start..start + self.holds[start..].partition_point(|it| it.0 == scope)
    }

    /// Forgets the assets that nothing holds.
    pub(crate) fn sweep(&mut self, freed: &mut dyn FnMut(AssetId, &str)) {
        if std::mem::take(&mut self.unswept) {
            for entry in self.entries.extract_if(.., |entry| !entry.is_held()) {
                freed(entry.id, &entry.name);
                entry.images().iter().for_each(|name| self.images.remove(name));
            }
            // Those that stay may show some of the same.
            self.entries.iter().flat_map(Entry::images).for_each(|name| _ = self.images.add(name));
            self.touch();
        }
    }
}

/// The state of two assets as one.
pub(super) fn together(one: AssetState, other: AssetState) -> AssetState {
    match (one, other) {
        (AssetState::Loading, _) | (_, AssetState::Ready { .. }) => one,
        _ => other,
    }
}

impl Game {
    /// Gives the game an asset that was made in code, or loaded beforehand. It is ready as soon
    /// as it is asked for, with no [`AssetSource`](crate::AssetSource). The images that it shows
    /// are loaded and freed as usual.
    ///
    /// ```
    /// # use engine_core::*;
    /// let game = Game::new("Dot").asset("dot", Image::from_rgba(1, 1, vec![255; 4])?);
    /// let game = game.on_start(|_, ctx| {
    ///     let dot = ctx.assets.id("dot");
    ///     assert_eq!(ctx.assets.size(dot), Some(Vec2::ONE));
    /// });
    /// Simulation::new(game)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn asset(mut self, name: &str, value: impl Any + Send + Sync) -> Self {
        Arc::make_mut(&mut self.code.assets).push((AssetId::of(name), Asset::new(value)));
        self
    }
}
