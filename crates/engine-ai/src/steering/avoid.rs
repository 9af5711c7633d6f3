//! Steering round what is in the way.

use std::f32::consts::PI;

use engine_core::{Ctx, Entity, Position, Rotation, Vec2, World};
use serde::{Deserialize, Serialize};

use super::wishes::{Checked, Wishes, one};
use super::{FollowFlow, FollowPath, Steering, facing};
use crate::walls::{IsClear, Walls};
use crate::{Neighbors, check};

/// The turns that are tried to each side, evenly up to a half turn.
const TURNS: u8 = 12;

/// Looks ahead along the way that the agent's other behaviours wish to go. If an [`Obstacle`] or a
/// [wall](crate::Ai::walls) is there, it takes the nearest way that is clear instead.
///
/// It sees no further than `reach`, so it does not get out of a dead end: that takes a path or a flow field.
/// One that follows either is trusted to miss the walls, and turns aside only for an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Avoid {
    /// Half of the agent's width.
    pub radius: f32,
    /// How far it looks at full speed. Give it more than the agent's tightest circle and its way to stop.
    pub reach: f32,
    /// How much of the way it turns from what it wished for to what is clear: from 0 to 1.
    #[serde(default = "one")]
    pub weight: f32,
}

impl Avoid {
    /// With a weight of 1.
    pub const fn new(radius: f32, reach: f32) -> Self {
        Self { radius, reach, weight: 1.0 }
    }

    /// Sets [`weight`](Self#structfield.weight).
    pub const fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

impl Checked for Avoid {
    fn check(&self) -> Result<(), String> {
        check::amounts([("radius", self.radius), ("reach", self.reach), ("weight", self.weight)])
    }
}

/// A circle of this radius around its entity's `Position`, which [`Avoid`] steers round. It hides nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle(pub f32);

impl Checked for Obstacle {
    fn check(&self) -> Result<(), String> {
        check::amounts([("radius", self.0)])
    }
}

#[derive(Default)]
struct Scratch {
    obstacles: Vec<(Entity, Vec2, f32)>,
    neighbours: Neighbors,
    /// Those around one agent: their offsets and radii.
    near: Vec<(Vec2, f32)>,
}

pub(super) fn divert(world: &mut World, ctx: &mut Ctx, walls: &Walls, wishes: &mut Wishes) {
    let Some(&Avoid { reach: usual_reach, .. }) = world.read::<&Avoid>().first() else { return };
    let Scratch { obstacles, neighbours, near } = &mut *world.lend_scratch();
    let all = world.read::<(Entity, &Position, &Obstacle)>().into_iter();
    obstacles.clear();
    obstacles.extend(all.filter(|it| it.2.is_sound(it.0, ctx)).map(|it| (it.0, it.1.0, it.2.0)));
    let largest = obstacles.iter().map(|it| it.2).fold(0.0, f32::max);
    neighbours.rebuild(usual_reach + largest, obstacles.iter().map(|it| it.1));

    walls.survey(world, |world, is_clear| {
        for (entity, avoid, steering, &Position(at), heading) in
            world.read::<(Entity, &Avoid, &Steering, &Position, &Rotation)>()
        {
            let facing = facing(heading);
            let offset = || steering.offset(at, |target| Some(world.get::<Position>(target)?.0));
            let wish = wishes.of(entity).unwrap_or_else(|| offset().normalize_or(facing));
            let (way, pace) = wish.normalize_and_length();
            if pace == 0.0 || !avoid.is_sound(entity, ctx) {
                continue;
            }
            let around = neighbours.within(at, avoid.reach + avoid.radius + largest);
            let others = around.map(|it| obstacles[it.0]).filter(|it| it.0 != entity);
            near.clear();
            near.extend(others.map(|(_, middle, radius)| (middle - at, radius)));
            let feeler = Feeler { at, length: avoid.reach * pace, near, is_clear };
            let is_led = world.has::<FollowPath>(entity) || world.has::<FollowFlow>(entity);
            if is_led && !feeler.meets_obstacle(way, avoid.radius) {
                continue;
            }
            // One that is too near a wall already can still find a way with no room to spare.
            let clear = [avoid.radius, 0.0].into_iter().find_map(|it| feeler.find(way, facing, it));
            if let Some(clear) = clear.filter(|&clear| clear != way) {
                *wishes.of(entity) = Some(wish.lerp(clear * pace, avoid.weight.min(1.0)));
            }
        }
    });
}

struct Feeler<'a> {
    at: Vec2,
    length: f32,
    near: &'a [(Vec2, f32)],
    is_clear: IsClear<'a>,
}

impl Feeler<'_> {
    /// The clear way that is nearest to the one wished for.
    fn find(&self, way: Vec2, facing: Vec2, radius: f32) -> Option<Vec2> {
        if self.is_free(way, radius) {
            return Some(way);
        }
        let turns = |side: f32| {
            let step = Vec2::from_angle(side * PI / f32::from(TURNS));
            let ways =
                std::iter::successors(Some(step.rotate(way)), move |&it| Some(step.rotate(it)));
            ways.take(TURNS.into()).find(|&it| self.is_free(it, radius))
        };
        // The side that it faces counts for more, or it would dither in front of a wall.
        let merit = |it: Vec2| it.dot(way) + 2.0 * it.dot(facing);
        match [turns(1.0), turns(-1.0)] {
            [Some(right), Some(left)] => {
                Some(if merit(left) > merit(right) { left } else { right })
            }
            [right, left] => right.or(left),
        }
    }

    fn meets_obstacle(&self, way: Vec2, radius: f32) -> bool {
        self.near.iter().any(|&(offset, size)| {
            let ahead = offset.dot(way);
            ahead > 0.0 && offset.distance(way * ahead.min(self.length)) < size + radius
        })
    }

    fn is_free(&self, way: Vec2, radius: f32) -> bool {
        let side = way.perp() * radius;
        let is_open = |from: Vec2| (self.is_clear)(from, from + way * (self.length + radius));
        !self.meets_obstacle(way, radius)
            && is_open(self.at)
            && (radius == 0.0 || (is_open(self.at + side) && is_open(self.at - side)))
    }
}
