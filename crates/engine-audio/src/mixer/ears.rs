//! How loud a sound is on each side, from where it is in the world.

use engine_core::{Position, ScreenView, Simulation, Vec2, World};

use crate::waveform::pan_gains;
use crate::{Play, SoundListener};

/// The pan at the edge of the view and beyond. A sound in one ear alone is tiring.
const WIDEST: f32 = 0.8;
/// How many times further than a corner of the view a sound carries.
const REACH: f32 = 3.0;

pub(super) struct Ears<'a> {
    pub(super) world: &'a World,
    at: Vec2,
    /// The screen's right, in the world.
    right: Vec2,
    /// Half of what the view shows, in the world's pixels.
    half: Vec2,
}

impl<'a> Ears<'a> {
    pub(super) fn new(listener: SoundListener, simulation: &'a Simulation) -> Self {
        let world = simulation.world();
        let view = ScreenView::of(world, simulation.screen().size());
        let at = match listener {
            SoundListener::Camera => view.center,
            SoundListener::On(entity) => {
                world.get::<Position>(entity).map_or(view.center, |it| it.0)
            }
            SoundListener::At(at) => at,
        };
        let (right, half) = (Vec2::from_angle(view.rotation), view.size / view.zoom / 2.0);
        Self { world, at, right, half }
    }

    /// Moves a sound to its entity, if that still has a position.
    pub(super) fn track(&self, play: &mut Play) {
        let position = play.entity.and_then(|entity| self.world.get::<Position>(entity));
        play.at = position.map(|it| it.0).or(play.at);
    }

    pub(super) fn gains(&self, play: &Play) -> [f32; 2] {
        let (loudness, pan) = play.at.map_or((1.0, 0.0), |at| {
            let (offset, corner) = (at - self.at, self.half.length());
            let (near, far) = play.range.unwrap_or((corner, REACH * corner));
            let nearness = ((far - offset.length()) / (far - near)).clamp(0.0, 1.0);
            (nearness * nearness, WIDEST * (offset.dot(self.right) / self.half.x).clamp(-1.0, 1.0))
        });
        let gains = pan_gains((play.pan + pan).clamp(-1.0, 1.0));
        // A position or a camera may have been written that is not finite.
        gains
            .map(|gain| gain * loudness * play.volume)
            .map(|it| if it.is_finite() { it } else { 0.0 })
    }
}
