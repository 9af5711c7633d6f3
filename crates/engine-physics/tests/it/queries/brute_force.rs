//! Slow geometry that shares nothing with the engine's: distances from every corner to every edge,
//! and casts by bisection.

use engine_core::Vec2;

type Point = [f64; 2];

/// The points within a radius of a convex polygon, a segment or a point.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    corners: Vec<Point>,
    radius: f64,
    one_way: bool,
}

/// The distances at which a hit could be, given the rounding of an `f32`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) earliest: f64,
    /// Infinite if it might as well be missed.
    pub(super) latest: f64,
}

/// In pixels.
pub(super) const ERROR: f64 = 0.002;
/// How deep in a one-way top a cast may start, and still land on it.
const ON_TOP: f64 = 0.25;

impl Figure {
    pub(super) fn polygon(corners: &[Vec2]) -> Self {
        Self { corners: corners.iter().map(|at| wide(*at)).collect(), radius: 0.0, one_way: false }
    }

    pub(super) fn circle(centre: Vec2, radius: f32) -> Self {
        Self { radius: radius.into(), ..Self::polygon(&[centre]) }
    }

    pub(super) fn rect(min: Vec2, max: Vec2) -> Self {
        Self::polygon(&[min, min.with_x(max.x), max, max.with_x(min.x)])
    }

    pub(super) fn one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// The part that can stop a cast. Of a one-way figure that is the top of its bounds.
    pub(super) fn barrier(&self) -> Self {
        if !self.one_way {
            return self.clone();
        }
        let top = -self.reach([0.0, -1.0]) - self.radius;
        let ends = [-1.0, 1.0].map(|side| side * (self.reach([side, 0.0]) + self.radius));
        Self { corners: ends.map(|x| [x, top]).to_vec(), radius: 0.0, one_way: true }
    }

    /// How far its corners go along an axis.
    fn reach(&self, axis: Point) -> f64 {
        self.corners.iter().map(|&at| dot(at, axis)).fold(f64::MIN, f64::max)
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let corner = |n: usize| self.corners[n % self.corners.len()];
        (0..self.corners.len()).map(move |n| (corner(n), corner(n + 1)))
    }

    /// The gap to `other` once this has moved by `shift`, or minus the depth of their overlap.
    fn gap_after(&self, shift: Point, other: &Self) -> f64 {
        let mut apart = f64::MIN;
        let sides = self.edges().chain(other.edges()).map(|(a, b)| plus(b, a, -1.0));
        for side in sides.filter(|&side| side != [0.0; 2]).chain([[1.0, 0.0], [0.0, 1.0]]) {
            let length = dot(side, side).sqrt();
            let axis = [side[1] / length, -side[0] / length];
            for (axis, back) in [(axis, [-axis[0], -axis[1]]), ([-axis[0], -axis[1]], axis)] {
                apart = apart.max(-other.reach(back) - self.reach(axis) - dot(shift, axis));
            }
        }
        if apart > 0.0 {
            apart = f64::MAX;
            for (one, two, sign) in [(self, other, 1.0), (other, self, -1.0)] {
                for (&corner, edge) in
                    one.corners.iter().flat_map(|it| two.edges().map(move |e| (it, e)))
                {
                    apart = apart.min(distance(plus(corner, shift, sign), edge));
                }
            }
        }
        apart - self.radius - other.radius
    }

    pub(super) fn gap(&self, other: &Self) -> f64 {
        self.gap_after([0.0; 2], other)
    }

    pub(super) fn moved(&self, by: Vec2) -> Self {
        let corners = self.corners.iter().map(|&at| plus(at, wide(by), 1.0)).collect();
        Self { corners, ..*self }
    }

    /// For a figure that stays put and looks as far as `reach`.
    pub(super) fn look(&self, reach: f64, other: &Self) -> Option<Window> {
        let gap = self.gap(other);
        let latest = if gap + ERROR <= reach { (gap + ERROR).max(0.0) } else { f64::INFINITY };
        (gap - ERROR <= reach).then_some(Window { earliest: gap - ERROR, latest })
    }

