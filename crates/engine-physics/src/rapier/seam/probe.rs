//! A query, as it is put together and run.

use std::cell::Cell;
use std::cmp::Reverse;
use std::iter;

use engine_core::Entity;

use super::collider::RigidCollider;
use super::gauge::{Gauge, RigidHit};
use super::limits::{self, Flaw};
use super::parts::Placed;
use super::rapier::parry::shape::Ball;
use super::space::{RigidProbeError, RigidSpace};
use super::{Turn, Vector, dimension, pose_in, vector_in};
use crate::limits::Limit;

/// A question for a [`RigidSpace`]: a point or a shape, which stays put or is cast, and what it is
/// to notice. [`first`](Self::first) or [`all`](Self::all) answers it.
///
#[doc = example!()]
/// # let world = World::new();
/// const WALLS: u32 = 1 << 3;
/// let (space, figure) = (RigidSpace::of(&world), RigidCollider::capsule(0.4, 1.0));
/// let has_room = space.shape(here, &figure).mask(WALLS).first()?.is_none();
/// let landing = space.shape(here, &figure).along(down).within(50.0).first()?;
/// # Ok::<(), RigidProbeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a probe finds nothing until `first` or `all` is called"]
pub struct RigidProbe<'s> {
    space: &'s RigidSpace<'s>,
    /// `None` for a point.
    collider: Option<&'s RigidCollider>,
    at: Vector,
    rotation: Turn,
    path: Path,
    within: Option<f32>,
    mask: u32,
    ignored: Option<Entity>,
    /// Whether it finds only sensors, only solids, or with `None` both.
    sensors: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
enum Path {
    Still,
    Along(Vector),
    To(Vector),
}

/// Scratch.
#[derive(Default)]
struct Found(Vec<RigidHit>);

/// Beyond any two things that are within the limits.
const FURTHEST: f32 = 1e11;

impl<'s> RigidProbe<'s> {
    pub(super) fn new(
        space: &'s RigidSpace<'s>,
        collider: Option<&'s RigidCollider>,
        at: Vector,
    ) -> Self {
        let (rotation, path, sensors) = (dimension::NO_TURN, Path::Still, Some(false));
        Self { space, collider, at, rotation, path, within: None, mask: !0, ignored: None, sensors }
    }

    /// Turns its shape, as an entity's rotation would.
    pub fn rotation(self, rotation: Turn) -> Self {
        Self { rotation, ..self }
    }

    /// Casts it in a direction, whose length does not matter. It has no end, unless
    /// [`within`](Self::within) gives it one.
    pub fn along(self, direction: Vector) -> Self {
        Self { path: Path::Along(direction), ..self }
    }

    /// Casts it until it is at `target`. If it is there already, it stays put.
    pub fn to(self, target: Vector) -> Self {
        Self { path: Path::To(target), ..self }
    }

    /// Sets how far a cast goes, or how far beyond its outline a probe that stays put looks.
    pub fn within(self, distance: f32) -> Self {
        Self { within: Some(distance), ..self }
    }

    /// Finds only what is on one of these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Leaves out one collider, or all those of one body. A second call replaces the first.
    pub fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// Finds sensors too, which it otherwise passes through.
    pub fn with_sensors(self) -> Self {
        Self { sensors: None, ..self }
    }

    /// Finds sensors and nothing else.
    pub fn only_sensors(self) -> Self {
        Self { sensors: Some(true), ..self }
    }

    /// The nearest hit. Of several at one distance, it is the entity in the lowest slot.
    ///
    /// # Errors
    /// If a direction is zero, the shape is bad, or a value is NaN or out of range.
    pub fn first(self) -> Result<Option<RigidHit>, RigidProbeError> {
        let mut best: Option<RigidHit> = None;
        let outcome = self.run(&mut |hit, reach| {
            if best.is_none_or(|best| hit.rank() < best.rank()) {
                best = Some(hit);
                reach.set(hit.distance);
            }
        });
        outcome.map(|()| best).map_err(RigidProbeError::new)
    }

    /// A hit for each collider, the nearest first.
    ///
    /// # Errors
    /// As for [`first`](Self::first).
    pub fn all(self) -> Result<impl Iterator<Item = RigidHit> + use<>, RigidProbeError> {
        let mut found = self.space.view.lend_scratch::<Found>();
        found.0.clear();
        self.run(&mut |hit, _| found.0.push(hit)).map_err(RigidProbeError::new)?;
        found.0.sort_unstable_by_key(|hit| Reverse(hit.rank()));
        Ok(iter::from_fn(move || found.0.pop()))
    }

    /// `found` may lower the distance up to which hits are wanted.
    fn run(&self, found: &mut dyn FnMut(RigidHit, &Cell<f32>)) -> Result<(), Flaw<'s>> {
        limits::vector(limits::COORDINATE, "a coordinate of its position", self.at)?;
        dimension::check_turn(self.rotation)?;
        let within = self.within.unwrap_or(FURTHEST);
        Limit(0.0, f32::INFINITY).check("the distance for `within`", within)?;
        let (way, reach) = match self.path {
            Path::Still => (None, self.within.unwrap_or(0.0)),
            Path::Along(direction) => {
                // Scaled first, since the square of a tiny or huge one is lost.
                let way = (direction / direction.abs().max_element()).try_normalize();
                let nowhere =
                    "its direction points nowhere. Give it one that is finite and not zero.";
                (Some(way.ok_or(Flaw::Said(nowhere))?), within)
            }
            Path::To(target) => {
                limits::vector(limits::COORDINATE, "a coordinate of its target", target)?;
                ((target - self.at).try_normalize(), within.min(target.distance(self.at)))
            }
        };
        let (point, pose, way) =
            (Ball::new(0.0), pose_in(self.at, self.rotation), way.map(vector_in));
        let gauge = match self.collider {
            Some(collider) => Gauge::new(collider.checked()?, pose * collider.local_pose(), way),
            None => Gauge::new(&point, pose, way),
        };

        let reach = Cell::new(reach.min(FURTHEST));
        self.space.search(&|bounds| gauge.may_reach(bounds, reach.get()), &mut |other| {
            if let Some(hit) =
                self.notices(&other).then(|| gauge.hit(&other, reach.get())).flatten()
            {
                found(hit, &reach);
            }
        });
        Ok(())
    }

    fn notices(&self, other: &Placed) -> bool {
        self.mask & other.collider.layer != 0
            && self.sensors.is_none_or(|wanted| wanted == other.collider.sensor)
            && self.ignored.is_none_or(|it| it != other.entity && Some(it) != other.body)
    }
}
