//! What Aseprite adds under `meta`: tags, which become clips, and slices.

mod sprites;
mod strips;

use std::collections::BTreeMap;
use std::ops::Range;

use engine_core::{Clip, ClipDirection, Name, Rect, Slice, SliceKey};

use self::strips::{Known, Strip, restore_order, strips};
use super::frame::{point, rect};
use super::sheet::Sheet;
use crate::Error;
use crate::json::Node;

struct Tag<'a> {
    at: Node<'a>,
    name: &'a str,
    from: u32,
    /// The frame after its last.
    end: u32,
    direction: ClipDirection,
    repeat: Option<u32>,
    data: Name,
}

pub(super) fn add_tags_and_slices(
    sheet: &mut Sheet,
    root: Node,
    frames: Range<u32>,
) -> Result<(), Error> {
    let Some(meta) = root.get("meta") else { return Ok(()) };
    let app = meta.or("app", "")?;
    let has_lists = ["frameTags", "layers", "slices"].iter().any(|key| meta.get(key).is_some());
    if !has_lists && !app.contains("aseprite") && !app.contains("libresprite") {
        return Ok(());
    }
    let tags = meta.list("frameTags")?.map(tag).collect::<Result<Vec<_>, _>>()?;
    let layers = meta.list("layers")?.map(|it| it.or("name", "")).collect::<Result<Vec<_>, _>>()?;
    sheet.cover(meta, (tags.len() + layers.len()).saturating_mul(frames.len()))?;
    let version = meta.or("version", "")?;
    let is_old = ["1.0", "1.1", "1.2"].iter().any(|old| version.starts_with(old));
    let known = Known {
        layers,
        tags: &tags,
        counts_gaps: !is_old || tags.iter().any(|tag| tag.end as usize > frames.len()),
    };
    let mut frames = Vec::from_iter(frames);
    if root.get("frames").is_some_and(Node::is_map) {
        restore_order(&mut frames, &sheet.given_names);
    }
    let names = Vec::from_iter(frames.iter().map(|&it| sheet.given_names[it as usize].clone()));
    let strips = strips(&names, &frames, &known);
    let is_whole = matches!(strips[..], [Strip { tag: None, .. }]);
    let starts = is_whole.then(|| sprites::starts(&tags, &names)).flatten();
    warn_of_layers(meta, strips.iter().any(|strip| strip.layer.is_some()))?;

    let owners = owners(&strips, &tags);
    let mut is_used = vec![false; tags.len()];
    for (strip, &owner) in strips.iter().zip(&owners) {
        let all = || strip.frames.iter().map(|&(_, frame)| frame).collect();
        if let Some(owner) = owner {
            add_clip(sheet, strip.layer, &tags[owner], all())?;
            is_used[owner] = true;
        } else if strip.tag.is_some() || (tags.is_empty() && strip.layer.is_some()) {
            let name = [strip.layer, strip.tag].into_iter().flatten().collect::<Vec<_>>().join("/");
            let clip = sheet.clip(meta, &name, all())?;
            sheet.add_clip(meta, clip)?;
        } else {
            for (index, (tag, is_used)) in tags.iter().zip(&mut is_used).enumerate() {
                let frames = match starts.as_ref().map(|starts| starts[index] as usize) {
                    Some(start) => frames[start..][tag.from as usize..tag.end as usize].to_vec(),
                    None => frames_of(tag, strip)?,
                };
                if !frames.is_empty() {
                    add_clip(sheet, strip.layer, tag, frames)?;
                    *is_used = true;
                }
            }
        }
    }
    for (tag, _) in tags.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        tag.at
            .warn(format_args!("tag {:?} has no frames in the sheet, and is left out.", tag.name));
    }

    // For each frame of the sheet, which of the sprite's it is, where that can be told.
    let mut sources = Vec::new();
    for (strip, owner) in strips.iter().zip(owners) {
        let start = owner.map(|owner| tags[owner].from).unwrap_or(0);
        sources.extend(strip.frames.iter().map(|it| (it.1, start.saturating_add(it.0))));
    }
    sources.sort_unstable();
    meta.list("slices")?.try_for_each(|slice| add_slice(sheet, slice, &sources))
}

fn tag(at: Node) -> Result<Tag, Error> {
    let (name, from, to): (&str, u32, i32) = (at.need("name")?, at.need("from")?, at.need("to")?);
    let direction =
        match at.or("direction", "forward")?.to_lowercase().replace(['_', '-', ' '], "").as_str() {
            "forward" => ClipDirection::Forward,
            "reverse" => ClipDirection::Reverse,
            "pingpong" => ClipDirection::PingPong,
            "pingpongreverse" => ClipDirection::PingPongReverse,
            _ => {
                let wanted = "\"forward\", \"reverse\", \"pingpong\" or \"pingpong_reverse\"";
                return Err(at.need::<Node>("direction")?.is_not(wanted));
            }
        };
    // Aseprite 1.2 ends a tag just before its start when it has left out all of its frames.
    let Some(end) = u32::try_from(i64::from(to) + 1).ok().filter(|&end| end >= from) else {
        let why = format!("tag {name:?} runs from frame {from} back to {to}. Swap the two.");
        return Err(at.error(why));
    };
    let repeat = at.opt("repeat")?.filter(|&passes| passes > 0);
    Ok(Tag { at, name, from, end, direction, repeat, data: at.or("data", Name::default())? })
}

