//! Four contacts side by side, and the passes over them.
//!
//! Only exactly rounded operations are used, and no lane reads another. Where a pass skips a batch,
//! it would have changed none of its lanes.

use engine_core::{Vec2, vec2};
use wide::f32x4;

use super::substep::{MAX_PUSH_SPEED, Substep};
use crate::narrow::Manifold;

pub(super) const LANES: usize = 4;

const ZERO: f32x4 = f32x4::ZERO;

/// The most that a warm start adds to a speed, in pixels a second.
const MAX_WARM_SPEED: f32 = 1e9;

/// A contact that would end a substep this near, in pixels, bounces in it. Otherwise the least
/// push from a third body could close the gap, and the impact would be absorbed.
const BOUNCE_MARGIN: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Batch {
    a: [u32; LANES],
    b: [u32; LANES],
    normal_x: f32x4,
    normal_y: f32x4,
    /// When the step began.
    gap: f32x4,
    inverse_mass_a: f32x4,
    inverse_mass_b: f32x4,
    /// The impulse that changes their relative speed by 1.
    mass: f32x4,
    /// The impulses of the current substep, along the normal and across it.
    along: f32x4,
    across: f32x4,
    /// Along the normal, over the whole step.
    total: f32x4,
    friction: f32x4,
    restitution: f32x4,
}

/// The motions of a batch's bodies, as `[vx, vy, dx, dy]` for each side.
struct Sides {
    a: [f32x4; 4],
    b: [f32x4; 4],
}

/// A contact that is pushing.
pub(super) struct Pressure {
    pub(super) bodies: [u32; 2],
    pub(super) inverse_masses: [f32; 2],
    /// On the second body, in a substep.
    pub(super) impulse: Vec2,
    /// Whether friction is a good part of that.
    pub(super) grips: bool,
}

const VELOCITY: usize = 0;
const MOVED: usize = 2;

impl Batch {
    /// `warm` is the impulse along and across that each starts with. The manifolds' fields are read
    /// in their order in memory, so each row is one load.
    #[inline(always)]
    pub(super) fn new(from: [&Manifold; LANES], warm: [Vec2; LANES]) -> Self {
        let [p, q, r, s] = from;
        let columns = |row: fn(&Manifold) -> [f32; 4]| {
            f32x4::transpose([row(p).into(), row(q).into(), row(r).into(), row(s).into()])
        };
        let [normal_x, normal_y, gap, friction] =
            columns(|it| [it.normal.x, it.normal.y, it.gap, it.friction]);
        let [restitution, inverse_mass_a, inverse_mass_b, _] =
            columns(|it| [it.restitution, it.inverse_masses[0], it.inverse_masses[1], 0.0]);
        let inverse_mass = inverse_mass_a + inverse_mass_b;
        let mass = inverse_mass.simd_gt(ZERO) & (f32x4::ONE / inverse_mass);
        // The impulses were saved, and a save can be damaged.
        let most = mass * MAX_WARM_SPEED;
        let [w, x, y, z] = warm;
        Self {
            a: [p.bodies[0], q.bodies[0], r.bodies[0], s.bodies[0]],
            b: [p.bodies[1], q.bodies[1], r.bodies[1], s.bodies[1]],
            normal_x,
            normal_y,
            gap,
            inverse_mass_a,
            inverse_mass_b,
            mass,
            along: f32x4::from([w.x, x.x, y.x, z.x]).fast_max(ZERO).fast_min(most),
            across: friction.simd_gt(ZERO) & clamp([w.y, x.y, y.y, z.y].into(), most),
            total: ZERO,
            friction,
            restitution,
        }
    }

    /// For each lane: its impulse over the step, the last substep's along the normal and across it,
    /// and the gap that is left.
    #[inline]
    pub(super) fn outcomes(&self, motions: &[f32x4]) -> [f32x4; LANES] {
        let gap = self.gap + self.apart(&self.gather(motions), MOVED);
        f32x4::transpose([self.total, self.along, self.across, gap])
    }

    pub(super) fn pressures(&self) -> impl Iterator<Item = Pressure> {
        self.pushing().map(|lane| {
            let of = |field: &f32x4| field.as_array()[lane];
            let normal = vec2(of(&self.normal_x), of(&self.normal_y));
            Pressure {
                bodies: [self.a[lane], self.b[lane]],
                inverse_masses: [of(&self.inverse_mass_a), of(&self.inverse_mass_b)],
                impulse: normal * of(&self.along) + normal.perp() * of(&self.across),
                grips: of(&self.across).abs() > 0.1 * of(&self.along),
            }
        })
    }

