//! Seats contacts in batches whose lanes share no dynamic body.
//!
//! Contacts of one colour share no dynamic body, so their order among themselves changes nothing.
//! The result therefore depends on the colours alone, and not on how many lanes a batch has.

use engine_core::impl_reserve;

use super::seats::LANES;
use crate::limits::USUAL_CONTACTS;
use crate::narrow::Manifold;

pub(super) const COLOURS: usize = u64::BITS as usize;

const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Colouring {
    /// For each body, a bit for each colour that its contacts have.
    taken: Vec<u64>,
    /// For each manifold.
    colours: Vec<u8>,
    /// For each seat, the place of its manifold, or [`EMPTY`].
    sitters: Vec<u32>,
}

impl_reserve!(Colouring { taken, colours * USUAL_CONTACTS, sitters * USUAL_CONTACTS });

impl Colouring {
    pub(super) fn assign(&mut self, manifolds: &[Manifold], bodies: usize) {
        self.taken.clear();
        self.taken.resize(bodies, 0);
        let taken = &mut self.taken[..];
        // The last is for contacts that found no colour left. Each gets a batch to itself.
        let mut counts = [0_u32; COLOURS + 1];
        self.colours.clear();
        self.colours.reserve(bodies * USUAL_CONTACTS);
        self.colours.extend(manifolds.iter().map(|manifold| {
            let [a, b] = manifold.bodies.map(|body| body as usize);
            let free = !(taken[a] | taken[b]);
            // Walls take the last colours, and so have the last word against a crowd.
            let bit = if manifold.against_fixed() {
                (1_u64 << 63).unbounded_shr(free.leading_zeros())
            } else {
                let lowest = free & free.wrapping_neg();
                taken[b] |= lowest;
                lowest
            };
            taken[a] |= bit;
            let colour = bit.trailing_zeros();
            counts[colour as usize] += 1;
            colour as u8
        }));

        let width = |colour: usize| if colour == COLOURS { LANES as u32 } else { 1 };
        let (mut next, mut end) = ([0; COLOURS + 1], 0);
        for colour in [COLOURS].into_iter().chain(0..COLOURS) {
            next[colour] = end;
            end += (counts[colour] * width(colour)).next_multiple_of(LANES as u32);
        }
        self.sitters.clear();
        self.sitters.reserve(bodies * USUAL_CONTACTS + COLOURS * LANES);
        self.sitters.resize(end as usize, EMPTY);
        for (&colour, place) in self.colours.iter().zip(0..) {
            let colour = usize::from(colour);
            self.sitters[next[colour] as usize] = place;
            next[colour] += width(colour);
        }
    }

    /// For each batch, the places of its manifolds.
    pub(super) fn batches(&self) -> &[[u32; LANES]] {
        self.sitters.as_chunks().0
    }
}
