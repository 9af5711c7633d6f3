//! Floors, walls, ceilings, joints, steps and slopes.

use super::*;

/// The same 100 tiles as one grid, and as an entity each.
fn tiled(stage: &mut Stage, as_grid: bool, along: Vec2) {
    if as_grid {
        stage.tiles(
            Vec2::splat(100.0),
            &if along == Vec2::X { vec!["100#"] } else { vec!["#"; 100] },
        );
    } else {
        for n in 0..100 {
            let min = along * 16.0 * n as f32 + 100.0;
            stage.solid(min, min + 16.0);
        }
    }
}

#[test]
fn it_slides_over_tile_joints_without_catching() {
    for (outline, as_grid) in [(BOX, true), (CIRCLE, true), (BOX, false), (CIRCLE, false)] {
        let mut stage = Stage::new(vec2(110.0, 100.0), outline).with(Velocity(vec2(120.0, 0.0)));
        tiled(&mut stage, as_grid, Vec2::X);
        for _ in 0..600 {
            stage.edit::<Velocity>().y += 600.0 * DT;
            stage.run(1);
            assert_near(stage.feet().y, 100.0, 0.01);
            assert_eq!(stage.character().ground().unwrap().normal, Vec2::NEG_Y);
            assert_eq!(stage.character().wall(), None);
        }
        assert_near(stage.feet().x, 1310.0, 0.1);
    }
}

#[test]
fn it_slides_down_a_tiled_wall_without_catching() {
    for (outline, as_grid) in [(BOX, true), (CIRCLE, true), (BOX, false), (CIRCLE, false)] {
        let mut stage = Stage::new(vec2(94.0, 120.0), outline).with(Velocity(vec2(0.0, 120.0)));
        tiled(&mut stage, as_grid, Vec2::Y);
        for _ in 0..600 {
            stage.edit::<Velocity>().x += 600.0 * DT;
            stage.run(1);
            assert_near(stage.feet().x, 94.0, 0.01);
            assert_eq!(stage.character().wall().unwrap().normal, Vec2::NEG_X);
            assert!(!stage.character().is_grounded());
        }
        assert_near(stage.feet().y, 1320.0, 0.1);
    }
}

#[test]
fn it_names_the_ground_the_wall_and_the_ceiling() {
    for outline in [BOX, CIRCLE] {
        let mut stage = Stage::new(vec2(0.0, 90.0), outline);
        let floor = stage.floor();
        let wall = stage.solid(vec2(30.0, 0.0), vec2(40.0, 100.0));
        let ceiling = stage.solid(vec2(-100.0, 40.0), vec2(100.0, 50.0));
        let seen = |it: Option<Touching>| it.map(|it| (it.other, it.normal));
        let flags = |it: Character| [it.ground(), it.wall(), it.ceiling()].map(seen);

        stage.go(vec2(50.0, 50.0));
        assert_close(stage.feet(), vec2(24.0, 100.0), 1e-4);
        assert_eq!(stage.velocity(), Vec2::ZERO);
        let expected = [Some((floor, Vec2::NEG_Y)), Some((wall, Vec2::NEG_X)), None];
        assert_eq!(flags(stage.character()), expected);

        stage.go(vec2(-20.0, -100.0));
        assert_close(stage.feet(), vec2(4.0, 62.0), 1e-4);
        assert_eq!(stage.velocity(), vec2(-1200.0, 0.0));
        assert_eq!(flags(stage.character()), [None, None, Some((ceiling, Vec2::Y))]);
    }
}

#[test]
fn it_fits_a_gap_of_exactly_its_own_size() {
    for outline in [Collider::rect(Vec2::splat(16.0)), Collider::circle(8.0)] {
        let mut stage = Stage::new(vec2(8.0, 30.0), outline);
        stage.tiles(Vec2::ZERO, &[".####", "....#", "###.#", "###.#", "#####"]);
        (0..30).for_each(|_| stage.go(vec2(2.0, 0.0)));
        (0..30).for_each(|_| stage.go(vec2(0.0, 2.0)));
        assert_close(stage.get::<Position>().0, vec2(56.0, 56.0), 0.01);
        assert!(!stage.character().is_crushed());
    }
}

