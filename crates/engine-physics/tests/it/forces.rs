//! Forces, impulses, damping and gravity scale, held against closed forms.

use engine_core::{Game, Phase, Position, Vec2, math, vec2};
use engine_physics::{Body, Collider, Physics};

use crate::lab::{BALL, BOX};
use crate::{Lab, assert_close, assert_near};

#[test]
fn gravity_scale_multiplies_the_fall() {
    let mut lab = Lab::new();
    let scales = [0.0, 0.25, 2.0, -1.0];
    let balls = scales.map(|scale| {
        lab.body(vec2(scale * 100.0, 0.0), Vec2::ZERO, Body::dynamic().gravity_scale(scale), BALL)
    });
    lab.run(60);
    for (ball, scale) in balls.into_iter().zip(scales) {
        assert_close(lab.velocity(ball), vec2(0.0, 600.0 * scale), 0.02);
        // Within the lead of semi-implicit Euler, g t h / 2.
        assert_close(lab.at(ball), vec2(100.0, 300.0) * scale, 1.26 * scale.abs());
    }
}

#[test]
fn a_bounce_is_as_high_under_scaled_gravity_and_off_a_ceiling() {
    for scale in [0.5_f32, 3.0, -1.0] {
        let (mut lab, down) = (Lab::new(), scale.signum());
        lab.fixed(vec2(0.0, 16.0 * down), BOX.restitution(1.0));
        let body = Body::dynamic().gravity_scale(scale);
        let ball = lab.body(vec2(0.0, -200.0 * down), Vec2::ZERO, body, BALL.restitution(0.7));
        let fall = (60.0 * (400.0 / (600.0 * scale.abs())).sqrt()) as u64;
        lab.run(fall + 1);
        let mut height = 0.0_f32;
        for _ in 0..fall {
            lab.run(1);
            height = height.max(-down * lab.at(ball).y);
        }
        assert_near(height, 200.0 * 0.7 * 0.7, 0.2);
    }
}

#[test]
fn damping_leaves_the_same_share_of_the_speed_at_any_tick_rate() {
    for (rate, damping) in [(10, 2.0), (60, 0.1), (60, 2.0), (144, 2.0), (1000, 3.0)] {
        let physics = Physics::default().gravity(Vec2::ZERO);
        let mut lab = Lab::of(Game::new("Drag").tick_rate(rate).plugin(physics));
        let start = vec2(800.0, -600.0);
        let ball = lab.body(Vec2::ZERO, start, Body::dynamic().damping(damping), BALL);
        lab.run(rate.into());
        let left = math::exp(-damping);
        assert_close(lab.velocity(ball), start * left, 1000.0 * left * 0.001);
        // The integral of that, within half a substep at the speed that was lost.
        assert_close(lab.at(ball), start * (1.0 - left) / damping, 2.2);
    }
}

#[test]
fn a_damped_fall_tends_to_gravity_over_damping() {
    let mut lab = Lab::new();
    let feather = lab.body(Vec2::ZERO, Vec2::ZERO, Body::dynamic().damping(4.0), BALL);
    lab.run(180);
    // Within what gravity adds in half a substep.
    assert_close(lab.velocity(feather), vec2(0.0, 150.0), 1.3);
}

#[test]
fn the_strongest_damping_stops_a_body_and_does_not_reverse_it() {
    let mut lab = Lab::weightless();
    let ball = lab.body(Vec2::ZERO, vec2(1000.0, 0.0), Body::dynamic().damping(1e6), BALL);
    lab.run(1);
    assert!((0.0..0.001).contains(&lab.velocity(ball).x), "{}", lab.velocity(ball));
}

#[test]
fn forces_add_up_and_last_for_one_tick() {
    let mut lab = Lab::weightless();
    let ball = lab.body(Vec2::ZERO, Vec2::ZERO, Body::dynamic().mass(4.0), BALL);
    for _ in 0..60 {
        lab.edit::<Body>(ball).apply_force(vec2(400.0, 0.0));
        lab.edit::<Body>(ball).apply_force(vec2(400.0, -1200.0));
        lab.run(1);
    }
    assert_close(lab.velocity(ball), vec2(200.0, -300.0), 0.01);
    assert_close(lab.at(ball), vec2(100.0, -150.0), 0.76);
    lab.run(30);
    assert_close(lab.velocity(ball), vec2(200.0, -300.0), 0.01);
}

#[test]
fn an_impulse_changes_the_velocity_once_and_as_the_step_begins() {
    let mut lab = Lab::weightless();
    let block = lab.dynamic(Vec2::ZERO, vec2(0.0, 60.0), BOX);
    lab.edit::<Body>(block).apply_impulse(vec2(256.0 * 100.0, 0.0));
    lab.edit::<Body>(block).apply_impulse(vec2(256.0 * 20.0, 0.0));
    for tick in 1..4 {
        lab.run(1);
        assert_close(lab.velocity(block), vec2(120.0, 60.0), 0.001);
        assert_close(lab.at(block), vec2(2.0, 1.0) * tick as f32, 0.001);
    }
}

