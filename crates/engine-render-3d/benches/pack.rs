//! The simulation thread's share of a 3D frame.

use criterion::Criterion;
use engine_core::*;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, kinds) in [("10,000 alike", 1), ("10,000 of 4 forms and many materials", 4)] {
        let game = Game::new("Pack").on_start(move |world, ctx| {
            let forms = [
                Model::cuboid(Vec3::ONE),
                Model::sphere(0.5),
                Model::cone(0.5, 1.0),
                Model::capsule(0.3, 0.4),
            ];
            for place in 0..10_000 {
                let at = Position3(ctx.rng.direction().extend(0.0) * 40.0);
                let roughness = if kinds == 1 { 0.5 } else { ctx.rng.range(0.0..1.0) };
                world.spawn((at, forms[place % kinds], Material3::default().roughness(roughness)));
            }
        });
        let (mut game_loop, mut frame) = (GameLoop::new(game).unwrap(), Frame::default());
        engine_render_3d::connect(&mut game_loop);
        game_loop.step();
        criterion.bench_function(name, |bencher| bencher.iter(|| game_loop.present(&mut frame)));
    }
    criterion.final_summary();
}
