//! The outline of an object or of a tile's shape, and the convex shards that it is cut into.

use std::f32::consts::FRAC_PI_2;

use engine_core::{MapObject, ObjectShape, Vec2, vec2};

use crate::terrain::{Shard, is_convex};

/// Edges in a quarter of an ellipse, which keeps it within 0.9 % of its radius.
const QUARTER: u8 = 6;
/// A polygon with more corners than this is not filled, which would take their square in time.
pub(super) const MAX_CORNERS: usize = 10_000;
/// The steepest edge that is a one-way top, as its rise over its run: about 79°.
const STEEPEST: f32 = 5.0;

#[derive(Clone)]
pub(super) struct Figure {
    pub(super) points: Vec<Vec2>,
    pub(super) is_closed: bool,
}

impl Figure {
    pub(super) fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self { points: points.into_iter().collect(), is_closed: true }
    }

    /// The square from (0, 0) to (1, 1).
    pub(super) fn unit() -> Self {
        Self::polygon([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y])
    }

    /// In the space of the object's position. A point or a text has none.
    pub(super) fn of(object: &MapObject) -> Option<Self> {
        let half = object.size.abs() * 0.5;
        let upright = match object.shape {
            ObjectShape::Polygon(_) => return Some(Self::polygon(object.points())),
            ObjectShape::Polyline(_) => {
                return Some(Self { points: object.points().collect(), is_closed: false });
            }
            ObjectShape::Rect => Self::unit().map(|corner| (corner * 2.0 - 1.0) * half),
            ObjectShape::Ellipse => Self::rounded(Vec2::ZERO, half),
            ObjectShape::Capsule => {
                Self::rounded(half - half.min_element(), Vec2::splat(half.min_element()))
            }
            _ => return None,
        };
        let turn = Vec2::from_angle(object.rotation);
        Some(upright.map(|point| object.position + turn.rotate(point)))
    }

    /// A box of this half size, grown by an ellipse. Its four quarters mirror each other exactly.
    fn rounded(core: Vec2, radii: Vec2) -> Self {
        let cosine = |step: u8| match step {
            QUARTER => 0.0,
            _ => engine_core::math::cos(FRAC_PI_2 * f32::from(step) / f32::from(QUARTER)),
        };
        let quarters = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
        Self::polygon(quarters.into_iter().flat_map(|signs| {
            (0..=QUARTER).map(move |step| {
                let step = if signs.x == signs.y { step } else { QUARTER - step };
                (core + vec2(cosine(step), cosine(QUARTER - step)) * radii) * signs
            })
        }))
    }

    pub(super) fn map(&self, place: impl Fn(Vec2) -> Vec2) -> Self {
        Self { points: self.points.iter().map(|&point| place(point)).collect(), ..*self }
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let nexts =
            self.points.iter().skip(1).chain(self.points.first().filter(|_| self.is_closed));
        self.points.iter().copied().zip(nexts.copied())
    }

    /// Positive if it goes clockwise on the screen. An open line has none.
    pub(super) fn area(&self) -> f32 {
        let Some(&first) = self.points.first().filter(|_| self.is_closed) else { return 0.0 };
        self.edges().map(|(from, to)| (from - first).perp_dot(to - first)).sum::<f32>() * 0.5
    }

    /// Without points that repeat or lie on the way, and clockwise.
    pub(super) fn tidy(mut self) -> Self {
        self.points.dedup();
        if self.points.len() > 1 && self.is_closed && self.points.first() == self.points.last() {
            self.points.pop();
        }
        let (points, count) = (&self.points, self.points.len());
        let turns = |&n: &usize| {
            let (before, after) = (points[(n + count - 1) % count], points[(n + 1) % count]);
            let (arriving, leaving) = (points[n] - before, after - points[n]);
            let is_end = !self.is_closed && (n == 0 || n + 1 == count);
            is_end || arriving.perp_dot(leaving) != 0.0 || arriving.dot(leaving) <= 0.0
        };
        self.points = (0..count).filter(turns).map(|n| points[n]).collect();
        if self.area() < 0.0 {
            self.points.reverse();
        }
        self
    }

    /// The edges of a tidy figure on which something can land, as one-way segments.
    pub(super) fn tops(&self) -> Vec<Shard> {
        let is_top = |&(from, to): &(Vec2, Vec2)| {
            let run = if self.is_closed { to.x - from.x } else { (to.x - from.x).abs() };
            run * STEEPEST > (to.y - from.y).abs()
        };
        let rightwards = |(a, b): (Vec2, Vec2)| if a.x < b.x { [a, b] } else { [b, a] };
        self.edges().filter(is_top).filter_map(|it| Shard::new(&rightwards(it), true)).collect()
    }

    /// The edges of a tidy figure, as segments.
    pub(super) fn outline(&self) -> Vec<Shard> {
        let edges = self.edges().take(if self.points.len() == 2 { 1 } else { usize::MAX });
        edges.filter_map(|(from, to)| Shard::new(&[from, to], false)).collect()
    }

    /// What a tidy figure fills, or its outline if it is open. `None` if it crosses itself or has
    /// too many corners. `steps` counts the work, which can be the square of their number.
    pub(super) fn shards(&self, steps: &mut usize) -> Option<Vec<Shard>> {
        match self.points.len() {
            count if count < 3 || !self.is_closed => Some(self.outline()),
            3 | 4 if is_convex(&self.points) => {
                Some(Vec::from_iter(Shard::new(&self.points, false)))
            }
            ..=MAX_CORNERS => self.trapezoids(steps),
            _ => None,
        }
    }

    /// Goes from left to right. Between one corner's x and the next, the edges pair off from the top
    /// down, and each pair bounds a trapezoid that grows for as long as the pair lasts.
    fn trapezoids(&self, steps: &mut usize) -> Option<Vec<Shard>> {
        let slanted = self.edges().filter(|(from, to)| from.x != to.x);
        let mut edges: Vec<_> =
            slanted.map(|(a, b)| if a.x < b.x { (a, b) } else { (b, a) }).collect();
        edges.sort_by(|a, b| (a.0.x + 0.0).total_cmp(&(b.0.x + 0.0)));
        let mut stops: Vec<f32> = self.points.iter().map(|point| point.x + 0.0).collect();
        stops.sort_by(f32::total_cmp);
        stops.dedup();
        let on = |edge: usize, x: f32| match edges[edge] {
            (_, to) if x == to.x => to,
            (from, to) => vec2(x, from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x))),
        };
        // For each edge that is now a top: where its trapezoid began.
        let mut open: Vec<Option<f32>> = vec![None; edges.len()];
        let (mut active, mut pairs, mut next) = (Vec::new(), Vec::<[usize; 2]>::new(), 0);
        let (mut shards, mut partner) = (Vec::new(), vec![usize::MAX; edges.len()]);
        for (n, &x) in stops.iter().enumerate() {
            let ahead = stops.get(n + 1).copied().unwrap_or(x);
            active.retain(|&edge: &usize| edges[edge].1.x > x);
            while edges.get(next).is_some_and(|edge| edge.0.x <= x) {
                active.push(next);
                next += 1;
            }
            *steps += active.len();
            let depth = |&edge: &usize| on(edge, x).y + on(edge, ahead).y + 0.0;
            active.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            let crosses = |pair: &[usize]| {
                [x, ahead].iter().any(|&x| on(pair[0], x).y > on(pair[1], x).y + 0.01)
            };
            if active.windows(2).any(crosses) {
                return None;
            }
            let current = active.as_chunks::<2>().0;
            pairs.iter().for_each(|&[top, _]| partner[top] = usize::MAX);
            current.iter().for_each(|&[top, bottom]| partner[top] = bottom);
            for [top, bottom] in pairs.drain(..).filter(|&[top, bottom]| partner[top] != bottom) {
                let left = open[top].take()?;
                let below = |x| on(bottom, x).max(on(top, x));
                shards
                    .extend(Shard::new(&[on(top, left), on(top, x), below(x), below(left)], false));
            }
            current.iter().for_each(|&[top, _]| _ = open[top].get_or_insert(x));
            pairs.extend(current);
        }
        Some(shards)
    }
}
