//! The two motors against their closed forms.

use super::*;

const RATES: [u32; 5] = [20, 30, 60, 144, 240];

fn standing(rate: u32, motor: Platformer) -> (Stage, Entity) {
    let mut stage = Stage::at_rate(rate, vec2(0.0, 100.0), BOX).with(motor);
    let floor = stage.floor();
    stage.run(1);
    (stage, floor)
}

#[test]
fn a_jump_follows_its_parabola_at_any_tick_rate() {
    let (height, time) = (80.0, 0.5);
    for rate in RATES {
        let (mut stage, _) =
            standing(rate, Platformer::default().jump_height(height).jump_time(time));
        stage.motor().jump(true);
        for tick in 1..=rate {
            stage.run(1);
            let from_top = tick as f32 / rate as f32 / time - 1.0;
            assert_near(100.0 - stage.feet().y, height * (1.0 - from_top * from_top), 0.01);
            assert_eq!(stage.motor().jumped(), tick == 1);
        }
        // To hold the button is not to press it again.
        stage.run(10);
        assert!(stage.character().is_grounded());
    }
}

#[test]
fn letting_go_keeps_a_share_of_the_rest_of_the_rise() {
    for (rate, share) in RATES.into_iter().zip([0.25, 0.0, 0.5, 1.0, 0.25]) {
        let motor = Platformer::default().jump_height(80.0).jump_time(0.5).short_jump(share);
        let held_for = rate / 10;
        let from_top = held_for as f32 / rate as f32 / 0.5 - 1.0;
        let rest = 80.0 * from_top * from_top;
        // The top may fall between two ticks, by g dt² / 8.
        let sampling = 640.0 / (8 * rate * rate) as f32 + 0.01;
        let top = standing(rate, motor).0.jump(held_for);
        assert_near(100.0 - top, 80.0 - rest + share * rest, sampling);
    }
}

#[test]
fn it_can_jump_for_its_coyote_time_after_the_ground_has_gone() {
    for (rate, millis) in RATES.into_iter().flat_map(|rate| [(rate, 0), (rate, 100), (rate, 250)]) {
        let last = millis * rate / 1000;
        for late_by in [last, last + 1] {
            let motor = Platformer::default().coyote_time(millis as f32 / 1000.0);
            let (mut stage, floor) = standing(rate, motor);
            stage.world().despawn(floor);
            stage.run(late_by.into());
            stage.motor().jump(true);
            stage.run(1);
            assert_eq!(stage.velocity().y < 0.0, late_by == last, "{rate} Hz, {millis} ms");
        }
    }
}

#[test]
fn coyote_time_gives_no_second_jump_and_force_jump_does() {
    let (mut stage, _) = standing(60, Platformer::default().short_jump(1.0));
    for (held, jumps) in [(true, true), (false, false), (true, false)] {
        stage.motor().jump(held);
        stage.run(1);
        assert_eq!(stage.motor().jumped(), jumps);
    }
    let start = stage.feet().y;
    stage.motor().force_jump();
    assert_near(stage.jump(1000), start - 56.0, 0.01);
}

#[test]
fn a_press_waits_for_a_landing_as_long_as_the_buffer() {
    for (rate, millis) in RATES.into_iter().flat_map(|rate| [(rate, 0), (rate, 100), (rate, 250)]) {
        let last = millis * rate / 1000;
        for early_by in [last, last + 1] {
            let motor = Platformer::default().jump_buffer(millis as f32 / 1000.0).jump_time(0.5);
            let (mut stage, _) = standing(rate, motor.short_jump(1.0));
            // The first jump lands after a second.
            stage.motor().force_jump();
            stage.run((rate - early_by).into());
            stage.motor().jump(true);
            stage.run(early_by.into());
            assert!(stage.character().is_grounded());
            stage.run(1);
            assert_eq!(stage.motor().jumped(), early_by == last, "{rate} Hz, {millis} ms");
        }
    }
}

#[test]
fn it_gains_and_loses_speed_at_its_acceleration_and_less_in_the_air() {
    for rate in RATES {
        let motor = Platformer::default().speed(150.0).acceleration(200.0).air_control(0.25);
        let (mut stage, floor) = standing(rate, motor.fall_speed(300.0));
        for (axis, speed) in [(1.0, 100.0), (7.0, 150.0), (0.5, 75.0), (-1.0, -25.0), (0.0, 0.0)] {
            stage.motor().run(axis);
            stage.run((rate / 2).into());
            assert_near(stage.velocity().x, speed, 0.01);
        }
        stage.world().despawn(floor);
        stage.run(1);
        stage.motor().run(1.0);
        stage.run(rate.into());
        assert_close(stage.velocity(), vec2(50.0, 300.0), 0.01);
    }
}

