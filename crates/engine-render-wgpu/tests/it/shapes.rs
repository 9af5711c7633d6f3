//! Shapes, against the fraction of 144 points in each pixel that lie inside them.

use std::f32::consts::{PI, TAU};

use engine_core::*;

use crate::stage::*;

const CENTER: Vec2 = vec2(32.3, 31.6);

/// Upright, and then turned and unevenly stretched. Distance stands in for area, which is least
/// true at corners, so single pixels get more room than the mean over the edge.
#[track_caller]
fn check(shape: Shape, inside: impl Fn(Vec2) -> bool) {
    for (angle, scale) in [(0.0, Vec2::ONE), (0.6, vec2(-1.3, 0.6))] {
        let mut stage = Stage::new(64, 64);
        stage.put(CENTER.x, CENTER.y, (shape.clone(), Rotation(angle), Scale(scale)));
        let (picture, unturn) = (stage.draw(), Vec2::from_angle(-angle));
        let (mut total, mut edges) = (0.0, 0);
        for (x, y) in picture.places() {
            let covered = |side: u32| {
                let points = (0..side * side).map(|index| uvec2(index % side, index / side));
                let points =
                    points.map(|at| uvec2(x, y).as_vec2() + (at.as_vec2() + 0.5) / side as f32);
                let hits = points.filter(|&at| inside(unturn.rotate(at - CENTER) / scale)).count();
                hits as f32 / (side * side) as f32
            };
            let found = f32::from(picture.at(x, y)[0]) / 255.0;
            if found != covered(2) || found.fract() != 0.0 {
                let error = (found - covered(12)).abs();
                assert!(error < 0.35, "({x}, {y}) at angle {angle} is {found}, off by {error}");
                (total, edges) = (total + error, edges + 1);
            }
        }
        assert!(edges > 10, "only {edges} pixels are anti-aliased");
        assert!(total / (edges as f32) < 0.04, "mean error {} at {angle}", total / edges as f32);
    }
}

fn to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, along))
}

fn to_path(point: Vec2, path: &[Vec2]) -> f32 {
    path.windows(2).map(|ends| to_segment(point, ends[0], ends[1])).fold(f32::MAX, f32::min)
}

#[test]
#[ignore = "needs a GPU"]
fn circles() {
    check(Shape::circle(20.0), |at| at.length() < 20.0);
    check(Shape::circle(18.0).stroke(5.0, Color::WHITE), |at| (at.length() - 18.0).abs() < 2.5);
    check(Shape::circle(2.0).stroke(12.0, Color::WHITE), |at| at.length() < 8.0);
}

