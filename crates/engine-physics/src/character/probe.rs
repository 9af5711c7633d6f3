//! Feeling the way: what a move would hit, and what lies underfoot.
//!
//! A character rests exactly against what it touches, but casts its *core*: its hull less a thin
//! skin. The core clears the joint between two tiles whatever the rounding, and a hit is moved back
//! to where the hull arrived.

use engine_core::Vec3;

use super::solids::{Hull, Piece, Solid, Solids, level};
use super::state::{Rules, Touch};

/// Eight times the relative rounding of an `f32`.
const ROUNDING: f32 = 8.0 * f32::EPSILON;
/// A move that closes on a surface by less than this many skins runs along it.
pub(super) const CREEP: f32 = 1.0 / 256.0;
/// How many skins past the end of a move the core looks, to find what the hull meets before it.
const LOOK_AHEAD: f32 = 16.0;
/// A long move is searched in stretches that double from this many skins, so that it pays only for
/// the geometry before its first hit.
const FIRST_STRETCH: f32 = 2048.0;
/// A circle stands on a corner only if the normal there rises at least this much.
const LEDGE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Hit<Id> {
    /// The share of the move that is made when the hull touches. Below 0 if it has sunk in.
    pub(super) share: f32,
    /// The length of the whole move as the solid sees it, and the part of that along the normal.
    pub(super) distance: f32,
    pub(super) closing: f32,
    pub(super) on: Touch<Vec3, Id>,
}

/// The solids that are let through.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ignore {
    Nothing,
    OneWay,
    Moving,
}

/// A hull partway through a step.
pub(super) struct Probe<'a, S: Solids> {
    pub(super) solids: &'a S,
    pub(super) rules: Rules,
    pub(super) hull: Hull,
    pub(super) dt: f32,
    /// Where its centre began. Moves add up in `offset`, so that they are rounded only once.
    pub(super) origin: Vec3,
    pub(super) offset: Vec3,
    /// The share of the step that has gone, for the solids too.
    pub(super) time: f32,
    pub(super) ignore: Ignore,
    /// What it last stood on.
    pub(super) footing: Option<Touch<Vec3, S::Id>>,
}

