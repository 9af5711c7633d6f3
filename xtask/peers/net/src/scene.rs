//! What both sides replicate. It moves by itself, and each side copies it into its own world.

use engine_core::{IVec2, Rng, Vec2, vec2};

pub(crate) const DT: f32 = 1.0 / 30.0;
/// What positions and velocities are rounded to, and what headings are.
pub(crate) const STEP: f32 = 1.0 / 16.0;
pub(crate) const TURN: f32 = 1.0 / 256.0;
/// In a scene that is spread out, a player sees one such cell to each side, and loses sight past two.
pub(crate) const CELL: f32 = 400.0;
const SPACING: f32 = 1600.0;
const PROJECTILE_TICKS: u32 = 45;

/// Position, velocity, heading and health.
pub(crate) type Seen = (Vec2, Vec2, f32, u16);

#[derive(Clone, Copy)]
pub(crate) struct Thing {
    pub(crate) at: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) heading: f32,
    pub(crate) health: u16,
    /// Whether it has just taken the place of a projectile that ended.
    pub(crate) is_new: bool,
    turning: f32,
    /// The ticks that a projectile has left.
    life: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Scene {
    /// The first are the players'.
    pub(crate) things: Vec<Thing>,
    pub(crate) players: usize,
    pub(crate) is_spread: bool,
    rng: Rng,
}

impl Scene {
    /// Players on a lattice, among others that wander as they do.
    pub(crate) fn spread(players: usize, others: usize) -> Self {
        let (mut rng, side) = (Rng::new(1), (players as f32).sqrt().ceil() as usize);
        let mut places = Vec::from_iter(
            (0..players).map(|it| vec2((it % side) as f32, (it / side) as f32) + 0.5),
        );
        places.extend((0..others).map(|_| vec2(rng.unit(), rng.unit()) * side as f32));
        let things =
            places.into_iter().map(|at| Thing::new(at * SPACING, None, &mut rng)).collect();
        Self { things, players, is_spread: true, rng }
    }

    /// Players who wander in one spot, and projectiles that fly straight for a second and a half.
    pub(crate) fn crowd(players: usize, projectiles: usize) -> Self {
        let mut rng = Rng::new(1);
        let lives = (0..projectiles).map(|it| Some(1 + it as u32 % PROJECTILE_TICKS));
        let lives = std::iter::repeat_n(None, players).chain(lives);
        let things = lives
            .map(|life| Thing::new(rng.direction() * 300.0 * rng.unit(), life, &mut rng))
            .collect();
        Self { things, players, is_spread: false, rng }
    }

    pub(crate) fn step(&mut self) {
        for index in 0..self.things.len() {
            let (muzzle, thing) = (self.things[index % self.players].at, &mut self.things[index]);
            thing.is_new = false;
            match &mut thing.life {
                Some(1) => *thing = Thing::new(muzzle, Some(PROJECTILE_TICKS), &mut self.rng),
                Some(life) => *life -= 1,
                None => {
                    thing.turning = if self.rng.chance(0.05) {
                        self.rng.range(-4.0..4.0)
                    } else {
                        thing.turning
                    };
                    thing.velocity = Vec2::from_angle(thing.heading + thing.turning * DT) * 150.0;
                    thing.heading = thing.velocity.to_angle();
                    thing.health =
                        if self.rng.chance(0.03) { self.rng.range(1..=100) } else { thing.health };
                }
            }
            thing.at += thing.velocity * DT;
        }
    }

    /// How many cells a thing is from a player, which is none in a crowd.
    pub(crate) fn cells_between(&self, player: usize, thing: usize) -> i32 {
        let cell = |it: usize| -> IVec2 { (self.things[it].at / CELL).floor().as_ivec2() };
        (cell(player) - cell(thing)).abs().max_element() * i32::from(self.is_spread)
    }

    /// Whether a player has all that is near, and nothing that is far or is not there.
    pub(crate) fn is_seen_rightly(&self, player: usize, seen: &[Seen]) -> bool {
        self.is_seen_within(false, player, seen)
    }

    /// Likewise. If it `is_blended`, places and headings may be on their way to the next tick's.
    pub(crate) fn is_seen_within(&self, is_blended: bool, player: usize, seen: &[Seen]) -> bool {
        let is_same = |thing: &Thing, &(at, velocity, heading, health): &Seen| {
            let stride = if is_blended { thing.velocity.length() * DT } else { 0.0 };
            (thing.at - at).abs().max_element() <= STEP + stride
                && (thing.velocity - velocity).abs().max_element() <= STEP
                && (is_blended || (thing.heading - heading).abs() <= TURN)
                && thing.health == health
        };
        let mut found = 0;
        for (index, thing) in self.things.iter().enumerate() {
            let cells = self.cells_between(player, index);
            let is_seen = cells <= 2 && seen.iter().any(|it| is_same(thing, it));
            if cells <= 1 && !is_seen {
                return false;
            }
            found += usize::from(is_seen);
        }
        found == seen.len()
    }
}

impl Thing {
    fn new(at: Vec2, life: Option<u32>, rng: &mut Rng) -> Self {
        let velocity = rng.direction() * if life.is_some() { 600.0 } else { 150.0 };
        Self {
            at,
            velocity,
            heading: velocity.to_angle(),
            health: 100,
            is_new: true,
            turning: 1.0,
            life,
        }
    }
}