#[test]
#[ignore = "needs a GPU"]
fn ellipses_with_strokes_of_even_width() {
    for radii in [vec2(22.0, 9.0), vec2(3.0, 20.0)] {
        check(Shape::ellipse(radii), |at| (at / radii).length() < 1.0);
        let quarter: Vec<_> =
            (0..=16).map(|i| Vec2::from_angle(i as f32 * PI / 32.0) * radii).collect();
        check(Shape::ellipse(radii).stroke(3.0, Color::WHITE), |at| {
            to_path(at.abs(), &quarter) < 1.5
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn rectangles_keep_sharp_corners_when_stroked() {
    let within = |at: Vec2, x, y| at.abs().cmplt(vec2(x, y)).all();
    let rect = Shape::rect(vec2(30.0, 18.0));
    check(rect.clone(), |at| within(at, 15.0, 9.0));
    check(rect.stroke(6.0, Color::WHITE), |at| within(at, 18.0, 12.0) && !within(at, 12.0, 6.0));
}

#[test]
#[ignore = "needs a GPU"]
fn rounded_rectangles() {
    let from_core = |at: Vec2, half: Vec2| at.distance(at.clamp(-half, half));
    let rounded = |radius| Shape::rounded_rect(vec2(36.0, 24.0), radius);
    check(rounded(7.0), |at| from_core(at, vec2(11.0, 5.0)) < 7.0);
    check(rounded(500.0), |at| from_core(at, vec2(6.0, 0.0)) < 12.0);
    let stroked = rounded(7.0).stroke(4.0, Color::WHITE);
    check(stroked, |at| (5.0..9.0).contains(&from_core(at, vec2(11.0, 5.0))));
}

#[test]
#[ignore = "needs a GPU"]
fn lines_have_round_ends() {
    let (from, to) = (vec2(-15.0, 12.0), vec2(18.0, -3.0));
    check(Shape::line(from, to), |at| to_segment(at, from, to) < 0.5);
    check(Shape::line(from, to).stroke(7.0, Color::WHITE), |at| to_segment(at, from, to) < 3.5);
    check(Shape::line(to, to).stroke(9.0, Color::WHITE), |at| at.distance(to) < 4.5);
}

#[test]
#[ignore = "needs a GPU"]
fn arcs_and_pie_slices() {
    for (start, sweep) in [(0.3, 1.2), (1.0, -4.5), (0.0, PI), (2.0, 9.0f32)] {
        let within =
            |at: Vec2| ((at.to_angle() - start) * sweep.signum()).rem_euclid(TAU) < sweep.abs();
        let ends = [start, start + sweep].map(|angle| Vec2::from_angle(angle) * 19.0);
        let arc = Shape::arc(19.0, start, sweep);
        check(arc.clone().fill(Color::WHITE), |at| at.length() < 19.0 && within(at));
        check(arc.stroke(5.0, Color::WHITE), |at| {
            let on_curve = (at.length() - 19.0).abs() < 2.5 && within(at);
            on_curve || ends.iter().any(|end| end.distance(at) < 2.5)
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn polygons_in_either_direction() {
    let path =
        [(-18, -12), (4, -19), (19, 2), (-6, 17), (-18, -12)].map(|(x, y)| ivec2(x, y).as_vec2());
    let inside =
        |at: Vec2| path.windows(2).all(|ends| (ends[1] - ends[0]).perp_dot(at - ends[0]) > 0.0);
    check(Shape::polygon(&path[..4]), inside);
    check(Shape::polygon(path.iter().rev().copied().collect::<Vec<_>>()), inside);
    check(Shape::polygon(&path[..4]).stroke(4.0, Color::WHITE), |at| to_path(at, &path) < 2.0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_stroke_is_drawn_over_the_fill() {
    let mut stage = Stage::new(8, 1);
    let shape =
        Shape::rect(vec2(8.0, 40.0)).fill(color(RED)).stroke(4.0, Color::rgba(0, 0, 255, 51));
    stage.put(0.0, 0.0, (shape,));
    let expected = [RED, [204, 0, 51, 255], [0, 0, 51, 255], BLACK];
    stage.draw().expect(1, |x, _| expected[x as usize / 2]);
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_thinner_than_a_pixel_fades_with_its_area() {
    let sliver = [vec2(-10.0, 0.0), vec2(10.0, 0.0), vec2(10.0, 0.2), vec2(-10.0, 0.2)];
    let flat = [vec2(-10.0, -5.0), Vec2::ZERO, vec2(10.0, 5.0)];
    for (shape, area) in [
        (Shape::line(vec2(-8.0, -6.0), vec2(8.0, 6.0)).stroke(0.2, Color::WHITE), 4.0),
        (Shape::rect(vec2(20.0, 0.2)), 4.0),
        (Shape::polygon(sliver), 4.0),
        (Shape::circle(10.0).stroke(0.1, Color::WHITE), TAU),
        (Shape::circle(0.2), 0.04 * PI),
        (Shape::circle(0.0), 0.0),
        (Shape::rect(vec2(20.0, 0.0)), 0.0),
        (Shape::ellipse(vec2(0.0, 9.0)), 0.0),
        (Shape::arc(12.0, 1.0, 0.0).fill(Color::WHITE), 0.0),
        (Shape::circle(9.0).stroke(0.0, Color::WHITE), 0.0),
        (Shape::polygon(flat), 0.0),
    ] {
        let mut stage = Stage::new(32, 32);
        stage.put(16.4, 16.3, (shape.clone(),));
        let found = stage.draw().area();
        assert!((found - area).abs() <= area * 0.1 + 0.05, "{found} of {area} for {shape:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn edges_stay_one_pixel_soft_under_zoom_and_display_scale() {
    let mut stage = Stage::new(32, 32);
    stage.put(0.0, 0.0, (Shape::circle(2.0), Camera::default().zoom(6.0)));
    stage.shot.size *= 2;
    let zoomed = stage.draw();
    let mut stage = Stage::new(64, 64);
    stage.put(32.0, 32.0, (Shape::circle(24.0),));
    stage.draw().expect(2, |x, y| zoomed.at(x, y));
}

#[test]
#[ignore = "needs a GPU"]
fn a_vast_shape_keeps_its_edge_and_a_scale_of_zero_draws_nothing() {
    let mut stage = Stage::new(16, 16);
    stage.put(8.0, 10_008.0, (Shape::rect(vec2(1e6, 20_000.0)),));
    for scale in [Vec2::ZERO, Vec2::X, Vec2::Y] {
        stage.put(4.5, 4.5, (Shape::circle(3.0), Text::new("g"), Scale(scale)));
    }
    stage.draw().expect(3, |_, y| if y < 8 { BLACK } else { WHITE });
}
