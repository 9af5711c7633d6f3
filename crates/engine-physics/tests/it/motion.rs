//! How bodies move, held against closed forms.

use engine_core::{Ctx, Game, Phase, Position, Rng, Vec2, Velocity, World, vec2};
use engine_physics::{Body, Collider, Gravity, Physics};

use crate::{Lab, assert_close, assert_near};

const BALL: Collider = Collider::circle(8.0);
const BOX: Collider = Collider::rect(Vec2::splat(16.0));

#[test]
fn a_body_falls_alike_at_any_tick_rate() {
    for rate in [10, 30, 60, 144, 1000] {
        let mut lab = Lab::of(Game::new("Fall").tick_rate(rate).plugin(Physics::default()));
        let ball = lab.dynamic(Vec2::ZERO, vec2(50.0, 0.0), BALL);
        lab.run(rate.into());
        assert_close(lab.velocity(ball), vec2(50.0, 600.0), 0.02);
        // Semi-implicit Euler leads g t² / 2 by g t h / 2, and a substep h is at most 1/240 s.
        assert_close(lab.at(ball), vec2(50.0, 300.0), 1.26);
    }
}

#[test]
fn components_are_all_the_set_up_and_all_the_clean_up() {
    let mut lab = Lab::new();
    let floor = lab.0.world_mut().spawn((Position(vec2(0.0, 16.0)), BOX));
    let ball = lab.0.world_mut().spawn((Position(Vec2::ZERO),));
    lab.0.world_mut().insert_all(ball, (Body::dynamic(), BALL));
    lab.run(30);
    assert_close(lab.at(ball), Vec2::ZERO, 0.01);

    lab.0.world_mut().remove::<Collider>(floor);
    lab.run(6);
    assert_close(lab.velocity(ball), vec2(0.0, 60.0), 0.01);
    assert_eq!(lab.contacts(ball), []);

    lab.0.world_mut().remove::<Body>(ball);
    let left_at = lab.at(ball);
    lab.run(6);
    assert_eq!(lab.at(ball), left_at);
}

#[test]
fn a_body_with_no_collider_falls_through_everything() {
    let mut lab = Lab::new();
    lab.floor();
    let ghost = lab.0.world_mut().spawn((Position(vec2(0.0, -10.0)), Body::dynamic()));
    lab.run(60);
    assert_near(lab.at(ghost).y, 290.0, 1.26);
}

#[test]
fn a_fixed_body_ignores_gravity_its_velocity_and_blows() {
    let mut lab = Lab::new();
    let post = lab.fixed(Vec2::ZERO, BOX);
    lab.0.world_mut().insert(post, Velocity(vec2(100.0, 0.0)));
    let ball = lab.dynamic(vec2(0.0, -50.0), vec2(0.0, 500.0), BALL);
    lab.run(60);
    assert_eq!((lab.at(post), lab.velocity(post)), (Vec2::ZERO, vec2(100.0, 0.0)));
    assert_close(lab.at(ball), vec2(0.0, -16.0), 0.01);
}

#[test]
fn gravity_can_change_during_a_game() {
    let mut lab = Lab::new();
    let ball = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL);
    lab.run(30);
    lab.0.world_mut().resource_mut::<Gravity>().0 = vec2(100.0, -600.0);
    lab.run(30);
    assert_close(lab.velocity(ball), vec2(50.0, 0.0), 0.01);
}

#[test]
fn mass_is_the_area_unless_it_is_given() {
    // Bodies that stick share the first one's momentum: 100 m₁ / (m₁ + m₂).
    let circle = std::f32::consts::PI * 64.0;
    let cases = [(None, 100.0 * circle / (circle + 256.0)), (Some(768.0), 75.0)];
    for (mass, expected) in cases {
        let mut lab = Lab::weightless();
        let ball = lab.dynamic(Vec2::ZERO, vec2(100.0, 0.0), BALL);
        let block = lab.dynamic(vec2(30.0, 0.0), Vec2::ZERO, BOX);
        if let Some(mass) = mass {
            lab.0.world_mut().insert(ball, Body::dynamic().mass(mass));
        }
        lab.run(30);
        assert_close(lab.velocity(ball), vec2(expected, 0.0), 0.01);
        assert_close(lab.velocity(block), vec2(expected, 0.0), 0.01);
    }
}

