//! Scenes as plain data, and measures of how well one was simulated. The tests, the criterion bench
//! and the comparison with other engines share them.

use std::f32::consts::PI;
use std::fmt;

use engine_core::{Game, Position, Rng, Simulation, Vec2, Velocity, World, vec2};
use engine_physics::{Body, Collider, Physics};

const RADIUS: f32 = 4.0;
const GRAVITY: Vec2 = vec2(0.0, 600.0);

/// A circle, or a box, with its state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thing {
    pub(crate) at: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) size: Vec2,
    pub(crate) round: bool,
}

impl Thing {
    fn new(at: Vec2, size: Vec2, round: bool) -> Self {
        Self { at, velocity: Vec2::ZERO, size, round }
    }

    /// How deep it is in `other`: negative if they are apart.
    fn overlap(&self, other: &Self) -> f32 {
        let split = |t: &Self| if t.round { (Vec2::ZERO, t.size.x) } else { (t.size, 0.0) };
        let ((box_a, round_a), (box_b, round_b)) = (split(self), split(other));
        let outside = (self.at - other.at).abs() - (box_a + box_b) / 2.0;
        let distance = outside.max(Vec2::ZERO).length() + outside.max_element().min(0.0);
        (round_a + round_b) / 2.0 - distance
    }
}

/// Bodies in a room that reaches from x = 0 to the right, and from y = 0 up.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) gravity: Vec2,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    /// Whether bodies may fall asleep.
    pub(crate) sleeping: bool,
    pub(crate) fixed: Vec<Thing>,
    pub(crate) dynamic: Vec<Thing>,
    room: Vec2,
}

