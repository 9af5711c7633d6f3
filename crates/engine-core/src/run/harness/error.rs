//! What the determinism check found, in words that lead to the fix.

use std::fmt::{self, Write};

use crate::RecordError;
use crate::world::{Part, Unnamed, short_name};

/// Why a game failed [`Harness::check_determinism`](crate::Harness::check_determinism) or
/// [`Harness::check_saves`](crate::Harness::check_saves).
#[derive(Clone, PartialEq, Eq)]
pub struct DeterminismError {
    tick: u64,
    system: Option<&'static str>,
    name: Option<String>,
    message: String,
}

impl DeterminismError {
    /// The tick in or after which it was found. That of the start systems is 0.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The full name of the system or hook at fault, if one is.
    pub fn system(&self) -> Option<&str> {
        self.system
    }

    /// The name of the first component, resource or event at fault, or else of its type. It is
    /// `None` if only the engine's own state differs, such as the random numbers.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// `unnamed` is not empty.
    pub(super) fn unnamed(tick: u64, unnamed: &[Unnamed]) -> Self {
        let lines: String = unnamed.iter().map(|unnamed| format!("  {unnamed}\n")).collect();
        let message = format!(
            "after tick {tick} there is state that cannot be checked:\n{lines}\
             If a type affects no result, excuse it with `Harness::allow_unnamed`."
        );
        Self { tick, system: None, name: Some(short_name(unnamed[0].type_name).into()), message }
    }

    pub(super) fn unsaved(tick: u64, error: &RecordError) -> Self {
        let name = error.problems().iter().find_map(|problem| problem.name()).map(String::from);
        let message = format!("after tick {tick} the game cannot be saved and loaded: {error}");
        Self { tick, system: None, name, message }
    }
}

/// How the second run got back to where the first began.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    Rollback,
    Save,
}

pub(super) struct Difference {
    pub(super) tick: u64,
    pub(super) route: Route,
    /// Whether it was there before any system ran again.
    pub(super) is_at_start: bool,
    /// With its place among those that ran, from 1.
    pub(super) system: Option<(usize, &'static str)>,
    /// Not empty.
    pub(super) parts: Vec<Part>,
    /// Of the first part.
    pub(super) detail: Option<String>,
}

impl From<Difference> for DeterminismError {
    fn from(Difference { tick, route, is_at_start, system, parts, detail }: Difference) -> Self {
        // A load changes a value by itself, whichever system writes to it next.
        let system = system.filter(|_| !(is_at_start && route == Route::Save));
        let who = match system {
            Some((place, name)) if name.contains("{{closure}}") => {
                format!("the system `{name}` (number {place} to run)")
            }
            Some((_, name)) => format!("the system `{name}`"),
            None => "the engine".into(),
        };
        let when = if tick == 0 { "at the start".into() } else { format!("in tick {tick}") };
        let mut what = parts[0].to_string();
        _ = detail.map(|detail| write!(what, " ({detail})"));
        parts[1..].iter().for_each(|part| _ = write!(what, ", and {part}"));

        let message = match (route, is_at_start) {
            (Route::Rollback, false) => format!(
                "{when}, {who} gave another result when it ran again. It differs in {what}. Look \
                 in it for a static, a clock, a hash map, randomness that is not `ctx.rng`, or a \
                 result that depends on scratch."
            ),
            (Route::Rollback, true) => format!(
                "{when}, a rollback did not restore {what}{}. Its clone shares or drops some of \
                 its data, as an `Arc<Mutex>` does. Make it plain data, and derive `Clone`.",
                system.map_or(String::new(), |_| format!(", which {who} had changed"))
            ),
            (Route::Save, false) => format!(
                "{when}, {who} gave another result after a save and a load. It differs in {what}. \
                 Look in what it reads for a `#[serde(skip)]` field, or a type with no name."
            ),
            (Route::Save, true) => format!(
                "a save and a load before tick {tick} changed {what}. Make its `Deserialize` give \
                 back what its `Serialize` was given."
            ),
        };
        let name = parts.iter().find_map(|part| match part {
            Part::Component(name) | Part::Resource(name) | Part::Event(name) => {
                Some(name.to_string())
            }
            _ => None,
        });
        Self { tick, system: system.map(|(_, name)| name), name, message }
    }
}

impl fmt::Display for DeterminismError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The message too, since a test shows an error through `unwrap` or `?`.
impl fmt::Debug for DeterminismError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for DeterminismError {}
