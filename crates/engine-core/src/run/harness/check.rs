//! The determinism check: each tick runs again from where it began, and has to do the same.

use std::any::type_name;
use std::mem;

use super::error::Route;
use super::trace::Trace;
use super::{DeterminismError, Harness};
use crate::run::State;
use crate::run::turns::Watch;
use crate::{Load, Simulation, TickInput};

type Verdict = Result<(), DeterminismError>;

#[derive(Default)]
pub(super) struct Checker {
    /// The state before the start systems, until those have been checked.
    unstarted: Option<State>,
    /// The first run of the start systems, or of the last tick.
    trace: Trace,
    /// The types that may go without a name.
    excused: Vec<&'static str>,
}

impl Harness {
    /// Like [`Harness::run`], but rolls back each tick and runs it again, with the same input and
    /// empty scratch. The first call does so for the start systems too.
    ///
    /// The error names the first system, and the part of the state, in which the two runs differ.
    /// State with no name cannot be compared, so it is an error too.
    ///
    /// ```
    /// # use engine_core::*;
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Score(u32);
    ///
    /// let game = || Game::new("Score").resource(Score(0));
    /// let error = Harness::new(game()).check_determinism(60).unwrap_err();
    /// assert!(error.to_string().contains("`Score` has no name"));
    ///
    /// Harness::new(game().register::<Score>("score")).check_determinism(60)?;
    /// # Ok::<(), DeterminismError>(())
    /// ```
    #[track_caller]
    pub fn check_determinism(&mut self, ticks: u64) -> Verdict {
        self.check(ticks, false)
    }

    /// Like [`Harness::check_determinism`], and runs each tick a third time, from a [record](Simulation::record).
    /// That finds what a snapshot keeps and a save loses, such as a `#[serde(skip)]` field.
    #[track_caller]
    pub fn check_saves(&mut self, ticks: u64) -> Verdict {
        self.check(ticks, true)
    }

    /// Lets the checks pass over a component, resource or event type that has no name.
    pub fn allow_unnamed<T>(&mut self) -> &mut Self {
        self.checker.excused.push(type_name::<T>());
        self
    }

    #[track_caller]
    fn check(&mut self, ticks: u64, saves: bool) -> Verdict {
        self.checker.check_start(&mut self.simulation)?;
        self.checker.check_names(&self.simulation.state)?;
        let mut verdict = Ok(());
        self.advance(ticks, |Self { simulation, checker, input, .. }| {
            verdict = checker.check_tick(simulation, input, saves);
            verdict.is_err()
        });
        verdict?;
        self.refuse_faults();
        Ok(())
    }
}

impl Checker {
    /// Runs the start systems, and keeps what it takes to check them later.
    pub(super) fn start(simulation: &mut Simulation) -> Self {
        let mut checker = Self { unstarted: Some(simulation.state.clone()), ..Self::default() };
        checker.trace.record(simulation, Simulation::run_starts);
        checker
    }

    fn check_start(&mut self, simulation: &mut Simulation) -> Verdict {
        let Some(unstarted) = self.unstarted.take() else { return Ok(()) };
        aside(simulation, unstarted, |simulation| {
            self.trace.compare(simulation, Route::Rollback, Simulation::run_starts)
        })
    }

    fn check_tick(
        &mut self,
        simulation: &mut Simulation,
        input: &TickInput,
        saves: bool,
    ) -> Verdict {
        let tick = |simulation: &mut Simulation, watch: Watch<'_>| {
            simulation.tick_watched(input, false, watch);
        };
        let then = simulation.time().tick();
        let unsaved = |error| DeterminismError::unsaved(then, &error);
        let record = saves.then(|| simulation.record()).transpose().map_err(unsaved)?;
        let before = simulation.state.clone();
        let saved = record.map(|record| (record, before.clone()));
        simulation.clear_outbox();
        self.trace.record(simulation, tick);

        aside(simulation, before, |simulation| {
            self.trace.compare(simulation, Route::Rollback, tick)
        })?;
        self.check_names(&simulation.state)?;
        let Some((record, before)) = saved else { return Ok(()) };
        aside(simulation, before, |simulation| {
            simulation.load(&record, &Load::strict()).map_err(unsaved)?;
            self.trace.compare(simulation, Route::Save, tick)
        })
    }

    fn check_names(&self, state: &State) -> Verdict {
        let mut unnamed = state.unnamed();
        unnamed.retain(|unnamed| !self.excused.contains(&unnamed.type_name));
        if unnamed.is_empty() {
            return Ok(());
        }
        Err(DeterminismError::unnamed(state.time.tick(), &unnamed))
    }
}

/// Runs `work` on another state, and drops its requests, faults and counts.
///
/// The game goes on from its first run. If it went on from a repeat, whatever builds up in scratch
/// or in a skipped field would be wiped each tick, and never come to matter.
fn aside(
    simulation: &mut Simulation,
    state: State,
    work: impl FnOnce(&mut Simulation) -> Verdict,
) -> Verdict {
    let kept = (mem::replace(&mut simulation.state, state), mem::take(&mut simulation.desk));
    let verdict = work(simulation);
    (simulation.state, simulation.desk) = kept;
    verdict
}