#[test]
fn a_body_with_no_collider_has_a_mass_of_one_and_a_sensor_adds_none() {
    let mut lab = Lab::weightless();
    let bare = lab.world().spawn((Position(Vec2::ZERO), Body::dynamic()));
    let aura = lab.dynamic(vec2(0.0, 100.0), Vec2::ZERO, BOX.sensor());
    for body in [bare, aura] {
        lab.edit::<Body>(body).apply_impulse(vec2(90.0, 0.0));
        lab.run(1);
        assert_close(lab.velocity(body), vec2(90.0, 0.0), 0.001);
    }
}

#[test]
fn a_force_that_cancels_gravity_holds_a_body_in_the_air_until_it_stops() {
    let mut lab = Lab::new();
    let drone = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX);
    for _ in 0..300 {
        lab.edit::<Body>(drone).apply_force(vec2(0.0, -256.0 * 600.0));
        lab.run(1);
    }
    assert_close(lab.at(drone), Vec2::ZERO, 0.01);
    lab.run(6);
    assert_close(lab.velocity(drone), vec2(0.0, 60.0), 0.01);
}

#[test]
fn a_push_moves_a_box_only_by_what_exceeds_its_friction() {
    // Friction can take 0.5 × 600 px/s².
    for (push, speed) in [(290.0, 0.0), (420.0, 120.0)] {
        let mut lab = Lab::new();
        lab.fixed(vec2(0.0, 16.0), Collider::rect(vec2(1000.0, 16.0)).friction(0.5));
        let block = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX.friction(0.5));
        lab.run(10);
        for _ in 0..60 {
            lab.edit::<Body>(block).apply_force(vec2(256.0 * push, 0.0));
            lab.run(1);
        }
        assert_near(lab.velocity(block).x, speed, 0.5);
        assert_near(lab.at(block).x, speed / 2.0, 0.5);
    }
}

#[test]
fn a_body_that_is_pressed_to_a_wall_comes_to_rest_however_bouncy() {
    let mut lab = Lab::weightless();
    let wall = lab.fixed(vec2(16.0, 0.0), BOX.restitution(0.8));
    let ball = lab.body(vec2(-20.0, 0.0), Vec2::ZERO, Body::dynamic().mass(1.0), BALL);
    *lab.edit(ball) = BALL.restitution(0.8);
    for _ in 0..300 {
        lab.edit::<Body>(ball).apply_force(vec2(2000.0, 0.0));
        lab.run(1);
    }
    assert_close(lab.at(ball), Vec2::ZERO, 0.05);
    assert_close(lab.velocity(ball), Vec2::ZERO, 0.1);
    assert_near(lab.touch(ball, wall).unwrap().impulse, 2000.0 / 60.0, 0.1);
}

#[test]
fn pushes_move_neither_a_fixed_nor_a_kinematic_body_and_are_not_saved_up() {
    for kind in [Body::fixed(), Body::kinematic()] {
        let mut lab = Lab::weightless();
        let block = lab.body(Vec2::ZERO, Vec2::ZERO, kind, BOX);
        lab.edit::<Body>(block).apply_force(Vec2::splat(1e6));
        lab.edit::<Body>(block).apply_impulse(Vec2::splat(1e6));
        lab.run(2);
        assert_eq!((lab.at(block), lab.velocity(block)), (Vec2::ZERO, Vec2::ZERO));
        assert_eq!(*lab.edit::<Body>(block), kind);
    }
}

#[test]
fn a_freeze_holds_an_impulse_back_and_does_not_pile_up_a_steady_force() {
    let game = Game::new("Freeze").plugin(Physics::default().gravity(Vec2::ZERO));
    let mut lab = Lab::of(game.system(Phase::Late, |_, ctx| {
        ctx.time.set_scale(if ctx.time.tick() < 30 { 0.0 } else { 1.0 });
    }));
    let ball = lab.body(Vec2::ZERO, Vec2::ZERO, Body::dynamic().mass(1.0), BALL);
    lab.run(1);
    lab.edit::<Body>(ball).apply_impulse(vec2(0.0, 50.0));
    // Ticks 2 to 30 are frozen, and 31 is not.
    for _ in 2..=31 {
        assert_eq!(lab.at(ball), Vec2::ZERO);
        lab.edit::<Body>(ball).apply_force(vec2(600.0, 0.0));
        lab.run(1);
    }
    assert_close(lab.velocity(ball), vec2(10.0, 50.0), 0.001);
}
