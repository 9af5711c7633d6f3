//! A query, as it is put together and run.

use std::cmp::Reverse;

use engine_core::{Entity, Vec2};

use super::error::{Cause, ProbeError};
use super::index::Item;
use super::touch::{Question, Touch};
use super::tree::{Around, Gauge, Sweep};
use super::{Hit, Hits, Space};
use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};

/// A question for a [`Space`]: a point, a circle or a box, which stays put or is cast, and what it
/// is to notice. [`first`](Self::first) or [`all`](Self::all) answers it.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// const WALLS: u32 = 1 << 3;
/// let mut world = World::new();
/// let wall = Collider::rect(vec2(20.0, 200.0)).layer(WALLS);
/// let wall = world.spawn((Position(vec2(110.0, 0.0)), wall));
///
/// let space = Space::of(&world);
/// let ball = space.circle(Vec2::ZERO, 8.0).mask(WALLS);
/// assert_eq!(ball.first()?, None);
/// assert_eq!(ball.along(Vec2::X).first()?.unwrap().distance, 92.0);
/// assert_eq!(ball.within(95.0).first()?.unwrap().entity, wall);
/// # Ok::<(), ProbeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a probe finds nothing until `first` or `all` is called"]
pub struct Probe<'s> {
    space: &'s Space,
    shape: RoundBox,
    path: Path,
    within: Option<f32>,
    mask: u32,
    ignored: Option<Entity>,
    solids: bool,
    sensors: bool,
}

#[derive(Clone, Copy, Debug)]
enum Path {
    Still,
    Along(Vec2),
    To(Vec2),
}

impl<'s> Probe<'s> {
    #[inline]
    pub(super) fn new(space: &'s Space, shape: RoundBox) -> Self {
        let (path, mask) = (Path::Still, u32::MAX);
        Self { space, shape, path, within: None, mask, ignored: None, solids: true, sensors: false }
    }

    /// Casts it in a direction, whose length does not matter. It goes on for ever, unless
    /// [`within`](Self::within) stops it.
    #[inline]
    pub fn along(self, direction: Vec2) -> Self {
        Self { path: Path::Along(direction), ..self }
    }

    /// Casts it until its centre is at `target`. If it is there already, it stays put.
    #[inline]
    pub fn to(self, target: Vec2) -> Self {
        Self { path: Path::To(target), ..self }
    }

    /// Sets how far a cast goes. A probe that stays put looks this far beyond its outline, and
    /// otherwise finds only what it overlaps or touches. It may be infinite.
    #[inline]
    pub fn within(self, distance: f32) -> Self {
        Self { within: Some(distance), ..self }
    }

    /// Finds only what is on one of these layers. The masks of what it finds play no part.
    #[inline]
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Leaves out one entity, and all the children that follow it by an `Offset`, and theirs.
    /// A second call replaces the first.
    #[inline]
    pub fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// Finds sensors too, which it otherwise passes through.
    #[inline]
    pub fn with_sensors(self) -> Self {
        Self { solids: true, sensors: true, ..self }
    }

    /// Finds sensors and nothing else.
    #[inline]
    pub fn only_sensors(self) -> Self {
        Self { solids: false, sensors: true, ..self }
    }

    /// The nearest hit. Of several at one distance, it is the entity in the lowest slot.
    ///
    /// # Errors
    /// If a direction is zero, a size or a distance is negative, or a value is NaN or out of range.
    pub fn first(self) -> Result<Option<Hit>, ProbeError> {
        let mut best: Option<Hit> = None;
        self.run(|hit, limit| {
            if best.is_none_or(|best| hit.rank() < best.rank()) {
                (best, *limit) = (Some(hit), hit.distance);
            }
        })?;
        Ok(best.map(|hit| self.cleared(hit)))
    }

