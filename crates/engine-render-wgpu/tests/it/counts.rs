//! Draw calls, uploads, culling and allocations.

use engine_core::*;
use wgpu::Backends;

use crate::gpu::Gpu;
use crate::stage::*;

#[test]
#[ignore = "needs a GPU"]
fn a_hundred_thousand_sprites_of_many_images_and_filters_are_one_draw_call() {
    let mut stage = Stage::new(400, 250);
    let images: Vec<_> = (0..300).map(|index| stage.square(1, noise(index, 0))).collect();
    for index in 0..100_000 {
        let filter = [Filter::Linear, Filter::Nearest][index % 2];
        let sprite = images[index % 300].filter(filter).z((index * 7919 % 1000) as f32);
        stage.put((index % 400) as f32 + 0.5, (index / 400) as f32 + 0.5, (sprite,));
    }
    let picture = stage.draw();
    assert_eq!((picture.stats.draw_calls, picture.stats.quads), (1, 100_000));
    picture.expect(0, |x, y| noise((y * 400 + x) % 300, 0));
}

#[test]
#[ignore = "needs a GPU"]
fn shapes_and_text_among_sprites_cost_few_calls() {
    let mut stage = Stage::new(8, 8);
    let sprite = stage.square(1, WHITE);
    (0..2000).for_each(|_| _ = stage.put(4.0, 4.0, (sprite,)));
    stage.put(4.0, 4.0, (Text::new("Hi").z(1.0), Shape::circle(1.0).z(1.0)));
    assert_eq!(stage.draw().stats.draw_calls, 2);
    (0..1000).for_each(|_| _ = stage.put(4.0, 4.0, (sprite, Shape::circle(1.0))));
    assert_eq!(stage.draw().stats.draw_calls, 2);
}

#[test]
#[ignore = "needs a GPU"]
fn only_what_is_out_of_view_is_culled() {
    let mut stage = Stage::new(16, 16);
    let sprite = stage.square(2, WHITE);
    for (x, y) in [(-60.0, 8.0), (8.0, 200.0), (1e30, -1e30)] {
        stage.put(x, y, (sprite, Shape::circle(9.0), Text::new("a").size(8.0)));
    }
    assert_eq!(stage.draw().stats.quads, 0);

    let far = stage.put(-100.0, 8.0, ());
    let mut reaches_in = |drawable: Drawable, scale: f32, angle: f32| {
        let world = stage.world();
        (_, _, _) =
            (world.remove::<Sprite>(far), world.remove::<Shape>(far), world.remove::<Text>(far));
        world.insert_all(far, (Scale::uniform(scale), Rotation(angle)));
        match drawable.clone() {
            Drawable::Sprite(sprite) => world.insert(far, sprite),
            Drawable::Shape(shape) => world.insert(far, shape),
            Drawable::Text(text) => world.insert(far, text),
            _ => unreachable!(),
        };
        assert!(stage.draw().bounds().is_some(), "{drawable:?} was culled");
    };
    reaches_in(sprite.into(), -104.0, 0.0);
    reaches_in(sprite.anchor(vec2(-52.0, 0.5)).into(), 1.0, 0.0);
    reaches_in(sprite.size(vec2(2.0, 210.0)).into(), 1.0, 1.57);
    reaches_in(Shape::circle(60.0).stroke(90.0, Color::WHITE).into(), 1.0, 0.0);
    reaches_in(Shape::line(vec2(104.0, -99.0), vec2(104.0, 99.0)).into(), 1.0, 0.0);
    reaches_in(Text::new("WWWWWWW").anchor(vec2(0.0, 0.5)).into(), 1.0, 0.0);
}

#[test]
#[ignore = "needs a GPU"]
fn images_are_uploaded_once_and_a_frame_that_is_drawn_again_not_at_all() {
    let (mut stage, mut gpu) = (Stage::new(8, 8), Gpu::new(Backends::PRIMARY));
    let sprite = stage.square(100, WHITE);
    stage.put(4.0, 4.0, (sprite,));
    let mut uploaded = |stage: &Stage| gpu.draw(&stage.frame, stage.shot).stats.uploaded_bytes;
    stage.pack();
    assert!(uploaded(&stage) > 40_000);
    assert_eq!(uploaded(&stage), 0);
    stage.pack();
    assert_eq!(uploaded(&stage), 64);
    _ = stage.square(10, RED);
    stage.pack();
    assert_eq!(uploaded(&stage), 64 + 400);
}

#[test]
fn packing_a_steady_frame_allocates_nothing() {
    let shuffle = |world: &mut World, ctx: &mut Ctx| {
        for (at, sprite) in world.query::<(&mut Position, &mut Sprite)>() {
            (at.0, sprite.z) = (at.0 + ctx.rng.direction(), ctx.rng.unit());
        }
    };
    let mut stage = Stage::of(Game::new("Busy").system(Phase::Update, shuffle), 200, 200);
    let sprite = stage.square(4, WHITE);
    let triangle = Shape::polygon([Vec2::ZERO, Vec2::X, Vec2::Y]);
    for _ in 0..1000 {
        stage.put(100.0, 100.0, (sprite, triangle.clone(), Rotation(1.0)));
    }
    stage.put(9.0, 9.0, (sprite, Text::new("Score\n120 漢"), OnScreen));
    let broken = stage.put(9.0, 9.0, (sprite,));
    stage.world().get_mut::<Position>(broken).unwrap().x = f32::NAN;

    let mut frames = [Frame::default(), Frame::default(), Frame::default()];
    let mut allocations = |frame: &mut Frame| {
        stage.game_loop.step();
        allocation_counter::measure(|| stage.game_loop.present(frame)).count_total
    };
    assert!(frames.iter_mut().map(&mut allocations).sum::<u64>() > 0);
    assert_eq!((0..12).map(|turn| allocations(&mut frames[turn % 3])).sum::<u64>(), 0);
}
