//! Queries: Rapier's tree for what the last step knew, and a list for what has changed since.

use std::fmt;

use engine_core::{Entity, ScratchLoan, View, World};

use super::cache::{Cache, Sets};
use super::collider::RigidCollider;
use super::dimension::{self, Position, Rotation};
use super::parts::{Part, Placed};
use super::probe::RigidProbe;
use super::rapier::parry::bounding_volume::Aabb;
use super::{Vector, find};

/// Every [`RigidCollider`] of a world, ready for queries. That includes those spawned, moved or
/// changed earlier in this tick, and leaves out what is disabled or has a bad value.
///
/// Make one in each system that needs it, and not for each query: making one looks at every
/// collider. It borrows the world, so change that through `ctx.commands` meanwhile.
///
#[doc = example!()]
/// # let mut world = World::new();
/// let (cars, rest) = world.query::<(Entity, &mut RigidBody)>().with_rest();
/// let space = RigidSpace::seen_by(rest)?;
/// for (car, body) in cars {
///     if let Some(ground) = space.ray(here, down).within(2.0).ignoring(car).first()? {
///         body.apply_force_at(ground.normal * (2.0 - ground.distance) * 900.0, here);
///     }
/// }
/// # Ok::<(), RigidProbeError>(())
/// ```
pub struct RigidSpace<'w> {
    pub(super) view: View<'w>,
    /// `None` in a world without the plugin.
    scene: Option<Scene<'w>>,
    unsettled: ScratchLoan<Unsettled>,
}

/// Scratch: the colliders that the tree has wrong or lacks, with their bounds unless they are bad.
#[derive(Default)]
struct Unsettled(Vec<(Entity, Option<Aabb>)>);

impl<'w> RigidSpace<'w> {
    /// The world as it is now.
    pub fn of(world: &'w World) -> Self {
        Self::new(world.view())
    }

    /// Like [`RigidSpace::of`], from the view beside a query.
    ///
    /// # Errors
    /// If that query writes colliders, or the components that place them.
    pub fn seen_by(view: View<'w>) -> Result<Self, RigidProbeError> {
        let hidden = [
            view.hides::<RigidCollider>().then_some("RigidCollider"),
            view.hides::<Position>().then_some(dimension::POSITION),
            view.hides::<Rotation>().then_some(dimension::ROTATION),
            dimension::hidden_link(view),
        ];
        match hidden.into_iter().flatten().next() {
            None => Ok(Self::new(view)),
            Some(name) => Err(RigidProbeError::new(format_args!(
                "a `RigidSpace` reads `{name}`, which this view hides because its query writes it. \
                 Ask first, and write afterwards."
            ))),
        }
    }

    fn new(view: View<'w>) -> Self {
        let sets = view.get_resource::<Cache>().map(|cache| &cache.sets);
        let mut unsettled = view.lend_scratch::<Unsettled>();
        unsettled.0.clear();
        for (entity, collider) in view.read::<(Entity, &RigidCollider)>() {
            let part = Part::of(view, sets, entity, collider).ok();
            if !part.as_ref().is_some_and(|part| part.settled) {
                unsettled.0.push((entity, part.map(|part| part.placed.bounds())));
            }
        }
        Self { view, scene: sets.map(|sets| Scene::new(view, sets)), unsettled }
    }

    /// A ray with no end, until [`within`](RigidProbe::within) gives it one. One that starts inside
    /// a shape hits it at a distance of 0.
    pub fn ray(&self, from: Vector, direction: Vector) -> RigidProbe<'_> {
        self.point(from).along(direction)
    }

    /// A point: it finds what it is in.
    pub fn point(&self, point: Vector) -> RigidProbe<'_> {
        RigidProbe::new(self, None, point)
    }

    /// The shape of a collider, with its offset and rotation. It finds what it overlaps, or is cast
    /// with [`along`](RigidProbe::along) or [`to`](RigidProbe::to). The collider's mask plays no part.
    pub fn shape<'s>(&'s self, at: Vector, collider: &'s RigidCollider) -> RigidProbe<'s> {
        RigidProbe::new(self, Some(collider), at)
    }

    /// A point that finds outlines at any distance, until [`within`](RigidProbe::within) limits that.
    pub fn nearest(&self, point: Vector) -> RigidProbe<'_> {
        self.point(point).within(f32::INFINITY)
    }

    /// Visits the colliders whose bounds pass a test, which may get stricter on the way.
    pub(super) fn search(&self, passes: &dyn Fn(&Aabb) -> bool, visit: &mut dyn FnMut(Placed)) {
        let unsettled = &self.unsettled.0;
        if let Some(scene) = &self.scene {
            let leaves = scene.sets.tree().leaves(|node| passes(&node.aabb()));
            let found = leaves.filter_map(|leaf| scene.leaf(leaf));
            found
                .filter(|it| find(unsettled, it.entity, |it| it.0).is_none())
                .for_each(&mut *visit);
        }
        for &(entity, _) in
            unsettled.iter().filter(|(_, bounds)| bounds.is_some_and(|it| passes(&it)))
        {
            let part = self.view.get(entity).map(|it| Part::of(self.view, None, entity, it));
            part.into_iter().flatten().for_each(|part| visit(part.placed));
        }
    }
}

impl fmt::Debug for RigidSpace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RigidSpace").finish_non_exhaustive()
    }
}

/// A query that has no answer, such as a ray with no direction. Its message says what to change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RigidProbeError(String);

impl RigidProbeError {
    pub(super) fn new(reason: impl fmt::Display) -> Self {
        Self(format!("a query was refused: {reason}"))
    }
}

impl fmt::Display for RigidProbeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RigidProbeError {}

/// The colliders where the last step left them.
pub(super) struct Scene<'w> {
    sets: &'w Sets,
    view: View<'w>,
}

impl<'w> Scene<'w> {
    pub(super) fn new(view: View<'w>, sets: &'w Sets) -> Self {
        Self { sets, view }
    }

    pub(super) fn leaf(&self, leaf: u32) -> Option<Placed<'w>> {
        self.stepped(self.sets.owners[leaf as usize])
    }

    /// `None` if Rapier lacks it, or it is gone or disabled since.
    pub(super) fn stepped(&self, entity: Entity) -> Option<Placed<'w>> {
        let link = self.sets.collider_links.get(&entity)?;
        let collider = self.view.read::<&RigidCollider>().get(entity)?;
        let stepped = &self.sets.colliders[link.handle];
        let (shape, pose) = (stepped.shape(), *stepped.position());
        Some(Placed { entity, collider, shape, body: link.fit.body, pose })
    }
}