#[test]
fn it_climbs_a_step_up_to_its_step_height_and_no_higher() {
    for (outline, speed) in
        [BOX, CIRCLE].into_iter().flat_map(|it| [(it, 0.2), (it, 3.0), (it, 60.0)])
    {
        for (limit, height) in
            [(4.0, 0.5), (4.0, 4.0), (4.0, 4.2), (9.0, 9.0), (9.0, 9.2), (0.0, 3.0)]
        {
            let hero = Character::default().step_height(limit);
            let mut stage = Stage::new(vec2(0.0, 100.0), outline).with(hero);
            stage.floor();
            stage.solid(vec2(20.0, 100.0 - height), vec2(500.0, 100.0));
            for _ in 0..(60.0 / speed) as u32 {
                stage.go(vec2(speed, 0.0));
                assert!(stage.character().is_grounded(), "{outline:?} {speed} {height}");
            }
            if height <= limit {
                assert_near(stage.feet().y, 100.0 - height, 0.01);
                assert_near(stage.feet().x, 60.0, if outline == BOX { 0.01 } else { 1.0 });
            } else {
                assert!(stage.feet().x < 15.0 && stage.character().wall().is_some());
                assert_near(stage.feet().y, 100.0, 0.01);
            }
        }
    }
}

#[test]
fn it_does_not_step_up_in_the_air_or_under_a_low_roof() {
    for (feet, roof) in [(99.0, 0.0), (100.0, 86.0)] {
        let mut stage = Stage::new(vec2(0.0, feet), BOX);
        stage.floor();
        stage.solid(vec2(20.0, 97.0), vec2(500.0, 100.0));
        stage.solid(vec2(-500.0, -10.0), vec2(500.0, roof));
        stage.go(vec2(30.0, 0.0));
        assert_close(stage.feet(), vec2(14.0, feet), 0.001);
    }
}

#[test]
fn it_keeps_to_a_staircase_both_ways() {
    for outline in [BOX, CIRCLE] {
        let mut stage = Stage::new(vec2(0.0, 100.0), outline);
        stage.floor();
        for n in (0..10).map(|n| n as f32) {
            stage.solid(vec2(20.0 + 8.0 * n, 97.0 - 3.0 * n), vec2(500.0, 100.0));
        }
        for (way, end) in [(2.5, 70.0), (-2.5, 100.0)] {
            for _ in 0..60 {
                stage.go(vec2(way, 0.0));
                assert!(stage.character().is_grounded());
            }
            assert_near(stage.feet().y, end, 0.01);
        }
    }
}

#[test]
fn it_snaps_down_no_further_than_it_is_told() {
    for (snap, drop, stays) in [(4.0, 4.0, true), (4.0, 4.2, false), (0.0, 1.0, false)] {
        let hero = Character::default().snap(snap);
        let mut stage = Stage::new(vec2(5.0, 100.0 - drop), BOX).with(hero);
        stage.floor();
        stage.solid(vec2(-50.0, 100.0 - drop), vec2(0.0, 100.0));
        stage.go(vec2(2.0, 0.0));
        assert_eq!(stage.character().is_grounded(), stays);
        assert_near(stage.feet().y, if stays { 100.0 } else { 100.0 - drop }, 0.001);
    }
}