#[test]
fn top_down_is_no_faster_on_a_diagonal_and_does_not_fall() {
    for (input, velocity) in
        [((1.0, 0.0), (100.0, 0.0)), ((3.0, -4.0), (60.0, -80.0)), ((0.3, 0.4), (30.0, 40.0))]
    {
        let mut stage = Stage::new(Vec2::ZERO, CIRCLE)
            .with(TopDown::default().speed(100.0).acceleration(300.0));
        stage.edit::<TopDown>().run(input.into());
        stage.run(6);
        assert_near(stage.velocity().length(), 30.0, 0.001);
        stage.run(60);
        assert_close(stage.velocity(), velocity.into(), 0.001);
    }
}

#[test]
fn top_down_slides_along_every_surface_as_a_wall() {
    let mut stage = Stage::new(FEET, CIRCLE).with(TopDown::default().speed(100.0));
    stage.terrain(vec2(0.0, 30.0), Terrain::segment(vec2(-400.0, -300.0), vec2(400.0, 300.0)));
    stage.edit::<TopDown>().run(Vec2::Y);
    stage.run(120);
    // The part of (0, 100) that lies along (0.8, 0.6).
    assert_close(stage.velocity(), vec2(48.0, 36.0), 0.1);
    assert!(stage.character().wall().is_some() && !stage.character().is_grounded());
}

#[test]
fn the_jump_button_does_not_cut_a_spring_short() {
    // The spring fires at `sprung`, and the button is down during `held`.
    for (sprung, held) in [(0, 1..2), (0, 0..1), (3, 0..5)] {
        let (mut stage, _) = standing(60, Platformer::default().jump_height(50.0).jump_time(0.5));
        let (mut start, mut top) = (0.0, f32::MAX);
        for tick in 0..120 {
            if tick == sprung {
                (start, stage.edit::<Velocity>().y) = (stage.feet().y, -400.0);
            }
            stage.motor().jump(held.contains(&tick));
            stage.run(1);
            top = top.min(stage.feet().y);
        }
        // v² / 2g, where g is 400 and the first step has taken half its share from v.
        assert_near(start - top, (400.0 - 200.0 * DT) * (400.0 - 200.0 * DT) / 800.0, 0.1);
    }
}

#[test]
fn a_jump_from_a_rising_platform_can_still_be_cut_short() {
    let [short, full] = [4, 100].map(|held_for| {
        let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
        stage.mover(vec2(0.0, 105.0), vec2(0.0, -1.0), Collider::rect(vec2(60.0, 10.0)));
        stage.run(2);
        stage.feet().y - stage.jump(held_for)
    });
    assert!(full > 70.0 && short < 0.6 * full, "it rose {short} and {full}");
}

#[test]
fn top_down_comes_to_rest_in_a_wide_corner() {
    for outline in [BOX, CIRCLE] {
        for lean in [0.1, 0.33, 0.41, 0.72, 0.9] {
            let mut stage = Stage::new(vec2(-20.0, 20.0), outline).with(TopDown::default());
            let wall = [vec2(-200.0, 0.0), Vec2::ZERO, vec2(200.0, 200.0)];
            stage.terrain(Vec2::ZERO, Terrain::chain(wall).unwrap());
            stage.edit::<TopDown>().run(vec2(lean, -1.0));
            stage.run(180);
            let corner = stage.feet();
            for _ in 0..20 {
                stage.run(1);
                assert_close(stage.feet(), corner, 0.001);
                assert_close(stage.velocity(), Vec2::ZERO, 0.001);
            }
        }
    }
}

#[test]
fn a_wedge_between_floor_and_ceiling_stops_a_run_as_a_wall_does() {
    for outline in [BOX, CIRCLE] {
        for (floor, ceiling) in [(100.0, 0.0), (150.0, 50.0), (150.0, 100.0 - 1e-3)] {
            let mut stage =
                Stage::new(vec2(-90.0, floor - 5.0), outline).with(Platformer::default());
            let jaws = [vec2(-100.0, floor), vec2(100.0, 100.0), vec2(-100.0, ceiling)];
            stage.terrain(Vec2::ZERO, Terrain::chain(jaws).unwrap());
            stage.motor().run(1.0);
            stage.run(120);
            assert_close(stage.velocity(), Vec2::ZERO, 0.001);
            assert_close(stage.character().wall().unwrap().normal, Vec2::NEG_X, 0.001);
        }
    }
}

