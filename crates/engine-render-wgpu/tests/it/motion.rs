//! Blending between ticks.

use std::f32::consts::TAU;
use std::time::Duration;

use engine_core::*;

use crate::stage::*;

fn move_to(entity: Entity, x: f32, y: f32) -> impl FnOnce(&mut World) + Send {
    move |world| world.get_mut::<Position>(entity).unwrap().0 = vec2(x, y)
}

#[test]
#[ignore = "needs a GPU"]
fn a_body_is_drawn_between_its_last_two_ticks() {
    let step = |world: &mut World, _: &mut Ctx| {
        world.query::<&mut Position>().for_each(|at| at.x += 10.0);
    };
    let mut stage = Stage::of(Game::new("Run").tick_rate(50).system(Phase::Update, step), 32, 8);
    let sprite = stage.square(2, WHITE);
    stage.put(0.0, 2.0, (sprite,));
    stage.put(0.0, 6.0, (Shape::rect(vec2(2.0, 2.0)),));
    stage.game_loop.start();
    let advance = stage.game_loop.advance(Duration::from_millis(50));
    assert_eq!((advance.ticks, advance.alpha), (2, 0.5));
    for (alpha, x) in [(advance.alpha, 15), (0.0, 10), (1.0, 20), (7.0, 20), (f32::NAN, 20)] {
        assert_eq!(stage.draw_at(alpha).bounds(), Some([x - 1, 1, x + 1, 7]), "alpha {alpha}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_teleports_or_takes_a_recycled_slot_does_not_slide() {
    let mut stage = Stage::new(1010, 2);
    let sprite = stage.square(2, WHITE);
    let (jumper, old) = (stage.put(0.0, 1.0, (sprite,)), stage.put(100.0, 1.0, (sprite,)));
    stage.tick(move |world| {
        world.teleport(jumper, vec2(1000.0, 1.0));
        world.despawn(old);
        assert_eq!(world.spawn((Position(vec2(500.0, 1.0)), sprite)).index(), old.index());
    });
    let lit = [499, 500, 999, 1000];
    stage.draw_at(0.5).expect(0, |x, _| if lit.contains(&x) { WHITE } else { BLACK });
}

#[test]
#[ignore = "needs a GPU"]
fn rotation_blends_the_short_way_and_scale_blends_too() {
    let mut stage = Stage::new(32, 32);
    let bar = stage.square(2, WHITE).size(vec2(4.0, 2.0)).anchor(vec2(0.0, 0.5));
    let entity = stage.put(16.0, 16.0, (bar, Rotation(TAU - 1.0), Scale::default()));
    stage.tick(move |world| _ = world.insert_all(entity, (Rotation(1.0), Scale::uniform(3.0))));
    assert_eq!(stage.draw_at(0.5).bounds(), Some([16, 14, 24, 18]));
}

#[test]
#[ignore = "needs a GPU"]
fn a_body_stays_still_under_the_camera_that_follows_it() {
    let mut stage = Stage::new(16, 16);
    let sprite = stage.image(paint(16, 16, noise));
    let hero = stage.put(3.3, 7.7, (sprite, Camera::default()));
    stage.tick(move_to(hero, 410.9, -88.2));
    for alpha in [0.0, 0.3, 0.77, 1.0] {
        stage.draw_at(alpha).expect(1, noise);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_in_view_only_between_two_ticks_is_not_culled() {
    let mut stage = Stage::new(16, 16);
    let sprite = stage.square(2, WHITE);
    let bullet = stage.put(-1000.0, 8.0, (sprite,));
    stage.tick(move_to(bullet, 1016.0, 8.0));
    assert_eq!(stage.draw_at(0.5).bounds(), Some([7, 7, 9, 9]));

    let camera = stage.put(1016.0, -1000.0, (Camera::default(),));
    stage.tick(move_to(camera, 1016.0, 1016.0));
    assert_eq!(stage.draw_at(0.5).bounds(), Some([7, 7, 9, 9]));
}

#[test]
#[ignore = "needs a GPU"]
fn what_a_turning_camera_sweeps_over_is_not_culled() {
    let mut stage = Stage::new(200, 8);
    let camera = stage.put(0.0, 0.0, (Camera::default(), Rotation(-1.4)));
    stage.put(90.0, 0.0, (Shape::rect(vec2(2.0, 2.0)),));
    stage.tick(move |world| _ = world.insert(camera, Rotation(1.4)));
    assert_eq!(stage.draw_at(0.5).bounds(), Some([189, 3, 191, 5]));
}
