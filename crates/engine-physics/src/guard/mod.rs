//! Keeps what the solver could not foresee from passing through anything.
//!
//! The solver has planes for all that lies along a body's first path. A body that is struck or
//! deflected goes elsewhere, and one that is crushed is pushed through its planes. Such a body's
//! core is swept along the way that it went. At a wall it bounces or slides there and then, and goes
//! on. At another body both stop for the rest of the tick, and the next step has their collision.

mod path;
mod search;

use engine_core::{Vec2, World};
pub(crate) use path::Leg;
use search::{Hit, Search};

use crate::bodies::{Bodies, Dynamic};
use crate::broad::BroadPhase;
use crate::contacts::{List, Touch, merge};
use crate::narrow::{Manifold, NarrowPhase, Scene};
use crate::solver::min_bounce_speed;

/// After this many walls in one tick, a body waits where it is for the next.
const MAX_HITS: usize = 16;

/// Once this many other bodies have been considered for each that is awake, only walls are.
const TESTS_PER_BODY: usize = 64;
const MIN_TESTS: usize = 1 << 16;

/// Up to this many swept bodies are also tried against each other, wherever they went.
const MAX_MUTUAL: usize = 64;

/// What the guard reads, besides the bodies.
pub(crate) struct Step<'a> {
    pub(crate) world: &'a World,
    pub(crate) touching: &'a List,
    pub(crate) broad: &'a BroadPhase,
    pub(crate) narrow: &'a NarrowPhase,
    pub(crate) gravity: Vec2,
    pub(crate) dt: f32,
}

#[derive(Default)]
pub(crate) struct Guard {
    suspects: Vec<u32>,
    /// Those that another body has stopped, somewhere on a path that was only an estimate.
    stopped: Vec<u32>,
    tests_left: usize,
    touches: Vec<Touch>,
    /// The legs of each body that met something, in order.
    trails: Vec<(u32, Leg)>,
}

impl Guard {
    /// Corrects the motions, and adds its contacts to the `fresh` ones of the solver.
    pub(crate) fn run(&mut self, bodies: &mut Bodies, step: &Step, fresh: &mut Vec<Touch>) {
        self.find_suspects(bodies, step);
        self.tests_left = MIN_TESTS + TESTS_PER_BODY * bodies.dynamic.len();
        for n in 0..self.suspects.len() {
            let body = self.suspects[n];
            let slop = bodies.solids_of(body).map(|n| bodies.solids[n as usize].slop());
            let legs = Leg::pair(bodies, body, slop.fold(f32::INFINITY, f32::min), step.dt);
            self.follow(body, legs, bodies, step);
        }
        self.tests_left = 0;
        for n in 0..self.stopped.len() {
            let body = self.stopped[n];
            self.trails.retain(|trail| trail.0 != body);
            let straight = Leg::straight(bodies.motion(body).1);
            self.follow(body, [Leg { end: 0.0, ..straight }, straight], bodies, step);
        }
        self.trails
            .sort_unstable_by_key(|(body, leg)| (*body, leg.start.to_bits(), leg.end.to_bits()));
        self.add_touches(fresh);
    }

    /// The way that a motion went in this step.
    pub(crate) fn path(
        &self,
        bodies: &Bodies,
        body: u32,
        dt: f32,
    ) -> impl Iterator<Item = Leg> + Clone {
        let from = &self.trails[self.trails.partition_point(|trail| trail.0 < body)..];
        let trail = &from[..from.iter().take_while(|trail| trail.0 == body).count()];
        let estimate = trail.is_empty().then(|| Leg::pair(bodies, body, 1.0, dt));
        trail
            .iter()
            .map(|trail| trail.1)
            .chain(estimate.into_iter().flatten())
            .filter(|leg| leg.end > leg.start)
    }

    /// Those whose path may have left the bounds that they were filed under.
    pub(crate) fn swept(&self) -> impl Iterator<Item = u32> {
        self.trails.chunk_by(|p, q| p.0 == q.0).map(|trail| trail[0].0)
    }

    fn find_suspects(&mut self, bodies: &Bodies, step: &Step) {
        self.suspects.clear();
        self.suspects.reserve(bodies.dynamic.len());
        self.stopped.clear();
        self.trails.clear();
        let blind = step.broad.pairs.overflowed();
        for &Dynamic { number, leeway, .. } in &bodies.dynamic {
            let moved = bodies.motion(number).1;
            let strayed = || {
                let mut solids = bodies.solids_of(number).map(|n| &bodies.solids[n as usize]);
                solids.any(|solid| moved.distance(solid.travel) > solid.slop())
            };
            if blind || moved.length_squared() > leeway * leeway && strayed() {
                self.suspects.push(number);
            }
        }
        let walls = step.narrow.manifolds.iter().filter(|manifold| manifold.against_fixed());
        let crushed =
            walls.filter(|it| it.final_gap(bodies) < -bodies.solids[it.a as usize].slop());
        self.suspects.extend(crushed.map(|manifold| manifold.bodies[0]));
        self.suspects.extend(&step.narrow.unsure);
        self.suspects.sort_unstable();
        self.suspects.dedup();
    }

