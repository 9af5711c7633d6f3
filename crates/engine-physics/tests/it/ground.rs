//! Dynamic bodies on segments, slopes, chains, curves and tiles.

use engine_core::{Position, Vec2, Velocity, math, vec2};
use engine_physics::{Body, Collider, Physics, Terrain, TileGrid};

use crate::lab::{BALL, BOX, any_scale, any_shape, chain, ensure, for_seeds, tiles};
use crate::{Lab, assert_close, assert_near};

/// Ground that reaches `reach` to each side of the origin, with its surface at `y(x)`.
fn curve(reach: f32, y: impl Fn(f32) -> f32) -> (Vec2, Terrain) {
    (vec2(-reach, 0.0), Terrain::curve(2.0 * reach, 20.0, |x| -y(x - reach)).unwrap())
}

/// A 3-4-5 slope through the origin, down to the right.
const DOWNHILL: Vec2 = vec2(0.8, 0.6);

/// Each shape, and where it stands on that slope.
const ON_THE_SLOPE: [(Collider, Vec2); 2] = [(BALL, vec2(4.8, -6.4)), (BOX, vec2(8.0, -8.0))];

/// That slope as a segment, a ramp, a chain with a joint every 10 px, a curve and tiles.
fn slopes() -> [(Vec2, Terrain); 5] {
    let (end, joints) = (DOWNHILL * 400.0, (-40..=40).map(|n| DOWNHILL * 10.0 * n as f32));
    let row = |y| format!("{}\\{}", "#".repeat(y), ".".repeat(39 - y));
    let stairs = TileGrid::from_rows(vec2(16.0, 12.0), (0..40).map(row)).unwrap();
    [
        (Vec2::ZERO, Terrain::segment(-end, end)),
        (Vec2::ZERO, Terrain::slope(-end, end)),
        (Vec2::ZERO, Terrain::chain(joints).unwrap()),
        curve(320.0, |x| 0.75 * x),
        (-end, Terrain::tiles(stairs)),
    ]
}

#[test]
fn nothing_catches_on_the_joints_of_a_tiled_floor_or_wall() {
    let cases = [BOX, BALL].map(|shape| [(shape, false), (shape, true)]);
    for (shape, as_terrain) in cases.into_iter().flatten() {
        for along in [Vec2::X, Vec2::Y] {
            // Gravity presses it to the wall as it does to the floor.
            let into = Vec2::ONE - along;
            let mut lab = Lab::listening(into * 600.0);
            if as_terrain {
                let size = (along * 100.0 + into).as_uvec2();
                lab.terrain(into * 16.0 - 8.0, tiles(16.0, size.x, size.y, |_, _| true));
            } else {
                (0..100).for_each(|n| _ = lab.fixed((along * n as f32 + into) * 16.0, BOX));
            }
            let slider = lab.dynamic(Vec2::ZERO, along * 120.0, shape);
            for tick in 0..600 {
                let (news, contacts) = (lab.news(1), lab.contacts(slider));
                assert_near(lab.at(slider).dot(into), 0.0, 0.01);
                assert!(!contacts.is_empty() && contacts.iter().all(|it| it.normal == -into));
                if as_terrain {
                    assert_eq!((news.len(), contacts.len()), (usize::from(tick == 0), 1));
                }
            }
            assert_near(lab.at(slider).dot(along), 1200.0, 0.1);
        }
    }
}

#[test]
fn a_body_that_is_pressed_to_a_tiled_wall_falls_freely_down_it() {
    for shape in [BOX, BALL] {
        let mut lab = Lab::with(Physics::default().gravity(vec2(3000.0, 600.0)));
        lab.terrain(vec2(8.0, -8.0), tiles(16.0, 2, 100, |_, _| true));
        let body = lab.dynamic(Vec2::ZERO, Vec2::ZERO, shape);
        lab.run(120);
        assert_close(lab.velocity(body), vec2(0.0, 1200.0), 0.05);
    }
}

