//! A rate limit.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bucket {
    /// It is below 0 while a debt is paid off.
    pub(crate) level: f32,
    per_second: f32,
    most: f32,
}

impl Bucket {
    pub(crate) fn full(per_second: f32, most: f32) -> Self {
        Self { level: most, per_second, most }
    }

    pub(crate) fn fill(&mut self, elapsed: Duration) {
        self.level = (self.level + self.per_second * elapsed.as_secs_f32()).min(self.most);
    }

    /// Takes all of it, or nothing.
    pub(crate) fn take(&mut self, amount: f32) -> bool {
        let has_enough = self.level >= amount;
        self.level -= if has_enough { amount } else { 0.0 };
        has_enough
    }
}
