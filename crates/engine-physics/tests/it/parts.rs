//! Colliders that are offset, turned, or on the children of a body.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use engine_core::{Game, Offset, Phase, Position, Rotation, Scale, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider, Physics};

use crate::lab::{BALL, BOX};
use crate::{Lab, assert_close, assert_near};

#[test]
fn an_offset_moves_the_shape_and_not_the_entity() {
    let mut lab = Lab::new();
    let post = lab.fixed(Vec2::ZERO, BOX.offset(vec2(100.0, 50.0)));
    let ball = lab.dynamic(vec2(70.0, 0.0), Vec2::ZERO, BALL.offset(vec2(30.0, 10.0)));
    lab.run(60);
    assert_close(lab.at(ball), vec2(70.0, 24.0), 0.01);
    assert_close(lab.touch(ball, post).unwrap().point, vec2(100.0, 42.0), 0.01);
}

#[test]
fn a_turned_box_collides_as_its_bounds_and_its_offset_turns_with_it() {
    let plank = Collider::rect(vec2(40.0, 10.0));
    let cases = [
        (plank, FRAC_PI_2, 20.0),
        (plank, -FRAC_PI_4, 25.0 / SQRT_2),
        (plank.offset(vec2(30.0, 0.0)), FRAC_PI_2, 50.0),
        (BALL, 1.0, 8.0),
        (BALL.offset(vec2(30.0, 0.0)), -FRAC_PI_2, -22.0),
    ];
    for (shape, angle, height) in cases {
        let mut lab = Lab::new();
        lab.floor();
        let body = lab.dynamic(vec2(0.0, -60.0), Vec2::ZERO, shape);
        lab.world().insert_all(body, (Rotation(angle), Scale(Vec2::splat(3.0))));
        lab.run(60);
        assert_close(lab.at(body), vec2(0.0, -height), 0.01);
        assert_eq!(lab.edit::<Rotation>(body).0, angle);
    }
}

#[test]
fn a_body_stands_on_its_children_and_theirs_and_each_has_its_own_contact() {
    let mut lab = Lab::listening(vec2(0.0, 600.0));
    let floor = lab.floor();
    let table = lab.world().spawn((Position(vec2(0.0, -80.0)), Body::dynamic()));
    let left = lab.part(table, vec2(-20.0, 30.0), BOX);
    let hip = lab.world().spawn_child(table, (Offset::at(vec2(20.0, 0.0)).rotation(FRAC_PI_2),));
    let right = lab.part(hip, vec2(30.0, 0.0), BALL);
    assert_eq!(lab.headlines(28), [(true, (floor, left)), (true, (floor, right))]);
    assert_close(lab.at(table), vec2(0.0, -38.0), 0.02);
    assert_close(lab.at(right), vec2(20.0, -8.0), 0.02);
    let weight: f32 = lab.contacts(floor).iter().map(|contact| contact.impulse).sum();
    assert_near(weight / (BOX.area() + BALL.area()), 10.0, 0.2);
    lab.lull(&[table]);
    lab.world().despawn(floor);
    lab.run(6);
    assert_near(lab.velocity(table).y, 60.0, 0.1);
}

#[test]
fn the_mass_of_a_compound_is_the_area_of_its_solid_parts() {
    for (body, mass) in [(Body::dynamic(), 3.0 * 256.0), (Body::dynamic().mass(64.0), 64.0)] {
        let mut lab = Lab::weightless();
        let ship = lab.body(Vec2::ZERO, Vec2::ZERO, body, BOX);
        // They overlap, and do not push each other.
        _ = [vec2(4.0, 0.0), vec2(0.0, 40.0)].map(|offset| lab.part(ship, offset, BOX));
        lab.part(ship, Vec2::ZERO, Collider::circle(20.0).sensor().mask(0));
        let spare = lab.part(ship, vec2(0.0, -40.0), BOX);
        lab.world().disable(spare);
        let shot = lab.dynamic(vec2(-40.0, 40.0), vec2(400.0, 0.0), BOX);
        lab.run(20);
        let shared = vec2(400.0 * 256.0 / (256.0 + mass), 0.0);
        assert_close(lab.velocity(ship), shared, 0.05);
        assert_close(lab.velocity(shot), shared, 0.05);
    }
}

#[test]
fn each_part_has_its_own_surface_and_mask() {
    let mut lab = Lab::weightless();
    let wall = lab.world().spawn((Position(vec2(100.0, 0.0)), Body::fixed()));
    let parts = [BOX, BOX.restitution(1.0), BOX.mask(0)];
    let balls = [0, 1, 2].map(|n| {
        let y = n as f32 * 50.0;
        lab.part(wall, vec2(0.0, y), parts[n]);
        lab.dynamic(vec2(0.0, y), vec2(300.0, 0.0), BALL.restitution(1.0))
    });
    lab.run(25);
    for (ball, speed) in balls.into_iter().zip([0.0, -300.0, 300.0]) {
        assert_close(lab.velocity(ball), vec2(speed, 0.0), 0.01);
    }
}

