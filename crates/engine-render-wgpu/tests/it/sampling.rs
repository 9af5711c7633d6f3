//! Filtering and blending.

use engine_core::*;

use crate::stage::*;

#[test]
#[ignore = "needs a GPU"]
fn tiles_of_an_unpadded_sheet_show_no_seams() {
    for filter in [Filter::Linear, Filter::Nearest] {
        let mut stage = Stage::of(Game::new("Tiles").filter(filter), 40, 30);
        let sheet = paint(24, 24, |x, y| if (x / 8, y / 8) == (1, 1) { GREEN } else { MAGENTA });
        let tile = stage.image(sheet).frame(Region::new(8, 8, 8, 8));
        for index in 0..64 {
            stage.put(1000.0 + (index % 8 * 8) as f32, (index / 8 * 8) as f32, (tile,));
        }
        let camera = stage.put(0.0, 0.0, ());
        for zoom in [1.0, 1.5, 3.0, 4.0] {
            for step in 0..64 {
                let at = Position(vec2(1028.0, 28.0) + step as f32 / 64.0);
                stage.world().insert_all(camera, (at, Camera::default().zoom(zoom)));
                stage.draw().expect(0, |_, _| GREEN);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn neighbours_in_an_atlas_do_not_bleed() {
    let mut stage = Stage::new(80, 40);
    let sheet = stage.image(paint(16, 8, |x, _| if x < 8 { RED } else { BLUE }));
    // Separate images are packed edge to edge too.
    (0..20).for_each(|_| _ = stage.square(8, BLUE));
    let alone = stage.square(8, RED);
    stage.put(20.3, 20.1, (sheet.frame(Region::new(0, 0, 8, 8)), Scale::uniform(3.7)));
    stage.put(60.3, 20.1, (alone, Scale::uniform(3.7), Rotation(0.2)));
    let picture = stage.draw();
    assert!(picture.pixels.iter().all(|pixel| [RED, BLACK].contains(pixel)));
    assert!((picture.area() - 2.0 * 29.6 * 29.6).abs() < 30.0, "{}", picture.area());
}

#[test]
#[ignore = "needs a GPU"]
fn clear_texels_leave_no_dark_fringe() {
    let mut stage = Stage::of(Game::new("White").background(Color::WHITE), 32, 16);
    let sprite = stage.image(paint(2, 1, |x, _| if x == 0 { WHITE } else { [0; 4] }));
    stage.put(16.0, 8.0, (sprite, Scale::uniform(16.0)));
    let picture = stage.draw();
    assert_eq!(picture.stats.quads, 1);
    picture.expect(1, |_, _| WHITE);
}

#[test]
#[ignore = "needs a GPU"]
fn blending_is_in_srgb_space() {
    let mut stage = Stage::new(12, 4);
    let (translucent, opaque) = (stage.square(4, [255, 255, 255, 128]), stage.square(4, WHITE));
    let half = Color::rgba(255, 255, 255, 128);
    stage.put(2.0, 2.0, (translucent,));
    stage.put(6.0, 2.0, (opaque.tint(half),));
    stage.put(10.0, 2.0, (Shape::rect(vec2(4.0, 4.0)).fill(half),));
    stage.draw().expect(1, |_, _| grey(128));
}

#[test]
#[ignore = "needs a GPU"]
fn linear_ramps_between_texel_centres_and_nearest_steps() {
    for (default, own) in [(Filter::Linear, Filter::Nearest), (Filter::Nearest, Filter::Linear)] {
        let mut stage = Stage::of(Game::new("Filters").filter(default), 16, 2);
        let ramp = stage.image(paint(2, 1, |x, _| grey(x as u8 * 255))).size(vec2(16.0, 1.0));
        stage.put(8.0, 0.5, (ramp,));
        stage.put(8.0, 1.5, (ramp.filter(own),));
        stage.draw().expect(1, |x, y| match [default, own][y as usize] {
            Filter::Nearest => grey(if x < 8 { 0 } else { 255 }),
            _ => grey((((x as f32 + 0.5) / 8.0 - 0.5) * 255.0).round() as u8),
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_sprite_at_its_own_size_is_exact() {
    for (width, height) in [(1, 1), (33, 17), (2047, 3), (5, 2048), (1001, 333)] {
        let mut stage = Stage::new(width, height);
        let image = paint(width, height, |x, y| {
            let [r, g, b, _] = noise(x, y);
            [r, g, b, noise(y, x)[0]]
        });
        let sprite = stage.image(image.clone());
        stage.put(width as f32 / 2.0, height as f32 / 2.0, (sprite,));
        stage.draw().expect(0, |x, y| {
            let [r, g, b, _] = image.pixels().as_chunks().0[(y * width + x) as usize];
            [r, g, b, 255]
        });
    }
}

#[test]
#[ignore = "needs a GPU"]
fn nearest_neither_drops_nor_doubles_a_texel_at_half_pixels() {
    for flip in [false, true] {
        let mut stage = Stage::new(31, 31);
        let sprite = stage.image(paint(31, 31, noise)).filter(Filter::Nearest);
        stage.put(16.0, 16.0, (sprite.flip_x(flip).flip_y(flip),));
        stage.draw().expect(0, |x, y| if flip { noise(30 - x, 30 - y) } else { noise(x, y) });
    }
}
