//! Clips from lists of frames' names, and from the numbers in those names.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{clip_name, four_digits, numbered};
use super::sheet::Sheet;
use crate::Error;
use crate::json::Node;

/// Things gathered by name, in the order in which the names first come.
pub(super) struct Groups<'a, T> {
    places: BTreeMap<&'a str, usize>,
    pub(super) all: Vec<(&'a str, Vec<T>)>,
}

impl<'a, T> Groups<'a, T> {
    pub(super) fn new() -> Self {
        Self { places: BTreeMap::new(), all: Vec::new() }
    }

    pub(super) fn add(&mut self, name: &'a str, item: T) {
        let place = *self.places.entry(name).or_insert(self.all.len());
        if place == self.all.len() {
            self.all.push((name, Vec::new()));
        }
        self.all[place].1.push(item);
    }
}

/// PixiJS's `animations`. One may name frames of other pages, or have a part on each.
pub(super) fn add_listed<'a>(
    sheet: &mut Sheet,
    roots: impl Iterator<Item = Node<'a>>,
) -> Result<(), Error> {
    let mut animations = Groups::new();
    for listed in roots.filter_map(|root| root.get("animations")) {
        if listed.is_map() {
            listed.entries()?.for_each(|(name, part)| animations.add(name, part));
        } else if listed.items()?.next().is_some() {
            listed.warn("these animations are not read. Give each as a name and a list of frames.");
        }
    }
    for (name, parts) in animations.all {
        let mut frames = frames_of(sheet, name, parts[0])?;
        let (first_part, mut known) = (frames.len(), BTreeSet::from_iter(frames.clone()));
        for &part in &parts[1..] {
            frames.extend(frames_of(sheet, name, part)?.into_iter().filter(|&it| known.insert(it)));
        }
        if frames.len() > first_part {
            frames.sort_by_cached_key(|&frame| numbered(&sheet.given_names[frame as usize]).1);
        }
        if frames.is_empty() {
            parts[0].warn(format_args!("animation {name:?} has no frames, and is left out."));
            continue;
        }
        let clip = sheet.clip(parts[0], name, frames)?;
        sheet.add_clip(parts[0], clip)?;
    }
    Ok(())
}

fn frames_of(sheet: &Sheet, animation: &str, names: Node) -> Result<Vec<u32>, Error> {
    let index = |item: Node| {
        let name: &str = item.to()?;
        sheet.atlas.frame_index(name).ok_or_else(|| {
            item.error(format_args!(
                "animation {animation:?} has the frame {name:?}, but the atlas has none of that \
                 name. Export all its pages together."
            ))
        })
    };
    names.items()?.map(index).collect()
}

/// A clip for each run of two or more frames whose names differ only in a last number.
pub(super) fn add_numbered(sheet: &mut Sheet, at: Node) -> Result<(), Error> {
    let names = sheet.given_names.clone();
    let app = at.get("meta").and_then(|meta| meta.get("app"));
    let is_adobes = app.is_some_and(|app| app.spelling().starts_with("Adobe"));
    let mut runs = Groups::new();
    for (frame, name) in (0..).zip(&names) {
        let symbol = four_digits(name).filter(|_| is_adobes);
        if let (head, Some(number)) = symbol.unwrap_or_else(|| numbered(name)) {
            runs.add(clip_name(head), (number, frame));
        }
    }
    for (name, mut run) in runs.all.into_iter().filter(|(_, run)| run.len() > 1) {
        run.sort_unstable();
        let clip = sheet.clip(at, name, run.into_iter().map(|(_, frame)| frame).collect())?;
        sheet.add_clip(at, clip)?;
    }
    Ok(())
}
