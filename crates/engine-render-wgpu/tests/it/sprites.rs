//! Where a sprite's texels land.

use std::f32::consts::FRAC_PI_2;

use engine_core::*;

use crate::stage::*;

/// Draws a 6×4 image at (16, 16), and expects each pixel of `area` to show the texel that `texel`
/// gives for its place in that area.
#[track_caller]
fn check<B: Bundle>(
    dress: impl Fn(Sprite) -> B,
    area: [u32; 4],
    texel: fn(u32, u32) -> (u32, u32),
) {
    let mut stage = Stage::of(Game::new("Sprite").filter(Filter::Nearest), 32, 32);
    let sprite = stage.image(paint(6, 4, noise));
    stage.put(16.0, 16.0, dress(sprite));
    let [left, top, right, bottom] = area;
    stage.draw().expect(0, |x, y| {
        let inside = (left..right).contains(&x) && (top..bottom).contains(&y);
        inside.then(|| texel(x - left, y - top)).map_or(BLACK, |(x, y)| noise(x, y))
    });
}

#[test]
#[ignore = "needs a GPU"]
fn a_sprite_is_centred_unless_it_has_an_anchor() {
    check(|sprite| (sprite,), [13, 14, 19, 18], |x, y| (x, y));
    check(|sprite| (sprite.anchor(Vec2::ZERO),), [16, 16, 22, 20], |x, y| (x, y));
    check(|sprite| (sprite.anchor(vec2(0.5, 2.0)),), [13, 8, 19, 12], |x, y| (x, y));
}

#[test]
#[ignore = "needs a GPU"]
fn a_frame_is_drawn_at_its_own_size() {
    let frame = Region::new(2, 1, 4, 2);
    check(|sprite| (sprite.frame(frame),), [14, 15, 18, 17], |x, y| (x + 2, y + 1));
}

#[test]
#[ignore = "needs a GPU"]
fn size_and_scale_multiply() {
    let wide = |sprite: Sprite| sprite.size(vec2(12.0, 4.0));
    check(|sprite| (wide(sprite),), [10, 14, 22, 18], |x, y| (x / 2, y));
    check(|sprite| (wide(sprite), Scale(vec2(2.0, 3.0))), [4, 10, 28, 22], |x, y| (x / 4, y / 3));
}

#[test]
#[ignore = "needs a GPU"]
fn a_flip_keeps_the_rectangle_and_a_negative_scale_mirrors_it() {
    let corner = |sprite: Sprite| sprite.anchor(Vec2::ZERO);
    check(|sprite| (corner(sprite).flip_x(true),), [16, 16, 22, 20], |x, y| (5 - x, y));
    check(|sprite| (corner(sprite).flip_y(true),), [16, 16, 22, 20], |x, y| (x, 3 - y));
    check(|sprite| (corner(sprite), Scale(vec2(-1.0, 1.0))), [10, 16, 16, 20], |x, y| (5 - x, y));
}

#[test]
#[ignore = "needs a GPU"]
fn rotation_is_clockwise_about_the_anchor_and_follows_scale() {
    let pose =
        |sprite: Sprite, angle| (sprite.anchor(Vec2::ZERO), Rotation(angle), Scale(vec2(2.0, 1.0)));
    check(|sprite| pose(sprite, FRAC_PI_2), [12, 16, 16, 28], |x, y| (y / 2, 3 - x));
    check(|sprite| pose(sprite, FRAC_PI_2 * 4001.0), [12, 16, 16, 28], |x, y| (y / 2, 3 - x));
}

#[test]
#[ignore = "needs a GPU"]
fn a_tint_multiplies() {
    let mut stage = Stage::of(Game::new("Tint").background(Color::rgb(0, 0, 100)), 2, 2);
    let sprite = stage.square(2, [200, 100, 50, 255]);
    stage.put(1.0, 1.0, (sprite.tint(Color::rgba(255, 102, 0, 204)),));
    stage.draw().expect(1, |_, _| [160, 32, 20, 255]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_camera_puts_things_where_core_says() {
    let mut stage = Stage::new(64, 48);
    let dot = stage.square(2, WHITE);
    let spot = vec2(505.0, -296.0);
    stage.put(spot.x, spot.y, (dot,));
    stage.put(500.0, -300.0, (Camera::fit(vec2(32.0, 12.0)).zoom(1.5), Rotation(0.7)));
    let expected = ScreenView::of(stage.world(), vec2(64.0, 48.0)).to_screen(spot);
    let picture = stage.draw();
    let [left, top, right, bottom] = picture.bounds().unwrap().map(|edge| edge as f32);
    assert!(vec2(left + right, top + bottom).distance(expected * 2.0) < 1.5, "{expected}");
    assert!((picture.area() - 36.0).abs() <= 3.0, "{}", picture.area());
}

#[test]
#[ignore = "needs a GPU"]
fn a_drawing_looks_like_an_entity_and_lasts_one_frame() {
    let mut stage = Stage::new(48, 48);
    let sprite = stage.image(paint(6, 4, noise));
    let (shape, text) = (Shape::ellipse(vec2(9.0, 3.0)), Text::new("g").color(color(RED)));
    let (rotation, scale) = (0.4, vec2(2.0, 1.5));
    let all: [Drawable; 3] = [shape.clone().into(), sprite.into(), text.clone().into()];
    stage.show(move |present| {
        for what in all {
            let mut drawing = Drawing::new(what, vec2(24.0, 22.0));
            (drawing.rotation, drawing.scale) = (rotation, scale);
            present.add(drawing);
        }
    });
    let drawn = stage.draw();
    assert_eq!(drawn.stats.quads, 3);
    assert_eq!(stage.draw().bounds(), None);
    stage.put(24.0, 22.0, (shape, sprite, text, Rotation(rotation), Scale(scale)));
    stage.draw().expect(0, |x, y| drawn.at(x, y));
}
