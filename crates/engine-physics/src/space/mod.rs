//! Spatial queries: casts, overlaps and the nearest thing.

mod error;
mod family;
mod gather;
mod hit;
mod index;
mod pieces;
mod probe;
mod rebound;
mod spare;
mod touch;
mod tree;

use std::fmt;

use engine_core::{Rect, Reserve, ScratchLoan, Vec2, View, World, impl_reserve};

pub use error::ProbeError;
use gather::Survey;
pub use hit::{Hit, Hits};
pub(crate) use pieces::Piece;
pub use probe::Probe;
use spare::Spares;

use crate::geometry::RoundBox;

/// Every collider and terrain of a world as they were when this was made, ready for queries.
///
/// It borrows nothing, so the world can be changed while it is in use, and it does not see those
/// changes. Make one in each system that needs it, and not for each query: making one looks at
/// every collider. It needs no plugin and no step.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// #[derive(Clone)]
/// struct Gun { aim: Vec2, heat: f32 }
/// #[derive(Clone)]
/// struct Health(i32);
/// struct Sound(&'static str);
///
/// fn shoot(world: &mut World, ctx: &mut Ctx) {
///     let space = Space::of(world);
///     for (shooter, gun, at) in world.query::<(Entity, &mut Gun, &Position)>() {
///         gun.heat += 1.0;
///         if let Ok(Some(hit)) = space.ray(at.0, gun.aim).within(400.0).ignoring(shooter).first() {
///             ctx.commands.modify(hit.body, |health: &mut Health| health.0 -= 1);
///             ctx.commands.spawn((Position(hit.point), Velocity(hit.normal * 80.0)));
///             ctx.outbox.send(Sound("ricochet"));
///         }
///     }
/// }
///
/// let mut simulation = Simulation::new(Game::new("Range").system(Phase::Update, shoot))?;
/// let world = simulation.world_mut();
/// world.spawn((Position(Vec2::ZERO), Collider::circle(8.0), Gun { aim: Vec2::X, heat: 0.0 }));
/// let target = world.spawn((Position(vec2(90.0, 2.0)), Collider::circle(8.0), Health(5)));
/// simulation.run(2);
/// assert_eq!(simulation.world().get::<Health>(target).unwrap().0, 3);
/// # Ok::<(), GameError>(())
/// ```
pub struct Space {
    kept: ScratchLoan<Kept>,
}

/// Scratch.
#[derive(Default)]
struct Kept {
    survey: Survey,
    /// The survey that is not in use. The characters' own has other members than a game's, and to
    /// share one index would rebuild it in every tick.
    shelved: Survey,
    is_for_characters: bool,
    hits: Spares<Hit>,
    numbers: Spares<u32>,
    /// The entities that all those have been reserved for.
    room: usize,
}

impl_reserve!(Kept { survey, shelved, hits, numbers; is_for_characters, room });

impl Kept {
    fn take_out(&mut self, for_characters: bool, room: usize) {
        if std::mem::replace(&mut self.room, room) != room {
            self.reserve_for(room);
        }
        if self.is_for_characters != for_characters {
            std::mem::swap(&mut self.survey, &mut self.shelved);
            self.is_for_characters = for_characters;
        }
    }
}

impl Space {
    /// The world as it is now, with children where their parents have moved them. What is disabled
    /// or has a bad value is left out.
    pub fn of(world: &World) -> Self {
        Self::surveying(world.view())
    }

    /// Like [`Space::of`], from the view beside a query.
    ///
    /// # Errors
    /// If that query writes `Position`, `Rotation`, `Scale`, `Offset`, `Body`, `Collider` or
    /// `Terrain`. Call [`Space::of`] before such a query.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_physics::*;
    /// # let mut world = World::new();
    /// let (walkers, rest) = world.query::<(&mut Velocity, &Position)>().with_rest();
    /// let space = Space::seen_by(rest)?;
    /// for (velocity, at) in walkers {
    ///     if space.point(at.0 + vec2(velocity.x.signum() * 12.0, 12.0)).first()?.is_none() {
    ///         velocity.x = -velocity.x; // There is no ground ahead.
    ///     }
    /// }
    /// # Ok::<(), ProbeError>(())
    /// ```
    pub fn seen_by(view: View) -> Result<Self, ProbeError> {
        gather::check_sight(view)?;
        Ok(Self::surveying(view))
    }

    fn surveying(view: View) -> Self {
        let mut kept = view.lend_scratch::<Kept>();
        kept.take_out(false, view.room());
        kept.survey.update(view, |_| true);
        Self { kept }
    }

    /// Only what can stop a character, so that a crowd in one place does not search through itself.
    /// A body that it pushes can be stopped by anything.
    pub(crate) fn for_characters(world: &World, with_bodies: bool) -> Self {
        let mut kept = world.lend_scratch::<Kept>();
        kept.take_out(true, world.room());
        kept.survey.update(world.view(), |it| with_bodies || !(it.character || it.dynamic));
        Self { kept }
    }

    /// A ray with no end, until [`within`](Probe::within) gives it one. One that starts inside a
    /// shape hits it at a distance of 0.
    #[inline]
    pub fn ray(&self, from: Vec2, direction: Vec2) -> Probe<'_> {
        self.point(from).along(direction)
    }

    /// A point: it finds what it is in, or on the edge of.
    #[inline]
    pub fn point(&self, point: Vec2) -> Probe<'_> {
        self.circle(point, 0.0)
    }

    /// A circle: it finds what it overlaps or touches, or is cast with [`along`](Probe::along) or
    /// [`to`](Probe::to).
    #[inline]
    pub fn circle(&self, center: Vec2, radius: f32) -> Probe<'_> {
        Probe::new(self, RoundBox { min: center, max: center, radius })
    }

    /// A box, to use as a [`circle`](Self::circle) is.
    #[inline]
    pub fn rect(&self, area: Rect) -> Probe<'_> {
        Probe::new(self, RoundBox { min: area.min, max: area.max, radius: 0.0 })
    }

    /// A point that finds outlines at any distance, until [`within`](Probe::within) limits that.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> Probe<'_> {
        self.point(point).within(f32::INFINITY)
    }

    #[inline]
    fn survey(&self) -> &Survey {
        &self.kept.survey
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        // A terrain whose geometry is still shared would have to copy it to change a tile.
        self.kept.survey.terrains.clear();
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Space").field("shapes", &self.survey().index.len()).finish_non_exhaustive()
    }
}
