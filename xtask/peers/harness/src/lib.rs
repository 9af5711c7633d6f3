//! Runs contenders side by side and reports the ratio of the best peer's cost to ours.
//!
//! ```
//! use harness::{Case, Sample, Suite, wall_time};
//!
//! let suite = Suite::parse(["--json"], &[]).unwrap(); // In a suite's `main`: `Suite::from_args(&[])`.
//! if suite.wants("sum") {
//!     let case = Case::new("sum", "µs")
//!         .must(0.8)
//!         .ours(|| wall_time(|| (0..1000u64).sum::<u64>()).as_secs_f64() * 1e6)
//!         .peer("other", || Sample::new(3.0).quality("error", 0.25));
//!     let outcome = suite.run(case);
//!     assert_eq!(outcome.quality("other", "error"), Some(0.25));
//! }
//! ```

mod case;
mod clock;
mod outcome;
mod suite;

pub use case::{Case, OURS, Sample};
pub use clock::{process_cpu_time, thread_cpu_time, wall_time};
pub use outcome::Outcome;
pub use suite::Suite;
