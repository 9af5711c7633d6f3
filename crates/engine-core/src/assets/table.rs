//! The assets that a game has asked for, and how far each has come.

use std::any::{Any, type_name};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::id::Normalised;
use super::label;
use super::packs::{PackAssets, Showing};
use crate::present::fresh_version;
use crate::{Asset, AssetId, Faults, Image, Name, Progress, TickInput, Vec2};

/// How far an asset has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AssetState {
    /// Not here yet, and not drawn.
    Loading,
    /// Loaded.
    #[non_exhaustive]
    Ready {
        /// Of an image, in texels. Zero for anything else.
        size: Vec2,
    },
    /// Missing or unreadable. It is drawn as a placeholder, and its error is reported once.
    Failed,
}

/// What was handed to [`Game::asset`](crate::Game::asset).
pub(crate) type Given = Arc<Vec<(AssetId, Asset)>>;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) id: AssetId,
    pub(super) name: Name,
    pub(super) state: AssetState,
    /// A simulation gets no pixels from a loader, so that its snapshots keep none alive.
    pub(super) content: Option<Asset>,
    /// Held until the game ends.
    pub(super) kept: bool,
    /// The number of scopes that hold it.
    pub(super) scopes: u32,
    /// In a loader's table: held for the simulation, or for the atlas or map that shows it.
    pub(super) lent: bool,
}

impl Entry {
    pub(super) fn is_held(&self) -> bool {
        self.kept || self.lent || self.scopes > 0
    }

    /// The images that its content shows.
    pub(super) fn images(&self) -> &[Name] {
        self.content.as_ref().map_or(&[], Asset::images)
    }

    /// Whether a save says that it is ready, and what it holds has yet to be loaded again.
    pub(super) fn is_hollow(&self) -> bool {
        self.content.is_none() && self.state == AssetState::Ready { size: Vec2::ZERO }
    }
}

/// Names by their ids, sorted.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(pub(super) Vec<(AssetId, Name)>);

impl Names {
    /// Returns whether it is new.
    pub(super) fn add(&mut self, name: &str) -> bool {
        let id = AssetId::of(name);
        self.find(id).map_err(|at| self.0.insert(at, (id, normalised(name)))).is_err()
    }

    pub(super) fn remove(&mut self, name: &str) {
        if let Ok(at) = self.find(AssetId::of(name)) {
            self.0.remove(at);
        }
    }

    fn find(&self, id: AssetId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |entry| entry.0)
    }

    pub(super) fn get(&self, id: AssetId) -> Option<&Name> {
        Some(&self.0[self.find(id).ok()?].1)
    }
}

/// Turns names into ids, and so asks for their assets.
///
/// ```
/// # use engine_core::*;
/// struct Tuning { speed: f32 }
///
/// fn run(world: &mut World, ctx: &mut Ctx) {
///     let Some(tuning) = ctx.assets.load::<Tuning>("tuning.ron") else { return };
///     world.query::<&mut Velocity>().for_each(|velocity| velocity.0.x = tuning.speed);
/// }
/// ```
#[derive(Default)]
pub struct AssetTable {
    /// Sorted by id.
    pub(super) entries: Vec<Entry>,
    /// Which scope holds which asset, sorted.
    pub(super) holds: Vec<(Name, AssetId)>,
    /// In a loader's table: how far the simulation's scopes have come.
    pub(super) lent_scopes: Vec<(Name, Progress)>,
    /// In the loader's table of a game that is drawn, where images count towards progress.
    pub(super) has_pixels: bool,
    /// Whether a scope has been released since the last sweep.
    pub(super) unswept: bool,
    pub(super) given: Option<Given>,
    /// The images of atlases and maps. Sprites show them, so saves need their names.
    pub(super) images: Names,
    /// The names that only prefabs' presentation holds, for the loader and for saves.
    /// A headless game lacks them, so nothing that a system can call may look here.
    pub(super) shown: Names,
    /// Likewise, for as long as a scope is held.
    pub(super) showing: Vec<Showing>,
    pub(super) packs: Option<Arc<Vec<PackAssets>>>,
    /// Counts the calls of `retry`.
    pub(super) retries: u64,
    /// Changes with all of the above, and is the same in two tables only if one is a copy.
    pub(super) version: u64,
    reloaded: Vec<AssetId>,
    /// Made by a call that has no faults to report it to.
    mistake: Option<String>,
}

