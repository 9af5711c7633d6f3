//! The axes of pads. A modal node keeps them from the game, which must not be left with a stick
//! that seems to be pushed.

use engine_core::{Button, IVec2, InputEvent, PadAxis, PlayerId, ivec2};

use super::Route;
use super::keys::Move;

/// How far the stick goes to make a step, and how far back before it can make another.
const PUSHED: f32 = 0.6;
const RETURNED: f32 = 0.4;

/// One axis of one player's pad.
pub(super) struct Tilt {
    player: PlayerId,
    axis: PadAxis,
    value: f32,
    /// What the game believes.
    told: f32,
    /// The way that it is pushed: -1, 0 or 1.
    way: i32,
}

impl Route<'_> {
    pub(super) fn tilt(&mut self, axis: PadAxis, value: f32) -> bool {
        let (player, is_modal, tilts) =
            (self.player, self.tree.modal.is_some(), &mut self.router.tilts);
        let known = tilts.iter().position(|it| (it.player, it.axis) == (player, axis));
        let place = known.unwrap_or_else(|| {
            tilts.push(Tilt { player, axis, value: 0.0, told: 0.0, way: 0 });
            tilts.len() - 1
        });
        let tilt = &mut tilts[place];
        let before = tilt.way;
        if value * (before as f32) < RETURNED {
            tilt.way = if value.abs() >= PUSHED { value.signum() as i32 } else { 0 };
        }
        (tilt.value, tilt.told) = (value, if is_modal { tilt.told } else { value });

        let toward = |way: i32| match axis {
            PadAxis::LeftX => ivec2(way, 0),
            PadAxis::LeftY => ivec2(0, way),
            _ => IVec2::ZERO,
        };
        let (before, now) = (toward(before), toward(tilt.way));
        if before != now {
            let repeat = &mut self.router.repeat;
            repeat.take_if(|it| it.source == (player, None) && it.what == Move::Toward(before));
            // Of a diagonal, only the axis that was pushed first counts.
            let is_busy = repeat.is_some_and(|it| it.source == (player, None));
            if is_modal && now != IVec2::ZERO && !is_busy {
                self.start_moving(None, Move::Toward(now));
            }
        }
        is_modal
    }

    /// To the game, sticks are at rest while a modal node is open, and as they are once it closes.
    pub(super) fn sync_axes(&mut self) {
        for Tilt { player, axis, value, told, .. } in &mut self.router.tilts {
            let seen = if self.tree.modal.is_some() { 0.0 } else { *value };
            if std::mem::replace(told, seen) != seen {
                self.relay.input(*player, InputEvent::PadAxis(*axis, seen));
            }
        }
    }

    pub(super) fn unplug(&mut self) -> bool {
        self.drop_holds(|button| matches!(button, Button::Pad(_)));
        self.router.tilts.retain(|tilt| tilt.player != self.player);
        false
    }
}
