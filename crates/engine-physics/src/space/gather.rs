//! The pass over the world that brings the index up to date.

use engine_core::{Entity, Offset, Position, Rotation, Scale, Vec2, Velocity, View, impl_reserve};

use super::error::{Cause, ProbeError};
use super::family::{Family, Member};
use super::index::{Index, Item, Motion};
use crate::geometry::RoundBox;
use crate::limits;
use crate::surface::Surface;
use crate::{Body, Character, Collider, Terrain};

/// What a [`Space`](super::Space) knows of the world.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) index: Index,
    pub(super) family: Family,
    /// Each with its position.
    pub(super) terrains: Vec<(Terrain, Vec2)>,
}

impl_reserve!(Survey { index, family, terrains });

/// Beside a collider or a terrain.
type Parts<'a> = (Entity, &'a Position, Option<&'a Rotation>, Option<&'a Body>);

/// Where an entity is, and what it moves with.
struct Placing {
    entity: Entity,
    position: Vec2,
    rotation: f32,
    body: Entity,
    motion: Motion,
    member: Option<u32>,
}

/// Refuses a view that hides something on which the answer to a query depends.
pub(super) fn check_sight(view: View) -> Result<(), ProbeError> {
    let reads = [
        ("Position", view.hides::<Position>()),
        ("Rotation", view.hides::<Rotation>()),
        ("Scale", view.hides::<Scale>()),
        ("Offset", view.hides::<Offset>()),
        ("Body", view.hides::<Body>()),
        ("Collider", view.hides::<Collider>()),
        ("Terrain", view.hides::<Terrain>()),
    ];
    let hidden = reads.into_iter().find(|&(_, hidden)| hidden);
    hidden.map_or(Ok(()), |(name, _)| Err(Cause::Hidden(name).into()))
}

impl Survey {
    /// Leaves out what has a bad outline or pose, and misplaced terrain. The step reports those.
    /// Of the rest it takes what moves in a way that is `wanted`.
    pub(super) fn update(&mut self, view: View, wanted: impl Fn(Motion) -> bool + Copy) {
        let Self { index, family, terrains } = self;
        index.begin();
        family.clear();
        terrains.clear();

        // Most colliders are neither children nor characters, and have a loop with no such branches.
        let colliders = || view.read::<(Parts, &Collider)>().without::<Terrain>();
        let plain = colliders().without::<Offset>().without::<Character>();
        for (parts, collider) in plain {
            Placing::plain(view, parts).give(index, collider, wanted);
        }
        let characters = colliders().without::<Offset>().with::<Character>();
        for (parts, collider) in colliders().with::<Offset>().into_iter().chain(characters) {
            Placing::any(view, family, parts).give(index, collider, wanted);
        }

        for (parts, terrain) in view.read::<(Parts, &Terrain)>().without::<Collider>() {
            let placing = Placing::any(view, family, parts);
            let is_wanted = wanted(placing.motion) && !placing.motion.dynamic;
            if is_wanted && placing.is_valid() && terrain.check().is_ok() {
                let (bounds, at) = (terrain.bounds(), placing.position);
                let shape = RoundBox { min: bounds.min + at, max: bounds.max + at, radius: 0.0 };
                index.give(placing.item(shape, terrain.surface(), Some(terrains.len() as u32)));
                terrains.push((terrain.clone(), at));
            }
        }
        index.finish();
    }
}

impl Placing {
    /// Of an entity that is neither a child nor a character.
    #[inline(always)]
    fn plain(view: View, (entity, &Position(position), rotation, body): Parts) -> Self {
        let (rotation, motion) = (rotation.map_or(0.0, |it| it.0), motion(view, entity, body));
        Self { entity, position, rotation, body: entity, motion, member: None }
    }

    fn any(view: View, family: &mut Family, parts: Parts) -> Self {
        let (mut it, entity) = (Self::plain(view, parts), parts.0);
        if view.has::<Offset>(entity) {
            let (number, Member { pose, body, .. }) = family.add(view, entity);
            (it.position, it.rotation, it.member) = (pose.position, pose.rotation, Some(number));
            it.body = body.unwrap_or(entity);
            it.motion = motion(view, it.body, view.get(it.body));
        }
        if view.has::<Character>(it.body) {
            it.motion = Motion { character: true, ..Motion::default() };
            it.rotation = if it.body == entity { 0.0 } else { it.rotation };
        }
        it
    }

    #[inline(always)]
    fn is_valid(&self) -> bool {
        let position = limits::COORDINATE.check_pair(["", ""], self.position);
        position.is_ok() && limits::ANGLE.check("", self.rotation).is_ok()
    }

    #[inline(always)]
    fn give(&self, index: &mut Index, collider: &Collider, wanted: impl Fn(Motion) -> bool) {
        if wanted(self.motion) && self.is_valid() && collider.check().is_ok() {
            let shape = collider.placed(self.position, self.rotation);
            index.give(self.item(shape, collider.surface(), None));
        }
    }

    #[inline(always)]
    fn item(&self, shape: RoundBox, surface: Surface, terrain: Option<u32>) -> Item {
        let Self { entity, body, motion, member, .. } = *self;
        Item { entity, body, shape, surface, motion, terrain, member }
    }
}

#[inline(always)]
fn motion(view: View, entity: Entity, body: Option<&Body>) -> Motion {
    let mut velocity = Vec2::ZERO;
    if body.is_some_and(Body::is_kinematic)
        && !view.hides::<Velocity>()
        && let Some(&Velocity(given)) = view.get(entity)
        && limits::SPEED.check_pair(["", ""], given).is_ok()
    {
        velocity = given;
    }
    Motion { velocity, dynamic: body.is_some_and(Body::is_dynamic), character: false }
}
