//! Queries: every entity that has certain components, and a view of all else.

#![allow(unsafe_code)]

mod iter;
mod terms;
mod view;

pub use iter::Iter;
use terms::{Access, Fetch};
pub use terms::{ReadOnly, Terms, With, Without};
pub use view::View;
use view::{Hidden, is_written_by};

use crate::storage::{Purpose, Words, has};
use crate::{Component, Entity, World};

/// The entities that match the terms `Q`. Made by [`World::query`] and [`World::read`].
///
/// It passes over [disabled](World::disable) entities, and those of a covered [`Scene`](crate::Scene).
///
/// ```
/// # use engine_core::*;
/// #[derive(Clone)]
/// struct Frozen;
///
/// let mut world = World::new();
/// let ship = world.spawn((Position(vec2(0.0, 0.0)), Velocity(vec2(3.0, 0.0))));
/// let rock = world.spawn((Position(vec2(0.0, 0.0)), Velocity(vec2(3.0, 0.0)), Frozen));
///
/// let moving = world.query::<(&mut Position, &Velocity)>().without::<Frozen>();
/// moving.for_each(|(position, velocity)| position.0 += velocity.0);
///
/// assert_eq!(world.get::<Position>(ship).unwrap().x, 3.0);
/// assert_eq!(world.get::<Position>(rock).unwrap().x, 0.0);
/// ```
///
/// The compiler checks the borrows, so the world cannot change shape under a query. Queue such
/// changes on [`Commands`](crate::Commands).
///
/// ```compile_fail,E0499
/// # use engine_core::*;
/// # let mut world = World::new();
/// for (entity, _) in world.query::<(Entity, &Position)>() {
///     world.despawn(entity);
/// }
/// ```
///
/// Nor can one component be borrowed twice:
///
/// ```compile_fail,E0499
/// # use engine_core::*;
/// # let mut world = World::new();
/// # let entity = world.spawn((Position::default(),));
/// let mut query = world.query::<&mut Position>();
/// let (first, second) = (query.get_mut(entity), query.get_mut(entity));
/// # drop((first, second));
/// ```
#[must_use = "a query does nothing until it is iterated"]
pub struct Query<'w, Q: Terms> {
    /// Shared in form only: when `Q` writes, the query was made from `&mut World`.
    world: &'w World,
    columns: Q::Columns<'w>,
    /// What a query that came from a view has to go on hiding. Such a query writes nothing.
    hidden: Option<Hidden>,
    skipped: &'w [Words],
}

impl World {
    /// The entities that match `Q`, with their components to read or write.
    ///
    /// # Panics
    /// If `Q` writes a component and names it a second time, whatever the world holds.
    #[inline]
    #[track_caller]
    pub fn query<Q: Terms>(&mut self) -> Query<'_, Q> {
        // All of this is constant, so an optimised build keeps none of it.
        Q::access(&mut |written: Access| {
            let mut uses = 0;
            Q::access(&mut |other: Access| uses += usize::from(other.id == written.id));
            assert!(
                !written.writes || uses == 1,
                "a query writes `{}` and names it again. Name it once: `&mut` can read too.",
                (written.name)()
            );
        });
        Query::new(self)
    }

    /// Several components of one entity, to read or write, if it is alive and has them all. As with
    /// [`World::get`], it may be disabled.
    ///
    /// ```
    /// # use engine_core::*;
    /// let mut world = World::new();
    /// let ball = world.spawn_disabled((Position(Vec2::X), Velocity(Vec2::Y)));
    /// if let Some((at, speed)) = world.get_all::<(&mut Position, &Velocity)>(ball) {
    ///     at.0 += speed.0;
    /// }
    /// assert_eq!(world.get(ball), Some(&Position(Vec2::ONE)));
    /// assert!(world.get_all::<(&Position, &Rotation)>(ball).is_none());
    /// ```
    ///
    /// # Panics
    /// As [`World::query`] does.
    #[inline]
    #[track_caller]
    pub fn get_all<Q: Terms>(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        let Query { world, columns, .. } = self.query::<Q>();
        // SAFETY: `query` has checked the terms, and the item borrows the world exclusively.
        unsafe { fetch::<Q>(world, columns, &[], entity) }
    }

    /// A query that only reads, so that several can be open at once.
    ///
    /// ```compile_fail,E0277
    /// # use engine_core::*;
    /// World::new().read::<&mut Position>();
    /// ```
    #[inline]
    pub fn read<Q: ReadOnly>(&self) -> Query<'_, Q> {
        Query::new(self)
    }
}

