//! The cost of one tick in a settled pile, a gas, and a mixture among tiles.

#[path = "../tests/it/scenes.rs"]
mod scenes;

use criterion::Criterion;
use scenes::Scene;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let scenes = [
        ("pile_1k", Scene::pile(1000)),
        ("gas_1k", Scene::gas(1000)),
        ("mixed_1k", Scene::mixed(1000)),
        ("stack_20", Scene::stack(20)),
    ];
    for (name, scene) in scenes {
        let mut simulation = scene.simulation();
        simulation.run(300);
        criterion.bench_function(name, |bencher| bencher.iter(|| simulation.run(1)));
        println!("{name}: {}", scene.judge_world(simulation.world()));
    }
    criterion.final_summary();
}
