//! A run of an atlas's frames, and their timing.

use super::among;
use crate::Name;
use crate::plain::{Checked, length, refuse};

/// The order in which a [`Clip`] goes through its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClipDirection {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// First to last and back, without showing either end twice.
    PingPong,
    /// Last to first and back, likewise.
    PingPongReverse,
}

/// An animation in an [`Atlas`](crate::Atlas): a tag, in Aseprite. `engine-anim` plays it.
///
/// ```
/// # use engine_core::*;
/// let blink = Clip::new("blink", [0, 3]).durations_ms([1000.0, 50.0]);
/// let wave = Clip::new("wave", 4..8).fps(8.0).direction(ClipDirection::PingPong).repeat(2);
/// assert_eq!(wave.durations_ms, [125.0; 4]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Clip {
    /// No other clip of the atlas has it.
    pub name: Name,
    /// Indices into [`Atlas::frames`](crate::Atlas::frames), at least one.
    pub frames: Vec<u32>,
    /// How long each of those shows, in milliseconds.
    pub durations_ms: Vec<f32>,
    /// The order of play.
    pub direction: ClipDirection,
    /// How many passes it makes, or else it loops for ever. A ping-pong's way back is a pass too.
    pub repeat: Option<u32>,
    /// The text that the artist attached to it.
    pub data: Name,
}

impl Clip {
    /// How long a frame shows where nothing says otherwise, in milliseconds.
    pub const DEFAULT_DURATION_MS: f32 = 100.0;

    /// A clip that loops forwards, at ten frames a second.
    pub fn new(name: impl Into<Name>, frames: impl IntoIterator<Item = u32>) -> Self {
        let frames: Vec<u32> = frames.into_iter().collect();
        Self {
            name: name.into(),
            durations_ms: vec![Self::DEFAULT_DURATION_MS; frames.len()],
            frames,
            direction: ClipDirection::Forward,
            repeat: None,
            data: Name::default(),
        }
    }

    /// Shows every frame for this long.
    pub fn duration_ms(mut self, each: f32) -> Self {
        self.durations_ms.fill(each);
        self
    }

    /// Shows this many frames a second.
    pub fn fps(self, frames_per_second: f32) -> Self {
        self.duration_ms(1000.0 / frames_per_second)
    }

    /// Sets [`durations_ms`](Self#structfield.durations_ms).
    pub fn durations_ms(self, milliseconds: impl IntoIterator<Item = f32>) -> Self {
        Self { durations_ms: milliseconds.into_iter().collect(), ..self }
    }

    /// Sets [`direction`](Self#structfield.direction).
    pub fn direction(self, direction: ClipDirection) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`repeat`](Self#structfield.repeat).
    pub fn repeat(self, passes: u32) -> Self {
        Self { repeat: Some(passes), ..self }
    }

    pub(super) fn check(&self, atlas_frames: usize) -> Checked {
        let (frames, durations) = (self.frames.len(), self.durations_ms.len());
        if frames == 0 {
            return Err("it has no frames. Give it one, or leave it out.".into());
        } else if durations != frames {
            return Err(format!(
                "it has {frames} frames and {durations} durations. Give one each."
            ));
        } else if self.repeat == Some(0) {
            return refuse("the repeat", &0, "at least 1");
        }
        for (&frame, &duration) in self.frames.iter().zip(&self.durations_ms) {
            among(frame, atlas_frames)?;
            length("a duration", duration)?;
        }
        Ok(())
    }
}