#[test]
fn a_ball_bounces_off_a_tile_grid_as_off_one_wall() {
    for (start, shape) in (0..64).flat_map(|start| [(start, BALL), (start, BOX)]) {
        let mut lab = Lab::weightless();
        lab.terrain(vec2(-80.0, 8.0), tiles(16.0, 16, 2, |_, _| true).restitution(1.0));
        let from = vec2(start as f32 / 4.0, -30.0 - start as f32 / 7.0);
        let ball = lab.dynamic(from, vec2(420.0, 560.0), shape.restitution(1.0));
        lab.run(8);
        assert_close(lab.velocity(ball), vec2(420.0, -560.0), 0.001);
    }
}

#[test]
fn a_box_slides_through_a_gap_of_its_own_height_and_stops_at_the_wall_beyond() {
    let mut lab = Lab::listening(vec2(0.0, 600.0));
    let tunnel = tiles(16.0, 12, 3, |x, y| y == 2 || x == 11 || (y == 0 && x > 3));
    let level = lab.terrain(vec2(-8.0, -24.0), tunnel);
    let block = lab.dynamic(Vec2::ZERO, vec2(120.0, 0.0), BOX);
    assert_eq!(lab.headlines(120), [(true, (level, block))]);
    assert_close(lab.at(block), vec2(160.0, 0.0), 0.02);
}

#[test]
fn the_contact_with_a_terrain_carries_the_whole_weight() {
    let mut lab = Lab::new();
    let level = lab.terrain(vec2(-77.0, 8.0), tiles(4.0, 40, 2, |_, _| true));
    let plank = lab.dynamic(Vec2::ZERO, Vec2::ZERO, Collider::rect(vec2(100.0, 16.0)));
    lab.run(15);
    assert_near(lab.touch(plank, level).unwrap().impulse, 1600.0 * 10.0, 20.0);
    assert_close(lab.at(plank), Vec2::ZERO, 0.01);
}

#[test]
fn a_body_that_is_spawned_in_the_ground_comes_out_on_top() {
    for (depth, shape) in [4.0, 12.0, 20.0].into_iter().flat_map(|it| [(it, BOX), (it, BALL)]) {
        let mut lab = Lab::new();
        lab.terrain(vec2(-160.0, 8.0), tiles(16.0, 20, 6, |_, _| true));
        let body = lab.dynamic(vec2(3.0, depth), Vec2::ZERO, shape);
        lab.run(60);
        assert_close(lab.at(body), vec2(3.0, 0.0), 0.02);
    }
}

#[test]
fn a_slide_down_a_slope_gains_speed_by_its_angle_and_friction() {
    for (kind, (at, slope)) in slopes().into_iter().enumerate() {
        for ((shape, start), friction) in
            ON_THE_SLOPE.into_iter().flat_map(|it| [(it, 0.0), (it, 0.5)])
        {
            println!("slope {kind}, friction {friction}, {shape:?}");
            let mut lab = Lab::listening(vec2(0.0, 600.0));
            let ground = lab.terrain(at, slope.clone().friction(friction));
            let body = lab.dynamic(start, Vec2::ZERO, shape.friction(friction));
            assert_eq!(lab.headlines(60), [(true, (ground, body))]);
            // g (sin θ - μ cos θ).
            let gain = 600.0 * (0.6 - friction * 0.8);
            assert_close(lab.velocity(body), DOWNHILL * gain, 0.5);
            assert_close(lab.at(body), start + DOWNHILL * gain / 2.0, 1.0);
            assert_close(lab.touch(body, ground).unwrap().normal, vec2(0.6, -0.8), 0.001);
        }
    }
}