/// For each strip that is one tag's, which that is. Tags of one name take their strips in order.
fn owners(strips: &[Strip], tags: &[Tag]) -> Vec<Option<usize>> {
    let mut untaken = BTreeMap::new();
    let owners = strips.iter().map(|strip| {
        let first = untaken.entry((strip.layer, strip.tag?)).or_insert(0);
        let owner = (*first..tags.len()).find(|&it| Some(tags[it].name) == strip.tag)?;
        *first = owner + 1;
        Some(owner)
    });
    owners.collect()
}

/// A tag's frames in a strip of the whole sprite.
fn frames_of(tag: &Tag, strip: &Strip) -> Result<Vec<u32>, Error> {
    let (name, count) = (tag.name, strip.frames.len() as u32);
    let has_gaps = strip.frames.last().is_some_and(|last| last.0 >= count);
    if tag.end > count && !has_gaps && strip.layer.is_none() {
        return Err(tag.at.error(format_args!(
            "tag {name:?} reaches frame {}, but the sheet's last is {}. Export all the frames, \
             empty ones too, or use \"Split Tags\".",
            tag.end - 1,
            count.saturating_sub(1)
        )));
    }
    let within = strip.frames.iter().filter(|it| (tag.from..tag.end).contains(&it.0));
    Ok(within.map(|it| it.1).collect())
}

fn add_clip(
    sheet: &mut Sheet,
    layer: Option<&str>,
    tag: &Tag,
    frames: Vec<u32>,
) -> Result<(), Error> {
    let name = layer.map_or_else(|| tag.name.into(), |layer| format!("{layer}/{}", tag.name));
    let (exported, drawn) = (frames.len(), tag.end - tag.from);
    if exported < drawn as usize {
        tag.at.warn(format_args!(
            "clip {name:?} has {exported} of its {drawn} frames, and so is shorter than it was \
             drawn. Export it without \"Ignore Empty\"."
        ));
    }
    let mut clip: Clip = sheet.clip(tag.at, &name, frames)?.direction(tag.direction);
    (clip.repeat, clip.data) = (tag.repeat, tag.data.clone());
    sheet.add_clip(tag.at, clip)
}

fn warn_of_layers(meta: Node, are_split: bool) -> Result<(), Error> {
    for layer in meta.list("layers")? {
        let (name, blend) = (layer.or("name", "")?, layer.or("blendMode", "normal")?);
        if are_split && blend != "normal" {
            layer.warn(format_args!("layer {name:?} is drawn without its blend mode, {blend:?}."));
        }
        if layer.get("data").is_some() || layer.list("cels")?.any(|it| it.get("data").is_some()) {
            layer.warn(format_args!(
                "the user data of layer {name:?} and its cels is not read. Put it on a tag or a slice."
            ));
        }
    }
    Ok(())
}

fn add_slice(sheet: &mut Sheet, at: Node, sources: &[(u32, u32)]) -> Result<(), Error> {
    sheet.cover(at, sources.len())?;
    let mut drawn = at.list("keys")?.map(slice_key).collect::<Result<Vec<_>, _>>()?;
    drawn.sort_by_key(|key| key.frame);
    let (mut keys, mut holding) = (Vec::new(), 0);
    for &(frame, source) in sources {
        let begun = drawn.partition_point(|key| key.frame <= source);
        if begun != std::mem::replace(&mut holding, begun) {
            let mut key =
                drawn[..begun].last().copied().unwrap_or(SliceKey::new(0, Rect::default()));
            key.frame = frame;
            keys.push(key);
        }
    }
    let mut slice = Slice::new(at.need::<Name>("name")?, keys);
    slice.data = at.or("data", Name::default())?;
    sheet.add_slice(at, slice)
}

/// The file measures the middle and the pivot from the slice's corner.
fn slice_key(at: Node) -> Result<SliceKey, Error> {
    let mut key = SliceKey::new(at.or("frame", 0)?, rect(at.need("bounds")?)?);
    let corner = key.bounds.min;
    let middle = at.get("center").map(rect).transpose()?;
    key.nine_patch = middle.map(|it| Rect { min: corner + it.min, max: corner + it.max });
    key.pivot = at.get("pivot").map(point).transpose()?.map(|pivot| corner + pivot);
    Ok(key)
}
