//! Bodies that nothing stops: paddles, lifts and pushers.

use engine_core::{Position, Vec2, Velocity, vec2};
use engine_physics::{Body, Collider};

use crate::lab::{BALL, BOX, ensure, for_seeds};
use crate::{Lab, assert_close, assert_near};

const PLATFORM: Collider = Collider::rect(vec2(400.0, 16.0));

#[test]
fn a_kinematic_body_moves_by_exactly_its_velocity_whatever_is_in_its_way() {
    let mut lab = Lab::new();
    let velocity = vec2(133.3, 0.7);
    let body = Body::kinematic().damping(5.0).mass(1e-3);
    let door = lab.body(vec2(0.1, 0.2), velocity, body, BOX);
    lab.fixed(vec2(40.0, 0.0), BOX);
    lab.kinematic(vec2(120.0, 0.0), -velocity, BOX);
    let boulder = Body::dynamic().mass(1e12).gravity_scale(0.0);
    let boulder = lab.body(vec2(100.0, 0.0), Vec2::ZERO, boulder, BALL.layer(2).mask(2));
    *lab.edit(door) = BOX.layer(3);
    for _ in 0..120 {
        let expected = lab.at(door) + velocity * (1.0 / 60.0);
        lab.run(1);
        assert_eq!((lab.at(door), lab.velocity(door)), (expected, velocity));
        assert!(lab.contacts(door).iter().all(|contact| contact.other == boulder));
    }
    assert_near(lab.at(boulder).x, lab.at(door).x + 16.0, 0.05);
}

#[test]
fn a_kinematic_body_needs_neither_a_velocity_nor_a_collider() {
    let mut lab = Lab::new();
    let shelf = lab.world().spawn((Position(vec2(0.0, 16.0)), Body::kinematic(), PLATFORM));
    let mover = (Position(Vec2::ZERO), Velocity(vec2(60.0, 0.0)), Body::kinematic());
    let mover = lab.world().spawn(mover);
    let block = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX);
    lab.run(60);
    assert_eq!(lab.at(shelf), vec2(0.0, 16.0));
    assert_close(lab.at(mover), vec2(60.0, 0.0), 0.001);
    assert_close(lab.at(block), Vec2::ZERO, 0.01);
}

#[test]
fn a_paddle_adds_its_own_speed_to_a_bounce() {
    let cases = [(1.0, 200.0, -300.0), (0.5, 200.0, -300.0), (1.0, -100.0, -400.0)];
    let more = [(0.0, 200.0, -300.0), (1.0, 300.0, 0.0), (1.0, 30_000.0, 0.0)];
    for (restitution, swing, incoming) in cases.into_iter().chain(more) {
        let mut lab = Lab::weightless();
        lab.kinematic(Vec2::ZERO, vec2(swing, 0.0), BOX.restitution(1.0));
        let ball = lab.dynamic(vec2(53.0, 0.0), vec2(incoming, 0.0), BALL.restitution(restitution));
        lab.run(15);
        // In the paddle's frame it is a bounce off a wall, 37 px away.
        let (hit, outgoing) = (37.0 / (swing - incoming), swing + restitution * (swing - incoming));
        assert_close(lab.velocity(ball), vec2(outgoing, 0.0), 1e-4 * outgoing);
        let end = 53.0 + incoming * hit + outgoing * (0.25 - hit);
        assert_close(lab.at(ball), vec2(end, 0.0), 0.05 + 1e-4 * end);
    }
}

#[test]
fn a_rising_one_way_platform_catches_a_falling_body() {
    for shape in [BOX, BALL] {
        let mut lab = Lab::new();
        let body = lab.dynamic(vec2(0.0, 99.0 - 8.0), vec2(0.0, 120.0), shape);
        let lift = lab.kinematic(vec2(0.0, 101.0 + 8.0), vec2(0.0, -240.0), PLATFORM.one_way());
        lab.run(1);
        assert_eq!(lab.touch(body, lift).unwrap().normal, Vec2::NEG_Y);
        assert_near(lab.at(body).y + 8.0, 97.0, 0.05);
    }
}

/// It cannot follow the turn at the top, where the platform drops away at 600 px/s.
#[test]
fn a_rider_keeps_its_place_down_and_up_again_in_either_spawn_order() {
    for (rider_first, one_way) in [(true, false), (false, false), (true, true), (false, true)] {
        let (mut lab, velocity) = (Lab::new(), vec2(3.0, 5.0) * 60.0);
        let mut ids = [(); 2].map(|()| lab.world().spawn((Velocity(velocity),)));
        ids.rotate_left(rider_first.into());
        let ([lift, rider], deck) = (ids, if one_way { PLATFORM.one_way() } else { PLATFORM });
        let deck = (Position(vec2(0.0, 16.0)), Body::kinematic(), deck.friction(1.0));
        lab.world().insert_all(lift, deck);
        lab.world().insert_all(rider, (Position(Vec2::ZERO), Body::dynamic(), BOX.friction(1.0)));
        for tick in 0..120 {
            if tick == 60 {
                lab.edit::<Velocity>(lift).0 = -velocity;
            }
            lab.run(1);
            assert_eq!(lab.touch(rider, lift).unwrap().normal, Vec2::NEG_Y, "in tick {tick}");
            // The turn is a blow of 600 px/s, whose friction can take all 360 px/s of the slip.
            let tolerance = if tick < 60 { 0.01 } else { 0.1 };
            assert_close(lab.at(rider) - lab.at(lift), vec2(0.0, -16.0), tolerance);
        }
    }
}

