//! The hot paths of the world. `cargo xtask bench ecs` measures them beside other libraries.

use std::hint::black_box;

use criterion::Criterion;
use engine_core::*;

fn crowd(count: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let spawn = |index: u32| world.spawn((Position(vec2(index as f32, 0.0)), Velocity(Vec2::ONE)));
    let ids = (0..count).map(spawn).collect();
    (world, ids)
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (mut world, mut ids) = crowd(100_000);
    Rng::new(1).shuffle(&mut ids);
    criterion.bench_function("iterate 100k", |bench| {
        bench.iter(|| {
            let moving = black_box(&mut world).query::<(&mut Position, &Velocity)>();
            moving.for_each(|(at, velocity)| at.0 += velocity.0 * 0.016);
        });
    });
    criterion.bench_function("get 100k", |bench| {
        bench.iter(|| {
            ids.iter().filter_map(|&id| world.get::<Position>(id)).map(|at| at.x).sum::<f32>()
        });
    });
    criterion.bench_function("spawn 10k", |bench| bench.iter(|| crowd(10_000)));

    let (mut world, mut copy) = (crowd(10_000).0, World::new());
    criterion.bench_function("snapshot and restore 10k", |bench| {
        bench.iter(|| {
            copy.clone_from(&world);
            world.clone_from(&copy);
        });
    });
    criterion.bench_function("hash 10k", |bench| bench.iter(|| black_box(&world).state_hash()));
    criterion.final_summary();
}
