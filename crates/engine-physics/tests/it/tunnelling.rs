//! However fast they go, bodies do not pass through each other.

use engine_core::{Vec2, vec2};
use engine_physics::{Body, Collider};

use crate::lab::{any_scale, any_shape, ensure, for_seeds};
use crate::{Lab, assert_close, assert_near};

const BULLET: Collider = Collider::circle(2.0);

#[test]
fn two_bullets_hit_once_and_part_way_into_the_tick() {
    for restitution in [0.0, 1.0] {
        let (mut lab, shape) = (Lab::listening(Vec2::ZERO), BULLET.restitution(restitution));
        let [left, right] = [-1.0, 1.0]
            .map(|side| lab.dynamic(Vec2::X * 20.0 * side, Vec2::X * -3000.0 * side, shape));
        let [hit] = lab.news(1)[..] else { panic!("not one event") };
        assert_eq!((hit.began, hit.pair()), (true, (left, right)));
        assert_near(hit.time, 0.36, 1e-4);
        assert_close(lab.touch(left, right).unwrap().point, Vec2::ZERO, 0.01);
        // 36 px close at 100 px a tick, which leaves 0.64 of the tick in which to fly back.
        let end = vec2(2.0 + restitution * 0.64 * 50.0, 0.0);
        assert_close(lab.at(right), end, 0.01);
        assert_close(lab.at(left), -end, 0.01);
        assert!(lab.news(10).iter().all(|it| !it.began));
    }
}

#[test]
fn a_bullet_turns_round_where_it_touches_a_thin_wall() {
    let mut lab = Lab::weightless();
    let wall = lab.fixed(vec2(30.5, 0.0), Collider::rect(vec2(1.0, 100.0)).restitution(1.0));
    let bullet = lab.dynamic(Vec2::ZERO, vec2(3000.0, 0.0), BULLET.restitution(1.0));
    lab.run(1);
    assert_close(lab.touch(bullet, wall).unwrap().point, vec2(30.0, 0.0), 0.01);
    // 28 px there, and the other 22 back.
    assert_close(lab.at(bullet), vec2(6.0, 0.0), 0.01);
}

#[test]
fn two_bodies_whose_paths_cross_hit_only_if_they_are_there_together() {
    for_seeds(400, |rng| {
        let (mut lab, together) = (Lab::weightless(), rng.chance(0.7));
        let (speed, way) = (any_scale(rng, 6e3, 1e7), rng.direction());
        let across = way.rotate(Vec2::from_angle(rng.range(1.0..if together { 5.2 } else { 2.1 })))
            * rng.range(0.5..1.0);
        let (when, late) = (rng.range(0.3..0.9) / 60.0, if together { 0.0 } else { 40.0 / speed });
        let [a, b] = [(way, when), (across, when + late)].map(|(way, when)| {
            let shape = any_shape(rng, 2.0).restitution(rng.unit().round());
            lab.dynamic(-way * speed * when, way * speed, shape)
        });
        lab.run(1);
        let changed = lab.velocity(a) != way * speed;
        ensure!(lab.touch(a, b).is_some() == together, "at {speed} px/s the contact is wrong");
        ensure!(changed == together, "at {speed} px/s the first has {}", lab.velocity(a));
        Ok(())
    });
}

#[test]
fn a_ricochet_hits_the_body_that_rests_in_its_way() {
    for_seeds(200, |rng| {
        let (mut lab, shape) = (Lab::weightless(), BULLET.restitution(1.0));
        let (speed, asleep) = (any_scale(rng, 6e3, 1e7), rng.chance(0.5));
        lab.fixed(vec2(22.5, 0.0), Collider::rect(vec2(1.0, 400.0)).restitution(1.0));
        // In the mirror of the wall it lies straight ahead.
        let target = lab.dynamic(vec2(-20.0, 45.0), Vec2::ZERO, shape);
        if asleep {
            lab.lull(&[target]);
        }
        let bullet = lab.dynamic(Vec2::ZERO, vec2(0.8, 0.6) * speed, shape);
        // A second collision within a tick may be left for the next.
        lab.run(2);
        let (given, kept) = (lab.velocity(target) / speed, lab.velocity(bullet) / speed);
        ensure!(
            given.distance(vec2(-0.8, 0.6)) < 0.02 && kept.length() < 0.02,
            "of {speed} px/s it gave {given} and kept {kept}; asleep: {asleep}"
        );
        Ok(())
    });
}

#[test]
fn a_blow_runs_down_a_row_of_balls() {
    let (mut lab, shape) = (Lab::weightless(), BULLET.restitution(1.0));
    let row = [10.0, 20.0, 30.0, 40.0].map(|x| lab.dynamic(vec2(x, 0.0), Vec2::ZERO, shape));
    let cue = lab.dynamic(Vec2::ZERO, vec2(6000.0, 0.0), shape);
    lab.run(4);
    // Each goes 6 px and hands all its speed on.
    for (ball, x) in [cue].into_iter().chain(row).zip([6.0, 16.0, 26.0, 36.0]) {
        assert_near(lab.at(ball).x, x, 0.05);
    }
    assert_close(lab.velocity(row[3]), vec2(6000.0, 0.0), 0.01);
}

