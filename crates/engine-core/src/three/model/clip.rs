//! Keyframes, and what lies between them.

use std::sync::Arc;

use crate::{ModelError, Name, Offset3, Quat, Vec4};

/// What a [`Track`] changes of its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers a value.
    Position,
    /// Four: a quaternion's x, y, z and w.
    Rotation,
    /// Three.
    Scale,
}

/// How a [`Track`] gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It jumps when the next is due.
    Step,
    /// At an even speed, and for a rotation the shorter way round.
    Linear,
    /// On a Hermite spline. Each key has three values: the slope before it, itself, and the slope
    /// after it, in units a second.
    Cubic,
}

/// The keys of one property of one node. Clones share them.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Arc<[f32]>,
}

impl Track {
    /// `times` are seconds that never fall, and `values` the numbers of each key in turn.
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times: impl Into<Arc<[f32]>>,
        values: impl Into<Arc<[f32]>>,
    ) -> Result<Self, ModelError> {
        let track =
            Self { node, property, interpolation, times: times.into(), values: values.into() };
        let (keys, numbers) = (track.times.len(), track.values.len());
        let wanted =
            keys * track.width() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let why = if keys == 0 {
            "it has no keys. Give at least one.".into()
        } else if numbers != wanted {
            format!("it has {numbers} numbers for {keys} keys, which need {wanted}.")
        } else if !track.times.iter().chain(&*track.values).all(|it| it.is_finite()) {
            "its times and values must be finite.".into()
        } else if let Some(key) = track.times.windows(2).position(|pair| pair[1] < pair[0]) {
            format!("key {} is earlier than the one before it. Sort them by time.", key + 1)
        } else {
            return Ok(track);
        };
        Err(ModelError::new(why))
    }

    /// The index of the node that it moves.
    pub fn node(&self) -> usize {
        self.node
    }

    /// What it changes.
    pub fn property(&self) -> Property {
        self.property
    }

    /// How it gets from key to key.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    fn width(&self) -> usize {
        if self.property == Property::Rotation { 4 } else { 3 }
    }

    #[inline]
    fn value(&self, index: usize) -> Vec4 {
        match self.values[index * self.width()..][..self.width()] {
            [x, y, z, w] => Vec4::new(x, y, z, w),
            [x, y, z] => Vec4::new(x, y, z, 0.0),
            _ => Vec4::ZERO,
        }
    }

    /// Before its first key and after its last, it holds that key.
    pub(super) fn apply(&self, seconds: f32, node: &mut Offset3) {
        let turn = |it: Vec4| Quat::from_vec4(it.normalize_or(Vec4::W));
        let passed = self.times.partition_point(|&time| time <= seconds);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if from == to { 0.0 } else { (seconds - self.times[from]) / span };
        let value = match self.interpolation {
            Interpolation::Step => self.value(from),
            Interpolation::Linear if self.property == Property::Rotation => {
                turn(self.value(from)).slerp(turn(self.value(to)), t).into()
            }
            Interpolation::Linear => self.value(from).lerp(self.value(to), t),
            Interpolation::Cubic => {
                let (start, end) = (self.value(3 * from + 1), self.value(3 * to + 1));
                let slopes = self.value(3 * from + 2) * (1.0 - t) - self.value(3 * to) * t;
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + slopes * (span * t * (1.0 - t))
            }
        };
        match self.property {
            Property::Position => node.position = value.truncate(),
            Property::Rotation => node.rotation = turn(value),
            Property::Scale => node.scale = value.truncate(),
        }
    }
}

/// One animation of a [`ModelAsset`](crate::ModelAsset).
#[derive(Clone, Debug, PartialEq)]
pub struct ModelClip {
    name: Name,
    seconds: f32,
    tracks: Vec<Track>,
}

impl ModelClip {
    pub(super) fn new(name: Name) -> Self {
        Self { name, seconds: 0.0, tracks: Vec::new() }
    }

    pub(super) fn add(&mut self, track: Track) {
        let end = track.times[track.times.len() - 1];
        self.seconds = if end > self.seconds { end } else { self.seconds };
        self.tracks.push(track);
    }

    /// What it is played by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// What it moves.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }
}
