//! The shrinking zone.

use engine_core::{Rng, Time, Vec2};
use serde::{Deserialize, Serialize};

use crate::ZoneError;

const MOST: f32 = 1e9;

/// A circle. In a 3D game, give it points as their x and z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    /// Its middle.
    pub center: Vec2,
    /// How far it reaches.
    pub radius: f32,
}

impl Ring {
    /// How far outside it a point is. Inside, that is negative.
    pub fn distance(self, point: Vec2) -> f32 {
        self.center.distance(point) - self.radius
    }

    /// Whether a point is inside it or on its edge. One with no radius holds nothing.
    pub fn contains(self, point: Vec2) -> bool {
        self.radius > 0.0 && self.distance(point) <= 0.0
    }

    /// A point in it, each as likely as the next.
    pub fn random_point(self, rng: &mut Rng) -> Vec2 {
        let point = self.center + rng.direction() * (self.radius * rng.unit().sqrt());
        // Far from the origin, rounding may carry it out.
        if self.distance(point) <= 0.0 { point } else { self.center }
    }
}

/// One step of a [`Zone`]: it waits, and then closes to a smaller ring.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct ZonePhase {
    /// In seconds of game time.
    pub wait: f32,
    /// Likewise.
    pub close: f32,
    /// That of the ring which it closes to.
    pub radius: f32,
    /// What being outside costs each second, from the start of its wait.
    #[serde(default)]
    pub damage: f32,
}

impl ZonePhase {
    /// One that does no damage.
    pub const fn new(wait: f32, close: f32, radius: f32) -> Self {
        Self { wait, close, radius, damage: 0.0 }
    }

    /// Sets [`damage`](Self#structfield.damage).
    pub const fn damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }
}

/// What a zone is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ZoneStage {
    /// It stands still, and its next ring is known.
    Waiting,
    /// It moves to its next ring.
    Closing,
    /// Its last phase is over, and it stays as that left it.
    #[default]
    Closed,
}

/// A [`Zone`] at one moment. It tells of no ring after the next, so this is what to send to players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ZoneState {
    /// Where it is safe now.
    pub ring: Ring,
    /// Where it will be when this phase is over.
    pub next: Ring,
    /// Which phase that is, from 0. Once it is closed, this is their number.
    pub phase: u32,
    /// What it is doing.
    pub stage: ZoneStage,
    /// The seconds left of that.
    pub remaining: f32,
    /// What being outside costs each second.
    pub damage_rate: f32,
}

impl ZoneState {
    /// Whether a point is safe.
    pub fn contains(&self, point: Vec2) -> bool {
        self.ring.contains(point)
    }

    /// How far outside a point is. Inside, that is negative.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.ring.distance(point)
    }

    /// What it costs to be at a point for so many seconds.
    pub fn damage(&self, point: Vec2, seconds: f32) -> f32 {
        if self.contains(point) { 0.0 } else { self.damage_rate * seconds }
    }
}

/// A safe ring that closes in, phase by phase, each ring inside the last. It is plain data, which a
/// system [ticks](Zone::tick) as it does a timer.
///
/// ```
/// # use engine_core::*;
/// # use engine_world::*;
/// let start = Ring { center: Vec2::ZERO, radius: 1000.0 };
/// let zone = Zone::new(start, [ZonePhase::new(30.0, 10.0, 400.0).damage(2.0)], &mut Rng::new(1))?;
/// assert_eq!(zone.at(35.0).ring.radius, 700.0);
/// assert_eq!(zone.at(35.0).damage(vec2(2000.0, 0.0), 0.5), 1.0);
/// # Ok::<(), ZoneError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    start: Ring,
    /// Each with the centre that it closes on.
    phases: Vec<(ZonePhase, Vec2)>,
    seconds: f64,
}