    /// Every hit, the nearest first. An entity is hit once at most, even a terrain of many parts.
    ///
    /// # Errors
    /// As for [`first`](Self::first).
    pub fn all(self) -> Result<Hits<'s>, ProbeError> {
        let mut hits = self.space.kept.hits.take(self.space.survey().index.len());
        self.run(|hit, _| hits.list.push(self.cleared(hit)))?;
        hits.list.sort_unstable_by_key(|hit| Reverse(hit.rank()));
        Ok(Hits { hits })
    }

    /// Makes the point of a ray's hit a safe start for the next ray.
    #[inline]
    fn cleared(&self, hit: Hit) -> Hit {
        let (survey, RoundBox { min, max, radius }) = (self.space.survey(), self.shape);
        let is_ray = min == max && radius == 0.0 && !matches!(self.path, Path::Still);
        if survey.terrains.is_empty() || !is_ray || hit.distance == 0.0 {
            return hit;
        }
        let notices = |item: &Item| item.surface.layer & self.mask != 0 && self.notices(item);
        Hit { point: survey.clear_point(min, &hit, notices), ..hit }
    }

    /// `found` may lower the distance up to which hits are wanted.
    #[inline]
    fn run(&self, found: impl FnMut(Hit, &mut f32)) -> Result<(), ProbeError> {
        self.check().map_err(Cause::Value)?;
        let (shape, within) = (self.shape, self.within.unwrap_or(f32::INFINITY));
        let cast = match self.path {
            Path::Still => None,
            Path::Along(direction) => {
                Some((split(direction).ok_or(Cause::Direction(direction))?.0, within))
            }
            Path::To(target) => split(target - (shape.min + shape.max) * 0.5)
                .map(|(direction, length)| (direction, length.min(within))),
        };
        if let Some((direction, reach)) = cast {
            let question = Question { shape, direction: Some(direction), reach };
            self.search(&question, &Sweep::new(&shape, direction), found);
        } else {
            let reach = self.within.filter(|_| matches!(self.path, Path::Still)).unwrap_or(0.0);
            self.search(&Question { shape, direction: None, reach }, &Around::new(&shape), found);
        }
        Ok(())
    }

    #[inline]
    fn search(
        &self,
        question: &Question,
        gauge: &impl Gauge,
        mut found: impl FnMut(Hit, &mut f32),
    ) {
        let survey = self.space.survey();
        survey.index.search(gauge, self.mask, question.reach, |number, near, limit| {
            let item = survey.index.item(number);
            if !self.notices(item) {
                return;
            }
            let touch = match item.terrain {
                None => question.of_collider(item),
                Some(number) => question.of_terrain(&survey.terrains[number as usize], *limit),
            };
            let Some(Touch { distance, point, mut normal }) = touch else { return };
            if let Some(direction) = question.direction
                && (point.cmpeq(item.shape.min) | point.cmpeq(item.shape.max)).all()
            {
                normal = self.open_side(item, direction, point, normal);
            }
            // Were rounding to put a hit before its bounds, finding it would depend on the order of
            // the search. Adding zero makes a zero positive.
            let distance = distance.max(near) + 0.0;
            if distance <= *limit {
                found(Hit { entity: item.entity, body: item.body, point, normal, distance }, limit);
            }
        });
    }

    /// The normal for a cast that hits the very corner of a box. Where that is a joint of two flush
    /// boxes, it is the normal of the wall and not of the side that the other box covers.
    #[cold]
    fn open_side(&self, item: &Item, direction: Vec2, corner: Vec2, normal: Vec2) -> Vec2 {
        let RoundBox { min, max, radius } = item.shape;
        let is_plain_box = item.terrain.is_none() && radius == 0.0 && !item.surface.one_way;
        let other = (corner - min.midpoint(max)).signum() - normal;
        if !is_plain_box || normal.x * normal.y != 0.0 || other.dot(direction) >= 0.0 {
            return normal;
        }
        let near = corner.abs().max_element().max(1.0) * 4.0 * f32::EPSILON;
        let is_covered = |by: Vec2| {
            let shape = RoundBox { min: corner + by * near, max: corner + by * near, radius: 0.0 };
            matches!(Self { shape, path: Path::Still, within: None, ..*self }.first(), Ok(Some(_)))
        };
        if is_covered(normal - other) && !is_covered(other - normal) { other } else { normal }
    }

    #[inline]
    fn notices(&self, item: &Item) -> bool {
        let family = &self.space.survey().family;
        let goes_with = |entity| {
            item.entity == entity || item.member.is_some_and(|it| family.goes_with(it, entity))
        };
        let wanted = if item.surface.sensor { self.sensors } else { self.solids };
        wanted && !self.ignored.is_some_and(goes_with)
    }

    #[inline]
    fn check(&self) -> Result<(), OutOfRange> {
        let RoundBox { min, max, radius } = self.shape;
        limits::COORDINATE.check_pair(["its x", "its y"], min)?;
        limits::COORDINATE.check_pair(["its x", "its y"], max)?;
        limits::REACH.check_pair(["its width", "its height"], max - min)?;
        limits::PROBE_RADIUS.check("its radius", radius)?;
        if let Path::To(target) = self.path {
            limits::COORDINATE.check_pair(["its target's x", "its target's y"], target)?;
        }
        self.within.map_or(Ok(()), |it| limits::REACH.check("the distance for `within`", it))
    }
}

/// A vector's direction and length, even if its square would overflow or be lost.
#[inline]
fn split(vector: Vec2) -> Option<(Vec2, f32)> {
    let length = vector.length();
    if (1e-15..1e15).contains(&length) {
        return Some((vector / length, length));
    }
    let largest = vector.abs().max_element();
    (vector.is_finite() && largest > 0.0).then(|| {
        let scaled = vector / largest;
        (scaled / scaled.length(), scaled.length() * largest)
    })
}
