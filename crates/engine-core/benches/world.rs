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

/// The same three components, by hand and from a prefab, into a world that has its memory.
fn spawning(criterion: &mut Criterion) {
    let (velocity, shape) = (Velocity(Vec2::ONE), Shape::circle(4.0));
    let ball = Prefab::new().with(Position::default()).with(velocity).with(shape.clone());
    let game = Game::new("Bench").prefabs(PrefabPack::new("bench").prefab("ball", ball));
    let empty = Simulation::new(game).expect("the pack is valid").world().clone();
    let mut world = empty.clone();
    let mut measure = |name, spawn: &dyn Fn(&mut World, Position) -> Entity| {
        criterion.bench_function(name, |bench| {
            bench.iter(|| {
                world.clone_from(&empty);
                for index in 0..10_000 {
                    black_box(spawn(&mut world, Position(vec2(index as f32, 0.0))));
                }
            });
        });
    };
    measure("spawn 10k balls", &|world, at| world.spawn((at, velocity, shape.clone())));
    measure("spawn_prefab 10k balls", &|world, at| world.spawn_prefab("ball", (at,)));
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

    spawning(&mut criterion);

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