#[test]
fn the_lower_restitution_sets_the_height_of_a_bounce() {
    for (of_ball, of_floor) in [(1.0, 1.0), (0.5, 0.9), (0.9, 0.5), (1.0, 0.0)] {
        let mut lab = Lab::new();
        lab.fixed(vec2(0.0, 16.0), BOX.restitution(of_floor));
        let ball = lab.dynamic(vec2(0.0, -200.0), Vec2::ZERO, BALL.restitution(of_ball));
        lab.run(50);
        let mut height = 0.0_f32;
        for _ in 0..70 {
            lab.run(1);
            height = height.max(-lab.at(ball).y);
        }
        let restitution = f32::min(of_ball, of_floor);
        assert_near(height, 200.0 * restitution * restitution, 0.1);
    }
}

#[test]
fn an_elastic_ball_keeps_its_height_and_a_lossy_one_comes_to_rest() {
    let mut lab = Lab::new();
    lab.floor();
    let elastic = lab.dynamic(vec2(0.0, -108.0), Vec2::ZERO, BALL.restitution(1.0));
    let lossy = lab.dynamic(vec2(50.0, -108.0), Vec2::ZERO, BALL.restitution(0.8));
    lab.run(3600);
    let speed = lab.velocity(elastic).y;
    assert_near(speed * speed / 1200.0 - lab.at(elastic).y, 108.0, 1.0);
    assert_close(lab.at(lossy), vec2(50.0, -8.0), 0.01);
    assert_close(lab.velocity(lossy), Vec2::ZERO, 0.01);
}

#[test]
fn the_average_friction_sets_the_length_of_a_slide() {
    for shape in [BOX, BALL] {
        let mut lab = Lab::new();
        lab.fixed(vec2(0.0, 16.0), Collider::rect(vec2(1000.0, 16.0)).friction(0.8));
        let block = lab.dynamic(Vec2::ZERO, vec2(300.0, 0.0), shape.friction(0.2));
        lab.run(120);
        // v² / 2μg, less half a substep at the first speed.
        assert_close(lab.at(block), vec2(150.0, 0.0), 1.0);
        assert_close(lab.velocity(block), Vec2::ZERO, 0.001);
    }
}

#[test]
fn friction_holds_a_box_on_a_slope_up_to_its_angle() {
    for (sideways, expected_speed) in [(290.0, 0.0), (400.0, 100.0)] {
        let mut lab =
            Lab::of(Game::new("Tilt").plugin(Physics::default().gravity(vec2(sideways, 600.0))));
        lab.floor();
        let block = lab.dynamic(vec2(0.0, -8.0), Vec2::ZERO, BOX.friction(1.0));
        lab.run(60);
        assert_near(lab.velocity(block).x, expected_speed, 0.5);
    }
}

#[test]
fn a_bounce_happens_at_the_moment_of_impact() {
    for start in 0..24 {
        let mut lab = Lab::weightless();
        lab.floor();
        let height = 20.0 + start as f32 / 2.0;
        let ball = lab.dynamic(vec2(0.0, -8.0 - height), vec2(420.0, 560.0), BALL.restitution(1.0));
        lab.run(6);
        assert_close(lab.velocity(ball), vec2(420.0, -560.0), 0.001);
        assert_close(lab.at(ball), vec2(42.0, -8.0 - (56.0 - height)), 0.05);
    }
}

