//! A character to which dynamic bodies are solid.

use super::*;

const CRATE: Collider = Collider::rect(Vec2::splat(16.0)).friction(0.5);

/// On a floor of tiles at y = 100, with a wall from x = 320.
fn yard(outline: Collider, speed: f32) -> Stage {
    let hero = Character::default().solid_bodies(true);
    let mut stage =
        Stage::new(vec2(20.0, 100.0), outline).with(Platformer::default().speed(speed)).with(hero);
    stage.tiles(vec2(0.0, 52.0), &["20.#", "20.#", "20.#", "21#"]);
    stage
}

impl Stage {
    fn body(&mut self, at: Vec2, outline: Collider) -> Entity {
        self.world().spawn((Position(at), Body::dynamic(), outline))
    }

    fn place(&mut self, entity: Entity) -> Vec2 {
        self.world().get::<Position>(entity).unwrap().0
    }
}

#[test]
fn it_pushes_a_sleeping_row_at_full_speed_and_stops_when_that_meets_a_wall() {
    let loads = [(BOX, CRATE), (CIRCLE, CRATE), (BOX, Collider::circle(8.0).friction(0.5))];
    for (outline, load) in loads {
        for (count, speed) in [(1, 30.0), (1, 160.0), (1, 600.0), (4, 160.0), (4, 600.0)] {
            let mut stage = yard(outline, speed);
            let row = Vec::from_iter(
                (0..count).map(|n| stage.body(vec2(60.0 + 17.0 * n as f32, 92.0), load)),
            );
            stage.run(120);
            assert!(stage.world().get::<Body>(row[0]).unwrap().is_asleep());
            let end = 320.0 - 16.0 * count as f32 - 6.0;
            // Contacts are springs, which a row presses together as it strikes the wall.
            let give = if count == 1 { 0.5 } else { speed / 200.0 + 0.5 };
            stage.motor().run(1.0);
            for _ in 0..(300.0 / speed * 60.0) as u32 + 60 {
                let before = stage.feet().x;
                stage.run(1);
                let x = stage.feet().x;
                assert!(x >= before && x < end + give, "{count} at {speed}: {before} to {x}");
                assert!(stage.place(row[0]).x - x > 12.0, "{count} at {speed}: sunk in at {x}");
                if before > 160.0 && x < end - 1.0 {
                    assert_near(x - before, speed * DT, 0.01);
                }
            }
            let rest = stage.feet();
            assert_close(rest, vec2(end, 100.0), give);
            for _ in 0..120 {
                stage.run(1);
                assert_close(stage.feet(), rest, 0.01);
                assert_eq!(stage.character().wall().unwrap().other, row[0]);
                for (n, &load) in row.iter().enumerate() {
                    assert_close(stage.place(load), vec2(end + 14.0 + 16.0 * n as f32, 92.0), give);
                }
            }
        }
    }
}

#[test]
fn it_jumps_onto_a_jammed_crate_and_cannot_drop_through_it() {
    let mut stage = yard(BOX, 160.0);
    let load = stage.body(vec2(280.0, 92.0), CRATE);
    stage.motor().run(1.0);
    stage.run(150);
    stage.jump(8);
    stage.run(30);
    for _ in 0..60 {
        stage.edit::<Character>().drop_through();
        stage.run(1);
        assert_eq!(stage.character().ground().unwrap().other, load);
    }
    assert_close(stage.feet(), vec2(314.0, 84.0), 0.2);
}

#[test]
fn a_crate_goes_up_a_slope_and_is_stopped_by_a_low_step_or_another_character() {
    type Build = fn(&mut Stage);
    // The crate is 16 wide, and the character reaches 6 ahead.
    let cases: [(Build, Vec2); 4] = [
        (|it| _ = it.tiles(vec2(160.0, 84.0), &["/9#"]), vec2(298.0, 84.0)),
        (|it| _ = it.solid(vec2(200.0, 98.0), vec2(300.0, 100.0)), vec2(178.0, 100.0)),
        (|it| _ = it.solid(vec2(200.0, 60.0), vec2(300.0, 86.0)), vec2(178.0, 100.0)),
        (
            |it| _ = it.world().spawn((Position(vec2(206.0, 94.0)), BOX, Character::default())),
            vec2(178.0, 100.0),
        ),
    ];
    for (build, end) in cases {
        let mut stage = yard(BOX, 100.0);
        *stage.edit() = Collider::rect(vec2(12.0, 24.0)).offset(-FEET);
        build(&mut stage);
        let load = stage.body(vec2(60.0, 92.0), CRATE);
        stage.motor().run(1.0);
        stage.run(300);
        assert_close(stage.feet(), end, 0.5);
        assert_close(stage.place(load), end + vec2(14.0, -8.0), 0.5);
    }
}

#[test]
fn a_body_that_falls_on_it_neither_crushes_nor_traps_it() {
    for (x, way) in [(100.0, 1.0), (109.0, 1.0), (109.0, -1.0), (113.9, -1.0)] {
        let mut stage = yard(BOX, 160.0);
        stage.edit::<Position>().x = 100.0;
        let heavy = Body::dynamic().mass(1e6);
        stage.world().spawn((Position(vec2(x, -400.0)), heavy, CRATE.friction(0.0)));
        for tick in 0..150 {
            if tick == 120 {
                assert_close(stage.feet(), vec2(100.0, 100.0), 0.001);
                stage.motor().run(way);
            }
            stage.run(1);
            assert!(!stage.character().is_crushed());
        }
        assert!((stage.feet().x - 100.0) * way > 65.0);
    }
}