#[test]
fn a_slide_up_a_slope_ends_where_the_closed_form_says_and_friction_holds_it_there() {
    for (kind, (at, slope)) in slopes().into_iter().enumerate() {
        for (shape, start) in ON_THE_SLOPE {
            println!("slope {kind}, {shape:?}");
            let mut lab = Lab::with(Physics::default().sleeping(false));
            // Just above tan θ.
            lab.terrain(at, slope.clone().friction(0.8));
            let body = lab.dynamic(start, DOWNHILL * -372.0, shape.friction(0.8));
            lab.run(60);
            // v² / 2g (sin θ + μ cos θ), less half a substep at the first speed.
            let end = lab.at(body);
            assert_close(end, start - DOWNHILL * 93.0, 1.0);
            lab.run(600);
            assert_close(lab.at(body), end, 0.05);
        }
    }
}

#[test]
fn a_segment_is_a_mirror_from_both_sides() {
    for (side, speed) in [(1.0, 500.0), (-1.0, 500.0), (1.0, 1e6), (-1.0, 1e6)] {
        let mut lab = Lab::weightless();
        lab.terrain(
            Vec2::ZERO,
            Terrain::segment(DOWNHILL * -99.0, DOWNHILL * 99.0).restitution(1.0),
        );
        let ball =
            lab.dynamic(Vec2::Y * -40.0 * side, Vec2::Y * speed * side, BALL.restitution(1.0));
        lab.run(10);
        assert_close(lab.velocity(ball) / speed, vec2(0.96, -0.28) * side, 1e-4);
    }
}

#[test]
fn a_ball_swings_in_a_curved_bowl_and_neither_catches_nor_gains() {
    let mut lab = Lab::new();
    let (at, bowl) = curve(200.0, |x| -x * x / 400.0);
    lab.terrain(at, bowl);
    let ball = lab.dynamic(vec2(-150.0, -66.5), Vec2::ZERO, BALL);
    let mut furthest = 0.0_f32;
    for _ in 0..150 {
        lab.run(1);
        let height = lab.velocity(ball).length_squared() / 1200.0 - lab.at(ball).y;
        assert!((60.0..67.0).contains(&height), "{height} px of energy at {}", lab.at(ball));
        furthest = furthest.max(lab.at(ball).x);
    }
    assert!(furthest > 140.0, "{furthest}");
}

#[test]
fn a_narrow_peak_of_a_curve_stops_a_bullet_and_carries_a_plank() {
    let (at, spike) = curve(500.0, |x| -200.0 * (1.0 - (x - 100.0).abs() / 2.0).max(0.0));
    for speed in [600.0, 1e5, 1e9] {
        let mut lab = Lab::weightless();
        let ground = lab.terrain(at, spike.clone());
        let bullet = lab.dynamic(vec2(0.0, -150.0), vec2(speed, 0.0), Collider::circle(1.0));
        let hit = (0..20).find_map(|_| {
            lab.run(1);
            lab.touch(bullet, ground)
        });
        assert_close(hit.unwrap().point, vec2(99.5, -150.0), 0.1);
        assert!(lab.velocity(bullet).x < 0.001 * speed, "{}", lab.velocity(bullet));
    }
    let mut lab = Lab::new();
    lab.terrain(at, spike.clone());
    let plank = lab.dynamic(vec2(90.0, -300.0), Vec2::ZERO, Collider::rect(vec2(60.0, 8.0)));
    lab.run(120);
    assert_close(lab.at(plank), vec2(90.0, -204.0), 0.05);
}

