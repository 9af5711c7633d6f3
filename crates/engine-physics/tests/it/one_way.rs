//! Platforms that are solid only to what comes down on them. Each top is at y = 100.

use engine_core::{Entity, Position, Vec2, Velocity, vec2};
use engine_physics::{Collider, Gravity, Terrain, TileGrid};

use crate::lab::{BALL, BOX, chain, tiles};
use crate::{Lab, assert_close, assert_near};

/// Over a floor at y = 130, each kind of platform from x = -32 to 32 with each shape. Those that
/// have joints have one at x = 0.
fn each_platform(check: impl Fn(Lab, Collider)) {
    let top = vec2(0.0, 100.0);
    for (kind, shape) in (0..6).flat_map(|kind| [(kind, BOX), (kind, BALL)]) {
        let (mut lab, end) = (Lab::listening(vec2(0.0, 600.0)), vec2(32.0, 0.0));
        lab.fixed(vec2(0.0, 140.0), Collider::rect(vec2(1000.0, 20.0)));
        let board = |width| Collider::rect(vec2(width, 8.0)).one_way();
        match kind {
            0 => _ = lab.fixed(vec2(0.0, 104.0), board(64.0)),
            1 => _ = [-16.0, 16.0].map(|x| lab.fixed(vec2(x, 104.0), board(32.0))),
            2 => _ = lab.terrain(top, Terrain::segment(end, -end).one_way()),
            3 => _ = lab.terrain(top, chain(&[-end, Vec2::ZERO, end]).one_way()),
            4 => _ = lab.terrain(top - end, tiles(8.0, 8, 1, |_, _| true).one_way()),
            _ => {
                let grid = TileGrid::from_rows(Vec2::splat(16.0), ["----"]).unwrap();
                lab.terrain(top - end, Terrain::tiles(grid));
            }
        }
        println!("platform {kind} and {shape:?}");
        check(lab, shape);
    }
}

fn feet(lab: &Lab, body: Entity) -> f32 {
    lab.at(body).y + 8.0
}

/// The speed that lifts by `height`, with what gravity takes in half a substep added.
fn take_off(height: f32) -> Vec2 {
    vec2(0.0, -(1200.0 * height).sqrt() - 1.25)
}

#[test]
fn feet_that_peak_below_the_top_fall_back_and_those_that_peak_above_it_land() {
    for (peak, rest) in [(102.0, 130.0), (99.0, 100.0)] {
        each_platform(|mut lab, shape| {
            let jumper = lab.dynamic(vec2(0.0, 122.0), take_off(130.0 - peak), shape);
            let mut highest = f32::MAX;
            for _ in 0..60 {
                lab.run(1);
                highest = highest.min(feet(&lab, jumper));
            }
            assert_near(highest, peak, 0.05);
            assert_close(lab.at(jumper), vec2(0.0, rest - 8.0), 0.01);
        });
    }
}

#[test]
fn from_the_side_and_from_below_it_is_passed_through_with_no_contact() {
    for (from, velocity) in [((-60.0, 94.0), (200.0, 0.0)), ((60.0, 104.0), (-9e3, 0.0))]
        .into_iter()
        .chain([((0.0, 120.0), (0.0, -9e3)), ((-50.0, 120.0), (100.0, -60.0))])
    {
        each_platform(|mut lab, shape| {
            lab.world().resource_mut::<Gravity>().0 = Vec2::ZERO;
            let body = lab.dynamic(from.into(), velocity.into(), shape);
            assert_eq!(lab.news(60), []);
            assert_eq!(lab.velocity(body), velocity.into());
        });
    }
}

#[test]
fn a_hundred_jumps_onto_a_joint_give_a_hundred_landings() {
    each_platform(|mut lab, shape| {
        let jumper = lab.dynamic(Vec2::ZERO, Vec2::ZERO, shape);
        for jump in 0..100 {
            // From inside the platform, and each a little higher than the last.
            lab.edit::<Position>(jumper).0 = vec2(0.0, 98.0);
            lab.edit::<Velocity>(jumper).0 = take_off(7.0 + jump as f32 * 0.13);
            let (mut grounded, mut landings) = (false, 0);
            for _ in 0..32 {
                lab.run(1);
                let was_grounded =
                    std::mem::replace(&mut grounded, !lab.contacts(jumper).is_empty());
                landings += u32::from(grounded && !was_grounded);
            }
            assert_eq!(landings, 1, "jump {jump}");
            assert_close(lab.at(jumper), vec2(0.0, 92.0), 0.01);
        }
    });
}

#[test]
fn it_stops_a_fall_at_any_speed() {
    for speed in [1e3, 1e5, 1e9] {
        each_platform(|mut lab, shape| {
            let body = lab.dynamic(vec2(3.0, -50.0), vec2(0.0, speed), shape);
            lab.run(20);
            assert_close(lab.at(body), vec2(3.0, 92.0), 0.05);
        });
    }
}

#[test]
fn it_carries_a_stack_and_a_blow_and_holds_them_when_they_wake() {
    each_platform(|mut lab, shape| {
        let lowest = lab.dynamic(vec2(0.0, 92.0), Vec2::ZERO, shape);
        let stack = lab.stack(vec2(0.0, 84.0), 12);
        lab.lull(&stack);
        lab.dynamic(vec2(0.0, -200.0), vec2(0.0, 2000.0), Collider::rect(Vec2::splat(40.0)));
        lab.run(120);
        assert_near(feet(&lab, lowest), 100.0, 0.5);
    });
}

#[test]
fn a_body_slides_along_it_and_off_its_end() {
    each_platform(|mut lab, shape| {
        let slider = lab.dynamic(vec2(-30.0, 92.0), vec2(120.0, 0.0), shape);
        lab.run(30);
        assert_close(lab.at(slider), vec2(30.0, 92.0), 0.01);
        lab.run(60);
        assert_near(feet(&lab, slider), 130.0, 0.01);
    });
}

#[test]
fn a_body_that_bounces_up_through_it_within_a_tick_is_not_stopped() {
    each_platform(|mut lab, shape| {
        lab.fixed(vec2(0.0, 139.0), Collider::rect(vec2(100.0, 20.0)).restitution(1.0));
        let ball = lab.dynamic(vec2(0.0, 118.0), vec2(0.0, 6000.0), shape.restitution(1.0));
        lab.run(1);
        // 3 px down and 97 up.
        assert_near(lab.at(ball).y, 24.0, 0.2);
    });
}

#[test]
fn a_body_that_a_game_moves_down_into_it_drops_through() {
    each_platform(|mut lab, shape| {
        let body = lab.dynamic(vec2(0.0, 92.0), Vec2::ZERO, shape);
        lab.lull(&[body]);
        lab.edit::<Position>(body).y += 5.0;
        lab.run(30);
        assert_near(feet(&lab, body), 130.0, 0.01);
    });
}

#[test]
fn a_dynamic_body_is_never_one_way() {
    let mut lab = Lab::weightless();
    let block = lab.dynamic(Vec2::ZERO, Vec2::ZERO, BOX.one_way());
    lab.dynamic(vec2(0.0, 30.0), vec2(0.0, -200.0), BOX);
    lab.run(20);
    assert_close(lab.velocity(block), vec2(0.0, -100.0), 0.01);
}
