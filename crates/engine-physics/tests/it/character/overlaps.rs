//! Getting out of a solid, and being crushed.

use super::*;

#[test]
fn it_leaves_a_shallow_overlap_by_the_shortest_way_and_gains_no_speed() {
    for outline in [BOX, CIRCLE] {
        // In the floor, over a joint; in the wall; and in the corner between them.
        for (feet, end) in [
            ((21.0, 35.0), (21.0, 32.0)),
            ((45.0, 20.0), (42.0, 20.0)),
            ((45.0, 35.0), (42.0, 32.0)),
        ] {
            let mut stage = Stage::new(feet.into(), outline);
            stage.tiles(Vec2::ZERO, &["...#", "...#", "####"]);
            stage.run(1);
            assert_close(stage.feet(), end.into(), 0.01);
            assert_eq!(stage.velocity(), Vec2::ZERO);
            assert!(!stage.character().is_crushed());
        }
    }
}

#[test]
fn it_digs_out_of_deep_tiles_by_the_nearest_side() {
    for outline in [BOX, CIRCLE] {
        let ways = [
            ((800.0, 400.0), (800.0, 0.0)),
            ((1296.0, 800.0), (1606.0, 800.0)),
            ((700.0, 1500.0), (700.0, 1612.0)),
        ];
        for (feet, end) in ways {
            let mut stage = Stage::new(feet.into(), outline);
            stage.tiles(Vec2::ZERO, &["100#"; 100]);
            stage.run(1);
            assert_close(stage.feet(), end.into(), 0.01);
            assert!(!stage.character().is_crushed());
        }
    }
}

#[test]
fn a_tall_character_that_is_waist_deep_in_tiles_comes_up() {
    let mut stage = Stage::new(vec2(80.0, 4.0), Collider::rect(vec2(12.0, 40.0)));
    stage.tiles(Vec2::ZERO, &["10#"; 5]);
    stage.run(1);
    assert_close(stage.get::<Position>().0, vec2(80.0, -20.0), 0.01);
}

#[test]
fn buried_beyond_hope_it_is_crushed_and_stays_put_until_it_is_moved() {
    let middle = Vec2::splat(8000.0);
    let mut stage = Stage::new(middle, BOX).with(Platformer::default());
    stage.tiles(Vec2::ZERO, &["1000#"; 1000]);
    stage.run(5);
    assert!(stage.character().is_crushed());
    assert_eq!(stage.feet(), middle);
    stage.edit::<Position>().0 = vec2(50.0, -50.0);
    stage.run(1);
    assert!(!stage.character().is_crushed());
}

#[test]
fn a_press_crushes_it_and_never_sends_it_through_the_floor() {
    for outline in [BOX, CIRCLE] {
        for (body, speed) in
            [(Body::kinematic(), 0.5), (Body::kinematic(), 7.0), (Body::fixed(), 0.5)]
        {
            let mut stage = Stage::new(vec2(0.0, 100.0), outline).with(Platformer::default());
            stage.terrain(vec2(0.0, 100.0), Terrain::segment(vec2(-500.0, 0.0), vec2(500.0, 0.0)));
            let press =
                stage.mover(vec2(0.0, -40.0), vec2(0.0, speed), Collider::rect(vec2(200.0, 200.0)));
            stage.world().insert(press, body);
            // Its face starts at y = 60, and the character's head is at 88.
            let ticks = (42.0 / speed) as u32;
            for way in [1.0, -1.0] {
                stage.world().insert(press, Velocity(vec2(0.0, way * speed * 60.0)));
                for _ in 0..ticks {
                    if body == Body::fixed() {
                        stage.world().get_mut::<Position>(press).unwrap().y += way * speed;
                    }
                    let before = stage.world().get::<Position>(press).unwrap().y;
                    stage.run(1);
                    let face = stage.world().get::<Position>(press).unwrap().y.max(before) + 100.0;
                    assert_eq!(stage.character().is_crushed(), face > 88.1, "{face} {body:?}");
                    assert_close(stage.feet(), vec2(0.0, 100.0), 0.05);
                }
            }
        }
    }
}

#[test]
fn a_blade_that_goes_right_through_in_one_tick_crushes_it() {
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX);
    stage.floor();
    stage.mover(vec2(0.0, 0.0), vec2(0.0, 500.0), Collider::rect(vec2(100.0, 1.0)));
    stage.run(1);
    assert!(stage.character().is_crushed());
    assert_close(stage.feet(), vec2(0.0, 100.0), 0.001);
}

#[test]
fn pinched_under_a_low_roof_it_can_walk_out() {
    let mut stage = Stage::new(vec2(0.0, 100.0), BOX).with(Platformer::default());
    stage.floor();
    stage.solid(vec2(-60.0, 50.0), vec2(60.0, 90.0));
    stage.run(1);
    assert!(stage.character().is_crushed());
    stage.motor().run(1.0);
    stage.run(60);
    assert!(!stage.character().is_crushed() && stage.feet().x > 66.0);
    assert_near(stage.feet().y, 100.0, 0.01);
}
