//! Turning, and the cases in which there is no direction to turn to.

use std::f32::consts::{FRAC_PI_2, PI};

use engine_ai::*;
use engine_core::*;

const FAR_BELOW: Vec2 = vec2(0.0, 1e7);

pub(crate) fn game() -> Game {
    Game::new("Chase").plugin(Ai::default()).system(Phase::Physics, |world, ctx| {
        let dt = ctx.time.dt();
        world.query::<(&mut Position, &Velocity)>().for_each(|(at, speed)| at.0 += speed.0 * dt);
    })
}

/// A steerer at the origin.
pub(crate) fn stage(game: Game, more: impl Bundle) -> (Harness, Entity) {
    let mut test = Harness::new(game);
    let entity = test.world_mut().spawn((Position::default(),));
    test.world_mut().insert_all(entity, more);
    (test, entity)
}

fn heading(test: &Harness, entity: Entity) -> f32 {
    test.world().get::<Rotation>(entity).unwrap().0
}

fn velocity(test: &Harness, entity: Entity) -> Vec2 {
    test.world().get::<Velocity>(entity).unwrap().0
}

#[track_caller]
fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 1e-4, "{found} is not {wanted}");
}

#[test]
fn the_turn_rate_is_radians_a_second_at_any_tick_rate() {
    for rate in [20, 60, 240] {
        let steering = Steering::new(100.0, 1.2).toward(FAR_BELOW);
        let (mut test, it) = stage(game().tick_rate(rate), (steering, Rotation(0.0)));
        test.run(rate.into());
        assert_near(heading(&test, it), 1.2);
        assert_near(velocity(&test, it).length(), 100.0);
    }
}

#[test]
fn it_stops_turning_when_it_faces_the_target() {
    let (mut test, it) = stage(game(), (Steering::new(0.0, 5.0).toward(FAR_BELOW), Rotation(0.0)));
    test.run(60);
    assert_eq!(heading(&test, it), FRAC_PI_2);
}

#[test]
fn it_turns_the_short_way_across_the_half_turn() {
    let up_left = Vec2::from_angle(-3.0);
    assert_near(turn_toward(3.0, up_left, 1.0, 0.2), 3.2 - 2.0 * PI);
    assert_near(turn_toward(-3.0, up_left * vec2(1.0, -1.0), 1.0, 0.1), -3.1);
    assert_near(turn_toward(6.0 * PI + 1.0, Vec2::X, 1.0, 0.25), 0.75);
}

#[test]
fn what_is_exactly_behind_is_turned_to_clockwise() {
    for behind in [vec2(-5.0, 0.0), vec2(-5.0, -0.0)] {
        assert_eq!(turn_toward(0.0, behind, 1.0, 0.5), 0.5);
    }
}

#[test]
fn with_no_direction_or_no_time_the_heading_stays() {
    for offset in [Vec2::ZERO, Vec2::splat(1e-5), Vec2::NAN, Vec2::INFINITY] {
        assert_eq!(turn_toward(2.0, offset, 1.0, 1.0), 2.0);
    }
    for (rate, dt) in [(0.0, 1.0), (1.0, 0.0), (-1.0, 1.0), (f32::NAN, 1.0), (f32::INFINITY, 0.0)] {
        assert_eq!(turn_toward(2.0, Vec2::X, rate, dt), 2.0);
    }
    assert_eq!(turn_toward(2.0, Vec2::X, f32::INFINITY, 1.0), 0.0);
}

#[test]
fn one_that_is_born_at_rest_faces_its_target_and_sets_off() {
    let steering = Steering::new(100.0, 0.1).acceleration(120.0).toward(FAR_BELOW);
    let (mut test, it) = stage(game(), (steering,));
    test.run(30);
    assert_near(heading(&test, it), FRAC_PI_2);
    assert_near(velocity(&test, it).y, 60.0);
    test.run(60);
    assert_near(velocity(&test, it).y, 100.0);
}

#[test]
fn one_that_is_born_moving_faces_the_way_that_it_moves() {
    let steering = Steering::new(100.0, 0.6).toward(vec2(1e7, 0.0));
    let (mut test, it) = stage(game(), (steering, Velocity(vec2(0.0, -5.0))));
    test.run(1);
    assert_near(heading(&test, it), -FRAC_PI_2 + 0.01);
}

#[test]
fn on_top_of_its_target_it_keeps_its_heading() {
    let (mut test, it) = stage(game(), (Rotation(2.0),));
    test.world_mut().insert(it, Steering::new(50.0, 9.0).toward(it));
    test.run(20);
    assert_eq!(heading(&test, it), 2.0);
    assert!(velocity(&test, it).abs_diff_eq(Vec2::from_angle(2.0) * 50.0, 1e-4));
}

#[test]
fn when_its_target_is_gone_it_goes_straight_on() {
    let (mut test, it) = stage(game(), (Rotation(0.0),));
    let prey = test.world_mut().spawn((Position(FAR_BELOW),));
    test.world_mut().insert(it, Steering::new(50.0, 1.0).toward(prey));
    test.run(30);
    test.world_mut().despawn(prey);
    test.world_mut().spawn((Position(-FAR_BELOW),));
    test.run(30);
    assert_near(heading(&test, it), 0.5);
}

#[test]
fn a_target_inside_its_tightest_circle_is_circled() {
    // The circle has a radius of 200 / 2 px, and the target is its centre.
    let centre = vec2(0.0, 100.0);
    let (mut test, it) = stage(game(), (Steering::new(200.0, 2.0).toward(centre), Rotation(0.0)));
    for _ in 0..600 {
        let distance = test.run(1).world().get::<Position>(it).unwrap().distance(centre);
        assert!((95.0..105.0).contains(&distance), "{distance}");
    }
}

#[test]
fn a_freeze_changes_nothing_and_slow_motion_turns_slowly() {
    let steering = Steering::new(100.0, 1.0).toward(FAR_BELOW);
    for (scale, turned, speed) in [(0.0, 0.0, 7.0), (0.25, 0.25, 100.0)] {
        let game = game().on_start(move |_, ctx| ctx.time.set_scale(scale));
        let (mut test, it) = stage(game, (steering, Rotation(0.0), Velocity(vec2(7.0, 0.0))));
        test.run(60);
        assert_near(heading(&test, it), turned);
        assert_near(velocity(&test, it).length(), speed);
    }
}

#[test]
fn a_bad_number_is_refused_as_it_enters_and_reported_if_it_is_written() {
    let (mut test, it) = stage(game(), (Steering::new(10.0, 1.0),));
    let refusal = test.world_mut().try_insert(it, Steering::new(10.0, -1.0)).unwrap_err();
    assert!(refusal.to_string().contains("the turn rate is -1"), "{refusal}");

    test.run(1);
    test.world_mut().get_mut::<Steering>(it).unwrap().speed = f32::NAN;
    assert!(test.run_to_fault(1)[0].to_string().contains("the speed is NaN"));
    assert_eq!(velocity(&test, it), vec2(10.0, 0.0));
}