    /// Takes a body along its two legs, and on from each wall that it meets.
    fn follow(&mut self, body: u32, [first, second]: [Leg; 2], bodies: &mut Bodies, step: &Step) {
        // The first leg is the path that the solver provided for, unless it was short of planes.
        let is_clear = first.end == 0.0 || self.search(body, first, None, bodies, step).is_none();
        let mut leg = if is_clear { second } else { Leg::straight(bodies.motion(body).1) };
        let mut velocity = bodies.motion(body).0;
        for hits in 0..MAX_HITS {
            let planes = if hits == 0 { &step.narrow.manifolds[..] } else { &[] };
            let Some(hit) = self.search(body, leg, Some(planes), bodies, step) else {
                if hits == 0 {
                    return;
                }
                self.trails.push((body, leg));
                return bodies.set_motion(body, velocity, leg.at(1.0));
            };
            if hits == 0 && is_clear {
                self.trails.push((body, first));
            }
            self.trails.push((body, Leg { end: hit.time, ..leg }));
            (leg.from, leg.start) = (leg.at(hit.time), hit.time);
            if hit.is_body {
                self.stop(&hit, bodies, step.dt);
                break;
            }
            (leg.pace, velocity) = self.rebound(&hit, leg.pace, velocity, step);
        }
        self.trails.push((body, Leg { pace: Vec2::ZERO, ..leg }));
        bodies.set_motion(body, velocity, leg.from);
    }

    /// Other bodies count only if `planes` are given.
    fn search(
        &mut self,
        body: u32,
        leg: Leg,
        planes: Option<&[Manifold]>,
        bodies: &Bodies,
        step: &Step,
    ) -> Option<Hit> {
        let scene = Scene { world: step.world, bodies, touching: step.touching };
        let mut search = Search { scene, broad: step.broad, leg, dt: step.dt, first: None };
        let mutual = if self.suspects.len() <= MAX_MUTUAL { &self.suspects[..] } else { &[] };
        for solid in bodies.solids_of(body) {
            search.walls(solid);
            if let Some(planes) = planes.filter(|_| self.tests_left > 0) {
                self.tests_left =
                    self.tests_left.saturating_sub(search.bodies(solid, planes, mutual));
            }
        }
        search.first
    }

    /// Takes the body that was hit back to where it was then, unless that is near enough.
    fn stop(&mut self, hit: &Hit, bodies: &mut Bodies, dt: f32) {
        let other = &hit.solids[1];
        if other.is_dynamic() {
            let (velocity, moved) = bodies.motion(other.body);
            let rest = velocity * (dt * (1.0 - hit.time));
            if rest.length() > other.slop() {
                bodies.set_motion(other.body, velocity, moved - rest);
                self.stopped.push(other.body);
            }
        }
    }

    /// The pace of the next leg, and the velocity. The two differ where a leg is only a chord.
    fn rebound(&mut self, hit: &Hit, pace: Vec2, velocity: Vec2, step: &Step) -> (Vec2, Vec2) {
        let ([own, wall], normal) = (&hit.solids, hit.normal);
        let relative = velocity - wall.travel / step.dt;
        let closing = (-relative.dot(normal)).max(0.0);
        let bounces = closing > min_bounce_speed(step.gravity);
        let restitution = if bounces { own.restitution.min(wall.restitution) } else { 0.0 };
        let along = closing * (1.0 + restitution);
        let grip = along * (own.friction + wall.friction) * 0.5;
        let across = normal.perp() * (-relative.dot(normal.perp())).max(-grip).min(grip);
        self.touches.push(Touch::new(hit.pair, hit.point, -normal, along / own.inverse_mass));
        let turn = -(pace - wall.travel).dot(normal) * (1.0 + restitution);
        (pace + normal * turn + across * step.dt, velocity + normal * along + across)
    }

    /// A pair that has a contact in that direction already only gains the impulse.
    fn add_touches(&mut self, fresh: &mut Vec<Touch>) {
        let bits = |touch: &Touch| {
            [touch.normal.x, touch.normal.y, touch.impulse, touch.point.x, touch.point.y]
                .map(f32::to_bits)
        };
        self.touches.sort_unstable_by_key(|touch| (touch.pair(), bits(touch)));
        let absorb = |touch: &Touch, into: &mut Touch| {
            let alike = touch.pair() == into.pair() && touch.normal.dot(into.normal) > 0.9;
            into.impulse += if alike { touch.impulse } else { 0.0 };
            alike
        };
        self.touches.dedup_by(|touch, into| absorb(touch, into));
        self.touches.retain(|touch| {
            let from = fresh.partition_point(|other| other.pair() < touch.pair());
            let mut own = fresh[from..].iter_mut().take_while(|other| other.pair() == touch.pair());
            !own.any(|into| absorb(touch, into))
        });
        merge(fresh, &self.touches);
        self.touches.clear();
    }
}
