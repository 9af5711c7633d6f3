//! Values that got past core's checks, through `&mut`.

use engine_core::*;

use crate::stage::*;

/// Spoils a hundred entities that cover a green one, which alone is to be drawn after that.
#[track_caller]
fn check(what: impl Fn(Sprite) -> Drawable, spoil: impl Fn(&mut World, Entity), words: &str) {
    let mut stage = Stage::new(4, 4);
    let (green, red) = (stage.square(4, GREEN), stage.square(4, RED));
    stage.put(2.0, 2.0, (green,));
    for _ in 0..100 {
        let entity = stage.put(2.0, 2.0, (Rotation(0.0), Scale::default()));
        match what(red) {
            Drawable::Sprite(sprite) => stage.world().insert(entity, sprite),
            Drawable::Shape(shape) => stage.world().insert(entity, shape),
            Drawable::Text(text) => stage.world().insert(entity, text),
            _ => unreachable!(),
        };
        spoil(stage.world(), entity);
    }
    stage.pack();
    let picture = stage.draw();
    picture.expect(0, |_, _| GREEN);
    assert_eq!(picture.stats.quads, 1);
    let faults = stage.faults();
    let named = |fault: &String| fault.contains("entity 1") && fault.contains(words);
    assert!(faults.len() == 1 && named(&faults[0]), "{faults:?}");
}

fn set<T: Component>(change: impl Fn(&mut T)) -> impl Fn(&mut World, Entity) {
    move |world, entity| change(world.get_mut(entity).unwrap())
}

const SPRITE: fn(Sprite) -> Drawable = Drawable::Sprite;
const SHAPE: fn(Sprite) -> Drawable = |_| Shape::circle(9.0).stroke(1.0, Color::WHITE).into();
const TEXT: fn(Sprite) -> Drawable = |_| Text::new("█").into();

#[test]
#[ignore = "needs a GPU"]
fn a_pose_that_is_not_finite_is_left_out_and_reported_once() {
    for what in [SPRITE, SHAPE, TEXT] {
        check(what, set::<Position>(|at| at.x = f32::NAN), "position is [NaN, 2]");
        check(what, set::<Rotation>(|turn| turn.0 = f32::INFINITY), "rotation is inf");
        check(what, set::<Scale>(|scale| scale.y = f32::NEG_INFINITY), "scale is [1, -inf]");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_invalid_sprite_shape_or_text_is_left_out_and_reported_once() {
    check(SPRITE, set::<Sprite>(|it| it.z = f32::NAN), "z is NaN");
    check(SPRITE, set::<Sprite>(|it| it.size = Some(Vec2::INFINITY)), "size is [inf, inf]");
    check(SPRITE, set::<Sprite>(|it| it.anchor.x = f32::NAN), "anchor");
    check(TEXT, set::<Text>(|it| it.size = -3.0), "font size is -3");
    check(TEXT, set::<Text>(|it| it.anchor.y = f32::NAN), "anchor");
    for (shape, words) in [
        (Shape::circle(-8.0), "radius is [-8, -8], and must be finite and not negative"),
        (Shape::circle(8.0).stroke(f32::NAN, Color::WHITE), "stroke's width is NaN"),
        (Shape::rounded_rect(Vec2::ONE, f32::NAN), "corner radius"),
        (Shape::line(Vec2::ZERO, Vec2::NAN), "line's end"),
        (Shape::arc(3.0, 0.0, f32::INFINITY), "sweep"),
        (Shape::polygon([]), "number of corners is 0"),
        (Shape::polygon([Vec2::X, Vec2::Y, Vec2::NAN]), "corner is [NaN, NaN]"),
    ] {
        check(SHAPE, set::<Shape>(|it| *it = shape.clone()), words);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_entity_is_drawn_again_as_soon_as_it_is_mended() {
    let mut stage = Stage::new(4, 4);
    let sprite = stage.square(4, GREEN);
    let entity = stage.put(2.0, 2.0, (sprite,));
    stage.tick(move |world| world.get_mut::<Position>(entity).unwrap().x = f32::NAN);
    stage.tick(move |world| world.get_mut::<Position>(entity).unwrap().x = 2.0);
    stage.draw_at(0.5).expect(0, |_, _| GREEN);
}

#[test]
#[ignore = "needs a GPU"]
fn a_broken_camera_is_ignored_and_reported() {
    let mut stage = Stage::new(4, 4);
    let sprite = stage.square(4, GREEN);
    stage.put(2.0, 2.0, (sprite,));
    let camera = stage.put(500.0, 0.0, (Camera::default(),));
    stage.world().get_mut::<Camera>(camera).unwrap().zoom = f32::NAN;
    stage.draw().expect(0, |_, _| GREEN);
    let faults = stage.faults();
    assert!(faults.len() == 1 && faults[0].contains("zoom: NaN"), "{faults:?}");
}

#[test]
#[ignore = "needs a GPU"]
fn a_frame_outside_its_image_is_a_placeholder_and_one_fault() {
    let mut stage = Stage::new(8, 4);
    let sprite = stage.square(8, GREEN);
    stage.put(2.0, 2.0, (sprite.frame(Region::new(6, 0, 4, 4)),));
    stage.put(6.0, 2.0, (sprite.frame(Region::new(u16::MAX, u16::MAX, 4, 4)),));
    stage.draw().expect(0, |x, y| if x / 2 % 2 == y / 2 { MAGENTA } else { BLACK });
    let faults = stage.faults();
    let named = |fault: &String| fault.contains("4×4 at (6, 0)") && fault.contains("is 8×8");
    assert!(faults.len() == 1 && named(&faults[0]), "{faults:?}");
}
