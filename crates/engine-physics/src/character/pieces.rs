//! The geometry of two dimensions: the colliders and terrain of a `Space`, or of a slice.

use engine_core::{Entity, Rect, Vec2, Vec3};

use super::bodies::{Nearby, collide};
use super::solids::{Hull, Piece, Solid, Solids, Vector};
use super::state::check_each;
use crate::convex::{self, Convex};
use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};
use crate::surface::Surface;
use crate::{Collider, Space, Terrain};

/// A collider or a terrain in a place, for moving a [`Character`](crate::Character) with no world.
///
/// ```
/// # use engine_core::*;
/// # use engine_physics::*;
/// let floor = Collider::rect(vec2(400.0, 20.0));
/// let level = [Barrier::collider(vec2(0.0, 110.0), &floor)];
/// let (mut hero, outline) = (Character::default(), Collider::circle(8.0));
/// let (mut position, mut velocity) = (Vec2::ZERO, vec2(0.0, 1e6));
/// hero.step_among(&mut position, &mut velocity, &outline, &level, 1.0 / 60.0)?;
/// assert!(hero.is_grounded() && (position.y - 92.0).abs() < 0.001);
/// # Ok::<(), CharacterError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Barrier<'a> {
    form: Form<'a>,
    position: Vec2,
    velocity: Vec2,
    entity: Option<Entity>,
}

#[derive(Clone, Copy, Debug)]
enum Form<'a> {
    Collider(&'a Collider),
    Terrain(&'a Terrain),
}

impl<'a> Barrier<'a> {
    /// A collider, where it is at the start of the step.
    pub const fn collider(position: Vec2, collider: &'a Collider) -> Self {
        Self { form: Form::Collider(collider), position, velocity: Vec2::ZERO, entity: None }
    }

    /// A terrain, where it is at the start of the step.
    pub const fn terrain(position: Vec2, terrain: &'a Terrain) -> Self {
        Self { form: Form::Terrain(terrain), position, velocity: Vec2::ZERO, entity: None }
    }

    /// Sets how it is about to move, as a kinematic body would.
    pub const fn velocity(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// Sets what a character that touches it gives as [`Touching::other`](crate::Touching::other).
    /// Without one, that is an id that is stale in every world.
    pub const fn entity(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    fn id(&self) -> Entity {
        // No world has the last slot.
        self.entity.or(Entity::from_bits(u64::MAX)).expect("the generation is odd")
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        check_each(limits::COORDINATE, "a part of the position", self.position)?;
        check_each(limits::SPEED, "a part of the velocity", self.velocity)?;
        match self.form {
            Form::Collider(collider) => collider.check(),
            Form::Terrain(terrain) => terrain.check(),
        }
    }

    fn surface(&self) -> Surface {
        match self.form {
            Form::Collider(collider) => collider.surface(),
            Form::Terrain(terrain) => terrain.surface(),
        }
    }

    fn pieces(&self, area: Rect, dt: f32, visit: &mut impl FnMut(Convex)) {
        let shift = self.velocity * dt;
        let area =
            Rect { min: area.min.min(area.min - shift), max: area.max.max(area.max - shift) };
        match self.form {
            Form::Terrain(terrain) => terrain.pieces(self.position, area, visit),
            Form::Collider(collider) => {
                let convex = Convex::from(collider.placed(self.position, 0.0));
                if convex.bounds().overlaps(area) {
                    visit(convex);
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Level<'a> {
    Space(&'a Space),
    Barriers(&'a [Barrier<'a>]),
}

/// What of a level is solid to one character.
pub(super) struct Pieces<'a> {
    pub(super) level: Level<'a>,
    /// The character's own.
    pub(super) surface: Surface,
    /// None if dynamic bodies are nothing to it.
    pub(super) bodies: Option<&'a Nearby>,
    pub(super) dt: f32,
}

impl Solids for Pieces<'_> {
    type Piece = Convex;
    type Id = Entity;

    /// Half of it is more than the distance at which `separation` takes a corner for a joint.
    const SKIN: f32 = 1.0 / 32.0;
    const AXES: &'static [Vec3] = &[Vec3::Y, Vec3::NEG_X, Vec3::X, Vec3::NEG_Y];

    fn near(&self, min: Vec3, max: Vec3, visit: &mut dyn FnMut(Solid<Self>)) {
        let (a, b) = (Vec2::lower(min), Vec2::lower(max));
        let area = Rect { min: a.min(b), max: a.max(b) };
        let mut offer = |mut piece: Convex, velocity: Vec2, one_way: bool, loose, id| {
            let one_way = one_way || piece.one_way;
            if !one_way {
                // The skin clears joints, also those between entities. So each piece can be solid
                // from every side, and the way out of it is always the shortest.
                (piece.hidden, piece.onward) = (0, [Vec2::ZERO; 4]);
            }
            visit(Solid { piece, velocity: velocity.lift(), one_way, loose, id });
        };
        match self.level {
            Level::Space(space) => {
                space.pieces(area, self.dt, self.surface.mask, &mut |piece| {
                    let is_solid = !piece.dynamic && !piece.character;
                    if is_solid && collide(self.surface, piece.surface) {
                        offer(
                            piece.convex,
                            piece.velocity,
                            piece.surface.one_way,
                            false,
                            piece.entity,
                        );
                    }
                });
                if let Some(bodies) = self.bodies {
                    bodies.solids(|piece, velocity, one_way, id| {
                        offer(piece, velocity, one_way, true, id)
                    });
                }
            }
            Level::Barriers(barriers) => {
                for barrier in barriers.iter().filter(|it| collide(self.surface, it.surface())) {
                    let (velocity, one_way) = (barrier.velocity, barrier.surface().one_way);
                    let id = barrier.id();
                    barrier
                        .pieces(area, self.dt, &mut |it| offer(it, velocity, one_way, false, id));
                }
            }
        }
    }
}

fn placed(hull: Hull, centre: Vec3) -> RoundBox {
    let (centre, half) = (Vec2::lower(centre), hull.half.truncate());
    RoundBox { min: centre - half, max: centre + half, radius: hull.radius }
}

impl Piece for Convex {
    fn separation(&self, hull: Hull, centre: Vec3) -> (f32, Vec3) {
        let separation = convex::separation(&placed(hull, centre), self);
        (separation.gap, separation.normal.lift())
    }

    fn cast(&self, hull: Hull, centre: Vec3, motion: Vec3, max_time: f32) -> Option<(f32, Vec3)> {
        let impact = convex::cast(&placed(hull, centre), Vec2::lower(motion), max_time, self)?;
        Some((impact.time, impact.normal.lift()))
    }

    fn support(&self, axis: Vec3) -> f32 {
        Convex::support(self, Vec2::lower(axis))
    }

    fn top(&self) -> Option<(Self, Vec3)> {
        Convex::top(self).map(|(top, normal)| (top, normal.lift()))
    }
}