    /// Multiplies the impulses of each lane that is pushing by the factor of its first body.
    pub(super) fn scale(&mut self, factor: impl Fn(u32) -> f32) {
        for lane in self.pushing() {
            let factor = factor(self.a[lane]);
            self.along.as_mut_array()[lane] *= factor;
            self.across.as_mut_array()[lane] *= factor;
        }
    }

    pub(super) fn pushing(&self) -> impl Iterator<Item = usize> + use<> {
        lanes(self.along.simd_gt(ZERO))
    }

    pub(super) fn is_bouncy(&self) -> bool {
        self.restitution.simd_gt(ZERO).any()
    }

    /// The bodies of its lanes.
    #[inline]
    pub(super) fn bodies(&self) -> impl Iterator<Item = usize> {
        self.a.iter().chain(&self.b).map(|&body| body as usize)
    }

    /// Adds to `pushes` what the last step's impulses do to each body.
    #[inline(always)]
    pub(super) fn warm_start(&self, pushes: &mut [f32x4]) {
        if is_zero(self.along) && is_zero(self.across) {
            return;
        }
        let mut sides = self.gather(pushes);
        self.apply(&mut sides, VELOCITY, self.along, self.across);
        self.scatter_velocities(sides, pushes);
    }

    /// Bounces the lanes that would hit in this substep. Gives `moved` the bodies of each.
    ///
    /// Each bounce is a whole collision of two bodies, so restitution 1 keeps energy exactly.
    #[inline]
    pub(super) fn bounce(
        &mut self,
        motions: &mut [f32x4],
        substep: &Substep,
        accelerations: Option<&[Vec2]>,
        mut moved: impl FnMut([u32; 2]),
    ) {
        if !self.is_bouncy() {
            return;
        }
        let mut sides = self.gather(motions);
        let (gap, closing) = (self.gap + self.apart(&sides, MOVED), -self.apart(&sides, VELOCITY));
        let fall = self.fall(substep, accelerations);
        let drift = closing + fall;
        let hits = self.restitution.simd_gt(ZERO)
            & closing.fast_min(drift).simd_gt(f32x4::splat(substep.min_bounce_speed))
            & gap.simd_lt(drift * substep.seconds + BOUNCE_MARGIN);
        if hits.none() {
            return;
        }
        let time = hits & (gap.fast_max(ZERO) / drift).fast_min(f32x4::splat(substep.seconds));
        // A stored velocity is half a substep of gravity behind the true one.
        let impact = (closing + fall * (time * substep.rate + 0.5)).fast_max(ZERO);
        let along = hits & (self.mass * impact * (self.restitution + 1.0));
        let across = clamp(-self.mass * self.sliding(&sides), self.friction * along);
        self.apply(&mut sides, VELOCITY, along, across);
        // The new velocity will act for the whole substep, so take back its part before the impact.
        self.apply(&mut sides, MOVED, -along * time, -across * time);
        self.total += along;
        self.scatter(sides, motions);
        lanes(hits).for_each(|lane| moved([self.a[lane], self.b[lane]]));
    }

    /// The closing speed that a substep adds. Without `accelerations`, all that is dynamic has gravity's.
    #[inline(always)]
    fn fall(&self, substep: &Substep, accelerations: Option<&[Vec2]>) -> f32x4 {
        let Some(of) = accelerations else {
            let fall = self.normal_x * substep.fall.x + self.normal_y * substep.fall.y;
            return fall & self.inverse_mass_b.simd_eq(ZERO);
        };
        let fall =
            |lane: usize| (of[self.a[lane] as usize] - of[self.b[lane] as usize]) * substep.seconds;
        let falls = [0, 1, 2, 3].map(fall);
        self.normal_x * f32x4::from(falls.map(|it| it.x))
            + self.normal_y * f32x4::from(falls.map(|it| it.y))
    }

    /// Lets a gap just close in this substep, and opens an overlap with a damped spring.
    #[inline]
    pub(super) fn push_apart(&mut self, motions: &mut [f32x4], substep: &Substep) {
        let mut sides = self.gather(motions);
        let gap = self.gap + self.apart(&sides, MOVED);
        let open = gap.simd_gt(ZERO);
        let spring = (gap * substep.spring_rate).fast_max(f32x4::splat(-MAX_PUSH_SPEED));
        let excess = self.apart(&sides, VELOCITY) + open.select(gap * substep.rate, spring);
        let rigidity = open.select(f32x4::ONE, f32x4::splat(substep.rigidity));
        let along = ((self.along - self.mass * excess) * rigidity).fast_max(ZERO);
        if is_zero(along + self.along) {
            return;
        }
        self.apply_along(&mut sides, along - self.along);
        self.along = along;
        self.scatter_velocities(sides, motions);
    }

