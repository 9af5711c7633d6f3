//! The solver: substeps of warm-started soft impulses, four contacts at a time.
//!
//! A substep bounces what is about to hit, applies gravity and the last substep's impulses, solves
//! with a spring that pushes overlaps apart, moves the bodies, and then solves again without the
//! spring, to take back the speed that it gave.

mod batch;
mod colour;
mod recoil;
mod seats;
mod substep;
mod warm;

use batch::{Batch, MET, NEAR, SUNK};
use colour::{COLOURS, Colouring};
use engine_core::{Vec2, impl_reserve, math, vec2};
use recoil::Recoil;
use seats::LANES;
use substep::Substep;
pub(crate) use substep::min_bounce_speed;
use warm::WarmStarts;
use wide::f32x4;

use crate::bodies::Bodies;
use crate::contacts::Touch;
use crate::limits::USUAL_CONTACTS;
use crate::narrow::{Manifold, NarrowPhase};

/// A bounce can cause another in the same substep. Any left after this many passes are inelastic.
const MAX_BOUNCE_PASSES: u8 = 4;

#[derive(Default)]
pub(crate) struct Solver {
    colouring: Colouring,
    recoil: Recoil,
    batches: Vec<Batch>,
    /// Whether any batch is.
    is_bouncy: bool,
    /// For lanes that have none. It joins the motionless body to itself, and does nothing.
    spare: Manifold,
    warm: WarmStarts,
    /// For each body, the velocity that its contacts added in the last substep. Adding that again
    /// is a warm start, with no pass over the contacts. During a substep it holds what the motion
    /// would be without contacts.
    pushes: Vec<f32x4>,
    /// For each body with damping, what a substep multiplies its motion by, and then takes from it.
    drags: Vec<(u32, [f32x4; 2])>,
    /// The manifolds that have touched.
    touching: Vec<u32>,
    sunk: Vec<u32>,
    /// For each manifold, and one more for the spare lanes: see [`Batch::outcomes`].
    outcomes: Vec<f32x4>,
    /// For each body, a bit for each pass of this substep in which it bounced. Its length is a
    /// power of two, so that a mask stands in for a check of bounds.
    bounced: Vec<u8>,
}

impl_reserve!(Solver {
    colouring, recoil, batches, warm, pushes, drags, touching * 2 * USUAL_CONTACTS,
    sunk * 2 * USUAL_CONTACTS, outcomes * 2 * USUAL_CONTACTS, bounced * 2;
    is_bouncy, spare
});

impl Solver {
    /// Advances the bodies' motions by `dt`, and adds the contacts of this step to `fresh`. Those of
    /// the step before are `old`.
    pub(crate) fn solve(
        &mut self,
        bodies: &mut Bodies,
        narrow: &NarrowPhase,
        (old, fresh): (&[Touch], &mut Vec<Touch>),
        gravity: Vec2,
        dt: f32,
    ) {
        let substep = Substep::new(dt, gravity);
        self.colouring.assign(&narrow.manifolds, bodies.motions.len());
        self.prepare(bodies, &narrow.manifolds, old, &substep);
        self.run(bodies, &substep);
        fresh.reserve(bodies.active * USUAL_CONTACTS);
        self.report(bodies, narrow, &substep, fresh);
    }

    /// The places of the manifolds that ended deeper than the least slop of any body.
    pub(crate) fn sunk(&self) -> &[u32] {
        &self.sunk
    }

    /// Whether any contact pushed a body as the step ended.
    pub(crate) fn holds_up(&self, body: u32) -> bool {
        self.pushes[body as usize].simd_ne(f32x4::ZERO).any()
    }

    #[inline(never)]
    fn prepare(&mut self, bodies: &Bodies, manifolds: &[Manifold], old: &[Touch], step: &Substep) {
        self.warm.recall(bodies, manifolds, old, step.seconds);
        self.pushes.clear();
        self.pushes.resize(bodies.motions.len(), f32x4::ZERO);
        self.recoil.reserve(bodies.motions.len());
        self.bounced.resize(bodies.motions.len().next_power_of_two(), 0);
        self.batches.clear();
        // The last batch of each colour may be part empty.
        self.batches.reserve(bodies.active * USUAL_CONTACTS / LANES + COLOURS);
        self.spare.bodies = [bodies.active as u32; 2];
        let (pushes, impulses) = (&mut self.pushes[..], &self.warm.impulses[..]);
        let mut is_bouncy = false;
        self.batches.extend(self.colouring.batches().iter().map(|&[p, q, r, s]| {
            let manifold = |place: u32| manifolds.get(place as usize).unwrap_or(&self.spare);
            let warm = |place: u32| impulses.get(place as usize).copied().unwrap_or_default();
            let batch = Batch::new(
                [manifold(p), manifold(q), manifold(r), manifold(s)],
                [warm(p), warm(q), warm(r), warm(s)],
            );
            batch.warm_start(pushes);
            is_bouncy |= batch.is_bouncy();
            batch
        }));
        self.is_bouncy = is_bouncy;
    }