impl Zone {
    /// Places each ring at random.
    pub fn new(
        start: Ring,
        phases: impl IntoIterator<Item = ZonePhase>,
        rng: &mut Rng,
    ) -> Result<Self, ZoneError> {
        Self::placed_by(start, phases, |room| room.random_point(rng))
    }

    /// Has the game place each ring, so as to keep it off the sea. `choose` is given the ring of the
    /// centres that will do.
    pub fn placed_by(
        start: Ring,
        phases: impl IntoIterator<Item = ZonePhase>,
        mut choose: impl FnMut(Ring) -> Vec2,
    ) -> Result<Self, ZoneError> {
        if !(start.center.is_finite() && (0.0..=MOST).contains(&start.radius)) {
            return Err(ZoneError::Start);
        }
        let (mut zone, mut last) = (Self { start, phases: Vec::new(), seconds: 0.0 }, start);
        for (phase, plan) in phases.into_iter().enumerate() {
            let ZonePhase { wait, close, radius, damage } = plan;
            let fields = [("wait", wait), ("close", close), ("radius", radius), ("damage", damage)];
            if let Some((field, value)) =
                fields.into_iter().find(|it| !(0.0..=MOST).contains(&it.1))
            {
                return Err(ZoneError::Number { phase, field, value });
            } else if radius > last.radius {
                return Err(ZoneError::Grows { phase, radii: [last.radius, radius] });
            }
            let room = Ring { radius: last.radius - radius, ..last };
            let center = choose(room);
            // A point that was put on the very edge may be past it by rounding.
            if !center.is_finite() || room.distance(center) > last.radius * 1e-6 {
                return Err(ZoneError::Outside { phase, center });
            }
            zone.phases.push((plan, center));
            last = Ring { center, radius };
        }
        Ok(zone)
    }

    /// Lets a tick of game time pass. Says whether that began another stage or phase.
    pub fn tick(&mut self, time: &Time) -> bool {
        let before = self.now();
        self.seconds += f64::from(time.dt());
        let after = self.now();
        (before.phase, before.stage) != (after.phase, after.stage)
    }

    /// As it is.
    pub fn now(&self) -> ZoneState {
        self.after(self.seconds)
    }

    /// As it is so many seconds from its start.
    pub fn at(&self, seconds: f32) -> ZoneState {
        self.after(seconds.into())
    }

    /// The seconds from its start until it is closed.
    pub fn duration(&self) -> f32 {
        self.phases.iter().map(|(it, _)| it.wait + it.close).sum()
    }

    fn after(&self, seconds: f64) -> ZoneState {
        let seconds = if seconds > 0.0 { seconds } else { 0.0 };
        // A tick's length is rounded, and sixty of them still have to make a second.
        let is_before = |moment: f64| seconds * (1.0 + 2e-7) < moment;
        let (mut ring, mut end, mut damage_rate) = (self.start, 0.0, 0.0);
        for (phase, &(plan, center)) in (0..).zip(&self.phases) {
            let (next, closes) = (Ring { center, radius: plan.radius }, end + f64::from(plan.wait));
            (end, damage_rate) = (closes + f64::from(plan.close), plan.damage);
            if is_before(closes) {
                let (stage, remaining) = (ZoneStage::Waiting, (closes - seconds) as f32);
                return ZoneState { ring, next, phase, stage, remaining, damage_rate };
            } else if is_before(end) {
                let part = ((seconds - closes) / (end - closes)).max(0.0) as f32;
                let radius = ring.radius + (next.radius - ring.radius) * part;
                let ring = Ring { center: ring.center + (center - ring.center) * part, radius };
                let (stage, remaining) = (ZoneStage::Closing, (end - seconds) as f32);
                return ZoneState { ring, next, phase, stage, remaining, damage_rate };
            }
            ring = next;
        }
        let (phase, stage) = (self.phases.len() as u32, ZoneStage::Closed);
        ZoneState { ring, next: ring, phase, stage, remaining: 0.0, damage_rate }
    }
}