impl Scene {
    fn room(room: Vec2) -> Self {
        let (middle, thick) = (vec2(room.x, -room.y) / 2.0, 64.0);
        let walls = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|side| {
            let size = (room + 2.0 * thick) * side.perp().abs() + thick * side.abs();
            Thing::new(middle + side * (room + thick) / 2.0, size, false)
        });
        let (fixed, dynamic) = (walls.to_vec(), Vec::new());
        let (friction, restitution, sleeping) = (0.0, 0.0, false);
        Self { gravity: GRAVITY, friction, restitution, sleeping, fixed, dynamic, room }
    }

    /// Circles of radius 4 that fall from a jittered 10 px lattice into a box 16·√N wide.
    pub(crate) fn pile(count: usize) -> Self {
        let width = 16.0 * (count as f32).sqrt();
        let (mut scene, mut rng) = (Self::room(Vec2::splat(width)), Rng::new(1));
        let columns = (width / 10.0) as usize;
        scene.dynamic.extend((0..count).map(|n| {
            let site = vec2((n % columns) as f32 + 0.5, -((n / columns) as f32) - 0.5) * 10.0;
            let jitter = vec2(rng.range(-1.0..1.0), rng.range(-1.0..1.0));
            Thing::new(site + jitter, Vec2::splat(2.0 * RADIUS), true)
        }));
        scene
    }

    /// Elastic circles at 100 px/s that fill a fifth of a weightless box.
    pub(crate) fn gas(count: usize) -> Self {
        let side = (count as f32 * PI * RADIUS * RADIUS / 0.2).sqrt();
        let (mut scene, mut rng) = (Self::room(Vec2::splat(side)), Rng::new(2));
        (scene.gravity, scene.restitution) = (Vec2::ZERO, 1.0);
        let columns = (count as f32).sqrt().ceil() as usize;
        scene.dynamic.extend((0..count).map(|n| {
            let site = vec2((n % columns) as f32 + 0.5, -((n / columns) as f32) - 0.5);
            let ball = Thing::new(site * side / columns as f32, Vec2::splat(2.0 * RADIUS), true);
            Thing { velocity: rng.direction() * 100.0, ..ball }
        }));
        scene
    }

    /// Circles and boxes from 4 to 40 px, with friction, among 16 px tiles. For 5,000 bodies, 1,000
    /// tiles are the floor and walls, and 1,000 are ledges in the bodies' way.
    pub(crate) fn mixed(count: usize) -> Self {
        const TILE: f32 = 16.0;
        const SITE: f32 = 42.0;
        let (floor, wall) = ((32 * count).isqrt(), (2 * count).isqrt());
        let mut scene = Self::room(vec2((floor - 2) as f32, wall as f32) * TILE);
        let tile = |at: Vec2| Thing::new(at, Vec2::splat(TILE), false);
        let cell = |x: usize, y: f32| tile(vec2(x as f32 - 0.5, y + 0.5) * TILE);
        let floors = (0..floor).flat_map(|x| [cell(x, 0.0), cell(x, 1.0)]);
        let walls = (1..=wall).flat_map(|y| [0, floor - 1].map(|x| cell(x, -(y as f32))));
        (scene.fixed, scene.friction) = (floors.chain(walls).collect(), 0.5);

        // Sites come in twos, which hold two bodies or a ledge of five tiles.
        let mut rng = Rng::new(3);
        let mut ledges = vec![false; count / 2];
        ledges.extend(vec![true; count / 25]);
        rng.shuffle(&mut ledges);
        let columns = (scene.room.x / (2.0 * SITE)) as usize;
        for (n, ledge) in ledges.into_iter().enumerate() {
            let at = vec2((n % columns * 2 + 1) as f32, -((n / columns) as f32) - 0.5) * SITE;
            if ledge {
                scene.fixed.extend((-2..=2).map(|x| tile(at + Vec2::X * x as f32 * TILE)));
                continue;
            }
            for (side, round) in [(-0.5, n % 2 == 0), (0.5, n % 2 == 1)] {
                let size = vec2(rng.range(4.0..40.0), rng.range(4.0..40.0));
                let size = if round { Vec2::splat(size.x) } else { size };
                let slack = (SITE - size.x) * rng.range(-0.5..0.5);
                scene.dynamic.push(Thing::new(at + Vec2::X * (side * SITE + slack), size, round));
            }
        }
        scene
    }

    /// A tower of 16 px boxes, each just touching the one below.
    pub(crate) fn stack(count: usize) -> Self {
        let mut scene = Self::room(vec2(200.0, 16.0 * count as f32 + 100.0));
        let level = |n| Thing::new(vec2(100.0, -8.0 - 16.0 * n as f32), Vec2::splat(16.0), false);
        (scene.dynamic, scene.friction) = ((0..count).map(level).collect(), 0.5);
        scene
    }

    /// The scene as a game would set it up.
    pub(crate) fn simulation(&self) -> Simulation {
        let game = Game::new("Scene")
            .plugin(Physics::default().gravity(self.gravity).sleeping(self.sleeping));
        let mut simulation = Simulation::new(game).expect("the settings are valid");
        let collider = |thing: &Thing| {
            let Thing { size, round, .. } = *thing;
            let outline = if round { Collider::circle(size.x / 2.0) } else { Collider::rect(size) };
            outline.friction(self.friction).restitution(self.restitution)
        };
        let world = simulation.world_mut();
        for thing in &self.fixed {
            world.spawn((Position(thing.at), Body::fixed(), collider(thing)));
        }
        for thing in &self.dynamic {
            let velocity = Velocity(thing.velocity);
            world.spawn((Position(thing.at), velocity, Body::dynamic(), collider(thing)));
        }
        simulation
    }

    /// Judges the positions and velocities that the dynamic bodies ended with, in their order.
    pub(crate) fn judge(&self, states: impl Iterator<Item = (Vec2, Vec2)>) -> Quality {
        let moved = |(thing, (at, velocity)): (&Thing, _)| Thing { at, velocity, ..*thing };
        let end: Vec<Thing> = self.dynamic.iter().zip(states).map(moved).collect();
        assert_eq!(end.len(), self.dynamic.len(), "a body went missing");

        let mut all: Vec<_> = end.iter().map(|thing| (thing, true)).collect();
        all.extend(self.fixed.iter().map(|thing| (thing, false)));
        let left = |thing: &Thing| thing.at.x - thing.size.x / 2.0;
        all.sort_by(|a, b| left(a.0).total_cmp(&left(b.0)));
        let mut overlaps = Vec::new();
        for (n, &(a, a_moves)) in all.iter().enumerate() {
            let near = all[n + 1..].iter().take_while(|(b, _)| left(b) < left(a) + a.size.x);
            for &(b, _) in near.filter(|(b, b_moves)| (a_moves || *b_moves) && a.overlap(b) > 0.0) {
                overlaps.push(f64::from(200.0 * a.overlap(b) / a.size.min(b.size).min_element()));
            }
        }

        let sum = |things: &[Thing], of: fn(&Thing) -> f32| -> f64 {
            things.iter().map(|thing| f64::from(of(thing))).sum()
        };
        let energy = |things| sum(things, |thing| thing.velocity.length_squared());
        let top = |things: &[Thing]| things.iter().map(|thing| thing.at.y).fold(0.0, f32::min);
        let inside =
            |at: Vec2| (0.0..self.room.x).contains(&at.x) && (-self.room.y..0.0).contains(&at.y);
        Quality {
            mean_overlap: overlaps.iter().sum::<f64>() / overlaps.len().max(1) as f64,
            worst_overlap: overlaps.iter().copied().fold(0.0, f64::max),
            escaped: end.iter().filter(|thing| !inside(thing.at)).count(),
            mean_speed: sum(&end, |thing| thing.velocity.length()) / end.len() as f64,
            energy: 100.0 * energy(&end) / energy(&self.dynamic),
            sag: f64::from(top(&end) - top(&self.dynamic)),
        }
    }

    /// Judges the world of [`Scene::simulation`].
    pub(crate) fn judge_world(&self, world: &World) -> Quality {
        self.judge(world.read::<(&Position, &Velocity)>().into_iter().map(|(at, v)| (at.0, v.0)))
    }
}

/// How a scene ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quality {
    /// Among pairs that overlap, in percent of the smaller one's radius or least half side.
    pub(crate) mean_overlap: f64,
    pub(crate) worst_overlap: f64,
    pub(crate) escaped: usize,
    /// In pixels a second.
    pub(crate) mean_speed: f64,
    /// Of bodies of equal mass, in percent of what they started with.
    pub(crate) energy: f64,
    /// How far the top came down, in pixels.
    pub(crate) sag: f64,
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean_overlap, worst_overlap, escaped, mean_speed, energy, sag } = self;
        write!(f, "overlap {mean_overlap:.1}% mean and {worst_overlap:.1}% worst, ")?;
        write!(f, "{escaped} escaped, {mean_speed:.3} px/s, the top down {sag:.1} px")?;
        if energy.is_finite() { write!(f, ", {energy:.1}% of its energy") } else { Ok(()) }
    }
}
