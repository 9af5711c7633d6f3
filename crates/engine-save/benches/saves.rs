//! Saving and loading a whole world. The throughput is level if the cost is linear.

#[path = "../tests/it/saves/crowd.rs"]
mod crowd;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use crowd::crowd;
use engine_core::Load;
use engine_save::Save;

fn measure(criterion: &mut Criterion, form: &str, write: fn(&Save) -> Vec<u8>) {
    let mut group = criterion.benchmark_group(form);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for count in [10_000, 30_000, 100_000] {
        let (source, mut target) = (crowd(count), crowd(0));
        let save = || write(&Save::of(&source).unwrap());
        let file = save();
        let mut load = || Save::from_bytes(&file)?.load_into(&mut target, &Load::strict());
        group.throughput(Throughput::Elements(count.into()));
        group.bench_function(BenchmarkId::new("save", count), |bench| bench.iter(save));
        group.bench_function(BenchmarkId::new("load", count), |bench| {
            bench.iter(|| load().unwrap())
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    measure(&mut criterion, "binary", |save| save.to_bytes().unwrap());
    #[cfg(feature = "json")]
    measure(&mut criterion, "json", |save| save.to_json().unwrap().into_bytes());
    criterion.final_summary();
}
