//! The pass over the world that brings the index up to date.

use engine_core::{Entity, Offset, Position, Rotation, Scale, Vec2, Velocity, View};

use super::error::{Cause, QueryError};
use super::family::Family;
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

/// Beside a collider or a terrain.
type Parts<'a> = (Entity, &'a Position, Option<&'a Rotation>, Option<&'a Body>, Option<&'a Offset>);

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
pub(super) fn check_sight(view: View) -> Result<(), QueryError> {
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
    /// Leaves out what has a bad value. The step reports those.
    pub(super) fn update(&mut self, view: View) {
        let Self { index, family, terrains } = self;
        index.begin();
        family.clear();
        terrains.clear();

        let mut give = |character, (parts, collider): (Parts, &Collider)| {
            if let Some(placing) = Placing::of(view, family, parts, character)
                && collider.check().is_ok()
            {
                let shape = collider.placed(placing.position, placing.rotation);
                index.give(placing.item(shape, collider.surface(), None));
            }
        };
        // Told apart by a filter, which works even if the view hides the component.
        let colliders = || view.read::<(Parts, &Collider)>();
        let others = colliders().without::<Character>().into_iter().map(|it| (false, it));
        for (character, collider) in
            others.chain(colliders().with::<Character>().into_iter().map(|it| (true, it)))
        {
            give(character, collider);
        }

        for (parts, terrain) in view.read::<(Parts, &Terrain)>().without::<Collider>() {
            if let Some(placing) = Placing::of(view, family, parts, false)
                && terrain.check().is_ok()
            {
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
    #[inline(always)]
    fn of(view: View, family: &mut Family, parts: Parts, character: bool) -> Option<Self> {
        let (entity, &Position(position), rotation, body, offset) = parts;
        let placing = if offset.is_some() {
            Self::of_child(view, family, entity)
        } else {
            let rotation = rotation.map_or(0.0, |rotation| rotation.0);
            let motion = motion(view, entity, body, character);
            Self { entity, position, rotation, body: entity, motion, member: None }
        };
        let in_range = limits::COORDINATE.check_pair(["", ""], placing.position).is_ok();
        (in_range && placing.rotation.is_finite()).then_some(placing)
    }

    #[inline(never)]
    fn of_child(view: View, family: &mut Family, entity: Entity) -> Self {
        let (number, member) = family.add(view, entity);
        let (Offset { position, rotation, .. }, body) =
            (member.pose, member.body.unwrap_or(entity));
        let motion = motion(view, body, view.get(body), view.has::<Character>(body));
        Self { entity, position, rotation, body, motion, member: Some(number) }
    }

    #[inline(always)]
    fn item(&self, shape: RoundBox, surface: Surface, terrain: Option<u32>) -> Item {
        let Self { entity, body, motion, member, .. } = *self;
        Item { entity, body, shape, surface, motion, terrain, member }
    }
}

#[inline(always)]
fn motion(view: View, entity: Entity, body: Option<&Body>, character: bool) -> Motion {
    let mut velocity = Vec2::ZERO;
    if body.is_some_and(Body::is_kinematic)
        && let Some(&Velocity(given)) = view.get(entity)
        && limits::SPEED.check_pair(["", ""], given).is_ok()
    {
        velocity = given;
    }
    Motion { velocity, dynamic: body.is_some_and(Body::is_dynamic), character }
}