/// By labels, which hold no secrets.
impl std::fmt::Debug for AssetTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.entries.iter().map(|it| (label(&it.name), it.state))).finish()
    }
}

impl AssetTable {
    pub(crate) fn new(given: Given) -> Self {
        Self { given: Some(given), version: fresh_version(), ..Self::default() }
    }

    /// The id of an asset, such as `"art/hero.png"`. The first call starts loading it, and later
    /// ones are cheap enough to make every tick.
    ///
    /// Unless a [scope](AssetTable::hold) holds it, it then stays until the game ends.
    pub fn id(&mut self, name: &str) -> AssetId {
        let id = AssetId::of(name);
        let entry = self.enter(id, name);
        if !entry.is_held() {
            entry.kept = true;
            self.touch();
        }
        id
    }

    /// Like [`AssetTable::id`], for a name from another machine. One that leads out of the game's
    /// own assets, such as a URL, is not loaded.
    pub fn admit(&mut self, name: &str) -> AssetId {
        if super::stray(name).is_none() {
            self.mention(name);
        }
        AssetId::of(name)
    }

    /// Asks for an asset by name, and gives it once it has arrived. It is a fault if it is no `T`.
    pub fn load<T: Any>(&mut self, name: &str) -> Option<&T> {
        let id = self.id(name);
        if self.get::<T>(id).is_none() {
            self.note_other_type(id, type_name::<T>());
        }
        self.get(id)
    }

    fn note_other_type(&mut self, id: AssetId, wanted: &str) {
        let image = self.size(id).map(|_| type_name::<Image>());
        let Some(found) = self.content(id).map(Asset::type_name).or(image) else { return };
        let name = self.label(id);
        self.mistake = Some(if found == wanted {
            format!(
                "asset {name:?} is an image, and only present systems get a file's pixels. Use \
                 `id` and `size`, or give the game the image with `Game::asset`."
            )
        } else {
            format!(
                "asset {name:?} loads as `{found}`, not as `{wanted}`. Check the name, or add a \
                 loader for it."
            )
        });
    }

    /// An asset that has arrived, if it is a `T`. Only present systems get a file's pixels.
    pub fn get<T: Any>(&self, id: AssetId) -> Option<&T> {
        self.content(id)?.get()
    }

    /// Like [`AssetTable::get`], for use while the table is changed. A reload makes a new value.
    pub fn share<T: Any + Send + Sync>(&self, id: AssetId) -> Option<Arc<T>> {
        self.content(id)?.share()
    }

    /// Whether a changed file replaced the asset at the start of this tick. Images are swapped
    /// without a word.
    pub fn reloaded(&self, id: AssetId) -> bool {
        self.reloaded.contains(&id)
    }

    /// Asks again for all that has failed, the images of atlases and maps included.
    pub fn retry(&mut self) {
        let failed = self.entries.iter_mut().filter(|entry| entry.state == AssetState::Failed);
        failed.for_each(|entry| entry.state = AssetState::Loading);
        self.retries += 1;
        self.touch();
    }

    /// The normalised name of an asset that has been asked for.
    pub fn name(&self, id: AssetId) -> Option<&str> {
        Some(self.shared_name(id)?)
    }

    /// What to call an asset in a message: its name, less a URL's credentials and query.
    pub fn label(&self, id: AssetId) -> String {
        self.name(id).map_or_else(|| format!("{id:?}"), label)
    }

    /// The [`label`](Self::label) of a name, for the messages of an
    /// [`AssetSource`](crate::AssetSource).
    pub fn label_of(name: &str) -> String {
        label(name)
    }

    /// How far an asset has come. One that nobody asked for, or that was released, is `Loading`.
    pub fn state(&self, id: AssetId) -> AssetState {
        self.entry(id).map_or(AssetState::Loading, |entry| entry.state)
    }

    /// The size of an image, once it has loaded.
    pub fn size(&self, id: AssetId) -> Option<Vec2> {
        match self.state(id) {
            AssetState::Ready { size } if size != Vec2::ZERO => Some(size),
            _ => None,
        }
    }

    /// The assets that have been asked for and have neither arrived nor failed.
    pub fn loading(&self) -> impl Iterator<Item = (AssetId, &str)> {
        let loading = self.entries.iter().filter(|entry| entry.state == AssetState::Loading);
        loading.map(|entry| (entry.id, &*entry.name))
    }