impl<'w, Q: Terms> Query<'w, Q> {
    #[inline]
    fn new(world: &'w World) -> Self {
        let skipped = world.entities.skipped(world.purpose);
        Self { world, columns: Q::columns(world), hidden: None, skipped }
    }

    /// Also matches disabled entities, and those of covered scenes.
    #[inline]
    pub fn including_disabled(self) -> Self {
        Self { skipped: &[], ..self }
    }

    /// Matches what is drawn, even outside a present system.
    pub(crate) fn drawn(self) -> Self {
        Self { skipped: self.world.entities.skipped(Purpose::Drawing), ..self }
    }

    /// Keeps the entities that have a `T`.
    #[inline]
    pub fn with<T: Component>(self) -> Query<'w, With<Q, T>> {
        Query { hidden: self.hidden, skipped: self.skipped, ..Query::new(self.world) }
    }

    /// Keeps the entities that have no `T`.
    #[inline]
    pub fn without<T: Component>(self) -> Query<'w, Without<Q, T>> {
        Query { hidden: self.hidden, skipped: self.skipped, ..Query::new(self.world) }
    }

    /// Also gives a view of every component that the query does not write, and of the resources.
    #[inline]
    pub fn with_rest(self) -> (Self, View<'w>) {
        let view = View { world: self.world, hidden: self.hidden.unwrap_or(is_written_by::<Q>) };
        (self, view)
    }

    /// Calls `visit` with each match, in slot order. This is the fastest way through a query.
    #[inline]
    pub fn for_each(self, visit: impl FnMut(Q::Item<'w>)) {
        self.into_iter().for_each(visit);
    }

    /// The number of matches.
    #[inline]
    pub fn count(self) -> usize {
        self.into_iter().count()
    }

    /// Whether nothing matches.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.first().is_none()
    }

    /// The match in the lowest slot: the way to reach "the player" or "the ball".
    #[inline]
    pub fn first(self) -> Option<Q::Item<'w>> {
        self.into_iter().next()
    }

    /// The matches, leaving the query to be used again.
    #[inline]
    pub fn iter_mut(&mut self) -> Iter<'_, Q> {
        Query { skipped: self.skipped, ..Query::new(self.world) }.into_iter()
    }

    /// The components of one entity, if it is alive and matches.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        // SAFETY: the item borrows the query exclusively.
        unsafe { fetch::<Q>(self.world, Q::shorten(self.columns), self.skipped, entity) }
    }
}

impl<'w, Q: ReadOnly> Query<'w, Q> {
    /// The matches, leaving the query to be used again.
    #[inline]
    pub fn iter(&self) -> Iter<'w, Q> {
        Self { ..*self }.into_iter()
    }

    /// The components of one entity, if it is alive and matches. For many look-ups this is
    /// faster than [`World::get`], which finds the column each time.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<Q::Item<'w>> {
        // SAFETY: `Q` writes nothing.
        unsafe { fetch::<Q>(self.world, self.columns, self.skipped, entity) }
    }
}

/// # Safety
/// `columns` are those of `world`, and nothing else refers to what `Q` writes on `entity`.
#[inline]
unsafe fn fetch<'w, Q: Fetch>(
    world: &'w World,
    columns: Q::Columns<'w>,
    skipped: &[Words],
    entity: Entity,
) -> Option<Q::Item<'w>> {
    let matches = world.contains(entity) && (skipped.is_empty() || !has(skipped, entity.slot()));
    // SAFETY: the entity is alive, and the caller rules out aliasing.
    if matches { unsafe { Q::look_up(columns, entity) } } else { None }
}

impl<'w, Q: Terms> IntoIterator for Query<'w, Q> {
    type Item = Q::Item<'w>;
    type IntoIter = Iter<'w, Q>;

    #[inline]
    fn into_iter(self) -> Iter<'w, Q> {
        // SAFETY: the query is consumed. One that writes came from `World::query`, which checked
        // its terms and holds the world exclusively, and a view beside it hides what it writes.
        unsafe { Iter::new(self.world, self.columns, self.skipped) }
    }
}

impl<Q: Terms> std::fmt::Debug for Query<'_, Q> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Query").field("terms", &std::any::type_name::<Q>()).finish_non_exhaustive()
    }
}
