//! One job, its contenders, and the interleaved runs that measure them.

use crate::outcome::{Figure, Outcome};

/// The name under which our own contender is reported.
pub const OURS: &str = "ours";

/// The result of one run: a cost, where less is better, and any figures on the quality of the work.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub(crate) cost: f64,
    pub(crate) quality: Vec<(String, f64)>,
}

impl Sample {
    /// A run that cost `cost`, in the unit of its case.
    pub fn new(cost: f64) -> Self {
        Self { cost, quality: Vec::new() }
    }

    /// Adds a figure to report beside the cost, such as an overlap or a checksum.
    pub fn quality(mut self, name: &str, value: f64) -> Self {
        self.quality.push((name.to_owned(), value));
        self
    }
}

impl From<f64> for Sample {
    fn from(cost: f64) -> Self {
        Self::new(cost)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Ours,
    Peer,
    Reference,
}

struct Contender<'a> {
    name: String,
    role: Role,
    run: Box<dyn FnMut() -> Sample + 'a>,
}

/// A job that several contenders do. Each is a closure that does the job once and returns its cost,
/// as an `f64` or a [`Sample`], so set-up stays out of the measurement.
pub struct Case<'a> {
    name: String,
    unit: String,
    must: Option<f64>,
    note: Option<String>,
    runs: usize,
    contenders: Vec<Contender<'a>>,
}

impl<'a> Case<'a> {
    /// A case whose costs are in `unit`, measured as the median of five runs.
    pub fn new(name: &str, unit: &str) -> Self {
        let (name, unit) = (name.to_owned(), unit.to_owned());
        Self { name, unit, must: None, note: None, runs: 5, contenders: Vec::new() }
    }

    /// Adds our own contender.
    pub fn ours<S: Into<Sample>>(self, run: impl FnMut() -> S + 'a) -> Self {
        self.contender(OURS, Role::Ours, run)
    }

    /// Adds a peer. The ratio is taken against the cheapest.
    pub fn peer<S: Into<Sample>>(self, name: &str, run: impl FnMut() -> S + 'a) -> Self {
        self.contender(name, Role::Peer, run)
    }

    /// Adds a contender that is reported but takes no part in the ratio, such as a plain `Vec`.
    pub fn reference<S: Into<Sample>>(self, name: &str, run: impl FnMut() -> S + 'a) -> Self {
        self.contender(name, Role::Reference, run)
    }

    /// The ratio that we have to reach. The report says whether we did.
    pub fn must(mut self, ratio: f64) -> Self {
        self.must = Some(ratio);
        self
    }

    /// A remark that the reader needs in order to judge the figures.
    pub fn note(mut self, note: &str) -> Self {
        self.note = Some(note.to_owned());
        self
    }

    /// Takes the median of `runs` runs in place of five. The report gives the number.
    pub fn runs(mut self, runs: usize) -> Self {
        assert!(runs > 0, "case `{}` has no runs: give it at least one", self.name);
        self.runs = runs;
        self
    }

    fn contender<S: Into<Sample>>(
        mut self,
        name: &str,
        role: Role,
        mut run: impl FnMut() -> S + 'a,
    ) -> Self {
        let run = Box::new(move || run().into());
        self.contenders.push(Contender { name: name.to_owned(), role, run });
        self
    }

    /// Runs the contenders in rounds. Each round starts one further along, so that neither a busy
    /// spell of the machine nor a warm cache always falls to the same one.
    pub(crate) fn measure(mut self) -> Outcome {
        let count = self.contenders.len();
        let mut samples = vec![Vec::new(); count];
        for round in 0..self.runs {
            for turn in 0..count {
                let index = (round + turn) % count;
                samples[index].push((self.contenders[index].run)());
            }
        }
        let figures = self.contenders.into_iter().zip(samples).map(|(contender, mut samples)| {
            samples.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            let median = samples.swap_remove(samples.len() / 2);
            Figure { name: contender.name, role: contender.role, median }
        });
        Outcome {
            case: self.name,
            unit: self.unit,
            must: self.must,
            note: self.note,
            runs: self.runs,
            figures: figures.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn contenders_take_turns_and_rotate() {
        let order = RefCell::new(String::new());
        let mark = |letter| {
            order.borrow_mut().push(letter);
            1.0
        };
        Case::new("case", "s").ours(|| mark('a')).peer("b", || mark('b')).measure();
        assert_eq!(order.into_inner(), "abbaabbaab");
    }

    #[test]
    fn the_median_run_is_reported_with_its_own_quality() {
        let mut costs = [9.0, 1.0, 100.0, 4.0, 2.0].into_iter();
        let run =
            || costs.next().map(|cost| Sample::new(cost).quality("twice", cost * 2.0)).unwrap();
        let outcome = Case::new("case", "s").ours(run).measure();
        assert_eq!(outcome.cost(OURS), Some(4.0));
        assert_eq!(outcome.quality(OURS, "twice"), Some(8.0));
    }
}
