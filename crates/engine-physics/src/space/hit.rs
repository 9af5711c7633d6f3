//! What a query finds.

use std::fmt;
use std::iter::FusedIterator;

use engine_core::{Entity, Vec2};

use super::spare::Borrowed;

/// A collider or a terrain that a [`Probe`](crate::Probe) found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity that has the collider or the terrain.
    pub entity: Entity,
    /// The body or character that it is part of. Unless it is a child of one, that is `entity`.
    pub body: Entity,
    /// Where on its outline it was touched, or is nearest. Of a ray that starts inside, the start.
    pub point: Vec2,
    /// The unit vector out of it at that point. In an overlap, the shortest way out for the probe.
    pub normal: Vec2,
    /// How far a cast travelled, or how wide the gap is to a probe that stays put. In an overlap, 0.
    pub distance: f32,
}

impl Hit {
    /// Sorts the nearer first, and then by entity. The bits of a positive float sort as it does.
    #[inline]
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.distance.to_bits()) << 32 | u64::from(self.entity.index())
    }
}

/// What [`Probe::all`](crate::Probe::all) found: a hit for each entity, the nearest first, and those
/// at one distance in the order of their slots.
pub struct Hits<'s> {
    /// The last is the next.
    pub(super) hits: Borrowed<'s, Hit>,
}

impl Iterator for Hits<'_> {
    type Item = Hit;

    #[inline]
    fn next(&mut self) -> Option<Hit> {
        self.hits.list.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.hits.list.len(), Some(self.hits.list.len()))
    }
}

impl ExactSizeIterator for Hits<'_> {}
impl FusedIterator for Hits<'_> {}

impl fmt::Debug for Hits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.hits.list.iter().rev()).finish()
    }
}
