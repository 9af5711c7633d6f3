//! What the host adds to each tick of a headless run.

use std::time::Instant;

use criterion::Criterion;
use engine_app::App;
use engine_core::Game;

fn main() {
    // Each sample prints its run's hash, so there are few of them.
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion.bench_function("headless_tick", |bencher| {
        bencher.iter_custom(|ticks| {
            let app =
                App::new(Game::new("Idle")).args(["--headless", "--ticks", &ticks.to_string()]);
            let start = Instant::now();
            app.run().expect("an empty game runs");
            start.elapsed()
        });
    });
    criterion.final_summary();
}
