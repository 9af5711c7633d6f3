//! The timelines of the atlases in use. They follow from the atlases and the tick rate alone, so
//! they are scratch.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::{AssetId, AssetState, AssetTable, Atlas, Clip, Faults, Name};

use super::timeline::Timeline;

#[derive(Default)]
pub(super) struct Library {
    /// Sorted by id.
    sheets: Vec<Sheet>,
}

/// The clips that are played from one asset.
pub(super) struct Sheet {
    id: AssetId,
    pub(super) source: Source,
    rate: u32,
    /// The first is the default.
    timelines: Vec<(Name, Timeline)>,
    /// `None` for a name that has been reported as missing.
    places: BTreeMap<Name, Option<u32>>,
}

pub(super) enum Source {
    Atlas(Arc<Atlas>),
    /// It failed to load, or is no atlas with frames.
    Missing,
}

impl Source {
    /// `None` while it is loading, and once it has been released.
    fn of(id: AssetId, assets: &AssetTable) -> Option<Self> {
        match assets.share::<Atlas>(id) {
            Some(atlas) if !atlas.frames().is_empty() => Some(Self::Atlas(atlas)),
            _ if assets.state(id) == AssetState::Loading => None,
            _ => Some(Self::Missing),
        }
    }

    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Atlas(ours), Self::Atlas(theirs)) => Arc::ptr_eq(ours, theirs),
            (Self::Missing, Self::Missing) => true,
            _ => false,
        }
    }
}

impl Library {
    /// Forgets the atlases that have been reloaded or released.
    pub(super) fn refresh(&mut self, assets: &AssetTable, rate: u32) {
        self.sheets.retain(|sheet| {
            sheet.rate == rate
                && Source::of(sheet.id, assets).is_some_and(|it| it.is(&sheet.source))
        });
    }

    #[inline]
    pub(super) fn sheet(
        &mut self,
        id: AssetId,
        assets: &AssetTable,
        rate: u32,
        faults: &mut Faults,
    ) -> Option<&mut Sheet> {
        let at = match self.sheets.binary_search_by_key(&id, |sheet| sheet.id) {
            Ok(at) => at,
            Err(at) => {
                self.sheets.insert(at, Sheet::new(id, assets, rate, faults)?);
                at
            }
        };
        Some(&mut self.sheets[at])
    }
}

impl Sheet {
    fn new(id: AssetId, assets: &AssetTable, rate: u32, faults: &mut Faults) -> Option<Self> {
        let source = Source::of(id, assets)?;
        let (default, clips) = match &source {
            Source::Atlas(atlas) => (default_clip(atlas), atlas.clips()),
            Source::Missing => (Clip::new("", [0]), &[][..]),
        };
        // One that failed has been reported by its loader.
        if matches!(source, Source::Missing) && assets.state(id) != AssetState::Failed {
            faults.report(format_args!(
                "an `Animation` plays {:?}, which is not an atlas with frames. Give it the JSON \
                 that was exported with the sheet, or an `Atlas::grid`.",
                assets.label(id)
            ));
        }
        let named = [(Name::default(), &default)].into_iter();
        let named = named.chain(clips.iter().map(|clip| (clip.name.clone(), clip)));
        let timelines: Vec<_> = named.map(|(name, it)| (name, Timeline::new(it, rate))).collect();
        let places = timelines.iter().zip(0..).map(|(it, at)| (it.0.clone(), Some(at))).collect();
        Some(Self { id, source, rate, timelines, places })
    }

    /// Where the timeline of a name is, if there is one. `hint` is where it was last time.
    #[inline]
    pub(super) fn find(
        &mut self,
        name: &Name,
        hint: &mut u32,
        assets: &AssetTable,
        faults: &mut Faults,
    ) -> Option<u32> {
        if self.timelines.get(*hint as usize).is_some_and(|(known, _)| known == name) {
            return Some(*hint);
        }
        *hint = self.search(name, assets, faults)?;
        Some(*hint)
    }

    fn search(&mut self, name: &Name, assets: &AssetTable, faults: &mut Faults) -> Option<u32> {
        if let Some(&place) = self.places.get(name) {
            return place;
        }
        let Source::Atlas(atlas) = &self.source else { return Some(0) };
        if let Some(frame) = atlas.frame_index(name) {
            let still = Timeline::new(&in_order(atlas, [frame]), self.rate);
            let place = Some(self.timelines.len() as u32);
            self.timelines.push((name.clone(), still));
            self.places.insert(name.clone(), place);
            return place;
        }
        // Names can be made up without end, and no more than these would be heard of.
        if self.places.len() < self.timelines.len() + Faults::MAX_ALIKE {
            self.places.insert(name.clone(), None);
            let clips = atlas.clips().iter().map(|clip| clip.name.as_str());
            let frames = atlas.frames().iter().map(|frame| frame.name.as_str());
            faults.report(format_args!(
                "atlas {:?} has no clip or frame {name:?}, so its default clip plays. {}",
                assets.label(self.id),
                name.suggest(clips.chain(frames))
            ));
        }
        None
    }

    /// What [`Sheet::find`] found, or else the default.
    #[inline]
    pub(super) fn timeline(&self, place: Option<u32>) -> &Timeline {
        &self.timelines[place.unwrap_or(0) as usize].1
    }
}

fn default_clip(atlas: &Atlas) -> Clip {
    let first = atlas.clip("").or(atlas.clips().first()).cloned();
    first.unwrap_or_else(|| in_order(atlas, 0..atlas.frames().len() as u32))
}

/// A clip of these frames, each at its own duration.
fn in_order(atlas: &Atlas, frames: impl IntoIterator<Item = u32> + Clone) -> Clip {
    let duration = |frame: u32| {
        atlas.frames()[frame as usize].duration_ms.unwrap_or(Clip::DEFAULT_DURATION_MS)
    };
    Clip::new("", frames.clone()).durations_ms(frames.into_iter().map(duration))
}
