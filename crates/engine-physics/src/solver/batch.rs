//! Four contacts side by side, and the passes over them.
//!
//! Only exactly rounded operations are used, and no lane reads another. Where a pass skips a batch,
//! it would have changed none of its lanes.

use engine_core::{Vec2, vec2};
use wide::f32x4;

use super::seats::{LANES, MOVED, Seats, Sides, VELOCITY};
use super::substep::{MAX_PUSH_SPEED, Substep};
use crate::narrow::{Manifold, PARTED};

const ZERO: f32x4 = f32x4::ZERO;

/// The most that a warm start adds to a speed, in pixels a second.
const MAX_WARM_SPEED: f32 = 1e9;

/// A contact that would end a substep this near, in pixels, bounces in it. Otherwise the least
/// push from a third body could close the gap, and the impact would be absorbed.
const BOUNCE_MARGIN: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Batch {
    seats: Seats,
    normal_x: f32x4,
    normal_y: f32x4,
    /// When the step began.
    gap: f32x4,
    /// When it was last relaxed.
    left: f32x4,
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

/// The bits of an outcome: it pushed or overlapped, it was near throughout, and it ended deep.
pub(super) const MET: u32 = 1;
pub(super) const NEAR: u32 = 2;
pub(super) const SUNK: u32 = 4;

/// A contact that is pushing.
pub(super) struct Pressure {
    pub(super) bodies: [u32; 2],
    pub(super) inverse_masses: [f32; 2],
    /// On the second body, in a substep.
    pub(super) impulse: Vec2,
    /// Whether friction is a good part of that.
    pub(super) grips: bool,
}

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
        let [restitution, inverse_mass_a, inverse_mass_b, _] = columns(|it| it.last_row());
        let inverse_mass = inverse_mass_a + inverse_mass_b;
        let mass = inverse_mass.simd_gt(ZERO) & (f32x4::ONE / inverse_mass);
        // The impulses were saved, and a save can be damaged.
        let most = mass * MAX_WARM_SPEED;
        let [w, x, y, z] = warm;
        Self {
            seats: Seats::new(from.map(|it| it.bodies)),
            normal_x,
            normal_y,
            gap,
            left: gap,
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
    /// and the bits from [`MET`] on.
    #[inline]
    pub(super) fn outcomes(&self, slop: f32) -> [f32x4; LANES] {
        let bit = |bit: u32| f32x4::splat(f32::from_bits(bit));
        let is_near = |gap: f32x4| gap.simd_lt(f32x4::splat(PARTED));
        let bits = ((self.total.simd_gt(ZERO) | self.gap.simd_le(ZERO)) & bit(MET))
            | (is_near(self.gap) & is_near(self.left) & bit(NEAR))
            | (self.left.simd_lt(f32x4::splat(-slop)) & bit(SUNK));
        f32x4::transpose([self.total, self.along, self.across, bits])
    }

    #[inline(always)]
    fn is_idle(&self) -> bool {
        is_zero(self.along) && is_zero(self.across)
    }

    pub(super) fn pressures(&self) -> impl Iterator<Item = Pressure> {
        self.pushing().map(|lane| {
            let of = |field: &f32x4| field.as_array()[lane];
            let normal = vec2(of(&self.normal_x), of(&self.normal_y));
            Pressure {
                bodies: self.seats.pair(lane),
                inverse_masses: [of(&self.inverse_mass_a), of(&self.inverse_mass_b)],
                impulse: normal * of(&self.along) + normal.perp() * of(&self.across),
                grips: of(&self.across).abs() > 0.1 * of(&self.along),
            }
        })
    }

    /// Multiplies the impulses of each lane that is pushing by the factor of its first body.
    pub(super) fn scale(&mut self, factor: impl Fn(u32) -> f32) {
        for lane in self.pushing() {
            let factor = factor(self.seats.pair(lane)[0]);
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
        self.seats.bodies()
    }

    /// Adds to `pushes` what the last step's impulses do to each body.
    #[inline(always)]
    pub(super) fn warm_start(&self, pushes: &mut [f32x4]) {
        if self.is_idle() {
            return;
        }
        let seats = self.seats;
        let mut sides = seats.gather(pushes, VELOCITY);
        self.apply(&mut sides, self.along, self.across);
        seats.scatter(sides, pushes, VELOCITY);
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
        let seats = self.seats;
        let (mut moves, mut sides) =
            (seats.gather(motions, MOVED), seats.gather(motions, VELOCITY));
        let (gap, closing) = (self.gap + self.apart(&moves), -self.apart(&sides));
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
        self.apply(&mut sides, along, across);
        // The new velocity will act for the whole substep, so take back its part before the impact.
        self.apply(&mut moves, -along * time, -across * time);
        self.total += along;
        seats.scatter(moves, motions, MOVED);
        seats.scatter(sides, motions, VELOCITY);
        lanes(hits).for_each(|lane| moved(self.seats.pair(lane)));
    }

    /// The closing speed that a substep adds. Without `accelerations`, all that is dynamic has gravity's.
    #[inline(always)]
    fn fall(&self, substep: &Substep, accelerations: Option<&[Vec2]>) -> f32x4 {
        let Some(of) = accelerations else {
            let fall = self.normal_x * substep.fall.x + self.normal_y * substep.fall.y;
            return fall & self.inverse_mass_b.simd_eq(ZERO);
        };
        let fall = |lane: usize| {
            let [a, b] = self.seats.pair(lane);
            (of[a as usize] - of[b as usize]) * substep.seconds
        };
        let falls = [0, 1, 2, 3].map(fall);
        self.normal_x * f32x4::from(falls.map(|it| it.x))
            + self.normal_y * f32x4::from(falls.map(|it| it.y))
    }

    /// Lets a gap just close in this substep, and opens an overlap with a damped spring. With
    /// `has_moved`, bodies may have moved since it was relaxed.
    #[inline(always)]
    pub(super) fn push_apart(&mut self, motions: &mut [f32x4], substep: &Substep, has_moved: bool) {
        let seats = self.seats;
        let mut sides = seats.gather(motions, VELOCITY);
        let gap = if has_moved { self.gap_now(seats, motions) } else { self.left };
        let open = gap.simd_gt(ZERO);
        let spring = (gap * substep.spring_rate).fast_max(f32x4::splat(-MAX_PUSH_SPEED));
        let excess = self.apart(&sides) + open.select(gap * substep.rate, spring);
        let rigidity = open.select(f32x4::ONE, f32x4::splat(substep.rigidity));
        let along = ((self.along - self.mass * excess) * rigidity).fast_max(ZERO);
        if is_zero(along + self.along) {
            return;
        }
        self.apply_along(&mut sides, along - self.along);
        self.along = along;
        seats.scatter(sides, motions, VELOCITY);
    }

    /// Solves the lanes that are pushing again, rigidly and with friction. It notes the gap
    /// that is left, unless none is pushing and that is not `wanted`.
    #[inline(always)]
    pub(super) fn relax(&mut self, motions: &mut [f32x4], substep: &Substep, wanted: bool) {
        let (seats, is_idle) = (self.seats, self.is_idle());
        if is_idle && !wanted {
            return;
        }
        self.left = self.gap_now(seats, motions);
        if is_idle {
            return;
        }
        let mut sides = seats.gather(motions, VELOCITY);
        let excess = self.apart(&sides) + self.left.fast_max(ZERO) * substep.rate;
        // An idle lane is left alone, so that it can bounce in the next substep.
        let along = self.along.simd_gt(ZERO) & (self.along - self.mass * excess).fast_max(ZERO);
        if self.friction.simd_gt(ZERO).any() {
            let across = self.across - self.mass * self.sliding(&sides);
            let across = clamp(across, self.friction * along);
            self.apply(&mut sides, along - self.along, across - self.across);
            self.across = across;
        } else {
            self.apply_along(&mut sides, along - self.along);
        }
        self.along = along;
        self.total += along;
        seats.scatter(sides, motions, VELOCITY);
    }

    #[inline(always)]
    fn gap_now(&self, seats: Seats, motions: &[f32x4]) -> f32x4 {
        self.gap + self.apart(&seats.gather(motions, MOVED))
    }

    /// `b`'s velocity, or its move, less `a`'s, along the normal.
    #[inline(always)]
    fn apart(&self, Sides { a, b }: &Sides) -> f32x4 {
        (b[0] - a[0]) * self.normal_x + (b[1] - a[1]) * self.normal_y
    }

    /// `b`'s velocity less `a`'s, across the normal.
    #[inline(always)]
    fn sliding(&self, Sides { a, b }: &Sides) -> f32x4 {
        (b[1] - a[1]) * self.normal_x - (b[0] - a[0]) * self.normal_y
    }

    #[inline(always)]
    fn apply(&self, sides: &mut Sides, along: f32x4, across: f32x4) {
        self.exchange(sides, 0, along * self.normal_x - across * self.normal_y);
        self.exchange(sides, 1, along * self.normal_y + across * self.normal_x);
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