#[test]
fn equal_elastic_balls_part_at_right_angles() {
    let mut lab = Lab::weightless();
    let cue = lab.dynamic(vec2(-100.0, 0.0), vec2(600.0, 0.0), BALL.restitution(1.0));
    let target = lab.dynamic(vec2(0.0, 9.6), Vec2::ZERO, BALL.restitution(1.0));
    lab.run(20);
    // They touch along (12.8, 9.6), a 3-4-5 triangle.
    assert_close(lab.velocity(target), vec2(0.8, 0.6) * 480.0, 0.5);
    assert_close(lab.velocity(cue), vec2(0.6, -0.8) * 360.0, 0.5);
}

#[test]
fn a_fast_body_that_just_misses_a_corner_is_not_disturbed() {
    for (mover, post) in [(BALL, BOX), (BALL, BALL), (BOX, BOX)] {
        for start in 0..24 {
            let mut lab = Lab::weightless();
            lab.fixed(Vec2::ZERO, post.restitution(1.0));
            let from = vec2(-60.0 - start as f32 / 2.0, 16.1);
            let ball = lab.dynamic(from, vec2(700.0, 0.0), mover.restitution(1.0));
            lab.run(12);
            assert_eq!(lab.velocity(ball), vec2(700.0, 0.0), "from {from}");
        }
    }
}

#[test]
fn a_fast_ball_keeps_its_speed_among_bricks_and_stays_in_its_box() {
    let mut rng = Rng::new(5);
    for _ in 0..20 {
        let mut lab = Lab::weightless();
        for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let size = side.abs() * 2.0 + side.perp().abs() * 404.0;
            lab.fixed(side * 201.0, Collider::rect(size).restitution(1.0));
        }
        for n in 0..12 {
            let at = vec2((n % 6) as f32 * 52.0 - 130.0, (n / 6) as f32 * 24.0 - 120.0);
            lab.fixed(at, Collider::rect(vec2(48.0, 20.0)).restitution(1.0));
        }
        let ball = lab.dynamic(Vec2::ZERO, rng.direction() * 700.0, BALL.restitution(1.0));
        for _ in 0..1800 {
            lab.run(1);
            assert_near(lab.velocity(ball).length(), 700.0, 0.1);
            assert!(lab.at(ball).abs().max_element() < 192.5, "it is at {}", lab.at(ball));
        }
    }
}

#[test]
fn a_bullet_stops_at_a_thin_wall() {
    let mut lab = Lab::weightless();
    lab.fixed(vec2(30.5, 0.0), Collider::rect(vec2(1.0, 100.0)));
    let bullet = lab.dynamic(Vec2::ZERO, vec2(3000.0, 0.0), Collider::circle(2.0));
    lab.run(5);
    assert_close(lab.at(bullet), vec2(28.0, 0.0), 0.01);
}

#[test]
fn nothing_catches_on_the_joints_between_tiles() {
    for shape in [BOX, BALL] {
        let mut lab = Lab::new();
        for n in 0..100 {
            lab.fixed(vec2(n as f32 * 16.0, 16.0), BOX);
        }
        let slider = lab.dynamic(Vec2::ZERO, vec2(120.0, 0.0), shape);
        for _ in 0..600 {
            lab.run(1);
            assert_near(lab.at(slider).y, 0.0, 0.01);
            assert!(lab.contacts(slider).iter().all(|contact| contact.normal == Vec2::NEG_Y));
        }
        assert_near(lab.at(slider).x, 1200.0, 0.1);
    }
}

#[test]
fn a_ball_bounces_off_tiles_as_off_one_wall() {
    for start in 0..64 {
        let mut lab = Lab::weightless();
        for n in -5..10 {
            lab.fixed(vec2(n as f32 * 16.0, 16.0), BOX.restitution(1.0));
        }
        let from = vec2(start as f32 / 4.0, -30.0 - start as f32 / 7.0);
        let ball = lab.dynamic(from, vec2(420.0, 560.0), BALL.restitution(1.0));
        lab.run(8);
        assert_close(lab.velocity(ball), vec2(420.0, -560.0), 0.001);
    }
}

