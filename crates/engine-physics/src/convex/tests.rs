//! Separations and casts, held against a slow reference that shares no code with them.

use engine_core::{Rng, Vec2, vec2};

use super::{Convex, Corner, cast, separation};
use crate::geometry::RoundBox;

type Point = [f64; 2];

pub(crate) fn round_box(centre: Vec2, half: Vec2, radius: f32) -> RoundBox {
    RoundBox { min: centre - half, max: centre + half, radius }
}

pub(crate) fn point(at: Vec2) -> RoundBox {
    round_box(at, Vec2::ZERO, 0.0)
}

/// On a coarse lattice if `is_neat`, where ties and exact touches are common.
pub(crate) fn any_vector(rng: &mut Rng, range: f32, is_neat: bool) -> Vec2 {
    let vector = vec2(rng.range(-range..range), rng.range(-range..range));
    if is_neat { (vector / 4.0).round() * 4.0 } else { vector }
}

/// A point, a circle, a box or a box with round corners.
pub(crate) fn any_shape(rng: &mut Rng, centre: Vec2, is_neat: bool) -> RoundBox {
    let half = if rng.chance(0.5) { any_vector(rng, 12.0, is_neat).abs() } else { Vec2::ZERO };
    let radius = if rng.chance(0.5) { any_vector(rng, 12.0, is_neat).x.abs() } else { 0.0 };
    round_box(centre, half, radius)
}

fn polygon(points: &[Vec2]) -> Convex {
    Convex::polygon(
        &points.iter().map(|&at| Corner { at, ..Corner::default() }).collect::<Vec<_>>(),
    )
}

fn any_convex(rng: &mut Rng, is_neat: bool) -> Convex {
    let [a, b, c] = [(); 3].map(|()| any_vector(rng, 20.0, is_neat));
    let (left, right, bottom) = (a.x.min(b.x), a.x.max(b.x) + 4.0, a.y.max(b.y) + c.y.abs());
    match rng.range(0..4) {
        0 => any_shape(rng, a, is_neat).into(),
        1 => Convex::segment(a, b),
        2 if (b - a).perp_dot(c - a) > 0.0 => polygon(&[a, b, c]),
        2 => polygon(&[a, c, b]),
        _ => polygon(&[vec2(left, a.y), vec2(right, b.y), vec2(right, bottom), vec2(left, bottom)]),
    }
}

fn corners(convex: &Convex, shift: Point) -> Vec<Point> {
    convex
        .corners()
        .iter()
        .map(|p| [f64::from(p.x) + shift[0], f64::from(p.y) + shift[1]])
        .collect()
}

fn edges(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..points.len()).map(|n| (points[n], points[(n + 1) % points.len()]))
}

fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

fn distance_to_edge(p: Point, (a, b): (Point, Point)) -> f64 {
    let ([x, y], [dx, dy]) = ([p[0] - a[0], p[1] - a[1]], [b[0] - a[0], b[1] - a[1]]);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-300)).clamp(0.0, 1.0);
    let [x, y] = [x - dx * along, y - dy * along];
    (x * x + y * y).sqrt()
}

/// How far `a` lies beyond `b` in a unit direction.
fn gap_along(a: &[Point], b: &[Point], [x, y]: Point) -> f64 {
    least(a.iter().map(|p| p[0] * x + p[1] * y)) + least(b.iter().map(|p| -p[0] * x - p[1] * y))
}

/// The distance between every corner and every edge, or the least overlap on any edge's axis.
fn true_gap(shape: &RoundBox, shift: Point, convex: &Convex) -> f64 {
    let (a, b) = (corners(&(*shape).into(), shift), corners(convex, [0.0; 2]));
    let across = edges(&b).filter(|(p, q)| p != q).map(|(p, q)| [q[1] - p[1], p[0] - q[0]]);
    let axes = across.chain([[1.0, 0.0], [0.0, 1.0]]).flat_map(|[x, y]| {
        let length = (x * x + y * y).sqrt();
        [[x / length, y / length], [-x / length, -y / length]]
    });
    let widest = -least(axes.map(|axis| -gap_along(&a, &b, axis)));
    let between = |a: &[Point], b| {
        least(a.iter().flat_map(|&p| edges(b).map(move |e| distance_to_edge(p, e))))
    };
    let cores = if widest > 0.0 { between(&a, &b).min(between(&b, &a)) } else { widest };
    cores - f64::from(shape.radius + convex.radius)
}

