//! One step of a character.
//!
//! The character and the solids go through the step together, from one hit to the next. Each cast
//! is of their relative motion, so neither passes through the other at any speed.

use engine_core::Vec3;

use super::escape::Room;
use super::probe::{CREEP, Hit, Ignore, Probe};
use super::slide::{Kind, Plane, Planes};
use super::solids::{Hull, Solids, Vector, level};
use super::state::{Rules, State, Touch, check_each};
use crate::limits::{self, OutOfRange};

/// After this many hits a character stays where it is for the rest of the step.
const MAX_HITS: usize = 32;

/// What a step reads and writes besides the state.
pub(super) struct Motion<'a, V> {
    pub(super) position: &'a mut V,
    pub(super) velocity: &'a mut V,
    pub(super) dt: f32,
}

/// A character's outline, and where that is from its position.
pub(super) struct Outline {
    pub(super) hull: Hull,
    pub(super) offset: Vec3,
}

/// Checks what both a motor and a step are given.
pub(super) fn check_pace(velocity: impl Vector, dt: f32) -> Result<(), OutOfRange> {
    check_each(limits::SPEED, "a part of its velocity", velocity)?;
    limits::DURATION.check("the time step", dt)
}

pub(super) fn step<V: Vector, S: Solids>(
    rules: Rules,
    Outline { hull, offset }: Outline,
    state: &mut State<V, S::Id>,
    Motion { position, velocity, dt }: Motion<V>,
    solids: &S,
) -> Result<(), OutOfRange> {
    check_each(limits::COORDINATE, "a part of its position", *position)?;
    check_pace(*velocity, dt)?;
    if dt == 0.0 {
        return Ok(());
    }
    let before = state.convert::<Vec3>();
    let probe = Probe {
        solids,
        rules,
        hull,
        dt,
        origin: position.lift() + offset,
        offset: Vec3::ZERO,
        time: 0.0,
        ignore: Ignore::Nothing,
        footing: before.ground,
    };
    let mut walk =
        Walk { probe, state: State::default(), velocity: velocity.lift(), carry: before.drift };
    walk.run(&before);
    *position =
        V::lower((position.lift() + walk.probe.offset).map(|x| limits::COORDINATE.clamp(x)));
    *velocity = V::lower(walk.velocity.map(|x| limits::SPEED.clamp(x)));
    *state = walk.state.convert();
    Ok(())
}

struct Walk<'a, S: Solids> {
    probe: Probe<'a, S>,
    state: State<Vec3, S::Id>,
    /// Its own, as if the ground stood still.
    velocity: Vec3,
    /// The velocity of its ground, or in the air its drift.
    carry: Vec3,
}

