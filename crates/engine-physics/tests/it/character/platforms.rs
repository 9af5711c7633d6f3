//! Platforms that are one-way, that move, or both.

use super::*;

const PLANK: Collider = Collider::rect(vec2(64.0, 8.0));

/// It stands on a floor at y = 150 below x = 16. Above, from x = -16 to 48, is a one-way top at
/// y = 100: one collider, or tiles with a joint right over it.
fn under_a_platform(outline: Collider, tiled: bool, jump_height: f32) -> Stage {
    let motor = Platformer::default().jump_height(jump_height);
    let mut stage = Stage::new(vec2(16.0, 150.0), outline).with(motor);
    stage.solid(vec2(-500.0, 150.0), vec2(500.0, 170.0));
    if tiled {
        stage.tiles(vec2(-16.0, 100.0), &["----"]);
    } else {
        stage.world().spawn((Position(vec2(16.0, 104.0)), PLANK.one_way()));
    }
    stage.run(1);
    stage
}

const KINDS: [(Collider, bool); 4] = [(BOX, false), (BOX, true), (CIRCLE, false), (CIRCLE, true)];

#[test]
fn feet_that_peak_at_102_fall_back_and_feet_that_peak_at_99_land_at_100() {
    for (outline, tiled) in KINDS {
        for (peak, end) in [(102.0, 150.0), (99.0, 100.0)] {
            for x in [16.0, 13.0, 10.3, 10.0] {
                let mut stage = under_a_platform(outline, tiled, 150.0 - peak);
                stage.edit::<Position>().x = x;
                assert_near(stage.jump(1000), peak, 0.01);
                assert_close(stage.feet(), vec2(x, end), 0.001);
            }
        }
    }
}

#[test]
fn a_one_way_platform_is_passed_through_from_the_side() {
    for (outline, tiled) in KINDS {
        for feet in [100.5, 102.0, 106.0, 111.0] {
            let mut stage =
                under_a_platform(outline, tiled, 1.0).with(Position(vec2(-40.0, feet) - FEET));
            stage.solid(vec2(-500.0, feet), vec2(500.0, 120.0));
            stage.motor().run(1.0);
            while stage.feet().x < 70.0 {
                stage.run(1);
                assert_near(stage.feet().y, feet, 0.001);
                assert_eq!(stage.character().wall(), None);
            }
        }
    }
}

#[test]
fn a_hundred_jumps_onto_a_tile_joint_give_a_hundred_landings() {
    for outline in [BOX, CIRCLE] {
        let mut stage = under_a_platform(outline, true, 60.0);
        for held_for in 0..100 {
            stage.jump(30 - held_for % 29);
            assert_close(stage.feet(), vec2(16.0, 100.0), 0.001);
            assert!(stage.character().ground().unwrap().one_way);
        }
    }
}

#[test]
fn it_drops_through_one_platform_at_a_time_and_never_through_a_floor() {
    for outline in [BOX, CIRCLE] {
        let mut stage = Stage::new(vec2(16.0, 0.0), outline).with(Platformer::default());
        stage.tiles(Vec2::ZERO, &["--", "--", "##"]);
        stage.run(1);
        for end in [16.0, 32.0] {
            // With the jump button, as in a game where down and jump is the way to drop.
            stage.edit::<Character>().drop_through();
            assert!(stage.jump(1000) >= end - 16.001);
            assert_near(stage.feet().y, end, 0.001);
        }
        stage.edit::<Character>().drop_through();
        stage.run(1);
        assert!(stage.character().is_grounded());
        assert_near(stage.feet().y, 32.0, 0.001);
    }
}

#[test]
fn it_drops_through_a_bridge_and_through_a_lift_that_is_going_down() {
    for outline in [BOX, CIRCLE] {
        let mut bridge = Stage::new(vec2(21.0, -20.0), outline).with(Platformer::default());
        let arch = (-30..=30).map(|n| vec2(2.0 * n as f32, 0.04 * (n * n) as f32));
        bridge.terrain(Vec2::ZERO, Terrain::chain(arch).unwrap().one_way());
        let mut lift = Stage::new(vec2(0.0, -100.0), outline).with(Platformer::default());
        lift.mover(vec2(0.0, -96.0), vec2(0.0, 2.0), PLANK.one_way());
        for mut stage in [bridge, lift] {
            stage.floor();
            stage.run(20);
            assert!(stage.character().ground().unwrap().one_way);
            stage.edit::<Character>().drop_through();
            stage.jump(0);
            assert_near(stage.feet().y, 100.0, 0.001);
            assert!(!stage.character().ground().unwrap().one_way);
        }
    }
}

#[test]
fn a_rising_platform_catches_falling_feet() {
    for outline in [BOX, CIRCLE] {
        let mut stage = Stage::new(vec2(0.0, 99.0), outline);
        let lift = stage.mover(vec2(0.0, 105.0), vec2(0.0, -4.0), PLANK.one_way());
        stage.go(vec2(0.0, 2.0));
        assert_eq!(stage.character().ground().unwrap().other, lift);
        assert_near(stage.feet().y, 97.0, 1e-4);
    }
}

