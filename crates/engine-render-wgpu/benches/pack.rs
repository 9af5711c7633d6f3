//! The packing of a frame, which is nearly all of the renderer's CPU time.

use criterion::{Criterion, criterion_main};
use engine_core::*;

const IMAGE: AssetId = AssetId::of("dot");

fn bench(c: &mut Criterion, name: &str, count: usize, dress: fn(&mut World, Entity, &mut Rng)) {
    let spawn = move |world: &mut World, ctx: &mut Ctx| {
        for _ in 0..count {
            let at = vec2(ctx.rng.unit(), ctx.rng.unit()) * ctx.screen.size();
            let entity = world.spawn((Position(at),));
            dress(world, entity, ctx.rng);
        }
    };
    let load = |_: &World, present: &mut Present| {
        if present.images.get(IMAGE).is_none() {
            present.images.insert(IMAGE, Image::from_rgba(16, 16, vec![255; 1024]).unwrap());
        }
    };
    let mut game_loop = GameLoop::new(Game::new(name).on_start(spawn).present(load)).unwrap();
    game_loop.add_renderer(engine_render_wgpu::pack);
    game_loop.step();
    let mut frame = Frame::default();
    c.bench_function(name, |b| b.iter(|| game_loop.present(&mut frame)));
}

fn benches() {
    let c = &mut Criterion::default().configure_from_args();
    bench(c, "sprites_100k", 100_000, |world, entity, _| {
        world.insert(entity, Sprite::new(IMAGE));
    });
    bench(c, "sprites_100k_turned_and_sorted", 100_000, |world, entity, rng| {
        world.insert_all(entity, (Sprite::new(IMAGE).z(rng.unit()), Rotation(rng.unit())));
    });
    bench(c, "sprites_100k_culled", 100_000, |world, entity, _| {
        world.insert_all(entity, (Sprite::new(IMAGE), Position(Vec2::splat(-1e4))));
    });
    bench(c, "circles_10k", 10_000, |world, entity, _| {
        world.insert(entity, Shape::circle(4.0));
    });
    bench(c, "labels_1k", 1000, |world, entity, _| {
        world.insert(entity, Text::new("Critical! 1234"));
    });
}

criterion_main!(benches);