#[test]
fn beads_on_a_line_keep_their_order() {
    for_seeds(400, |rng| {
        let mut lab = Lab::weightless();
        let (speed, spread) = (any_scale(rng, 1e3, 1e6), *rng.pick(&[1.0, 10.0, 1e3]).unwrap());
        let (count, restitution) = (rng.range(2..7), *rng.pick(&[0.0, 0.5, 1.0]).unwrap());
        let shape = Collider::rect(vec2(4.0, 40.0)).restitution(restitution);
        if rng.chance(0.5) {
            _ = [-20.0, 20.0 * count as f32].map(|x| lab.fixed(vec2(x, 0.0), shape));
        }
        let beads = Vec::from_iter((0..count).map(|n| {
            let velocity = Vec2::X * speed * rng.range(-1.0..1.0) * rng.unit().round();
            let body = Body::dynamic().mass(any_scale(rng, 1.0, spread));
            lab.body(vec2(20.0 * n as f32, 0.0), velocity, body, shape)
        }));
        for tick in 1..=10 {
            lab.run(1);
            let places = Vec::from_iter(beads.iter().map(|&bead| lab.at(bead)));
            ensure!(
                places.is_sorted_by(|a, b| a.x < b.x) && places.iter().all(|at| at.y == 0.0),
                "{speed} px/s, masses to {spread}, e {restitution}, tick {tick}: {places:?}"
            );
        }
        Ok(())
    });
}

#[test]
fn a_convoy_piles_up_behind_a_wall() {
    let mut lab = Lab::weightless();
    lab.fixed(vec2(102.5, 0.0), Collider::rect(vec2(1.0, 100.0)));
    let convoy = [0.0, 20.0, 40.0].map(|x| lab.dynamic(vec2(x, 0.0), vec2(9000.0, 0.0), BULLET));
    lab.run(1);
    for (bullet, x) in convoy.into_iter().zip([92.0, 96.0, 100.0]) {
        assert_near(lab.at(bullet).x, x, 0.05);
    }
}

#[test]
fn a_body_that_is_deep_in_another_is_not_knocked_through_it() {
    let (mut lab, shape) = (Lab::weightless(), Collider::rect(vec2(4.0, 40.0)).restitution(1.0));
    _ = [-20.0, 60.0].map(|x| lab.fixed(vec2(x, 0.0), shape));
    let beads = [(32.0, 3000.0), (36.0, 0.0), (38.0, -3000.0)];
    let beads = beads.map(|(x, speed)| lab.dynamic(vec2(x, 0.0), vec2(speed, 0.0), shape));
    for _ in 0..10 {
        lab.run(1);
        let places = beads.map(|bead| lab.at(bead).x);
        assert!(places.is_sorted(), "{places:?}");
    }
}

#[test]
fn a_fast_kinematic_blade_sweeps_up_what_is_in_its_way() {
    for_seeds(100, |rng| {
        let (mut lab, speed) = (Lab::weightless(), any_scale(rng, 3e3, 1e6));
        let place = |n| lab.dynamic(vec2(20.0, n as f32 * 10.0), Vec2::ZERO, any_shape(rng, 2.0));
        let dust = Vec::from_iter((-3..4).map(place));
        if rng.chance(0.5) {
            lab.lull(&dust);
        }
        let blade = lab.kinematic(Vec2::ZERO, Vec2::X * speed, Collider::rect(vec2(1.0, 100.0)));
        lab.run(3);
        let lead = Vec::from_iter(dust.iter().map(|&it| lab.at(it).x - lab.at(blade).x));
        ensure!(lead.iter().all(|lead| (1.0..3.0).contains(lead)), "at {speed} px/s: {lead:?}");
        Ok(())
    });
}

#[test]
fn a_slow_ball_that_bounces_back_meets_the_bullet_that_would_have_fallen_short() {
    let (mut lab, ball) = (Lab::weightless(), Collider::circle(10.0).restitution(1.0));
    lab.fixed(vec2(15.1, 0.0), Collider::rect(vec2(10.0, 100.0)).restitution(1.0));
    let ball = lab.dynamic(Vec2::ZERO, vec2(590.0, 0.0), ball);
    // It is bound for x = -3, and with no wall the ball's back would be at -0.2 by then.
    let bullet = lab.dynamic(vec2(-100.0, 0.0), vec2(97.0 * 60.0, 0.0), BULLET);
    lab.run(1);
    assert_near(lab.at(ball).x - lab.at(bullet).x, 12.0, 0.05);
}