#[test]
fn a_rider_keeps_its_place_in_either_spawn_order() {
    for (outline, one_way) in KINDS {
        for rider_first in [true, false] {
            let mut stage = Stage::new(vec2(10.0, 100.0), outline);
            let plank = if one_way { PLANK.one_way() } else { PLANK };
            let lift = stage.mover(vec2(0.0, 104.0), vec2(3.0, 5.0), plank);
            if !rider_first {
                let (old, parts) =
                    (stage.hero, (stage.get::<Position>(), outline, stage.character()));
                stage.hero = stage.world().spawn(parts);
                stage.world().despawn(old);
            }
            stage = stage.with(Platformer::default());
            assert_eq!(stage.hero.index() < lift.index(), rider_first);
            for tick in 1..=600 {
                stage.run(1);
                let at = stage.world().get::<Position>(lift).unwrap().0;
                assert_close(stage.feet() - at, vec2(10.0, -4.0), 0.01);
                assert!(stage.character().is_grounded());
                if tick % 60 == 0 {
                    assert_near(at.y, if tick % 120 == 0 { 104.0 } else { 404.0 }, 0.01);
                    stage.world().get_mut::<Velocity>(lift).unwrap().0 *= -1.0;
                }
            }
        }
    }
}

#[test]
fn a_push_from_the_side_in_mid_air_leaves_the_fall_alone() {
    for outline in [BOX, CIRCLE] {
        let [mut pushed, mut free] =
            [(); 2].map(|()| Stage::new(FEET, outline).with(Platformer::default()));
        pushed.mover(vec2(-20.0, 0.0), vec2(3.0, 5.0), Collider::rect(vec2(10.0, 1000.0)));
        for _ in 0..30 {
            pushed.run(1);
            free.run(1);
            assert_eq!(pushed.velocity(), free.velocity());
            assert_near(pushed.feet().y, free.feet().y, 0.001);
        }
        assert_near(pushed.feet().x, -15.0 + 90.0 + 6.0, 0.001);
    }
}

#[test]
fn a_platform_of_any_speed_pushes_it_and_does_not_pass_through() {
    for (outline, speed) in [(BOX, 200.0), (CIRCLE, 200.0), (BOX, 20_000.0), (CIRCLE, 20_000.0)] {
        let mut stage = Stage::new(FEET, outline);
        stage.mover(vec2(-100.0, 0.0), vec2(speed, 0.0), Collider::rect(vec2(1.0, 100.0)));
        stage.run(1);
        assert_near(stage.feet().x, speed - 99.5 + 6.0, 0.01);
    }
}

#[test]
fn it_neither_lands_on_what_falls_faster_nor_stops_behind_what_draws_away() {
    let mut stage = Stage::new(vec2(0.0, 99.0), BOX);
    stage.mover(vec2(0.0, 104.0), vec2(0.0, 5.0), PLANK);
    stage.mover(vec2(12.0, 0.0), vec2(5.0, 0.0), Collider::rect(vec2(10.0, 1000.0)));
    stage.go(vec2(3.0, 3.0));
    assert_close(stage.feet(), vec2(3.0, 102.0), 1e-4);
    assert_eq!((stage.character().ground(), stage.character().wall()), (None, None));
}

#[test]
fn a_jump_from_a_moving_platform_comes_down_on_the_same_spot() {
    for shift in [vec2(4.0, 0.0), vec2(-3.0, -6.0)] {
        let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
        let lift = stage.mover(vec2(0.0, 104.0), shift, PLANK);
        stage.run(1);
        let start = stage.simulation.time().tick();
        stage.jump(1000);
        // Twice the 0.35 s that it takes to rise.
        assert!((42..=43).contains(&(stage.simulation.time().tick() - start)));
        let at = stage.world().get::<Position>(lift).unwrap().0;
        assert_close(stage.feet() - at, vec2(0.0, -4.0), 0.01);
    }
}

#[test]
fn a_wall_scrapes_a_rider_off_and_a_floor_takes_it_from_a_lift() {
    let mut stage = Stage::new(vec2(0.0, 60.0), BOX).with(Platformer::default());
    stage.mover(vec2(0.0, 64.0), vec2(2.0, 0.0), PLANK);
    stage.solid(vec2(20.0, 0.0), vec2(30.0, 100.0));
    stage.mover(vec2(0.0, 74.0), vec2(0.0, 0.5), PLANK);
    let floor = stage.floor();
    stage.run(120);
    assert_close(stage.feet(), vec2(14.0, 100.0), 0.001);
    assert_eq!(stage.character().ground().unwrap().other, floor);
}

#[test]
fn a_one_way_lift_leaves_it_under_a_ceiling_unhurt() {
    let mut stage = Stage::new(vec2(0.0, 60.0), BOX).with(Platformer::default());
    stage.mover(vec2(0.0, 64.0), vec2(0.0, -2.0), PLANK.one_way());
    stage.solid(vec2(-50.0, 0.0), vec2(50.0, 21.0));
    stage.floor();
    for _ in 0..90 {
        stage.run(1);
        assert!(!stage.character().is_crushed() && stage.feet().y > 32.99);
    }
    assert_near(stage.feet().y, 100.0, 0.001);
}