    /// All that has arrived, and then all that was given to the game, even if nobody has asked for
    /// it yet. Where an id comes twice, the first counts. This is for a host to prepare assets by.
    pub fn contents(&self) -> impl Iterator<Item = (AssetId, &Asset)> {
        let arrived = self.entries.iter().filter_map(|it| Some((it.id, it.content.as_ref()?)));
        let given = self.given.iter().flat_map(|given| given.iter().rev());
        arrived.chain(given.map(|(id, asset)| (*id, asset)))
    }

    /// A number that changes whenever the table does. It differs from run to run, so no system may
    /// act on it.
    #[doc(hidden)]
    pub fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn enter(&mut self, id: AssetId, name: &str) -> &mut Entry {
        let at = self.find(id).unwrap_or_else(|at| {
            let (name, state) = (normalised(name), AssetState::Loading);
            let entry =
                Entry { id, name, state, content: None, kept: false, scopes: 0, lent: false };
            self.entries.insert(at, entry);
            self.touch();
            self.take_given(id);
            at
        });
        let first = &self.entries[at].name;
        if !Normalised::new(name).eq(first.bytes()) {
            self.mistake = Some(format!(
                "asset {:?} was refused: it has the same id as {:?}. Rename one of them.",
                label(name),
                label(first)
            ));
        }
        &mut self.entries[at]
    }

    pub(super) fn take_given(&mut self, id: AssetId) {
        let given = self.given.as_ref().and_then(|all| all.iter().rfind(|it| it.0 == id));
        if let Some((_, asset)) = given {
            self.settle(id, asset.state(), Some(asset.clone()));
        }
    }

    pub(super) fn touch(&mut self) {
        self.version = fresh_version();
    }

    pub(super) fn find(&self, id: AssetId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id)
    }

    pub(super) fn entry(&self, id: AssetId) -> Option<&Entry> {
        Some(&self.entries[self.find(id).ok()?])
    }

    pub(super) fn content(&self, id: AssetId) -> Option<&Asset> {
        self.entry(id)?.content.as_ref()
    }

    pub(crate) fn has_content(&self, id: AssetId) -> bool {
        self.content(id).is_some()
    }

    pub(crate) fn shared_name(&self, id: AssetId) -> Option<&Name> {
        self.entry(id).map(|entry| &entry.name).or_else(|| self.images.get(id))
    }

    /// Begins a tick.
    pub(crate) fn receive(&mut self, input: &TickInput) {
        self.reloaded.clear();
        for (place, &(id, state)) in input.assets.iter().enumerate() {
            let content = input.contents.0.get(place).cloned().flatten();
            if content.is_some() && self.content(id).is_some() {
                self.reloaded.push(id);
            }
            self.settle(id, state, content);
        }
    }

    pub(super) fn settle(&mut self, id: AssetId, state: AssetState, content: Option<Asset>) {
        let Ok(at) = self.find(id) else { return };
        content.iter().flat_map(Asset::images).for_each(|name| _ = self.images.add(name));
        (self.entries[at].state, self.entries[at].content) = (state, content);
        self.touch();
    }

    pub(crate) fn report_mistake(&mut self, faults: &mut Faults) {
        if let Some(mistake) = self.mistake.take() {
            faults.report(mistake);
        }
    }

    /// Of the table. What the assets hold is shared.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.holds) + size_of_val(&*self.images.0)
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.reloaded.clone_from(&source.reloaded);
        if self.version != source.version {
            self.entries.clone_from(&source.entries);
            self.holds.clone_from(&source.holds);
            self.given.clone_from(&source.given);
            self.images.0.clone_from(&source.images.0);
            self.shown.0.clone_from(&source.shown.0);
            self.showing.clone_from(&source.showing);
            self.packs.clone_from(&source.packs);
            (self.unswept, self.retries) = (source.unswept, source.retries);
            self.version = source.version;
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
        table.report_mistake(&mut faults);
        assert_eq!(faults.take(), []);

        table.enter(id, "b.png");
        table.report_mistake(&mut faults);
        let message = faults.take()[0].to_string();
        assert!(message.contains("\"a.png\"") && message.contains("\"b.png\""), "{message}");
        assert_eq!(table.name(id), Some("a.png"));
    }
}
