//! Motion against its closed forms.

use engine_core::math;

use super::*;

#[test]
fn free_fall_covers_half_g_t_squared_times_the_gravity_scale() {
    let mut lab = Lab::new();
    let stone = lab.dynamic(Vector::ZERO, ball(0.1));
    let balloon = lab.spawn(xy(5.0, 0.0), RigidBody::dynamic().gravity_scale(-0.5), ball(0.1));
    lab.run(120);
    // Substeps of h seconds overshoot by g t h / 2, which is 0.042.
    assert_close(lab.at(stone), xy(0.0, -20.0), 0.05);
    assert_close(lab.velocity(stone), xy(0.0, -20.0), 1e-3);
    assert_close(lab.at(balloon), xy(5.0, 10.0), 0.03);
}

#[test]
fn a_ball_rolls_down_a_slope_as_fast_as_its_inertia_allows() {
    let mut lab = Lab::new();
    let (sin, cos) = math::sin_cos(0.3);
    lab.world().insert_resource(RigidGravity(xy(sin, -cos) * 10.0));
    lab.floor();
    let wheel = lab.dynamic(xy(0.0, 0.5), ball(0.5));
    lab.run(120);
    let speed = 10.0 * sin / (1.0 + ROUND_INERTIA) * 2.0;
    assert_near(lab.velocity(wheel).x, speed, speed * 0.01);
    assert_near(lab.spin(wheel), -speed / 0.5, speed * 0.03);
}

#[test]
fn a_box_slides_as_far_as_the_average_friction_allows() {
    let mut lab = Lab::new();
    lab.floor();
    let lid = lab.dynamic(xy(0.0, 0.1), block(1.0, 0.2).friction(0.1));
    lab.throw(lid, xy(6.0, 0.0));
    lab.run(180);
    assert_near(lab.at(lid).x, 36.0 / (2.0 * 0.3 * 10.0), 0.15);
}

#[test]
fn a_bounce_reaches_the_square_of_the_lower_restitution() {
    let mut lab = Lab::new();
    lab.floor();
    let rubber = lab.dynamic(xy(0.0, 5.5), ball(0.5).restitution(0.6));
    lab.run(65);
    let top = (0..60).fold(0.0_f32, |top, _| {
        lab.run(1);
        top.max(lab.at(rubber).y)
    });
    assert_near(top - 0.5, 5.0 * 0.36, 0.12);
}

#[test]
fn a_force_lasts_one_tick_and_an_impulse_acts_at_once() {
    let mut lab = Lab::weightless();
    let puck = lab.spawn(Vector::ZERO, RigidBody::dynamic().mass(4.0), ball(1.0));
    lab.body(puck).apply_force(xy(240.0, 0.0));
    lab.body(puck).apply_impulse(xy(0.0, 8.0));
    lab.body(puck).apply_torque(about_z(60.0 * 4.0 * ROUND_INERTIA));
    lab.body(puck).apply_angular_impulse(about_z(2.0 * 4.0 * ROUND_INERTIA));
    lab.run(10);
    assert_close(lab.velocity(puck), xy(1.0, 2.0), 1e-4);
    assert_near(lab.spin(puck), 3.0, 1e-3);
}

#[test]
fn a_push_at_a_point_turns_a_body_about_its_centre_of_mass_unless_that_is_locked() {
    let mut lab = Lab::weightless();
    let body = RigidBody::dynamic().mass(2.0);
    let free = lab.spawn(xy(10.0, 0.0), body, ball(1.0).offset(xy(3.0, 0.0)));
    let locked = lab.spawn(xy(30.0, 0.0), body.lock_rotation(), ball(1.0));
    lab.body(free).apply_impulse_at(xy(0.0, 2.0), xy(14.0, 0.0));
    lab.body(free).apply_force_at(xy(0.0, 120.0), xy(14.0, 0.0));
    lab.body(locked).apply_impulse_at(xy(0.0, 2.0), xy(31.0, 0.0));
    lab.run(1);
    assert_close(lab.velocity(free), xy(0.0, 2.0), 1e-3);
    assert_near(lab.spin(free), 2.0 / ROUND_INERTIA, 0.01);
    assert_eq!((lab.spin(locked), lab.angle(locked)), (0.0, 0.0));
}

#[test]
fn damping_is_exponential() {
    let mut lab = Lab::weightless();
    let body = RigidBody::dynamic().damping(2.0).angular_damping(1.0);
    let puck = lab.spawn(Vector::ZERO, body, ball(1.0));
    lab.world().insert_all(puck, (Velocity(xy(10.0, 0.0)), AngularVelocity(about_z(10.0))));
    lab.run(60);
    assert_near(lab.velocity(puck).x, 10.0 * math::exp(-2.0), 0.005);
    assert_near(lab.spin(puck), 10.0 * math::exp(-1.0), 0.005);
}

