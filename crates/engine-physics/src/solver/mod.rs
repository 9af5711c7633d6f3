//! The solver: substeps of warm-started soft impulses, four contacts at a time.
//!
//! A substep bounces what is about to hit, applies gravity and the last substep's impulses, solves
//! with a spring that pushes overlaps apart, moves the bodies, and then solves again without the
//! spring, to take back the speed that it gave.

mod batch;
mod colour;
mod substep;

use batch::{Batch, LANES};
use colour::{COLOURS, Colouring};
use engine_core::{Entity, Vec2, vec2};
use substep::Substep;
use wide::f32x4;

use crate::Contacts;
use crate::bodies::Bodies;
use crate::contacts::Touch;
use crate::limits::USUAL_CONTACTS;
use crate::narrow::Manifold;

/// A bounce can cause another in the same substep. Any left after this many passes are inelastic.
const MAX_BOUNCE_PASSES: u8 = 4;

#[derive(Default)]
pub(crate) struct Solver {
    colouring: Colouring,
    batches: Vec<Batch>,
    /// For each body, 1 if gravity acts on it.
    falls: Vec<f32>,
    /// For each body, the velocity that its contacts added in the last substep. Adding that again
    /// is a warm start, with no pass over the contacts. During a substep it holds what the motion
    /// would be without contacts.
    pushes: Vec<f32x4>,
    /// For each body, the last pass in this substep in which it bounced, counted from 1.
    bounced: Vec<u8>,
}

impl Solver {
    /// Advances the bodies' motions by `dt`, and replaces `contacts` with those of this step.
    pub(crate) fn solve(
        &mut self,
        bodies: &mut Bodies,
        manifolds: &[Manifold],
        contacts: &mut Contacts,
        gravity: Vec2,
        dt: f32,
    ) {
        let substep = Substep::new(dt, gravity);
        self.colouring.assign(manifolds, bodies.solids.len());
        self.prepare(bodies, manifolds, contacts.touches(), &substep);
        self.run(&mut bodies.motions, &substep);
        let room = manifolds.len().max(bodies.solids.len() * USUAL_CONTACTS);
        contacts.refill(room, |touches| self.report(bodies, manifolds, &substep, touches));
    }

    fn prepare(
        &mut self,
        bodies: &Bodies,
        manifolds: &[Manifold],
        mut old: &[Touch],
        step: &Substep,
    ) {
        self.batches.clear();
        // The last batch of each colour may be part empty.
        self.batches.reserve(bodies.solids.len() * USUAL_CONTACTS / LANES + COLOURS);
        self.batches.resize(self.colouring.batches(), Batch::empty(bodies.solids.len() as u32));
        for (manifold, &seat) in manifolds.iter().zip(self.colouring.seats()) {
            let [a, b] = [manifold.a as usize, manifold.b as usize];
            let pair = (bodies.entities[a], bodies.entities[b]);
            // A box that has slipped round a corner rests on another face, with another force.
            let touch = seek(&mut old, pair).filter(|old| old.normal.dot(manifold.normal) > 0.5);
            let force = touch.map_or(Vec2::ZERO, |touch| touch.force);
            let (batch, lane) = (seat as usize / LANES, seat as usize % LANES);
            self.batches[batch].set(lane, manifold, force * step.seconds);
        }

        self.falls.clear();
        self.falls.resize(bodies.motions.len(), 0.0);
        bodies.dynamic.iter().for_each(|&body| self.falls[body as usize] = 1.0);
        self.pushes.clear();
        self.pushes.resize(bodies.motions.len(), f32x4::ZERO);
        self.bounced.resize(bodies.motions.len(), 0);
        self.batches.iter_mut().for_each(|batch| batch.warm_start(&mut self.pushes));
    }

    fn run(&mut self, motions: &mut [f32x4], substep: &Substep) {
        let bouncy = self.batches.iter().any(Batch::is_bouncy);
        let fall = f32x4::from_array([substep.fall.x, substep.fall.y, 0.0, 0.0]);
        let velocity_only = f32x4::from_array([1.0, 1.0, 0.0, 0.0]);
        for _ in 0..substep.count {
            if bouncy {
                self.bounce(motions, substep);
            }
            let Self { batches, falls, pushes, .. } = self;
            for ((motion, push), &falls) in motions.iter_mut().zip(&mut *pushes).zip(&*falls) {
                let free = *motion + fall * falls;
                (*motion, *push) = (free + *push, free);
            }
            batches.iter_mut().for_each(|batch| batch.push_apart(motions, substep));
            for motion in &mut *motions {
                let [vx, vy, ..] = motion.to_array();
                *motion += f32x4::from_array([0.0, 0.0, vx, vy]) * substep.seconds;
            }
            batches.iter_mut().for_each(|batch| batch.relax(motions, substep));
            for (push, &motion) in pushes.iter_mut().zip(&*motions) {
                *push = (motion - *push) * velocity_only;
            }
        }
    }

    fn bounce(&mut self, motions: &mut [f32x4], substep: &Substep) {
        let bounced = &mut self.bounced[..];
        bounced.fill(0);
        for pass in 1..=MAX_BOUNCE_PASSES {
            let mut any = false;
            for batch in &mut self.batches {
                // Bodies that have not changed since the last pass would give the same answer.
                let latest = || batch.bodies().fold(0, |latest, body| bounced[body].max(latest));
                if pass == 1 || latest() + 1 >= pass {
                    batch.bounce(motions, substep, |[a, b]| {
                        (bounced[a as usize], bounced[b as usize], any) = (pass, pass, true);
                    });
                }
            }
            if !any {
                break;
            }
        }
    }

    fn report(&self, bodies: &Bodies, manifolds: &[Manifold], step: &Substep, to: &mut Vec<Touch>) {
        let rate = 1.0 / step.seconds;
        for (manifold, &seat) in manifolds.iter().zip(self.colouring.seats()) {
            let (batch, lane) = (seat as usize / LANES, seat as usize % LANES);
            if let Some([impulse, along, across]) = self.batches[batch].outcome(lane) {
                to.push(Touch {
                    a: bodies.entities[manifold.a as usize],
                    b: bodies.entities[manifold.b as usize],
                    // Adding zero makes a negative zero positive, on every processor.
                    normal: manifold.normal + 0.0,
                    impulse: impulse + 0.0,
                    force: vec2(along, across) * rate + 0.0,
                });
            }
        }
    }
}

/// Finds a pair in what is left of a sorted list, and moves past it. The manifolds are in the same
/// order, so one walk matches them all.
#[inline]
fn seek<'a>(rest: &mut &'a [Touch], pair: (Entity, Entity)) -> Option<&'a Touch> {
    let slots = |(a, b): (Entity, Entity)| u64::from(a.index()) << 32 | u64::from(b.index());
    while let [touch, later @ ..] = *rest
        && slots((touch.a, touch.b)) <= slots(pair)
    {
        *rest = later;
        if (touch.a, touch.b) == pair {
            return Some(touch);
        }
    }
    None
}
