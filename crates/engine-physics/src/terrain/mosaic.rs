//! Any outline that a map's shapes make, as convex shards that know their neighbours.

use std::fmt;
use std::sync::Arc;

use engine_core::{Rect, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::digest;
use super::sweep::Sweep;
use super::tree::{Tree, join};
use crate::convex::{Convex, Corner};
use crate::limits;

/// A segment, or a convex polygon whose corners go clockwise. The fields are as in [`Convex`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    points: [Vec2; 4],
    pub(super) onward: [Vec2; 4],
    count: u8,
    pub(super) hidden: u8,
    pub(super) one_way: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Mosaic(Arc<Shards>);

#[derive(PartialEq)]
struct Shards {
    list: Vec<Shard>,
    tree: Tree,
    print: u64,
}

/// Whether no corner of a closed line turns anticlockwise.
pub(crate) fn is_convex(points: &[Vec2]) -> bool {
    let at = |n: usize| points[n % points.len()].to_array().map(f64::from);
    (0..points.len()).all(|n| {
        let ([ax, ay], [bx, by], [cx, cy]) = (at(n), at(n + 1), at(n + 2));
        (bx - ax) * (cy - by) >= (by - ay) * (cx - bx)
    })
}

impl Shard {
    /// From up to four corners, unless fewer than two of them differ.
    pub(crate) fn new(corners: &[Vec2], one_way: bool) -> Option<Self> {
        let mut shard = Self { one_way, ..Self::default() };
        for (n, &corner) in corners.iter().enumerate() {
            if corner != corners[(n + 1) % corners.len()] {
                shard.points[usize::from(shard.count)] = corner;
                shard.count += 1;
            }
        }
        (shard.count >= 2).then_some(shard)
    }

    pub(crate) fn corners(&self) -> &[Vec2] {
        &self.points[..usize::from(self.count)]
    }

    pub(crate) fn is_one_way(&self) -> bool {
        self.one_way
    }

    pub(crate) fn moved(mut self, by: Vec2) -> Self {
        self.points[..usize::from(self.count)].iter_mut().for_each(|point| *point += by);
        self
    }

    pub(super) fn bounds(&self) -> Rect {
        let dots = self.corners().iter().map(|&at| Rect { min: at, max: at });
        dots.reduce(join).unwrap_or_default()
    }

    /// Itself, or two triangles if rounding has dented it.
    pub(super) fn mended(self) -> impl Iterator<Item = Self> {
        let [a, b, c, d] = self.points;
        let halves = || [[a, b, c], [a, c, d]].map(|half| Self::new(&half, self.one_way));
        if self.is_dented() { halves() } else { [Some(self), None] }.into_iter().flatten()
    }

    fn is_dented(&self) -> bool {
        self.count == 4 && !is_convex(&self.points)
    }

    pub(crate) fn is_in_range(&self) -> bool {
        self.points.iter().all(|&point| limits::OFFSET.check_pair(["x", "y"], point).is_ok())
    }

    fn is_valid(&self) -> bool {
        (2..=4).contains(&self.count)
            && self.is_in_range()
            && self.onward.iter().all(|onward| onward.length_squared() < 1.01)
            && !self.is_dented()
    }

    fn placed(&self, position: Vec2) -> Convex {
        let corners = [0, 1, 2, 3].map(|n| Corner {
            at: position + self.points[n],
            onward: self.onward[n],
            hidden: self.hidden >> n & 1 != 0,
        });
        Convex { one_way: self.one_way, ..Convex::polygon(&corners[..usize::from(self.count)]) }
    }
}

/// Orders shards so that each half of a [`Tree`] over them is compact, and gives that tree.
pub(super) fn arrange(shards: &mut [Shard]) -> Tree {
    split(shards);
    tree_over(shards)
}

fn split(shards: &mut [Shard]) {
    if shards.len() > 2 {
        // Adding zero makes both zeroes alike.
        let middle = |shard: &Shard| shard.bounds().center() + 0.0;
        let middles = shards.iter().map(middle).map(|at| Rect { min: at, max: at });
        let spread = middles.reduce(join).unwrap_or_default().size();
        let axis = usize::from(spread.y > spread.x);
        shards.sort_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (low, high) = shards.split_at_mut(shards.len().next_power_of_two() / 2);
        split(low);
        split(high);
    }
}

fn tree_over(shards: &[Shard]) -> Tree {
    Tree::new(shards.iter().map(|shard| Some(shard.bounds())))
}

impl Mosaic {
    /// There is at least one shard, and they have been arranged.
    pub(super) fn new(list: Vec<Shard>) -> Self {
        Self(Arc::new(Shards { tree: tree_over(&list), print: digest(&list), list }))
    }

    pub(super) fn bounds(&self) -> Rect {
        self.0.tree.bounds()
    }

    pub(super) fn print(&self) -> u64 {
        self.0.print
    }

    pub(super) fn walk(
        &self,
        position: Vec2,
        sweep: &mut Sweep,
        visit: &mut impl FnMut(Convex) -> f32,
    ) {
        let Shards { list, tree, .. } = &*self.0;
        tree.walk(sweep, &mut |leaf, sweep| sweep.shorten(visit(list[leaf].placed(position))));
    }
}

impl fmt::Debug for Mosaic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} shards within {:?}", self.0.list.len(), self.bounds())
    }
}

impl Serialize for Mosaic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mosaic {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::<Shard>::deserialize(deserializer)?;
        if list.is_empty() || !list.iter().all(Shard::is_valid) {
            return Err(de::Error::custom(
                "a mosaic needs one shard or more, each finite and convex. Only a map makes one.",
            ));
        }
        Ok(Self::new(list))
    }
}
