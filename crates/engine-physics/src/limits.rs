//! The range of every input. Within these, no product in the solver overflows an `f32`.

use std::fmt;

use engine_core::Vec2;
use wide::f32x4;

/// The values that one quantity may take, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limit(pub(crate) f32, pub(crate) f32);

pub(crate) const COORDINATE: Limit = Limit(-1e12, 1e12);
pub(crate) const SPEED: Limit = Limit(-1e9, 1e9);
pub(crate) const ACCELERATION: Limit = Limit(-1e9, 1e9);
pub(crate) const LENGTH: Limit = Limit(1e-3, 1e10);
pub(crate) const PROBE_RADIUS: Limit = Limit(0.0, 1e12);
pub(crate) const REACH: Limit = Limit(0.0, f32::INFINITY);
pub(crate) const MASS: Limit = Limit(1e-9, 1e21);
pub(crate) const ANGLE: Limit = Limit(f32::MIN, f32::MAX);
pub(crate) const OFFSET: Limit = Limit(-1e10, 1e10);
pub(crate) const DAMPING: Limit = Limit(0.0, 1e6);
pub(crate) const GRAVITY_SCALE: Limit = Limit(-1e3, 1e3);
pub(crate) const PUSH: Limit = Limit(-1e28, 1e28);
pub(crate) const FRICTION: Limit = Limit(0.0, 1e3);
pub(crate) const RESTITUTION: Limit = Limit(0.0, 1.0);
pub(crate) const DISTANCE: Limit = Limit(0.0, 1e10);
pub(crate) const DURATION: Limit = Limit(0.0, 1e6);
pub(crate) const JUMP_TIME: Limit = Limit(1e-3, 1e3);
pub(crate) const NORMAL: Limit = Limit(-1.001, 1.001);
pub(crate) const PACE: Limit = Limit(0.0, 1e9);
pub(crate) const SLOPE: Limit = Limit(0.0, 1.5);
pub(crate) const SHARE: Limit = Limit(0.0, 1.0);
pub(crate) const TILE_SIZE: Limit = Limit(1e-3, 1e5);
pub(crate) const CURVE_WIDTH: Limit = Limit(1e-3, 1e5);

/// The contacts for each body that buffers make room for. Shapes that only touch average fewer than
/// three, so a scene allocates when it gains bodies and not each time that it gets a little busier.
pub(crate) const USUAL_CONTACTS: usize = 4;

impl Limit {
    #[inline]
    pub(crate) fn check(self, what: &'static str, value: f32) -> Result<(), OutOfRange> {
        let within = value >= self.0 && value <= self.1;
        if within { Ok(()) } else { Err(OutOfRange { what, value, limit: self }) }
    }

    #[inline]
    pub(crate) fn check_pair(self, what: [&'static str; 2], pair: Vec2) -> Result<(), OutOfRange> {
        self.check(what[0], pair.x)?;
        self.check(what[1], pair.y)
    }

    #[inline]
    pub(crate) fn clamp(self, value: f32) -> f32 {
        value.clamp(self.0, self.1)
    }

    #[inline]
    pub(crate) fn clamp_pair(self, pair: Vec2) -> Vec2 {
        pair.map(|value| self.clamp(value))
    }
}

/// The lanes whose values are within their limits.
#[inline(always)]
pub(crate) fn within(limits: [Limit; 4], values: [f32; 4]) -> f32x4 {
    let values = f32x4::from_array(values);
    values.simd_ge(f32x4::from(limits.map(|it| it.0)))
        & values.simd_le(f32x4::from(limits.map(|it| it.1)))
}

/// A value outside its limit. It holds no text, so reporting it every tick allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OutOfRange {
    what: &'static str,
    value: f32,
    limit: Limit,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, value, limit: Limit(low, high) } = self;
        write!(f, "{what} is {value:?}, and must be from {low:?} to {high:?}.")
    }
}