    /// Solves the lanes that are pushing again, rigidly and with friction.
    #[inline]
    pub(super) fn relax(&mut self, motions: &mut [f32x4], substep: &Substep) {
        if is_zero(self.along) && is_zero(self.across) {
            return;
        }
        let mut sides = self.gather(motions);
        let gap = self.gap + self.apart(&sides, MOVED);
        let excess = self.apart(&sides, VELOCITY) + gap.fast_max(ZERO) * substep.rate;
        // An idle lane is left alone, so that it can bounce in the next substep.
        let along = self.along.simd_gt(ZERO) & (self.along - self.mass * excess).fast_max(ZERO);
        if self.friction.simd_gt(ZERO).any() {
            let across = self.across - self.mass * self.sliding(&sides);
            let across = clamp(across, self.friction * along);
            self.apply(&mut sides, VELOCITY, along - self.along, across - self.across);
            self.across = across;
        } else {
            self.apply_along(&mut sides, along - self.along);
        }
        self.along = along;
        self.total += along;
        self.scatter_velocities(sides, motions);
    }

    /// `b`'s velocity, or its move, less `a`'s, along the normal.
    #[inline(always)]
    fn apart(&self, Sides { a, b }: &Sides, x: usize) -> f32x4 {
        (b[x] - a[x]) * self.normal_x + (b[x + 1] - a[x + 1]) * self.normal_y
    }

    /// `b`'s velocity less `a`'s, across the normal.
    #[inline(always)]
    fn sliding(&self, Sides { a, b }: &Sides) -> f32x4 {
        (b[1] - a[1]) * self.normal_x - (b[0] - a[0]) * self.normal_y
    }

    #[inline(always)]
    fn apply(&self, sides: &mut Sides, x: usize, along: f32x4, across: f32x4) {
        self.exchange(sides, x, along * self.normal_x - across * self.normal_y);
        self.exchange(sides, x + 1, along * self.normal_y + across * self.normal_x);
    }

    #[inline(always)]
    fn apply_along(&self, sides: &mut Sides, along: f32x4) {
        self.exchange(sides, 0, along * self.normal_x);
        self.exchange(sides, 1, along * self.normal_y);
    }

    #[inline(always)]
    fn exchange(&self, Sides { a, b }: &mut Sides, part: usize, impulse: f32x4) {
        a[part] -= impulse * self.inverse_mass_a;
        b[part] += impulse * self.inverse_mass_b;
    }

    #[inline(always)]
    fn gather(&self, motions: &[f32x4]) -> Sides {
        let side = |[p, q, r, s]: [u32; LANES]| {
            let motion = |body: u32| motions[body as usize];
            f32x4::transpose([motion(p), motion(q), motion(r), motion(s)])
        };
        Sides { a: side(self.a), b: side(self.b) }
    }

    #[inline(always)]
    fn scatter_velocities(&self, Sides { a, b }: Sides, motions: &mut [f32x4]) {
        for (bodies, [x, y, ..]) in [(self.a, a), (self.b, b)] {
            let (low, high) = (x.interleave_low(y).to_array(), x.interleave_high(y).to_array());
            for (body, velocity) in
                bodies.into_iter().zip([&low[..2], &low[2..], &high[..2], &high[2..]])
            {
                motions[body as usize].as_mut_array()[..2].copy_from_slice(velocity);
            }
        }
    }

    /// Lanes may share a fixed body, and each writes it back unchanged.
    #[inline(always)]
    fn scatter(&self, sides: Sides, motions: &mut [f32x4]) {
        let (a, b) = (f32x4::transpose(sides.a), f32x4::transpose(sides.b));
        for lane in 0..LANES {
            motions[self.a[lane] as usize] = a[lane];
            motions[self.b[lane] as usize] = b[lane];
        }
    }
}

/// The lanes that are set in a mask.
#[inline(always)]
fn lanes(mask: f32x4) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES)?;
        bits &= bits - 1;
        Some(lane)
    })
}

#[inline(always)]
fn is_zero(value: f32x4) -> bool {
    value.simd_eq(ZERO).all()
}

#[inline(always)]
fn clamp(value: f32x4, limit: f32x4) -> f32x4 {
    value.fast_max(-limit).fast_min(limit)
}