    /// `other` is a [`barrier`](Self::barrier).
    pub(super) fn cast(&self, direction: Vec2, reach: f64, other: &Self) -> Option<Window> {
        let window = self.sweep(direction, reach, other)?;
        if !other.one_way {
            return Some(window);
        }
        // How far below the top a box's bottom, or a circle's centre, is at that distance.
        let (fall, down) = (f64::from(direction.normalize().y), [0.0, 1.0]);
        let sunk = |distance: f64| self.reach(down) + fall * distance - other.reach(down);
        let gap = self.gap(other);
        if fall <= 0.0 || gap < -ON_TOP - ERROR || sunk(window.earliest) > ON_TOP + ERROR {
            return None;
        }
        // Only a box that is over the top as it comes level with it lands for sure.
        let level = direction.normalize() * (-sunk(0.0) / fall) as f32;
        let lands = match self.radius {
            0.0 => sunk(0.0) < 0.0 && self.moved(level).gap(other) < 1e-4,
            _ => sunk(window.latest) < -ERROR,
        };
        let latest = if lands && gap > ERROR { window.latest } else { f64::INFINITY };
        Some(Window { latest, ..window })
    }

    /// The gap along a line is a convex function, so a search by thirds finds its least.
    fn sweep(&self, direction: Vec2, reach: f64, other: &Self) -> Option<Window> {
        let way = wide(direction);
        let way = way.map(|part| part / dot(way, way).sqrt());
        let gap = |time: f64, aside: f64| {
            self.gap_after(plus(way.map(|it| it * time), [way[1], -way[0]], aside), other)
        };
        // A step as long as the gap passes nothing, and soon shows most misses for what they are.
        let (mut time, mut before) = (0.0, f64::MAX);
        for _ in 0..8 {
            let now = gap(time, 0.0);
            if now < 1.0 {
                break;
            } else if now > before || time + now > reach + 1.0 {
                return None;
            }
            (time, before) = (time + now - 0.5, now);
        }
        let closest = |aside| {
            let (mut low, mut high) = (0.0, reach);
            for _ in 0..60 {
                let third = (high - low) / 3.0;
                match gap(low + third, aside) <= gap(high - third, aside) {
                    true => high -= third,
                    false => low += third,
                }
            }
            (low, gap(low, aside))
        };
        let (when, least) = closest(0.0);
        let first_within = |margin: f64| {
            let (mut low, mut high) = (0.0, when);
            for _ in 0..40 {
                let middle = (low + high) / 2.0;
                *(if gap(middle, 0.0) <= margin { &mut high } else { &mut low }) = middle;
            }
            high
        };
        if least > ERROR {
            return None;
        }
        // A ray is never deep in a segment, but it crosses for sure if those beside it do.
        let crosses = || [ERROR, -ERROR].iter().all(|&aside| closest(aside).1 < 1e-6);
        let is_sure = least < -ERROR || (when > 1.0 && when < reach - 1.0 && crosses());
        let latest = if is_sure { first_within((least + 1e-6).max(-ERROR)) } else { f64::INFINITY };
        let slack = if least > -ERROR { 20.0 * ERROR } else { ERROR };
        Some(Window { earliest: first_within(ERROR) - ERROR, latest: latest + slack })
    }
}

fn wide(vector: Vec2) -> Point {
    vector.to_array().map(f64::from)
}

fn plus(a: Point, b: Point, times: f64) -> Point {
    [a[0] + b[0] * times, a[1] + b[1] * times]
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn distance(point: Point, (from, to): (Point, Point)) -> f64 {
    let (edge, offset) = (plus(to, from, -1.0), plus(point, from, -1.0));
    let share = dot(offset, edge) / dot(edge, edge).max(f64::MIN_POSITIVE);
    let away = plus(offset, edge, -share.clamp(0.0, 1.0));
    dot(away, away).sqrt()
}