#[test]
fn a_platform_that_starts_sideways_drags_its_rider_up_to_speed() {
    let mut lab = Lab::new();
    let belt = lab.kinematic(vec2(0.0, 16.0), vec2(180.0, 0.0), PLATFORM.friction(0.5));
    let rider = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX.friction(0.5));
    lab.run(180);
    assert_close(lab.velocity(rider), vec2(180.0, 0.0), 0.01);
    // It slips back by v² / 2μg, less half a substep at that speed.
    assert_close(lab.at(rider) - lab.at(belt), vec2(-54.0, -16.0), 0.5);
}

#[test]
fn a_lift_that_stops_throws_its_rider_as_high_as_its_speed_carries() {
    let mut lab = Lab::new();
    let lift = lab.kinematic(vec2(0.0, 16.0), vec2(0.0, -300.0), PLATFORM);
    let rider = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX);
    lab.run(60);
    lab.edit::<Velocity>(lift).0 = Vec2::ZERO;
    lab.run(30);
    assert_near(lab.at(rider).y, -300.0 - 75.0, 0.7);
}

#[test]
fn a_push_from_the_side_in_mid_air_leaves_the_fall_alone() {
    let mut lab = Lab::new();
    let wall = Collider::rect(vec2(16.0, 2000.0));
    lab.kinematic(vec2(-30.0, 0.0), vec2(180.0, 300.0), wall);
    let block = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX);
    lab.run(60);
    assert_close(lab.velocity(block), vec2(180.0, 600.0), 0.02);
    assert_near(lab.at(block).x, 166.0, 0.05);
}

#[test]
fn a_pusher_shoves_a_row_of_boxes_without_entering_it() {
    let mut lab = Lab::new();
    lab.fixed(vec2(0.0, 16.0), Collider::rect(vec2(4000.0, 16.0)).friction(0.5));
    let pusher = lab.kinematic(vec2(-20.0, 0.0), vec2(240.0, 0.0), BOX);
    let row = [0.0, 20.0, 40.0, 60.0].map(|x| lab.dynamic(vec2(x, 0.0), Vec2::ZERO, BOX));
    lab.run(120);
    for (block, place) in row.into_iter().zip([16.0, 32.0, 48.0, 64.0]) {
        assert_close(lab.at(block) - lab.at(pusher), vec2(place, 0.0), 0.1);
    }
}

#[test]
fn a_press_does_not_drive_a_body_through_the_floor() {
    for shape in [BOX, BALL] {
        let mut lab = Lab::new();
        lab.fixed(vec2(0.0, 8.5), Collider::rect(vec2(400.0, 1.0)));
        let press = lab.kinematic(vec2(0.0, -30.0), vec2(0.0, 60.0), PLATFORM);
        let victim = lab.dynamic(Vec2::ZERO, Vec2::ZERO, shape);
        // Down until 4 px are left, and away again.
        lab.run(26);
        lab.edit::<Velocity>(press).0 = vec2(0.0, -60.0);
        lab.run(120);
        assert_close(lab.at(victim), Vec2::ZERO, 0.05);
    }
}

#[test]
fn a_row_of_crates_keeps_its_order_before_a_fast_plough() {
    for_seeds(150, |rng| {
        let (mut lab, side) = (Lab::new(), *rng.pick(&[8.0, 16.0, 32.0]).unwrap());
        lab.fixed(vec2(0.0, side / 2.0 + 20.0), Collider::rect(vec2(40_000.0, 40.0)));
        let (shape, gap) =
            (Collider::rect(Vec2::splat(side)), *rng.pick(&[0.0, 1.0, 4.0]).unwrap());
        let place = |n| lab.dynamic(vec2(n as f32 * (side + gap), 0.0), Vec2::ZERO, shape);
        let mut row = Vec::from_iter((0..rng.range(2..13)).map(place));
        let (speed, asleep) = (rng.range(300.0..1200.0), rng.chance(0.5));
        if asleep {
            lab.lull(&row);
        }
        let (from, blade) = (rng.range(-60.0..-40.0), Collider::rect(vec2(20.0, side)));
        row.insert(0, lab.kinematic(vec2(from, 0.0), vec2(speed, 0.0), blade));
        for tick in 0..40 {
            lab.run(1);
            let places = Vec::from_iter(row.iter().map(|&it| lab.at(it)));
            ensure!(
                places.is_sorted_by(|a, b| a.x < b.x) && places.iter().all(|at| at.y.abs() < 1.0),
                "{side} px, {gap} apart, {speed} px/s, asleep: {asleep}, tick {tick}: {places:.1?}"
            );
        }
        Ok(())
    });
}