/// Hills from x = 32 to 160 at the most, on level ground at y = 100.
fn hills() -> [(Vec2, Terrain); 4] {
    let rows = [r"..../##\", r".../####\", r"../######\", "30#"];
    let grid = TileGrid::from_rows(Vec2::splat(16.0), rows).unwrap();
    let line = [(32.0, 0.0), (60.0, -10.0), (90.0, -40.0), (120.0, -45.0), (160.0, 0.0)];
    let chain = Terrain::chain(line.map(Vec2::from)).unwrap();
    let curve =
        Terrain::curve(128.0, 10.0, |x| 15.0 - 15.0 * math::cos(x * std::f32::consts::TAU / 128.0));
    let base = vec2(0.0, 100.0);
    [
        (vec2(0.0, 52.0), Terrain::tiles(grid)),
        (base, chain.clone()),
        (base, chain.one_way()),
        (vec2(32.0, 100.0), curve.unwrap()),
    ]
}

#[test]
fn it_crosses_hills_at_its_own_pace_and_never_leaves_the_ground() {
    for ((at, hill), summit) in hills().into_iter().zip([48.0, 45.0, 45.0, 30.0]) {
        for (outline, speed) in
            [(BOX, 0.5), (CIRCLE, 0.5), (BOX, 3.0), (CIRCLE, 3.0), (BOX, 10.0), (CIRCLE, 10.0)]
        {
            let mut stage = Stage::new(vec2(0.0, 100.0), outline);
            stage.floor();
            stage.terrain(at, hill.clone());
            for (way, end) in [(speed, 180.0), (-speed, 0.0)] {
                let mut top = 100.0_f32;
                for _ in 0..(180.0 / speed) as u32 {
                    stage.go(vec2(way, 0.0));
                    let (it, feet) = (stage.character(), stage.feet());
                    assert!(it.is_grounded() && it.wall().is_none(), "{it:?} at {feet}, {way}");
                    top = top.min(feet.y);
                }
                assert_near(top, 100.0 - summit, 0.3);
                assert_close(stage.feet(), vec2(end, 100.0), 0.01);
            }
        }
    }
}

/// A slope of this many degrees that rises to the right from (0, 100).
fn ramp(stage: &mut Stage, degrees: f32) -> Vec2 {
    let along = Vec2::from_angle(-degrees.to_radians());
    stage.floor();
    stage.terrain(vec2(0.0, 100.0), Terrain::slope(Vec2::ZERO, along * 400.0));
    along
}

#[test]
fn it_lands_on_a_walkable_slope_and_stands_quite_still() {
    for (outline, degrees) in [(BOX, 10.0), (BOX, 50.0), (CIRCLE, 30.0), (CIRCLE, 50.0)] {
        let mut stage = Stage::new(vec2(50.0, -50.0), outline).with(Platformer::default());
        let along = ramp(&mut stage, degrees);
        stage.run(60);
        let rest = stage.feet();
        assert_eq!(rest.x, 50.0);
        assert_close(stage.character().ground().unwrap().normal, -along.perp(), 1e-5);
        stage.run(600);
        assert_eq!(stage.feet(), rest);
    }
}

#[test]
fn it_slides_off_a_steep_slope_and_cannot_walk_or_jump_up_it() {
    for (outline, degrees) in [(BOX, 51.0), (BOX, 80.0), (CIRCLE, 51.0), (CIRCLE, 80.0)] {
        let mut stage = Stage::new(vec2(30.0, -200.0), outline).with(Platformer::default());
        ramp(&mut stage, degrees);
        stage.motor().run(0.2);
        stage.run(120);
        stage.motor().run(1.0);
        for _ in 0..3 {
            stage.run(30);
            assert_near(stage.feet().y, 100.0, 0.01);
            assert!(stage.character().is_grounded() && stage.character().wall().is_some());
            assert_near(stage.jump(1000), 44.0, 0.1);
        }
        let climber = Character::default().max_slope(81_f32.to_radians());
        stage = stage.with(climber);
        stage.run(20);
        assert!(stage.feet().y < 60.0 && stage.character().is_grounded());
    }
}

#[test]
fn wedged_between_steep_slopes_it_stands_and_can_jump_out() {
    for outline in [BOX, CIRCLE] {
        let mut stage = Stage::new(vec2(7.0, 0.0), outline).with(Platformer::default());
        let gully = [vec2(-50.0, 0.0), vec2(0.0, 150.0), vec2(50.0, 0.0)];
        stage.terrain(Vec2::ZERO, Terrain::chain(gully).unwrap());
        stage.run(90);
        let rest = stage.feet().y;
        assert!(stage.character().is_grounded() && !stage.character().is_crushed());
        assert_near(stage.jump(1000), rest - 56.0, 0.1);
    }
}

#[test]
fn no_speed_takes_it_through_a_wall_of_no_thickness() {
    for outline in [BOX, CIRCLE] {
        for (wall, speed) in [(30.0, 3e3), (30.0, 1e9), (5000.0, 1e6), (1e6, 1e9)] {
            let mut stage = Stage::new(FEET, outline).with(Velocity(vec2(speed, 0.0)));
            stage.terrain(vec2(wall, 0.0), Terrain::segment(vec2(0.0, -50.0), vec2(0.0, 50.0)));
            stage.run(1);
            assert_near(stage.feet().x, wall - 6.0, 0.001 + 2e-6 * wall);
            assert_eq!(stage.velocity(), Vec2::ZERO);
        }
    }
}

#[test]
fn far_from_the_origin_it_still_crosses_joints_and_stops_at_walls() {
    for (outline, far) in [(BOX, 1e5), (CIRCLE, 1e5), (BOX, -1e6), (CIRCLE, 1e6)] {
        let origin = Vec2::splat(far);
        let mut stage = Stage::new(origin + vec2(8.0, 16.0), outline).with(Platformer::default());
        stage.tiles(origin, &["20.#", "21#"]);
        stage.motor().run(1.0);
        stage.run(180);
        assert_close(stage.feet() - origin, vec2(314.0, 16.0), 0.2);
    }
}
