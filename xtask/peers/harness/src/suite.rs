//! A suite's command line and its output.

use std::cell::{Cell, RefCell};
use std::process::ExitCode;

use crate::{Case, Outcome};

/// One run of a suite: `[--json] [FLAG...] [CASE...]`.
#[derive(Debug)]
pub struct Suite {
    flags: Vec<String>,
    chosen: Vec<String>,
    offered: RefCell<Vec<String>>,
    header_printed: Cell<bool>,
    failed: Cell<bool>,
}

impl Suite {
    /// Reads the command line, or prints the usage and exits.
    ///
    /// `flags` are the suite's own, each with a line of help: `("--bevy", "Measure Bevy too")`, or
    /// `("--only=NAME", "...")` for one that takes a value.
    pub fn from_args(flags: &[(&str, &str)]) -> Self {
        let args: Vec<String> = std::env::args().skip(1).collect();
        if args.iter().any(|arg| arg == "--help" || arg == "-h") {
            println!("{}", usage(flags));
            std::process::exit(0);
        }
        Self::parse(args, flags).unwrap_or_else(|error| {
            eprintln!("error: {error}\n\n{}", usage(flags));
            std::process::exit(2)
        })
    }

    /// Like [`Suite::from_args`], from a list.
    pub fn parse(
        args: impl IntoIterator<Item = impl Into<String>>,
        flags: &[(&str, &str)],
    ) -> Result<Self, String> {
        let (given, chosen): (Vec<String>, _) =
            args.into_iter().map(Into::into).partition(|arg| arg.starts_with('-'));
        let known = |arg: &str| arg == "--json" || flags.iter().any(|(f, _)| stem(f) == stem(arg));
        if let Some(unknown) = given.iter().find(|arg| !known(arg)) {
            return Err(format!("this suite has no flag `{unknown}`"));
        }
        Ok(Self {
            flags: given,
            chosen,
            offered: RefCell::default(),
            header_printed: Cell::new(false),
            failed: Cell::new(false),
        })
    }

    /// Whether a flag such as `--bevy` was given.
    pub fn flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    /// What followed the `=` of a flag such as `--only`.
    pub fn value(&self, flag: &str) -> Option<&str> {
        self.flags.iter().rev().find_map(|given| given.strip_prefix(flag)?.strip_prefix('='))
    }

    /// Whether to run this case: the command line names it, or names none. Ask before setting it up.
    pub fn wants(&self, case: &str) -> bool {
        let mut offered = self.offered.borrow_mut();
        if !offered.iter().any(|name| name == case) {
            offered.push(case.to_owned());
        }
        self.chosen.is_empty() || self.chosen.iter().any(|name| name == case)
    }

    /// Measures a case and prints its row, or its line of JSON.
    pub fn run(&self, case: Case<'_>) -> Outcome {
        let outcome = case.measure();
        if self.flag("--json") {
            println!("{}", outcome.to_json());
        } else {
            if !self.header_printed.replace(true) {
                println!("{}", Outcome::header());
            }
            println!("{}", outcome.to_rows());
        }
        outcome
    }

    /// Checks the result of the work. A wrong answer is reported and fails the suite, however fast.
    pub fn check(&self, right: bool, otherwise: impl std::fmt::Display) {
        if !right {
            eprintln!("FAILED: {otherwise}");
            self.failed.set(true);
        }
    }

    /// The exit status: failure after a failed check or the name of a case that does not exist.
    /// A missed ratio is only reported, because times vary from run to run.
    pub fn finish(self) -> ExitCode {
        let offered = self.offered.borrow();
        for name in &self.chosen {
            let cases = offered.join(", ");
            self.check(offered.contains(name), format!("no case `{name}`. The cases: {cases}"));
        }
        if self.failed.get() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// A flag up to and including its `=`.
fn stem(flag: &str) -> &str {
    flag.find('=').map_or(flag, |at| &flag[..=at])
}

fn usage(flags: &[(&str, &str)]) -> String {
    let mut text = "Usage: cargo xtask bench SUITE [FLAG...] [CASE...]\n".to_owned();
    for (flag, help) in [("--json", "Print one JSON object a case")].iter().chain(flags) {
        text += &format!("\n  {flag:<18} {help}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLAGS: &[(&str, &str)] = &[("--bevy", ""), ("--only=NAME", "")];

    #[test]
    fn names_choose_cases_and_flags_carry_values() {
        let suite = Suite::parse(["pile_1k", "--only=ours"], FLAGS).unwrap();
        assert!(suite.wants("pile_1k") && !suite.wants("pile_10k"));
        assert_eq!((suite.value("--only"), suite.flag("--bevy")), (Some("ours"), false));
        assert_eq!(suite.finish(), ExitCode::SUCCESS);
    }

    #[test]
    fn a_misspelt_flag_or_case_is_an_error() {
        assert!(Suite::parse(["--bevvy"], FLAGS).unwrap_err().contains("--bevvy"));
        let suite = Suite::parse(["pyle"], FLAGS).unwrap();
        assert!(!suite.wants("pile"));
        assert_eq!(suite.finish(), ExitCode::FAILURE);
    }
}