#[test]
fn the_part_of_a_kinematic_body_hits_and_carries_with_its_speed() {
    let mut lab = Lab::new();
    let truck = (Position(Vec2::ZERO), Velocity(vec2(120.0, 0.0)), Body::kinematic());
    let truck = lab.world().spawn(truck);
    lab.part(truck, vec2(0.0, 8.0), Collider::rect(vec2(200.0, 16.0)).friction(1.0));
    lab.part(truck, vec2(200.0, 0.0), BOX.restitution(1.0));
    let load = lab.dynamic(vec2(0.0, -8.0), vec2(120.0, 0.0), BOX.friction(1.0));
    let afloat = Body::dynamic().gravity_scale(0.0);
    let ball = lab.body(vec2(250.0, 0.0), Vec2::ZERO, afloat, BALL.restitution(1.0));
    lab.run(60);
    assert_close(lab.at(load), vec2(120.0, -8.0), 0.02);
    assert_close(lab.velocity(ball), vec2(240.0, 0.0), 0.01);
}

#[test]
fn a_sensor_on_a_child_sweeps_with_its_body_and_does_not_sense_that_body() {
    for kind in [Body::dynamic(), Body::kinematic()] {
        let mut lab = Lab::listening(Vec2::ZERO);
        let hero = lab.body(Vec2::ZERO, vec2(6000.0, 0.0), kind, BOX);
        let sword = lab.part(hero, vec2(0.0, 20.0), Collider::rect(vec2(2.0, 40.0)).sensor());
        let foe = lab.fixed(vec2(150.0, 30.0), BALL);
        assert_eq!(lab.headlines(5), [(true, (sword, foe)), (false, (sword, foe))]);
    }
}

#[test]
fn parts_are_where_a_system_has_just_put_their_parent() {
    for kind in [Some(Body::fixed()), Some(Body::kinematic()), Some(Body::dynamic()), None] {
        #[derive(Clone)]
        struct Jumper;
        let game = Game::new("Jump").plugin(Physics::default().gravity(Vec2::ZERO));
        let mut lab = Lab::of(game.system(Phase::Update, |world, ctx| {
            if ctx.time.tick() == 90 {
                world.query::<&mut Position>().with::<Jumper>().for_each(|at| at.x = 500.0);
            }
        }));
        let parent = lab.world().spawn((Position(Vec2::ZERO), Jumper));
        kind.map(|kind| lab.world().insert(parent, kind));
        let eye = lab.part(parent, vec2(0.0, -50.0), BALL.sensor());
        let foot = lab.part(parent, vec2(0.0, 50.0), BOX);
        let [left, reached] = [0.0, 500.0].map(|x| lab.fixed(vec2(x, -50.0), BALL));
        let kicked = lab.dynamic(vec2(514.0, 50.0), Vec2::ZERO, BOX);
        lab.run(89);
        assert!(lab.touch(eye, left).is_some(), "{kind:?}");
        lab.run(1);
        assert!(lab.touch(eye, left).is_none() && lab.touch(eye, reached).is_some(), "{kind:?}");
        assert!(lab.touch(kicked, foot).is_some(), "{kind:?}");
    }
}

#[test]
fn a_child_with_a_body_of_its_own_or_no_offset_is_no_part() {
    let mut lab = Lab::new();
    let parent = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BALL);
    let loose = lab.part(parent, vec2(0.0, 40.0), BOX);
    lab.world().remove::<Offset>(loose);
    let free = (Offset::at(vec2(100.0, 0.0)), Body::dynamic(), BALL);
    let free = lab.world().spawn_child(parent, free);
    lab.run(60);
    assert_close(lab.at(parent), vec2(0.0, 24.0), 0.01);
    assert_close(lab.at(free), vec2(100.0, 300.0), 1.26);
}

#[test]
fn a_fast_compound_is_stopped_by_whichever_part_hits() {
    let mut lab = Lab::weightless();
    lab.fixed(vec2(300.5, 100.0), Collider::rect(vec2(1.0, 20.0)));
    let ship = lab.dynamic(Vec2::ZERO, vec2(1e6, 0.0), BALL);
    lab.part(ship, vec2(-50.0, 100.0), BALL);
    lab.run(2);
    assert_close(lab.at(ship), vec2(342.0, 0.0), 0.05);
}

#[test]
fn a_sleeping_body_falls_when_the_part_that_it_stands_on_goes() {
    let mut lab = Lab::new();
    lab.floor();
    let stool = lab.dynamic(vec2(0.0, -38.0), Vec2::ZERO, BOX);
    let leg = lab.part(stool, vec2(0.0, 30.0), BOX);
    lab.lull(&[stool]);
    lab.world().despawn(leg);
    lab.run(30);
    assert_close(lab.at(stool), vec2(0.0, -8.0), 0.02);
}