impl<S: Solids> Walk<'_, S> {
    fn run(&mut self, before: &State<Vec3, S::Id>) {
        let room = self.probe.escape(before.crushed);
        self.state.crushed = room != Room::Clear;
        if room == Room::Buried {
            self.velocity = Vec3::ZERO;
        } else if self.probe.rules.floating {
            self.carry = Vec3::ZERO;
            self.sweep();
        } else {
            self.set_off(before);
            let start = self.probe.offset;
            self.sweep();
            self.settle(self.probe.offset - start);
        }
    }

    /// Finds the ground afresh, since it may have turned round or gone, and stays on it or leaves.
    fn set_off(&mut self, before: &State<Vec3, S::Id>) {
        let ground = self.probe.ground(0.0).or_else(|| self.follow_down(before.ground?));
        self.probe.footing = None;
        let Some((_, ground)) = ground else { return };
        if self.velocity.y > 0.0 {
            if before.ground.is_some() {
                self.carry = level(ground.velocity);
                self.velocity.y += ground.velocity.y.max(0.0);
            }
            return;
        }
        if before.dropping && ground.one_way {
            // Once its core is through the top, the platform is nothing to it.
            self.probe.ignore = Ignore::OneWay;
            self.probe.advance(Vec3::NEG_Y * 3.0 * self.probe.skin(), 0.0);
            self.probe.ignore = Ignore::Nothing;
            self.carry = level(ground.velocity);
            self.velocity.y += ground.velocity.y.min(0.0);
        } else {
            self.stand_on(ground);
        }
    }

    /// A dynamic body can end a tick a little lower than it was expected to.
    fn follow_down(&mut self, old: Touch<Vec3, S::Id>) -> Option<(f32, Touch<Vec3, S::Id>)> {
        let reach = self.probe.rules.snap.min(32.0 * self.probe.skin());
        let (drop, ground) = self.probe.ground(reach).filter(|it| it.1.other == old.other)?;
        self.probe.offset.y -= drop;
        Some((0.0, ground))
    }

    fn stand_on(&mut self, ground: Touch<Vec3, S::Id>) {
        (self.probe.footing, self.carry, self.velocity.y) = (Some(ground), ground.velocity, 0.0);
    }

    /// The downward speed at which it keeps to the slope that it is on.
    fn descent(&self) -> Vec3 {
        let rules = self.probe.rules;
        let slope = self.probe.footing.filter(|on| rules.snap > 0.0 && rules.is_floor(on.normal));
        slope.map_or(Vec3::ZERO, |on| {
            Vec3::NEG_Y * (self.velocity.dot(on.normal) / on.normal.y).max(0.0)
        })
    }

    fn sweep(&mut self) {
        let (mut planes, mut descent, mut depth) = (Planes::default(), self.descent(), 0.0);
        let heading = self.velocity;
        for _ in 0..MAX_HITS {
            let (skin, span) = (self.probe.skin(), 1.0 - self.probe.time);
            let wanted = (self.velocity + self.carry + descent) * self.probe.dt;
            let Some(motion) = planes.steer(wanted, 0.5 * CREEP * skin) else {
                // What stands still wins. A rising one-way platform just leaves it behind.
                let yields = planes.all().iter().any(|plane| plane.one_way && plane.shift.y > 0.0);
                self.state.crushed |= !yields && depth > skin;
                self.probe.ignore = if yields { Ignore::OneWay } else { Ignore::Moving };
                (planes, self.carry) = (Planes::default(), Vec3::ZERO);
                continue;
            };
            let Some(hit) = self.probe.advance(motion * span, span) else { break };
            let share = hit.share.max(0.0);
            (descent, depth) = (Vec3::ZERO, hit.closing * (1.0 - share));
            if hit.distance * share > skin {
                planes = Planes::default();
            }
            match self.meet(hit) {
                Some(kind) => {
                    let Touch { normal, velocity, one_way, .. } = hit.on;
                    planes.add(Plane { normal, shift: velocity * self.probe.dt, kind, one_way });
                }
                None => planes = Planes::default(),
            }
            // Turned back by the two sides of a wide corner, it would rock between them for ever.
            if self.probe.rules.floating && self.velocity.dot(heading) < 0.0 {
                self.velocity = Vec3::ZERO;
            }
        }
        (self.probe.time, self.probe.ignore) = (1.0, Ignore::Nothing);
        self.stop_in_wedge(&planes);
    }

    /// Where a ceiling comes down to the floor, the two are a wall, though neither takes all its speed.
    fn stop_in_wedge(&mut self, planes: &Planes) {
        let Some(ceiling) = self.state.ceiling else { return };
        if let Some(normal) = planes.way_out_under(ceiling.normal) {
            self.velocity -= normal * self.velocity.dot(normal).min(0.0);
            self.state.wall.get_or_insert(Touch { normal, ..ceiling });
        }
    }

    /// Lands on a surface or is stopped by it, and says how to slide along it. None if it stepped up.
    fn meet(&mut self, hit: Hit<S::Id>) -> Option<Kind> {
        let (rules, on) = (self.probe.rules, hit.on);
        let is_ledge = || self.velocity.y <= 0.0 && self.probe.is_ledge(self.probe.offset, on);
        if rules.is_floor(on.normal) || is_ledge() {
            self.stand_on(on);
            return Some(Kind::Floor);
        }
        if rules.is_ceiling(on.normal) {
            if self.round_corner(on) {
                return None;
            }
            self.state.ceiling = Some(on);
        } else if self.step_up(hit) {
            return None;
        } else {
            self.state.wall = Some(on);
        }
        // A steep slope does not slow a fall, or to lean on one would be to hang from it.
        let is_steep = !rules.floating && on.normal.y > 0.0;
        let normal = if is_steep { level(on.normal).normalize() } else { on.normal };
        let clip = |velocity: Vec3, allowed: f32| {
            velocity + normal * (allowed.min(0.0) - velocity.dot(normal)).max(0.0)
        };
        if self.probe.footing.is_none() {
            self.carry = level(clip(self.carry, on.velocity.dot(normal)));
        }
        // It may follow a surface that draws back, but gains no speed from one that pushes it.
        self.velocity = clip(self.velocity, (on.velocity - self.carry).dot(normal));
        Some(if is_steep { Kind::Steep } else { Kind::Plain })
    }

    /// Rises to the top of what it has walked into, if there is ground there and it is low enough.
    fn step_up(&mut self, hit: Hit<S::Id>) -> bool {
        let probe = &mut self.probe;
        let (start, skin, height) = (probe.offset, probe.skin(), probe.rules.step_height);
        if probe.footing.is_none() || height == 0.0 {
            return false;
        }
        probe.advance(Vec3::Y * height, 0.0);
        let (raised, radius) = (probe.offset, probe.hull.radius);
        let inwards = -level(hit.on.normal).normalize_or_zero();
        // A toehold finds each tread of a staircase, and the rest of the move clears a bevel. A
        // circle needs more of a toehold, and keeps it, or it would slip back off the corner.
        let toehold = (4.0 * skin).max(0.05 * radius);
        for ahead in [toehold, hit.closing * (1.0 - hit.share.max(0.0))] {
            probe.offset = raised;
            if ahead < toehold || probe.advance(inwards * ahead, 0.0).is_some() {
                break;
            }
            let Some((drop, ground)) = probe.ground(raised.y - start.y) else { continue };
            let rise = raised.y - start.y - drop.max(0.0);
            if rise > 0.5 * skin && probe.can_step(rise, ground) {
                probe.offset = raised + inwards * if radius > 0.0 { toehold } else { 0.0 };
                probe.advance(Vec3::NEG_Y * drop.max(0.0), 0.0);
                self.stand_on(ground);
                return true;
            }
        }
        probe.offset = start;
        false
    }

    /// Moves a rising box aside by the least that clears a level ceiling, if that is little enough.
    fn round_corner(&mut self, on: Touch<Vec3, S::Id>) -> bool {
        let probe = &mut self.probe;
        let (start, nudge) = (probe.offset, probe.rules.corner_nudge);
        if nudge == 0.0 || self.velocity.y <= 0.0 || probe.hull.radius > 0.0 || on.normal.y > -0.999
        {
            return false;
        }
        // Beside the corner and a little above it, the way back ends against its side.
        let rise = Vec3::Y * 4.0 * probe.skin();
        let mut least = None::<Vec3>;
        for &side in S::AXES.iter().filter(|axis| axis.y == 0.0) {
            probe.advance(side * nudge, 0.0);
            let aside = probe.offset - start;
            if probe.first_of((probe.hull, probe.offset), (rise + Vec3::Y * nudge, 0.0)).is_none() {
                probe.offset += rise;
                probe.advance(-aside, 0.0);
                let shift = level(probe.offset - start);
                if least.is_none_or(|least| shift.length() < least.length()) {
                    least = Some(shift);
                }
            }
            probe.offset = start;
        }
        probe.offset += least.unwrap_or(Vec3::ZERO);
        least.is_some()
    }

    /// Ends on the ground if that is in reach.
    fn settle(&mut self, moved: Vec3) {
        let probe = &mut self.probe;
        let mut reach = 0.0;
        if probe.footing.is_some() && probe.rules.snap > 0.0 {
            // Over a crest it has carried on upwards while the ground fell away.
            let walked = moved - self.carry * probe.dt;
            let slope = level(walked).length() * probe.rules.gradient();
            reach = probe.rules.snap.max(slope) + walked.y.max(0.0);
        }
        let ground = if self.velocity.y > 0.0 { None } else { probe.ground(reach) };
        let Some((drop, ground)) = ground else {
            self.state.drift = level(self.carry).map(|x| limits::SPEED.clamp(x));
            return;
        };
        // Rounding alone does not move it, so that to stand still is to keep the same bits.
        let least = probe.skin() / 16.0;
        if drop > least {
            probe.offset.y -= drop;
        } else if drop < -least {
            probe.advance(Vec3::NEG_Y * drop, 0.0);
        }
        (self.state.ground, self.velocity.y) = (Some(ground), 0.0);
    }
}