#[test]
fn nothing_gets_under_rough_ground_at_any_speed() {
    for_seeds(200, |rng| {
        let (waves, as_chain) = ([(); 2].map(|()| rng.range(0.01..0.3)), rng.chance(0.5));
        // A valley, so that most stay on it.
        let height = |x: f32| 8.0 * (math::sin(x * waves[0]) + math::sin(x * waves[1])) - x.abs();
        let points = Vec::from_iter((-200..=200).map(|x| vec2(x as f32, height(x as f32))));
        let mut lab = Lab::new();
        let (at, ground) =
            if as_chain { (Vec2::ZERO, chain(&points)) } else { curve(200.0, height) };
        lab.terrain(at, ground);
        let (speed, reach) = (any_scale(rng, 100.0, 1e6), any_scale(rng, 0.5, 12.0));
        let velocity = vec2(rng.range(-0.5..0.5), 1.0) * speed;
        let body = lab.dynamic(vec2(0.0, -60.0), velocity, any_shape(rng, reach).friction(0.4));
        for tick in 0..60 {
            lab.run(1);
            let at = lab.at(body);
            if at.x.abs() > 200.0 && at.y < 0.0 {
                break;
            }
            ensure!(at.y < height(at.x), "{speed} px/s, chain {as_chain}: tick {tick}, at {at}");
        }
        Ok(())
    });
}

#[test]
fn terrain_on_a_kinematic_body_or_its_child_lifts_and_carries() {
    let deck = || [tiles(16.0, 8, 1, |_, _| true), Terrain::segment(Vec2::ZERO, vec2(128.0, 0.0))];
    for (deck, on_child) in [false, true].into_iter().flat_map(|it| deck().map(|deck| (deck, it))) {
        let (mut lab, velocity, deck) = (Lab::new(), vec2(90.0, -120.0), deck.friction(1.0));
        let ship = (Position(vec2(-64.0, 8.0)), Velocity(velocity), Body::kinematic());
        let ship = lab.world().spawn(ship);
        if on_child {
            lab.part(ship, Vec2::ZERO, deck);
        } else {
            lab.world().insert(ship, deck);
        }
        let cargo = lab.dynamic(Vec2::ZERO, velocity, BOX.friction(1.0));
        lab.run(180);
        assert_close(lab.at(ship), vec2(-64.0, 8.0) + velocity * 3.0, 0.01);
        assert_close(lab.at(cargo), velocity * 3.0, 0.02);
    }
}

#[test]
fn a_moving_terrain_bats_a_ball_at_any_speed() {
    for speed in [300.0, 3e4, 3e6] {
        let mut lab = Lab::weightless();
        let bat = lab.terrain(
            Vec2::ZERO,
            Terrain::segment(Vec2::Y * -50.0, Vec2::Y * 50.0).restitution(1.0),
        );
        lab.world().insert_all(bat, (Body::kinematic(), Velocity(vec2(speed, 0.0))));
        let ball = lab.dynamic(vec2(40.0, 0.0), Vec2::ZERO, BALL.restitution(1.0));
        lab.run(10);
        assert_close(lab.velocity(ball) / speed, vec2(2.0, 0.0), 1e-4);
    }
}

#[test]
fn terrain_has_masks_and_can_be_a_sensor() {
    let mut lab = Lab::listening(vec2(0.0, 600.0));
    let solid = || tiles(16.0, 8, 2, |_, _| true);
    let water = lab.terrain(vec2(-64.0, 20.0), solid().sensor());
    lab.terrain(vec2(-64.0, 80.0), solid().mask(2));
    let bed = lab.terrain(vec2(-64.0, 200.0), solid());
    let stone = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL);
    let expected = [(true, (water, stone)), (false, (water, stone)), (true, (bed, stone))];
    assert_eq!(lab.headlines(120), expected);
}

#[test]
fn a_sensor_notices_the_tiles_of_a_terrain_and_not_its_holes() {
    let mut lab = Lab::listening(Vec2::ZERO);
    let level = lab.terrain(Vec2::ZERO, tiles(16.0, 9, 3, |x, y| y != 1 || x > 5));
    let feeler = Collider::circle(4.0).sensor();
    let feeler = lab.kinematic(vec2(0.5, 24.0), vec2(60.0, 0.0), feeler);
    assert_eq!(lab.headlines(91), []);
    assert_eq!(lab.headlines(1), [(true, (feeler, level))]);
    assert_eq!(lab.headlines(60), [(false, (feeler, level))]);
}
