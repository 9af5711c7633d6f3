//! The spread of the times that a repeated job takes.

use std::time::Duration;

use harness::{Sample, thread_cpu_time};

/// Milliseconds, from the least to the greatest.
pub(crate) struct Timing(Vec<f64>);

impl Timing {
    pub(crate) fn of(times: impl Iterator<Item = Duration>) -> Self {
        let mut times: Vec<_> = times.map(|time| time.as_secs_f64() * 1e3).collect();
        times.sort_by(f64::total_cmp);
        Self(times)
    }

    /// The mean as the cost, with the median and the 99th percentile beside it.
    pub(crate) fn sample(&self) -> Sample {
        let percentile = |percent: usize| self.0[(self.0.len() * percent).div_ceil(100) - 1];
        let mean = self.0.iter().sum::<f64>() / self.0.len() as f64;
        Sample::new(mean).quality("p50_ms", percentile(50)).quality("p99_ms", percentile(99))
    }
}

/// Takes 600 steps, and times each of the last 300.
pub(crate) fn steps(mut step: impl FnMut()) -> Timing {
    (0..300).for_each(|_| step());
    Timing::of((0..300).map(|_| thread_cpu_time(&mut step)))
}
