//! An atlas while it is read: names are made unique, and limits kept.

use std::collections::BTreeMap;

use engine_core::{Atlas, AtlasFrame, Clip, Name, Slice};

use crate::json::Node;
use crate::{Error, ErrorKind};

const MAX_FRAMES: u32 = 65_536;
/// A few bytes can name all the frames again, so what clips and slices cover is bounded too.
const MAX_COVERED: usize = 1 << 22;
const MAX_NAME_BYTES: usize = 1024;

#[derive(Default)]
pub(super) struct Sheet {
    pub(super) atlas: Atlas,
    /// What the file calls each frame, which may be what it calls another.
    pub(super) given_names: Vec<Name>,
    /// For each kind of thing and name that came more than once, the last number given out.
    repeats: BTreeMap<(&'static str, Name), u32>,
    covered: usize,
}

impl Sheet {
    pub(super) fn frame_count(&self) -> u32 {
        self.given_names.len() as u32
    }

    pub(super) fn add_frame(&mut self, at: Node, mut frame: AtlasFrame) -> Result<(), Error> {
        if self.frame_count() == MAX_FRAMES {
            let why = format_args!("the atlas has over {MAX_FRAMES} frames. Split it.");
            return Err(at.fail(ErrorKind::TooLarge, why));
        }
        self.given_names.push(frame.name.clone());
        frame.name = self.unique(at, "frame", frame.name, |it, name| it.frame(name).is_some())?;
        self.atlas.add_frame(frame).map(drop).map_err(|error| at.error(error))
    }

    /// A clip of these frames, each for as long as the file says.
    pub(super) fn clip(&mut self, at: Node, name: &str, frames: Vec<u32>) -> Result<Clip, Error> {
        self.cover(at, frames.len() + name.len())?;
        let durations = frames.iter().map(|&frame| {
            self.atlas.frames()[frame as usize].duration_ms.unwrap_or(Clip::DEFAULT_DURATION_MS)
        });
        Ok(Clip::new(Name::new(name), frames.iter().copied()).durations_ms(durations))
    }

    pub(super) fn add_clip(&mut self, at: Node, mut clip: Clip) -> Result<(), Error> {
        clip.name = self.unique(at, "clip", clip.name, |it, name| it.clip(name).is_some())?;
        self.atlas.add_clip(clip).map_err(|error| at.error(error))
    }

    pub(super) fn add_slice(&mut self, at: Node, mut slice: Slice) -> Result<(), Error> {
        slice.name = self.unique(at, "slice", slice.name, |it, name| it.slice(name).is_some())?;
        self.atlas.add_slice(slice).map_err(|error| at.error(error))
    }

    /// Counts frames towards the limit, before they are gone through.
    pub(super) fn cover(&mut self, at: Node, frames: usize) -> Result<(), Error> {
        self.covered = self.covered.saturating_add(frames);
        if self.covered <= MAX_COVERED {
            return Ok(());
        }
        let why = format!("clips and slices cover over {MAX_COVERED} frames. Split the atlas.");
        Err(at.fail(ErrorKind::TooLarge, why))
    }

    /// The name, or else the name and the next free number. Only the first repeat is warned of.
    fn unique(
        &mut self,
        at: Node,
        what: &'static str,
        name: Name,
        is_taken: fn(&Atlas, &str) -> bool,
    ) -> Result<Name, Error> {
        if name.len() > MAX_NAME_BYTES {
            let why = format!("this {what}'s name is over {MAX_NAME_BYTES} bytes. Shorten it.");
            return Err(at.fail(ErrorKind::TooLarge, why));
        } else if !is_taken(&self.atlas, &name) {
            return Ok(name);
        }
        let number = self.repeats.entry((what, name.clone())).or_insert(1);
        let is_first = *number == 1;
        let free = loop {
            *number += 1;
            let numbered = format!("{name}#{number}");
            if !is_taken(&self.atlas, &numbered) {
                break numbered;
            }
        };
        if is_first {
            at.warn(format_args!(
                "more than one {what} is named {name:?}. The first keeps the name, and this one \
                 is {free:?}. Give each a name of its own."
            ));
        }
        Ok(free.into())
    }
}