impl<S: Solids> Probe<'_, S> {
    /// It thickens far from the origin, to stay above the rounding of a position.
    pub(super) fn skin(&self) -> f32 {
        let far = (self.origin + self.offset).abs().max_element();
        let limit = |skin: f32, &axis| skin.min(self.hull.reach(axis) * 0.5);
        S::AXES.iter().fold(S::SKIN.max(far * ROUNDING), limit)
    }

    /// Visits the solids near the path of a hull between two offsets.
    pub(super) fn near(&self, hull: Hull, path: [Vec3; 2], visit: &mut dyn FnMut(Solid<S>)) {
        let [from, to] = path.map(|offset| self.origin + offset);
        let pad = hull.half + hull.radius + LOOK_AHEAD * self.skin();
        self.solids.near(from.min(to) - pad, from.max(to) + pad, visit);
    }

    /// Visits the first hit of a move, and perhaps later ones. The move takes `span` of the step,
    /// and with 0 the solids stand still.
    fn hits(
        &self,
        (hull, from): (Hull, Vec3),
        (motion, span): (Vec3, f32),
        visit: &mut dyn FnMut(Hit<S::Id>),
    ) {
        let skin = self.skin();
        let (mut start, mut end) = (0.0, (FIRST_STRETCH * S::SKIN / motion.length()).min(1.0));
        loop {
            let mut done = end == 1.0;
            self.near(hull, [from + motion * start, from + motion * end], &mut |solid| {
                let hit = self.hit(&solid, (hull, from), (motion, span), skin);
                if let Some((_, hit)) = hit.filter(|&(time, _)| time <= end || end == 1.0) {
                    done = true;
                    visit(hit);
                }
            });
            if done {
                return;
            }
            (start, end) = (end, (2.0 * end).min(1.0));
        }
    }

    /// The share of the move at which the core meets one solid, and the hit.
    fn hit(
        &self,
        solid: &Solid<S>,
        (hull, from): (Hull, Vec3),
        (motion, span): (Vec3, f32),
        skin: f32,
    ) -> Option<(f32, Hit<S::Id>)> {
        let Solid { piece, velocity, one_way, loose, id } = *solid;
        let ignored = match self.ignore {
            Ignore::Nothing => false,
            Ignore::OneWay => one_way && !loose,
            Ignore::Moving => velocity != Vec3::ZERO,
        };
        let shift = velocity * self.dt;
        let motion = motion - shift * span;
        let distance = motion.length();
        if ignored || distance <= CREEP * skin {
            return None;
        }
        let (core, centre) = (hull.shrunk(skin), self.origin + (from - shift * self.time));
        let max_time = 1.0 + LOOK_AHEAD * skin / distance;
        let (time, normal) = if one_way {
            let (top, up) = piece.top().filter(|&(_, up)| motion.dot(up) < 0.0)?;
            let (time, normal) = top.cast(core, centre, motion, max_time)?;
            // An end holds only what was wholly above it, or is walking over the crest of a bridge.
            let was_above = -motion.y * time >= core.radius * (1.0 - normal.y);
            let is_crest = up.y < 1.0 && self.footing.is_some_and(|footing| footing.one_way);
            let on_end = self.rules.is_floor(normal) && (was_above || is_crest);
            (time > 0.0 && (on_end || normal.dot(up) > 0.9999)).then_some((time, normal))?
        } else {
            piece.cast(core, centre, motion, max_time)?
        };
        let closing = -motion.dot(normal);
        // The end of a very long move is rounded by more than the skin.
        let caution = (distance * time * ROUNDING - 0.25 * skin).max(0.0);
        let share = time - (hull.margin(core, normal) + caution) / closing;
        let on = Touch { other: id, normal, velocity, one_way: one_way && !loose };
        (closing > CREEP * skin && share < 1.0)
            .then_some((time, Hit { share, distance, closing, on }))
    }

    /// The first hit of a move of any hull, from any offset.
    pub(super) fn first_of(&self, start: (Hull, Vec3), path: (Vec3, f32)) -> Option<Hit<S::Id>> {
        let mut first = None;
        self.hits(start, path, &mut |hit| keep_first(&mut first, hit));
        first
    }

    /// Moves until it hits something, over `span` of the step.
    pub(super) fn advance(&mut self, motion: Vec3, span: f32) -> Option<Hit<S::Id>> {
        let hit = self.first_of((self.hull, self.offset), (motion, span));
        let share = hit.map_or(1.0, |hit| hit.share.max(0.0));
        self.offset += motion * share;
        self.time += span * share;
        hit
    }

    /// The ground within `reach` below, and the drop to it.
    pub(super) fn ground(&self, reach: f32) -> Option<(f32, Touch<Vec3, S::Id>)> {
        let skin = self.skin();
        let reach = reach + skin;
        // Where two solids are flush it keeps to the one that it was on, and not to the rounding.
        let rank = |hit: Hit<S::Id>| {
            let is_old = self.footing.is_some_and(|footing| footing.other == hit.on.other);
            hit.share * reach - if is_old { 0.125 * skin } else { 0.0 }
        };
        let (mut floor, mut steep) = (None, [None; 2]);
        self.hits((self.hull, self.offset), (Vec3::NEG_Y * reach, 0.0), &mut |hit| {
            if !self.rules.is_floor(hit.on.normal) {
                keep_first(&mut steep[usize::from(hit.on.normal.x > 0.0)], hit);
            } else if floor.is_none_or(|floor| rank(hit) < rank(floor)) {
                floor = Some(hit);
            }
        });
        let room = |hit: Option<Hit<S::Id>>| hit.map_or(f32::MAX, |hit| hit.share.max(0.0) * reach);
        let [near, far] =
            if room(steep[0]) <= room(steep[1]) { steep } else { [steep[1], steep[0]] };
        let drop = room(near);
        if let Some(floor) = floor.filter(|floor| floor.share * reach <= drop + skin) {
            return Some(((floor.share * reach).min(drop), floor.on));
        }
        let on = near?.on;
        if self.is_ledge(self.offset + Vec3::NEG_Y * drop, on) {
            return Some((drop, on));
        }
        // Wedged between two steep slopes, it would otherwise fall for ever and never jump out.
        (room(far) <= drop + skin).then_some((drop, Touch { normal: Vec3::Y, ..on }))
    }

    /// Whether what it touches after it has risen by `rise` is within its step height of where its
    /// feet were. A circle touches a corner above its feet, and its core does so at another angle.
    pub(super) fn can_step(&self, rise: f32, on: Touch<Vec3, S::Id>) -> bool {
        let height = rise + self.hull.radius * (1.0 - on.normal.y);
        height <= self.rules.step_height + self.skin() / on.normal.y
    }

    /// Whether a circle at `offset` is touching the corner of a floor, no higher than it can step.
    /// The normal there is steep, though neither side of the corner is a slope.
    pub(super) fn is_ledge(&self, offset: Vec3, on: Touch<Vec3, S::Id>) -> bool {
        let (radius, skin) = (self.hull.radius, self.skin());
        if radius == 0.0 || self.rules.floating || on.normal.y < LEDGE || !self.can_step(0.0, on) {
            return false;
        }
        let beyond =
            offset - on.normal * radius - level(on.normal).normalize_or_zero() * 2.0 * skin;
        let depth = Vec3::Y * LOOK_AHEAD * skin;
        let top = self.first_of((Hull::default(), beyond + depth), (-2.0 * depth, 0.0));
        top.is_some_and(|top| top.share > 0.0 && self.rules.is_floor(top.on.normal))
    }
}

fn keep_first<Id: Copy>(first: &mut Option<Hit<Id>>, hit: Hit<Id>) {
    if first.is_none_or(|first| hit.share < first.share) {
        *first = Some(hit);
    }
}
