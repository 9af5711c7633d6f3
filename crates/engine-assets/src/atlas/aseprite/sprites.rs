//! Sheets of several sprites, which Aseprite's command line makes from several files.
//!
//! Each sprite's tags count from its own first frame, and nothing says whose a tag is. But frames
//! and tags are both listed sprite by sprite, and a sprite's tags by where they start.

use engine_core::Name;

use super::Tag;
use crate::atlas::names::numbered;

/// For each tag, where in the sheet its sprite starts, if there are several and that can be told.
pub(super) fn starts(tags: &[Tag], names: &[Name]) -> Option<Vec<u32>> {
    let numbers = Vec::from_iter(names.iter().map(|name| numbered(name).1));
    let sprites = numbers.chunk_by(|a, b| a.is_some() && a < b);
    let lengths = Vec::from_iter(sprites.map(|frames| frames.len() as u32));
    if lengths.len() < 2 {
        return None;
    }
    // Of two that start together the longer comes first, unless the second is the next sprite's.
    let nested = |a: &Tag, b: &Tag| a.from < b.from || (a.from == b.from && a.end > b.end);
    let starts = share_out(tags.chunk_by(nested), &lengths)
        .or_else(|| share_out(tags.chunk_by(|a, b| a.from < b.from), &lengths));
    if starts.is_none() && seem_several(tags, names) {
        tags[0].at.warn(
            "the sheet has several sprites, but all tags are taken as the first one's. Export it \
             with \"Split Tags\".",
        );
    }
    starts
}

/// Gives each sprite one group of tags, if there are as many and each fits.
fn share_out<'a>(
    mut groups: impl Iterator<Item = &'a [Tag<'a>]>,
    lengths: &[u32],
) -> Option<Vec<u32>> {
    let (mut starts, mut start) = (Vec::new(), 0);
    for &length in lengths {
        let group = groups.next().filter(|tags| tags.iter().all(|tag| tag.end <= length))?;
        starts.extend(group.iter().map(|_| start));
        start += length;
    }
    groups.next().is_none().then_some(starts)
}

/// Numbers also start again in one sprite whose frames are named after their tags.
fn seem_several(tags: &[Tag], names: &[Name]) -> bool {
    let starts_sprite = |name: &&Name| name.ends_with(" 0.aseprite") || name.ends_with(" 0.ase");
    let is_a_tags = |name: &&Name| tags.iter().any(|tag| name.contains(tag.name));
    let has_titles = names.iter().filter(starts_sprite).filter(|it| !is_a_tags(it)).count() > 1;
    let fall_short = tags.iter().all(|tag| (tag.end as usize) < names.len());
    !tags.is_empty() && (has_titles || fall_short && !tags.is_sorted_by_key(|tag| tag.from))
}
