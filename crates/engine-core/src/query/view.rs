//! Read-only access to the part of the world that a query does not write.

use std::any::{TypeId, type_name};

use super::{Access, Query, ReadOnly, Terms};
use crate::{Component, Entity, ScratchLoan, World};

/// A read-only view of a world, which can be used while a query writes to it.
///
/// It does not see the components that its query writes: for those `get` gives `None` and `read`
/// matches nothing, so no use of it can panic on a borrow. A system that asks for one is reported as
/// a [`Fault`](crate::Fault). Code that may be handed any view can ask [`View::hides`] first.
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Gun { heat: f32 }
/// #[derive(Clone)]
/// struct Health(i32);
/// #[derive(Clone)]
/// struct Bang;
///
/// /// The nearest target that a ray to the right would hit.
/// fn cast(view: View, from: Vec2) -> Option<(Entity, Vec2)> {
///     let targets = view.read::<(Entity, &Position)>().with::<Health>().into_iter();
///     let ahead = targets.filter(|(_, at)| at.x > from.x && (at.y - from.y).abs() < 8.0);
///     ahead.map(|(target, at)| (target, at.0)).min_by(|a, b| a.1.x.total_cmp(&b.1.x))
/// }
///
/// fn shoot(world: &mut World, ctx: &mut Ctx) {
///     let (guns, rest) = world.query::<(&mut Gun, &Position)>().with_rest();
///     for (gun, muzzle) in guns {
///         gun.heat += 1.0;
///         if let Some((target, hit)) = cast(rest, muzzle.0) {
///             ctx.commands.modify(target, |health: &mut Health| health.0 -= 1);
///             ctx.commands.spawn((Position(hit), Velocity(ctx.rng.direction() * 80.0)));
///             ctx.events.send(Bang); // For a present system to flash or sound.
///         }
///     }
/// }
///
/// let mut simulation = Simulation::new(Game::new("Range").system(Phase::Update, shoot))?;
/// simulation.world_mut().spawn((Gun { heat: 0.0 }, Position(vec2(0.0, 0.0))));
/// let target = simulation.world_mut().spawn((Health(5), Position(vec2(90.0, 2.0))));
/// simulation.run(2);
/// assert_eq!(simulation.world().get::<Health>(target).unwrap().0, 3);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub(super) world: &'w World,
    pub(super) hidden: Hidden,
}

pub(super) type Hidden = fn(TypeId) -> bool;

pub(super) fn is_written_by<Q: Terms>(id: TypeId) -> bool {
    let mut written = false;
    Q::access(&mut |access: Access| written |= access.writes && access.id == id);
    written
}

impl World {
    /// A view that hides nothing.
    pub fn view(&self) -> View<'_> {
        View { world: self, hidden: |_| false }
    }
}

impl<'w> View<'w> {
    /// Whether the query beside this view writes `T`.
    pub fn hides<T: Component>(self) -> bool {
        (self.hidden)(TypeId::of::<T>())
    }

    /// Whether the entity is alive.
    pub fn contains(self, entity: Entity) -> bool {
        self.world.contains(entity)
    }

    /// Whether the entity has a `T`, hidden or not.
    pub fn has<T: Component>(self, entity: Entity) -> bool {
        self.world.has::<T>(entity)
    }

    /// The entity's `T`, unless it has none or `T` is hidden.
    pub fn get<T: Component>(self, entity: Entity) -> Option<&'w T> {
        if self.hides::<T>() {
            self.world.misread.get_or_init(type_name::<T>);
            return None;
        }
        self.world.get(entity)
    }

    /// A read-only query, which is empty if it names a hidden component.
    pub fn read<Q: ReadOnly>(self) -> Query<'w, Q> {
        let mut hidden = false;
        Q::access(&mut |access: Access| {
            if (self.hidden)(access.id) {
                self.world.misread.get_or_init(access.name);
                hidden = true;
            }
        });
        let world = if hidden { World::nothing() } else { self.world };
        Query { hidden: Some(self.hidden), ..Query::new(world) }
    }

    /// See [`World::parent`].
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.world.parent(entity)
    }

    /// See [`World::lend_scratch`].
    pub fn lend_scratch<S: Default + Send + 'static>(self) -> ScratchLoan<S> {
        self.world.lend_scratch()
    }

    /// See [`World::room`].
    pub fn room(self) -> usize {
        self.world.room()
    }

    /// See [`World::resource`].
    #[track_caller]
    pub fn resource<R: Component>(self) -> &'w R {
        self.world.resource()
    }

    /// See [`World::get_resource`].
    pub fn get_resource<R: Component>(self) -> Option<&'w R> {
        self.world.get_resource()
    }
}

impl std::fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").finish_non_exhaustive()
    }
}
