//! The components of one entity that a step reads.

use std::fmt;

use engine_core::{Entity, Faults, Position, Rect, Rotation, Vec2, Velocity};

use super::Solid;
use crate::geometry::RoundBox;
use crate::limits::{self, OutOfRange};
use crate::{Body, Character, Collider, Terrain};

pub(super) type Pose<'a> = (Entity, &'a Position, Option<&'a Rotation>, Option<&'a Velocity>);
pub(crate) type Terms<'a> = (
    Pose<'a>,
    (Option<&'a Body>, Option<&'a Collider>, Option<&'a Terrain>, Option<&'a Character>),
);

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) entity: Entity,
    pub(crate) position: Vec2,
    pub(super) rotation: f32,
    pub(crate) velocity: Option<Vec2>,
    pub(crate) body: Option<&'a Body>,
    pub(crate) collider: Option<&'a Collider>,
    pub(super) terrain: Option<&'a Terrain>,
    character: Option<&'a Character>,
}

/// How an entity takes part in a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Dynamic,
    Kinematic,
    /// A character, which has made its move already.
    Arrived,
    /// Also a kinematic body or a character that stands still.
    Fixed,
    Sleeping,
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub(crate) fn new((pose, (body, collider, terrain, character)): Terms<'a>) -> Self {
        let (entity, &Position(position), rotation, velocity) = pose;
        let rotation = rotation.filter(|_| character.is_none()).map_or(0.0, |it| it.0);
        let velocity = velocity.map(|it| it.0);
        Self { entity, position, rotation, velocity, body, collider, terrain, character }
    }

    #[inline]
    pub(crate) fn has_outline(&self) -> bool {
        self.collider.is_some() || self.terrain.is_some()
    }

    #[inline]
    pub(crate) fn is_sensor(&self) -> bool {
        self.collider.map_or(self.terrain.is_some_and(Terrain::is_sensor), Collider::is_sensor)
    }

    #[inline]
    pub(crate) fn role(&self) -> Role {
        let moves = |by: Vec2, role| if by == Vec2::ZERO { Role::Fixed } else { role };
        match (self.character, self.body) {
            (Some(character), _) => moves(character.moved(), Role::Arrived),
            (_, Some(body)) if body.is_dynamic() && body.asleep => Role::Sleeping,
            (_, Some(body)) if body.is_dynamic() => Role::Dynamic,
            (_, Some(body)) if body.is_kinematic() => {
                moves(self.velocity.unwrap_or_default(), Role::Kinematic)
            }
            _ => Role::Fixed,
        }
    }

    /// Whether a step needs no more of it than a fingerprint.
    #[inline]
    pub(super) fn is_still(&self, role: Role) -> bool {
        matches!(role, Role::Fixed | Role::Sleeping) && !self.is_sensor()
    }

    /// How far a character came in this tick.
    pub(crate) fn moved(&self) -> Vec2 {
        self.character.map_or(Vec2::ZERO, Character::moved)
    }

    /// Its outline, standing still, and the bounds of that.
    #[inline]
    pub(crate) fn solid(&self, owner: Entity) -> Option<(Solid, Rect)> {
        let at = self.position;
        if let Some(collider) = self.collider {
            let shape = collider.placed(at, self.rotation);
            return Some((Solid::new(shape, collider.surface(), false, owner), shape.bounds()));
        }
        let terrain = self.terrain?;
        let (origin, Rect { min, max }) =
            (RoundBox { min: at, max: at, radius: 0.0 }, terrain.bounds());
        let bounds = Rect { min: min + at, max: max + at };
        Some((Solid::new(origin, terrain.surface(), true, owner), bounds))
    }

    /// The world checks components as they enter, but not what is written through `&mut`. What is
    /// wrong is reported.
    #[inline]
    pub(crate) fn is_valid(&self, role: Role, faults: &mut Faults) -> bool {
        if self.terrain.is_some() && (self.collider.is_some() || role == Role::Dynamic) {
            leave_out(self.entity, &MISPLACED_TERRAIN, faults);
            return false;
        }
        self.check(role).map_err(|error| leave_out(self.entity, &error, faults)).is_ok()
    }

    #[inline]
    pub(crate) fn check(&self, role: Role) -> Result<(), OutOfRange> {
        limits::COORDINATE.check_pair(["its position's x", "its position's y"], self.position)?;
        limits::ANGLE.check("its rotation", self.rotation)?;
        if let (Role::Dynamic | Role::Kinematic, Some(velocity)) = (role, self.velocity) {
            limits::SPEED.check_pair(["its velocity's x", "its velocity's y"], velocity)?;
        }
        self.body.filter(|_| role == Role::Dynamic).map_or(Ok(()), Body::check)?;
        self.collider.map_or(Ok(()), Collider::check)?;
        self.terrain.map_or(Ok(()), Terrain::check)
    }
}

const MISPLACED_TERRAIN: &str = "a `Terrain` cannot be part of a dynamic body, or share an entity \
                                 with a `Collider`.";

#[cold]
pub(crate) fn leave_out(entity: Entity, reason: &dyn fmt::Display, faults: &mut Faults) {
    faults.report(format_args!(
        "physics is leaving out entity {entity}: {reason} Correct that, and it will rejoin."
    ));
}