#[test]
fn a_crate_on_its_head_is_lifted_as_far_as_the_ceiling() {
    let mut stage = yard(BOX, 160.0);
    stage.solid(vec2(0.0, 40.0), vec2(100.0, 60.0));
    stage.body(vec2(20.0, 80.0), CRATE);
    stage.run(30);
    assert_near(stage.jump(30), 60.0 + 16.0 + 12.0, 0.5);
}

#[test]
fn seen_from_above_it_pushes_a_crate_to_each_wall() {
    for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let hero = Character::default().solid_bodies(true);
        let mut stage = Stage::new(FEET, CIRCLE).with(TopDown::default()).with(hero);
        stage.solid(way * 150.0 - 50.0, way * 150.0 + 50.0);
        let body = Body::dynamic().gravity_scale(0.0).damping(8.0);
        let load = stage.world().spawn((Position(way * 30.0), body, CRATE));
        stage.edit::<TopDown>().run(way);
        stage.run(120);
        assert_close(stage.place(load), way * 92.0, 0.2);
        assert_close(stage.feet() - FEET, way * 78.0, 0.2);
        assert_eq!(stage.character().wall().unwrap().normal, -way);
    }
}

#[test]
fn it_rides_a_stack_of_crates_on_a_platform() {
    for shift in [vec2(0.0, -1.0), vec2(0.0, 1.0), vec2(0.5, -0.5)] {
        let hero = Character::default().solid_bodies(true);
        let mut stage = Stage::new(vec2(0.0, 68.0), BOX).with(Platformer::default()).with(hero);
        let lift = stage.mover(
            vec2(0.0, 104.0),
            Vec2::ZERO,
            Collider::rect(vec2(64.0, 8.0)).friction(1.0),
        );
        let [_, top] = [92.0, 76.0].map(|y| stage.body(vec2(0.0, y), CRATE));
        stage.run(10);
        stage.world().get_mut::<Velocity>(lift).unwrap().0 = shift * 60.0;
        stage.run(20);
        for _ in 0..100 {
            stage.run(1);
            assert_eq!(stage.character().ground().unwrap().other, top);
            let lift = stage.place(lift);
            assert_close(stage.feet(), lift - vec2(0.0, 36.0), 1.0);
            assert_near(stage.place(top).y, lift.y - 28.0, 1.0);
        }
    }
}

#[test]
fn a_ram_pushes_it_along_with_the_crate_between_them() {
    for run in [0.0, -1.0] {
        let mut stage = yard(BOX, 160.0);
        stage.edit::<Position>().x = 100.0;
        let load = stage.body(vec2(70.0, 92.0), CRATE);
        stage.mover(vec2(40.0, 90.0), Vec2::X, Collider::rect(Vec2::splat(20.0)));
        stage.motor().run(run);
        stage.run(150);
        assert_close(stage.place(load), vec2(208.0, 92.0), 1.0);
        assert_close(stage.feet(), vec2(222.0, 100.0), 1.5);
        assert!(!stage.character().is_crushed());
    }
}

#[test]
fn pushing_allocates_nothing_and_is_the_same_after_a_rollback() {
    let mut stage = yard(BOX, 160.0);
    (0..3).for_each(|n| _ = stage.body(vec2(60.0 + 30.0 * n as f32, 92.0), CRATE));
    stage.motor().run(1.0);
    stage.run(40);
    let saved = stage.simulation.snapshot();
    stage.run(120);
    let hash = stage.simulation.state_hash();
    stage.simulation.restore(&saved);
    stage.run(1);
    assert_eq!(allocation_counter::measure(|| stage.simulation.run(119)).count_total, 0);
    assert_eq!(stage.simulation.state_hash(), hash);
}

#[test]
fn it_walks_out_of_a_heap_of_bodies_on_one_point() {
    let mut stage = yard(BOX, 160.0);
    (0..2000).for_each(|_| _ = stage.body(vec2(20.0, 92.0), CRATE));
    let (space, hero) = (Space::of(stage.world()), stage.hero);
    stage.motor().run(1.0);
    (0..30).for_each(|_| step_character(stage.world(), hero, &space, DT).unwrap());
    assert!(stage.feet().x > 60.0 && !stage.character().is_crushed(), "{}", stage.feet());
}

#[test]
fn a_press_crushes_it_on_a_crate_and_does_not_force_it_in() {
    let mut stage = yard(BOX, 160.0);
    stage.edit::<Position>().0 = vec2(100.0, 78.0);
    let load = stage.body(vec2(100.0, 92.0), CRATE);
    stage.mover(vec2(100.0, 56.0), vec2(0.0, 0.25), Collider::rect(vec2(100.0, 20.0)));
    stage.run(44);
    assert!(stage.character().is_crushed());
    assert_close(stage.feet(), vec2(100.0, 84.0), 0.5);
    assert_close(stage.place(load), vec2(100.0, 92.0), 0.5);
}