#[test]
fn a_body_weighs_what_its_solid_colliders_do_on_it_and_on_its_children() {
    let mut lab = Lab::weightless();
    let body = lab.dynamic(Vector::ZERO, block(1.0, 2.0));
    let ballast = RigidCollider::convex(corners()).density(6.0);
    let ballast = attach(&mut lab, body, xy(4.0, 0.0), ballast);
    attach(&mut lab, body, xy(-9.0, 0.0), ball(5.0).sensor());
    // Masses of 2 and 6 balance 3 along.
    lab.body(body).apply_impulse_at(xy(0.0, 8.0), xy(3.0, 0.0));
    lab.run(1);
    assert_close(lab.velocity(body), xy(0.0, 1.0), 1e-4);
    assert_near(lab.spin(body), 0.0, 1e-4);

    lab.world().despawn(ballast);
    lab.body(body).apply_impulse(xy(0.0, 8.0));
    lab.run(1);
    assert_near(lab.velocity(body).y, 5.0, 1e-3);
}

#[test]
fn a_collision_keeps_momentum() {
    let mut lab = Lab::weightless();
    let heavy = lab.spawn(Vector::ZERO, RigidBody::dynamic().mass(3.0), block(1.0, 1.0));
    let light = lab.spawn(xy(3.0, 0.6), RigidBody::dynamic().mass(1.0), ball(0.5));
    lab.throw(heavy, xy(4.0, 0.0));
    lab.run(60);
    assert!(lab.velocity(light).x > 1.0);
    assert_close(lab.velocity(heavy) * 3.0 + lab.velocity(light), xy(12.0, 0.0), 1e-3);
}

#[test]
fn a_kinematic_body_keeps_its_velocities_and_lifts_what_is_on_it() {
    let mut lab = Lab::new();
    let lift = lab.spawn(xy(0.0, -0.5), RigidBody::kinematic(), block(4.0, 1.0));
    let load = lab.dynamic(xy(0.0, 0.5), block(1.0, 1.0));
    let fan = lab.spawn(xy(20.0, 0.0), RigidBody::kinematic(), block(1.0, 1.0));
    lab.run(90);
    assert!(lab.body(load).is_asleep());
    lab.throw(lift, xy(0.0, 1.0));
    lab.world().insert(fan, AngularVelocity(about_z(0.5)));
    lab.run(120);
    assert_close(lab.at(lift), xy(0.0, 1.5), 1e-3);
    assert_near(lab.at(load).y, 2.5, 0.02);
    assert_near(lab.angle(fan), 1.0, 1e-3);
}

#[test]
fn every_shape_comes_to_rest_on_every_ground() {
    let lying = RigidCollider::capsule(0.5, 2.0).rotation(turn(std::f32::consts::FRAC_PI_2));
    let shapes = [ball(0.5), block(1.0, 1.0), lying, RigidCollider::convex(corners())];
    for ground in sheets().into_iter().chain([block(40.0, 2.0).offset(xy(0.0, -1.0))]) {
        let mut lab = Lab::new();
        lab.wall(Vector::ZERO, ground);
        let places = [-9.0, -3.0, 3.0, 9.0].into_iter().zip(shapes.clone());
        let bodies: Vec<_> = places.map(|(x, shape)| lab.dynamic(xy(x, 2.0), shape)).collect();
        lab.run(180);
        bodies.iter().for_each(|&body| assert_near(lab.at(body).y, 0.5, 0.01));
    }
}

#[test]
fn a_fast_body_stops_at_a_thin_wall_and_a_bullet_at_a_thin_moving_one() {
    for (target, shot) in [
        (RigidBody::fixed(), RigidBody::dynamic()),
        (RigidBody::dynamic().mass(1e6), RigidBody::dynamic().ccd()),
    ] {
        let mut lab = Lab::weightless();
        lab.spawn(xy(0.0, 12.3), target, block(10.0, 0.05));
        let shot = lab.spawn(Vector::ZERO, shot, ball(0.05));
        lab.throw(shot, xy(0.0, 300.0));
        lab.run(10);
        assert_near(lab.at(shot).y, 12.2, 0.1);
    }
}

#[test]
fn a_wheel_turns_faster_than_a_box_may() {
    let mut lab = Lab::weightless();
    let [wheel, lid] = [(0.0, ball(0.3)), (5.0, block(1.0, 1.0))].map(|(x, shape)| {
        let body = lab.dynamic(xy(x, 0.0), shape);
        lab.world().insert(body, AngularVelocity(about_z(200.0)));
        body
    });
    lab.run(5);
    assert_near(lab.spin(wheel), 200.0, 0.01);
    assert_near(lab.spin(lid), 60.0 * std::f32::consts::FRAC_PI_4, 0.01);
}