#[test]
fn a_separation_is_the_true_distance_or_nearly_the_shortest_way_out() {
    let rng = &mut Rng::new(1);
    let mut overlaps = 0;
    for n in 0..40_000 {
        let is_neat = n % 2 == 0;
        let (centre, convex) = (any_vector(rng, 25.0, is_neat), any_convex(rng, is_neat));
        let shape = any_shape(rng, centre, is_neat);
        let (found, expected) = (separation(&shape, &convex), true_gap(&shape, [0.0; 2], &convex));
        let (gap, case) = (f64::from(found.gap), (shape, convex, found, expected));
        let bias = if expected < 1e-6 && found.face { 0.25 } else { 0.0 };
        assert!(gap < expected + 1e-4 && gap > expected - bias - 1e-4, "{case:?}");
        assert!(found.normal.is_normalized() && !found.hidden, "{case:?}");
        assert!(true_gap(&point(found.point), [0.0; 2], &convex).abs() < 1e-4, "{case:?}");
        if !(0.0..0.011).contains(&expected) {
            let (a, b) = (corners(&shape.into(), [0.0; 2]), corners(&convex, [0.0; 2]));
            let along = gap_along(&a, &b, found.normal.to_array().map(f64::from));
            assert!(
                (along - f64::from(shape.radius + convex.radius) - gap).abs() < 1e-4,
                "{case:?}"
            );
        }
        if expected > 0.011 {
            let reach = true_gap(&point(found.point), [0.0; 2], &shape.into());
            assert!((reach - expected).abs() < 1e-4, "{case:?}");
        }
        overlaps += u32::from(expected < 0.0);
    }
    assert!((5_000..35_000).contains(&overlaps), "{overlaps}");
}

#[test]
fn a_cast_stops_where_the_true_distance_first_reaches_zero() {
    let rng = &mut Rng::new(2);
    let mut hits = 0;
    for n in 0..12_000 {
        let is_neat = n % 2 == 0;
        let (centre, convex) = (any_vector(rng, 50.0, is_neat), any_convex(rng, is_neat));
        let shape = any_shape(rng, centre, is_neat);
        let motion = any_vector(rng, 40.0, is_neat) - centre * rng.range(0..2) as f32;
        let shift = |time: f64| motion.to_array().map(|n| f64::from(n) * time);
        let gap = |time: f64| true_gap(&shape, shift(time), &convex);
        let found = cast(&shape, motion, 2.0, &convex);
        let case = (shape, motion, convex, found);
        // The gap is a convex function of the time, so thirds close in on its least value.
        let end = found.map_or(2.0, |impact| f64::from(impact.time));
        let (_, closest) = (0..50).fold((0.0, end), |(a, b), _| {
            let [p, q] = [a + (b - a) / 3.0, b - (b - a) / 3.0];
            if gap(p) <= gap(q) { (a, q) } else { (p, b) }
        });
        match found {
            Some(impact) if gap(0.0) < -1e-3 => assert_eq!(impact.time, 0.0, "{case:?}"),
            Some(impact) => {
                hits += 1;
                assert!(gap(end).abs() < 1e-3 && gap(closest) > -1e-3, "{case:?}");
                let away = impact.normal.to_array().map(f64::from);
                let [x, y] = shift(end);
                let lifted = true_gap(&shape, [x + away[0], y + away[1]], &convex);
                assert!(
                    (lifted - 1.0).abs() < 1e-3 && impact.normal.dot(motion) <= 0.0,
                    "{case:?}"
                );
                let touched = point(impact.point);
                assert!(true_gap(&touched, [0.0; 2], &convex).abs() < 1e-3, "{case:?}");
                assert!(true_gap(&touched, [-x, -y], &shape.into()).abs() < 1e-3, "{case:?}");
            }
            // A ray can cross a segment without ever being inside it.
            None if !is_neat && shape.min == shape.max && shape.radius == 0.0 => {
                assert!(gap(closest) > 1e-6, "{case:?}");
            }
            None => assert!(gap(closest) > -1e-3, "{case:?}"),
        }
    }
    assert!(hits > 2_000, "{hits}");
}

#[test]
fn a_ray_at_a_shared_corner_hits_one_of_the_two_pieces() {
    let rng = &mut Rng::new(3);
    for _ in 0..20_000 {
        let corner = any_vector(rng, 1000.0, false);
        let [left, right] = [-40.0, 40.0].map(|x| corner + vec2(x, rng.range(-10.0..10.0)));
        let block = RoundBox { min: corner, max: corner + 16.0, radius: 0.0 };
        let second = if rng.chance(0.5) { Convex::segment(corner, right) } else { block.into() };
        let from = corner + vec2(rng.range(-50.0..50.0), -60.0);
        let times = [Convex::segment(left, corner), second].map(|piece| {
            cast(&point(from), corner - from, f32::INFINITY, &piece).map(|hit| hit.time)
        });
        assert!(times.iter().flatten().any(|time| (time - 1.0).abs() < 1e-4), "{from} {corner}");
    }
}