    #[inline(never)]
    fn run(&mut self, bodies: &mut Bodies, substep: &Substep) {
        let (motions, accelerations) = (&mut bodies.motions[..], &bodies.accelerations[..]);
        let velocity_only = f32x4::from_array([1.0, 1.0, 0.0, 0.0]);
        self.drags.clear();
        self.drags.extend(bodies.damped.iter().map(|&(body, damping)| {
            // What gravity adds in a substep is damped for half of it.
            let half = math::exp(-0.5 * damping * substep.seconds);
            let lost = accelerations[body as usize] * (substep.seconds * (1.0 - half));
            (body, [[half * half, half * half, 1.0, 1.0].into(), [lost.x, lost.y, 0.0, 0.0].into()])
        }));
        for to_come in (0..substep.count).rev() {
            if self.is_bouncy {
                self.bounce(
                    motions,
                    substep,
                    Some(accelerations).filter(|_| !bodies.all_fall_alike),
                );
            }
            let (is_bouncy, Self { batches, pushes, drags, recoil, .. }) =
                (self.is_bouncy, &mut *self);
            let mut hardest = f32x4::ZERO;
            for &(body, [kept, lost]) in &*drags {
                motions[body as usize] = motions[body as usize] * kept - lost;
            }
            for ((motion, push), falls) in motions.iter_mut().zip(&mut *pushes).zip(accelerations) {
                let free =
                    *motion + f32x4::from_array([falls.x, falls.y, 0.0, 0.0]) * substep.seconds;
                hardest = hardest.fast_max(push.abs());
                (*motion, *push) = (free + *push, free);
            }
            if hardest.simd_gt(f32x4::splat(substep.violent_push)).any() {
                recoil.soften(batches, motions, pushes, substep.violent_push);
            }
            batches.iter_mut().for_each(|batch| batch.push_apart(motions, substep, is_bouncy));
            for motion in &mut *motions {
                let [vx, vy, ..] = motion.to_array();
                *motion += f32x4::from_array([0.0, 0.0, vx, vy]) * substep.seconds;
            }
            // Unless something bounces, these gaps serve the next substep too.
            let wants_gaps = !is_bouncy || to_come == 0;
            batches.iter_mut().for_each(|batch| batch.relax(motions, substep, wants_gaps));
            for (push, &motion) in pushes.iter_mut().zip(&*motions) {
                *push = (motion - *push) * velocity_only;
            }
        }
    }

    fn bounce(&mut self, motions: &mut [f32x4], substep: &Substep, accelerations: Option<&[Vec2]>) {
        let Some(mask) = self.bounced.len().checked_sub(1) else { return };
        let bounced = &mut self.bounced[..=mask];
        bounced[..motions.len()].fill(0);
        for pass in 0..MAX_BOUNCE_PASSES {
            let mut any = false;
            for batch in &mut self.batches {
                // Bodies that have not changed since the last pass would give the same answer.
                let passes =
                    || batch.bodies().fold(0, |passes, body| passes | bounced[body & mask]);
                if pass == 0 || passes() >> (pass - 1) != 0 {
                    batch.bounce(motions, substep, accelerations, |pair| {
                        pair.into_iter().for_each(|body| bounced[body as usize] |= 1 << pass);
                        any = true;
                    });
                }
            }
            if !any {
                break;
            }
        }
    }

    /// The first pass has no branch on the outcome, so that the second's cache misses overlap.
    #[inline(never)]
    fn report(
        &mut self,
        bodies: &Bodies,
        narrow: &NarrowPhase,
        step: &Substep,
        to: &mut Vec<Touch>,
    ) {
        let manifolds = &narrow.manifolds[..];
        let room = narrow.manifolds.capacity() + 1;
        if self.outcomes.len() < room {
            self.outcomes.resize(room, f32x4::ZERO);
            self.touching.resize(room, 0);
        }
        let (outcomes, touching) = (&mut self.outcomes[..=manifolds.len()], &mut self.touching[..]);
        for (batch, places) in self.batches.iter().zip(self.colouring.batches()) {
            for (&place, outcome) in places.iter().zip(batch.outcomes(bodies.least_slop)) {
                outcomes[(place as usize).min(manifolds.len())] = outcome;
            }
        }
        self.sunk.clear();
        self.sunk.reserve(room);
        let mut count = 0;
        for ((outcome, &touched), n) in outcomes.iter().zip(&self.warm.touched).zip(0..) {
            let bits = outcome.as_array()[3].to_bits();
            if bits & SUNK != 0 {
                self.sunk.push(n);
            }
            touching[count] = n;
            count += usize::from(bits & (MET | (u32::from(touched) * NEAR)) != 0);
        }
        for run in touching[..count].chunks(256) {
            bodies.warm_up(
                run.iter().flat_map(|&n| [manifolds[n as usize].a, manifolds[n as usize].b]),
            );
            to.extend(run.iter().map(|&n| {
                let manifold = &manifolds[n as usize];
                let (point, time) = narrow.point(manifold, bodies);
                let pair = bodies.pair(manifold.a, manifold.b);
                let [impulse, along, across, _] = outcomes[n as usize].to_array();
                let force = vec2(along, across) * step.rate + 0.0;
                Touch { force, time, ..Touch::new(pair, point, manifold.normal, impulse) }
            }));
        }
    }
}
