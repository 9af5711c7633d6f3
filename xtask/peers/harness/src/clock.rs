//! Three ways to time a piece of work. Each keeps the optimiser from discarding the result.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

/// The time that passes while `work` runs.
pub fn wall_time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The CPU time that this thread spends in `work`. Other programs disturb it less than wall time.
pub fn thread_cpu_time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = ThreadTime::now();
    black_box(work());
    start.elapsed()
}

/// The CPU time that all threads of the process spend while `work` runs.
pub fn process_cpu_time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = ProcessTime::now();
    black_box(work());
    start.elapsed()
}
