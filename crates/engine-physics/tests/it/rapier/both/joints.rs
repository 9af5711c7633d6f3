//! Joints against their closed forms.

use std::f32::consts::TAU;

use engine_core::{AssetTable, Load, math};

use super::*;

/// The seconds from one upward crossing of zero to the next.
fn period(lab: &mut Lab, measure: impl Fn(&Lab) -> f32) -> f32 {
    let (mut crossings, mut before) = (Vec::new(), measure(lab));
    for tick in 0..600 {
        lab.run(1);
        let now = measure(lab);
        if before < 0.0 && now >= 0.0 {
            crossings.push((tick as f32 + before / (before - now)) / 60.0);
        }
        before = now;
    }
    crossings[1] - crossings[0]
}

#[test]
fn a_pendulum_on_a_hinge_or_a_rope_has_the_period_of_its_length() {
    let start = xy(math::sin(0.1), -math::cos(0.1)) * 2.0;
    for is_rope in [false, true] {
        let mut lab = Lab::new();
        let pivot = lab.pin(Vector::ZERO);
        let bob = lab.spawn(start, RigidBody::dynamic().never_sleeps(), ball(0.05));
        let rod = hinge(pivot, bob).anchors(Vector::ZERO, -start);
        lab.join(if is_rope { Joint::rope(pivot, bob, 2.0) } else { rod });
        assert_near(period(&mut lab, |lab| lab.at(bob).x), TAU * 0.2_f32.sqrt(), 0.01);
        assert_near(lab.at(bob).length(), 2.0, 0.005);
    }
}

#[test]
fn a_spring_swings_with_the_period_of_its_stiffness_and_sags_by_the_weight() {
    let mut lab = Lab::new();
    let hook = lab.pin(Vector::ZERO);
    let bob = lab.spawn(xy(0.0, -3.0), RigidBody::dynamic().mass(2.0).never_sleeps(), ball(0.1));
    let spring = lab.join(Joint::spring(hook, bob, 3.0, 50.0, 0.0));
    assert_near(period(&mut lab, |lab| lab.at(bob).y + 3.4), TAU * 0.2, 0.01);
    lab.world().insert(spring, Joint::spring(hook, bob, 3.0, 50.0, 20.0));
    lab.run(180);
    assert_near(lab.at(bob).y, -3.4, 0.01);
}

#[test]
fn a_hinge_stops_at_its_limit_counted_from_its_rotation() {
    let mut lab = Lab::new();
    let (post, arm) = (lab.pin(Vector::ZERO), lab.dynamic(xy(1.0, 0.0), block(2.0, 0.2)));
    let joint = hinge(post, arm).anchors(Vector::ZERO, xy(-1.0, 0.0));
    lab.join(joint.rotation(turn(-0.2)).limits(-0.5, 0.3));
    lab.run(120);
    assert_near(lab.angle(arm), -0.7, 0.01);
}

#[test]
fn a_weld_holds_a_body_at_its_anchor_and_rotation() {
    let mut lab = Lab::new();
    let (post, sign) = (lab.pin(Vector::ZERO), lab.dynamic(xy(2.0, 0.0), block(1.0, 1.0)));
    lab.join(Joint::fixed(post, sign).anchors(xy(2.0, 1.0), Vector::ZERO).rotation(turn(0.5)));
    lab.run(60);
    assert_close(lab.at(sign), xy(2.0, 1.0), 0.01);
    assert_near(lab.angle(sign), 0.5, 0.01);
}

#[test]
fn a_body_slides_down_a_rail_to_its_limit() {
    let mut lab = Lab::new();
    let (rail, bead) = (lab.pin(Vector::ZERO), lab.dynamic(Vector::ZERO, ball(0.2)));
    lab.join(Joint::prismatic(rail, bead, xy(4.0, -3.0)).limits(0.0, 5.0));
    lab.run(60);
    assert_close(lab.velocity(bead), xy(0.8, -0.6) * 6.0, 0.02);
    lab.run(60);
    assert_close(lab.at(bead), xy(4.0, -3.0), 0.01);
}

#[test]
fn a_motor_speeds_a_wheel_up_with_its_torque_until_it_has_its_speed() {
    let mut lab = Lab::weightless();
    let axle = lab.pin(Vector::ZERO);
    let wheel = lab.spawn(Vector::ZERO, RigidBody::dynamic().mass(10.0), ball(1.0));
    lab.join(hinge(axle, wheel).motor(6.0, 40.0 * ROUND_INERTIA));
    lab.run(60);
    assert_near(lab.spin(wheel), 4.0, 0.02);
    lab.run(60);
    assert_near(lab.spin(wheel), 6.0, 0.01);
}

#[test]
fn a_servo_brings_a_sleeping_body_to_each_new_target() {
    let mut lab = Lab::weightless();
    let (rail, door) = (lab.pin(Vector::ZERO), lab.dynamic(Vector::ZERO, block(1.0, 1.0)));
    for target in [2.0, -1.0] {
        lab.world().insert(door, Joint::prismatic(rail, door, Vector::Y).servo(target, 2.0, 1e4));
        lab.run(120);
        assert_close(lab.at(door), xy(0.0, target), 0.01);
        assert!(lab.body(door).is_asleep());
    }
}

#[test]
fn joined_bodies_pass_through_each_other_unless_the_joint_is_colliding() {
    for (colliding, height) in [(false, -6.0), (true, 0.5)] {
        let mut lab = Lab::new();
        let shelf = lab.spawn(xy(0.0, -1.0), RigidBody::fixed(), block(9.0, 2.0));
        let bob = lab.dynamic(xy(0.0, 2.0), ball(0.5));
        let rope = Joint::rope(shelf, bob, 5.0);
        lab.join(if colliding { rope.colliding() } else { rope });
        lab.run(240);
        assert_near(lab.at(bob).y, height, 0.02);
    }
}

#[test]
fn a_joint_lets_go_while_it_is_disabled_and_outlasts_its_bodys_disabling() {
    let mut lab = Lab::new();
    let (hook, bob) = (lab.pin(Vector::ZERO), lab.dynamic(xy(0.0, -1.0), ball(0.1)));
    let rope = lab.join(Joint::rope(hook, bob, 1.0));
    lab.run(5);
    lab.world().disable(bob);
    lab.run(5);
    lab.world().enable(bob);
    lab.run(90);
    assert_near(lab.at(bob).y, -1.0, 0.01);
    assert!(lab.body(bob).is_asleep());
    lab.world().disable(rope);
    lab.run(60);
    assert_near(lab.at(bob).y, -6.0, 0.05);
    assert_eq!(lab.faults(), [""; 0]);
}

#[test]
fn a_grafted_subtree_is_joined_to_its_own_bodies() {
    let mut lab = Lab::new();
    let root = lab.world().spawn(());
    let hook = lab.world().spawn_child(root, (Position(Vector::ZERO), RigidBody::fixed()));
    let bob = lab.world().spawn_child(root, (Position(xy(0.0, -1.0)), RigidBody::dynamic()));
    lab.world().insert(bob, Joint::rope(hook, bob, 2.0));
    lab.run(3);
    let mut assets = AssetTable::default();
    let record = lab.world().extract(root, &assets).unwrap();
    lab.world().despawn(root);
    let copy = lab.world().graft(&record, &mut assets, &Load::strict()).unwrap().root().unwrap();
    lab.run(120);
    let bob = lab.world().children(copy).last().unwrap();
    assert_near(lab.at(bob).y, -2.0, 0.01);
    assert_eq!(lab.faults(), [""; 0]);
}