#[test]
fn a_ray_down_the_seam_of_two_boxes_hits_but_a_box_passes_what_it_is_flush_with() {
    let block = Convex::from(RoundBox { min: Vec2::ZERO, max: Vec2::splat(16.0), radius: 0.0 });
    assert_eq!(cast(&point(vec2(16.0, -5.0)), Vec2::Y, 100.0, &block).unwrap().time, 5.0);
    for (half, radius) in [(4.0, 0.0), (0.0, 4.0)] {
        for x in [-20.0, -4.0, 8.0] {
            let flush = round_box(vec2(x, -4.0), Vec2::splat(half), radius);
            assert_eq!(cast(&flush, Vec2::X, 100.0, &block), None);
            assert_eq!(cast(&flush, Vec2::NEG_Y, 100.0, &block), None);
        }
        let resting = round_box(vec2(8.0, -4.0), Vec2::splat(half), radius);
        let impact = cast(&resting, vec2(1.0, 0.01), 100.0, &block).unwrap();
        assert_eq!((impact.time, impact.normal, impact.point), (0.0, Vec2::NEG_Y, vec2(8.0, 0.0)));
    }
}

#[test]
fn huge_walls_and_far_hits_lose_no_accuracy() {
    let floor = RoundBox { min: vec2(-5e9, 100.25), max: vec2(5e9, 1e10), radius: 0.0 };
    let ball = round_box(vec2(3.5, 0.125), Vec2::ZERO, 2.0);
    for wide in [floor.into(), Convex::segment(floor.min, vec2(5e9, 100.25))] {
        let found = separation(&ball, &wide);
        assert_eq!((found.gap, found.point), (98.125, vec2(3.5, 100.25)));
        let impact = cast(&ball, vec2(2.0, 1.0), f32::INFINITY, &wide).unwrap();
        assert_eq!((impact.time, impact.point), (98.125, vec2(199.75, 100.25)));
    }
    let diagonal = Convex::segment(Vec2::splat(-5e9), Vec2::splat(5e9));
    let impact = cast(&point(vec2(7.0, -3.0)), Vec2::Y, f32::INFINITY, &diagonal).unwrap();
    assert!((impact.time - 10.0).abs() < 1e-4, "{impact:?}");

    // A 3-4-5 triangle, a million pixels away.
    let far = Convex::from(round_box(vec2(1e6, 3.0), Vec2::ZERO, 5.0));
    let impact = cast(&point(Vec2::ZERO), Vec2::X, f32::INFINITY, &far).unwrap();
    assert_eq!((impact.time, impact.normal), (999_996.0, vec2(-0.8, -0.6)));
}

#[test]
fn a_box_does_not_catch_where_two_slopes_of_different_entities_join() {
    let upper = polygon(&[vec2(0.0, 0.0), vec2(40.0, -30.0), vec2(40.0, 0.0)]);
    let sunk = RoundBox { min: vec2(-9.99, -9.9), max: vec2(0.01, 0.1), radius: 0.0 };
    let found = separation(&sunk, &upper);
    assert!(found.face && found.normal.abs_diff_eq(vec2(-0.6, -0.8), 1e-6), "{found:?}");
}

#[test]
fn degenerate_input_gives_no_nan_and_nan_gives_no_panic() {
    let rng = &mut Rng::new(4);
    for values in
        [&[0.0, 1e-40, -1e-20, 1e-3, 1.0, -1e12, 1e12][..], &[0.0, 1.0, f32::NAN, f32::INFINITY]]
    {
        for _ in 0..30_000 {
            let [a, b, c, d, e, motion, by] =
                [(); 7].map(|()| vec2(*rng.pick(values).unwrap(), *rng.pick(values).unwrap()));
            let shape = RoundBox { min: d.min(e), max: d.max(e), radius: rng.range(0..2) as f32 };
            let convex = polygon(&[a, b, c].map(|corner| corner + by)[..rng.range(1..4)]);
            let (found, impact) =
                (separation(&shape, &convex), cast(&shape, motion, f32::INFINITY, &convex));
            if values.iter().all(|value| value.is_finite()) {
                let case = (shape, motion, convex, found, impact);
                assert!(
                    found.gap.is_finite()
                        && found.normal.is_normalized()
                        && found.point.is_finite(),
                    "{case:?}"
                );
                assert!(
                    impact.is_none_or(|hit| hit.time.is_finite()
                        && hit.normal.is_normalized()
                        && hit.point.is_finite()),
                    "{case:?}"
                );
            }
        }
    }
}

#[test]
fn the_top_of_a_piece_is_the_edge_that_faces_up() {
    let (top, normal) = Convex::from(round_box(vec2(10.0, 10.0), Vec2::ZERO, 4.0)).top().unwrap();
    assert_eq!((top.corners(), normal), (&[vec2(6.0, 6.0), vec2(14.0, 6.0)][..], Vec2::NEG_Y));
    let (top, normal) = Convex::segment(vec2(4.0, -3.0), Vec2::ZERO).top().unwrap();
    assert_eq!((top.corners(), normal), (&[Vec2::ZERO, vec2(4.0, -3.0)][..], vec2(-0.6, -0.8)));
    assert_eq!(Convex::segment(Vec2::ZERO, Vec2::Y).top(), None);
}
