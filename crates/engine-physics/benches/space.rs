//! The cost of bringing a `Space` up to date, and of each kind of query in it.

#[path = "../tests/it/scenes.rs"]
mod scenes;

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::{Measurement, WallTime};
use criterion::{BatchSize, Criterion};
use engine_core::{Entity, Position, Rng, Simulation, Vec2, Velocity, vec2};
use engine_physics::{Collider, Hit, Probe, Space};
use scenes::Scene;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    updates(&mut criterion);
    queries(&mut criterion);
    criterion.final_summary();
}

/// The rebuilds that come now and then are part of each mean.
fn updates(criterion: &mut Criterion) {
    let [rest, tick]: [fn(&mut Simulation); 2] = [|_| {}, |simulation| simulation.run(1)];
    let gas = Scene::gas(10_000);
    let cases = [
        ("of/stack_20/unchanged", &Scene::stack(20), rest),
        ("of/pile_1k/after_a_tick", &Scene::pile(1_000), tick),
        ("of/gas_10k/unchanged", &gas, rest),
        ("of/gas_10k/after_a_tick", &gas, tick),
        ("of/gas_10k/after_a_respawn", &gas, respawn_a_wall),
    ];
    for (name, scene, change) in cases {
        let mut simulation = scene.simulation();
        let mut once = || {
            change(&mut simulation);
            let start = WallTime.start();
            black_box(Space::of(simulation.world()));
            WallTime.end(start)
        };
        criterion.bench_function(name, |bencher| {
            bencher.iter_custom(|count| (0..count).map(|_| once()).sum::<Duration>());
        });
    }
    let simulation = gas.simulation();
    criterion.bench_function("of/gas_10k/first", |bencher| {
        let copy = || simulation.world().clone();
        bencher.iter_batched_ref(copy, |world| Space::of(world), BatchSize::LargeInput);
    });
}

fn respawn_a_wall(simulation: &mut Simulation) {
    let world = simulation.world_mut();
    let walls = world.read::<(Entity, &Position, &Collider)>().without::<Velocity>();
    let (old, &at, &collider) = walls.first().expect("the scene has walls");
    world.despawn(old);
    world.spawn((at, collider));
}

fn queries(criterion: &mut Criterion) {
    let scene = Scene::mixed(5_000);
    let mut simulation = scene.simulation();
    simulation.run(600);
    println!("mixed_5k: {}", scene.judge_world(simulation.world()));
    let (space, mut rng) = (Space::of(simulation.world()), Rng::new(1));
    let start = |_| (vec2(rng.range(0.0..6e3), rng.range(-1.6e3..0.0)), rng.direction());
    let starts: Vec<_> = (0..10_000).map(start).collect();

    type Ask = fn(&Space, Vec2, Vec2) -> Option<Hit>;
    fn first(probe: Probe) -> Option<Hit> {
        probe.first().unwrap()
    }
    let asks: [(_, Ask); 6] = [
        ("ray", |space, at, way| first(space.ray(at, way))),
        ("ray_all", |space, at, way| space.ray(at, way).within(200.0).all().unwrap().last()),
        ("circle_cast", |space, at, way| first(space.circle(at, 4.0).along(way))),
        ("point", |space, at, _| first(space.point(at))),
        ("circle_all", |space, at, _| space.circle(at, 50.0).all().unwrap().last()),
        ("nearest", |space, at, _| first(space.nearest(at))),
    ];
    for (name, ask) in asks {
        let mut starts = starts.iter().cycle();
        criterion.bench_function(&format!("query/mixed_5k/{name}"), |bencher| {
            bencher.iter(|| starts.next().and_then(|&(at, way)| ask(&space, at, way)));
        });
    }
}
