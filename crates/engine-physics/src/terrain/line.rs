//! Chains and curves: a line of points, with a tree of bounds over its edges.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use engine_core::{Rect, Vec2, vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::sweep::Sweep;
use super::tree::{Tree, join};
use super::{TerrainError, digest};
use crate::convex::{Convex, Corner};
use crate::limits;

const MAX_POINTS: usize = 2_000_000;
/// Edges in a leaf of the tree.
const LEAF: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Chain(pub(super) Arc<Line>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Curve(pub(super) Arc<Line>);

#[derive(PartialEq)]
pub(super) struct Line {
    /// Two or more, each unlike the last.
    points: Vec<Vec2>,
    /// How far a curve is solid below its lowest point.
    depth: Option<f32>,
    tree: Tree,
    print: u64,
}

impl Chain {
    pub(super) fn new(points: impl IntoIterator<Item = Vec2>) -> Result<Self, TerrainError> {
        let points = points.into_iter().take(MAX_POINTS + 1).collect();
        Line::new("the chain", points, None).map(Self)
    }
}

impl Curve {
    pub(super) fn new(points: Vec<Vec2>, depth: f32) -> Result<Self, TerrainError> {
        let refuse = |cause: &dyn fmt::Display| TerrainError::new("the curve", cause);
        limits::LENGTH.check("the depth", depth).map_err(|error| refuse(&error))?;
        if let Some(n) = points.windows(2).position(|pair| pair[1].x <= pair[0].x) {
            let next = n + 1;
            return Err(refuse(&format_args!(
                "point {next} is not to the right of point {n}. Use a chain for an overhang."
            )));
        }
        Line::new("the curve", points, Some(depth)).map(Self)
    }
}

impl Line {
    fn new(
        thing: &str,
        mut points: Vec<Vec2>,
        depth: Option<f32>,
    ) -> Result<Arc<Self>, TerrainError> {
        if points.len() > MAX_POINTS {
            let cause =
                format_args!("it has more than {MAX_POINTS} points. Split it into several.");
            return Err(TerrainError::new(thing, cause));
        }
        for (n, &point) in points.iter().enumerate() {
            let checked = limits::OFFSET.check_pair(["x", "y"], point);
            checked
                .map_err(|error| TerrainError::new(thing, format_args!("point {n}'s {error}")))?;
        }
        points.dedup();
        if points.len() < 2 {
            return Err(TerrainError::new(thing, "it needs two different points or more."));
        }
        let lowest = points.iter().map(|point| point.y).fold(f32::MIN, f32::max);
        let bottom = depth.map_or(f32::MIN, |depth| lowest + depth);
        let tree = Tree::new((0..points.len() - 1).step_by(LEAF).map(|first| {
            let own = points[first..].iter().take(LEAF + 1);
            own.map(|&at| Rect { min: at, max: vec2(at.x, at.y.max(bottom)) }).reduce(join)
        }));
        Ok(Arc::new(Self { print: digest((&points, depth)), points, depth, tree }))
    }

    pub(super) fn points(&self) -> &[Vec2] {
        &self.points
    }

    pub(super) fn bounds(&self) -> Rect {
        self.tree.bounds()
    }

    pub(super) fn print(&self) -> u64 {
        self.print
    }

    pub(super) fn walk(
        &self,
        position: Vec2,
        sweep: &mut Sweep,
        visit: &mut impl FnMut(Convex) -> f32,
    ) {
        self.tree.walk(sweep, &mut |leaf, sweep| {
            for edge in (leaf * LEAF..self.points.len() - 1).take(LEAF) {
                sweep.shorten(visit(self.piece(edge, position)));
            }
        });
    }

    fn piece(&self, edge: usize, position: Vec2) -> Convex {
        let (points, last) = (&self.points, self.points.len() - 1);
        let is_loop = last > 2 && points[0] == points[last];
        let before = edge.checked_sub(1).or(is_loop.then_some(last - 1));
        let after = if edge + 1 < last { Some(edge + 2) } else { is_loop.then_some(1) };
        let corner = |own: usize, beyond: Option<usize>| {
            let at = position + points[own];
            let onward =
                beyond.map_or(Vec2::ZERO, |n| (position + points[n] - at).normalize_or_zero());
            Corner { at, onward, hidden: false }
        };
        let (start, end) = (corner(edge, before), corner(edge + 1, after));
        if self.depth.is_none() {
            return Convex::polygon(&[start, end]);
        }
        let bottom = position.y + self.bounds().max.y;
        let foot = |above: Corner, beyond: Option<usize>, onward: Vec2, hidden| Corner {
            at: vec2(above.at.x, bottom),
            onward: beyond.map_or(Vec2::ZERO, |_| onward),
            hidden,
        };
        Convex::polygon(&[
            start,
            Corner { hidden: after.is_some(), ..end },
            foot(end, after, Vec2::X, false),
            foot(start, before, Vec2::NEG_X, before.is_some()),
        ])
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} points within {:?}", self.points.len(), self.bounds())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Chain")]
struct StoredChain<'a> {
    points: Cow<'a, [Vec2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Curve")]
struct StoredCurve<'a> {
    points: Cow<'a, [Vec2]>,
    depth: f32,
}

impl Serialize for Chain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredChain { points: self.0.points().into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Chain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(StoredChain::deserialize(deserializer)?.points.into_owned())
            .map_err(de::Error::custom)
    }
}

impl Serialize for Curve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let depth = self.0.depth.unwrap_or_default();
        StoredCurve { points: self.0.points().into(), depth }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Curve {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCurve { points, depth } = StoredCurve::deserialize(deserializer)?;
        Self::new(points.into_owned(), depth).map_err(de::Error::custom)
    }
}
