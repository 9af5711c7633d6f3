//! Builds a tree from the top down, by cutting each group across the middle of its longer side.

use engine_core::Vec2;

use super::{Extent, LEAF, Node, Seat, Tree, Upkeep};

/// Below this depth groups are cut into equal halves, so that no spacing makes a tree deep.
const UNEVEN_DEPTH: usize = 12;
/// Each further level quarters a group, and there are fewer than 4¹⁵ items.
pub(super) const MAX_DEPTH: usize = UNEVEN_DEPTH + 15;

/// An item to put in a tree.
#[derive(Clone, Copy)]
pub(in crate::space) struct Seed {
    pub(in crate::space) centre: Vec2,
    pub(in crate::space) item: u32,
}

impl Tree {
    /// Makes room for so many items, however they lie.
    pub(in crate::space) fn reserve(&mut self, items: usize) {
        let more = items.saturating_sub(self.nodes.len());
        self.nodes.reserve(more);
        self.upkeep.reserve(more);
        self.stale.reserve(more);
    }

    /// Starts afresh. `seat` is told where each item goes, and gives its extent.
    pub(in crate::space) fn rebuild(
        &mut self,
        seeds: &mut [Seed],
        seat: &mut impl FnMut(u32, Seat) -> Extent,
    ) {
        self.nodes.clear();
        self.upkeep.clear();
        self.stale.clear();
        self.wear = 0.0;
        if !seeds.is_empty() {
            self.grow(seeds, Seat::default(), 0, seat);
        }
        self.stale.resize(self.nodes.len(), false);
    }

    fn grow(
        &mut self,
        seeds: &mut [Seed],
        own_seat: Seat,
        depth: usize,
        seat: &mut impl FnMut(u32, Seat) -> Extent,
    ) -> Extent {
        let number = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        self.upkeep.push(Upkeep { seat: own_seat, scale: 0.0, wear: 0.0 });
        let count = seeds.len();
        let cuts = if count <= 4 {
            [0, 1, 2, 3, 4].map(|cut| count.min(cut))
        } else {
            let middle = cut(seeds, depth);
            let (low, high) = seeds.split_at_mut(middle);
            [0, cut(low, depth), middle, middle + cut(high, depth), count]
        };
        for lane in 0..4 {
            let place = Seat::new(number, lane);
            let (child, extent) = match &mut seeds[cuts[lane]..cuts[lane + 1]] {
                [] => continue,
                [seed] => (seed.item | LEAF, seat(seed.item, place)),
                group => (self.nodes.len() as u32, self.grow(group, place, depth + 1, seat)),
            };
            self.nodes[number].children[lane] = child;
            self.nodes[number].set(lane, extent);
        }
        let extent = self.nodes[number].extent();
        self.upkeep[number].scale = 1.0 / extent.girth();
        extent
    }
}

/// Sorts a group into two, and gives the size of the first. What fits in one node stays whole.
fn cut(seeds: &mut [Seed], depth: usize) -> usize {
    let count = seeds.len();
    if count <= 4 {
        return count;
    }
    let grown =
        |(min, max): (Vec2, Vec2), seed: &Seed| (min.min(seed.centre), max.max(seed.centre));
    let (min, max) = seeds.iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), grown);
    let upright = max.y - min.y > max.x - min.x;
    let along = |at: Vec2| if upright { at.y } else { at.x };
    if count > 16 && depth < UNEVEN_DEPTH {
        let (middle, mut low) = (along(min + max) * 0.5, 0);
        // Swapping every time costs less than a branch that cannot be predicted.
        for next in 0..count {
            let is_low = along(seeds[next].centre) < middle;
            seeds.swap(low, next);
            low += usize::from(is_low);
        }
        if low > 0 && low < count {
            return low;
        }
    }
    // A multiple of four leaves full nodes.
    let low = (count / 2).next_multiple_of(4);
    seeds.select_nth_unstable_by(low, |a, b| along(a.centre).total_cmp(&along(b.centre)));
    low
}
