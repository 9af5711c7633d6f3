//! Keeping apart, together and in line.

use engine_core::{Ctx, Entity, Position, Rotation, Vec2, World};
use serde::{Deserialize, Serialize};

use super::facing;
use super::wishes::{Checked, Wishes};
use crate::{Neighbors, check};

/// With more than so many in the cells around it, an agent looks at an even sample of them. So a
/// crush costs no more than a crowd.
const MOST_LOOKED_AT: usize = 64;

/// Moves with the others that have one: away from those too near, towards the middle of its group,
/// and the way that its group is heading. One with no [`Steering`](crate::Steering) is minded by
/// the rest, and is not steered itself.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// # let mut world = World::new();
/// world.spawn((Position(Vec2::ZERO), Steering::new(90.0, 4.0), Flock::new(50.0)));
/// // A crowd that only keeps its distance.
/// world.spawn((Position(Vec2::ZERO), Steering::new(60.0, 9.0), FollowFlow::default(), Flock::apart(8.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[must_use]
pub struct Flock {
    /// How far off it minds others.
    pub radius: f32,
    /// Nearer than this, and than `radius`, another pushes it away, and harder the nearer it is.
    pub spacing: f32,
    /// The weight of that push.
    pub separation: f32,
    /// The weight of going the way that it and its group are heading. This is what keeps a flock flying.
    pub alignment: f32,
    /// The weight of the pull to the middle of its group.
    pub cohesion: f32,
    /// It keeps apart from all, but flocks only with those of the same number.
    pub group: u32,
}

impl Flock {
    /// Birds or fish, with a spacing of 0.4 of the radius and weights of 1.5, 1 and 0.6.
    pub const fn new(radius: f32) -> Self {
        let spacing = 0.4 * radius;
        Self { radius, spacing, separation: 1.5, alignment: 1.0, cohesion: 0.6, group: 0 }
    }

    /// Separation alone.
    pub const fn apart(spacing: f32) -> Self {
        Self { spacing, alignment: 0.0, cohesion: 0.0, ..Self::new(spacing) }
    }

    /// Sets the three weights.
    pub const fn weights(self, separation: f32, alignment: f32, cohesion: f32) -> Self {
        Self { separation, alignment, cohesion, ..self }
    }

    /// Sets [`spacing`](Self#structfield.spacing).
    pub const fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets [`group`](Self#structfield.group).
    pub const fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }
}

impl Default for Flock {
    fn default() -> Self {
        Self::new(50.0)
    }
}

impl Checked for Flock {
    fn check(&self) -> Result<(), String> {
        check::amounts([
            ("radius", self.radius),
            ("spacing", self.spacing),
            ("separation", self.separation),
            ("alignment", self.alignment),
            ("cohesion", self.cohesion),
        ])
    }
}

#[derive(Clone, Copy)]
struct Member {
    at: Vec2,
    facing: Vec2,
    group: u32,
}

#[derive(Default)]
struct Scratch {
    given: Vec<(Entity, Flock, Member)>,
    neighbours: Neighbors,
    /// In the order of the neighbours, so that those which are near in space are near in memory.
    members: Vec<Member>,
}

pub(super) fn gather(world: &World, ctx: &mut Ctx, wishes: &mut Wishes) {
    let Scratch { given, neighbours, members } = &mut *world.lend_scratch();
    let mut radii = 0.0;
    given.clear();
    let all = world.read::<(Entity, &Flock, &Position, Option<&Rotation>)>();
    all.for_each(|(entity, &flock, at, heading)| {
        if flock.is_sound(entity, ctx) {
            let facing = heading.filter(|it| it.0.is_finite()).map_or(Vec2::ZERO, facing);
            given.push((entity, flock, Member { at: at.0, facing, group: flock.group }));
            radii += f64::from(flock.radius);
        }
    });
    neighbours.rebuild((radii / given.len() as f64) as f32, given.iter().map(|it| it.2.at));
    members.clear();
    members.extend(neighbours.sorted().iter().map(|it| given[it.0 as usize].2));
    for (place, &(number, _)) in neighbours.sorted().iter().enumerate() {
        let (entity, flock, _) = &given[number as usize];
        // Another sample each tick, so that none goes unseen for long.
        let turn = (place as u32).wrapping_add(ctx.time.tick() as u32);
        wishes.add(*entity, flock.wish(place, members, neighbours, turn));
    }
}

impl Flock {
    #[inline]
    fn wish(&self, own: usize, members: &[Member], neighbours: &Neighbors, turn: u32) -> Vec2 {
        let me = members[own];
        let around: usize = neighbours.runs(me.at, self.radius).map(|run| run.len()).sum();
        let every = around.div_ceil(MOST_LOOKED_AT).max(1);
        let mut skip = if every > 1 { turn as usize % every } else { 0 };
        let (reach, spacing) = (self.radius * self.radius, self.spacing.min(self.radius));
        let per_spacing = if spacing > 0.0 { 1.0 / spacing } else { f32::INFINITY };
        let (mut push, mut heading, mut middle, mut count) =
            (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO, 0.0);
        for run in neighbours.runs(me.at, self.radius) {
            let mut place = run.start + skip;
            while place < run.end {
                let other = members[place];
                let offset = other.at - me.at;
                let squared = offset.length_squared();
                if squared > 1e-12 && squared < f32::INFINITY {
                    // Whether one is in reach cannot be predicted, so this has no branch.
                    push -= offset * (1.0 / squared.sqrt() - per_spacing).max(0.0);
                    let share = f32::from((squared <= reach) & (other.group == me.group));
                    heading += other.facing * share;
                    (middle, count) = (middle + offset * share, count + share);
                } else if place != own && squared <= 1e-12 && spacing > 0.0 {
                    // Those on one spot each leave it their own way, by the golden angle.
                    push += Vec2::from_angle(2.399_963 * (own % 4096) as f32);
                }
                place += every;
            }
            skip = place - run.end;
        }
        let pull = if count > 0.0 { middle / (count * self.radius) } else { Vec2::ZERO };
        (push * every as f32).clamp_length_max(1.0) * self.separation
            + (heading * every as f32 + me.facing).normalize_or_zero() * self.alignment
            + pull * self.cohesion
    }
}
