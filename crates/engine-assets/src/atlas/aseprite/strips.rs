//! Which frame of the sprite each frame of the sheet is.
//!
//! Tags and slices count the sprite's frames. The sheet has those once for each layer if layers
//! are split, once for each tag if tags are, and lacks the empty ones if they are ignored. Only
//! the frames' names tell.

use engine_core::Name;

use super::Tag;
use crate::atlas::animations::Groups;
use crate::atlas::names::{Parts, numbered};

/// The frames that were exported for one layer and one tag.
pub(super) struct Strip<'a> {
    /// If the sheet has several.
    pub(super) layer: Option<&'a str>,
    /// If the strip is one tag's frames, and not the whole sprite's.
    pub(super) tag: Option<&'a str>,
    /// Each frame's number, from the start of that tag or of the sprite, and its index in the
    /// atlas. The numbers rise.
    pub(super) frames: Vec<(u32, u32)>,
}

/// What the file says beside the frames.
pub(super) struct Known<'a> {
    pub(super) layers: Vec<&'a str>,
    pub(super) tags: &'a [Tag<'a>],
    /// Whether tags still count the frames that were left out, as they do from Aseprite 1.3.
    pub(super) counts_gaps: bool,
}

/// The frames of a hash as Aseprite wrote them, though a tool may since have sorted its keys:
/// `run 10` before `run 2`. They stay as they are unless their names leave no doubt.
pub(super) fn restore_order(frames: &mut [u32], names: &[Name]) {
    let name = |frame: u32| names[frame as usize].as_str();
    let mut heads = Groups::new();
    for &frame in &*frames {
        let (head, Some(number)) = numbered(name(frame)) else { return };
        heads.add(head, (number, frame));
    }
    let is_split = |&frame: &u32| {
        let parts = Parts::of(name(frame));
        parts.layer.is_some() || parts.tag.is_some()
    };
    let mut runs: Vec<_> = heads.all.into_iter().map(|(_, run)| run).collect();
    // Under several names, such as `{tag}:{frame}`, the numbers are one run if none is skipped.
    let is_joined = runs.len() > 1 && !frames.iter().all(is_split);
    if is_joined {
        runs = vec![runs.concat()];
    }
    runs.iter_mut().for_each(|run| run.sort_unstable());
    let follows = |a: &(u32, u32), b: &(u32, u32)| a.0 < b.0 && (!is_joined || a.0 + 1 == b.0);
    if runs.iter().all(|run| run.is_sorted_by(follows)) {
        frames.iter_mut().zip(runs.concat()).for_each(|(frame, sorted)| *frame = sorted.1);
    }
}

/// `frames` are the indices in the atlas of these names.
pub(super) fn strips<'a>(names: &'a [Name], frames: &[u32], known: &Known<'a>) -> Vec<Strip<'a>> {
    let mut layers = Groups::new();
    for (frame, parts) in frames.iter().copied().zip(parts(names, known)) {
        layers.add(parts.layer.unwrap_or(""), (frame, parts));
    }
    let (mut strips, is_split) = (Vec::new(), layers.all.len() > 1);
    for (layer, frames) in layers.all {
        let layer = is_split.then_some(layer);
        // Two tags of one name may follow each other, and each counts from 0.
        let goes_on = |(_, a): &(u32, Parts), (_, b): &(u32, Parts)| {
            a.tag == b.tag && (a.tag.is_none() || a.number < b.number)
        };
        for run in frames.chunk_by(goes_on) {
            let tag = run[0].1.tag;
            let frames = count(run, known.counts_gaps || is_split || tag.is_some());
            strips.push(Strip { layer, tag, frames });
        }
    }

    // Numbers that start late mean missing frames only if a tag reaches past those that are there.
    let numbers = || strips.iter().flat_map(|strip| &strip.frames).map(|frame| frame.0);
    let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    if known.tags.iter().all(|tag| tag.end.saturating_sub(1) <= most - least) {
        strips.iter_mut().flat_map(|strip| &mut strip.frames).for_each(|frame| frame.0 -= least);
    }
    strips
}

/// The parts of each name, with a layer or a tag only if the sheet is split by those.
fn parts<'a>(names: &'a [Name], known: &Known<'a>) -> Vec<Parts<'a>> {
    let mut parts: Vec<Parts> = names.iter().map(|name| Parts::of(name)).collect();
    // A title may have " #" or brackets in it too.
    let is_tag = |name| known.tags.is_empty() || known.tags.iter().any(|tag| tag.name == name);
    let by_tag = parts.iter().all(|it| it.tag.is_some())
        && parts.iter().any(|it| it.tag.is_some_and(is_tag));
    let by_layer =
        parts.iter().all(|it| it.layer.is_some()) && differ(parts.iter().map(|it| it.layer));
    for parts in &mut parts {
        (parts.layer, parts.tag) = (parts.layer.filter(|_| by_layer), parts.tag.filter(|_| by_tag));
    }
    let custom = || custom_layers(names, known).or_else(|| custom_tags(names, known));
    if by_layer || by_tag { parts } else { custom().unwrap_or(parts) }
}

fn differ<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    let first = items.next();
    items.any(|item| Some(item) != first)
}

/// Numbers frames by their names if those rise, and else by their order.
fn count(frames: &[(u32, Parts)], trusts_names: bool) -> Vec<(u32, u32)> {
    let numbers = || frames.iter().map(|(_, parts)| parts.number);
    let rise = numbers().all(|it| it.is_some()) && numbers().is_sorted_by(|a, b| a < b);
    let number =
        |order, parts: Parts| parts.number.filter(|_| trusts_names && rise).unwrap_or(order);
    (0..).zip(frames).map(|(order, &(frame, parts))| (number(order, parts), frame)).collect()
}

/// Layers under a naming of the artist's own, such as `{layer}/{frame}`: every name has a layer's
/// in it, and the numbers start again with each.
fn custom_layers<'a>(names: &[Name], known: &Known<'a>) -> Option<Vec<Parts<'a>>> {
    let parts = names.iter().map(|name| {
        let (head, number) = numbered(name);
        let within = known.layers.iter().filter(|layer| head.contains(**layer));
        let layer = within.max_by_key(|layer| layer.len())?;
        Some(Parts { layer: Some(layer), tag: None, number: Some(number?) })
    });
    let parts: Vec<Parts> = parts.collect::<Option<_>>()?;
    let runs = || parts.chunk_by(|a, b| a.layer == b.layer);
    let is_even = runs().count() > 1 && !differ(runs().map(|run| (run[0].number, run.len())));
    is_even.then(|| parts.iter().map(|&it| Parts { number: None, ..it }).collect())
}

/// Likewise tags: the sheet is just the frames of one after another, each with its name.
fn custom_tags<'a>(names: &[Name], known: &Known<'a>) -> Option<Vec<Parts<'a>>> {
    let mut frames =
        known.tags.iter().flat_map(|tag| (0..tag.end - tag.from).map(|n| (tag.name, n)));
    let parts = names.iter().map(|name| {
        let (tag, number) = frames.next().filter(|(tag, _)| name.contains(tag))?;
        Some(Parts { layer: None, tag: Some(tag), number: Some(number) })
    });
    let parts = parts.collect::<Option<_>>()?;
    frames.next().is_none().then_some(parts)
}
