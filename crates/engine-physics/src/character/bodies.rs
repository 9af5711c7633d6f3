//! Dynamic bodies as solids.
//!
//! A character cannot move a body: the solver does, later in the tick. So a step first finds how
//! far each body near it could be pushed, with all that is behind that one, and takes the body to be
//! there already. It is then stopped as the row comes to rest, and squeezes nothing.

use engine_core::{Entity, Rect, Vec2, vec2};

use super::solids::Vector;
use super::state::Rules;
use crate::Space;
use crate::convex::{Convex, cast, separation};
use crate::geometry::RoundBox;
use crate::space::Piece;
use crate::surface::Surface;

/// The most bodies that can stop one step. The deepest and nearest count.
const MAX_NEAR: usize = 16;
/// The casts that one push may take. A heap that needs more does not give way.
const MAX_CASTS: u32 = 64;
/// The tallest stack of bodies through which a platform carries a character.
const MAX_STACK: usize = 8;
/// A body is cast this much thinner, in pixels, to clear the floor that it has sunk into.
const CLEARANCE: f32 = 0.5;
/// A body that is this far inside the character is caught on something that the casts missed.
const JAMMED: f32 = 1.0;
/// A surface stops a body that meets it more squarely than this cosine, and otherwise turns it.
const SQUARE: f32 = 0.77;

/// What a body is to one step.
#[derive(Clone, Copy)]
struct Stance {
    entity: Entity,
    /// Where it is solid, and how it moves there. None if it gives way for the whole step.
    solid: Option<(Convex, Vec2)>,
    /// A box that is pushed from one side may still be landed on, where it is now.
    top: Option<(Convex, Vec2)>,
}

/// A character at the start of its step.
pub(super) struct Pusher {
    pub(super) shape: RoundBox,
    pub(super) surface: Surface,
    pub(super) rules: Rules,
    pub(super) is_grounded: bool,
    /// More than it can move in the step.
    pub(super) reach: f32,
}

/// The bodies near a character, the nearest first.
pub(super) struct Nearby([Option<Stance>; MAX_NEAR]);

impl Nearby {
    pub(super) fn find(space: &Space, pusher: &Pusher) -> Self {
        let mut nearest = [None::<(f32, Piece)>; MAX_NEAR];
        let (bounds, Rules { step_height, snap, .. }) =
            (Convex::from(pusher.shape).bounds(), pusher.rules);
        let reach = pusher.reach + vec2(0.0, step_height.max(snap));
        let area = Rect { min: bounds.min - reach, max: bounds.max + reach };
        space.pieces(area, 0.0, pusher.surface.mask, &mut |piece| {
            if piece.dynamic && collide(pusher.surface, piece.surface) {
                let gap = separation(&pusher.shape, &piece.convex).gap;
                if let Some(place) = nearest.iter().position(|it| it.is_none_or(|it| gap < it.0)) {
                    nearest[place..].rotate_right(1);
                    nearest[place] = Some((gap, piece));
                }
            }
        });
        Self(nearest.map(|it| it.map(|(_, body)| pusher.stance(space, &body))))
    }

    /// Visits what of them can stop the character, with its velocity and whether it is one-way.
    pub(super) fn solids(&self, mut visit: impl FnMut(Convex, Vec2, bool, Entity)) {
        for stance in self.0.iter().flatten() {
            for (part, one_way) in [(stance.solid, false), (stance.top, true)] {
                if let Some((convex, velocity)) = part {
                    visit(convex, velocity, one_way, stance.entity);
                }
            }
        }
    }
}

impl Pusher {
    fn stance(&self, space: &Space, body: &Piece) -> Stance {
        let (own, other) = (Convex::from(self.shape).bounds(), body.convex.bounds());
        let apart = separation(&self.shape, &body.convex);
        let (entity, mut way, mut top) = (body.entity, -apart.normal, None);
        if !self.rules.floating {
            let carried = (body.convex, ride(space, *body));
            let is_in_line = own.min.x < other.max.x && other.min.x < own.max.x;
            let is_step = self.is_grounded && own.max.y - other.min.y <= self.rules.step_height;
            if is_step || (is_in_line && self.rules.is_floor(apart.normal.lift())) {
                return Stance { entity, solid: Some(carried), top: None };
            }
            let is_overhead = is_in_line && self.rules.is_ceiling(apart.normal.lift());
            let side = if other.center().x < own.center().x { Vec2::NEG_X } else { Vec2::X };
            way = if is_overhead { Vec2::NEG_Y } else { side };
            top = Some(carried).filter(|_| body.convex.radius == 0.0);
        }
        let (wanted, is_jammed) = (self.reach - apart.gap, apart.gap < -JAMMED);
        if wanted <= 0.0 {
            return Stance { entity, solid: None, top };
        }
        let (room, speed) = Push { space, way, casts: MAX_CASTS }.room(body, wanted);
        let shift = way * if is_jammed { 0.0 } else { room.max(0.0) };
        let solid = (is_jammed || room < wanted).then(|| (body.convex.moved(shift), way * speed));
        Stance { entity, solid, top }
    }
}