#[test]
fn an_overlap_is_undone_without_throwing_the_body() {
    let mut lab = Lab::weightless();
    let ball = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL.restitution(1.0));
    let paddle = lab.fixed(vec2(-100.0, 0.0), BOX.restitution(1.0));
    lab.run(1);
    lab.0.world_mut().get_mut::<Position>(paddle).unwrap().x = -6.0;
    lab.run(60);
    assert_close(lab.at(ball), vec2(10.0, 0.0), 0.01);
    assert_close(lab.velocity(ball), Vec2::ZERO, 0.001);
}

#[test]
fn momentum_is_kept_in_a_collision_of_many() {
    let (mut lab, mut rng) = (Lab::weightless(), Rng::new(6));
    let mut bodies = Vec::new();
    for n in 0..100 {
        let at = vec2((n % 10) as f32, (n / 10) as f32) * 20.0 - 90.0;
        let shape = if rng.chance(0.5) { BOX } else { Collider::circle(rng.range(2.0..9.0)) };
        let shape = shape.friction(rng.unit()).restitution(rng.unit());
        bodies.push((lab.dynamic(at, vec2(30.0, -20.0) - at, shape), shape.area()));
    }
    let drift = |lab: &Lab| {
        let momentum: Vec2 = bodies.iter().map(|&(body, mass)| lab.velocity(body) * mass).sum();
        momentum / bodies.iter().map(|body| body.1).sum::<f32>()
    };
    let (before, corner) = (drift(&lab), lab.velocity(bodies[0].0));
    lab.run(120);
    assert_close(drift(&lab), before, 0.001);
    assert!(lab.velocity(bodies[0].0).distance(corner) > 10.0, "they never collided");
}

#[test]
fn a_freeze_or_slow_motion_leaves_a_stack_standing_still() {
    fn direct(_: &mut World, ctx: &mut Ctx) {
        ctx.time.set_scale([1.0, 1.0, 0.0, 0.01, 4.0, 0.3, 1.0][ctx.time.tick() as usize / 60 % 7]);
    }
    let mut lab =
        Lab::of(Game::new("Time").plugin(Physics::default()).system(Phase::Update, direct));
    lab.floor();
    let level = |n| lab.dynamic(vec2(0.0, -8.0 - 16.0 * n as f32), Vec2::ZERO, BOX);
    let top = (0..10).map(level).collect::<Vec<_>>()[9];
    let falling = lab.dynamic(vec2(9000.0, 0.0), Vec2::ZERO, BALL);
    lab.run(125);
    let (settled, frozen) = (lab.at(top), (lab.at(falling), lab.velocity(falling)));
    lab.run(50);
    assert_eq!((lab.at(falling), lab.velocity(falling)), frozen);
    for _ in 0..240 {
        lab.run(1);
        assert_close(lab.at(top), settled, 0.05);
    }
}

#[test]
fn a_box_slides_over_a_flush_row_of_crates_and_on_to_a_ledge() {
    for speed in [15.0, 120.0, 900.0] {
        let (mut lab, shape) = (Lab::new(), Collider::rect(Vec2::splat(16.0)));
        lab.fixed(vec2(0.0, 32.0), Collider::rect(vec2(4000.0, 16.0)).friction(1.0));
        for n in 0..10 {
            lab.dynamic(vec2(16.0 * n as f32, 16.0), Vec2::ZERO, shape);
        }
        lab.fixed(vec2(252.0, 16.0), Collider::rect(vec2(200.0, 16.0)));
        let slider = lab.dynamic(Vec2::ZERO, vec2(speed, 0.0), shape);
        lab.run((240.0 / speed * 60.0) as u64);
        crate::assert_close(lab.at(slider), vec2(240.0, 0.0), 0.1);
    }
}