#[test]
fn a_ramp_into_a_passage_of_its_own_height_does_not_slow_a_run() {
    for start in 0..8 {
        let feet = vec2(8.0 + 0.33 * start as f32, 48.0);
        let mut stage = Stage::new(feet, BOX).with(Platformer::default());
        stage.tiles(Vec2::ZERO, &["34.", "34.", ".../30#", "34#"]);
        stage.solid(Vec2::ZERO, vec2(500.0, 20.0));
        stage.motor().run(1.0);
        stage.run(10);
        for _ in 0..40 {
            stage.run(1);
            assert!(stage.velocity().x > 159.0 && stage.character().wall().is_none());
        }
    }
}

#[test]
fn ten_thousand_characters_on_one_point_all_land() {
    let mut stage = Stage::new(vec2(0.0, 99.0), BOX).with(Platformer::default());
    stage.floor();
    for _ in 1..10_000 {
        let at = Position(vec2(0.0, 93.0));
        stage.world().spawn((at, BOX, Character::default(), Platformer::default()));
    }
    stage.run(4);
    for (at, character) in stage.world().read::<(&Position, &Character)>() {
        assert!(character.is_grounded());
        assert_close(at.0 + FEET, vec2(0.0, 100.0), 0.001);
    }
}

#[test]
fn a_jump_that_clips_the_corner_of_a_ceiling_is_nudged_round_it() {
    // The head is 6 to each side and 12 above the feet. A full jump is 56 high.
    for (clip, nudge, passes) in
        [(1.0, 3.0, true), (2.5, 3.0, true), (3.5, 3.0, false), (1.0, 0.0, false)]
    {
        for side in [-1.0, 1.0] {
            let hero = Character::default().corner_nudge(nudge);
            let mut stage =
                Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default()).with(hero);
            stage.floor();
            let at = Position(vec2(side * (26.0 - clip), 60.0));
            stage.world().spawn((at, Collider::rect(vec2(40.0, 20.0))));
            stage.run(1);
            assert_near(stage.jump(60), if passes { 44.0 } else { 82.0 }, 0.1);
            assert_near(stage.feet().x, if passes { -side * clip } else { 0.0 }, 0.001);
        }
    }
}

#[test]
fn it_is_not_nudged_into_a_gap_that_is_too_narrow() {
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
    stage.floor();
    stage.solid(vec2(4.0, 50.0), vec2(40.0, 70.0));
    stage.solid(vec2(-40.0, 50.0), vec2(-7.0, 100.0));
    stage.run(1);
    assert_near(stage.jump(60), 82.0, 0.001);
    assert_eq!(stage.feet().x, 0.0);
}

#[test]
fn a_box_in_three_dimensions_is_nudged_round_a_corner_too() {
    let floor = Block::new(vec3(0.0, -0.5, 0.0), vec3(40.0, 1.0, 40.0));
    // It reaches 0.05 over the head, which is 0.3 to each side.
    let beam = Block::new(vec3(0.0, 2.5, 1.25), vec3(4.0, 0.5, 2.0));
    let (mut hero, mut motor) = (Character3::default(), Platformer::in_meters());
    let (mut at, mut velocity) = (vec3(0.0, 0.9, 0.0), Vec3::ZERO);
    motor.jump(true);
    for _ in 0..22 {
        motor.drive3(&mut hero, &mut velocity, DT).unwrap();
        hero.step(&mut at, &mut velocity, &[floor, beam], DT).unwrap();
    }
    assert!(at.distance(vec3(0.0, 0.9 + 1.2, -0.05)) < 0.005, "{at}");
}

#[test]
fn a_jump_that_a_low_ceiling_ends_leaves_the_ground_all_the_same() {
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
    stage.floor();
    stage.solid(vec2(-50.0, 50.0), vec2(50.0, 87.9));
    stage.run(1);
    stage.motor().jump(true);
    let grounded = [(); 3].map(|()| {
        stage.run(1);
        stage.character().is_grounded()
    });
    // Half a tick of gravity takes it down by more than the 0.1 that it rose.
    assert_eq!(grounded, [false, true, true]);
}
