//! A tree of bounds over a row of things whose neighbours in the row lie near each other.

use engine_core::Rect;

use super::sweep::Sweep;

/// Node `n` bounds nodes `2n` and `2n + 1`, and the second half are the leaves. Those past the last
/// thing are `None`.
#[derive(PartialEq)]
pub(super) struct Tree(Vec<Option<Rect>>);

pub(super) fn join(a: Rect, b: Rect) -> Rect {
    Rect { min: a.min.min(b.min), max: a.max.max(b.max) }
}

impl Tree {
    pub(super) fn new(bounds: impl ExactSizeIterator<Item = Option<Rect>>) -> Self {
        let leaves = bounds.len().next_power_of_two();
        let mut tree = vec![None; 2 * leaves];
        tree[leaves..].iter_mut().zip(bounds).for_each(|(leaf, bounds)| *leaf = bounds);
        for node in (1..leaves).rev() {
            tree[node] = tree[2 * node..][..2].iter().flatten().copied().reduce(join);
        }
        Self(tree)
    }

    pub(super) fn bounds(&self) -> Rect {
        self.0[1].unwrap_or_default()
    }

    /// Visits the leaves that the sweep may reach, the nearer child first.
    #[inline]
    pub(super) fn walk(&self, sweep: &mut Sweep, visit: &mut impl FnMut(usize, &mut Sweep)) {
        self.descend(1, sweep, visit);
    }

    fn descend(&self, node: usize, sweep: &mut Sweep, visit: &mut impl FnMut(usize, &mut Sweep)) {
        if let Some(leaf) = node.checked_sub(self.0.len() / 2) {
            return visit(leaf, sweep);
        }
        let reached = |child: usize| Some((sweep.during(self.0[child]?)?.0, child));
        let mut children = [reached(2 * node), reached(2 * node + 1)];
        if children[1] < children[0] {
            children.reverse();
        }
        for (time, child) in children.into_iter().flatten() {
            if time <= sweep.end {
                self.descend(child, sweep, visit);
            }
        }
    }
}
