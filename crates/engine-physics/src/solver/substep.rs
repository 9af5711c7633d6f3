//! How a tick is divided, and the constants that follow from the length of a part.

use std::f32::consts::TAU;

use engine_core::Vec2;

/// Substeps a second, so that a game behaves alike at any tick rate.
const RATE: f32 = 240.0;
/// A longer tick gets longer substeps and softer contacts, and takes bounded time.
const MAX_COUNT: u32 = 64;

/// The frequency of a contact's spring, which has to stay within a quarter of the substep rate.
const HERTZ: f32 = 60.0;
const DAMPING_RATIO: f32 = 10.0;

/// The fastest that an overlap is undone, in pixels a second.
pub(super) const MAX_PUSH_SPEED: f32 = 240.0;

/// Slower impacts do not bounce, or nothing would come to rest under gravity.
pub(crate) fn min_bounce_speed(gravity: Vec2) -> f32 {
    (gravity.length() / 30.0).max(1.0)
}

pub(super) struct Substep {
    pub(super) count: u32,
    pub(super) seconds: f32,
    pub(super) rate: f32,
    /// The velocity that gravity adds.
    pub(super) fall: Vec2,
    pub(super) min_bounce_speed: f32,
    /// Contacts that change a speed by this much in a substep are stopping an impact, and not just
    /// holding a body up.
    pub(super) violent_push: f32,
    /// The speed apart that the spring asks for, for each pixel of overlap.
    pub(super) spring_rate: f32,
    /// The share of a rigid contact's correction that the spring makes.
    pub(super) rigidity: f32,
}

impl Substep {
    pub(super) fn new(dt: f32, gravity: Vec2) -> Self {
        // Rounded up, but not for the last bits of a tick that divides evenly.
        let count = ((dt * RATE + 0.99) as u32).clamp(1, MAX_COUNT);
        let seconds = dt / count as f32;
        // An implicit step of x'' + 2ζω x' + ω² x = 0, solved for the impulse, is the rigid impulse
        // towards a speed of ω x / (2ζ + hω), mixed with letting go in the ratio hω (2ζ + hω) : 1.
        let omega = TAU * HERTZ.min(0.25 / seconds);
        let damping = 2.0 * DAMPING_RATIO + seconds * omega;
        let ratio = seconds * omega * damping;
        Self {
            count,
            seconds,
            rate: 1.0 / seconds,
            fall: gravity * seconds,
            min_bounce_speed: min_bounce_speed(gravity),
            violent_push: (2400.0 + 3.0 * gravity.length()) * seconds,
            spring_rate: omega / damping,
            rigidity: ratio / (1.0 + ratio),
        }
    }
}
