//! What each sensor overlapped at any moment of the step, along the ways that both really went.

use engine_core::{Entity, Rect, Vec2, World};

use crate::bodies::{Bodies, Solid};
use crate::broad::{BroadPhase, Levels, Pairs, Proxy};
use crate::contacts::Touch;
use crate::convex::{Impact, cast};
use crate::guard::{Guard, Leg};

#[derive(Default)]
pub(crate) struct Sensors {
    proxies: Vec<Proxy>,
    grid: Levels,
    /// The dynamic solids that left the bounds which they are filed under.
    strays: Levels,
    pairs: Pairs,
}

/// What sensing reads.
pub(crate) struct Moves<'a> {
    pub(crate) world: &'a World,
    pub(crate) bodies: &'a Bodies,
    pub(crate) guard: &'a Guard,
}

/// A solid, its entity, and the number of its motion unless it stands still.
type Party<'a> = (&'a Solid, Entity, Option<u32>);

impl Sensors {
    /// Adds the contacts to `found`, in order. Returns whether there were too many to look at.
    pub(crate) fn run(
        &mut self,
        moves: &Moves,
        broad: &BroadPhase,
        found: &mut Vec<Touch>,
    ) -> bool {
        let bodies = moves.bodies;
        if bodies.sensors.is_empty() {
            return false;
        }
        self.file(moves);
        let active = |n: u32| {
            let solid = &bodies.solids[n as usize];
            (solid, bodies.entities[n as usize], Some(solid.body))
        };
        let mut sense =
            |sensor: u32, other: Party| found.extend(moves.sense(active(sensor), other));
        let Self { grid, strays, pairs, .. } = self;
        pairs.clear(bodies.sensors.len());
        for &mut [a, b] in pairs.within(grid) {
            sense(a, active(b));
            sense(b, active(a));
        }
        for others in [&broad.dynamic, &broad.movers, strays] {
            pairs.between(grid, others).iter().for_each(|&[a, b]| sense(a, active(b)));
        }
        for stills in [&broad.fixed, &broad.sleeping] {
            for &mut [a, b] in pairs.between(grid, &stills.grid) {
                sense(a, (&stills.solids[b as usize], stills.list[b as usize].entity, None));
            }
        }
        // A stray can be found twice, and then gives the same contact.
        found.sort_unstable_by_key(|touch| Touch::key(touch.pair()));
        found.dedup_by_key(|touch| touch.pair());
        pairs.overflowed()
    }

    fn file(&mut self, moves: &Moves) {
        let bodies = moves.bodies;
        self.proxies.clear();
        self.proxies
            .extend(bodies.sensors.iter().map(|&(solid, bounds)| moves.proxy(solid, bounds)));
        self.grid.build(&self.proxies);

        self.proxies.clear();
        self.proxies.reserve(2 * bodies.dynamic_proxies.len());
        let proxy = |solid: u32| moves.proxy(solid, bodies.solids[solid as usize].shape.bounds());
        for filed in &bodies.dynamic_proxies {
            let solid = &bodies.solids[filed.solid as usize];
            let end = solid.shape.moved(bodies.motion(solid.body).1).bounds();
            if end.min.cmplt(filed.min).any() || end.max.cmpgt(filed.max).any() {
                self.proxies.push(proxy(filed.solid));
            }
        }
        self.proxies.extend(moves.guard.swept().flat_map(|body| bodies.solids_of(body)).map(proxy));
        self.strays.reserve(2 * bodies.dynamic_proxies.len());
        self.strays.build(&self.proxies);
    }
}

impl Moves<'_> {
    fn path(&self, motion: Option<u32>) -> impl Iterator<Item = Leg> + Clone {
        let moving = motion.map(|body| self.guard.path(self.bodies, body));
        moving.into_iter().flatten().chain(motion.is_none().then_some(Leg::straight(Vec2::ZERO)))
    }

    /// The bounds of its whole path.
    fn proxy(&self, solid: u32, bounds: Rect) -> Proxy {
        let path = self.path(Some(self.bodies.solids[solid as usize].body));
        let Rect { min, max } = Leg::cover(path, bounds);
        Proxy { min, max, solid, clan: self.bodies.solids[solid as usize].clan() }
    }

    fn sense(&self, sensor: Party, other: Party) -> Option<Touch> {
        if !sensor.0.notices(other.0) || sensor.0.terrain && other.0.terrain {
            return None;
        }
        let (shape, pieces, side) =
            if sensor.0.terrain { (other, sensor, 1.0) } else { (sensor, other, -1.0) };
        let Impact { point, normal, .. } = self.first_overlap(shape, pieces)?;
        Some(Touch::new((sensor.1, other.1), point, normal * side, 0.0))
    }

    /// Tries each stretch of time in which both go straight.
    fn first_overlap(&self, shape: Party, pieces: Party) -> Option<Impact> {
        Leg::relative(self.path(shape.2), self.path(pieces.2)).find_map(|(leg, other)| {
            let (from, length) = (shape.0.shape.moved(leg.from), leg.end - leg.start);
            let (motion, mut first) = (leg.pace * length, None::<Impact>);
            pieces.0.pieces_near((self.world, pieces.1), (&from, motion, 0.0), |piece| {
                let impact = cast(&from, motion, 1.0, &piece);
                first =
                    impact.filter(|it| first.is_none_or(|first| it.time < first.time)).or(first);
            });
            first
                .map(|it| Impact { point: it.point + other.at(leg.start + it.time * length), ..it })
        })
    }
}
