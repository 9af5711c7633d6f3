//! All that a client says of its player in one tick.

use engine_core::{ActionState, Bindings, Input, PlayerId, Vec2, vec2};

use super::{BitReader, BitWriter};
use crate::error::Malformed;

const HELD: u32 = 1;
const PRESSED: u32 = 2;
const RELEASED: u32 = 4;
/// The steps from the middle of an axis to its end.
const STEPS: f32 = 127.0;
/// The words before the actions: the mouse, and the lag.
const HEAD: usize = 3;

/// The head, and then for each action its flags, x and y. Words that are not there count as 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Intent(Vec<u32>);

impl Intent {
    /// With these, the inputs of a packet leave room for a parcel.
    pub(crate) const MAX_ACTIONS: usize = 64;
    /// How far the mouse can be from the origin.
    const REACH: f32 = 1e9;

    /// `lag` is how many ticks ago the world was as the player sees it.
    pub(crate) fn set(&mut self, input: &Input, bindings: &Bindings, lag: f32) {
        let mouse = input.mouse().clamp(Vec2::splat(-Self::REACH), Vec2::splat(Self::REACH));
        self.0.clear();
        self.0.extend([mouse.x.to_bits(), mouse.y.to_bits(), (lag * 16.0).round() as u32]);
        for ActionState { held, pressed, released, value } in input.actions(bindings) {
            let flags = [(held, HELD), (pressed, PRESSED), (released, RELEASED)];
            let [x, y] = (value * STEPS).round().to_array().map(|it| it as i32 as u32);
            self.0.extend([flags.iter().map(|&(is, flag)| u32::from(is) * flag).sum(), x, y]);
        }
    }

    fn word(&self, at: usize) -> u32 {
        self.0.get(at).copied().unwrap_or(0)
    }

    fn mouse(&self) -> Vec2 {
        vec2(f32::from_bits(self.word(0)), f32::from_bits(self.word(1)))
    }

    /// In sixteenths of a tick.
    pub(crate) fn lag(&self) -> u32 {
        self.word(2)
    }

    fn flags(&mut self) -> impl Iterator<Item = &mut u32> {
        self.0.iter_mut().skip(HEAD).step_by(3)
    }

    /// Core cuts each value to its range.
    pub(crate) fn give(&self, player: PlayerId, bindings: &Bindings, input: &mut Input) {
        let actions = self.0.get(HEAD..).unwrap_or_default().as_chunks().0.iter();
        let states = actions.map(|&[flags, x, y]| ActionState {
            held: flags & HELD != 0,
            pressed: flags & PRESSED != 0,
            released: flags & RELEASED != 0,
            value: vec2(x as i32 as f32, y as i32 as f32) / STEPS,
        });
        input.set_remote(player, self.mouse(), bindings, states);
    }

    /// Becomes the next tick's, for a player who goes on as before.
    pub(crate) fn repeat(&mut self) {
        self.flags().for_each(|flags| *flags &= HELD);
    }

    /// Becomes the next tick's, for a player who lets go of everything.
    pub(crate) fn let_go(&mut self) {
        for action in self.0.get_mut(HEAD..).unwrap_or_default().as_chunks_mut().0 {
            *action = [if action[0] & HELD != 0 { RELEASED } else { 0 }, 0, 0];
        }
    }

    /// Takes on the presses and releases of another, which is left without them.
    pub(crate) fn take_edges(&mut self, other: &mut Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.flags().zip(other.flags()).for_each(|(ours, theirs)| *ours |= *theirs & !HELD);
        other.repeat();
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }

    pub(crate) fn write(&self, against: &Self, bits: &mut BitWriter) {
        if bits.flag(self != against) {
            let words = self.0.iter().enumerate();
            words.for_each(|(at, word)| bits.signed(word.wrapping_sub(against.word(at))));
        }
    }

    /// Becomes the one that was written against itself.
    pub(crate) fn read(&mut self, bits: &mut BitReader, actions: usize) -> Result<(), Malformed> {
        self.0.resize(HEAD + 3 * actions, 0);
        if bits.flag()? {
            for word in &mut self.0 {
                *word = word.wrapping_add(bits.signed()?);
            }
        }
        let is_near = self.mouse().abs().cmple(Vec2::splat(Self::REACH)).all();
        Malformed::unless(is_near, "the mouse is at NaN, or beyond any world")
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
