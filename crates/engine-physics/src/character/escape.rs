//! Getting out of an overlap.

use engine_core::Vec3;

use super::probe::{Ignore, Probe};
use super::solids::{Hull, Piece, Solids};

const MAX_PUSHES: usize = 8;
/// How many layers of solids it looks through in each direction, when buried and when only caught.
const MAX_LAYERS: [usize; 2] = [256, 4];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Room {
    Clear,
    /// It overlaps something, and can still walk out.
    Pinched,
    /// Its centre is inside a solid.
    Buried,
}

impl<S: Solids> Probe<'_, S> {
    /// Moves clear of all that it overlaps at the start of a step, or stays where it is.
    ///
    /// What has been crushed does not dig: it would come out on the far side of the floor.
    pub(super) fn escape(&mut self, was_crushed: bool) -> Room {
        if self.push_out() {
            return Room::Clear;
        }
        self.offset = Vec3::ZERO;
        // In a narrow wedge it can sink a skin into each side, and neither push has room.
        if !self.is_inside(self.hull.shrunk(2.0 * self.skin())) {
            return Room::Clear;
        }
        let is_buried = self.is_inside(Hull::cube(self.skin()));
        if is_buried && was_crushed {
            return Room::Buried;
        }
        self.ignore = Ignore::OneWay;
        let exits = S::AXES.iter().filter_map(|&axis| self.exit(axis, is_buried));
        let nearest = exits.reduce(|a, b| if b.length() < a.length() { b } else { a });
        self.ignore = Ignore::Nothing;
        self.offset = nearest.unwrap_or(Vec3::ZERO);
        match nearest {
            Some(_) => Room::Clear,
            None if is_buried => Room::Buried,
            None => Room::Pinched,
        }
    }

    /// Visits each piece that a hull is inside, with the normal and the depth.
    fn overlaps(&self, hull: Hull, with_loose: bool, visit: &mut dyn FnMut(S::Piece, Vec3, f32)) {
        self.near(hull, [self.offset; 2], &mut |solid| {
            if !solid.one_way && (with_loose || !solid.loose) {
                let (gap, normal) = solid.piece.separation(hull, self.origin + self.offset);
                if gap < 0.0 {
                    visit(solid.piece, normal, -gap);
                }
            }
        });
    }

    fn is_inside(&self, hull: Hull) -> bool {
        let mut is_inside = false;
        self.overlaps(hull, false, &mut |_, _, _| is_inside = true);
        is_inside
    }

    /// Leaves the deepest overlap first, which also clears the neighbour that it only clips and
    /// that would push it sideways. Each push is a move, so it passes through nothing.
    fn push_out(&mut self) -> bool {
        let inner = self.hull.shrunk(0.5 * self.skin());
        for _ in 0..MAX_PUSHES {
            let mut deepest = (0.0, Vec3::ZERO);
            self.overlaps(inner, false, &mut |_, normal, depth| {
                if depth > deepest.0 {
                    deepest = (depth, normal);
                }
            });
            let (depth, normal) = deepest;
            if depth == 0.0 {
                return true;
            }
            let push = normal * (depth + self.hull.margin(inner, normal));
            if let Some(hit) = self.advance(push, 0.0) {
                let rest = push * (1.0 - hit.share.max(0.0));
                self.advance(rest.reject_from_normalized(hit.on.normal), 0.0);
            }
        }
        false
    }

    /// The nearest place along an axis where it fits. Unless it is buried, that has to be within
    /// its own width, and in sight of its centre.
    fn exit(&mut self, axis: Vec3, is_buried: bool) -> Option<Vec3> {
        self.offset = Vec3::ZERO;
        let (skin, reach) = (self.skin(), self.hull.reach(axis));
        let behind = self.origin.dot(axis) - reach;
        let mut distance = 0.0_f32;
        for _ in 0..MAX_LAYERS[usize::from(!is_buried)] {
            let mut is_clear = true;
            // A body is no reason to move, and no place to move to.
            self.overlaps(self.hull.shrunk(0.5 * skin), true, &mut |piece, _, _| {
                (is_clear, distance) = (false, distance.max(piece.support(axis) - behind));
            });
            if is_clear {
                // That was past the whole of each piece, and a slope's end may be far away.
                self.advance(-self.offset, 0.0);
                let view =
                    || self.first_of((Hull::cube(2.0 * skin), Vec3::ZERO), (self.offset, 0.0));
                let is_allowed =
                    is_buried || (self.offset.length() <= 2.0 * reach && view().is_none());
                return is_allowed.then_some(self.offset);
            }
            self.offset = axis * distance;
        }
        None
    }
}
