//! Whole-number scaling, and snapping.

use std::time::Duration;

use engine_core::*;

use crate::gpu::{Picture, Shot};
use crate::stage::*;

/// Moves whatever has a velocity by that much in each tick.
fn drifting() -> Game {
    Game::new("Drift").system(Phase::Update, |world: &mut World, _: &mut Ctx| {
        world.query::<(&mut Position, &Velocity)>().for_each(|(at, step)| at.0 += step.0);
    })
}

/// So many frames, at 144 a second.
fn film(stage: &mut Stage, frames: usize) -> Vec<Picture> {
    stage.game_loop.start();
    let mut frame = |_| {
        let alpha = stage.game_loop.advance(Duration::from_secs(1) / 144).alpha;
        stage.draw_at(alpha)
    };
    (0..frames).map(&mut frame).collect()
}

/// The first column of a row that has a colour.
fn column_of(picture: &Picture, y: u32, color: [u8; 4]) -> i32 {
    (0..picture.size.x).find(|&x| picture.at(x, y) == color).unwrap() as i32
}

#[test]
#[ignore = "needs a GPU"]
fn a_sprite_under_a_locked_camera_never_changes_its_rectangle() {
    let mut stage = Stage::of(drifting(), 320, 180);
    let (sprite, camera) = (stage.image(paint(31, 31, noise)), vec2(320.0, 180.0));
    stage.put(1000.7, -3.2, (sprite, Velocity(vec2(0.37, 0.37)), Camera::pixel_perfect(camera)));
    for picture in film(&mut stage, 144) {
        picture.expect(0, |x, y| match (x, y) {
            (145..176, 75..106) => noise(x - 145, y - 75),
            _ => BLACK,
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_keeps_pace_with_the_camera_at_any_distance_stands_still() {
    for (distance, scale) in [(0.5, 1), (7.3, 1), (-10.25, 2), (3.5, 3)] {
        let mut stage = Stage::of(drifting(), 48 * scale, 16 * scale);
        let (sprite, step) = (stage.image(paint(7, 7, noise)), Velocity(vec2(0.37, 0.0)));
        stage.put(0.0, 0.0, (Camera::pixel_perfect(vec2(48.0, 16.0)), step));
        stage.put(distance, 0.0, (sprite, step));
        stage.put(distance - 9.0, 0.0, (Shape::circle(2.5), step));
        let pictures = film(&mut stage, 40);
        assert!(pictures[0].bounds().is_some());
        pictures.iter().for_each(|picture| picture.expect(0, |x, y| pictures[0].at(x, y)));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_stands_still_scrolls_as_one_and_never_steps_back() {
    let mut stage = Stage::of(drifting(), 128, 8);
    let (red, blue) = (stage.square(3, RED), stage.square(4, BLUE));
    stage.put(0.0, 0.0, (Camera::pixel_perfect(vec2(64.0, 4.0)), Velocity(vec2(0.37, 0.0))));
    stage.put(0.1, 0.0, (red,));
    stage.put(9.85, 0.0, (blue,));
    let places: Vec<_> = (film(&mut stage, 60).iter())
        .map(|picture| (column_of(picture, 4, RED), column_of(picture, 4, BLUE)))
        .collect();
    // Their left edges are at -1.4 and 7.85, which is -3 and 16 of these pixels.
    assert!(places.iter().all(|(red, blue)| blue - red == 19), "{places:?}");
    assert!(places.windows(2).all(|pair| (0..=1).contains(&(pair[0].0 - pair[1].0))), "{places:?}");
    assert!(places[0].0 - places[59].0 >= 17, "{places:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn texels_are_whole_squares_in_any_window_at_any_display_scale_and_pointers_find_them() {
    let sky = [10, 20, 30, 255];
    // Physical size, display scale, and so the enlargement of 21×12 and its top left.
    for (width, height, display, scale, left, top) in [
        (21, 12, 1.0, 1, 0, 0),
        (100, 75, 1.25, 4, 8, 13),
        (150, 51, 1.5, 4, 33, 1),
        (64, 99, 1.75, 3, 0, 31),
        (106, 60, 2.0, 5, 0, 0),
        (30, 20, 3.0, 1, 4, 4),
        (15, 8, 1.0, 1, -3, -2),
    ] {
        let mut stage = Stage::of(Game::new("Whole").background(color(sky)), width, height);
        let logical = uvec2(width, height).as_vec2() / display;
        stage.game_loop.handle().set_screen_size(logical);
        // The picture is wider than the view, and leaves its last row to the background.
        let sprite = stage.image(paint(40, 11, noise));
        stage.put(0.0, 0.0, (sprite.anchor(Vec2::ZERO),));
        stage.put(10.5, 6.0, (Camera::pixel_perfect(vec2(21.0, 12.0)),));
        let texel = |x: u32, y: u32| {
            ((x as i32 - left).div_euclid(scale), (y as i32 - top).div_euclid(scale))
        };
        let picture = stage.draw();
        picture.expect(0, |x, y| match texel(x, y) {
            (x @ 0..21, y @ 0..11) => noise(x as u32, y as u32),
            (0..21, 11) => sky,
            _ => BLACK,
        });
        let view = stage.frame.view(1.0, logical).on_display(picture.size);
        for (x, y) in picture.places() {
            let pointer = (uvec2(x, y).as_vec2() + 0.5) / display;
            assert_eq!(<(i32, i32)>::from(view.to_world(pointer).floor().as_ivec2()), texel(x, y));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_zoom_is_rounded_up_to_whole_pixels() {
    for (zoom, side) in [(1.0, 6), (2.0, 12), (1.1, 8), (0.5, 4), (0.01, 2)] {
        let mut stage = Stage::new(30, 30);
        let dot = stage.square(2, WHITE);
        stage.put(0.0, 0.0, (dot, Camera::pixel_perfect(vec2(10.0, 10.0)).zoom(zoom)));
        let (min, max) = (15 - side / 2, 15 + side / 2);
        assert_eq!(stage.draw().bounds(), Some([min, min, max, max]), "zoom {zoom}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_on_the_screen_is_in_the_pictures_pixels_and_an_overlay_has_no_bars() {
    let mut stage = Stage::new(12, 8);
    let (world, badge) = (stage.square(99, RED), stage.square(1, GREEN));
    stage.put(0.0, 0.0, (world, Camera::pixel_perfect(vec2(4.0, 4.0)).zoom(2.0)));
    stage.put(0.5, 0.5, (badge, OnScreen));
    for (over, bar) in [(None, BLACK), (Some(BLUE), BLUE)] {
        stage.shot = Shot { over, ..stage.shot };
        stage.draw().expect(0, |x, y| match (x, y) {
            (2..4, 0..2) => GREEN,
            (2..10, _) => RED,
            _ => bar,
        });
    }
}