/// The velocity that a body has from the platform that it rests on, or that its stack does.
///
/// Its own will not do: the character drags it along, and the two would never stop.
fn ride(space: &Space, mut body: Piece) -> Vec2 {
    let mut grips = true;
    for _ in 0..MAX_STACK {
        let (core, inset) = core_of(&body.convex);
        let (bounds, mut support) = (body.convex.bounds(), None::<(f32, Piece)>);
        let area = Rect { min: bounds.min, max: bounds.max + vec2(0.0, inset) };
        space.pieces(area, 0.0, body.surface.mask, &mut |other| {
            if other.entity != body.entity
                && collide(body.surface, other.surface)
                && let Some(hit) = cast(&core, Vec2::Y, 2.0 * inset, &other.convex)
                && hit.normal.y < 0.0
                && other.convex.bounds().max.y > bounds.center().y
            {
                // What rises fastest takes it off the rest.
                let rank = other.velocity.y;
                if support.is_none_or(|it| rank < it.0) {
                    support = Some((rank, other));
                }
            }
        });
        let Some((_, support)) = support else { break };
        grips &= body.surface.friction + support.surface.friction > 0.0;
        if !support.dynamic {
            return if grips { support.velocity } else { support.velocity.with_x(0.0) };
        }
        body = support;
    }
    Vec2::ZERO
}

/// A push in one direction, which each body passes on to the next.
struct Push<'a> {
    space: &'a Space,
    way: Vec2,
    casts: u32,
}

impl Push<'_> {
    /// How far a body can go, up to `wanted`. It is below 0 if the body is squeezed already.
    /// With it comes the speed along the way of what stops it.
    fn room(&mut self, body: &Piece, wanted: f32) -> (f32, f32) {
        let (mut core, inset) = core_of(&body.convex);
        let is_round = core.radius > 0.0;
        let (mut gone, mut heading, mut room) = (0.0, self.way, wanted);
        let mut speed = 0.0;
        // Along the floor, up a slope and over its crest. `heading` gains 1 along the way.
        for _ in 0..3 {
            let Some(casts) = self.casts.checked_sub(1) else { break };
            self.casts = casts;
            let length = room - gone + 2.0 * inset;
            let bounds = Convex::from(core).bounds();
            let end = heading * length;
            let path = Rect {
                min: bounds.min + end.min(Vec2::ZERO),
                max: bounds.max + end.max(Vec2::ZERO),
            };
            let mut turn = None::<(f32, Vec2)>;
            self.space.pieces(path, 0.0, body.surface.mask, &mut |other| {
                let is_one_way = other.convex.one_way || (other.surface.one_way && !other.dynamic);
                if other.entity == body.entity
                    || !collide(body.surface, other.surface)
                    || (is_one_way && self.way.y <= 0.0)
                {
                    return;
                }
                let Some(hit) = cast(&core, heading, length, &other.convex) else { return };
                let closing = -heading.dot(hit.normal);
                if closing < 1e-3 {
                    return;
                }
                let margin = if is_round { inset } else { inset * hit.normal.abs().element_sum() };
                let met = gone + hit.time - (margin / closing).min(4.0 * inset);
                if met >= room {
                    return;
                }
                // It would be turned back against what has turned it.
                let is_wedged = hit.normal.dot(heading - self.way) < 0.0;
                if other.dynamic {
                    let (further, theirs) = self.room(&other, room - met);
                    if further < room - met {
                        (room, speed) = (met + further, theirs);
                    }
                } else if -self.way.dot(hit.normal) > SQUARE || is_wedged {
                    (room, speed) = (met, other.velocity.dot(self.way));
                } else if turn.is_none_or(|turn| met < turn.0) {
                    turn = Some((met, hit.normal));
                }
            });
            let Some((met, normal)) = turn.filter(|turn| turn.0 < room) else {
                return (room, speed);
            };
            let shift = heading * (met - gone).max(0.0);
            (core.min, core.max, gone) = (core.min + shift, core.max + shift, met.max(gone));
            let along = self.way.reject_from_normalized(normal);
            heading = along / along.dot(self.way);
        }
        (gone.min(room), speed)
    }
}

/// A collider made thinner, and by how much.
fn core_of(convex: &Convex) -> (RoundBox, f32) {
    let [min, _, max, _] = convex.points;
    let inset = CLEARANCE.min(0.25 * convex.bounds().size().min_element());
    let (by, radius) = match convex.radius > 0.0 {
        true => (Vec2::ZERO, convex.radius - inset),
        false => (vec2(inset, inset), 0.0),
    };
    (RoundBox { min: min + by, max: max - by, radius }, inset)
}

/// Whether two are solid to each other.
pub(super) fn collide(a: Surface, b: Surface) -> bool {
    !a.sensor && !b.sensor && a.mask & b.layer != 0 && b.mask & a.layer != 0
}
