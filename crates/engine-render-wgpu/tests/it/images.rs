//! Images that come, go, fail, or do not fit in a texture.

use std::sync::Arc;

use engine_core::*;

use crate::stage::*;

#[test]
#[ignore = "needs a GPU"]
fn a_loading_image_is_not_drawn_and_a_failed_one_is_a_placeholder() {
    let (mut stage, id) = (Stage::new(32, 32), AssetId::of("late"));
    stage.put(16.0, 16.0, (Sprite::new(id).tint(Color::BLACK),));
    assert_eq!(stage.draw().stats.quads, 0);
    stage.show(move |present| present.images.insert_placeholder(id));
    stage.draw().expect(0, |x, y| if x / 16 == y / 16 { MAGENTA } else { BLACK });
}

#[test]
#[ignore = "needs a GPU"]
fn an_image_can_be_replaced_and_removed_in_frames_that_are_never_drawn() {
    let mut stage = Stage::new(8, 8);
    let sprite = stage.square(8, RED);
    stage.put(4.0, 4.0, (sprite,));
    stage.draw().expect(0, |_, _| RED);
    stage.show(move |present| present.images.insert(sprite.image, paint(8, 8, noise)));
    stage.pack();
    stage.draw().expect(0, noise);
    stage.show(move |present| present.images.remove(sprite.image));
    stage.pack();
    assert_eq!(stage.draw().bounds(), None);
}

#[test]
#[ignore = "needs a GPU"]
fn an_image_larger_than_the_texture_limit_is_exact_across_its_pieces() {
    let mut stage = Stage::new(64, 64);
    let sprite = stage.image(paint(4100, 2100, noise));
    let entity = stage.put(0.0, 0.0, ());
    for (left, top) in [(0, 0), (2020, 2020), (4036, 2036)] {
        let at = Position(-uvec2(left, top).as_vec2());
        stage.world().insert_all(entity, (at, sprite.anchor(Vec2::ZERO)));
        stage.draw().expect(0, |x, y| noise(left + x, top + y));
    }
    for left in [2000, 2046, 3000] {
        let part = sprite.frame(Region::new(left, 2010, 64, 64)).flip_x(true);
        stage.world().insert_all(entity, (Position(vec2(32.0, 32.0)), part));
        stage.draw().expect(0, |x, y| noise(u32::from(left) + 63 - x, 2010 + y));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn pieces_are_filtered_and_turned_as_one_image() {
    let draw = |start: u16| {
        let mut stage = Stage::new(96, 96);
        let (side, from) = (u32::from(start) + 20, u32::from(start));
        let image = paint(side, side, |x, y| noise(x.wrapping_sub(from), y.wrapping_sub(from)));
        let sprite = stage.image(image).frame(Region::new(start, start, 16, 16));
        stage.put(47.3, 48.1, (sprite, Rotation(0.5), Scale(vec2(9.0, 9.5))));
        stage.draw()
    };
    let (whole, cut) = (draw(0), draw(2040));
    assert_eq!((whole.stats.quads, cut.stats.quads), (1, 4));
    cut.expect(3, |x, y| whole.at(x, y));
}

#[test]
#[ignore = "needs a GPU"]
fn images_outlast_the_growth_of_the_atlas_into_a_second_texture() {
    let mut stage = Stage::new(18, 1);
    // Two of these do not fit in a page, and sixteen pages fill a texture.
    let large = Arc::new(paint(1025, 1025, |x, _| noise(x, 0)));
    for count in 1..=18 {
        let sprite = stage.image(large.clone()).frame(Region::new(count as u16, 0, 1, 1));
        stage.put(count as f32 - 0.5, 0.5, (sprite,));
        stage.pack();
        if [1, 3, 18].contains(&count) {
            let picture = stage.draw();
            picture.expect(0, |x, _| if x < count { noise(x + 1, 0) } else { BLACK });
            assert_eq!(picture.stats.draw_calls, count.div_ceil(16));
        }
    }
}

#[test]
fn images_past_the_limit_are_reported_and_freed_room_is_used_again() {
    let mut stage = Stage::new(8, 8);
    let large = Arc::new(Image::from_rgba(1025, 1025, vec![255; 1025 * 1025 * 4]).unwrap());
    let sprites: Vec<_> = (0..256).map(|_| stage.image(large.clone())).collect();
    stage.pack();
    stage.show(move |present| present.images.remove(sprites[7].image));
    _ = stage.image(large.clone());
    stage.pack();
    assert_eq!(stage.faults(), [""; 0]);
    _ = stage.image(large);
    stage.pack();
    let faults = stage.faults();
    assert!(faults.len() == 1 && faults[0].contains("no room for the image"), "{faults:?}");
}
